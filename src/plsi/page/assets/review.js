// Every decision so far, newest first.

class ReviewView {
  constructor(lexicon, decisions) {
    Object.assign(this, { lexicon, decisions });
    this.rows = new LongList(byId("decisions"), 100, (words) => this.row(words));
    decisions.addEventListener("change", () => this.update());
    byId("download").addEventListener("click", () => decisions.download());
    byId("download").hidden = false;
    this.update();
  }

  enter() {
    this.rows.show(this.decisions.pairs().reverse());
  }

  row(words) {
    const side = words.findIndex((word) => this.lexicon.find(word) !== undefined);
    const link = html("a", { href: side < 0 ? null : address({ word: words[side], with: words[1 - side] }) }, bothWords(words));
    return pairRow(this.decisions, words, link, null, words.join(" and "));
  }

  /** Rows stay where they are, even when withdrawn, so that a slip can be put right. */
  update() {
    const verdicts = this.decisions.pairs().map((words) => this.decisions.of(...words).verdict);
    const tally = VERDICTS.map((verdict) => `${asCount(verdicts.filter((one) => one === verdict).length)} ${verdict.past}`);
    byId("decided").textContent = verdicts.length ? asCount(verdicts.length) : "";
    byId("download").disabled = !verdicts.length;
    byId("tally").textContent = verdicts.length ? joined(...tally) : "None yet. Accept or reject pairs under Review.";
    byId("decisions").childNodes.forEach((row, i) => markDecision(this.decisions, row, this.rows.items[i]));
  }
}
