// Event links, drawn over a passage's text from the cause's word to the effect's.

function drawArcs(text, links) {
  const overlay = svg("svg.arcs", { "aria-hidden": true });
  text.classList.add("with-arcs");
  text.append(overlay);
  const observer = new ResizeObserver(() => {
    if (!text.isConnected) return observer.disconnect();
    const places = markPlaces(text);
    const ends = links.map((link) => [places.get(link.cause), places.get(link.effect)]);
    overlay.replaceChildren(...ends.filter((pair) => pair.every(Boolean)).map(arc));
  });
  observer.observe(text);
}

/** Where each marked range starts, measured from the corner of the text. */
function markPlaces(text) {
  const origin = text.getBoundingClientRect();
  const places = new Map();
  for (const element of [...text.querySelectorAll("mark")].reverse()) {
    const [box] = element.getClientRects();
    if (!box) continue;
    const x = box.left + box.width / 2 - origin.left;
    const place = { x, top: box.top - origin.top - 1, bottom: box.bottom - origin.top + 1 };
    for (const mark of element.marks) places.set(mark.range, place);
  }
  return places;
}

function arc([from, to]) {
  // Within a line an arc runs over the words. Between lines it takes the space between them.
  const upwards = to.bottom < from.top;
  const downwards = to.top > from.bottom;
  const [startX, endX] = [from.x + 4, to.x - 4];
  const startY = downwards ? from.bottom : from.top;
  const endY = upwards ? to.bottom : to.top;
  const rise = Math.min(10 + Math.abs(endX - startX) / 50, 17);
  const lane = endY + (upwards ? rise : -rise);
  const turn = Math.sign(endX - startX) * Math.min(12, Math.abs(endX - startX) / 2);
  const d =
    `M${startX} ${startY}Q${startX} ${lane} ${startX + turn} ${lane}` +
    `H${endX - turn}Q${endX} ${lane} ${endX} ${endY + (upwards ? 4 : -4)}`;
  return svg(
    "g.arc",
    svg("path.line", { d }),
    svg("path.head", { d: `M${endX} ${endY}l-4 ${upwards ? 6 : -6}h8z` }),
  );
}
