// Which links to draw. A drawing stays readable because it holds a few of them at a time.

const LINKS_AT_FIRST = 20;
const CANDIDATES_PER_LINK = 5;
const CLUSTER_LINKS = 10;
const CLUSTER_COLUMNS = 4;

/**
 * Separate clusters, each grown from the best link left along its best neighbours. The best links
 * alone would be either scattered pairs or a tangle around one hub.
 */
function bestSupported(shown, budget) {
  if (shown.links.length <= budget) return shown.links;
  const chosen = new Set();
  const drawn = new Set();
  const choose = (link) => {
    chosen.add(link);
    drawn.add(link.cause).add(link.effect);
  };
  const floor = (shown.links[CANDIDATES_PER_LINK * budget] ?? shown.links.at(-1)).support;
  const isOpen = (l) => l.support >= floor && !drawn.has(l.cause) && !drawn.has(l.effect);
  for (const seed of shown.links) {
    const room = Math.min(CLUSTER_LINKS, budget - chosen.size);
    if (!room || !isOpen(seed)) continue;
    cluster(shown, seed, room, isOpen).forEach(choose);
  }
  // Links that bring a new node fill the places left, as those between drawn nodes make tangles.
  for (const link of shown.links) {
    if (chosen.size === budget || (drawn.has(link.cause) && drawn.has(link.effect))) continue;
    choose(link);
  }
  for (const link of shown.links) if (chosen.size < budget) choose(link);
  return [...chosen];
}

function cluster(shown, seed, room, isOpen) {
  const links = new Set([seed]);
  const columns = new Map([
    [seed.cause, 0],
    [seed.effect, 1],
  ]);
  const columnsOf = ({ cause, effect }) => [
    columns.get(cause) ?? columns.get(effect) - 1,
    columns.get(effect) ?? columns.get(cause) + 1,
  ];
  const fits = (link) => {
    if (links.has(link) || !isOpen(link)) return false;
    const [from, to] = columnsOf(link);
    const all = [...columns.values(), from, to];
    return to === from + 1 && Math.max(...all) - Math.min(...all) < CLUSTER_COLUMNS;
  };
  while (links.size < room) {
    const offers = [...columns.keys()].flatMap((node) => shown.linksAt.get(node).find(fits) ?? []);
    if (!offers.length) break;
    const best = offers.reduce((a, b) => (b.support > a.support ? b : a));
    const [from, to] = columnsOf(best);
    columns.set(best.cause, from).set(best.effect, to);
    links.add(best);
  }
  return links;
}

/** A node's best causes and effects, then theirs while there is room. `pinned` is always kept. */
function neighbourhood(shown, focus, budget, pinned) {
  const chosen = new Set(pinned ? [pinned] : []);
  const side = (node, end) => shown.linksAt.get(node).filter((link) => link[end] === node);
  const perSide = 0.4 * budget;
  let frontier = [];
  for (const [near, far] of [
    ["effect", "cause"],
    ["cause", "effect"],
  ]) {
    for (const link of side(focus, near).slice(0, perSide)) {
      chosen.add(link);
      frontier.push([link[far], near, far]);
    }
  }
  const drawn = new Set([focus, ...frontier.map(([node]) => node)]);
  for (let step = 1; step < budget / LINKS_AT_FIRST + 1; step++) {
    frontier = frontier.flatMap(([node, near, far]) => {
      const further = side(node, near).filter((link) => !drawn.has(link[far]));
      return further.slice(0, Math.max(0, Math.min(2, budget - chosen.size))).map((link) => {
        chosen.add(link);
        drawn.add(link[far]);
        return [link[far], near, far];
      });
    });
  }
  return [...chosen];
}
