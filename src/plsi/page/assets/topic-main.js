// Start the page of topics, and show the view that its address names.

setUpTheme();
const topics = new TopicList(await part("main"));
const tabs = [
  { name: "overview", label: "At a glance", section: "overview", view: new OverviewView(topics) },
  { name: "map", label: "Map", section: "explore", view: new ExploreView(topics) },
  ...topics.data.by.map((by, i) => ({ name: `by${i}`, label: `By ${by.column}`, section: "by", view: new SharesView(topics, by) })),
];
let shown = null;

function route() {
  const asked = new URLSearchParams(location.hash.slice(1));
  shown = tabs.find(({ name }) => name === (asked.has("topic") ? "map" : asked.get("view"))) ?? tabs[0];
  for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== shown.section;
  const link = (tab) => html("a", { href: address({ view: tab.name }), "aria-current": tab === shown ? "page" : "false" }, tab.label);
  fill(document.querySelector("nav"), tabs.map(link));
  shown.view.enter(asked);
}

if (topics.data.lang) document.querySelector("main").lang = topics.data.lang;
byId("download").addEventListener("click", () => topics.edits.download());
const countEdits = () => fill(byId("download").lastChild, topics.edits.count() > 0 && String(topics.edits.count()));
addEventListener("edited", countEdits);
countEdits();
// In a notebook the page has no address of its own, and a link would load the notebook in its place.
addEventListener("click", (event) => {
  const target = event.target.closest("a")?.getAttribute("href");
  if (location.protocol !== "about:" || !target?.startsWith("#")) return;
  event.preventDefault();
  location.hash = target;
});
let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== drawnWidth || !narrowScreen.matches) shown.view.resized(); // a phone's keyboard changes the height
  drawnWidth = innerWidth;
});
addEventListener("hashchange", route);
route();
