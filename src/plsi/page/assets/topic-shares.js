// The topics' shares over time, or by category.

function sparkline({ hours, shares }, topic) {
  const [values, span] = [shares[topic.z], hours.at(-1) - hours[0]];
  const top = highest(values);
  const points = values.map((value, i) => `${(100 * (hours[i] - hours[0])) / span},${30 - (28 * value) / top}`).join(" ");
  const attributes = { class: "spark", viewBox: "0 0 100 30", preserveAspectRatio: "none", "aria-hidden": "true" };
  return svg("svg", attributes, svg("polygon", { points: `0,30 ${points} 100,30` }), svg("polyline", { points }));
}

function timeChart(holder, { column, labels, hours, sizes, shares }, topic, height) {
  const values = shares[topic.z];
  const describe = (i) => `${labels[i]}: ${asPercent(values[i])} of ${plural(sizes[i], "document")}`;
  const peak = values.indexOf(highest(values));
  lineChart(holder, {
    label: `The share of topic ${topic.z} by ${column}`,
    xs: hours,
    xLabels: labels,
    lines: [{ values, colour: topic.colour }],
    asY: (share) => `${Number((100 * share).toPrecision(3))}%`,
    from: 0,
    hint: peak < 0 ? " " : `Highest in ${describe(peak)}`,
    describe,
    height,
  });
}

const isTimeline = (by) => by.period && by.labels.length > 1;
const asPoints = (change) => `${change < 0 ? "−" : "+"}${Math.abs(100 * change).toFixed(1)}`;
const inPoints = (change, low, high) => `${asPoints(change)} points (${asPoints(low)} to ${asPoints(high)})`;
const arrow = (sign) => sign && html("span", { class: sign > 0 ? "up" : "down" }, sign > 0 ? " ▲" : " ▼");

function trendText({ changes: { signs, change, low, high } }, { z }) {
  const text = `${["Falling", "Steady", "Rising"][signs[z] + 1]}: ${inPoints(change[z], low[z], high[z])}`;
  return html("span", { class: `trend ${["down", "steady", "up"][signs[z] + 1]}` }, text);
}

class SharesView {
  constructor(topics, by) {
    Object.assign(this, { topics, by, order: "changing" });
  }

  enter() {
    const { by } = this;
    const unshown = by.unshown ? ` ${asCount(by.unshown)} smaller groups are not shown.` : "";
    const [help, tool, body] = isTimeline(by) ? this.overTime() : this.byCategory();
    const title = html("div", {}, html("h1", {}, "Topics by ", html("bdi", {}, by.column)), note(help + unshown));
    fill(byId("by"), html("div", { class: "lead" }, title, tool), body);
  }

  resized() {
    this.enter();
  }

  sorted(score) {
    return this.topics.all.map((topic) => [score(topic), topic]).sort((a, b) => b[0] - a[0]).map(([, topic]) => topic);
  }

  overTime() {
    const { by, topics } = this;
    const { signs, change } = by.changes;
    const orders = {
      changing: ({ z, share }) => (signs[z] ? 1 + Math.abs(change[z]) : share),
      largest: ({ share }) => share,
      rising: ({ z }) => change[z],
      falling: ({ z }) => -change[z],
    };
    const grid = html("div", { class: "multiples" });
    const cards = new LongList(grid, 60, (topic) => {
      const holder = html("div");
      queueMicrotask(() => timeChart(holder, by, topic, 124)); // once it has a width
      return html("article", { class: "card" }, topics.link(topic), note(trendText(by, topic)), holder);
    });
    const show = () => cards.show(this.sorted(orders[(this.order = select.value)]));
    const option = (name) => html("option", { value: name, selected: name === this.order ? "" : null }, `${name[0].toUpperCase()}${name.slice(1)} first`);
    const select = html("select", { "aria-label": "Order", onchange: show }, Object.keys(orders).map(option));
    show();
    return [`Each topic's share of the documents of each ${by.period}, from ${by.labels[0]} to ${by.labels.at(-1)}. Each chart has its own scale. A topic rises or falls only if the interval of its change, which allows for the number of topics, excludes zero.`, select, grid];
  }

  byCategory() {
    const { by, topics } = this;
    const cell = (topic, share, i) => {
      if (!by.changes) return html("td", {}, asPercent(share));
      const [sign, ...change] = ["signs", "change", "low", "high"].map((name) => by.changes[name][topic.z][i]);
      const title = `${by.labels[i]} against the others: ${inPoints(...change)}`;
      return html("td", { class: ["lower", "alike", "higher"][sign + 1], title }, asPercent(share), arrow(sign));
    };
    const body = html("tbody");
    const rows = new LongList(body, 100, (topic) =>
      html("tr", {}, html("th", { scope: "row" }, topics.link(topic)), html("td", { class: "all" }, asPercent(topic.share)), by.shares[topic.z].map((share, i) => cell(topic, share, i))),
    );
    const sortBy = (column) => {
      buttons.forEach((button, i) => button.setAttribute("aria-pressed", i === column));
      rows.show(this.sorted((topic) => (column ? by.shares[topic.z][column - 1] : topic.share)));
    };
    const sizes = [topics.data.documents - topics.data.unassigned, ...by.sizes];
    const buttons = ["All", ...by.labels].map((label, i) =>
      html("button", { title: label, onclick: () => sortBy(i) }, html("bdi", {}, label), html("span", { class: "note" }, asCount(sizes[i]))),
    );
    sortBy(0);
    const head = html("thead", {}, html("tr", {}, html("th"), buttons.map((button) => html("th", { scope: "col" }, button))));
    const help = "Each column adds up to 100%. An arrow marks a share that differs from the other columns by more than chance would give in a table of this size. Click a heading to sort by it.";
    return [help, null, html("div", { class: "card table-holder" }, html("table", { class: "heat" }, head, body))];
  }
}
