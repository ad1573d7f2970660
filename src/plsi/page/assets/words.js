// The list of words, an entry's relations, senses and neighbours, and the pair in hand.

const RELATION_TITLES = { variant: "Variants", synonym: "Synonyms", opposite: "Opposites", broader: "Broader", narrower: "Narrower" };
const RELATED_SHOWN = 12;

class WordsView {
  /** `senses` has those of each entry that has several. */
  constructor(lexicon, decisions, queue, senses) {
    Object.assign(this, { lexicon, decisions, queue, senses, entry: -1, rows: [], row: null, position: -1, nodes: new Map() });
    this.results = new LongList(byId("results"), 50, (id, position) => this.result(id, position));
    const [search, order, other] = ["search", "order", "other"].map(byId);
    order.value = settings.get("order") === "alphabet" ? "alphabet" : "common";
    if (!lexicon.frequencies) order.options[0].text = "In their own order";
    search.addEventListener("input", () => this.list(true));
    search.addEventListener("keydown", (event) => this.searchKey(event));
    search.addEventListener("focus", () => byId("finder").classList.add("open"));
    order.addEventListener("change", () => {
      settings.set("order", order.value);
      search.value = "";
      this.list();
      this.open(this.results.items[0] ?? this.head);
    });
    addEventListener("click", ({ target }) => target.closest("#finder") || byId("finder").classList.remove("open"));
    byId("previous").addEventListener("click", () => this.turn(-1));
    byId("next").addEventListener("click", () => this.turn(1));
    suggestWords(lexicon, other);
    byId("compare").addEventListener("submit", (event) => {
      event.preventDefault();
      this.compare(other);
    });
    decisions.addEventListener("change", () => this.markDecisions());
    this.list();
  }

  /** The word of the entry in hand. */
  get head() {
    return this.entry < 0 ? -1 : this.lexicon.idOf(this.entry);
  }

  enter(route) {
    const asked = route.has("word") ? this.lexicon.find(route.get("word")) : undefined;
    const usual = this.entry >= 0 ? this.entry : (this.results.items[0] ?? 0);
    this.show(asked === undefined ? usual : this.lexicon.entryAs(asked, parseInt(route.get("pos"))), route.get("with"));
    if (route.has("word")) this.row?.pick.focus({ preventScroll: true });
    else history.replaceState(history.state, "", address(this.lexicon.place(this.entry)));
  }

  resized() {
    this.nodes = drawGraph(byId("graph"), this.lexicon, this.entry);
    this.markDecisions();
    this.select(this.row);
  }

  open(entry, neighbour) {
    byId("finder").classList.remove("open");
    go({ ...this.lexicon.place(entry), ...(neighbour && { with: neighbour }) });
  }

  // The list of words

  list(preview = false) {
    const query = byId("search").value.trim();
    let found = query ? this.lexicon.search(query) : this.lexicon.listed(byId("order").value);
    let message = query ? plural(found.length, "match", "matches") : plural(found.length, "word");
    if (query && !found.length) {
      found = this.lexicon.similarlySpelt(query);
      message = found.length ? "No match; these are spelt alike." : "No match. A rare word may have been dropped.";
    }
    byId("found").textContent = message;
    if (preview) byId("finder").classList.add("open");
    this.results.show(found);
    if (preview && query && found.length && found[0] !== this.head) this.show(found[0]);
    else this.markResult();
  }

  result(id, position) {
    const { words, frequencies } = this.lexicon;
    const reviewed = this.decisions.decided(words[id]).length ? "reviewed" : null;
    return html(
      "li",
      { id: `result-${position}`, role: "option", class: reviewed, onclick: () => this.open(id) },
      html("bdi", {}, words[id]),
      frequencies && html("span", {}, asCount(frequencies[id])),
    );
  }

  markResult() {
    byId("results").querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    const position = this.results.items.indexOf(this.head);
    // A word that a link led to may be far down: the list stays, and goes on from where it was.
    const item = position >= 0 && position <= byId("results").children.length && this.results.reach(position);
    if (item || this.position >= this.results.items.length) this.position = item ? position : -1;
    byId("search").setAttribute("aria-activedescendant", item ? item.id : "");
    if (!item) return;
    item.setAttribute("aria-selected", "true");
    if (position) item.scrollIntoView({ block: "nearest" });
  }

  /** The word `step` places on in the list. */
  beside(step) {
    const { items } = this.results;
    const position = items.indexOf(this.head);
    const next = Math.max(0, Math.min(items.length - 1, (position < 0 ? this.position : position) + step));
    this.results.reach(next);
    return items[next] ?? this.head;
  }

  turn(step) {
    this.open(this.beside(step));
  }

  searchKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) this.show(this.beside(step));
    else if (event.key === "Enter" && this.results.items.length) this.open(this.entry);
    else if (event.key === "Escape" && !event.target.value) this.open(this.entry);
    else return;
    event.preventDefault();
  }

  // The entry

  show(entry, chosen = null) {
    const { lexicon } = this;
    this.entry = entry;
    const word = lexicon.wordOf(entry);
    const forms = lexicon.formsOf(this.head).slice(0, 8);
    byId("headword").textContent = word;
    fill(byId("entries"), this.entryTabs());
    byId("facts").textContent = joined(!byId("entries").firstChild && joined(lexicon.posOf(entry), lexicon.seen(entry)), forms.length && `also seen as ${forms.join(", ")}`);
    fill(byId("related"), this.relationLists());
    fill(byId("senses"), this.senses?.[entry]?.map((sense) => this.senseItem(sense)));

    const listed = lexicon.neighbours(entry);
    const added = new Set([...this.decisions.decided(word), chosen]);
    for (const other of [null, word, ...listed.map((one) => one.word)]) added.delete(other);
    const others = [...added].map((other) => ({ entry: lexicon.entryBeside(entry, other), word: other }));
    this.rows = [...listed, ...others].map((neighbour) => this.makeRow(neighbour, listed[0]?.score));
    this.row = this.rows.find((row) => row.word === chosen) ?? this.rows[0];
    byId("detail").append(byId("explanation")); // on a narrow screen it is inside the list that goes
    fill(byId("neighbours"), this.rows.map((row) => row.element), !this.rows.length && html("li", { class: "empty" }, "It has nothing in common with any other word."));
    byId("entry").scrollTop = 0;
    this.resized();
    this.markResult();
  }

  entryTabs() {
    const { lexicon } = this;
    const entries = lexicon.entriesOf(this.head);
    const tab = (entry) =>
      html("a", { href: address(lexicon.place(entry)), "aria-current": entry === this.entry }, joined(lexicon.posOf(entry) || "not as a verb", lexicon.seen(entry)));
    return entries.length > 1 && entries.map(tab);
  }

  /** A link that puts `word` in hand. */
  chip(word, attributes = {}, ...more) {
    return html("a", { href: address({ ...this.lexicon.place(this.entry), with: word }), ...attributes }, html("bdi", {}, word), more);
  }

  senseItem({ words, contexts, sentence }) {
    const forms = [this.lexicon.wordOf(this.entry), ...this.lexicon.formsOf(this.head)];
    return html(
      "li",
      {},
      html("p", { class: "chips" }, words.map((word) => this.chip(word))),
      html("p", { class: "note" }, contexts.map((context, i) => [i > 0 && " · ", html("bdi", {}, context)])),
      sentence && concordance(sentence, forms, 0),
    );
  }

  relationLists() {
    const { lexicon, entry } = this;
    const chip = ({ second, confidence, reason }) =>
      this.chip(lexicon.wordOf(second), { title: reason }, " ", html("span", { class: "note" }, asPercent(confidence)));
    return Object.entries(RELATION_TITLES).map(([name, title]) => {
      const own = lexicon.relationsOf(entry).filter(({ relation }) => relation === name);
      return own.length > 0 && [html("dt", {}, title), html("dd", { class: "chips" }, own.slice(0, RELATED_SHOWN).map(chip))];
    });
  }

  makeRow({ entry, word, score }, best) {
    const headword = this.lexicon.wordOf(this.entry);
    const row = { entry, word };
    row.pick = html(
      "button",
      { class: "pick", ondblclick: () => entry === undefined || this.open(entry) },
      html("bdi", {}, word),
      relationTag(this.lexicon.relation(this.entry, entry)?.relation),
      solrTag(this.queue.has(headword, word)?.inSolr),
      score && [meter(score / best), html("span", { class: "score" }, asScore(score))],
    );
    row.element = pairRow(this.decisions, [headword, word], row.pick, () => row === this.row || this.select(row));
    return row;
  }

  /** Any word will do, whether or not it is a headword. */
  compare(input) {
    const [headword, word] = this.lexicon.spelt([this.lexicon.wordOf(this.entry), input.value]);
    if (!word || word === headword) return;
    input.value = "";
    this.open(this.entry, word);
    this.row.element.scrollIntoView({ block: "nearest" });
  }

  markDecisions() {
    if (this.entry < 0) return;
    const headword = this.lexicon.wordOf(this.entry);
    for (const { element, word } of this.rows) markDecision(this.decisions, element, [headword, word]);
    for (const [word, node] of this.nodes) markDecision(this.decisions, node, [headword, word]);
    byId("results").querySelector("[aria-selected]")?.classList.toggle("reviewed", this.decisions.decided(headword).length > 0);
  }

  // The pair

  select(row) {
    this.row = row;
    for (const one of this.rows) markChosen(one.element, one === row);
    for (const [word, node] of this.nodes) node.classList.toggle("chosen", word === row?.word);
    const isInline = narrowScreen.matches && row;
    explain(isInline ? row.element : byId("detail"), row && explanationOf(this.lexicon, [this.entry, row.entry]));
    if (isInline && this.rows.indexOf(row) > 0) row.element.firstChild.scrollIntoView({ block: "nearest" });
  }

  move(step) {
    const row = this.rows[this.rows.indexOf(this.row) + step];
    if (!row) return;
    this.select(row);
    row.pick.focus();
  }

  /** What a key does here, if anything. */
  action(key) {
    const undo = () => {
      const [first, second] = this.decisions.undo() ?? [];
      const entry = first && this.lexicon.entryBeside(this.entry, first);
      if (entry !== undefined) this.open(entry, second);
    };
    const actions = {
      ...pairActions(this.decisions, this.row && [this.lexicon.wordOf(this.entry), this.row.word], (step) => this.move(step)),
      ArrowRight: () => this.row?.entry === undefined || this.open(this.row.entry),
      ArrowLeft: () => history.state?.inner && history.back(),
      "]": () => this.turn(1),
      "[": () => this.turn(-1),
      "/": () => (byId("search").focus(), byId("search").select()),
      c: () => byId("other").focus(),
      u: undo,
    };
    return actions[key];
  }
}
