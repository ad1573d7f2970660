// All topics at a glance, and why there are so many.

class OverviewView {
  constructor(topics) {
    const { documents, vocabulary, empty, by } = topics.data;
    Object.assign(this, { topics, timeline: by.find(isTimeline) });
    this.cards = new LongList(byId("topic-cards"), 200, (topic) => this.card(topic));
    fill(byId("overview-title"), `${plural(topics.all.length, "topic")} in ${plural(documents, "document")}`);
    fill(
      byId("overview-facts"),
      `From ${asCount(vocabulary)} words and terms${empty ? `; ${plural(empty, "document has", "documents have")} none of them` : ""}. `,
      this.timeline && `Lines run from ${this.timeline.labels[0]} to ${this.timeline.labels.at(-1)}. `,
      "Click a name to type your own, or the words for more.",
    );
    byId("topic-search").addEventListener("input", () => this.list());
    byId("choice").addEventListener("toggle", () => this.resized());
    byId("choice").hidden = topics.data.strengths.length < 3;
    byId("choice").firstChild.append(`Why ${plural(topics.all.length, "topic")}?`);
  }

  enter() {
    const { topics } = this;
    const piece = (topic) =>
      html(
        "a",
        { class: `colour${topic.colour}`, style: `flex:${1000 * topic.share} 0 0`, href: topics.address(topic), tabindex: -1, title: `${topics.nameOf(topic)}: ${asPercent(topic.share)}` },
        topic.share * byId("strip").clientWidth > 20 && String(topic.z),
      );
    fill(byId("strip"), topics.bySize.toSorted((a, b) => a.colour - b.colour).map(piece));
    this.list();
  }

  list() {
    this.query = byId("topic-search").value.trim().toLowerCase();
    const found = this.topics.bySize.filter((topic) => [topic.name, ...topic.words.map(([word]) => word)].some((word) => this.matches(word)));
    byId("no-topics").hidden = found.length > 0;
    this.cards.show(found);
  }

  matches(word) {
    return (/^[a-z]/.test(this.query) ? ` ${word.toLowerCase()}`.includes(` ${this.query}`) : word.toLowerCase().includes(this.query));
  }

  card(topic) {
    const { topics, query } = this;
    const sought = query ? topic.words.map(([word]) => word).filter((word) => this.matches(word)).slice(0, 3) : [];
    const words = [...new Set([...topic.first.slice(0, 12), ...sought])];
    return html(
      "article",
      { class: `card colour${topic.colour}` },
      topics.head(topic, html("span", { class: "share" }, asPercent(topic.share))),
      track(topic.share / topics.bySize[0].share),
      html(
        "a",
        { class: "glance", href: topics.address(topic) },
        html("p", { dir: "auto" }, words.map((word, i) => [i > 0 && ", ", query && this.matches(word) ? html("b", { class: "match" }, word) : word])),
        this.timeline && sparkline(this.timeline, topic),
      ),
    );
  }

  resized() {
    const [, text, holder] = byId("choice").children;
    const strengths = this.topics.data.strengths.slice(1).sort((a, b) => b - a); // the first is only the words' frequencies
    if (!byId("choice").open) return;
    fill(text, "Each further topic adds a weaker pattern than the last. The number was chosen where they stop falling steeply, unless the documents are too few to show that. Ask for more (-k) for finer topics, or fewer for broader ones.");
    lineChart(holder, {
      label: "The strength of each further topic",
      xs: strengths.map((_, i) => i + 2),
      lines: [{ values: strengths, colour: 0 }],
      describe: (i) => `With ${i + 2} topics, the last has strength ${strengths[i].toFixed(3)}`,
      start: this.topics.all.length - 2,
    });
  }
}
