// Reading a text and spreading its activation, as network/reading.py and network/activation.py do.

const CONTRACTION = "[a-z]+(?=n['’]t\\b)|n['’]t\\b|['’](?:s|d|m|ll|re|ve)\\b";

/** Finds the network's words in raw text, by the forms that the corpus showed. */
class Reader {
  constructor({ words, aliases, aliasWords, unspaced }, { cased, within }) {
    const letter = `(?:(?![${unspaced}])[\\p{L}\\p{N}])`;
    const sign = "[^\\s_][\\u3099\\u309a\\uff9e\\uff9f]?";
    this.unit = new RegExp(`${CONTRACTION}|${letter}(?:${letter}|(?=\\p{M})[\\u0300-\\u0dff])*|${sign}`, "giu");
    this.unspaced = new RegExp(`^[${unspaced}]`, "u");
    this.nodes = new Map();
    this.beginnings = new Set();
    this.cased = new Map(cased);
    this.within = new Map(within);
    const forms = aliases.map((form, i) => [form, aliasWords[i]]);
    const names = words.map((word, node) => [word, node]);
    for (const [form, node] of [...forms, ...names, ...cased.filter(([, node]) => node >= 0)]) {
      let key = "";
      for (const unit of this.units(form)) {
        this.beginnings.add(key);
        key += (key ? unit.joint : "") + unit.key;
      }
      if (!this.nodes.has(key)) this.nodes.set(key, node);
    }
  }

  units(text) {
    let end = 0;
    return Array.from(text.matchAll(this.unit), ({ 0: unit, index: start }) => {
      const gap = text.slice(end, start);
      end = start + unit.length;
      return { unit, key: fold(unit).replace("’", "'"), joint: this.joint(gap, unit), start, end };
    });
  }

  /** No form spans an empty line, and a wrapped line does not cut a word of an unspaced script. */
  joint(gap, unit) {
    const lines = gap.split("\n").length - 1;
    if (lines > 1) return "\n";
    return gap && !(lines && this.unspaced.test(unit)) ? " " : "";
  }

  /** What a text with these nodes does not lack: they, and the words of its terms. */
  present(nodes) {
    return new Set(nodes.flatMap((node) => [node, ...(this.within.get(node) ?? [])]));
  }

  /** The longest known form at each unit, as {node, start, end}. */
  read(text) {
    const [units, steps] = [this.units(text), []];
    for (let first = 0; first < units.length; first++) {
      let [key, found] = ["", null];
      for (let last = first; last < units.length && this.beginnings.has(key); last++) {
        key += (key ? units[last].joint : "") + units[last].key;
        if (this.nodes.has(key)) found = { node: this.nodes.get(key), last };
      }
      if (found?.last === first) found.node = this.cased.get(units[first].unit) ?? found.node;
      if (!found || found.node < 0) continue;
      steps.push({ node: found.node, start: units[first].start, end: units[found.last].end });
      first = found.last;
    }
    return steps;
  }
}

/** a(t+1) = alpha a(t) + K a(t) + E(t) */
class Activation {
  constructor(links) {
    const rows = new SparseRows(links, "link");
    const { weights, energy, alpha, rescaled } = links;
    Object.assign(this, { offsets: rows.offsets, sources: rows.columns(), weights, energy, alpha, rescaled });
  }

  /** The weight of the link from `node` to each word. */
  outOf(node) {
    const { offsets, sources, weights } = this;
    return this.energy.map((_, row) => {
      const at = sources.subarray(offsets[row], offsets[row + 1]).indexOf(node);
      return at < 0 ? 0 : weights[offsets[row] + at];
    });
  }

  /** next = alpha state + K state */
  spread(state, next, alpha) {
    const { offsets, sources, weights } = this;
    for (let row = 0; row < next.length; row++) {
      let sum = alpha * state[row];
      for (let at = offsets[row], end = offsets[row + 1]; at < end; at++) sum += weights[at] * state[sources[at]];
      next[row] = sum;
    }
  }

  /** The mean activation once all has faded: the sum of (K / (1 - alpha))^d E / (1 - alpha). It yields at each term. */
  *settled(nodes) {
    let [term, next, total] = range(3).map(() => new Float64Array(this.energy.length));
    for (const node of nodes) term[node] += this.energy[node] / nodes.length;
    for (let added = Infinity, sum = 0; added > 1e-6 * sum; sum += added) {
      added = 0;
      for (let i = 0; i < term.length; i++) {
        total[i] += term[i] /= 1 - this.alpha;
        added += term[i];
      }
      this.spread(term, next, 0);
      [term, next] = [next, term];
      yield;
    }
    return total;
  }

  /** The activation of each of `followed` after each of `nodes` is fed. It yields at each step. */
  *trace(nodes, followed) {
    let [state, next] = range(2).map(() => new Float64Array(this.energy.length));
    const lines = followed.map(() => new Float32Array(nodes.length));
    for (const [step, node] of nodes.entries()) {
      this.spread(state, next, this.alpha);
      next[node] += this.energy[node];
      [state, next] = [next, state];
      followed.forEach((word, i) => (lines[i][step] = state[word]));
      yield;
    }
    return lines;
  }
}

const TIE = 1e-5;

/** The `n` most active nodes. Those within TIE of each other go in their own order, as in network/ranking.py. */
function mostActive(vector, n) {
  const nodes = largest(vector, vector.length);
  const floor = (vector[nodes[n - 1]] ?? 0) * (1 - TIE);
  let rank = 0;
  const ranked = nodes
    .filter((node) => vector[node] >= floor)
    .map((node, i) => ({ node, rank: (rank += vector[node] < vector[nodes[i - 1]] * (1 - TIE)) }));
  return ranked.sort((a, b) => a.rank - b.rank || a.node - b.node).slice(0, n).map(({ node }) => node);
}

async function networkActivation() {
  const links = await part("links");
  return links && (links.activation ??= new Activation(links));
}
