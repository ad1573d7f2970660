// Why two words are similar, worked out as thesaurus/explanation.py does.

const SHOWN = 6;
const NOTABLE = 0.02;

/** A word's contexts: for each, its entry, its count and how telling it is. */
function profileOf(evidence, lexicon, word) {
  evidence.rows ??= new SparseRows(evidence, "entry");
  const profile = new Map();
  for (const [context, entry] of evidence.rows.entries(word)) {
    const count = evidence.counts[entry];
    const expected = lexicon.frequencies[word] * evidence.contextShares[context];
    profile.set(context, { entry, count, strength: Math.log1p(count) * Math.log1p(count / expected) });
  }
  return profile;
}

/** The keys of `map` with the highest `weight` above `least`. */
function bestKeys(map, n, weight, least = 0) {
  const keys = [...map.keys()];
  return largest(keys.map(weight), n, least).map((i) => keys[i]);
}

async function sentenceOf(evidence, entry) {
  if (!evidence.quoted?.[entry]) return null;
  evidence.quotedBefore ??= offsetsOf(evidence.quoted);
  const number = evidence.sentenceOfQuoted[evidence.quotedBefore[entry]];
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
  const profiles = pair.map((word) => profileOf(evidence, lexicon, word));
  const shared = bestKeys(profiles[0], SHOWN, (key) => Math.min(...profiles.map((one) => one.get(key)?.strength ?? 0)));
  const sharedItem = async (context) => {
    const uses = profiles.map((profile) => profile.get(context));
    const sentences = await Promise.all(uses.map(({ entry }) => sentenceOf(evidence, entry)));
    const quote = (sentence, side) => {
      const forms = [lexicon.words[pair[side]], ...lexicon.formsOf(pair[side])];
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
    const word = html("bdi", { class: `side${side}` }, lexicon.words[pair[side]]);
    return own.length > 0 && [html("h3", {}, title, word), html("ul", { class: "alone" }, own.map(item))];
  };
  const none = pair.some((word) => evidence.trimmed[word]) ? "None among their most telling ones." : "They were never seen in the same context.";
  const items = await Promise.all(shared.map(sharedItem));
  return {
    shared: [html("h3", {}, "Shared contexts", evidence.quoted && wholeSentences()), items.length ? html("ul", { class: "shared" }, items) : note(none)],
    apart: twoColumns(profiles.map(alone)),
  };
}

/** The classes of both words, and those in which one has over three times the other's part. */
function classSections(classes, lexicon, pair) {
  const entries = pair.map((word) => sharesOf(classes, word));
  const p = (side, z) => entries[side].get(z) ?? 0;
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
      ["Classes mostly of ", html("bdi", { class: `side${side}` }, lexicon.words[pair[side]])],
      bestKeys(entries[side], 2, (z) => (p(side, z) > 3 * p(1 - side, z) ? p(side, z) - p(1 - side, z) : 0), NOTABLE),
    );
  return {
    shared: list("Shared classes", bestKeys(entries[0], 3, (z) => Math.min(p(0, z), p(1, z)), NOTABLE)),
    apart: [0, 1].map(mostly),
  };
}

/** For a network: the words that both, or only one, pass most activation to. */
function linkSections(activation, lexicon, pair) {
  const weights = pair.map((word) => activation.outOf(word));
  const chips = (ids) => (ids.length ? html("p", { class: "chips" }, ids.map((id) => wordLink(lexicon.words[id]))) : note("None."));
  const both = largest(weights[0].map((weight, id) => Math.min(weight, weights[1][id])), 16);
  const alone = (own, side) => [
    html("h3", {}, "Only from ", html("bdi", { class: `side${side}` }, lexicon.words[pair[side]])),
    chips(largest(own.map((weight, id) => (weights[1 - side][id] || pair.includes(id) ? 0 : weight)), 10)),
  ];
  return { shared: [html("h3", {}, "Both pass activation to"), chips(both)], apart: twoColumns(weights.map(alone)) };
}

async function explanationOf(lexicon, pair) {
  const [first, second] = pair.map((id) => lexicon.words[id]);
  const [forward, back] = [pair, [pair[1], pair[0]]].map(([a, b]) => lexicon.neighbours(a).find(({ id }) => id === b));
  const place = (found, word) => `${found ? `no. ${found.rank + 1}` : "not listed"} for ${word}`;
  const [evidence, classes, activation] = await Promise.all([part("evidence"), part("classes"), networkActivation()]);
  const sections = [
    evidence && (await contextSections(evidence, lexicon, pair)),
    classes && classSections(classes, lexicon, pair),
    activation && linkSections(activation, lexicon, pair),
  ].filter(Boolean);
  const score = (forward ?? back)?.score;
  return [
    html("h2", {}, html("bdi", { class: "side0" }, first), html("span", {}, " and "), wordLink(second, { class: "side1" })),
    note(score && `Similarity ${asScore(score)} · `, `${place(forward, first)} · ${place(back, second)}`),
    sections.map(({ shared }) => shared),
    sections.map(({ apart }) => apart),
  ];
}
