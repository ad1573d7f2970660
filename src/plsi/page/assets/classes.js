// The latent classes, largest first, with their likeliest columns (words) and rows (contexts).

/** A map from each class that an entry of a thesaurus has a part in, to P(z|entry). */
function sharesOf(classes, entry) {
  classes.byEntry ??= new SparseRows(classes, "share");
  return new Map([...classes.byEntry.entries(entry)].map(([z, at]) => [z, classes.shares[at]]));
}

class ClassesView {
  /** `lexicon` is null for a model, whose labels lead nowhere. */
  constructor(lexicon) {
    this.lexicon = lexicon;
    this.cards = new LongList(byId("cards"), 24, (z) => this.card(z));
    byId("class-search").addEventListener("input", () => this.list());
  }

  async enter(route) {
    this.classes = await part("classes");
    this.bySize ??= largest(this.classes.sizes, Infinity);
    this.keys ??= this.classes.columns.map((columns, z) => ` ${[...columns, ...this.classes.rows[z]].map(searchKey).join(" ")}`);
    const position = route.has("class") ? this.bySize.indexOf(Number(route.get("class"))) : -1;
    if (position >= 0) byId("class-search").value = "";
    this.list();
    if (position < 0) return;
    const card = this.cards.reach(position);
    card.classList.add("chosen");
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "center" });
  }

  /** For a word of a thesaurus, its own classes come first, whether or not it is among their likeliest. */
  list() {
    const typed = byId("class-search").value.trim();
    const key = searchKey(typed);
    this.query = /^[a-z]/.test(key) ? ` ${key}` : key; // "ship" should not find "leadership"
    const word = typed ? this.lexicon?.search(typed)[0] : undefined;
    this.shares = this.lexicon?.keys[word] === key ? sharesOf(this.classes, word) : new Map();
    const own = bestKeys(this.shares, Infinity, (z) => this.shares.get(z), NOTABLE);
    const named = this.bySize.filter((z) => String(z) === typed || this.keys[z].includes(this.query));
    const copies = (this.classes.copies ?? []).reduce((sum, group) => sum + group.length - 1, 0);
    const distinct = copies ? `, ${asCount(this.bySize.length - copies)} of them distinct` : "";
    const found = [...new Set([...own, ...named])];
    byId("class-count").textContent = `${typed ? `${asCount(found.length)} of ` : ""}${plural(this.bySize.length, "class", "classes")}${typed ? "" : distinct}`;
    this.cards.show(found);
  }

  card(z) {
    const { sizes, columns, rows, columnShares, rowShares } = this.classes;
    const matching = (label) => (this.query && ` ${searchKey(label)}`.includes(this.query) ? "match" : null);
    const ranked = (title, labels, shares) => [
      html("h3", {}, title),
      html("ol", { class: "ranked" }, labels.map((label, i) =>
        html("li", { style: `--share:${(100 * shares[i]) / shares[0]}%` }, html("bdi", { class: matching(label) }, label), html("span", {}, asPercent(shares[i]))),
      )),
    ];
    const body = this.lexicon
      ? [
          html("p", { class: "chips" }, columns[z].map((word) => wordLink(word, { class: matching(word) }))),
          html("p", { class: "contexts" }, rows[z].map((context) => html("bdi", { class: matching(context) }, context))),
        ]
      : twoColumns([ranked("Columns", columns[z], columnShares[z]), ranked("Rows", rows[z], rowShares[z])]);
    const share = this.shares.has(z) ? `${asPercent(this.shares.get(z))} of this word · ` : "";
    return html(
      "article",
      { class: "card", tabindex: -1 },
      html("h2", {}, `Class ${z}`, html("span", { class: "note" }, `${share}P(z) ${asPercent(sizes[z])}`)),
      this.copiesOf(z),
      body,
    );
  }

  copiesOf(z) {
    const others = this.classes.copies?.find((group) => group.includes(z))?.filter((other) => other !== z);
    const link = (other, i) => [i ? ", " : "", html("a", { href: address({ view: "classes", class: other }) }, String(other))];
    return others && html("p", { class: "note copies" }, `Not distinct from ${others.length > 1 ? "classes" : "class"} `, others.map(link));
  }

  action(key) {
    return key === "/" && (() => byId("class-search").focus());
  }
}
