// The report's data, with its numbers turned into references.
//
// document -> passages -> statements (relations and event links) -> evidence -> edge -> nodes

const { nodes, edges, documents } = JSON.parse(byId("data").textContent);
const statements = [];
const STANCES = ["asserted", "hedged", "denied"];

const textOf = (doc, range) => (range ? doc.pieces.slice(...range).join("") : "");

nodes.forEach((node, id) => (node.id = id));
edges.forEach((edge, id) => {
  Object.assign(edge, { id, cause: nodes[edge.cause], effect: nodes[edge.effect], evidence: [] });
});

const folder = sharedFolder(documents.map((doc) => doc.name));
documents.forEach((doc, id) => {
  Object.assign(doc, { id, title: doc.name.slice(folder.length) || doc.name });
  const counts = { relation: 0, event_link: 0 };
  for (const passage of doc.passages) {
    Object.assign(passage, { doc, text: textOf(doc, passage.range) });
    for (const statement of passage.statements) {
      Object.assign(statement, { id: statements.length, doc, passage });
      statement.number = ++counts[statement.origin];
      statements.push(statement);
      for (const item of statement.evidence) {
        Object.assign(item, { doc, statement, edge: edges[item.edge] });
        item.edge.evidence.push(item);
      }
    }
  }
});

/** The folder that every name starts with, which would only push the telling part out of sight. */
function sharedFolder(names) {
  const [first = ""] = names;
  const folders = [...first.matchAll(/[\\/]/g)].map((match) => first.slice(0, match.index + 1));
  const isPath = (name, id) => documents[id].source && name.startsWith(documents[id].source);
  if (!names.every(isPath)) return "";
  return folders.findLast((start) => names.every((name) => name.startsWith(start))) ?? "";
}

/** As `graph.parts.support`, but on whatever evidence the filters leave. */
function weigh(evidence) {
  const best = new Map();
  const sources = new Set();
  for (const { wording, score, stance, doc } of evidence) {
    if (stance === "denied") continue;
    best.set(wording, Math.max(best.get(wording) ?? 0, stance === "hedged" ? score / 2 : score));
    sources.add(doc);
  }
  const support = sum([...best.values()], (score) => score);
  return { support, wordings: best.size, documents: sources.size };
}
