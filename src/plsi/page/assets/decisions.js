// The reader's decisions. Each is stored under a key of its own, so two tabs never overwrite each other's.
// A decision is two grades, one for each direction. Pages of 0.1.0 stored only one, under the same keys.

const VERDICTS = [
  { name: "accept", past: "accepted", grade: 1, key: "a", path: "M3 8.5l3.2 3.2L13 4.8" },
  { name: "near", past: "near", grade: 0.5, key: "n", path: "M2.5 9.2c1.6-3.4 3.8-3.2 5.5-1.2s3.9 2.2 5.5-1.2" },
  { name: "reject", past: "rejected", grade: 0, key: "r", path: "M4 4l8 8M12 4l-8 8" },
];

const [ACCEPT, NEAR, REJECT] = VERDICTS;

const verdictOf = (grade) => (grade == null ? null : grade > 0.5 ? ACCEPT : grade < 0.5 ? REJECT : NEAR);

/** The same for both orders. */
const pairKey = (first, second) => JSON.stringify([first, second].sort());

/** The entries whose keys begin with `prefix`. If storage is blocked, the first decision says so. */
function stored(prefix) {
  try {
    return Object.entries(localStorage).filter(([key]) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

class Decisions extends EventTarget {
  constructor({ identity, judgements, judgedAt }) {
    super();
    this.prefix = `plsi:${identity}:`;
    this.byHeadword = new Map(); // headword -> neighbour -> {grade, time}; a withdrawn grade is null
    this.undone = [];
    this.unsaved = false;
    for (const [headword, neighbour, grade] of judgements) this.put(headword, neighbour, { grade, time: judgedAt });
    for (const [key, value] of stored(this.prefix)) this.restore(key, value);
    this.offerEarlier();
    addEventListener("storage", ({ key, newValue }) => this.restore(key, newValue) && this.dispatchEvent(new Event("change")));
    addEventListener("beforeunload", (event) => this.unsaved && event.preventDefault());
  }

  /** Decisions belong to a vocabulary. If this file showed another one before, its decisions can come along. */
  offerEarlier() {
    const name = `page:${location.pathname}`;
    const before = settings.get(name);
    const earlier = (before && before !== this.prefix ? stored(before) : [])
      .map(([key, value]) => [...JSON.parse(key.slice(before.length)), ...JSON.parse(value)])
      .filter(([headword, neighbour, grade]) => grade !== null && this.grade(headword, neighbour) === null);
    const settle = (taken) => {
      for (const [headword, neighbour, grade] of taken) this.store(headword, neighbour, grade);
      settings.set(name, this.prefix);
      this.dispatchEvent(new Event("change"));
      byId("alert").hidden = !this.unsaved;
    };
    if (!earlier.length) return settle([]);
    const pairs = new Set(earlier.map(([headword, neighbour]) => pairKey(headword, neighbour)));
    warn(
      `An earlier version of this page, with other words, has ${plural(pairs.size, "decision")}.`,
      html("button", { onclick: () => settle(earlier) }, "Bring them over"),
      html("button", { onclick: () => settle([]) }, "Leave them"),
    );
  }

  put(headword, neighbour, decision) {
    if (!this.byHeadword.has(headword)) this.byHeadword.set(headword, new Map());
    this.byHeadword.get(headword).set(neighbour, decision);
    if (!this.byHeadword.get(neighbour)?.has(headword)) {
      this.put(neighbour, headword, { grade: null, time: 0 }); // so that either word lists the pair
    }
  }

  /** Take a stored decision, unless the judgements that came with the page are newer. */
  restore(key, value) {
    if (!key?.startsWith(this.prefix) || !value) return false;
    const [headword, neighbour] = JSON.parse(key.slice(this.prefix.length));
    const [grade, time] = JSON.parse(value);
    if (time >= (this.byHeadword.get(headword)?.get(neighbour)?.time ?? 0)) this.put(headword, neighbour, { grade, time });
    return true;
  }

  grade(headword, neighbour) {
    return this.byHeadword.get(headword)?.get(neighbour)?.grade ?? null;
  }

  /** The better verdict of the two directions, and the way in which an acceptance holds. */
  of(first, second) {
    const grades = [this.grade(first, second), this.grade(second, first)];
    const [forward, back] = grades.map(verdictOf);
    const verdict = VERDICTS.find((one) => one === forward || one === back) ?? null;
    return { verdict, way: verdict !== ACCEPT || forward === back ? "both" : forward === ACCEPT ? "forward" : "back" };
  }

  /** The words that `headword` has a decision with. */
  decided(headword) {
    return [...(this.byHeadword.get(headword)?.keys() ?? [])].filter((other) => this.of(headword, other).verdict);
  }

  /** Every direction that has a grade, oldest first. */
  graded() {
    const rows = [...this.byHeadword].flatMap(([headword, own]) =>
      [...own].map(([neighbour, decision]) => ({ headword, neighbour, ...decision })),
    );
    return rows.filter((row) => row.grade !== null).sort((a, b) => a.time - b.time);
  }

  /** Every pair that has a decision, once, as two words; oldest first. */
  pairs() {
    const byPair = Map.groupBy(this.graded(), ({ headword, neighbour }) => pairKey(headword, neighbour));
    return [...byPair.values()].map(([{ headword, neighbour }]) => [headword, neighbour]);
  }

  /** A verdict of null withdraws the decision. To accept one way is to reject the other. */
  decide(first, second, verdict, way = "both") {
    const grade = (own) => (way === "both" || way === own ? (verdict?.grade ?? null) : REJECT.grade);
    this.undone.push([first, second, this.grade(first, second), this.grade(second, first)]);
    this.change(first, second, grade("forward"), grade("back"));
  }

  /** Take back the last decision, and return its pair. */
  undo() {
    const last = this.undone.pop();
    if (last) this.change(...last);
    return last?.slice(0, 2);
  }

  store(headword, neighbour, grade, now = Date.now()) {
    // Later than what it replaces, even if that was dated by a clock that is ahead of this one.
    const time = Math.max(now, (this.byHeadword.get(headword)?.get(neighbour)?.time ?? 0) + 1);
    this.put(headword, neighbour, { grade, time });
    try {
      localStorage.setItem(this.prefix + JSON.stringify([headword, neighbour]), JSON.stringify([grade, time]));
    } catch {
      this.unsaved = true;
      warn("This browser is not keeping your decisions. Download them before you close or reload the page.");
    }
  }

  change(first, second, forward, back) {
    const now = Date.now();
    this.store(first, second, forward, now);
    this.store(second, first, back, now + 0.5); // the pair is listed as it was shown
    byId("spoken").textContent = `${first}, ${second}: ${this.of(first, second).verdict?.past ?? "undecided"}`;
    this.dispatchEvent(new Event("change"));
  }

  download() {
    const rows = this.graded().map((row) => `${tableCell(row.headword)}\t${tableCell(row.neighbour)}\t${row.grade}\n`);
    if (!rows.length) return;
    const file = new Blob(["headword\tneighbour\tjudgement\n", ...rows], { type: "text/tab-separated-values" });
    html("a", { href: URL.createObjectURL(file), download: "decisions.tsv" }).click();
    this.unsaved = false;
  }
}
