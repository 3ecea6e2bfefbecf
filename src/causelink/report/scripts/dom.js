// Building elements. Strings only ever become text nodes or attribute values, never markup.

const byId = (id) => document.getElementById(id);

/** `h("p.quiet", {title: "..."}, "text", child)`. An `on...` attribute is a listener. */
const h = (tag, ...rest) => build((name) => document.createElement(name), tag, rest);

const svg = (tag, ...rest) =>
  build((name) => document.createElementNS("http://www.w3.org/2000/svg", name), tag, rest);

function build(create, tag, rest) {
  const [name, ...classes] = tag.split(".");
  const element = create(name);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null) element.setAttribute(key, value);
  }
  if (classes.length) element.classList.add(...classes);
  for (const child of rest.flat(Infinity)) if (child) element.append(child);
  return element;
}

const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const largest = (items, value) => items.reduce((most, item) => Math.max(most, value(item)), 0);

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

/** The first `step` items, and a button that counts the others and adds more of them. */
function growingList(items, step, draw) {
  const list = h("ol.list");
  const more = h("button.link.more", { onclick: () => grow().querySelector("button")?.focus() });
  function grow() {
    const start = list.children.length;
    for (const item of items.slice(start, start + Math.max(step, start))) {
      list.append(h("li", draw(item)));
    }
    const left = items.length - list.children.length;
    more.textContent = `Show more (${number(left)} not shown)`;
    more.hidden = !left;
    return list.children[start];
  }
  grow();
  return [list, more];
}
