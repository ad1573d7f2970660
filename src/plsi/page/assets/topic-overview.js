// All topics at a glance. Many topics are folded under a few broad themes.

class OverviewView {
  constructor(topics) {
    const { documents, vocabulary, unassigned, misfits, new_words: newWords, by } = topics.data;
    Object.assign(this, { topics, timeline: by.find(isTimeline), opened: new Set() });
    this.bar = new EditBar(topics, () => this.list());
    fill(byId("overview-title"), `${plural(topics.all.length, "topic")} in ${plural(documents, "document")}`);
    fill(
      byId("overview-facts"),
      `From ${asCount(vocabulary)} words and terms. `,
      this.timeline && `Lines run from ${this.timeline.labels[0]} to ${this.timeline.labels.at(-1)}. `,
      topics.data.themes.length ? "Click a theme to see its topics." : "Click a topic's words for its examples.",
    );
    byId("topic-search").addEventListener("input", () => this.list());
    const [summary, quotes, words] = byId("misfits").children;
    byId("misfits").hidden = !unassigned && !newWords.length;
    fill(summary, `${plural(unassigned, "document has", "documents have")} no topic`);
    fill(quotes, misfits.map((text) => html("li", {}, html("q", { dir: "auto" }, text))));
    fill(words, newWords.length > 0 && `New words: ${newWords.join(", ")}`);
  }

  enter() {
    const { topics } = this;
    const { themes } = topics.data;
    const piece = (topic) =>
      html(
        "a",
        { class: `colour${topic.colour}`, style: `flex:${1000 * topic.share} 0 0`, href: topics.address(topic), tabindex: -1, title: `${topics.nameOf(topic)}: ${asPercent(topic.share)}` },
        topic.share * byId("strip").clientWidth > 20 && String(topic.z),
      );
    fill(byId("strip"), (themes.length ? themes.flatMap((theme) => theme.topics.map((z) => topics.all[z])) : topics.bySize).map(piece));
    this.list();
  }

  resized() {}

  list() {
    const { topics } = this;
    const { themes } = topics.data;
    this.query = byId("topic-search").value.trim().toLowerCase();
    const isFound = (z) => [topics.nameOf(topics.all[z]), ...topics.all[z].words.map(([word]) => word)].some((word) => this.matches(word));
    const found = topics.bySize.filter(({ z }) => topics.edits.groupOf(z)[0] === z && topics.edits.groupOf(z).some(isFound));
    const isThemed = themes.length > 0 && !this.query;
    byId("no-topics").hidden = found.length > 0;
    byId("topic-cards").classList.toggle("themed", isThemed);
    fill(byId("topic-cards"), isThemed ? themes.map((theme, i) => this.theme(theme, i, found)) : found.slice(0, 200).map((topic) => this.card(topic)));
    this.bar.update();
  }

  matches(word) {
    return /^[a-z]/.test(this.query) ? ` ${word.toLowerCase()}`.includes(` ${this.query}`) : word.toLowerCase().includes(this.query);
  }

  theme({ name, share, topics: numbers }, i, found) {
    const own = found.filter(({ z }) => numbers.includes(z));
    const cards = html("div", { class: "multiples" });
    const fillCards = () => cards.hasChildNodes() || fill(cards, own.map((topic) => this.card(topic)));
    const ontoggle = ({ target }) => {
      this.opened[target.open ? "add" : "delete"](i);
      fillCards();
    };
    if (this.opened.has(i)) fillCards();
    const first = own.slice(0, 6).map((topic) => this.topics.nameOf(topic));
    return html(
      "details",
      { class: `theme colour${this.topics.all[numbers[0]].colour}`, open: this.opened.has(i) ? "" : null, ontoggle },
      html(
        "summary",
        {},
        html("b", { dir: "auto" }, name),
        html("span", { class: "share" }, asPercent(share)),
        html("span", { class: "note" }, `${plural(own.length, "topic")}: ${first.join(" · ")}${own.length > first.length ? " …" : ""}`),
      ),
      cards,
    );
  }

  /** What the edits will do to a topic, which is the first of its `group`. */
  fate(group) {
    const { split, drop } = this.topics.edits.state;
    const [{ z }, ...others] = group;
    return joined(
      others.length && `Merged with ${others.map((one) => `${one.z} ${this.topics.nameOf(one)}`).join(", ")}`,
      split[z] && `To be split${split[z] === "auto" ? "" : ` in ${split[z]}`}`,
      drop.includes(z) && "To be dropped",
    );
  }

  card(topic) {
    const { topics, query, timeline } = this;
    const group = topics.edits.groupOf(topic.z).map((z) => topics.all[z]);
    const share = group.reduce((sum, one) => sum + one.share, 0);
    const sought = query ? topic.words.map(([word]) => word).filter((word) => this.matches(word)).slice(0, 3) : [];
    const words = [...new Set([...group.flatMap((one) => one.first.slice(0, Math.ceil(12 / group.length))), ...sought])];
    const subtopics = group.flatMap((one) => one.subtopics).sort((a, b) => b.share - a.share);
    const listed = subtopics.length > 6 ? subtopics.slice(0, 5) : subtopics;
    const subtopic = (one) => html("li", {}, html("bdi", {}, topics.nameOf(one, "subtopic_names")), html("span", { class: "score" }, asPercent(one.share)));
    return html(
      "article",
      { class: `card colour${topic.colour}${topics.edits.state.drop.includes(topic.z) ? " dropped" : ""}` },
      topics.head(topic, html("span", { class: "share" }, asPercent(share)), this.bar.checkbox(topic)),
      track(Math.min(1, share / topics.bySize[0].share)),
      this.fate(group) && html("p", { class: "fate" }, this.fate(group)),
      html(
        "a",
        { class: "glance", href: topics.address(topic) },
        html("p", { dir: "auto" }, words.map((word, i) => [i > 0 && ", ", query && this.matches(word) ? html("b", { class: "match" }, word) : word])),
        subtopics.length > 1 && html("ol", {}, listed.map(subtopic), listed.length < subtopics.length && html("li", { class: "note" }, `and ${subtopics.length - listed.length} more`)),
        timeline && group.length === 1 && [sparkline(timeline, topic), note(timeline.changes.signs[topic.z] ? trendText(timeline, topic) : "Steady")],
      ),
    );
  }
}
