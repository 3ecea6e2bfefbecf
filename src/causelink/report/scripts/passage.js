// One passage: its text with highlights, and beside it a note on each relation.

function drawPassage(passage, shown, target) {
  const { doc, range } = passage;
  const own = passage.statements.filter(shown.passes);
  const events = doc.events.filter(([start, end]) => start < range[1] && range[0] < end);
  const marks = [
    ...own.flatMap(marksOf),
    ...events.map((event) => ({ range: event, role: "event" })),
  ];
  const text = h("div.text", highlighted(doc, range, marks));
  const links = own.filter((statement) => statement.origin === "event_link");
  if (links.length) drawArcs(text, links);
  const notes = own.map((statement) => drawNote(statement, text, statement === target));
  return h(
    own.includes(target) ? "div.passage.target" : "div.passage",
    text,
    h("div.notes", notes),
  );
}

function marksOf(statement) {
  const { cause, signal, effect, number: count, stance, polarity } = statement;
  const mark = (range, role, tag) => ({ range, role, tag, owner: statement });
  if (statement.origin === "event_link") return [mark(cause, "event"), mark(effect, "event")];
  const caveats = [polarity === "prevents" && "prevented", stance !== "asserted" && stance];
  const counters = statement.evidence.filter((item) => item.edge.kind === "counteracts");
  return [
    mark(cause, "cause", `C${count}`),
    mark(signal, "signal"),
    mark(effect, "effect", [`E${count}`, ...caveats].filter(Boolean).join(" ")),
    mark(statement.cause_referent, "referent"),
    mark(statement.effect_referent, "referent"),
    ...counters.map((item) => mark(item.cause, "counter")),
  ].filter(({ range }) => range);
}

function drawNote(statement, text, isTarget) {
  const [first] = statement.evidence;
  const isLink = statement.origin === "event_link";
  const [only, all] = [() => isolate(text, statement), () => isolate(text)];
  return h(
    "div.note",
    {
      id: `note-${statement.id}`,
      tabindex: first ? -1 : 0,
      "aria-current": isTarget || null,
      onmousemove: only,
      onmouseleave: all,
      onfocusin: only,
      onfocusout: all,
    },
    h(
      "div.facts",
      isLink
        ? h("span.badge.event", "event link")
        : [h("b", `${statement.number}`), badge(statement.stance)],
      h("span.quiet", dotted(scoreOf(statement), pageOf(statement))),
      first && h("button.link", { onclick: () => openLink(first.edge) }, "In the graph ›"),
    ),
    readings(statement).map((reading) => h("p", reading)),
  );
}

/** What the graph took from a statement, or its own words if the graph took nothing. */
function readings({ doc, cause, effect, polarity, stance, evidence }) {
  if (!evidence.length) {
    return [sentence(textOf(doc, cause), { kind: polarity, stance }, textOf(doc, effect))];
  }
  return [...groupBy(evidence, ({ edge, stance }) => `${edge.kind} ${stance}`).values()].map(
    (items) => {
      const labels = (end) => [...new Set(items.map((item) => item.edge[end].label))].join("; ");
      const link = { kind: items[0].edge.kind, stance: items[0].stance };
      return sentence(labels("cause"), link, labels("effect"));
    },
  );
}

function textLegend() {
  const hasEvents = documents.some((doc) => doc.events.length);
  return h(
    "ul.legend",
    { "aria-label": "Legend" },
    h("li", h("mark.cause", "cause"), h("span.tag.cause", { "data-tag": "C" })),
    h("li", h("mark.signal", "signal")),
    h("li", h("mark.effect", "effect"), h("span.tag.effect", { "data-tag": "E" })),
    h("li", h("mark.counter", "counteracting factor")),
    h("li", h("mark.referent", "what “this” refers to")),
    hasEvents && h("li", h("mark.event", "event")),
  );
}
