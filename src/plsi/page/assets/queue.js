// One queue of pairs to judge, in the order that review.py gave them.

class QueueView {
  /** `pairs` are rows of `pairsOf`. `changes` has the words of the new and the gone ones, after a rebuild. */
  constructor(lexicon, decisions, pairs, changes) {
    Object.assign(this, { lexicon, decisions, pairs, position: -1, isListed: false });
    for (const pair of pairs) pair.words = [lexicon.wordOf(pair.first), lexicon.wordOf(pair.second)];
    this.byKey = new Map(pairs.map((pair) => [pairKey(...pair.words), pair]));
    this.markChanges(changes);
    this.inSolr = pairs.filter((pair) => pair.inSolr);
    this.rows = new LongList(byId("pairs"), 50, (pair, position) => this.row(pair, position));
    byId("queue-filter").querySelector("[value=solr]").hidden = !this.inSolr.length;
    byId("queue-filter").addEventListener("change", () => (this.list(), this.focus()));
    byId("queue-search").addEventListener("input", () => this.list());
    byId("queue-search").addEventListener("keydown", ({ key, isComposing }) => key === "Enter" && !isComposing && setTimeout(() => this.focus()));
    const inputs = ["add-first", "add-second"].map(byId);
    for (const input of inputs) suggestWords(lexicon, input);
    byId("add").addEventListener("submit", (event) => {
      event.preventDefault();
      this.add(lexicon.spelt(inputs.map((input) => input.value)));
    });
    decisions.addEventListener("change", () => this.markDecisions());
  }

  /** The review opens on what changed, for as long as some of that is undecided. */
  markChanges(changes) {
    const marked = (change) => (changes?.[change] ?? []).map((words) => Object.assign(this.pairOf(words, "push"), { change, inSolr: change === "new" }));
    const [added, gone] = [marked("new"), marked("gone")];
    byId("queue-filter").querySelector("[value=changed]").hidden = !added.length && !gone.length;
    if ([...added, ...gone].some((pair) => this.isOpen(pair))) byId("queue-filter").value = "changed";
    byId("changes").hidden = !changes;
    byId("changes").textContent = `Since the last file: ${asCount(added.length)} new in the Solr export, ${asCount(gone.length)} gone`;
  }

  /** The pair of two words, if it is in the queue. */
  has(first, second) {
    return this.byKey.get(pairKey(first, second));
  }

  get pair() {
    return this.rows.items[this.position];
  }

  isOpen(pair) {
    return !this.decisions.of(...pair.words).verdict;
  }

  enter() {
    if (this.isListed) this.resized();
    else this.list();
    this.isListed = true;
    this.focus();
  }

  resized() {
    this.select(this.position);
  }

  /** A review goes on at the first pair that is undecided. */
  list() {
    const [query, filter] = [searchKey(byId("queue-search").value.trim()), byId("queue-filter").value];
    const matches = (pair) => !query || pair.words.some((word) => searchKey(word).includes(query));
    const passes = { all: () => true, open: (pair) => this.isOpen(pair), solr: (pair) => pair.inSolr, changed: (pair) => pair.change }[filter];
    this.show(this.pairs.filter((pair) => passes(pair) && matches(pair)));
    this.select(Math.max(0, this.rows.items.findIndex((pair) => this.isOpen(pair))));
  }

  show(pairs) {
    byId("queue-detail").append(byId("explanation")); // on a narrow screen it is inside the list that goes
    this.rows.show(pairs);
    this.markDecisions();
  }

  row(pair, position) {
    const pick = html(
      "button",
      { class: "pick" },
      html("span", {}, bothWords(pair.words)),
      relationTag(pair.relation),
      changeTag(pair.change) || solrTag(pair.inSolr),
      html("span", { class: "score" }, pair.confidence > 0 && asPercent(pair.confidence)),
    );
    const row = pairRow(this.decisions, pair.words, pick, () => this.select(position), pair.words.join(" and "));
    markChosen(row, false);
    return row;
  }

  select(position) {
    const before = byId("pairs").querySelector(".chosen");
    if (before) markChosen(before, false);
    this.position = position;
    const { pair } = this;
    if (!pair) return explain(byId("queue-detail"), note("No pair is listed here. You can add one below the list."));
    const row = this.rows.reach(position);
    markChosen(row, true);
    explain(narrowScreen.matches ? row : byId("queue-detail"), explanationOf(this.lexicon, [pair.first, pair.second], pair));
    row.firstChild.scrollIntoView({ block: narrowScreen.matches && position ? "start" : "nearest" });
  }

  focus() {
    byId("pairs").querySelector(".chosen .pick")?.focus({ preventScroll: true });
  }

  move(step) {
    if (!this.rows.items[this.position + step]) return;
    this.select(this.position + step);
    this.focus();
  }

  /** The pair of two words, which joins the queue if it is new: at the front, or with "push" at the end. */
  pairOf(words, join = "unshift") {
    if (!this.has(...words)) {
      const first = this.lexicon.find(words[0]);
      const pair = { words, first, second: this.lexicon.entryBeside(first, words[1]) };
      this.pairs[join](pair);
      this.byKey.set(pairKey(...words), pair);
    }
    return this.has(...words);
  }

  /** Put a pair just before the one in hand, so that the review goes on from there. */
  bring(pair) {
    const others = (pairs) => pairs.filter((other) => other !== pair);
    const [before, after] = [others(this.rows.items.slice(0, this.position)), others(this.rows.items.slice(this.position))];
    this.show([...before, pair, ...after]);
    this.select(before.length);
    this.focus();
  }

  add(words) {
    if (words.includes("") || words[0] === words[1]) return byId("add-second").select();
    byId("add").reset();
    this.decisions.decide(...words, ACCEPT);
    this.bring(this.pairOf(words));
  }

  markDecisions() {
    byId("pairs").childNodes.forEach((row, i) => markDecision(this.decisions, row, this.rows.items[i].words));
    const decided = (pairs) => `${asCount(pairs.filter((pair) => !this.isOpen(pair)).length)} of ${asCount(pairs.length)}`;
    byId("progress").textContent = joined(`${decided(this.pairs)} pairs decided`, this.inSolr.length && `${decided(this.inSolr)} in the Solr export`);
  }

  /** What a key does here, if anything. */
  action(key) {
    const undo = () => {
      const words = this.decisions.undo();
      if (words) this.bring(this.pairOf(words));
    };
    const actions = {
      ...pairActions(this.decisions, this.pair?.words, (step) => this.move(step)),
      ArrowRight: () => this.pair?.second === undefined || go(this.lexicon.place(this.pair.second)),
      "/": () => (byId("queue-search").focus(), byId("queue-search").select()),
      c: () => byId("add-first").focus(),
      u: undo,
    };
    return actions[key];
  }
}
