"""The nodes that the user names: a list of words, and a mapping of words to nodes."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.words.headwords import Headwords
from plsi.corpus.words.words import Words
from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.tables import Column, read_table
from plsi.io.word_lists import read_words
from plsi.lexicon import fold
from plsi.matrix.rows import commonest

WordList = StrPath | Iterable[str]
NodeMapping = StrPath | Mapping[str, str]


def read_mapping(mapping: NodeMapping, encoding: str | None = None) -> dict[str, str]:
    """From each word to its node, through any chain of words that are themselves mapped."""
    if isinstance(mapping, str | os.PathLike):
        table = read_table(mapping, [Column("word", ("from",)), Column("node", ("to",))], encoding)
        rows = [(row["word"], row["node"], f"{mapping}, line {row.line:,}") for row in table]
    elif isinstance(mapping, Mapping) and all(isinstance(one, str) for one in (*mapping, *mapping.values())):
        rows = [(word, node, "the mapping") for word, node in mapping.items()]
    else:
        raise InputError("the mapping must be a file, or a dict from words to words")
    rows = [(word, node, place) for word, node, place in rows if fold(word) != fold(node)]
    nodes: dict[str, str] = {}
    for word, node, place in rows:
        earlier = nodes.setdefault(fold(word), node)
        if fold(earlier) != fold(node):
            raise InputError(f"{place}: {word!r} is mapped to both {earlier!r} and {node!r}")
    for word, _, place in rows:
        chain, node = set(), word
        while fold(node) in nodes:
            if fold(node) in chain:
                raise InputError(f"{place}: {word!r} is mapped in a circle, through {node!r}")
            chain.add(fold(node))
            node = nodes[fold(node)]
        nodes.update(dict.fromkeys(chain, node))
    return {word: nodes[fold(word)] for word, _, _ in rows}


@dataclass(frozen=True)
class Naming:
    words: list[str] | None = None  # the only nodes
    terms: list[str] = field(default_factory=list)  # nodes beside the commonest
    mapping: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(
        cls,
        words: WordList | None,
        term_list: WordList | None,
        mapping: NodeMapping | None,
        encoding: str | None,
    ) -> "Naming":
        return cls(
            None if words is None else read_words(words, encoding),
            [] if term_list is None else read_words(term_list, encoding),
            {} if mapping is None else read_mapping(mapping, encoding),
        )

    @cached_property
    def node_of(self) -> dict[str, str]:
        """For each word that is named, folded, its node as the user first spelt it."""
        targets = {fold(word): node for word, node in self.mapping.items()}
        listed = [word for word in self.words or () if fold(word) not in targets]
        nodes = {fold(node): node for node in reversed([*listed, *self.mapping.values()])}
        return nodes | {word: nodes[fold(node)] for word, node in targets.items()}

    def node(self, word: str) -> str:
        return self.node_of.get(fold(word), word)

    def _merged(self, spellings: list[str]) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct nodes, and the place of each of `spellings` among them."""
        # Where the corpus has both "US" and "us", to name one of them is to leave the other alone.
        exact = {*(self.words or ()), *self.mapping, *self.mapping.values()}.intersection(spellings)
        settled = set(map(fold, exact))

        def node(spelling: str) -> str:
            is_settled = fold(spelling) in settled and spelling not in self.mapping
            return spelling if is_settled else self.node(spelling)

        places: dict[str, int] = {}
        nodes = map(node, spellings) if self.node_of else spellings
        place = [places.setdefault(one, len(places)) for one in nodes]
        return list(places), np.array(place, np.int32)

    def rename_words(self, words: Words) -> Words:
        """Before nodes are chosen, so that words count together."""
        if not self.node_of:
            return words
        spellings, place = self._merged(words.spellings)
        _, commonest_member = np.unique(place, return_index=True)
        return replace(
            words,
            spellings=spellings,
            counts=np.bincount(place, words.counts).astype(np.int64),
            of_type=place[words.of_type],
            string=words.string[commonest_member],
        )

    def rename_terms(self, headwords: Headwords) -> Headwords:
        """Headwords that are spelt alike become one too. The commonest come first."""
        spellings, place = self._merged(headwords.spellings)
        counts = np.bincount(place, headwords.counts).astype(np.int64)
        of_type = np.append(place, np.int32(-1))[headwords.of_type]
        of_term = place[headwords.of_term]
        merged = replace(headwords, spellings=spellings, counts=counts, of_type=of_type, of_term=of_term)
        return merged.take(commonest(counts + 1, spellings))
