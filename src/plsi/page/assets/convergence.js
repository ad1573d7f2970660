// How a model's fit went: its objective, the gain of each iteration, and the search for beta.

class ConvergenceView {
  constructor(data) {
    this.data = data;
  }

  enter() {
    this.resized();
  }

  resized() {
    const { converged, beta, betaSearch, isBetaChosen } = this.data;
    const history = [...this.data.history];
    const iterations = range(history.length).map((i) => i + 1);
    const gains = history.slice(1).map((value, i) => (value - history[i]) / (Math.abs(history[i]) || 1));
    const charts = [
      {
        label: "The tempered objective F, by iteration",
        xs: iterations,
        values: history,
        asY: (value) => value.toLocaleString("en", { maximumSignificantDigits: 10 }),
        describe: (i) => `Iteration ${i + 1}: F = ${history[i].toPrecision(9)}`,
      },
      {
        label: "Its relative gain, by iteration",
        xs: iterations.slice(1),
        values: gains.map((gain) => Math.log10(Math.max(gain, 1e-12))),
        asY: (power) => (10 ** power).toExponential(Number.isInteger(power) ? 0 : 1),
        describe: (i) => `Iteration ${i + 2}: ${gains[i].toExponential(2)}`,
      },
      {
        label: "Held-out perplexity, by beta",
        xs: betaSearch.map(([tried]) => tried),
        values: betaSearch.map(([, perplexity]) => perplexity),
        wholeX: false,
        describe: (i) => `beta ${betaSearch[i][0].toPrecision(3)}: perplexity ${asCount(betaSearch[i][1])}`,
      },
    ].filter(({ xs }) => xs.length);
    const holders = charts.map(() => html("div"));
    fill(
      byId("convergence"),
      html("h1", {}, `${converged ? "Converged" : "Stopped before converging"} after ${plural(history.length, "iteration")}`),
      note(`beta ${Number(beta.toPrecision(4))}${isBetaChosen ? ", chosen by held-out perplexity" : ""}`),
      html("div", { class: "charts" }, charts.map(({ label }, i) => html("div", { class: "card" }, html("h2", {}, label), holders[i]))),
    );
    charts.forEach((chart, i) => lineChart(holders[i], { ...chart, lines: [{ values: chart.values, colour: i }] }));
  }
}
