// Start the page, and send addresses and keys to the view that they are for.

const views = {};
let currentView = null;

function route() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const name = asked.has("word") ? "words" : asked.get("view");
  const shown = Object.hasOwn(views, name) ? name : "text" in views && data.text ? "text" : Object.keys(views)[0];
  for (const tab of document.querySelectorAll("nav a")) {
    tab.hidden = !(tab.dataset.view in views);
    tab.setAttribute("aria-current", tab.dataset.view === shown ? "page" : "false");
    byId(tab.dataset.view).hidden = tab.dataset.view !== shown;
  }
  currentView = views[shown];
  currentView.enter(asked);
}

/** Go to a place in the page, so that the browser's Back button returns. */
function go(place) {
  const hash = typeof place === "string" ? place : address(place);
  const isHere = hash.split("&with=")[0] === location.hash.split("&with=")[0];
  if (isHere) history.replaceState(history.state, "", hash);
  else history.pushState({ inner: true }, "", hash);
  scrollTo(0, 0);
  route();
}

function onClick(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.getAttribute("href"));
}

function onKey(event) {
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (typing && event.key === "Escape" && event.target.id !== "search") event.target.blur();
  if (typing || event.defaultPrevented || event.ctrlKey || event.metaKey || byId("help").open) return;
  if (event.altKey && event.key.length > 1) return; // some layouts need Alt to type a bracket
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const anywhere = views.review ? { "?": () => byId("help").showModal(), d: () => byId("download").click() } : {};
  const search = () => (go({ view: "words" }), views.words.action("/")());
  const action = anywhere[key] || currentView.action?.(key) || (key === "/" && views.words && search);
  if (!action) return;
  event.preventDefault();
  action();
}

setUpTheme();
const data = await part("main");
const lexicon = ["model", "sweep"].includes(data.kind) ? null : new Lexicon(data);
if (lexicon) {
  const decisions = new Decisions(data);
  const queue = new QueueView(lexicon, decisions, pairsOf(data.queue), data.changes);
  const words = new WordsView(lexicon, decisions, queue, await part("senses"));
  Object.assign(views, data.opensOnQueue ? { queue, words } : { words, queue });
  views.review = new ReviewView(lexicon, decisions);
  byId("help-button").hidden = false;
  byId("help-button").addEventListener("click", () => byId("help").showModal());
  // The language picks the right shapes for Han characters.
  if (data.lang) document.querySelector("main").lang = data.lang;
}
if (data.sweep) views.sweep = new SweepView(data.sweep);
if (data.kind === "model") views.convergence = new ConvergenceView(data);
if (data.kind === "network") views.text = new TextView(lexicon, data);
if (hasPart("classes")) views.classes = new ClassesView(lexicon);
byId("summary").textContent = data.summary;

let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== drawnWidth) currentView.resized?.(); // a phone's keyboard changes only the height
  drawnWidth = innerWidth;
});
addEventListener("popstate", route);
addEventListener("click", onClick);
addEventListener("keydown", onKey);
const opensOnWord = location.hash.includes("word=");
route();
if (currentView === views.words && !narrowScreen.matches && !opensOnWord) byId("search").focus();
