// The main view: the list of words, a headword's neighbours, and the pair in hand.

class WordsView {
  constructor(lexicon, decisions) {
    Object.assign(this, { lexicon, decisions, head: -1, rows: [], row: null, position: -1, nodes: new Map() });
    this.results = new LongList(byId("results"), 50, (id, position) => this.result(id, position));
    const [search, order, other] = ["search", "order", "other"].map(byId);
    order.value = settings.get("order") ?? "common";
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
    other.addEventListener("input", () => other.setCustomValidity(""));
    byId("compare").addEventListener("submit", (event) => {
      event.preventDefault();
      this.compare(other);
    });
    decisions.addEventListener("change", () => this.markDecisions());
    this.list();
  }

  enter(route) {
    const asked = route.get("word");
    const head = this.lexicon.ids.get(asked) ?? (this.head >= 0 ? this.head : (this.results.items[0] ?? 0));
    this.show(head, route.get("with"));
    if (asked !== null) this.row?.pick.focus({ preventScroll: true });
    else history.replaceState(history.state, "", address({ word: this.lexicon.words[head] }));
  }

  resized() {
    this.nodes = drawGraph(byId("graph"), this.lexicon, this.head);
    this.markDecisions();
    this.select(this.row);
  }

  open(head, neighbour) {
    byId("finder").classList.remove("open");
    go({ word: this.lexicon.words[head], ...(neighbour && { with: neighbour }) });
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
    else if (event.key === "Enter" && this.results.items.length) this.open(this.head);
    else if (event.key === "Escape" && !event.target.value) this.open(this.head);
    else return;
    event.preventDefault();
  }

  // The headword

  show(head, chosen = null) {
    const { lexicon } = this;
    const word = lexicon.words[head];
    const forms = lexicon.formsOf(head).slice(0, 8);
    this.head = head;
    byId("headword").textContent = word;
    const facts = [lexicon.frequencies && `counted ${plural(lexicon.frequencies[head], "time")}`, forms.length && `also seen as ${forms.join(", ")}`];
    byId("facts").textContent = facts.filter(Boolean).join(" · ");

    const listed = lexicon.neighbours(head);
    const added = new Set([...this.decisions.decided(word), chosen]);
    for (const other of [word, ...listed.map((one) => one.word)]) added.delete(other);
    const others = [...added].filter((other) => lexicon.ids.has(other)).map((other) => ({ id: lexicon.ids.get(other), word: other }));
    this.rows = [...listed, ...others].map((neighbour) => this.makeRow(neighbour, listed[0]?.score));
    this.row = this.rows.find((row) => row.word === chosen) ?? this.rows[0];
    byId("detail").append(byId("explanation")); // on a narrow screen it is inside the list that goes
    fill(byId("neighbours"), this.rows.map((row) => row.element), !this.rows.length && html("li", { class: "empty" }, "It has nothing in common with any other word."));
    byId("entry").scrollTop = 0;
    this.resized();
    this.markResult();
  }

  makeRow({ id, word, score, inSolr }, best) {
    const row = { id, word };
    row.pick = html(
      "button",
      { class: "pick", ondblclick: () => this.open(id) },
      html("bdi", {}, word),
      inSolr && html("span", { class: "tag", title: "The Solr export has this pair by default" }, "solr"),
      score && [meter(score / best), html("span", { class: "score" }, asScore(score))],
    );
    const verdicts = this.decisions.buttons(this.lexicon.words[this.head], word);
    // On a narrow screen choosing a row moves the rows, which must not happen under a finger that is judging.
    const onclick = ({ target }) => row === this.row || (narrowScreen.matches && verdicts.contains(target)) || this.select(row);
    row.element = html("li", {}, html("div", { class: "row", onclick }, row.pick, verdicts));
    return row;
  }

  compare(input) {
    const id = input.value.trim() ? this.lexicon.search(input.value.trim()).find((one) => one !== this.head) : undefined;
    if (id === undefined) {
      input.setCustomValidity("There is no such word here.");
      input.reportValidity();
      return;
    }
    input.value = "";
    this.open(this.head, this.lexicon.words[id]);
    this.row.element.scrollIntoView({ block: "nearest" });
  }

  markDecisions() {
    const headword = this.lexicon.words[this.head];
    for (const { element, word } of this.rows) this.decisions.mark(element, headword, word);
    for (const [word, node] of this.nodes) this.decisions.mark(node, headword, word);
    byId("results").querySelector("[aria-selected]")?.classList.toggle("reviewed", this.decisions.decided(headword).length > 0);
  }

  // The pair

  async select(row) {
    const [head, panel] = [this.head, byId("explanation")];
    this.row = row;
    for (const one of this.rows) {
      one.element.classList.toggle("chosen", one === row);
      one.pick.setAttribute("aria-current", one === row);
      for (const button of one.element.firstChild.querySelectorAll("button")) button.tabIndex = one === row ? 0 : -1;
    }
    for (const [word, node] of this.nodes) node.classList.toggle("chosen", word === row?.word);
    const home = narrowScreen.matches && row ? row.element : byId("detail");
    if (panel.parentNode !== home) {
      home.append(panel);
      if (this.rows.indexOf(row) > 0) row.element.firstChild.scrollIntoView({ block: "nearest" });
    }
    panel.setAttribute("aria-busy", "true");
    const content = row && (await explanationOf(this.lexicon, [head, row.id]));
    if (row !== this.row) return;
    fill(panel, content).setAttribute("aria-busy", "false");
    panel.scrollTop = 0;
  }

  move(step) {
    const row = this.rows[this.rows.indexOf(this.row) + step];
    if (!row) return;
    this.select(row);
    row.pick.focus();
  }

  /** What a key does here, if anything. */
  action(key) {
    const verdict = VERDICTS.find((one) => one.key === key);
    const decide = () => {
      if (this.row) this.decisions.decide(this.lexicon.words[this.head], this.row.word, verdict.grade);
      this.move(1);
    };
    const undo = () => {
      const [headword, neighbour] = this.decisions.undo() ?? [];
      if (this.lexicon.ids.has(headword)) this.open(this.lexicon.ids.get(headword), neighbour);
    };
    const actions = {
      ArrowDown: () => this.move(1),
      j: () => this.move(1),
      ArrowUp: () => this.move(-1),
      k: () => this.move(-1),
      ArrowRight: () => this.row && this.open(this.row.id),
      ArrowLeft: () => history.state?.inner && history.back(),
      "]": () => this.turn(1),
      "[": () => this.turn(-1),
      "/": () => (byId("search").focus(), byId("search").select()),
      c: () => byId("other").focus(),
      u: undo,
    };
    return verdict ? decide : actions[key];
  }
}
