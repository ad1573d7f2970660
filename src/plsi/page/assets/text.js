// A network's view of a text: its context words, and their activation along it.

const CONTEXT_WORDS = 15;
const FOLLOWED = 5; // at first
const COLOURS = 8;
const TRACED_STEPS = 5000;

/** A centred moving average, taken twice, so that the line shows topics and not single words. */
function smoothed(values, reach) {
  const pass = (line) => {
    const sums = [0];
    for (const value of line) sums.push(sums.at(-1) + value);
    return line.map((_, i) => {
      const [low, high] = [Math.max(0, i - reach), Math.min(line.length, i + reach + 1)];
      return (sums[high] - sums[low]) / (high - low);
    });
  };
  return reach ? pass(pass(values)) : values;
}

class TextView {
  constructor(lexicon, data) {
    Object.assign(this, { lexicon, data, job: 0, context: [], lines: [], steps: [] });
    byId("source").value = data.text ?? "";
    for (const id of ["source", "absent"]) byId(id).addEventListener("input", () => this.update());
  }

  enter() {
    if (this.job) this.resized();
    else this.update();
  }

  /** Run a generator in slices, so that typing goes on. Gives null if newer input has come meanwhile. */
  async finish(work, job) {
    for (let until = performance.now() + 12; job === this.job; ) {
      const { done, value } = work.next();
      if (done) return value;
      if (performance.now() < until) continue;
      await new Promise((resume) => setTimeout(resume));
      until = performance.now() + 12;
    }
    return null;
  }

  async update() {
    const job = ++this.job;
    byId("text").setAttribute("aria-busy", "true");
    const activation = await networkActivation();
    const text = byId("source").value;
    this.reader ??= new Reader(this.data, await part("links"));
    const steps = this.reader.read(text);
    const nodes = steps.map(({ node }) => node);
    const vector = await this.finish(activation.settled(nodes), job);
    if (!vector) return;
    const present = this.reader.present(nodes);
    if (byId("absent").checked) for (const node of present) vector[node] = 0;
    const context = mostActive(vector, CONTEXT_WORDS);
    this.colours = new Map(context.slice(0, FOLLOWED).map((node, i) => [node, i]));
    Object.assign(this, { text, context, lines: [], steps: steps.slice(0, TRACED_STEPS) });
    fill(byId("context"), context.map((node) => this.contextRow(node, vector[node], vector[context[0]], present.has(node))));
    fill(
      byId("reading"),
      steps.length ? `The network knows ${plural(steps.length, "word")} of this text.` : text.trim() && "The network knows no word of this text.",
      steps.length > TRACED_STEPS && ` The chart follows the first ${asCount(TRACED_STEPS)}.`,
      activation.rescaled && " Its raw weights are scaled here, so that activation fades.",
    );
    const lines = await this.finish(activation.trace(nodes.slice(0, TRACED_STEPS), context), job);
    if (!lines) return;
    this.lines = lines;
    this.resized();
    byId("text").setAttribute("aria-busy", "false");
  }

  contextRow(node, value, best, inText) {
    const word = this.lexicon.words[node];
    const toggle = ({ target }) => {
      const free = range(COLOURS).find((colour) => ![...this.colours.values()].includes(colour));
      if (target.checked) this.colours.set(node, free ?? this.colours.size % COLOURS);
      else this.colours.delete(node);
      this.resized();
    };
    return html(
      "li",
      { class: "row" },
      html("input", { type: "checkbox", checked: this.colours.has(node) ? "" : null, "aria-label": `follow ${word}`, onchange: toggle }),
      wordLink(word),
      !inText && html("span", { class: "tag", title: "The text lacks this word" }, "absent"),
      meter(value / best),
      html("span", { class: "score" }, asScore(value)),
    );
  }

  resized() {
    const { text, steps, context, colours, lexicon } = this;
    const colourOf = (node) => (colours.has(node) ? `colour${colours.get(node)}` : "");
    byId("context").childNodes.forEach((row, i) => (row.className = `row ${colourOf(context[i])}`));
    const marks = steps.map(({ node, start, end }) => html("span", { class: colourOf(node) }, text.slice(start, end)));
    const rest = steps.length > 0 && steps.length < TRACED_STEPS && text.slice(steps.at(-1).end);
    fill(byId("marked"), steps.map(({ start }, i) => [text.slice(steps[i - 1]?.end ?? 0, start), marks[i]]), rest);

    const followed = range(this.lines.length).filter((i) => colours.has(context[i]));
    if (!followed.length) return void fill(byId("trace"), note("Tick a context word to follow it."));
    const describe = (step) => {
      byId("marked").querySelector(".here")?.classList.remove("here");
      marks[step].classList.add("here");
      byId("marked").scrollTop = marks[step].offsetTop - byId("marked").clientHeight / 2;
      const level = (i) => html("bdi", { class: colourOf(context[i]) }, `${lexicon.words[context[i]]} ${this.lines[i][step].toFixed(3)}`);
      return [html("b", {}, `After “${marks[step].textContent}”`), followed.map(level)];
    };
    lineChart(byId("trace"), {
      label: "Activation of the context words along the text",
      xs: range(steps.length).map((step) => step + 1),
      lines: followed.map((i) => ({ values: smoothed(this.lines[i], Math.floor(steps.length / 25)), colour: colours.get(context[i]) })),
      describe,
    });
  }
}
