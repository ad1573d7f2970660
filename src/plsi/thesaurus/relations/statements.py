"""Where the text gives one name for another: "x, also called y", "x (y)" and "x, or y,"."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.stream import _stream
from plsi.matrix.rows import Integers
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.relations.nouns import Nouns
from plsi.thesaurus.relations.scanner import PhraseScanner, places_of
from plsi.thesaurus.relations.table import RelatedPairs


class _Cues(NamedTuple):
    """A cue is two tokens or more, with alternatives for each. The other fields list single words."""

    outright: list[str]  # They say that two names are one.
    conjunctions: str  # After a comma or a bracket, these may bring in another name.
    articles: str
    between: str  # These may stand between the first name and its cue.
    attaching: str  # These make the noun after them part of something else.


CUES = {
    "en": _Cues(
        [
            "also|sometimes|often|commonly|otherwise|formerly called|termed|named",
            "also|sometimes|often|commonly|otherwise|formerly|better known as",
            "also|sometimes|often|commonly referred to as",
            "is another name|word|term for",
            "is|are a synonym for|of",
        ],
        "or aka a.k.a. i.e.",
        "a an the",
        "is are was were which",
        "this these that those such of in for with to on by from",
    ),
    "de": _Cues(["auch bekannt als", "ist ein synonym für"], "oder", "der die das ein eine", "ist", "von"),
    "fr": _Cues(
        ["aussi|également|parfois appelé|appelée|appelés|appelées"], "ou", "le la les l'", "est", "de"
    ),
    "es": _Cues(["también llamado|llamada|llamados|llamadas"], "o", "el la los las", "es", "de"),
    "it": _Cues(["anche detto|detta|chiamato|chiamata", "detto|detta anche"], "o", "il lo la", "è", "di"),
    "pt": _Cues(["também chamado|chamada de"], "ou", "o a os as", "é", "de"),
    "nl": _Cues(["ook bekend als", "ook wel"], "of", "de het een", "is", "van"),
}
_NO_CUES = _Cues([], "", "", "", "")
_QUOTES = '" “ ”'
# So many of the outright statements are right, in a model-labelled sample of two manuals.
PRECISION = 0.65

_Types = NDArray[np.bool_]  # which types a token may have
Statements = dict[str, RelatedPairs]  # by kind, with a pair for each time that it is stated


class _NameScanner(PhraseScanner):
    def name_after(self, at: Integers, following: _Types) -> Integers:
        """The entry that is all of the noun phrase from `at` on, if one of those types follows it; or -1."""
        entries, is_whole, after = self.phrase(self.past_articles(at, 1), 1)
        is_whole &= self.has(following, after + self.has(self.written(_QUOTES), after))
        return np.where(is_whole, entries, -1)

    def last_before(self, at: Integers, skipped: _Types) -> Integers:
        """The place of the last token before `at` that is not of those types."""
        return _stream.nearest(self.stream, (~skipped | self._is_marker).view(np.uint8), at - 1, -1)


def find_statements(indexed: IndexedText, nouns: Nouns) -> Statements:
    """Only the kind "called" is believed by itself. The others are evidence for the ranker."""
    outright, conjunctions, articles, between, attaching = CUES.get(indexed.tokens.language, _NO_CUES)
    scanner, spellings = _NameScanner(indexed, nouns, articles), indexed.headwords.spellings
    opening, closing, quote = map(scanner.written, ("( （", ") ). ), ; , ）", _QUOTES))
    cues = [[scanner.written(token) for token in cue.split()] for cue in outright]
    bracket = [opening, np.ones_like(opening)]
    apposed = [opening | scanner.written(","), scanner.written(conjunctions)]
    brackets, appositions, *of_cues = places_of(indexed, [bracket, apposed, *cues])

    starts = np.concatenate([np.empty(0, np.int64), *of_cues])
    ends = starts + np.repeat(list(map(len, cues)), list(map(len, of_cues))).astype(np.int64)
    last = scanner.last_before(starts, quote | scanner.written(f"{between} , ("))
    named, is_whole, before = scanner.phrase(last, -1)
    # In "this feature is also called" and "the size of a row is also called", the name is not the last noun.
    is_whole &= ~scanner.has(scanner.written(attaching), scanner.past_articles(before, -1))
    is_whole &= nouns.is_noun[named]

    last, in_brackets = scanner.last_before(brackets, quote), scanner.name_after(brackets + 1, closing)
    longest, single = scanner.phrase(last, -1)[0], nouns.at(last, last + 1)[0]
    found = {
        "called": (np.where(is_whole, named, -1), scanner.name_after(ends, ~scanner.written("of"))),
        "bracket": (longest, in_brackets),
        "bracket after a word": (np.where((single != longest) & (longest >= 0), single, -1), in_brackets),
        "apposed": (
            scanner.phrase(scanner.last_before(appositions, quote), -1)[0],
            scanner.name_after(appositions + len(apposed), closing),
        ),
    }
    return {kind: _table(*pairs, spellings) for kind, pairs in found.items()}


def _table(first: Integers, second: Integers, spellings: list[str]) -> RelatedPairs:
    kept = (np.minimum(first, second) >= 0) & (first != second)
    rows = (
        (one, other, PRECISION, f'the text gives "{spellings[other]}" as a name for "{spellings[one]}"')
        for one, other in zip(first[kept].tolist(), second[kept].tolist(), strict=True)
    )
    return RelatedPairs.of_rows("synonym", rows)
