"""Other ways to write a headword: abbreviations, spellings, spacing and hyphens, and clippings."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from plsi.corpus.parsers.none import dictionary
from plsi.similarity.scorer import Scorer
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.relations.nouns import Nouns
from plsi.thesaurus.relations.table import RelatedPairs, Row

# Of each kind of evidence, in the model-labelled samples of docs/words.md: (right + 1) / (labelled + 2).
PRECISION = {
    "initials": 0.98,
    "letters": 0.96,
    "hyphen": 0.98,
    "space": 0.95,
    "spelling": 0.98,
    "clipping": 0.89,
}
# Where other meanings of a short form have this share of its long forms' uses, the confidence is cut to this.
RIVALS, RIVALLED = 0.25, 0.5
MIN_LETTERS = 5  # for a rule of spelling to apply: "four" is not "for"
# Each rewrites one spelling as the other.
SPELLINGS = {
    "en": {
        r"our(?<=\w{5})(?=\b|[aeiy]|ful|less|hood|ly)": "or",
        r"s(?<=\w{3}[iy]s)(?=e[dr]?\b|ing\b|ation|abl)": "z",
        r"re(?<=[tb]re)(?<!timbre)\b": "er",
        r"(defen|offen|licen|preten|practi)c(?=e|ing)": r"\1s",
        r"ll(?<=\w{3}ell)(?=ed|ing|er|or|ous|ist|ation)": "l",
        r"ll(?:(?<=fulfill|install)(?=\b|ment)|(?<=enroll)|(?=ful))": "l",
        r"[ao]e(?<![hpt]oe)(?=[a-z]{3})(?!ing)": "e",
        r"(log)ue\b|(gram)me\b|(dg)e(?=ment)|(\w{3})e(?=able\b)|\b(ag)e(?=ing)": r"\1\2\3\4\5",
        r"sulph": "sulf",
        r"scept(?=ic)": "skept",
        r"\bgrey": "gray",
        r"ou(?:(?<=\bmou)(?=ld|lt)|(?<=smou)(?=ld))": "o",
        r"aluminium": "aluminum",
        r"adviser": "advisor",
        r"artefact": "artifact",
    },
    "de": {
        r"ß": "ss",
        r"ph(?:(?<=graph)|(?=on|oto|antas))": "f",
        r"ntiell": "nziell",
    },
}
# A clipping is no ordinary word, but the dictionary lists these English ones.
_CLIPPED = frozenset(
    "admin app bio cert char chimp config demo diff doc env exam gym hex hippo info init intro lab lib limo "
    "math max memo min param photo ref repo rhino sec spec sync tech temp var veg".split()
)
CLIPPED = range(3, 7)  # letters are left, and at least as many as the least of these are cut
NEAREST, NEAR, AGREEING = 3, 15, 0.08  # places in the clipping's list and in the full word's; similarity
LIKELY = 0.3  # the full word is so frequent beside the commonest that begins alike: "var" is no variety
# The hyphen makes another word of these.
_OTHER_WORD = re.compile(
    r"co-op|re-(?:bound|collect|count|cover|creation|dress|form|fuse|lay|lease|mark|move|pair|place|port|pose"
    r"|present|press|search|sent|serve|sign|solve|sort|strain|treat|turn|view)"
)


class _Pair(NamedTuple):
    first: str
    second: str
    confidence: float
    reason: str


def find_variants(indexed: IndexedText, nouns: Nouns, scorer: Scorer) -> RelatedPairs:
    spellings = indexed.headwords.spellings
    entries: dict[str, dict[int, int]] = defaultdict(dict)  # by part of speech, the commonest first
    for entry, (spelling, pos) in enumerate(zip(spellings, indexed.pos.tolist(), strict=True)):
        entries[spelling][pos] = entry
    respelt = list(_respellings(list(entries), indexed.tokens.language))
    pairs = [*respelt, *_abbreviations(indexed, nouns, respelt), *_clippings(indexed, nouns, scorer)]

    rows: dict[frozenset[int], Row] = {}
    for first, second, confidence, reason in sorted(pairs, key=lambda pair: -pair.confidence):
        own, other = entries[first], entries[second]
        shared = [(own[pos], other[pos]) for pos in own if pos in other]
        for pair in shared or [(min(own.values()), min(other.values()))]:
            rows.setdefault(frozenset(pair), (*pair, confidence, reason))
    return RelatedPairs.of_rows("variant", rows.values())


def _respellings(words: Sequence[str], language: str) -> Iterator[_Pair]:
    text = "\n".join(words)
    if language == "en":  # elsewhere an accent makes another word
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    for pattern, replacement in SPELLINGS.get(language, {}).items():
        text = re.sub(pattern, replacement, text)
    groups = defaultdict(list)
    for word, key in zip(words, _solid(text).split("\n"), strict=True):
        groups[key].append(word)
    for group in groups.values():
        for pair in combinations(group[:8], 2):
            if found := _difference(*sorted(pair, key=lambda word: (len(word), " " in word))):
                yield _Pair(*pair, PRECISION[found[0]], found[1])


def _solid(text: str) -> str:
    return re.sub(r"[- ‐‑]|\.(?<=\b[A-Z]\.)", "", text).lower()


def _difference(shorter: str, longer: str) -> tuple[str, str] | None:
    """The kind of evidence and the reason, if these are two ways to write one word."""
    if shorter.lower() == longer.lower() or _OTHER_WORD.match(longer):
        return None
    if _solid(shorter) != _solid(longer):
        is_word = (
            len(shorter) >= MIN_LETTERS and "_" not in shorter and shorter[0].isupper() == longer[0].isupper()
        )
        return ("spelling", "two spellings of one word") if is_word else None
    if "." in longer:
        return ("hyphen", "the same letters, with and without dots") if shorter.isupper() else None
    if longer.count(" ") <= shorter.count(" ") or len(shorter) == len(longer):
        is_name = shorter[1:] != shorter[1:].lower() and not shorter.isupper() and len(shorter) < len(longer)
        return (
            None
            if is_name and shorter[1:] not in longer.replace("-", "")
            else ("hyphen", "they differ only in a hyphen")
        )
    # "TypeError", "PYTHONPATH" and "Blackman" are names, and no way to write two words.
    capitals = [sum(map(str.isupper, word)) for word in (shorter, longer)]
    if shorter[0].isupper() != longer[0].isupper() or capitals[0] > max(
        1, shorter.count(" ") and capitals[1]
    ):
        return None
    return "space", "they differ only in a space"


def _abbreviations(indexed: IndexedText, nouns: Nouns, respelt: Sequence[_Pair]) -> Iterator[_Pair]:
    headwords, ways = indexed.headwords, defaultdict(list)
    for first, second, _, _ in respelt:
        ways[first].append(second)
        ways[second].append(first)
    meanings: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for one in indexed.abbreviations:
        short, long = int(headwords.of_type[list(one.types)].max()), nouns.of_phrase(one.long)
        if min(short, long) >= 0 and headwords.spellings[short] != headwords.spellings[long]:
            meanings[short].append((long, "initials" if one.fit.is_plain else "letters"))
    for short, longs in meanings.items():
        abbreviation = headwords.spellings[short]
        uses = {headwords.spellings[long]: int(headwords.counts[long]) for long, _ in longs}
        for long, kind in longs:
            defined, confidence = headwords.spellings[long], PRECISION[kind]
            rivals = [one for one in uses if not _is_same_meaning(one, defined)]
            reason = f'the text defines "{abbreviation}" as "{defined}"'
            if sum(map(uses.__getitem__, rivals)) > RIVALS * sum(uses.values()):
                confidence *= RIVALLED
                reason += f', but also as "{max(rivals, key=uses.__getitem__)}"'
            yield from (_Pair(abbreviation, one, confidence, reason) for one in (defined, *ways[defined]))


def _is_same_meaning(one: str, other: str) -> bool:
    """As "certificate authority" and "certification authority" are: most words begin alike."""
    stems = [{word[:4] for word in re.findall(r"\w{3,}", text.lower())} for text in (one, other)]
    return _solid(one) == _solid(other) or 2 * len(stems[0] & stems[1]) > max(map(len, stems))


def _clippings(indexed: IndexedText, known: Nouns, scorer: Scorer) -> Iterator[_Pair]:
    spellings, look_up = indexed.headwords.spellings, dictionary(indexed.tokens.language)
    nouns = np.flatnonzero(indexed.pos == 0)
    plain = {word: at for at in nouns.tolist() if (word := spellings[at]).islower() and word.isalpha()}
    brief = [word for word in plain if len(word) in CLIPPED]
    shorts = {word for word in brief if not look_up(word) or word in _CLIPPED}
    candidates = [
        (plain[word[:size]], at)
        for word, at in plain.items()
        for size in CLIPPED
        if word[:size] in shorts
        and len(word) - size >= CLIPPED[0]
        and word[size:] not in plain
        and known.is_noun[at]
        and look_up(word)
    ]
    short, long = np.array(candidates, np.int64).reshape(-1, 2).T.copy()
    scores = scorer.pairs(short, long, indexed.n_threads)
    counts, most = indexed.headwords.counts, np.zeros(indexed.n_entries, np.int64)
    np.maximum.at(most, short, counts[long])
    agreeing = np.flatnonzero((scores >= AGREEING) & (counts[long] >= LIKELY * most[short]))
    for asking, asked, n in ((short, long, NEAREST), (long, short, NEAR)):
        if len(agreeing):
            nearest = scorer.top(asking[agreeing], min(n, len(nouns)), nouns, indexed.n_threads).ids
            agreeing = agreeing[(nearest == asked[agreeing, None]).any(axis=1)]
    best = {short[at]: long[at] for at in agreeing[np.argsort(scores[agreeing], kind="stable")]}
    for clipped, full in best.items():
        reason = f'"{spellings[clipped]}" is how "{spellings[full]}" begins, and they are used alike'
        yield _Pair(spellings[clipped], spellings[full], PRECISION["clipping"], reason)
