// Links and their nodes as SVG.

const LINE_HEIGHT = 16;
const PORT_GAP = 13;
const LOOP_HEIGHT = 30;
const HEAD_LENGTH = 10;
const HEADS = {
  causes: "M0 0L-10 -5V5Z",
  prevents: "M-10 -1H-5V-6H-2V6H-5V1H-10Z",
  counteracts: "M-1 0a4.5 4.5 0 1 0 -9 0a4.5 4.5 0 1 0 9 0Z",
};
const ruler = document.createElement("canvas").getContext("2d");

function drawGraph(shown, links, focus, room) {
  const boxes = new Map();
  for (const [node, own] of linksByNode(links)) {
    boxes.set(node, nodeBox(node, own, shown.linksAt.get(node).length - own.length));
  }
  const wires = links
    .filter((link) => link.cause !== link.effect)
    .map((link) => ({ link, from: boxes.get(link.cause), to: boxes.get(link.effect) }));
  const { width, height } = layOut([...boxes.values()], wires, room);

  const routes = routeWires(wires);
  const captions = [];
  const parts = [...boxes.values()]
    .sort((a, b) => a.x - b.x || a.y - b.y)
    .map((box) => [
      drawNode(box, box.node === focus),
      box.loops.map((link, index) => drawEdge(link, loopRoute(box, index), captions)),
      wires.filter((w) => w.from === box).map((w) => drawEdge(w.link, routes.get(w), captions)),
    ]);
  const viewBox = `0 0 ${width} ${height}`;
  const drawing = svg("svg.graph", { viewBox, role: "group", "aria-label": "Causal graph" }, parts);
  Object.assign(drawing.style, { maxWidth: `${width}px`, minWidth: `${0.75 * width}px` });
  return drawing;
}

function nodeBox(node, links, hidden) {
  const lines = wrap(node.label, NODE_WIDTH - 20, 3);
  const loops = links.filter((link) => link.cause === link.effect);
  const ports = largest(["cause", "effect"], (end) => links.filter((l) => l[end] === node).length);
  const textHeight = (lines.length + (hidden ? 0.85 : 0)) * LINE_HEIGHT;
  const body = Math.max(textHeight + 14, ports * PORT_GAP + 6);
  const ends = (end) => links.some((link) => link[end] === node);
  const role = !ends("effect") ? "cause" : !ends("cause") ? "effect" : "between";
  const height = body + 2 * LOOP_HEIGHT * loops.length;
  return { node, lines, loops, hidden, role, textHeight, body, height };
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

function drawNode({ node, x, y, lines, hidden, role, textHeight, body }, isFocus) {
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
    svg("rect", { y: -body / 2, width: NODE_WIDTH, height: body, rx: 7 }),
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

/** Each wire's curves from cause to effect, with its own place on the side of each node. */
function routeWires(wires) {
  const ports = (near, next) => {
    const heights = new Map();
    for (const [box, own] of groupBy(wires, (wire) => wire.stops.at(near))) {
      own.sort((a, b) => a.stops.at(next).y - b.stops.at(next).y);
      const gap = Math.min(box.body / own.length, 18);
      own.forEach((wire, index) => heights.set(wire, box.y + (index - (own.length - 1) / 2) * gap));
    }
    return heights;
  };
  const [lefts, rights] = [ports(0, 1), ports(-1, -2)];
  const route = (wire) => {
    const points = [
      [wire.stops[0].x + NODE_WIDTH, lefts.get(wire)],
      ...wire.stops.slice(1, -1).flatMap(({ x, y }) => [[x, y], [x + NODE_WIDTH, y]]),
      [wire.stops.at(-1).x, rights.get(wire)],
    ];
    if (wire.backwards) points.reverse();
    const tip = points.pop();
    points.push([tip[0] + (wire.backwards ? HEAD_LENGTH : -HEAD_LENGTH), tip[1]]);
    const curves = points.slice(1).map(([x, y], index) => {
      const [fromX, fromY] = points[index];
      return [[fromX, fromY], [(fromX + x) / 2, fromY], [(fromX + x) / 2, y], [x, y]];
    });
    return { curves, tip, angle: wire.backwards ? 180 : 0 };
  };
  return new Map(wires.map((wire) => [wire, route(wire)]));
}

function loopRoute({ x, y, body }, index) {
  const [middle, top, reach] = [x + NODE_WIDTH / 2, y - body / 2, 48 + 14 * index];
  const peak = top - LOOP_HEIGHT * (index + 1);
  const [right, left] = [middle + reach, middle - reach];
  const curve = [[right, top], [right, peak], [left, peak], [left, top - HEAD_LENGTH]];
  return { curves: [curve], tip: [left, top], angle: 90 };
}

function drawEdge(link, route, captions) {
  const words = captionOf(link);
  const shape = edgeShape(link, route);
  return svg(
    `g.edge.${edgeClasses(link)}`,
    { ...pressable(`edge-${link.id}`, () => selectLink(link)), "aria-label": spoken(link) },
    svg("title", `${spoken(link)} (${backing(link)})`),
    svg("path.target", { d: shape[0].getAttribute("d") }),
    shape,
    words && drawCaption(words, route.curves[0], captions),
  );
}

const edgeClasses = (link) => `${link.kind}.${link.stance}${link.disputed ? ".disputed" : ""}`;

function edgeShape(link, { curves, tip, angle }) {
  const d = `M${curves[0][0]}${curves.map((curve) => `C${curve.slice(1).join(" ")}`).join("")}`;
  const width = link.disputed ? 4.5 : Math.min(1.25 + Math.log2(Math.max(link.support, 1)), 4.5);
  return [
    svg("path.line", { d, "stroke-width": width }),
    link.disputed && svg("path.split", { d }),
    svg("path.head", { d: HEADS[link.kind], transform: `translate(${tip}) rotate(${angle})` }),
  ];
}

/** Anything but a plain, asserted cause is also said in a word on the line. */
function captionOf(link) {
  if (link.disputed) return "disputed";
  if (link.stance === "denied") return "✕ denied";
  return (link.kind !== "causes" || link.stance === "hedged") && verbOf(link);
}

/** Near the middle of the curve, at the first place that no other caption has taken. */
function drawCaption(words, curve, captions) {
  const width = 5.6 * words.length + 10;
  const places = [0.5, 0.38, 0.62, 0.28, 0.72].map((t) => pointOn(curve, t));
  const isFree = ([x, y]) => captions.every((c) => Math.abs(c[0] - x) > 70 || Math.abs(c[1] - y) > 15);
  const place = places.find(isFree) ?? places[0];
  captions.push(place);
  return svg(
    "g.caption",
    { transform: `translate(${place})` },
    svg("rect", { x: -width / 2, y: -7.5, width, height: 15, rx: 7.5 }),
    svg("text", { y: 3.5 }, words),
  );
}

function pointOn(curve, t) {
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t ** 2 * (1 - t), t ** 3];
  return [0, 1].map((axis) => sum([0, 1, 2, 3], (i) => weights[i] * curve[i][axis]));
}

function graphLegend() {
  const route = { curves: [[[0, 7], [9, 7], [18, 7], [26, 7]]], tip: [36, 7], angle: 0 };
  const key = (name, traits) => {
    const link = { kind: "causes", stance: "asserted", support: 1.4, ...traits };
    const sample = svg(`g.sample.${edgeClasses(link)}`, edgeShape(link, route));
    return h("li", svg("svg", { width: 36, height: 14, "aria-hidden": true }, sample), name);
  };
  return h(
    "ul.legend",
    { "aria-label": "Legend" },
    Object.keys(HEADS).map((kind) => key(kind, { kind })),
    ["hedged", "denied"].map((stance) => key(stance, { stance })),
    key("disputed", { disputed: true }),
    key("more support", { support: 8 }),
  );
}
