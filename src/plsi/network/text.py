"""A corpus as a network counts it: running text whose lowest ids are the nodes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi import _windows
from plsi.corpus import Corpus
from plsi.corpus.annotation import Pos
from plsi.corpus.counting.windows import running_text, word_frequencies
from plsi.corpus.parsers.choice import BUILT_IN
from plsi.corpus.sources.source import RAW
from plsi.corpus.stream.reading import read_tokens
from plsi.corpus.stream.repeats import without_repeats
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.words.words import Words
from plsi.errors import InputError
from plsi.matrix.rows import Integers
from plsi.network.forms import finder_of
from plsi.network.naming import Naming
from plsi.network.options import Options
from plsi.network.passages import STORY, count_passages
from plsi.network.reading import NodeFinder
from plsi.network.vocabulary import choose_nodes

# A name that only one document has counts for this much, or a novel's characters would crowd every list.
CHARACTER = 0.15


def _lemmas(tokens: Tokens) -> Words:
    """The paper's words: lemmas as the parser gave them, in lower case."""
    words = Words.plain(tokens)
    return replace(words, spellings=words.strings.spell(words.strings.lower[words.string]))


@dataclass(frozen=True)
class NodeText:
    finder: NodeFinder
    stream: NDArray[np.int32]  # a term is one token, and -1 stands between documents
    frequencies: Integers  # of every id in the stream
    occurrences: Integers  # of each node, within terms too
    is_name: NDArray[np.bool_]  # of each node
    is_term: NDArray[np.bool_]
    description: dict[str, Any]  # of the corpus

    @classmethod
    def read(cls, corpus: Corpus, naming: Naming, options: Options, n_threads: int) -> "NodeText":
        tokens = read_tokens(corpus)
        if not tokens.n_words:
            raise InputError(f"{corpus.sources[0].name}: holds no running text, which a network needs")
        description = {**corpus.description, "read": corpus.report(), "tokens": tokens.n_words}
        if not options.repeats:
            tokens = without_repeats(tokens, n_threads)
        # The built-in reader's lemmas have no tags until `Words.of` has guessed them.
        is_unparsed = corpus.choice.parser == BUILT_IN and any(one.format in RAW for one in corpus.sources)
        is_plain = options.follows_paper and not is_unparsed
        words = _lemmas(tokens) if is_plain else Words.of(tokens, n_threads)
        nodes = choose_nodes(words, naming, options, n_threads)
        stream, n_ids = running_text(nodes, n_threads)
        return cls(
            finder_of(nodes, tokens.lower, {word: naming.node(word) for word in naming.mapping}),
            stream,
            word_frequencies(stream, n_ids),
            nodes.counts,
            nodes.words.share(nodes.words.tagged(Pos.PROPN))[nodes.word] > 0.5,
            np.isin(np.arange(len(nodes)), nodes.of_term),
            description | {"repeated": tokens.n_repeated},
        )

    @property
    def n_nodes(self) -> int:
        return len(self.occurrences)

    @property
    def uses(self) -> Integers:
        """How often each node stands in the stream."""
        return self.frequencies[: self.n_nodes]

    @cached_property
    def generality(self) -> NDArray[np.float64]:
        """For a name, the chance that two of its uses are in different documents. For other words, 1."""
        counts, _, documents, _ = count_passages(self.stream, self.n_nodes, STORY)
        in_document = _windows.document_totals(counts, documents)
        uses = np.bincount(counts.indices, counts.data, self.n_nodes).clip(1)
        spread = 1 - np.bincount(counts.indices, counts.data * in_document, self.n_nodes) / uses**2
        return np.where(self.is_name, spread.clip(CHARACTER), 1)
