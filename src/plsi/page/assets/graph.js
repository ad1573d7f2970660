// A headword among its neighbours. Closer is more similar, and neighbours that list each other are joined.

const ruler = document.createElement("canvas").getContext("2d");
const NODE_HEIGHT = 26;

/** An order round the circle that keeps joined neighbours side by side, so that senses gather. */
function ringOrder(count, joins) {
  const chains = range(count).map((i) => [i]);
  const chainOf = (i) => chains.find((chain) => chain[0] === i || chain.at(-1) === i);
  for (const { a, b } of joins) {
    const [first, second] = [chainOf(a), chainOf(b)];
    if (!first || !second || first === second) continue;
    if (first[0] === a) first.reverse();
    if (second[0] !== b) second.reverse();
    first.push(...second.splice(0));
  }
  return chains.flat();
}

/** Push overlapping labels apart, the shorter way. The first, the headword, stays where it is. */
function separate(nodes, width, height) {
  const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));
  for (let round = 0; round < 80; round++) {
    for (let i = 0; i < nodes.length; i++) {
      for (let j = i + 1; j < nodes.length; j++) {
        const [a, b] = [nodes[i], nodes[j]];
        const overlap = { x: (a.width + b.width) / 2 + 8 - Math.abs(a.x - b.x), y: NODE_HEIGHT + 7 - Math.abs(a.y - b.y) };
        if (overlap.x <= 0 || overlap.y <= 0) continue;
        const axis = overlap.x < overlap.y && round < 40 ? "x" : "y"; // late on, the sides may be what blocks
        const push = ((b[axis] < a[axis] ? -1 : 1) * overlap[axis]) / 2;
        b[axis] += push;
        if (i > 0) a[axis] -= push;
      }
    }
    for (const node of nodes) {
      node.x = clamp(node.x, (width - node.width) / 2 - 6);
      node.y = clamp(node.y, (height - NODE_HEIGHT) / 2 - 6);
    }
  }
}

/** The strongest joins among `around`, by the rank at which one lists the other. */
function joinsAmong(lexicon, around) {
  const place = new Map(around.map(({ entry }, i) => [entry, i]));
  const weights = new Map();
  around.forEach(({ entry }, i) => {
    for (const { entry: other, rank } of lexicon.neighbours(entry)) {
      if (!place.has(other)) continue;
      const key = Math.min(i, place.get(other)) * around.length + Math.max(i, place.get(other));
      weights.set(key, (weights.get(key) ?? 0) + 1 / (2 + rank));
    }
  });
  const joins = [...weights].map(([key, weight]) => ({ a: Math.floor(key / around.length), b: key % around.length, weight }));
  return joins.sort((x, y) => y.weight - x.weight).slice(0, 1.5 * around.length);
}

/** `head` is an entry. Returns the element of each neighbour drawn, by its word. */
function drawGraph(holder, lexicon, head) {
  const { clientWidth: width, clientHeight: height } = holder;
  const around = lexicon.neighbours(head).slice(0, width < 480 ? 10 : 16);
  const joins = joinsAmong(lexicon, around);
  const font = getComputedStyle(holder).fontFamily;
  const nodes = [{ word: lexicon.wordOf(head) }, ...around].map(({ word }, i) => {
    const letters = [...word];
    const label = letters.length > 22 ? `${letters.slice(0, 21).join("")}…` : word;
    ruler.font = `${i ? "13px" : "600 14px"} ${font}`;
    return { word, label, width: ruler.measureText(label).width + 22, x: 0, y: 0 };
  });
  const [centre, ...outer] = nodes;
  ringOrder(around.length, joins).forEach((i, turn) => {
    const farness = Math.log(around[0].score / around[i].score) / (Math.log(around[0].score / around.at(-1).score) || 1);
    const [angle, reach] = [(2 * Math.PI * turn) / around.length - 2.6, 0.5 + 0.5 * farness];
    outer[i].x = Math.cos(angle) * reach * Math.min(width / 2 - 50, 340);
    outer[i].y = Math.sin(angle) * reach * (height / 2 - 24);
  });
  separate(nodes, width, height);

  const edge = (a, b, kind, weight) =>
    svg("line", { class: kind, x1: a.x, y1: a.y, x2: b.x, y2: b.y, "stroke-width": weight.toFixed(2) });
  const pill = ({ label, width, x, y }) => [
    svg("rect", { x: x - width / 2, y: y - NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: NODE_HEIGHT / 2 }),
    svg("text", { x, y: y + 4.5 }, label),
  ];
  const links = outer.map((node, i) =>
    svg("a", { href: address(lexicon.place(around[i].entry)) }, svg("title", {}, `${node.word}: ${asScore(around[i].score)}`), pill(node)),
  );
  holder.setAttribute("viewBox", `${-width / 2} ${-height / 2} ${width} ${height}`);
  fill(
    holder,
    joins.map(({ a, b, weight }) => edge(outer[a], outer[b], "join", 0.6 + 1.2 * weight)),
    outer.map((node, i) => edge(centre, node, "spoke", 0.7 + 2.3 * (around[i].score / around[0].score) ** 2)),
    links,
    svg("g", { class: "centre" }, pill(centre)),
  );
  return new Map(links.map((link, i) => [outer[i].word, link]));
}
