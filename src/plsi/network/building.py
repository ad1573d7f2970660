"""Assemble a network from a corpus's counts, or from links that come from elsewhere."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from inspect import signature
from typing import Any

import numpy as np

from plsi.corpus import UPOS, Corpus
from plsi.corpus.corpus import as_corpus
from plsi.corpus.counting.reading import read_tokens
from plsi.errors import InputError, whole_number
from plsi.io.files import StrPath
from plsi.io.word_lists import read_words
from plsi.lexicon import Lexicon
from plsi.matrix.convert import as_csr
from plsi.matrix.csr import Csr
from plsi.matrix.rows import only, row_of_entries
from plsi.network.counting import NetworkCounts, count_network
from plsi.network.mixing import SIM_LINKS, energies, mixed_links
from plsi.network.neighbours import Neighbours
from plsi.network.network import Network
from plsi.network.similarity import most_similar
from plsi.network.stream import Lemmas
from plsi.network.vocabulary import choose_nodes, read_mapping
from plsi.network.weights import ALPHA, Gain, Weights, checked_activation
from plsi.runtime.memory import require_memory
from plsi.runtime.threads import resolve_threads
from plsi.similarity.lists import Lists
from plsi.similarity.words import SimilarWords

NODES = 3000
NEIGHBOURS = 50
MAX_WINDOW = 10_000


@dataclass(frozen=True, kw_only=True)
class Options:
    """How a network is built (docs/network.md)."""

    nodes: int | None = None  # default: NODES, or the whole of a word list
    pos: Sequence[str] = ("NOUN", "PROPN", "VERB", "ADJ")  # of the content words
    window: int = 41
    cutoff: int | None = None  # default: follows the corpus
    measure: str = "sim"
    weights: str = "mixed"
    links: int | None = 80  # the strongest of each node; None keeps all
    neighbours: int = NEIGHBOURS
    alpha: float = ALPHA
    gain: Gain = "auto"

    def __post_init__(self) -> None:
        for name, low in (("nodes", 1), ("cutoff", 0), ("links", 0)):
            if getattr(self, name) is not None:
                whole_number(name, getattr(self, name), low, 2**31)
        whole_number("window", self.window, 2, MAX_WINDOW)
        whole_number("neighbours", self.neighbours, 1)
        for name, choices in (("measure", ("sim", "csim")), ("weights", ("mixed", "sim"))):
            if getattr(self, name) not in choices:
                raise InputError(f"{name} must be {' or '.join(choices)}, not {getattr(self, name)!r}")
        if not (isinstance(self.pos, list | tuple) and self.pos and all(tag in UPOS for tag in self.pos)):
            raise InputError(f"pos must list tags from {', '.join(UPOS)}, not {self.pos!r}")
        checked_activation(self.alpha, self.gain)


def _mutual(lists: Lists) -> Csr:
    """Link two nodes if either lists the other."""
    one_way = lists.matrix()
    n, rows, columns = one_way.n_columns, row_of_entries(one_way), one_way.indices.astype(np.int64)
    keys, first = np.unique(np.concatenate([rows * n + columns, columns * n + rows]), return_index=True)
    indptr = np.searchsorted(keys, np.arange(n + 1) * n)
    return Csr(indptr, (keys % n).astype(np.int32), one_way.data[first % max(1, one_way.nnz)], n)


def from_counts(
    counts: NetworkCounts,
    options: Options,
    corpus: Mapping[str, Any],
    n_threads: int,
    progress: bool | None = False,
) -> Network:
    n, frequencies = len(counts.nodes), counts.frequencies[counts.nodes]
    k = min(n - 1, n if options.links is None else options.links)
    width = min(n, max(options.neighbours, k if options.weights == "sim" else SIM_LINKS))
    require_memory(
        80 * n * max(width, k), f"a network of {n:,} nodes with {max(width, k):,} links each", "ask for fewer"
    )
    similar = most_similar(counts, counts.wide, options.measure, width, n_threads, progress)
    alpha, gain = checked_activation(options.alpha, options.gain)
    if options.weights == "sim":
        weights = Weights.of(_mutual(similar.cut(k)), alpha, gain, n_threads)
    else:
        links = mixed_links(counts, similar, k, n_threads) if k else Lists.empty(n, 0).matrix()
        weights = Weights(links, 1.0, energies(counts), alpha, gain)
    parameters = asdict(
        replace(options, nodes=n, window=counts.wide.window, cutoff=counts.wide.cutoff, gain=gain)
    )
    meta = {
        "source": "corpus",
        "parameters": parameters,
        "corpus": {**corpus, "tokens": int(counts.frequencies.sum())},
    }
    return Network(
        counts.lexicon, Neighbours(similar.cut(min(n, options.neighbours))), weights, meta, frequencies
    )


def count_corpus(
    corpus: Corpus,
    options: Options,
    n_threads: int,
    words: StrPath | Iterable[str] | None = None,
    mapping: StrPath | Mapping[str, str] | None = None,
) -> NetworkCounts:
    listed = None if words is None else read_words(words, corpus.encoding)
    folds = {} if mapping is None else read_mapping(mapping, corpus.encoding)
    read = read_tokens(corpus)
    tokens = Lemmas(read, read.strings, read.word)
    if not read.n_words:
        raise InputError(f"{corpus.sources[0].name}: holds no running text, which a network needs")
    n_nodes = options.nodes or (NODES if listed is None else None)
    tokens, nodes, lexicon = choose_nodes(tokens, options.pos, n_nodes, listed, folds)
    return count_network(tokens, nodes, lexicon, options.window, options.cutoff, n_threads)


def split_options(given: Mapping[str, Any]) -> tuple[Options, dict[str, Any]]:
    """The network's own options, and those that say how to read the corpus."""
    own = [field.name for field in fields(Options)]
    reading = {name: value for name, value in given.items() if name not in own}
    for name in reading.keys() - signature(Corpus).parameters.keys():
        raise InputError(f"a network has no option {name}; it has words, mapping, {', '.join(own)}")
    return Options(**{name: value for name, value in given.items() if name in own}), reading


def build(
    corpus: Any,
    *,
    words: StrPath | Iterable[str] | None = None,
    mapping: StrPath | Mapping[str, str] | None = None,
    n_threads: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Network:
    """Learn a network from a corpus.

    The nodes are its commonest content words, or those in `words`. `mapping` folds words into one node.
    Either may be a file. `options` are those of `Options` (`nodes`, `window`, `cutoff`, `weights`, `links`,
    `alpha`, `gain`...) or say how to read the corpus (`lang`, `parser`...).
    """
    (own, reading), n_threads = split_options(options), resolve_threads(n_threads)
    corpus = as_corpus(corpus, progress=progress, **reading)
    counts = count_corpus(corpus, own, n_threads, words, mapping)
    return from_counts(counts, own, corpus.description, n_threads, progress)


def from_matrix(matrix: Any, labels: Sequence[str], *, alpha: float = ALPHA, gain: Gain = "auto") -> Network:
    """Take matrix[i, j], sparse or dense, as the link from labels[i] to labels[j], for i other than j."""
    (alpha, gain), n_threads = checked_activation(alpha, gain), resolve_threads()
    if isinstance(labels, str | set | dict):
        raise InputError(f"the labels must be a list in the order of the rows, not a {type(labels).__name__}")
    lexicon, outgoing = Lexicon(labels), as_csr(matrix, n_threads)
    if outgoing.shape != (len(lexicon),) * 2 or not len(lexicon):
        raise InputError(
            f"{len(lexicon):,} labels need a square matrix of that side, not one of {outgoing.shape}"
        )
    outgoing = only(outgoing, outgoing.indices != row_of_entries(outgoing))
    weights = Weights.of(outgoing.transposed(n_threads), alpha, gain, n_threads)
    meta = {"source": "matrix", "parameters": {"alpha": alpha, "gain": gain}}
    return Network(lexicon, Neighbours(Lists.of(outgoing, min(NEIGHBOURS, len(lexicon)))), weights, meta)


def from_thesaurus(
    thesaurus: SimilarWords, n: int = 20, *, alpha: float = ALPHA, gain: Gain = "auto"
) -> Network:
    """Link each word of a thesaurus, both ways, with its `n` nearest neighbours."""
    (alpha, gain), n_threads = checked_activation(alpha, gain), resolve_threads()
    n = whole_number("n", n, 1)
    similar = thesaurus.neighbours(min(len(thesaurus), max(n, NEIGHBOURS)))
    links = _mutual(similar.cut(min(n, len(thesaurus))))
    if gain is not None:
        # Divided by the roots of both ends' totals, or the densest cluster alone would set the scale.
        roots = np.sqrt(links.row_totals(n_threads))
        links = replace(
            links, data=(links.data / roots[row_of_entries(links)] / roots[links.indices]).astype(np.float32)
        )
    meta = {"source": "thesaurus", "parameters": {"links": n, "alpha": alpha, "gain": gain}}
    meta |= {"corpus": thesaurus.meta["corpus"]} if "corpus" in thesaurus.meta else {}
    return Network(thesaurus.lexicon, Neighbours(similar), Weights.of(links, alpha, gain, n_threads), meta)
