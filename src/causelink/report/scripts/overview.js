// The overview: totals, and the best-supported causes, effects and links.

function overviewView(shown) {
  const found = [...shown.statements];
  const stated = (stance) => found.filter((each) => each.stance === stance).length;
  const sources = new Set(found.map((each) => each.doc)).size;
  const tiles = h(
    "dl.tiles",
    tile("Documents", shown.documents.size, `${number(sources)} with a relation`),
    tile("Asserted", stated("asserted"), "stated as fact"),
    tile("Hedged", stated("hedged"), "stated as possible"),
    tile("Denied", stated("denied"), "said not to hold"),
    tile("Links", shown.links.length, `between ${counted(shown.linksAt.size, "node")}`),
  );
  if (!shown.links.length) return [tiles, !found.length && nothingToShow()];

  const causal = shown.links.filter((link) => link.kind === "causes" && link.wordings);
  const top = (end) => rankNodes(groupBy(causal, (l) => l[end])).filter((e) => !e.node.unresolved);
  const supported = shown.links.filter((link) => link.wordings);
  const doubted = shown.links.filter((link) => link.disputed || link.stance !== "asserted");
  const urgency = (link) => (link.disputed ? 0 : link.stance === "denied" ? 1 : 2);
  doubted.sort((a, b) => urgency(a) - urgency(b));
  return [
    tiles,
    h(
      "div.rankings",
      ranking("causes", "Top causes", top("cause"), nodeRows),
      ranking("effects", "Top effects", top("effect"), nodeRows),
      ranking("links", "Best-supported links", supported, linkRows),
      ranking("doubts", "Disputed, denied or only hedged", doubted, linkRows),
    ),
    h(
      "p.quiet",
      "Support adds up the scores of a link’s different wordings, so repeated boilerplate counts ",
      "once. A hedged wording counts half and a denied one nothing. What prevents or counteracts ",
      "something is not counted as its cause.",
    ),
  ];
}

const tile = (name, value, note) =>
  h("div.card", h("dt", name), h("dd.figure", number(value)), h("dd.quiet", note));

const ranking = (id, title, items, rows) =>
  h(
    "section.card",
    { id: `top-${id}` },
    h("h2", title, items.length && h("span.unit", "support")),
    items.length ? rows(items, 8) : h("p.quiet", "None."),
  );
