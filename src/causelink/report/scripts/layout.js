// A layered layout, left to right: break cycles, assign columns, reduce crossings, place.

const NODE_WIDTH = 172;
const COLUMN_GAP = 104;
const ROW_GAP = 12;
const CLUSTER_GAP = 36;
const MARGIN = 16;

/**
 * Give each box (`{height}`) its left edge `x` and its middle `y`. Give each wire (`{from, to}`,
 * two different boxes) its `stops` from left to right, and `backwards` if it closes a cycle.
 * Returns the size of the drawing. Unconnected clusters share a row while `room` allows.
 */
function layOut(boxes, wires, room) {
  const size = { width: 0, height: 0 };
  let [left, top] = [MARGIN, MARGIN];
  for (const group of connectedGroups(boxes, wires)) {
    const own = wires.filter((wire) => group.includes(wire.from));
    const columns = intoColumns(group, own);
    untangle(columns);
    const height = placeRows(columns);
    const width = columns.length * (NODE_WIDTH + COLUMN_GAP) - COLUMN_GAP;
    if (left > MARGIN && left + width + MARGIN > room) {
      [left, top] = [MARGIN, size.height - MARGIN + CLUSTER_GAP];
    }
    for (const box of columns.flat()) {
      box.x = left + box.column * (NODE_WIDTH + COLUMN_GAP);
      box.y += top;
    }
    size.width = Math.max(size.width, left + width + MARGIN);
    size.height = Math.max(size.height, top + height + MARGIN);
    left += width + COLUMN_GAP;
  }
  return size;
}

function connectedGroups(boxes, wires) {
  const groups = [];
  for (const box of boxes) {
    if (groups.some((group) => group.has(box))) continue;
    const group = new Set([box]);
    for (const member of group) {
      for (const { from, to } of wires) if (from === member || to === member) group.add(from).add(to);
    }
    groups.push(group);
  }
  return groups.map((group) => [...group]);
}

function intoColumns(boxes, wires) {
  for (const box of boxes) Object.assign(box, { before: [], after: [], column: 0 });
  for (const wire of wires) {
    wire.backwards = reaches(wire.to, wire.from);
    wire.stops = wire.backwards ? [wire.to, wire.from] : [wire.from, wire.to];
    join(...wire.stops);
  }
  const push = (box) => {
    for (const next of box.after) {
      if (next.column > box.column) continue;
      next.column = box.column + 1;
      push(next);
    }
  };
  boxes.forEach(push);
  for (const box of [...boxes].sort((a, b) => b.column - a.column)) {
    if (box.after.length > box.before.length) {
      box.column = Math.min(...box.after.map((next) => next.column)) - 1;
    }
  }

  // A wire that skips a column gets an empty box there, so that it passes between the nodes.
  for (const box of boxes) Object.assign(box, { before: [], after: [] });
  for (const { stops } of wires) {
    for (let column = stops[0].column + 1; column < stops.at(-1).column; column++) {
      stops.splice(-1, 0, { height: 4, column, before: [], after: [] });
    }
    stops.slice(1).forEach((stop, index) => join(stops[index], stop));
  }
  const columns = [];
  for (const box of new Set([...boxes, ...wires.flatMap((wire) => wire.stops)])) {
    (columns[box.column] ??= []).push(box);
  }
  return columns;
}

function join(left, right) {
  left.after.push(right);
  right.before.push(left);
}

function reaches(start, goal) {
  const seen = new Set([start]);
  for (const box of seen) box.after.forEach((next) => seen.add(next));
  return seen.has(goal);
}

const middleOf = (box, others) => (others.length ? sum(others, (o) => o.y) / others.length : box.y);

/** Sweep to and fro, sorting each column by where its neighbours are. */
function untangle(columns) {
  for (const column of columns) spread(column, () => 0);
  for (let round = 0; round < 6; round++) {
    const [side, sweep] = round % 2 ? ["after", [...columns].reverse()] : ["before", columns];
    for (const column of sweep) {
      const wanted = new Map(column.map((box) => [box, middleOf(box, box[side])]));
      column.sort((a, b) => wanted.get(a) - wanted.get(b));
      spread(column, (box) => wanted.get(box));
    }
  }
}

/** Move boxes towards their neighbours on both sides, start at 0, and return the height. */
function placeRows(columns) {
  for (let round = 0; round < 12; round++) {
    for (const column of columns) spread(column, (b) => middleOf(b, [...b.before, ...b.after]));
  }
  const boxes = columns.flat();
  const top = Math.min(...boxes.map((box) => box.y - box.height / 2));
  for (const box of boxes) box.y -= top;
  return largest(boxes, (box) => box.y + box.height / 2);
}

/** Put a column's boxes as near to where they are wanted as their order and sizes allow. */
function spread(column, wanted) {
  const runs = [];
  let used = 0;
  for (const box of column) {
    const offset = used + box.height / 2;
    used += box.height + ROW_GAP;
    let run = [{ box, offset, shift: wanted(box) - offset }];
    while (runs.length && meanShift(runs.at(-1)) > meanShift(run)) run = [...runs.pop(), ...run];
    runs.push(run);
  }
  for (const run of runs) for (const { box, offset } of run) box.y = offset + meanShift(run);
}

const meanShift = (run) => sum(run, (member) => member.shift) / run.length;
