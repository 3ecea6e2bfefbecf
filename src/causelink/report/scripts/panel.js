// The panel beside the graph: a link's quotes, a node's links, or a list of every node.

function drawPanel(shown, focus, link) {
  const content = link ? linkPanel(link) : focus ? nodePanel(shown, focus) : indexPanel(shown);
  return h("aside.card.panel", { id: "panel", tabindex: -1, "aria-label": "Details" }, content);
}

function indexPanel(shown) {
  const ranked = rankNodes(shown.linksAt);
  const named = ranked.filter(({ node }) => shown.mentions(node.label));
  const searched = shown.patterns.length && named.length;
  return [
    h("h2", searched ? "Matching nodes" : "Nodes", h("span.unit", "support")),
    h("p.quiet", "Choose a node to see its causes and effects, or a line to read its quotes."),
    nodeRows(searched ? named : ranked, 12),
  ];
}

function nodePanel(shown, node) {
  const links = shown.linksAt.get(node);
  const section = (title, belongs) => {
    const own = links.filter(belongs);
    return own.length && [h("h3", `${title} (${number(own.length)})`), linkRows(own, 8, node)];
  };
  return [
    h("h2", h("bdi", node.label)),
    node.unresolved && h("p.quiet", "The text does not make clear what this refers to."),
    section("Causes", (l) => l.effect === node && l.kind === "causes" && l.wordings),
    section("Working against it", (l) => l.effect === node && l.kind !== "causes" && l.wordings),
    section("Effects", (l) => l.cause === node && l.wordings),
    section("Denied", (l) => !l.wordings),
  ];
}

function linkPanel(link) {
  const byScore = [...link.evidence].sort((a, b) => b.score - a.score);
  const wordings = [...groupBy(byScore, (item) => `${item.wording} ${item.stance}`).values()];
  // A denial comes first, where it cannot be missed.
  wordings.sort((a, b) => (b[0].stance === "denied") - (a[0].stance === "denied"));
  const filtered = edges[link.id].evidence.length - link.evidence.length;
  return [
    h("button.link.close", { onclick: closeLink }, "Close"),
    h("h2", sentence(link.cause.label, link, link.effect.label)),
    h(
      "p.quiet",
      dotted(
        `Support ${link.support.toFixed(1)}`,
        backing(link),
        filtered && `${counted(filtered, "quote")} hidden by the filters`,
      ),
    ),
    link.disputed && h("p.warning", "Stated in one place and denied in another."),
    growingList(wordings, 10, drawQuote),
  ];
}

/** One wording, and every place where it stands. */
function drawQuote(items) {
  const [first] = items;
  const marks = [
    { range: first.cause, role: first.edge.kind === "counteracts" ? "counter" : "cause" },
    { range: first.statement.signal, role: "signal" },
    { range: first.effect, role: "effect" },
  ].filter((mark) => mark.range);
  const source = (item) =>
    h(
      "button.link.source",
      { onclick: () => openPassage(item.statement), title: "Go to the passage" },
      h("bdi", dotted(item.doc.title, pageOf(item))),
      " ›",
    );
  return h(
    "figure.quote",
    h("blockquote.text", highlighted(first.doc, first.quote, marks)),
    h(
      "figcaption",
      badge(first.stance),
      " ",
      dotted(
        scoreOf(first),
        first.statement.origin === "event_link" && "event link",
        items.length > 1 && `repeated in ${number(items.length)} places`,
      ),
      growingList(items, 3, source),
    ),
  );
}
