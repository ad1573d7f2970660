"""Other ways to write a headword that need no ranker: abbreviations, spellings, spacing and hyphens."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations
from typing import NamedTuple

from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.relations.nouns import Nouns
from plsi.thesaurus.relations.table import RelatedPairs, Row

PRECISION = 0.98  # So many of these variants are right, in model-labelled samples of two manuals.
# Each rewrites one regular spelling as the other. The ranker finds the irregular ones, such as "grey".
SPELLINGS = {
    "en": {
        r"our(?<=\w{5})(?=\b|[aeiy]|ful|less|hood|ly)": "or",
        r"s(?<=\w{3}[iy]s)(?=e[dr]?\b|ing\b|ation|abl)": "z",
        r"tre\b": "ter",
        r"ence\b": "ense",
        r"ll(?<=\w{3}ell)(?=ed|ing|er|or|ous|ist|ation)": "l",
        r"[ao]e(?<![hpt]oe)(?=[a-z]{3}|a\b)(?!ing)": "e",
        r"(log)ue\b|(gram)me\b|(dg)e(?=ment)": r"\1\2\3",
        r"ph": "f",
    },
    "de": {r"ß": "ss", r"ph": "f", r"ntiell": "nziell"},
}


class _Pair(NamedTuple):
    first: str
    second: str
    confidence: float
    reason: str


def find_variants(indexed: IndexedText, nouns: Nouns) -> RelatedPairs:
    spellings = indexed.headwords.spellings
    entries: dict[str, dict[int, int]] = defaultdict(dict)  # by part of speech, the commonest first
    for entry, (spelling, pos) in enumerate(zip(spellings, indexed.pos.tolist(), strict=True)):
        entries[spelling][pos] = entry
    abbreviations = list(_abbreviations(indexed, nouns))
    pairs = [*_respellings(list(entries), indexed.tokens.language), *abbreviations]
    pairs += _within_terms(list(entries), abbreviations)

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
            if reason := _difference(*sorted(pair, key=lambda word: (len(word), " " in word))):
                yield _Pair(*pair, PRECISION, reason)


def _solid(text: str) -> str:
    return re.sub(r"[- ‐‑]|\.(?<=\b[A-Z]\.)", "", text).lower()


def _difference(shorter: str, longer: str) -> str | None:
    """How these differ, if they are two ways to write one word."""
    # The hyphen may mark another word, as in "re-sign", so those are left to the ranker.
    if shorter.lower() == longer.lower() or longer.startswith("re-"):
        return None
    same_case = shorter[0].isupper() == longer[0].isupper()
    if _solid(shorter) != _solid(longer):
        return "two spellings of one word" if same_case else None
    if "." in longer:
        return "the same letters, with and without dots" if shorter.isupper() else None
    # Without the blanks these are names, and no way to write two words: "TypeError", "PYTHONPATH".
    has_inner_capital = shorter[1:] != shorter[1:].lower()
    if longer.count(" ") > shorter.count(" ") and len(shorter) < len(longer):
        return "they differ only in a space" if same_case and not has_inner_capital else None
    is_name = has_inner_capital and not shorter.isupper() and len(shorter) < len(longer)
    return None if is_name and shorter[1:] not in longer.replace("-", "") else "they differ only in a hyphen"


def _abbreviations(indexed: IndexedText, nouns: Nouns) -> Iterator[_Pair]:
    """A short form with several meanings shares its confidence among them, and so joins none."""
    spellings = indexed.headwords.spellings
    meanings: dict[str, list[str]] = defaultdict(list)
    for one in indexed.abbreviations:
        short, long = int(indexed.headwords.of_type[list(one.types)].max()), nouns.of_phrase(one.long)
        if min(short, long) >= 0 and spellings[short] != spellings[long]:
            meanings[spellings[short]].append(spellings[long])
    for abbreviation, defined in meanings.items():
        for meaning in defined:
            rivals = [one for one in defined if not _is_same_meaning(one, meaning)]
            reason = f'the text defines "{abbreviation}" as "{meaning}"'
            if rivals:
                reason += f', but also as "{rivals[0]}"'
            yield _Pair(abbreviation, meaning, PRECISION / (1 + len(rivals)), reason)


def _within_terms(words: Sequence[str], abbreviations: Sequence[_Pair]) -> Iterator[_Pair]:
    """Such as "ACE inhibitor" and "angiotensin-converting enzyme inhibitor"."""
    meanings = {one.first: one for one in abbreviations if one.confidence == PRECISION}
    terms = [word for word in words if " " in word]
    written_out = {term.lower().replace("-", " "): term for term in terms}
    for term in terms:
        parts = term.split()
        for at, part in enumerate(parts):
            if part in meanings:
                long = " ".join([*parts[:at], meanings[part].second, *parts[at + 1 :]])
                if other := written_out.get(long.lower().replace("-", " ")):
                    yield _Pair(term, other, PRECISION, meanings[part].reason)


def _is_same_meaning(one: str, other: str) -> bool:
    """As "object ID" and "object identifier" are: the longer has nearly all of the shorter, in runs."""
    shorter, longer = sorted([_solid(one), _solid(other)], key=lambda text: (len(text), text))
    runs = SequenceMatcher(None, shorter, longer).get_matching_blocks()
    return sum(run.size for run in runs if run.size > 2) >= 0.75 * len(shorter)
