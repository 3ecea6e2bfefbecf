// The page's state, the moves between states, and the controls.

const VIEWS = { overview: overviewView, graph: graphView, documents: documentsView };
const GRAPH_START = { node: null, edge: null, pinned: null, budget: LINKS_AT_FIRST };
const TEXT_START = { first: 0, target: null };
const MOST_SUGGESTIONS = 200;

const tabs = [...document.querySelectorAll("[role=tab]")];
const stanceBoxes = [...document.getElementsByName("stance")];
let state = { view: "overview", filters: NO_FILTERS, ...GRAPH_START, ...TEXT_START };
let shown = applyFilters(state.filters);

/** Change the state and redraw, keeping the keyboard's focus and the scrolling where they were. */
function change(changes) {
  if (changes.filters) shown = applyFilters(changes.filters);
  state = { ...state, ...changes };
  const focused = document.activeElement;
  const scrolled = ["canvas", "index"].map((id) => [id, byId(id)?.scrollLeft, byId(id)?.scrollTop]);
  showControls();
  byId("view").replaceChildren(h("div", VIEWS[state.view](shown, state)));
  paintSearch(byId("view"), shown.patterns);
  for (const [id, left, top] of scrolled) byId(id)?.scrollTo(left, top);
  if (!focused.isConnected) {
    const again = byId(focused.id);
    (again && !again.disabled ? again : byId("view")).focus({ preventScroll: true });
  }
}

/** A change that the browser's Back button undoes. */
function go(changes) {
  history.replaceState(state, "");
  history.pushState({ ...state, ...changes }, "");
  change(changes);
  scrollTo(0, 0);
}

function reveal(id) {
  byId(id)?.focus({ preventScroll: true });
  byId(id)?.scrollIntoView({ block: "nearest", inline: "center" });
}

const withoutSearch = () => ({ filters: { ...state.filters, search: "" } });

function openNode(node) {
  // A search that does not name the node would hide most of its links.
  const search = shown.mentions(node.label) ? {} : withoutSearch();
  go({ ...GRAPH_START, ...search, view: "graph", node: node.id });
  reveal(`node-${node.id}`);
}

function leaveNode() {
  if (state.node !== null) go(GRAPH_START);
}

/** Show a link's quotes, and draw its neighbourhood unless it is drawn already. */
function openLink(link) {
  if (byId(`edge-${link.id}`)) return selectLink(link);
  const atFocus = state.view === "graph" && [link.cause.id, link.effect.id].includes(state.node);
  const search = shown.linkOf(edges[link.id]) ? {} : withoutSearch();
  const around = atFocus ? {} : { ...GRAPH_START, node: link.effect.id };
  go({ ...around, ...search, view: "graph", edge: link.id, pinned: link.id });
  reveal(`edge-${link.id}`);
  reveal("panel");
}

function selectLink(link) {
  change({ edge: link.id });
  reveal("panel");
}

function closeLink() {
  const { edge } = state;
  change({ edge: null });
  reveal(`edge-${edge}`);
}

function openPassage(statement) {
  go({ view: "documents", first: 0, target: statement.id });
  byId(`note-${statement.id}`).focus({ preventScroll: true });
  byId(`note-${statement.id}`).scrollIntoView({ block: "center" });
}

function openPage(first) {
  go({ first, target: null });
}

function setFilters(filters) {
  const start = filters.search === state.filters.search ? {} : GRAPH_START;
  change({ ...start, ...TEXT_START, filters });
  scrollTo(0, 0);
}

function readControls() {
  setFilters({
    search: byId("search").value,
    document: byId("document").value,
    score: Number(byId("score").value),
    stances: stanceBoxes.filter((box) => box.checked).map((box) => box.value),
  });
}

function showControls() {
  const { view, filters } = state;
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab.dataset.view === view);
    tab.tabIndex = tab.dataset.view === view ? 0 : -1;
  }
  byId("view").setAttribute("aria-labelledby", `tab-${view}`);
  for (const name of ["search", "document", "score"]) {
    if (byId(name).value !== String(filters[name])) byId(name).value = filters[name];
  }
  for (const box of stanceBoxes) box.checked = filters.stances.includes(box.value);
  byId("score-value").textContent = filters.score.toFixed(2);
  const filtered = Boolean(filters.search || filters.document || shown.picksRelations);
  const total = countedStatements(statements);
  const kept = `${number(shown.statements.size)} of ${number(statements.length)} shown`;
  byId("tally").textContent = filtered ? kept : total;
  byId("clear").hidden = !filtered;
}

/** Browsers are slow with thousands of suggestions, and typing brings up the others. */
function suggestDocuments() {
  const titles = new Set(namedDocuments(byId("document").value).map((doc) => doc.title));
  const options = [...titles].slice(0, MOST_SUGGESTIONS).map((value) => h("option", { value }));
  byId("document-names").replaceChildren(...options);
}

function listen() {
  // Keys typed during a slow redraw are applied together.
  let pending;
  byId("filters").addEventListener("input", () => {
    clearTimeout(pending);
    pending = setTimeout(readControls);
  });
  for (const type of ["focus", "input"]) byId("document").addEventListener(type, suggestDocuments);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => {
    setFilters(NO_FILTERS);
    byId("search").focus();
  });
  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => go({ view: tab.dataset.view }));
    tab.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step || event.altKey || event.metaKey) return;
      const next = tabs.at((index + step) % tabs.length);
      next.focus();
      next.click();
    });
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.type === "search") return;
    event.preventDefault();
    byId("search").focus();
  });
  addEventListener("popstate", (event) => event.state && change(event.state));
}

const everything = counted(documents.length, "document");
byId("subject").append(h("bdi", documents.length === 1 ? documents[0].title : everything));
byId("document").placeholder = documents.length > 1 ? `All ${everything}` : "All";
suggestDocuments();
listen();
change({});
