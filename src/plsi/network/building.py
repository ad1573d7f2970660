"""Assemble a network from a corpus's counts, or from links that come from elsewhere."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from inspect import signature
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from plsi.corpus import UPOS, Corpus
from plsi.errors import InputError, whole_number
from plsi.io.files import StrPath
from plsi.lexicon import Lexicon
from plsi.matrix.convert import as_csr
from plsi.matrix.csr import Csr
from plsi.network.counting import NetworkCounts, count_network
from plsi.network.mixing import SIM_LINKS, energies, mixed_links
from plsi.network.network import Network
from plsi.network.similarity import most_similar
from plsi.network.tokens import read_tokens
from plsi.network.vocabulary import choose_nodes, read_mapping, read_words
from plsi.network.weights import ALPHA, Gain, Weights, checked_activation
from plsi.runtime.memory import require_memory
from plsi.similarity.lists import Lists, only, row_of_entries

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


def _top(lists: Lists, k: int) -> Lists:
    return Lists(np.ascontiguousarray(lists.ids[:, :k]), np.ascontiguousarray(lists.scores[:, :k]))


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
        weights = Weights.of(_mutual(_top(similar, k)), alpha, gain, n_threads)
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
    return Network(counts.lexicon, _top(similar, options.neighbours), weights, meta, frequencies)


def count_corpus(
    corpus: Corpus,
    options: Options,
    n_threads: int,
    words: StrPath | Iterable[str] | None = None,
    mapping: StrPath | Mapping[str, str] | None = None,
) -> NetworkCounts:
    encoding = next(filter(None, (source.encoding for source in corpus.sources)), None)
    listed = None if words is None else read_words(words, encoding)
    folds = {} if mapping is None else read_mapping(mapping, encoding)
    tokens = read_tokens(corpus, options.pos)
    nodes, lexicon = choose_nodes(tokens, options.nodes or (NODES if listed is None else None), listed, folds)
    return count_network(tokens, nodes, lexicon, options.window, options.cutoff, n_threads)


def split_options(given: Mapping[str, Any]) -> tuple[Options, dict[str, Any]]:
    """The network's own options, and those that say how to read the corpus."""
    own = [field.name for field in fields(Options)]
    reading = {name: value for name, value in given.items() if name not in own}
    for name in reading.keys() - signature(Corpus).parameters.keys():
        raise InputError(f"a network has no option {name}; it has words, mapping, {', '.join(own)}")
    return Options(**{name: value for name, value in given.items() if name in own}), reading


def from_matrix(
    matrix: Any, labels: Sequence[str], alpha: float, gain: float | None, n_threads: int
) -> Network:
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
    return Network(lexicon, Lists.of(outgoing, min(NEIGHBOURS, len(lexicon))), weights, meta)


class HasNeighbours(Protocol):
    """What a network takes from a thesaurus."""

    lexicon: Lexicon
    meta: dict[str, Any]

    def neighbours(self, n: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]: ...


def from_neighbours(
    source: HasNeighbours, n: int, alpha: float, gain: float | None, n_threads: int
) -> Network:
    similar = Lists(*source.neighbours(min(len(source.lexicon), max(n, NEIGHBOURS))))
    links = _mutual(_top(similar, n))
    if gain is not None:
        # Divided by the roots of both ends' totals, or the densest cluster alone would set the scale.
        roots = np.sqrt(links.row_totals(n_threads))
        links = replace(
            links, data=(links.data / roots[row_of_entries(links)] / roots[links.indices]).astype(np.float32)
        )
    meta = {"source": "thesaurus", "parameters": {"links": n, "alpha": alpha, "gain": gain}}
    meta |= {"corpus": source.meta["corpus"]} if "corpus" in source.meta else {}
    return Network(source.lexicon, similar, Weights.of(links, alpha, gain, n_threads), meta)
