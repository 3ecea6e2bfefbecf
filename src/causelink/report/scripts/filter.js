// What the search and the filters leave. Every view draws from this.

const NO_FILTERS = { search: "", document: "", score: 0, stances: STANCES };

function applyFilters(filters) {
  const patterns = wordPatterns(filters.search);
  const mentions = (text) => patterns.every((pattern) => text.search(pattern) >= 0);
  const docs = new Set(namedDocuments(filters.document));
  const passes = (item) =>
    docs.has(item.doc) && item.score >= filters.score && filters.stances.includes(item.stance);
  // Words that together name a node are a phrase. Others may be spread over cause and effect.
  const isPhrase = nodes.some((node) => mentions(node.label));
  const isFound = (parts) => (isPhrase ? parts.some(mentions) : mentions(parts.join(" ")));
  const matches = (item) => passes(item) && (!patterns.length || isFound(searchedParts(item)));

  const links = new Map();
  for (const edge of edges) {
    const evidence = edge.evidence.filter(matches);
    if (!evidence.length) continue;
    const stance = STANCES.find((each) => evidence.some((item) => item.stance === each));
    links.set(edge, { ...edge, ...weigh(evidence), evidence, stance });
  }
  const ranked = [...links.values()].sort((a, b) => b.support - a.support);
  const found = statements.filter((s) => passes(s) && (matches(s) || s.evidence.some(matches)));
  return {
    patterns,
    mentions,
    passes,
    documents: docs,
    statements: new Set(found),
    /** Edges with only their remaining evidence, best supported first. */
    links: ranked,
    linkOf: (edge) => links.get(edge),
    linksAt: linksByNode(ranked),
    picksRelations: filters.score > 0 || filters.stances.length < STANCES.length,
  };
}

/** Each word of a search must start a word of the text. */
function wordPatterns(search) {
  const escaped = (word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const start = (word) => (/^\w/.test(word) ? "\\b" : "");
  const words = search.split(/\s+/).filter(Boolean);
  return words.map((word) => new RegExp(start(word) + escaped(word), "gi"));
}

/** The words of a statement or of a piece of evidence, and the labels that they were given. */
function searchedParts(item) {
  const part = (role) => `${textOf(item.doc, item[role])} ${item.edge?.[role]?.label ?? ""}`;
  return ["cause", "signal", "effect"].map(part);
}

/** Those of exactly this name, else those with it in their name, source or other columns. */
function namedDocuments(name) {
  if (!name.trim()) return documents;
  const exact = documents.filter((doc) => doc.title === name);
  if (exact.length) return exact;
  const part = name.trim().toLowerCase();
  const described = (doc) => [
    doc.title,
    doc.source?.slice(folder.length) ?? "",
    ...doc.meta.map((pair) => pair.join(": ")),
  ];
  return documents.filter((doc) => described(doc).some((t) => t.toLowerCase().includes(part)));
}

function linksByNode(links) {
  const found = new Map();
  for (const link of links) {
    for (const node of [link.cause, link.effect]) {
      if (!found.has(node)) found.set(node, []);
      found.get(node).push(link);
    }
  }
  return found;
}

/** Nodes with the weight of their evidence, best supported first. */
function rankNodes(linksAt) {
  return [...linksAt]
    .map(([node, links]) => ({ node, links, ...weigh(links.flatMap((link) => link.evidence)) }))
    .sort((a, b) => b.support - a.support || b.links.length - a.links.length);
}
