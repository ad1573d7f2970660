// A sweep over k: its table, and a chart for each score.

class SweepView {
  constructor(sweep) {
    this.sweep = sweep;
  }

  enter() {
    this.resized();
  }

  resized() {
    const { table, scores, questions } = this.sweep;
    const [header, ...rows] = table;
    const names = Object.keys(questions).filter((name) => scores[0][name] !== null);
    const holders = names.map(() => html("div"));
    const card = (name, i) =>
      html("div", { class: "card" }, html("h2", {}, name[0].toUpperCase() + name.slice(1)), note(questions[name]), holders[i]);
    fill(
      byId("sweep"),
      html("h1", {}, "How many classes?"),
      note("The scores answer different questions. Go by perplexity to predict, and by the other two to read the classes."),
      html(
        "div",
        { class: "card scores" },
        html(
          "table",
          {},
          html("thead", {}, html("tr", {}, header.map((name) => html("th", { scope: "col" }, name)))),
          html("tbody", {}, rows.map((row) => html("tr", {}, row.map((cell) => html("td", {}, cell))))),
        ),
      ),
      html("div", { class: "charts" }, names.map(card)),
    );
    names.forEach((name, colour) =>
      lineChart(holders[colour], {
        label: `${name}, by k`,
        xs: scores.map(({ k }) => k),
        lines: [{ values: scores.map((score) => score[name]), colour }],
        describe: (i) => `k = ${scores[i].k}: ${name} ${rows[i][header.indexOf(name)]}`,
      }),
    );
  }
}
