// Text with marks on it, however they overlap.

/**
 * A range of a document as inline elements. A mark is `{range, role, owner, tag}`. Each element
 * has the roles of the marks that cover it as classes, and the marks in `element.marks`.
 */
function highlighted(doc, [first, last], marks) {
  const edgesOf = marks.flatMap((mark) => mark.range).filter((cut) => first < cut && cut < last);
  const cuts = [...new Set([first, ...edgesOf, last])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const text = textOf(doc, [start, end]);
    const covering = marks.filter(({ range }) => range[0] <= start && end <= range[1]);
    if (!covering.length) return end === last ? text.trimEnd() : text;
    const element = Object.assign(h("mark", text), { marks: covering });
    showRoles(element, covering);
    const tags = covering.filter((mark) => mark.tag && mark.range[1] === end);
    return [element, tags.map(({ role, tag }) => h(`span.tag.${role}`, { "data-tag": tag }))];
  });
}

function showRoles(element, marks) {
  element.className = [...new Set(marks.map((mark) => mark.role))].join(" ");
}

/** Show only one owner's marks under `root`, which untangles overlaps. Without one, show all. */
function isolate(root, owner) {
  for (const element of root.querySelectorAll("mark")) {
    const kept = (mark) => !owner || mark.owner === owner;
    showRoles(element, element.marks.filter(kept));
  }
}

/** Paint the words of the search, leaving the elements as they are. */
function paintSearch(root, patterns) {
  if (!CSS.highlights) return;
  const found = new Highlight();
  for (const area of patterns.length ? root.querySelectorAll(".text") : []) {
    const walker = document.createTreeWalker(area, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      for (const match of patterns.flatMap((pattern) => [...node.data.matchAll(pattern)])) {
        const range = new Range();
        range.setStart(node, match.index);
        range.setEnd(node, match.index + match[0].length);
        found.add(range);
      }
    }
  }
  CSS.highlights.set("search", found);
}
