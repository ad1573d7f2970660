// The words, their entries, and finding them as people type them. Entry i is word i in its commonest part of speech.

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

/** The rows of what `pair_columns` in words.py packed. */
const pairsOf = (columns) =>
  columns.first.map((_, i) => Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column[i]])));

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
    this.otherEntries = Map.groupBy(range(data.entryWords.length).slice(this.words.length), (entry) => this.idOf(entry));
    this.relations = Map.groupBy(data.relations ? pairsOf(data.relations) : [], ({ first }) => first);
    this.forms = new Map();
    this.wordOfForm = new Map();
    data.aliases.forEach((form, i) => {
      const id = data.aliasWords[i];
      this.forms.set(id, [...this.formsOf(id), form]);
      this.wordOfForm.set(searchKey(form), id);
    });
    // These are also other words, or their forms, which a search should find instead.
    for (const [id, form] of data.sharedForms) this.forms.set(id, [...this.formsOf(id), form]);
  }

  formsOf(id) {
    return this.forms.get(id) ?? [];
  }

  idOf(entry) {
    return this.data.entryWords[entry];
  }

  wordOf(entry) {
    return this.words[this.idOf(entry)];
  }

  entriesOf(id) {
    return [id, ...(this.otherEntries.get(id) ?? [])];
  }

  /** Such as "verb", or "" if it is not known. */
  posOf(entry) {
    return this.data.posNames[this.data.entryPos[entry]];
  }

  /** The entry of a word in the part of speech of that number, or else its commonest. */
  entryAs(id, pos) {
    return this.entriesOf(id).find((entry) => this.data.entryPos[entry] === pos) ?? id;
  }

  /** The entry of a word that is compared with `entry`; undefined for a word that is not here. */
  entryBeside(entry, word) {
    const id = this.find(word);
    return id === undefined ? id : this.entryAs(id, this.data.entryPos[entry]);
  }

  /** The address of an entry. */
  place(entry) {
    return { word: this.wordOf(entry), ...(entry !== this.idOf(entry) && { pos: this.data.entryPos[entry] }) };
  }

  link(entry, attributes = {}) {
    return wordLink(this.wordOf(entry), { href: address(this.place(entry)), ...attributes });
  }

  /** How often an entry was seen, in words. */
  seen(entry) {
    const count = (this.data.entryCounts ?? this.frequencies)?.[entry];
    return count !== undefined && (this.data.countsContexts ? `in ${plural(count, "context")}` : plural(count, "time"));
  }

  neighbours(entry) {
    const { neighbours, scores } = this.data;
    return range(this.offsets[entry + 1] - this.offsets[entry]).map((rank) => {
      const at = this.offsets[entry] + rank;
      return { entry: neighbours[at], word: this.wordOf(neighbours[at]), score: scores[at], rank };
    });
  }

  relationsOf(entry) {
    return this.relations.get(entry) ?? [];
  }

  relation(first, second) {
    return this.relationsOf(first).find((pair) => pair.second === second);
  }

  /** Every word, in the order that `name` stands for. */
  listed(name) {
    if (name !== "alphabet") return this.commonest;
    const { compare } = new Intl.Collator(this.data.lang ?? "en");
    return (this.alphabetical ??= range(this.words.length).sort((a, b) => compare(this.words[a], this.words[b])));
  }

  /** The word that `typed` is a spelling of, if any. */
  find(typed) {
    if (this.ids.has(typed)) return this.ids.get(typed);
    this.folded ??= new Map(this.commonest.toReversed().map((id) => [fold(this.words[id]), id]));
    return this.folded.get(fold(typed));
  }

  /** A pair as it was typed, in the headwords that an export will take it for: see similarity/judgements.py. */
  spelt(typed) {
    const words = typed.map((word) => word.trim().replace(/\s+/g, " "));
    const ids = words.map((word) => this.find(word) ?? this.wordOfForm.get(searchKey(word)));
    return words.map((word, side) => this.words[ids[0] === ids[1] ? this.find(word) : ids[side]] ?? word);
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
