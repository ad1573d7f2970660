"""Find a text's nodes: among lemmas, or in raw text by the forms that the corpus showed."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import compress, count, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.words.phrases import Phrase, PhraseFinder
from plsi.errors import InputError
from plsi.io.storage import Archive
from plsi.lexicon import Lexicon, fold
from plsi.matrix.rows import offsets, ranges
from plsi.scripts import UNSPACED

Text = str | Iterable[str]
Located = tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int64]]  # nodes, starts and ends

_REMEMBERED = 1 << 18  # distinct strings whose look-ups are kept
_UNSPACED = re.compile(f"[{UNSPACED}]")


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


def _key(part: str) -> str:
    """Of a unit, or of the blanks between two. No form spans an empty line."""
    if part.replace("_", "").strip():
        return fold(part).replace("’", "'")
    return "\n" if part.count("\n") > 1 else " " * bool(part)


class _Keys:
    """Runs of strings, each with its node. The first node for a run stays."""

    def __init__(self, runs: Iterable[tuple[Sequence[str], int]]) -> None:
        self.numbers: dict[str, int] = {}  # from 1; any other string is 0
        nodes: dict[Phrase, int] = {}
        for keys, node in runs:
            nodes.setdefault(tuple(self.numbers.setdefault(key, len(self.numbers) + 1) for key in keys), node)
        nodes.pop((), None)
        self.finder = PhraseFinder(list(nodes), len(self.numbers) + 1)
        self.nodes = np.array(list(nodes.values()), np.int32)

    def numbered(self, keys: Iterable[str]) -> NDArray[np.int32]:
        return np.fromiter(map(self.numbers.get, keys, repeat(0)), np.int32)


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
        self._part_keys = _Memo(_key)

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
    def _terms(self) -> _Keys:
        return _Keys(
            (list(map(self._key_of_lemma, lemmas)), self.lexicon.index(term)) for term, *lemmas in self.terms
        )

    def _among_lemmas(self, text: Iterable[str]) -> Located:
        try:
            lemmas = list(text)
            nodes = np.fromiter(map(self._lemma_nodes.__getitem__, lemmas), np.int32, len(lemmas))
        except TypeError as error:
            raise InputError(f"a text is a string or a list of lemmas: {error}") from None
        terms = self._terms.finder.longest(self._terms.numbered(map(self._lemma_keys.__getitem__, lemmas)))
        ends = np.arange(len(nodes)) + 1
        nodes[ranges(terms.starts, terms.ends - terms.starts)] = -1
        nodes[terms.starts], ends[terms.starts] = self._terms.nodes[terms.ids], terms.ends
        return nodes, np.arange(len(nodes)), ends

    # Raw text

    @cached_property
    def _forms(self) -> _Keys:
        """A form outranks a node's own name."""
        lexicon = self.lexicon
        aliases = [(lexicon.find(word, aliases=False), form) for form, word in lexicon.aliases.items()]
        cased = [(node, form) for form, node in self.cased.items() if node >= 0]

        def keys(form: str) -> list[str]:
            if form.isascii() and form.isalnum():
                return [form.lower()]
            return list(filter(None, self._keys(_unit().split(form.strip()))))

        forms = [*aliases, *enumerate(lexicon.words), *cased]
        return _Keys((keys(form), node) for node, form in forms if node is not None)

    def _keys(self, parts: list[str]) -> list[str]:
        """Of blanks and units by turns. Blanks that part nothing have an empty key."""
        keys = list(map(self._part_keys.__getitem__, parts))
        if not all(map(str.isascii, parts)):
            for at in range(2, len(parts) - 1, 2):
                if "\n" in parts[at] and keys[at] == " " and _UNSPACED.match(parts[at + 1]):
                    keys[at] = ""  # a wrapped line does not cut a word of an unspaced script
        return keys

    def _in_raw_text(self, text: str) -> Located:
        parts = _unit().split(text)
        keys = self._keys(parts)
        bounds = offsets(np.fromiter(map(len, parts), np.int64, len(parts)))
        places = np.fromiter(compress(count(), keys), np.int64)
        found = self._forms.finder.longest(self._forms.numbered(filter(None, keys)))
        firsts, lasts, nodes = places[found.starts], places[found.ends - 1], self._forms.nodes[found.ids]
        if self.cased:
            singles = np.flatnonzero(firsts == lasts)
            units = map(parts.__getitem__, firsts[singles].tolist())
            nodes[singles] = np.fromiter(map(self.cased.get, units, nodes[singles].tolist()), np.int32)
        return nodes, bounds[firsts], bounds[lasts + 1]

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
            shorter = self._terms.finder.find(self._terms.numbered(map(self._key_of_lemma, lemmas)))
            held = {*map(self._lemma_nodes.__getitem__, lemmas), *self._terms.nodes[shorter.ids].tolist()}
            node = self.lexicon.index(term)
            found.setdefault(node, []).extend(sorted(held - {-1, node}))
        return found

    def present(self, nodes: NDArray[np.int32]) -> list[int]:
        """What a text with these nodes does not lack."""
        distinct = set(nodes.tolist())
        return [*distinct, *(word for term in distinct & self.within.keys() for word in self.within[term])]
