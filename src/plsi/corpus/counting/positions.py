"""Count headwords by what stands around them. None of this needs a parser."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.contexts import Position
from plsi.corpus.counting.cells import Seen
from plsi.corpus.counting.labels import ContextKeys
from plsi.corpus.stream import _stream
from plsi.corpus.stream.tokens import DOCUMENT, MARKERS
from plsi.corpus.words.headwords import Headwords
from plsi.corpus.words.phrases import Spans
from plsi.corpus.words.words import Words
from plsi.matrix.rows import Integers

Pattern = Callable[[Spans], Seen]
_JOINTS = 250  # the commonest function words and signs can join two words
_VERB_REACH = 5  # tokens after a noun, in which a verb is taken for its own
_PAIRED = 1 << 20  # the commonest words are told apart where a key holds two


def _stops(of_types: NDArray[np.bool_]) -> NDArray[np.uint8]:
    stops = of_types.astype(np.uint8)
    stops[:MARKERS] = 1
    return stops


class ByPosition:
    """Contexts that stand in for dependencies, found by the tags of the few words on each side.

    A *phrase* is a run of nouns, adjectives and numbers, and a *joint* is a function word or a comma.
    """

    def __init__(self, headwords: Headwords) -> None:
        self.headwords, words = headwords, headwords.words
        self.parts = words.tokens.chunks()
        self._word, self._stream, self._is_content = words.of_type, words.tokens.stream, words.is_content
        self._is_noun = words.tagged(Pos.NOUN, Pos.PROPN, Pos.X) & words.is_content
        self._is_verb = words.tagged(Pos.VERB)
        self._is_nominal = words.is_content & ~self._is_verb
        in_phrase, is_sign = self._is_nominal | words.tagged(Pos.NUM), words.tagged(Pos.PUNCT, Pos.SYM)
        is_slight = words.tagged(Pos.DET, Pos.ADV)
        self._past_slight, self._past_phrase = _stops(~is_slight), _stops(~in_phrase)
        self._past_both = _stops(~is_slight & ~in_phrase)
        self._to_content, self._to_verb = _stops(words.is_content | is_sign), _stops(self._is_verb | is_sign)
        may_join = ~words.is_content & ~is_slight & ~words.tagged(Pos.NUM, Pos.SYM)
        joints = np.union1d(0, words.of_type[may_join])[: _JOINTS + 1]
        self._joint = np.where(may_join & np.isin(words.of_type, joints), words.of_type, 0)
        self.keys = ContextKeys(words.spellings, joints, len(headwords))

    def __call__(self, part: tuple[int, int]) -> Seen:
        spans, stream = self.headwords.occurrences_in(*part), self._stream
        is_verb = self._is_verb.take(stream[spans.ends - 1])
        modifies = ~is_verb & self._is_noun.take(stream[spans.ends])
        nouns, heads = spans.take(~is_verb), spans.take(~is_verb & ~modifies)
        verbs = spans.take(is_verb)
        found = [
            self._seen(Position.MODIFIER, nouns, nouns.starts - 1, self._is_nominal),
            self._seen(Position.HEAD, nouns, nouns.ends, self._is_nominal),
            self._governor(heads, self._past_both),
            self._governor(verbs, self._past_slight),
            self._complement(nouns, needs_joint=True),
            self._complement(verbs, needs_joint=False),
            self._verb(Position.VERB_BEFORE, heads, heads.starts - 1, -1),
            self._verb(Position.VERB_AFTER, heads, heads.ends, 1),
        ]
        return Seen(*(np.concatenate(column) for column in list(zip(*found, strict=True))[:3]))

    def _seen(
        self,
        relation: int,
        spans: Spans,
        at: Integers,
        wanted: NDArray[np.bool_],
        joint: NDArray[np.int32] | None = None,
    ) -> Seen:
        """The word `at` each of these places, if its type is `wanted`."""
        types = self._stream[at]
        kept = np.flatnonzero(wanted.take(types))
        keys = self.keys.of(
            relation, self._word.take(types[kept]), np.zeros_like(kept) if joint is None else joint[kept]
        )
        return Seen(keys, spans.ids[kept], spans.starts[kept])

    def _governor(self, spans: Spans, stops: NDArray[np.uint8]) -> Seen:
        """The content word before the phrase: "cup of _", "eat _"."""
        before = _stream.nearest(self._stream, stops, spans.starts - 1, -1)
        joint = self._joint.take(self._stream[before])
        at = _stream.nearest(self._stream, self._to_content, before - (joint > 0), -1)
        return self._seen(Position.GOVERNOR, spans, at, self._is_content, joint)

    def _complement(self, spans: Spans, *, needs_joint: bool) -> Seen:
        """The last word of the next phrase: "_ of tea"."""
        joint = self._joint.take(self._stream[spans.ends])
        first = _stream.nearest(self._stream, self._past_slight, spans.ends + (joint > 0), 1)
        last = _stream.nearest(self._stream, self._past_phrase, first, 1) - 1
        kept = (joint > 0) | (not needs_joint)
        return self._seen(
            Position.COMPLEMENT,
            spans.take(kept),
            np.maximum(first, last)[kept],
            self._is_content,
            joint[kept],
        )

    def _verb(self, relation: int, spans: Spans, beside: Integers, step: int) -> Seen:
        at = _stream.nearest(self._stream, self._to_verb, beside, step)
        is_near = (step < 0) | (at - beside < _VERB_REACH)
        return self._seen(relation, spans.take(is_near), at[is_near], self._is_verb)


def frames(words: Words, kind: str) -> Iterator[Pattern]:
    """Beside a headword: two forms ("a little _") or two shapes ("the _s VERB")."""
    tokens = words.tokens
    word = words.of_type.clip(max=_PAIRED - 1).astype(np.int64)
    is_inflected = tokens.lower[tokens.form] != tokens.word
    form = word * 2 + is_inflected
    is_open = words.is_content | words.tagged(Pos.ADV, Pos.NUM)
    shape = np.where(is_open, 2 * _PAIRED - 1 - tokens.upos, word)

    def around(spans: Spans, offset: int) -> NDArray[np.int32]:
        """The types there, or a marker past the end of the sentence."""
        beside = spans.starts - 1 if offset < 0 else spans.ends
        types = tokens.stream[beside]
        if abs(offset) == 2:
            types = np.where(types < MARKERS, types, tokens.stream.take(beside + offset // 2, mode="clip"))
        return types

    def pair(table: Integers, one: int, other: int, with_inflection: bool) -> Pattern:
        def count(spans: Spans) -> Seen:
            keys = table.take(around(spans, one)) * (2 * _PAIRED) + table.take(around(spans, other))
            if with_inflection:
                keys = 2 * keys + is_inflected.take(tokens.stream[spans.ends - 1])
            return Seen(keys, spans.ids, spans.starts)

        return count

    table = form if kind == "form" else shape
    return (pair(table, *offsets, kind == "shape") for offsets in ((-2, -1), (-1, 1), (1, 2)))


def window(words: Words, reach: int) -> Pattern:
    """The `reach` content words on each side, within the document."""
    stream, stops = words.tokens.stream, words.is_content.astype(np.uint8)
    stops[DOCUMENT] = 1

    def count(spans: Spans) -> Seen:
        found = []
        for step, at in ((-1, spans.starts), (1, spans.ends - 1)):
            going = np.arange(len(at))
            for _ in range(reach):
                at = _stream.nearest(stream, stops, at + step, step)
                word = words.of_type.take(stream[at])
                at, going = at[word > 0], going[word > 0]
                found.append((word[word > 0].astype(np.int64), spans.ids[going], at))
        return Seen(*map(np.concatenate, zip(*found, strict=True)))

    return count
