// A line chart that follows the pointer and the arrow keys.

/** About `count` round numbers from `low` to `high`. */
function ticks(low, high, count, least = 0) {
  const rough = (high - low) / count || Math.abs(high) / 10 || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(least, [1, 2, 5, 10].find((multiple) => multiple * power >= rough) * power);
  const first = Math.ceil(low / step);
  return range(Math.floor(high / step) - first + 1).map((i) => Number(((first + i) * step).toPrecision(12)));
}

/** Of a long line, the highest point in each column of pixels. */
function thinned(values, columns) {
  const stride = Math.ceil(values.length / columns);
  return range(Math.ceil(values.length / stride)).map((column) => {
    let best = column * stride;
    for (let i = best; i < Math.min(values.length, (column + 1) * stride); i++) if (values[i] > values[best]) best = i;
    return best;
  });
}

/** The labels that have room side by side, each with its place. */
function spaced(places, labels, width) {
  const [room, found] = [6.5 * labels[0].length, []];
  places.forEach((place, i) => {
    const x = Math.max(room / 2, Math.min(width - room / 2, place));
    if (!found.length || x - found.at(-1)[0] > room + 28) found.push([x, labels[i]]);
  });
  return found;
}

/**
 * Draw into `holder`. Each of `lines` has `values`, one per item of the rising `xs`, and a `colour` from 0 to 7.
 * `describe(i)` is called for the point in hand, and gives its caption. That is `hint` until a point is
 * in hand, as `start` is at first. `xLabels` name the points in place of their `xs`. The y axis takes in `from`.
 */
function lineChart(holder, { label, xs, lines, describe, asY = String, wholeX = true, height = 240, xLabels, from, hint, start }) {
  const width = holder.clientWidth;
  let [low, high] = [from ?? Infinity, from ?? -Infinity];
  for (const { values } of lines) for (const y of values) [low, high] = [Math.min(low, y), Math.max(high, y)];
  const yTicks = ticks(low, high, Math.min(5, height / 40));
  const [left, right, top, bottom] = [14 + 7 * Math.max(2, ...yTicks.map((y) => asY(y).length)), width - 16, 10, height - 24];
  const toX = (x) => left + ((right - left) * (x - xs[0])) / (xs.at(-1) - xs[0] || 1);
  const toY = (y) => bottom - ((bottom - top) * (y - low)) / (high - low || 1);

  const cursor = svg("line", { class: "cursor", y1: top, y2: bottom, visibility: "hidden" });
  const caption = html("p", { class: "note caption", "aria-live": "polite" }, hint ?? "Point at the chart, or use the arrow keys.");
  let current = -1;
  function point(i) {
    current = Math.max(0, Math.min(xs.length - 1, i));
    filled(cursor, { x1: toX(xs[current]), x2: toX(xs[current]), visibility: "visible" }, []);
    fill(caption, describe(current));
  }
  function onpointermove({ clientX }) {
    const x = clientX - chart.getBoundingClientRect().left;
    const after = xs.findIndex((one) => toX(one) >= x);
    point(after < 0 ? xs.length : after > 0 && x - toX(xs[after - 1]) < toX(xs[after]) - x ? after - 1 : after);
  }
  function onkeydown(event) {
    const to = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: xs.length }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    point(to);
  }
  const drawn = ({ values, colour }) =>
    svg(
      "g",
      { class: `series colour${colour}` },
      svg("polyline", { points: thinned(values, width).map((i) => `${toX(xs[i]).toFixed(1)},${toY(values[i]).toFixed(1)}`).join(" ") }),
      xs.length <= 16 && xs.map((x, i) => svg("circle", { cx: toX(x), cy: toY(values[i]), r: 3 })),
    );
  const xText = (x, text) => svg("text", { x, y: height - 6, "text-anchor": "middle" }, text);
  const chart = svg(
    "svg",
    { class: "chart", width, height, tabindex: 0, role: "img", "aria-label": label, onpointermove, onkeydown },
    yTicks.map((y) => [
      svg("line", { x1: left, x2: right, y1: toY(y), y2: toY(y) }),
      svg("text", { x: left - 8, y: toY(y) + 4, "text-anchor": "end" }, asY(y)),
    ]),
    xLabels
      ? spaced(xs.map(toX), xLabels, width).map(([x, text]) => xText(x, text))
      : ticks(xs[0], xs.at(-1), width / 90, wholeX ? 1 : 0).map((x) => xText(toX(x), String(x))),
    lines.map(drawn),
    cursor,
  );
  fill(holder, chart, caption);
  if (start !== undefined) point(start);
}
