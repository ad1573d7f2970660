"""Find a user's terms in the corpus, whatever their letter case, their inflection or their hyphens."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from plsi.corpus.parsers.none import dictionary
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.phrases import Phrase
from plsi.corpus.words.words import Words
from plsi.scripts import lower_case

MAX_WAYS = 64  # to write one term
MAX_PIECES = 16
_PIECE = re.compile(r"[\w\u0300-\u1fff]+|[^\s‐‑-]")
_HYPHENS = str.maketrans("’", "'", "-‐‑")


class TermMatcher:
    def __init__(self, words: Words, texts: Sequence[str]) -> None:
        self._words, self._look_up = words, dictionary(words.tokens.language)
        self._hyphen = () if words.guessed else tuple(set(words.find("-").tolist()) - {0})
        # Only the strings that a run of pieces could be are indexed, and those with hyphens.
        strings, tokens = words.strings, words.tokens
        keys = {key for text in texts for _, _, keys in self._runs(text) for key in keys}
        is_wanted = strings.among([*keys, *map(str.capitalize, keys)]) | strings.have(Has.HYPHEN | Has.SIGN)
        self._of_key: dict[str, set[int]] = defaultdict(set)
        for ids in (tokens.form, words.string[words.of_type]):
            types = np.flatnonzero(is_wanted[strings.lower[ids]])
            for text, word in zip(strings.spell(ids[types]), words.of_type[types].tolist(), strict=True):
                self._of_key[lower_case(text).translate(_HYPHENS)].add(word)

    def _runs(self, text: str) -> Iterator[tuple[int, int, list[str]]]:
        """The runs of pieces that could be one token, each with its spellings."""
        pieces = _PIECE.findall(lower_case(text).replace("’", "'"))
        for end, last in enumerate(pieces, 1):
            lemma = lower_case(self._look_up(last) or self._look_up(last.capitalize()) or last)
            endings = {last, lemma}
            if end == len(pieces) and self._words.tokens.language == "en" and len(lemma) > 2:
                endings |= {f"{lemma}s"} | (set() if self._look_up(last) else {last.removesuffix("s")})
            for start in range(max(0, end - MAX_PIECES), end):
                yield start, end, ["".join(pieces[start : end - 1]) + one for one in endings]

    def phrases(self, text: str) -> list[Phrase]:
        """The runs of one word or more that can be `text`, those of fewest words first."""
        ways: dict[int, list[Phrase]] = defaultdict(list, {0: [()]})
        end = 0
        for start, end, keys in self._runs(text):
            found = sorted({word for key in keys for word in self._of_key.get(key, ())})
            joints = [(), self._hyphen] if start and self._hyphen else [()]
            longer = ((*way, *joint, word) for joint in joints for way in ways[start] for word in found)
            ways[end] += islice(longer, MAX_WAYS)
        return sorted(ways[end], key=len)[:MAX_WAYS] if end else []
