// A link as a line. Its kind is the shape of its head, and its stance is the pattern of its stroke.

const HEAD_LENGTH = 10;
const HEADS = {
  causes: "M0 0L-10 -5V5Z",
  prevents: "M-10 -1H-5V-6H-2V6H-5V1H-10Z",
  counteracts: "M-1 0a4.5 4.5 0 1 0 -9 0a4.5 4.5 0 1 0 9 0Z",
};

/** Each wire's route. A wire has its own place on a node's side, so captions never collide. */
function routeWires(wires) {
  const ports = (near, next) => {
    const heights = new Map();
    for (const [box, own] of groupBy(wires, (wire) => wire.stops.at(near))) {
      own.sort((a, b) => a.stops.at(next).y - b.stops.at(next).y);
      own.forEach((wire, i) => heights.set(wire, box.y + (i - (own.length - 1) / 2) * PORT_GAP));
    }
    return heights;
  };
  const [lefts, rights] = [ports(0, 1), ports(-1, -2)];
  return new Map(wires.map((wire) => [wire, wireRoute(wire, lefts.get(wire), rights.get(wire))]));
}

function wireRoute({ stops, backwards, lead }, leftY, rightY) {
  const [left, right] = [stops[0].x + NODE_WIDTH, stops.at(-1).x];
  const [start, end] = backwards ? [left + HEAD_LENGTH, right] : [left, right - HEAD_LENGTH];
  const heights = [leftY, ...stops.slice(1, -1).map((stop) => stop.y), rightY];
  const bends = stops.slice(1).map((stop, index) => {
    const from = Math.max(start, stops[index].exit);
    const to = Math.min(end, stop.x);
    const [middle, y] = [(from + to) / 2, heights[index + 1]];
    return `H${from}C${middle} ${heights[index]} ${middle} ${y} ${to} ${y}`;
  });
  return {
    d: `M${start} ${leftY}${bends.join("")}`,
    tip: backwards ? [left, leftY] : [right, rightY],
    angle: backwards ? 180 : 0,
    caption: [start + 6 + lead / 2, leftY],
  };
}

function drawEdge(link, route) {
  const width = captionWidth(link);
  return svg(
    `g.edge.${edgeClasses(link)}`,
    { ...pressable(`edge-${link.id}`, () => selectLink(link)), "aria-label": spoken(link) },
    svg("title", `${spoken(link)} (${backing(link)})`),
    svg("path.target", { d: route.d }),
    edgeShape(link, route),
    width &&
      svg(
        "g.caption",
        { transform: `translate(${route.caption})` },
        svg("rect", { x: -width / 2, y: -7.5, width, height: 15, rx: 7.5 }),
        svg("text", { y: 3.5 }, captionOf(link)),
      ),
  );
}

const edgeClasses = (link) => `${link.kind}.${link.stance}${link.disputed ? ".disputed" : ""}`;

function edgeShape(link, { d, tip, angle }) {
  const width = link.disputed ? 4 : Math.min(1.25 + 0.6 * Math.log2(Math.max(link.support, 1)), 4);
  return [
    svg("path.line", { d, "stroke-width": width }),
    link.disputed && svg("path.split", { d }),
    svg("path.head", { d: HEADS[link.kind], transform: `translate(${tip}) rotate(${angle})` }),
  ];
}

/** Anything but a plain, asserted cause is also said in words on the line. */
function captionOf(link) {
  if (link.disputed) return "disputed";
  if (link.stance === "denied") return "denied";
  return link.kind !== "causes" || link.stance === "hedged" ? verbOf(link) : "";
}

const captionWidth = (link) => (captionOf(link) ? 5.4 * captionOf(link).length + 12 : 0);

function graphLegend() {
  const route = { d: "M0 7H26", tip: [36, 7], angle: 0 };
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
