"""Find a text's nodes: among lemmas, or in raw text by the forms that the corpus showed."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import combinations, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.io.storage import Archive
from plsi.lexicon import Lexicon, fold
from plsi.scripts import UNSPACED

Text = str | Iterable[str]
Located = tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int64]]  # nodes, starts and ends

_REMEMBERED = 1 << 18  # distinct strings whose look-ups are kept


class Reading(NamedTuple):
    """The words of a text that take a step, and where each one stands in it: text[positions[i]:ends[i]]."""

    words: list[str]  # as the network spells them
    nodes: NDArray[np.int32]
    positions: NDArray[np.int64]
    ends: NDArray[np.int64]


class _Memo(dict):
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __missing__(self, key: object) -> Any:
        if len(self) > _REMEMBERED:
            self.clear()
        value = self[key] = self._function(key)
        return value


@cache
def _unit() -> re.Pattern[str]:
    """A form is one or more units: runs of letters and digits, single signs, and English contractions."""
    marks = "".join(chr(code) for code in range(0x300, 0xE00) if unicodedata.category(chr(code))[0] == "M")
    letter = rf"[^\W_{UNSPACED}]"
    contraction = r"(?i:[a-z]+(?=n['’]t\b)|n['’]t\b|['’](?:s|d|m|ll|re|ve)\b)"  # "won't" is not "won"
    return re.compile(rf"({contraction}|{letter}+(?:[{marks}]+{letter}*)*|[^\s_][\u3099\u309a\uff9e\uff9f]?)")


def _key(unit: str) -> str:
    return fold(unit).replace("’", "'")


def _joint(gap: str, unit: str) -> str:
    """What stands for the blanks before `unit`.

    No form spans an empty line, and a wrapped line does not cut a word of an unspaced script.
    """
    n_lines = gap.count("\n")
    if n_lines > 1:
        return "\n"
    return " " if gap and not (n_lines and re.match(f"[{UNSPACED}]", unit)) else ""


class _Phrases:
    """Runs of keys, each written as one string, and the node of each."""

    def __init__(self) -> None:
        self.nodes: dict[str, int] = {}
        self.beginnings: set[str] = set()

    def add(self, pieces: Iterable[str], node: int) -> None:
        """Each piece after the first is a joint and a key. The first node for a phrase stays."""
        phrase = ""
        for piece in pieces:
            self.beginnings.add(phrase)
            phrase += piece
        self.nodes.setdefault(phrase, node)

    def take_longest(
        self, keys: list[str], joint: Callable[[int], str], nodes: NDArray[np.int32]
    ) -> NDArray[np.int64]:
        """Put phrases in place of their keys' `nodes`. Returns the last key of what begins at each."""
        lasts, taken = np.arange(len(keys)), 0
        for first in [at for at, key in enumerate(keys) if key in self.beginnings]:
            if first < taken:
                continue
            last, phrase = first, keys[first]
            while phrase in self.beginnings and last + 1 < len(keys):
                last += 1
                phrase += joint(last) + keys[last]
                if phrase in self.nodes:
                    taken = last + 1
                    nodes[first:taken] = -1
                    nodes[first], lasts[first] = self.nodes[phrase], last
        return lasts


class NodeFinder:
    """`cased` has the node, or -1, of each spelling whose letter case tells it from another word.

    Each of `terms` is a node and then its lemmas. By default they are the nodes with blanks.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        cased: Mapping[str, int] | None = None,
        terms: Sequence[Sequence[str]] | None = None,
    ) -> None:
        self.lexicon, self.cased = lexicon, dict(cased or {})
        self.terms = (
            [[word, *word.split()] for word in lexicon.words if " " in word] if terms is None else terms
        )
        self._lemma_nodes = _Memo(self._node_of_lemma)
        self._lemma_keys = _Memo(self._key_of_lemma)
        self._unit_keys = _Memo(_key)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return NodeFinder, (self.lexicon, self.cased, self.terms)

    def members(self) -> dict[str, Any]:
        return {**self.lexicon.members(), "cased": self.cased, "terms": self.terms}

    @classmethod
    def from_archive(cls, archive: Archive) -> "NodeFinder":
        lexicon = Lexicon.from_archive(archive)
        if "terms" not in archive:  # format 1
            return cls(lexicon, terms=[])
        cased, terms = archive.json("cased", dict[str, int]), archive.json("terms", list[list[str]])
        names = set(lexicon.words)
        if not all(-1 <= node < len(lexicon) for node in cased.values()):
            raise ValueError("the node of a spelling is out of range")
        if not all(len(term) > 1 and term[0] in names for term in terms):
            raise ValueError("a term is no node")
        return cls(lexicon, cased, terms)

    # Lemmas

    def _node_of_lemma(self, lemma: object) -> int:
        if not isinstance(lemma, str):
            raise TypeError(f"it holds {lemma!r:.40}")
        lexicon = self.lexicon
        node = lexicon.find(lemma, aliases=False)
        if node is not None:
            is_another_word = lexicon.words[node] != lemma and self.cased.get(lemma) == -1
            return -1 if is_another_word else node
        # A form passes for its lemma, unless it is a lemma of the corpus in its own right.
        node = lexicon.find(lemma)
        return -1 if node is None or lemma in lexicon.rare or lemma.lower() in lexicon.rare else node

    def _key_of_lemma(self, lemma: str) -> str:
        node = self._lemma_nodes[lemma]
        return fold(lemma if node < 0 else self.lexicon.words[node])

    @cached_property
    def _terms(self) -> _Phrases:
        phrases = _Phrases()
        for term, *lemmas in self.terms:
            first, *others = map(self._key_of_lemma, lemmas)
            phrases.add([first, *(f" {key}" for key in others)], self.lexicon.index(term))
        return phrases

    def _among_lemmas(self, text: Iterable[str]) -> Located:
        try:
            lemmas = list(text)
            nodes = np.fromiter(map(self._lemma_nodes.__getitem__, lemmas), np.int32, len(lemmas))
        except TypeError as error:
            raise InputError(f"a text is a string or a list of lemmas: {error}") from None
        keys = list(map(self._lemma_keys.__getitem__, lemmas))
        lasts = self._terms.take_longest(keys, lambda _: " ", nodes)
        return nodes, np.arange(len(nodes)), lasts + 1

    # Raw text

    @cached_property
    def _forms(self) -> _Phrases:
        """A form outranks a node's own name."""
        lexicon, phrases = self.lexicon, _Phrases()
        aliases = [(lexicon.find(word, aliases=False), form) for form, word in lexicon.aliases.items()]
        cased = [(node, form) for form, node in self.cased.items() if node >= 0]
        for node, form in [*aliases, *enumerate(lexicon.words), *cased]:
            parts = ["", form] if form.isascii() and form.isalnum() else _unit().split(form.strip())
            gaps, units = ["", *parts[2::2]], parts[1::2]
            if node is not None:
                phrases.add(
                    (_joint(gap, unit) + _key(unit) for gap, unit in zip(gaps, units, strict=False)), node
                )
        return phrases

    def _in_raw_text(self, text: str) -> Located:
        parts = _unit().split(text)  # blanks and units by turns
        bounds = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))
        gaps, units = parts[::2], parts[1::2]
        keys = list(map(self._unit_keys.__getitem__, units))
        any_case = map(self._forms.nodes.get, keys, repeat(-1))
        nodes = np.fromiter(map(self.cased.get, units, any_case), np.int32, len(units))
        lasts = self._forms.take_longest(keys, lambda at: _joint(gaps[at], keys[at]), nodes)
        return nodes, bounds[:-1:2], bounds[1::2][lasts]

    def locate(self, text: Text) -> Located:
        """The nodes of `text`, with the start and the end of each. The longest that is known wins."""
        nodes, starts, ends = self._in_raw_text(text) if isinstance(text, str) else self._among_lemmas(text)
        known = np.flatnonzero(nodes >= 0)
        return nodes[known], starts[known], ends[known]

    # The words of terms

    @cached_property
    def within(self) -> dict[int, list[int]]:
        """For each term, the shorter nodes that it holds."""
        found: dict[int, list[int]] = {}
        for term, *lemmas in self.terms:
            keys = list(map(self._key_of_lemma, lemmas))
            runs = (" ".join(keys[start:end]) for start, end in combinations(range(len(keys) + 1), 2))
            held = {
                *map(self._lemma_nodes.__getitem__, lemmas),
                *map(self._terms.nodes.get, runs, repeat(-1)),
            }
            node = self.lexicon.index(term)
            found.setdefault(node, []).extend(sorted(held - {-1, node}))
        return found

    def present(self, nodes: NDArray[np.int32]) -> list[int]:
        """What a text with these nodes does not lack."""
        distinct = set(nodes.tolist())
        return [*distinct, *(word for term in distinct & self.within.keys() for word in self.within[term])]
