// Links and their nodes as SVG.

const LINE_HEIGHT = 16;
const ruler = document.createElement("canvas").getContext("2d");

function drawGraph(shown, links, focus, room) {
  const boxes = new Map();
  for (const [node, own] of linksByNode(links)) {
    boxes.set(node, nodeBox(node, own, shown.linksAt.get(node).length - own.length));
  }
  const wires = links.map((link) => {
    const [from, to] = [boxes.get(link.cause), boxes.get(link.effect)];
    return { link, from, to, lead: captionWidth(link) };
  });
  const { width, height } = layOut([...boxes.values()], wires, room);

  const routes = routeWires(wires);
  const parts = [...boxes.values()]
    .sort((a, b) => a.x - b.x || a.y - b.y)
    .map((box) => [
      drawNode(box, box.node === focus),
      wires.filter((w) => w.from === box).map((w) => drawEdge(w.link, routes.get(w))),
    ]);
  const viewBox = `0 0 ${width} ${height}`;
  const drawing = svg("svg.graph", { viewBox, role: "group", "aria-label": "Causal graph" }, parts);
  Object.assign(drawing.style, { maxWidth: `${width}px`, minWidth: `${0.85 * width}px` });
  return drawing;
}

function nodeBox(node, links, hidden) {
  const lines = wrap(node.label, NODE_WIDTH - 20, 3);
  const textHeight = (lines.length + (hidden ? 0.85 : 0)) * LINE_HEIGHT;
  const ends = (end) => links.some((link) => link[end] === node);
  const role = !ends("effect") ? "cause" : !ends("cause") ? "effect" : "between";
  return { node, lines, hidden, role, textHeight, height: textHeight + 16 };
}

/** At most `most` lines no wider than `width`. The node's tooltip and panel have all of it. */
function wrap(label, width, most) {
  ruler.font = `500 13px ${getComputedStyle(document.body).fontFamily}`;
  const fits = (text) => ruler.measureText(text).width <= width;
  const lines = [""];
  for (const word of label.match(/\s*\S+/g) ?? []) {
    for (const part of fits(word) ? [word] : word) {
      if (fits(lines.at(-1) + part)) lines[lines.length - 1] += part;
      else if (lines.length < most) lines.push(part.trimStart());
      else return [...lines.slice(0, -1), `${lines.at(-1)}…`];
    }
  }
  return lines;
}

function drawNode({ node, x, y, lines, hidden, role, textHeight, height }, isFocus) {
  const line = (index) => ({ x: NODE_WIDTH / 2, y: 12.5 + index * LINE_HEIGHT - textHeight / 2 });
  const more = hidden && `+${counted(hidden, "more link")}`;
  return svg(
    `g.node.${role}${isFocus ? ".focus" : ""}${node.unresolved ? ".unresolved" : ""}`,
    {
      ...pressable(`node-${node.id}`, () => openNode(node)),
      "aria-label": [node.label, more].filter(Boolean).join(", "),
      transform: `translate(${x} ${y})`,
    },
    svg("title", node.label),
    svg("rect", { y: -height / 2, width: NODE_WIDTH, height, rx: 7 }),
    lines.map((text, index) => svg("text", line(index), text)),
    more && svg("text.hidden-links", line(lines.length - 0.1), more),
  );
}

const pressable = (id, press) => ({
  id,
  role: "button",
  tabindex: 0,
  onclick: press,
  onkeydown(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  },
});
