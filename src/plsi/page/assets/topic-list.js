// The topics and their names. A name that is typed anywhere shows everywhere, and the browser keeps it.

class TopicList {
  constructor(data) {
    Object.assign(this, { data, all: data.topics });
    this.all.forEach((topic, z) => {
      const first = this.words(topic, 1).map(([word]) => word);
      Object.assign(topic, { z, first, usualName: first.slice(0, first.slice(0, 3).join("").length > 20 ? 2 : 3).join(", "), given: topic.name });
      topic.name = settings.get(this.key(topic)) ?? topic.given;
    });
    this.bySize = this.all.toSorted((a, b) => b.share - a.share);
  }

  /** A page that was written with other names starts from those. */
  key(topic) {
    return `topic:${this.data.identity}:${topic.z}:${topic.given}`;
  }

  /** As `Topics.top_words` ranks them: each is [word, weight, the topic's part of the word, score]. */
  words(topic, relevance) {
    const scored = topic.words.map(([word, weight, part]) => [word, weight, part, weight ** relevance * part ** (1 - relevance)]);
    return scored.sort((a, b) => b[3] - a[3]).slice(0, this.data.n);
  }

  nameOf(topic) {
    return topic.name.trim() || topic.usualName;
  }

  rename(topic, name) {
    topic.name = name;
    settings.set(this.key(topic), name);
    if (settings.get(this.key(topic)) !== name) warn("This browser is not keeping the names. Download them before you close the page.");
    for (const label of document.querySelectorAll(`[data-name="${topic.z}"]`)) label.textContent = this.nameOf(topic);
    dispatchEvent(new Event("renamed"));
  }

  address(topic) {
    return address({ topic: topic.z });
  }

  link(topic) {
    const name = html("bdi", { "data-name": topic.z }, this.nameOf(topic));
    const attributes = { class: `topic-link colour${topic.colour}`, href: this.address(topic), title: topic.first.slice(0, 10).join(", ") };
    return html("a", attributes, html("span", { class: "number" }, String(topic.z)), name);
  }

  /** Its number, and its name to type over. */
  head(topic, ...rest) {
    const input = html("input", {
      class: "name",
      dir: "auto",
      value: topic.name,
      placeholder: topic.usualName,
      maxlength: 200,
      title: "Type a name",
      "aria-label": `Name of topic ${topic.z}`,
      oninput: () => this.rename(topic, input.value),
      onkeydown: (event) => event.key === "Enter" && !event.isComposing && input.blur(),
    });
    return html("div", { class: "topic-head" }, html("span", { class: "number" }, String(topic.z)), input, rest);
  }

  download() {
    const row = (topic) => [topic.z, tableCell(topic.name.trim()), topic.share.toFixed(4), tableCell(topic.first.slice(0, 10).join(", "))];
    const rows = [["topic", "name", "share", "words"], ...this.all.map(row)];
    const file = new Blob(rows.map((cells) => `${cells.join("\t")}\n`), { type: "text/tab-separated-values" });
    html("a", { href: URL.createObjectURL(file), download: "names.tsv" }).click();
  }
}

const track = (share) => html("div", { class: "track" }, html("span", { class: "fill", style: `width:${100 * share}%` }));
const highest = (values) => values.reduce((a, b) => Math.max(a, b), 1e-9);
