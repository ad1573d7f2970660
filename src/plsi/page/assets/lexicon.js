// The words, their neighbours, and finding them as people type them.

const fold = (text) =>
  text.normalize("NFKC").replaceAll("İ", "i").toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ");

/** Looser than `fold`: accents, the joint between words, and katakana against hiragana do not matter. */
function searchKey(text) {
  if (/^[a-z]*$/.test(text)) return text;
  return fold(text)
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[\u30a1-\u30f6]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60))
    .replace(/[\s_]+/g, " ")
    .trim();
}

class Lexicon {
  constructor(data) {
    this.data = data;
    this.words = data.words;
    this.frequencies = data.frequencies;
    this.ids = new Map(this.words.map((word, id) => [word, id]));
    this.offsets = offsetsOf(data.listLengths);
    this.keys = this.words.map(searchKey);
    this.commonest = range(this.words.length);
    if (this.frequencies) this.commonest.sort((a, b) => this.frequencies[b] - this.frequencies[a]);
    this.forms = new Map();
    this.wordOfForm = new Map();
    data.aliases.forEach((form, i) => {
      const id = data.aliasWords[i];
      this.forms.set(id, [...this.formsOf(id), form]);
      this.wordOfForm.set(searchKey(form), id);
    });
  }

  formsOf(id) {
    return this.forms.get(id) ?? [];
  }

  neighbours(id) {
    const { neighbours, scores, inSolr } = this.data;
    return range(this.offsets[id + 1] - this.offsets[id]).map((rank) => {
      const at = this.offsets[id] + rank;
      return { id: neighbours[at], word: this.words[neighbours[at]], score: scores[at], inSolr: inSolr[at] > 0, rank };
    });
  }

  /** Every word, or those with a pair in the Solr export, in the order that `name` stands for. */
  listed(name) {
    if (name === "alphabet") {
      const { compare } = new Intl.Collator(this.data.lang ?? "en");
      return (this.alphabetical ??= range(this.words.length).sort((a, b) => compare(this.words[a], this.words[b])));
    }
    const inSolr = (id) => this.data.inSolr.subarray(this.offsets[id], this.offsets[id + 1]).includes(1);
    return name === "solr" ? this.commonest.filter(inSolr) : this.commonest;
  }

  /** The word itself, then the word of that form, then words that begin with it, then those that hold it. */
  search(query) {
    const key = searchKey(query);
    const [same, beginning, holding] = [[], [], []];
    for (const id of this.commonest) {
      const at = this.keys[id].indexOf(key);
      if (at >= 0) (this.keys[id].length === key.length ? same : at === 0 ? beginning : holding).push(id);
    }
    const found = new Set([this.ids.get(query), ...same, this.wordOfForm.get(key), ...beginning, ...holding]);
    found.delete(undefined);
    return [...found];
  }

  /** The words that one slip of the hand would turn into `query`. */
  similarlySpelt(query) {
    const typed = searchKey(query);
    return this.commonest.filter((id) => {
      const key = this.keys[id];
      if (typed.length < 3 || Math.abs(key.length - typed.length) > 1) return false;
      let at = 0;
      while (at < key.length && key[at] === typed[at]) at++;
      const sameAfter = (a, b) => key.slice(at + a) === typed.slice(at + b);
      const swapped = key[at] === typed[at + 1] && key[at + 1] === typed[at];
      return sameAfter(1, 1) || sameAfter(0, 1) || sameAfter(1, 0) || (swapped && sameAfter(2, 2));
    });
  }
}
