// One topic beside the map: its words, its typical documents and its shares.

/** The text, with what looks like a form of one of `words` marked. */
function marked(text, words) {
  const stems = words.toSorted((a, b) => b.length - a.length).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])((?:${stems.join("|")})(?:e?s|e?d|ing|e?n|e)?)(?![\\p{L}\\p{N}])`, "iu");
  return text.split(pattern).map((piece, i) => (i % 2 ? html("mark", {}, piece) : piece));
}

class ExploreView {
  constructor(topics) {
    Object.assign(this, { topics, relevance: 1 });
    addEventListener("edited", () => byId("explore").hidden || drawMap(topics, this.topic));
  }

  enter(route) {
    const asked = route.get("topic");
    this.topic = (/^\d+$/.test(asked) && this.topics.all[Number(asked)]) || this.topic || this.topics.bySize[0];
    this.resized();
    byId("topic").scrollTop = 0;
    if (narrowScreen.matches && asked) byId("topic").scrollIntoView();
  }

  resized() {
    const { topics, topic } = this;
    const fact = (value, meaning, title) => html("p", { class: "note", title }, html("b", {}, value), meaning);
    const step = (by, label, sign) =>
      html("a", { class: "icon", href: topics.address(topics.all.at((topic.z + by) % topics.all.length)), "aria-label": label, title: label }, sign);
    const slider = html("input", {
      type: "range", min: 0, max: 1, step: 0.2, value: 1 - this.relevance,
      "aria-label": "Favour the words that other topics lack",
      oninput: () => ((this.relevance = 1 - slider.valueAsNumber), this.listWords()),
    });
    byId("topic").className = `colour${topic.colour}`;
    fill(
      byId("topic"),
      topics.head(topic, step(-1, "Previous topic", "‹"), step(1, "Next topic", "›")),
      html(
        "div",
        { class: "facts" },
        fact(asPercent(topic.share), "share", "Its mean share of a document"),
        fact(asCount(topic.main), "documents", "Those that were given this topic"),
        topic.stability !== null && fact(topic.stability.toFixed(2), "stability", "From 0 to 1: how well the topic recurs with another seed"),
        topic.coherence !== null && fact(topic.coherence.toFixed(2), "coherence", "NPMI of its first ten words: 0 if they meet by chance, 1 if they never part"),
      ),
      topic.subtopics.length > 1 && [html("h2", {}, "Subtopics"), html("ol", { class: "subtopics" }, topic.subtopics.map((one) => this.subtopic(one)))],
      html("h2", {}, "Words", html("label", { class: "note" }, "frequent", slider, "exclusive")),
      html("ol", { id: "topic-words", class: "bars" }),
      topics.data.by.filter(isTimeline).map((by) => this.shares(by)),
      topic.documents.length > 0 && [html("h2", {}, "Examples"), html("ol", { class: "quotes" }, topic.documents.map((one) => this.quote(...one)))],
      topics.data.by.filter((by) => !isTimeline(by)).map((by) => this.shares(by)),
      topic.related.length > 0 && [html("h2", {}, "Related topics"), html("div", { class: "related" }, topic.related.map((z) => topics.link(topics.all[z])))],
    );
    this.listWords();
    drawMap(topics, topic);
  }

  listWords() {
    const words = this.topics.words(this.topic, this.relevance);
    const row = ([word, weight, part, score]) =>
      html("li", { title: `${word}: ${asPercent(weight)} of this topic, which has ${asPercent(part)} of the word` }, html("bdi", {}, word), track(score / words[0][3]));
    fill(byId("topic-words"), words.map(row));
  }

  subtopic(one) {
    const input = this.topics.nameInput("subtopic_names", one, `Name of subtopic ${one.z}`);
    const head = html("div", { class: "topic-head" }, input, html("span", { class: "share" }, asPercent(one.share)));
    return html("li", {}, head, note(one.words), one.example && html("q", { dir: "auto" }, one.example));
  }

  quote(id, share, text) {
    return html("li", {}, text && html("q", { dir: "auto" }, marked(text, this.topic.first)), note(html("bdi", {}, id), ` · ${asPercent(share)} this topic`));
  }

  shares(by) {
    const values = by.shares[this.topic.z];
    const heading = (...words) => html("h2", {}, html("span", {}, words, html("bdi", {}, by.column)));
    if (isTimeline(by)) {
      const holder = html("div");
      queueMicrotask(() => timeChart(holder, by, this.topic, 150)); // once it has a width
      return [heading("Share by "), note(trendText(by, this.topic)), holder];
    }
    const shown = values.length > 12 ? largest(values, 10) : range(values.length);
    const row = (i) => html("li", {}, html("bdi", {}, by.labels[i], arrow(by.changes?.signs[this.topic.z][i])), track(values[i] / highest(values)), html("span", { class: "score" }, asPercent(values[i])));
    return [heading(values.length > 12 ? "Highest shares by " : "Share by "), html("ol", { class: "bars wide" }, shown.map(row))];
  }
}
