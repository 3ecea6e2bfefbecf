// The graph view: a part of the graph, what it leaves out, and the panel.

const MOST_LINKS_DRAWN = 160;
const PANEL_WIDTH = 400;

function graphView(shown, state) {
  const unlinked = sum([...shown.statements], (s) => s.origin === "relation" && !s.evidence.length);
  const omission =
    unlinked &&
    h(
      "p.quiet.unlinked",
      `${counted(unlinked, "relation")} made no link, and can be read under Documents.`,
    );
  if (!shown.links.length) return omission || nothingToShow();
  const focus = shown.linksAt.has(nodes[state.node]) ? nodes[state.node] : null;
  const selected = shown.linkOf(edges[state.edge]);
  const pinned = shown.linkOf(edges[state.pinned]);
  const links = focus
    ? neighbourhood(shown, focus, state.budget, pinned)
    : bestSupported(shown, state.budget);
  const drawing = drawGraph(shown, links, focus, byId("view").clientWidth - PANEL_WIDTH);
  drawing.querySelector(`#edge-${selected?.id}`)?.setAttribute("aria-current", true);
  return h(
    "div.split-view",
    { onkeydown: (event) => event.key === "Escape" && (selected ? closeLink() : leaveNode()) },
    h(
      "section.card.drawing",
      graphHeading(shown, links, focus, state.budget),
      h("div", { id: "canvas", onkeydown: followArrow }, drawing),
      omission,
      graphLegend(),
    ),
    drawPanel(shown, focus, selected),
  );
}

function graphHeading(shown, links, focus, budget) {
  const left = shown.links.length - links.length;
  const drawn = linksByNode(links).size;
  const more = focus ? neighbourhood(shown, focus, 2 * budget).length > links.length : left > 0;
  const whole = left ? "The best-supported part" : shown.patterns.length ? "Matches" : "All links";
  return h(
    "div.heading",
    h("h2", focus ? ["Around ", h("bdi", focus.label)] : whole),
    h(
      "p.quiet",
      { id: "drawn" },
      left
        ? `${number(links.length)} of ${counted(shown.links.length, "link")} and ` +
            `${number(drawn)} of ${counted(shown.linksAt.size, "node")} drawn`
        : `${counted(links.length, "link")} between ${counted(drawn, "node")}`,
    ),
    more &&
      budget < MOST_LINKS_DRAWN &&
      h(
        "button.plain",
        { id: "draw-more", onclick: () => change({ budget: 2 * budget }) },
        "Draw more",
      ),
    focus && h("button.plain", { onclick: leaveNode }, "Zoom out"),
  );
}

/** An arrow key moves to the nearest node or line that lies that way. */
function followArrow(event) {
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  if (!(event.key in way) || event.altKey || event.metaKey) return;
  const [dx, dy] = way[event.key];
  const middle = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [fromX, fromY] = middle(event.target);
  let [nearest, least] = [null, Infinity];
  for (const element of event.currentTarget.querySelectorAll("[role=button]")) {
    const [x, y] = middle(element);
    const ahead = (x - fromX) * dx + (y - fromY) * dy;
    const distance = ahead + 3 * Math.abs((x - fromX) * dy + (y - fromY) * dx);
    if (ahead > (dx ? 40 : 2) && distance < least) [nearest, least] = [element, distance];
  }
  event.preventDefault();
  nearest?.focus();
}
