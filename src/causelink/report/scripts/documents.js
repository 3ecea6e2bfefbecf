// The documents view: passages a page at a time, with the text between them folded away.

const PASSAGES_PER_PAGE = 40;
const FOLDED_LENGTH = 400;

function documentsView(shown, state) {
  const entries = listEntries(shown);
  if (!entries.length)
    return documents.length ? noPassages() : h("p.empty", "There are no documents.");
  const target = statements[state.target];
  const wanted = target ? entries.findIndex((entry) => entry.passage === target.passage) : -1;
  const first = wanted < 0 ? state.first : wanted - (wanted % PASSAGES_PER_PAGE);
  const page = entries.slice(first, first + PASSAGES_PER_PAGE);
  const byDocument = groupBy(page, (entry) => entry.doc);
  const hasIndex = documents.length > 1 && documents.some((doc) => doc.passages.length > 1);
  const pager = (id) => drawPager(id, first, page.length, entries.length);
  return h(
    "div.reader",
    hasIndex && documentIndex(entries, shown, (target ?? page[0]).doc),
    h(
      "div.pages",
      h("div.heading", textLegend(), pager("top")),
      [...byDocument].map(([doc, own]) => drawDocument(doc, own, shown, target)),
      h("div.heading", leftOut(entries), pager("bottom")),
    ),
  );
}

const noPassages = () =>
  h("p.empty", "No passage matches. Change the search, or clear the filters.");

/**
 * An entry is a passage worth showing, with the passages before and after it that are not.
 * A document that has none is an entry too, unless a search or a filter on relations is set.
 */
function listEntries(shown) {
  const isWanted = (passage) =>
    passage.statements.some((statement) => shown.statements.has(statement)) ||
    (shown.patterns.length && !shown.picksRelations && shown.mentions(passage.text));
  const entries = [];
  for (const doc of shown.documents) {
    const skipped = [];
    for (const passage of doc.passages) {
      if (isWanted(passage)) entries.push({ doc, before: skipped.splice(0), passage, after: [] });
      else skipped.push(passage);
    }
    if (entries.at(-1)?.doc === doc) entries.at(-1).after = skipped;
    else if (!shown.patterns.length && !shown.picksRelations)
      entries.push({ doc, before: [], after: skipped });
  }
  return entries;
}

function drawDocument(doc, entries, shown, target) {
  const draw = (passage) => drawPassage(passage, shown, target);
  const fold = (skipped) => {
    if (sum(skipped, (passage) => passage.text.length) <= FOLDED_LENGTH) return skipped.map(draw);
    const why = shown.patterns.length || shown.picksRelations ? "a match" : "a relation";
    const details = h(
      "details.fold",
      {
        ontoggle: () =>
          details.children.length === 1 && details.append(h("div", skipped.map(draw))),
      },
      h("summary", `${counted(skipped.length, "passage")} without ${why}`),
    );
    return details;
  };
  const own = doc.passages.flatMap((passage) => passage.statements);
  const columns = doc.meta.filter(([, value]) => value).map((pair) => h("bdi", pair.join(": ")));
  return h(
    "article.card",
    h(
      "div.heading",
      h("h2", { title: doc.name }, h("bdi", doc.title)),
      h("p.quiet", countedStatements(own)),
    ),
    columns.length &&
      h(
        "p.quiet",
        columns.map((column, index) => [index && " · ", column]),
      ),
    entries.map(({ before, passage, after }) => [
      fold(before),
      passage && draw(passage),
      fold(after),
    ]),
  );
}

function drawPager(id, first, count, total) {
  if (count === total) return null;
  const turn = (name, to, possible) =>
    h(
      "button.plain",
      { id: `${name}-${id}`, disabled: possible ? null : "", onclick: () => openPage(to) },
      name,
    );
  return h(
    "nav.pager",
    { "aria-label": `Pages, ${id}` },
    h("span.quiet", `Passages ${number(first + 1)}–${number(first + count)} of ${number(total)}`),
    turn("Previous", Math.max(0, first - PASSAGES_PER_PAGE), first > 0),
    turn("Next", first + count, first + count < total),
  );
}

function leftOut(entries) {
  const left = documents.length - new Set(entries.map((entry) => entry.doc)).size;
  return h("p.quiet", left && `${counted(left, "document")} hidden by the search and the filters.`);
}

function documentIndex(entries, shown, current) {
  const starts = new Map();
  entries.forEach(({ doc }, index) => starts.has(doc) || starts.set(doc, index));
  const counts = groupBy(shown.statements, (statement) => statement.doc);
  const row = ([doc, start]) =>
    h(
      "button.entry",
      { title: doc.name, "aria-current": doc === current || null, onclick: () => openPage(start) },
      h("bdi", doc.title),
      h("span.quiet", number(counts.get(doc)?.length ?? 0)),
    );
  return h(
    "nav.card.index",
    { id: "index", "aria-label": "Documents" },
    h("h2", "Documents", h("span.unit", "relations")),
    growingList([...starts], 50, row),
  );
}
