// The topics and their names. A name that is typed anywhere shows everywhere, and the browser keeps it.

class TopicList {
  constructor(data) {
    Object.assign(this, { data, all: data.topics });
    this.edits = new Edits(data);
    this.all.forEach((topic, z) => Object.assign(topic, { z, first: this.words(topic, 1).map(([word]) => word) }));
    this.bySize = this.all.toSorted((a, b) => b.share - a.share);
  }

  /** As `Topics.top_words` ranks them: each is [word, weight, the topic's part of the word, score]. */
  words(topic, relevance) {
    const scored = topic.words.map(([word, weight, part]) => [word, weight, part, weight ** relevance * part ** (1 - relevance)]);
    return scored.sort((a, b) => b[3] - a[3]).slice(0, this.data.n);
  }

  nameOf(topic, kind = "names") {
    return this.edits.state[kind][topic.z]?.trim() || topic.found;
  }

  address(topic) {
    return address({ topic: topic.z });
  }

  link(topic) {
    const name = html("bdi", { "data-name": topic.z }, this.nameOf(topic));
    const attributes = { class: `topic-link colour${topic.colour}`, href: this.address(topic), title: topic.first.slice(0, 10).join(", ") };
    return html("a", attributes, html("span", { class: "number" }, String(topic.z)), name);
  }

  /** `kind` is "names" or "subtopic_names". */
  nameInput(kind, topic, label) {
    const rename = () => {
      this.edits.change((state) => (state[kind][topic.z] = input.value));
      if (kind === "names") for (const shown of document.querySelectorAll(`[data-name="${topic.z}"]`)) shown.textContent = this.nameOf(topic);
    };
    const input = html("input", {
      class: "name",
      dir: "auto",
      value: this.edits.state[kind][topic.z],
      placeholder: topic.found,
      maxlength: 200,
      title: `${topic.found}: type a name to replace it`,
      "aria-label": label,
      oninput: rename,
      onkeydown: (event) => event.key === "Enter" && !event.isComposing && input.blur(),
    });
    return input;
  }

  /** Its number, and its name to type over. */
  head(topic, ...rest) {
    const number = html("span", { class: "number" }, String(topic.z));
    return html("div", { class: "topic-head" }, number, this.nameInput("names", topic, `Name of topic ${topic.z}`), rest);
  }
}

const track = (share) => html("div", { class: "track" }, html("span", { class: "fill", style: `width:${100 * share}%` }));
const highest = (values) => values.reduce((a, b) => Math.max(a, b), 1e-9);
