// A layered layout, left to right: break cycles, assign columns, reduce crossings, place.

const NODE_WIDTH = 164;
const COLUMN_GAP = 62;
const ROW_GAP = 14;
const PORT_GAP = 17;
const CLUSTER_GAP = 36;
const MARGIN = 16;

/**
 * Give each box (`{height}`) its left edge `x`, its middle `y`, the height that its wires need, and
 * the `exit` where they start to bend. Give each wire (`{from, to, lead}`: two different boxes, and the room
 * that its caption needs) its `stops` from left to right, and `backwards` if it closes a cycle.
 * Returns the size of the drawing. Clusters go largest first, and share a row while `room` allows.
 */
function layOut(boxes, wires, room) {
  const size = { width: 0, height: 0 };
  let [left, top] = [MARGIN, MARGIN];
  for (const group of connectedGroups(boxes, wires)) {
    const own = wires.filter((wire) => group.includes(wire.from));
    const columns = intoColumns(group, own);
    for (const box of group) {
      box.height = Math.max(box.height, PORT_GAP * Math.max(box.before.length, box.after.length));
    }
    untangle(columns);
    const height = placeRows(columns);
    const lead = (column) => largest(own, (w) => (column.includes(w.stops[0]) ? w.lead : 0));
    const width = sum(columns, (column) => NODE_WIDTH + lead(column) + bend(column)) - COLUMN_GAP;
    if (left > MARGIN && left + width + MARGIN > room) {
      [left, top] = [MARGIN, size.height - MARGIN + CLUSTER_GAP];
    }
    size.width = Math.max(size.width, left + width + MARGIN);
    size.height = Math.max(size.height, top + height + MARGIN);
    for (const box of columns.flat()) box.y += top;
    for (const column of columns) {
      const exit = left + NODE_WIDTH + lead(column);
      for (const box of column) Object.assign(box, { x: left, exit });
      left = exit + bend(column);
    }
    left += CLUSTER_GAP;
  }
  return size;
}

/** The room after a column for its wires to bend in. Steep ones need more, to stay apart. */
function bend(column) {
  const drop = largest(column, (box) => largest(box.after, (next) => Math.abs(next.y - box.y)));
  return Math.min(Math.max(COLUMN_GAP, drop / 2), 2 * COLUMN_GAP);
}

function connectedGroups(boxes, wires) {
  const groups = [];
  for (const box of boxes) {
    if (groups.some((group) => group.has(box))) continue;
    const group = new Set([box]);
    for (const member of group) {
      for (const { from, to } of wires)
        if (from === member || to === member) group.add(from).add(to);
    }
    groups.push(group);
  }
  return groups.map((group) => [...group]).sort((a, b) => b.length - a.length);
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
