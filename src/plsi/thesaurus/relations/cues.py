"""Broader terms that a sentence names: "formats such as JSON", "JSON and other formats", "JSON is a ..."."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.stream import _stream
from plsi.corpus.stream.tokens import MARKERS
from plsi.corpus.words.languages import with_both_apostrophes, word_lists
from plsi.matrix.rows import Integers
from plsi.runtime.threads import in_parallel
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.relations.nouns import Nouns
from plsi.thesaurus.relations.table import Row

EXAMPLES, OTHERS, DEFINITION = range(3)  # the broader term is before a list, after one, or after "is a"
# The tokens of each cue, with alternatives; then the articles, and what joins the items of a list.
CUES = {
    "en": (
        {
            EXAMPLES: [
                "such as",
                ",|( such as",
                "( e.g.|e.g|eg",
                "( e.g.|e.g|eg ,",
                "( for example|instance ,",
                "( like|including",
                ", especially|notably",
            ],
            OTHERS: ["and|or other"],
            DEFINITION: ["is a|an", "is a kind|type|form|sort of"],
        },
        "a an the",
        "and or",
    ),
    "de": (
        {
            EXAMPLES: [
                "wie etwa|beispielsweise|z.b.",
                "wie zum Beispiel",
                ", wie etwa|beispielsweise|z.b.",
                ", darunter",
            ],
            OTHERS: ["und|oder andere|anderen|anderer|sonstige|sonstigen"],
        },
        "der die das den dem des ein eine einer einem einen",
        "und oder sowie",
    ),
    "fr": (
        {
            EXAMPLES: ["tels|telles que|qu'", ", tels|telles que|qu'", "comme par exemple"],
            OTHERS: ["et|ou autres", "et|ou d' autres"],
        },
        "le la les l' ' un une des",
        "et ou",
    ),
    "es": (
        {EXAMPLES: ["tales como", ", tales como", "como por ejemplo"], OTHERS: ["y|u otros|otras"]},
        "el la los las un una",
        "y e o u",
    ),
    "it": (
        {EXAMPLES: ["come ad esempio"], OTHERS: ["e|o|ed altri|altre"]},
        "il lo la i gli le l' '",
        "e ed o",
    ),
    "pt": ({EXAMPLES: ["tais como", ", tais como"], OTHERS: ["e|ou outros|outras"]}, "o a os as", "e ou"),
    "nl": ({EXAMPLES: ["zoals bijvoorbeeld", ", zoals"], OTHERS: ["en|of andere"]}, "de het een", "en of"),
}
# In the model-labelled samples of docs/words.md, by the kind of cue; and for a pair that two sentences name.
PRECISION, REPEATED = (0.71, 0.52, 0.74), 0.78
MAX_ITEMS = 6
# Anything is one of these.
_EMPTY = """
alternative aspect bit case choice collection combination consideration couple detail example factor form
group idea instance issue item kind list lot matter member number pair part place problem purpose reason
result sequence series set sort stuff subclass subset synonym term thing type use version way wrapper
Ding chose cosa
"""

_Named = tuple[Integers, Integers]  # the narrower entries, and the broader


class _PhraseScanner:
    """Reads noun phrases, and lists of them, on either side of many places at once."""

    def __init__(self, indexed: IndexedText, nouns: Nouns, articles: str, conjunctions: str) -> None:
        words, self._nouns = indexed.headwords.words, nouns
        self.stream, self._words = words.tokens.stream, words
        self._is_marker = np.arange(len(words.of_type)) < MARKERS
        in_phrase = words.is_content & (~words.tagged(Pos.VERB) | nouns.head_first)
        self._phrase_ends = (~in_phrase).astype(np.uint8)
        self._is_slight = self.written(f'{articles} " “ ”')
        self._is_conjunction, self._is_comma = self.written(conjunctions), self.written(",")
        self._is_linker = words.written_as(word_lists(words.tokens.language).linkers)
        self._is_sign = words.tagged(Pos.PUNCT) | self._is_marker
        self._is_open = words.is_content | words.tagged(Pos.ADV, Pos.NUM)

    def written(self, texts: str) -> NDArray[np.bool_]:
        return self._words.written_as(with_both_apostrophes(texts.replace("|", " ").split()))

    def _is(self, of_types: NDArray[np.bool_], at: Integers) -> NDArray[np.bool_]:
        return of_types[self.stream.take(at, mode="clip")]

    def _past_articles(self, at: Integers, step: int) -> Integers:
        return _stream.nearest(self.stream, (~self._is_slight).view(np.uint8), at, step)

    def _phrase(self, at: Integers, step: int) -> tuple[Integers, NDArray[np.bool_], Integers]:
        """From `at` on, by `step`: the entry, whether it is the whole phrase, and the place beyond."""
        is_word = self._is(self._words.is_content, at)
        beyond = _stream.nearest(self.stream, self._phrase_ends, at + step * is_word, step)
        starts, ends = (at, beyond) if step > 0 else (beyond + 1, at + 1)
        return *self._nouns.at(starts, np.where(is_word, ends, starts)), beyond

    def _items(self, at: Integers, step: int, broader: Integers) -> Iterator[_Named]:
        for _ in range(MAX_ITEMS):
            entries, is_whole, beyond = self._phrase(self._past_articles(at, step), step)
            beyond = (
                self._past_articles(beyond, step)
                if step < 0
                else beyond + self._is(self.written('" ”'), beyond)
            )
            is_joined = self._is(self._is_comma | self._is_conjunction, beyond)
            is_item = is_whole & (
                is_joined | self._is(self._is_sign, beyond) | (step < 0) & ~self._is(self._is_linker, beyond)
            )
            yield entries[is_item], broader[is_item]
            # A list ends with the item after its conjunction, and with one that is not whole.
            going = is_item & is_joined & ~(self._is(self._is_conjunction, at - 1) & (step > 0))
            at, broader = beyond[going] + step, broader[going]
            at = at + step * self._is(self._is_conjunction | self._is_comma, at)

    def _is_plural(self, at: Integers) -> NDArray[np.bool_]:
        words, types = self._words, self.stream[at]
        return (
            words.strings.lower[words.string[words.of_type[types]]]
            != words.tokens.lower[words.tokens.form[types]]
        )

    def examples(self, starts: Integers, ends: Integers) -> Iterator[_Named]:
        broader, _, before = self._phrase(starts - 1, -1)
        head = before + 1 if self._nouns.head_first else starts - 1
        # In "changes to tables, such as DROP", the examples are of the earlier noun.
        joint = self._past_articles(before, -1)
        is_attached = ~self._is(self._is_open | self._is_sign, joint) & self._is(
            self._phrase_ends == 0, joint - 1
        )
        kept = self._is_plural(head) & ~is_attached
        return self._items(ends[kept], 1, broader[kept])

    def others(self, starts: Integers, ends: Integers) -> Iterator[_Named]:
        broader, _, after = self._phrase(ends, 1)
        kept = self._is_plural(ends if self._nouns.head_first else after - 1) & ~self._is(
            self._is_linker, after
        )
        starts = starts[kept] - self._is(self._is_comma, starts[kept] - 1)
        return self._items(starts - 1, -1, broader[kept])

    def definitions(self, starts: Integers, ends: Integers) -> Iterator[_Named]:
        """Only where the sentence begins with the term, as a definition does, and not with "the" or "if"."""
        narrower, is_whole, before = self._phrase(starts - 1, -1)
        broader, _, after = self._phrase(ends, 1)
        is_first = self._is(self._is_marker, before - self._is(self.written("a an"), before))
        goes_on = self._is(self.written("that which whose who used designed with for ."), after)
        kept = is_whole & is_first & goes_on
        yield narrower[kept], broader[kept]


def _places(indexed: IndexedText, cues: Sequence[list[NDArray[np.bool_]]]) -> Iterator[Integers]:
    """Where each cue begins. A cue is two tokens or more, each given by its types."""
    tokens = indexed.tokens
    may_be = [np.any([cue[at] for cue in cues], axis=0) for at in (0, 1)]

    def in_chunk(chunk: tuple[int, int]) -> Integers:
        types = tokens.stream[chunk[0] : chunk[1] + 1]
        return np.flatnonzero(may_be[0].take(types[:-1]) & may_be[1].take(types[1:])) + chunk[0]

    places = np.concatenate(
        [np.empty(0, np.int64), *in_parallel(in_chunk, tokens.chunks(), indexed.n_threads)]
    )
    for cue in cues:
        starts = places
        for offset, types in enumerate(cue):
            starts = starts[types[tokens.stream.take(starts + offset, mode="clip")]]
        yield starts


def by_cues(indexed: IndexedText, nouns: Nouns) -> Iterator[Row]:
    if indexed.tokens.language not in CUES:
        return
    by_kind, articles, conjunctions = CUES[indexed.tokens.language]
    reader, spellings = _PhraseScanner(indexed, nouns, articles, conjunctions), indexed.headwords.spellings
    cues = [(kind, cue.split()) for kind, own in by_kind.items() for cue in own]
    readers = reader.examples, reader.others, reader.definitions
    found: dict[tuple[int, int], Counter[tuple[int, str]]] = defaultdict(Counter)
    places = _places(indexed, [list(map(reader.written, cue)) for _, cue in cues])
    for (kind, cue), starts in zip(cues, places, strict=True):
        said = " ".join(one.partition("|")[0] for one in cue if one[0].isalpha())
        for narrower, broader in readers[kind](starts, starts + len(cue)):
            for pair in zip(narrower.tolist(), broader.tolist(), strict=True):
                found[pair][kind, said] += 1

    empty = set(_EMPTY.split())
    for (narrow, broad), ways in sorted(found.items()):
        if min(narrow, broad) < 0 or narrow == broad or spellings[broad] in empty or (broad, narrow) in found:
            continue
        if not (nouns.is_noun[narrow] and nouns.is_noun[broad]):
            continue
        (kind, said), times = min(ways, key=lambda way: (-ways[way], way)), ways.total()
        left, right = (broad, narrow) if kind == EXAMPLES else (narrow, broad)
        reason = f'the text has "{spellings[left]} {said} {spellings[right]}"'
        reason += f", or the like, {times} times" * (times > 1)
        yield narrow, broad, REPEATED if times > 1 else PRECISION[kind], reason
