"""Broader terms that a sentence names: "formats such as JSON", "JSON and other formats", "JSON is a ..."."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.words.languages import word_lists
from plsi.matrix.rows import Integers
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.relations.nouns import Nouns
from plsi.thesaurus.relations.scanner import PhraseScanner, places_of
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
# So many are right in model-labelled samples: by the kind of cue, and of the pairs that two sentences name.
PRECISION, REPEATED = (0.71, 0.52, 0.74), 0.78
# Anything is one of these.
_EMPTY = """
alternative aspect bit case choice collection combination consideration couple detail example factor form
group idea instance issue item kind list lot matter member number pair part place problem purpose reason
result sequence series set sort stuff subclass subset synonym term thing type use version way wrapper
Ding chose cosa
"""

_Named = tuple[Integers, Integers]  # the narrower entries, and the broader


class _ListScanner(PhraseScanner):
    """Reads lists of noun phrases too."""

    def __init__(self, indexed: IndexedText, nouns: Nouns, articles: str, conjunctions: str) -> None:
        super().__init__(indexed, nouns, articles)
        words = indexed.headwords.words
        self._is_conjunction, self._is_comma = self.written(conjunctions), self.written(",")
        self._is_linker = words.written_as(word_lists(words.tokens.language).linkers)
        self._is_open = words.is_content | words.tagged(Pos.ADV, Pos.NUM)

    def _items(self, at: Integers, step: int, broader: Integers) -> Iterator[_Named]:
        while len(at):
            entries, is_whole, beyond = self.phrase(self.past_articles(at, step), step)
            beyond = (
                self.past_articles(beyond, step)
                if step < 0
                else beyond + self.has(self.written('" ”'), beyond)
            )
            is_joined = self.has(self._is_comma | self._is_conjunction, beyond)
            is_item = is_whole & (
                is_joined | self.has(self.is_sign, beyond) | (step < 0) & ~self.has(self._is_linker, beyond)
            )
            yield entries[is_item], broader[is_item]
            # A list ends with the item after its conjunction, and with one that is not whole.
            going = is_item & is_joined & ~(self.has(self._is_conjunction, at - 1) & (step > 0))
            at, broader = beyond[going] + step, broader[going]
            at = at + step * self.has(self._is_conjunction | self._is_comma, at)

    def _is_plural(self, at: Integers) -> NDArray[np.bool_]:
        words, types = self._words, self.stream[at]
        return (
            words.strings.lower[words.string[words.of_type[types]]]
            != words.tokens.lower[words.tokens.form[types]]
        )

    def examples(self, starts: Integers, ends: Integers) -> Iterator[_Named]:
        broader, _, before = self.phrase(starts - 1, -1)
        head = before + 1 if self._nouns.head_first else starts - 1
        # In "changes to tables, such as DROP", the examples are of the earlier noun.
        joint = self.past_articles(before, -1)
        is_attached = ~self.has(self._is_open | self.is_sign, joint) & self.has(
            self._phrase_ends == 0, joint - 1
        )
        kept = self._is_plural(head) & ~is_attached
        return self._items(ends[kept], 1, broader[kept])

    def others(self, starts: Integers, ends: Integers) -> Iterator[_Named]:
        broader, _, after = self.phrase(ends, 1)
        kept = self._is_plural(ends if self._nouns.head_first else after - 1) & ~self.has(
            self._is_linker, after
        )
        starts = starts[kept] - self.has(self._is_comma, starts[kept] - 1)
        return self._items(starts - 1, -1, broader[kept])

    def definitions(self, starts: Integers, ends: Integers) -> Iterator[_Named]:
        """Only where the sentence begins with the term, as a definition does, and not with "the" or "if"."""
        narrower, is_whole, before = self.phrase(starts - 1, -1)
        broader, _, after = self.phrase(ends, 1)
        is_first = self.has(self._is_marker, before - self.has(self.written("a an"), before))
        goes_on = self.has(self.written("that which whose who used designed with for ."), after)
        kept = is_whole & is_first & goes_on
        yield narrower[kept], broader[kept]


def by_cues(indexed: IndexedText, nouns: Nouns) -> Iterator[Row]:
    if indexed.tokens.language not in CUES:
        return
    by_kind, articles, conjunctions = CUES[indexed.tokens.language]
    reader, spellings = _ListScanner(indexed, nouns, articles, conjunctions), indexed.headwords.spellings
    cues = [(kind, cue.split()) for kind, own in by_kind.items() for cue in own]
    readers = reader.examples, reader.others, reader.definitions
    found: dict[tuple[int, int], Counter[tuple[int, str]]] = defaultdict(Counter)
    places = places_of(indexed, [list(map(reader.written, cue)) for _, cue in cues])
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
