// How links, stances and support are put into words.

const VERBS = {
  causes: { asserted: "causes", hedged: "may cause", denied: "does not cause" },
  prevents: { asserted: "prevents", hedged: "may prevent", denied: "does not prevent" },
  counteracts: { asserted: "counteracts", hedged: "may counteract", denied: "does not counteract" },
};

const verbOf = ({ kind, stance }) => VERBS[kind][stance];
const badge = (word) => h(`span.badge.${word}`, word);
const scoreOf = (item) => `score ${item.score.toFixed(2)}`;
const pageOf = (item) => item.page != null && `page ${item.page}`;
const dotted = (...parts) => parts.filter(Boolean).join(" · ");

function countedStatements(list) {
  const links = list.filter((statement) => statement.origin === "event_link").length;
  return dotted(counted(list.length - links, "relation"), links && counted(links, "event link"));
}

const spoken = (link) =>
  `${link.cause.label} ${verbOf(link)} ${link.effect.label}${link.disputed ? ", disputed" : ""}`;

function sentence(cause, link, effect) {
  return h(
    "span.sentence",
    cause && [h("bdi", cause), " "],
    h(`span.verb.${link.kind}.${link.stance}`, verbOf(link)),
    effect && [" ", h("bdi", effect)],
    link.disputed && [" ", badge("disputed")],
  );
}

function backing({ wordings, documents: count }) {
  if (!wordings) return "only denied";
  return dotted(counted(wordings, "wording"), documents.length > 1 && counted(count, "document"));
}

/** A line of a ranking. The bar shows its support beside the `most` that any line has. */
function rankedRow(label, weight, most, onclick) {
  const bar = h("span.bar");
  bar.style.width = `${most ? (100 * weight.support) / most : 0}%`;
  return h(
    "button.row",
    { onclick },
    h("span.label", label),
    h("span.value", { title: "Support" }, weight.support.toFixed(1)),
    h("span.track", bar),
    h("span.backing", backing(weight)),
  );
}

function nodeRows(ranked, step) {
  const most = largest(ranked, (each) => each.support);
  return growingList(ranked, step, (each) =>
    rankedRow(h("bdi", each.node.label), each, most, () => openNode(each.node)),
  );
}

/** Links as sentences. Under a node's own heading, a plain link is just its other end. */
function linkRows(links, step, heading) {
  const most = largest(links, (link) => link.support);
  const label = (link) => {
    const [cause, effect] = [link.cause, link.effect].map((node) => node !== heading && node.label);
    if (heading && !captionOf(link)) return h("bdi", cause || effect);
    return sentence(cause, link, effect || "it");
  };
  return growingList(links, step, (link) =>
    rankedRow(label(link), link, most, () => openLink(link)),
  );
}

function nothingToShow() {
  if (!statements.length) return h("p.empty", "No causes or effects were found.");
  return h("p.empty", "Nothing matches. Change the search, or clear the filters.");
}
