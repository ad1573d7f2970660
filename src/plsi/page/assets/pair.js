// A pair of words as a row with buttons, and the keys that judge it. `words` are always the two, in their order.

const SUGGESTED = 8;
const WAYS = {
  both: { arrow: "⇄", next: "forward", meaning: () => "A search for either finds the other" },
  forward: { arrow: "→", next: "back", meaning: (first, second) => `Only a search for ${first} finds ${second}` },
  back: { arrow: "←", next: "both", meaning: (first, second) => `Only a search for ${second} finds ${first}` },
};

const relationTag = (relation) => relation && relation !== "synonym" && html("span", { class: `tag ${relation}` }, relation);
const CHANGES = { new: "The last export lacked this pair", gone: "The last export had this pair; accept it to keep it" };
const changeTag = (change) => change && html("span", { class: `tag ${change}`, title: CHANGES[change] }, change);
const solrTag = (inSolr) => inSolr && html("span", { class: "tag solr", title: "The Solr export has this pair unless you reject it" }, "solr");

/** Offer headwords as one types in `input`, which takes any other word too. */
function suggestWords(lexicon, input) {
  input.setAttribute("list", "suggestions");
  input.addEventListener("input", () => {
    const found = input.value.trim() ? lexicon.search(input.value.trim()).slice(0, SUGGESTED) : [];
    fill(byId("suggestions"), found.map((id) => html("option", { value: lexicon.words[id] })));
  });
}

function acceptNextWay(decisions, words) {
  decisions.decide(...words, ACCEPT, WAYS[decisions.of(...words).way].next);
}

/** Pressing the verdict that is down withdraws the decision. */
function verdictButtons(decisions, words, label) {
  const button = (verdict) =>
    html(
      "button",
      {
        class: verdict.name,
        title: `${verdict.name} (${verdict.key})`,
        "aria-label": `${verdict.name} ${label}`,
        onclick: () => decisions.decide(...words, decisions.of(...words).verdict === verdict ? null : verdict),
      },
      svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: verdict.path })),
    );
  const way = html("button", { class: "way", onclick: () => acceptNextWay(decisions, words) });
  return html("span", { class: "verdicts" }, way, VERDICTS.map(button));
}

/** `content` shows the pair, and `label` names it to a screen reader. */
function pairRow(decisions, words, content, choose, label = words[1]) {
  const buttons = verdictButtons(decisions, words, label);
  // On a narrow screen choosing a row moves the rows, which must not happen under a finger that is judging.
  const onclick = ({ target }) => (narrowScreen.matches && buttons.contains(target)) || choose?.();
  const row = html("li", {}, html("div", { class: "row", onclick }, content, buttons));
  markDecision(decisions, row, words);
  return row;
}

const bothWords = ([first, second]) => [html("bdi", {}, first), html("span", { class: "joint" }, " · "), html("bdi", {}, second)];

/** Show a pair's decision on an element that stands for it, and on any buttons inside. */
function markDecision(decisions, element, words) {
  const { verdict, way } = decisions.of(...words);
  Object.assign(element.dataset, { verdict: verdict?.name ?? "", way });
  const [wayButton, ...buttons] = element.querySelector(".verdicts")?.children ?? [];
  if (!wayButton) return;
  buttons.forEach((button, i) => button.setAttribute("aria-pressed", VERDICTS[i] === verdict));
  const meaning = WAYS[way].meaning(...words);
  Object.assign(wayButton, { textContent: WAYS[way].arrow, title: meaning, ariaLabel: meaning });
}

function markChosen(row, isChosen) {
  row.classList.toggle("chosen", isChosen);
  row.querySelector(".pick").setAttribute("aria-current", isChosen);
  for (const button of row.firstChild.querySelectorAll("button")) button.tabIndex = isChosen ? 0 : -1;
}

/** By key. `words` are those of the pair in hand, if there is one, and `move` goes so many pairs on. */
function pairActions(decisions, words, move) {
  const decide = (verdict, way) => () => {
    if (words) decisions.decide(...words, verdict, way);
    move(1);
  };
  return {
    ...Object.fromEntries(VERDICTS.map((verdict) => [verdict.key, decide(verdict)])),
    w: decide(ACCEPT, "forward"),
    b: decide(ACCEPT, "back"),
    ArrowDown: () => move(1),
    j: () => move(1),
    ArrowUp: () => move(-1),
    k: () => move(-1),
  };
}
