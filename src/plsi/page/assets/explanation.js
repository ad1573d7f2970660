// Why two entries are similar, worked out as thesaurus/explanation.py does.

const SHOWN = 6;
const NOTABLE = 0.02;

/** An entry's contexts: for each, its cell, its count and how telling it is. */
function profileOf(evidence, entry) {
  evidence.rows ??= new SparseRows(evidence, "cell");
  const profile = new Map();
  for (const [context, cell] of evidence.rows.entries(entry)) {
    const count = evidence.counts[cell];
    const expected = evidence.totals[entry] * evidence.contextShares[context];
    profile.set(context, { cell, count, strength: Math.log1p(count) * Math.log1p(count / expected) });
  }
  return profile;
}

/** The keys of `map` with the highest `weight` above `least`. */
function bestKeys(map, n, weight, least = 0) {
  const keys = [...map.keys()];
  return largest(keys.map(weight), n, least).map((i) => keys[i]);
}

async function sentenceOf(evidence, cell) {
  if (!evidence.quoted?.[cell]) return null;
  evidence.quotedBefore ??= offsetsOf(evidence.quoted);
  const number = evidence.sentenceOfQuoted[evidence.quotedBefore[cell]];
  const { sentences } = await part(`sentences${Math.floor(number / evidence.sentencesPerPart)}`);
  return sentences[number % evidence.sentencesPerPart];
}

/** A concordance line: `sentence`, centred on the first of `forms` in it. */
function concordance(sentence, forms, side) {
  const any = [...forms].sort((a, b) => b.length - a.length).map((form) => form.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const letter = "[0-9a-zà-ž]";
  const found = new RegExp(`(?<!${letter})(?:${any.join("|")})(?!${letter})`, "i").exec(sentence);
  if (!found) return html("q", { dir: "auto" }, sentence);
  return html(
    "q",
    { class: "centred", dir: "auto", title: sentence },
    html("span", {}, html("span", {}, sentence.slice(0, found.index))),
    html("mark", { class: `side${side}` }, found[0]),
    html("span", {}, sentence.slice(found.index + found[0].length)),
  );
}

function wholeSentences() {
  const { classList } = byId("explanation");
  const onclick = ({ target }) => target.setAttribute("aria-pressed", classList.toggle("whole"));
  return html("button", { "aria-pressed": classList.contains("whole"), onclick }, "whole sentences");
}

const sides = (first, second) =>
  html("span", { class: "sides" }, html("span", { class: "side0" }, first), html("span", { class: "side1" }, second));
const twoColumns = (columns) => html("div", { class: "columns" }, columns.map((column) => html("div", {}, column)));

/** The contexts of both words, and those of each alone. */
async function contextSections(evidence, lexicon, pair) {
  const profiles = pair.map((entry) => profileOf(evidence, entry));
  const shared = bestKeys(profiles[0], SHOWN, (key) => Math.min(...profiles.map((one) => one.get(key)?.strength ?? 0)));
  const sharedItem = async (context) => {
    const uses = profiles.map((profile) => profile.get(context));
    const sentences = await Promise.all(uses.map(({ cell }) => sentenceOf(evidence, cell)));
    const quote = (sentence, side) => {
      const forms = [lexicon.wordOf(pair[side]), ...lexicon.formsOf(lexicon.idOf(pair[side]))];
      return sentence && concordance(sentence, forms, side);
    };
    const name = html("b", { dir: "auto" }, evidence.contexts[context]);
    return html("li", {}, name, sides(...uses.map(({ count }) => asCount(count))), sentences.map(quote));
  };
  const alone = (profile, side) => {
    const own = bestKeys(profile, SHOWN, (key) => (profiles[1 - side].has(key) ? 0 : profile.get(key).strength));
    const item = (key) => html("li", {}, html("bdi", {}, evidence.contexts[key]), html("span", {}, asCount(profile.get(key).count)));
    // Of a very common word the page holds only the most telling contexts, so it cannot say "never".
    const title = evidence.trimmed[pair[1 - side]] ? "Typical of " : "Only with ";
    const word = html("bdi", { class: `side${side}` }, lexicon.wordOf(pair[side]));
    return own.length > 0 && [html("h3", {}, title, word), html("ul", { class: "alone" }, own.map(item))];
  };
  const none = pair.some((entry) => evidence.trimmed[entry]) ? "None among their most telling ones." : "They were never seen in the same context.";
  const items = await Promise.all(shared.map(sharedItem));
  return {
    shared: [html("h3", {}, "Shared contexts", evidence.quoted && wholeSentences()), items.length ? html("ul", { class: "shared" }, items) : note(none)],
    apart: twoColumns(profiles.map(alone)),
  };
}

/** The classes of both words, and those in which one has over three times the other's part. */
function classSections(classes, lexicon, pair) {
  const shares = pair.map((entry) => sharesOf(classes, entry));
  const p = (side, z) => shares[side].get(z) ?? 0;
  const item = (z) =>
    html(
      "li",
      {},
      html("a", { href: address({ view: "classes", class: z }), dir: "auto" }, classes.columns[z].slice(0, 5).join(", ")),
      sides(...[0, 1].map((side) => (p(side, z) ? asPercent(p(side, z)) : "–"))),
    );
  const list = (title, chosen) => chosen.length > 0 && [html("h3", {}, title), html("ul", { class: "class-uses" }, chosen.map(item))];
  const mostly = (side) =>
    list(
      ["Classes mostly of ", html("bdi", { class: `side${side}` }, lexicon.wordOf(pair[side]))],
      bestKeys(shares[side], 2, (z) => (p(side, z) > 3 * p(1 - side, z) ? p(side, z) - p(1 - side, z) : 0), NOTABLE),
    );
  return {
    shared: list("Shared classes", bestKeys(shares[0], 3, (z) => Math.min(p(0, z), p(1, z)), NOTABLE)),
    apart: [0, 1].map(mostly),
  };
}

/** For a network: the words that both, or only one, pass most activation to. */
function linkSections(activation, lexicon, pair) {
  const weights = pair.map((word) => activation.outOf(word));
  const chips = (ids) => (ids.length ? html("p", { class: "chips" }, ids.map((id) => wordLink(lexicon.words[id]))) : note("None."));
  const both = largest(weights[0].map((weight, id) => Math.min(weight, weights[1][id])), 16);
  const alone = (own, side) => [
    html("h3", {}, "Only from ", html("bdi", { class: `side${side}` }, lexicon.wordOf(pair[side]))),
    chips(largest(own.map((weight, id) => (weights[1 - side][id] || pair.includes(id) ? 0 : weight)), 10)),
  ];
  return { shared: [html("h3", {}, "Both pass activation to"), chips(both)], apart: twoColumns(weights.map(alone)) };
}

/** What is known of each word, and of the pair. */
function summaryOf(lexicon, pair, related) {
  const words = pair.map((entry) => lexicon.wordOf(entry));
  const ranks = [0, 1].map((side) => lexicon.neighbours(pair[side]).find(({ entry }) => entry === pair[1 - side]));
  const score = (ranks[0] ?? ranks[1])?.score;
  const about = (entry, side) => {
    const rank = ranks[side] && `${words[1 - side]} is its no. ${ranks[side].rank + 1}`;
    return note(html("bdi", { class: `side${side}` }, words[side]), " ", joined(lexicon.posOf(entry), lexicon.seen(entry), rank));
  };
  const relation = related?.relation && `${related.relation}, ${asPercent(related.confidence)} likely`;
  return [
    html("h2", {}, lexicon.link(pair[0], { class: "side0" }), html("span", {}, " and "), lexicon.link(pair[1], { class: "side1" })),
    html("p", { class: "finding" }, joined(relation, related?.reason, score && `similarity ${asScore(score)}`)),
    pair.map(about),
  ];
}

/** `pair` is two entries, of which one is undefined if its word is not here. `related` is a row of `pairsOf`. */
async function explanationOf(lexicon, pair, related = lexicon.relation(...pair)) {
  if (pair.includes(undefined)) return note("This pair has a word that is no headword. If you accept it, it is exported as you typed it.");
  const [evidence, classes, activation] = await Promise.all([part("evidence"), part("classes"), networkActivation()]);
  const sections = [
    evidence && (await contextSections(evidence, lexicon, pair)),
    classes && classSections(classes, lexicon, pair),
    activation && linkSections(activation, lexicon, pair),
  ].filter(Boolean);
  return [summaryOf(lexicon, pair, related), sections.map(({ shared }) => shared), sections.map(({ apart }) => apart)];
}

let explanations = 0;

/** Move the one panel into `home`, and fill it, unless another pair has been asked for meanwhile. */
async function explain(home, content) {
  const [panel, turn] = [byId("explanation"), ++explanations];
  if (panel.parentNode !== home) home.append(panel);
  panel.setAttribute("aria-busy", "true");
  const ready = await content;
  if (turn !== explanations) return;
  fill(panel, ready).setAttribute("aria-busy", "false");
  panel.scrollTop = 0;
}
