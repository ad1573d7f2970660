// Every decision so far, newest first.

class ReviewView {
  constructor(decisions) {
    this.decisions = decisions;
    this.rows = new LongList(byId("decisions"), 100, (decision) => this.row(decision));
    decisions.addEventListener("change", () => this.update());
    byId("download").addEventListener("click", () => decisions.download());
    byId("download").hidden = false;
    this.update();
  }

  enter() {
    this.rows.show(this.decisions.all().reverse());
  }

  row({ headword, neighbour }) {
    const pair = [html("bdi", {}, headword), html("span", { class: "note" }, " → "), html("bdi", {}, neighbour)];
    const link = html("a", { href: address({ word: headword, with: neighbour }) }, pair);
    const row = html("li", { class: "row" }, link, this.decisions.buttons(headword, neighbour));
    this.decisions.mark(row, headword, neighbour);
    return row;
  }

  /** Rows stay where they are, even when withdrawn, so that a slip can be put right. */
  update() {
    const all = this.decisions.all();
    const tally = VERDICTS.map((verdict) => `${asCount(all.filter(({ grade }) => verdictOf(grade) === verdict).length)} ${verdict.past}`);
    byId("decided").textContent = all.length ? asCount(all.length) : "";
    byId("download").disabled = !all.length;
    byId("tally").textContent = all.length ? tally.join(" · ") : "None yet. Accept or reject a word's neighbours under Words.";
    byId("decisions").childNodes.forEach((row, i) => this.decisions.mark(row, this.rows.items[i].headword, this.rows.items[i].neighbour));
  }
}
