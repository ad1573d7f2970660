"""Find a text's nodes: among lemmas, or in raw text by the forms that the corpus showed."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.lexicon import Lexicon, fold
from plsi.scripts import UNSPACED

Text = str | Iterable[str]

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
    """What stands for the blanks before `unit`. A wrapped line does not cut a word of an unspaced script."""
    return " " if gap and not ("\n" in gap and re.match(f"[{UNSPACED}]", unit)) else ""


class NodeFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._lemmas, self._keys = _Memo(self._node_of_lemma), _Memo(_key)

    def __reduce__(self) -> tuple[type, tuple[Lexicon]]:
        return NodeFinder, (self._lexicon,)

    def _node_of_lemma(self, lemma: object) -> int:
        if not isinstance(lemma, str):
            raise TypeError(f"it holds {lemma!r:.40}")
        lexicon = self._lexicon
        node = lexicon.find(lemma, aliases=False)
        # A form passes for its lemma, unless it is a lemma of the corpus in its own right.
        if node is None and (alias := lexicon.find(lemma)) is not None and lemma.lower() not in lexicon.rare:
            node = alias
        return -1 if node is None else node

    @cached_property
    def _forms(self) -> tuple[dict[str, int], set[str]]:
        """The node of each form, and what longer forms begin with. A form outranks a node's own name."""
        lexicon, nodes, beginnings = self._lexicon, {}, set()
        aliases = [(lexicon.find(word, aliases=False), form) for form, word in lexicon.aliases.items()]
        for node, form in reversed([*aliases, *enumerate(lexicon.words)]):
            key, parts = "", ["", form] if form.isascii() and form.isalnum() else _unit().split(form)
            for gap, unit in zip(parts[::2], parts[1::2], strict=False):
                beginnings.add(key)
                key += (_joint(gap, unit) if key else "") + _key(unit)
            if node is not None:
                nodes[key] = node
        return nodes, beginnings

    def _in_raw_text(self, text: str) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int64]]:
        """Take the longest known form at each unit."""
        node_of, beginnings = self._forms
        parts = _unit().split(text)  # blanks and units by turns
        bounds = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))
        starts, ends = bounds[:-1:2], bounds[1::2].copy()
        keys = list(map(self._keys.__getitem__, parts[1::2]))
        nodes = np.array([node_of.get(key, -1) for key in keys], np.int32)
        taken = 0
        for first in [i for i, key in enumerate(keys) if key in beginnings]:
            last, key = first, keys[first]
            if first < taken:
                continue
            while key in beginnings and (last := last + 1) < len(keys):
                key += _joint(parts[2 * last], keys[last]) + keys[last]
                if key in node_of:
                    nodes[first], ends[first], taken = node_of[key], ends[last], last + 1
                    nodes[first + 1 : taken] = -1
        return nodes, starts, ends

    def locate(self, text: Text) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int64]]:
        """The nodes of `text`, with the start and the end of each."""
        if isinstance(text, str):
            nodes, starts, ends = self._in_raw_text(text)
            known = np.flatnonzero(nodes >= 0)
            return nodes[known], starts[known], ends[known]
        try:
            nodes = np.fromiter(map(self._lemmas.__getitem__, text), np.int32)
        except TypeError as error:
            raise InputError(f"a text is a string or a list of lemmas: {error}") from None
        known = np.flatnonzero(nodes >= 0)
        return nodes[known], known, known + 1
