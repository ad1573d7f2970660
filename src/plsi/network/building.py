"""Assemble a network from a corpus, or from links that come from elsewhere."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from plsi.corpus.corpus import as_corpus
from plsi.errors import InputError, whole_number
from plsi.lexicon import Lexicon
from plsi.matrix.convert import as_csr
from plsi.matrix.csr import Csr
from plsi.matrix.rows import only, row_of_entries
from plsi.network.association import PROFILE_SIZE, profiles
from plsi.network.mixing import mixed_weights
from plsi.network.naming import Naming, NodeMapping, WordList
from plsi.network.neighbours import Neighbours
from plsi.network.network import Network
from plsi.network.options import NEIGHBOURS, WINDOW, Options, split_options
from plsi.network.reading import NodeFinder
from plsi.network.similarity import checked_information, most_similar, suitable_cutoff
from plsi.network.text import NodeText
from plsi.network.weights import ALPHA, Gain, Weights, checked_activation
from plsi.runtime.memory import require_memory
from plsi.runtime.threads import resolve_threads
from plsi.similarity.lists import Lists
from plsi.similarity.scorer import Scorer
from plsi.similarity.words import SimilarWords

_BYTES_PER_LINK = 80  # A build needs so many at its peak.


def _mutual(lists: Lists) -> Csr:
    """Link two nodes if either lists the other."""
    one_way = lists.matrix()
    n, rows, columns = one_way.n_columns, row_of_entries(one_way), one_way.indices.astype(np.int64)
    both_ways = np.concatenate([rows * n + columns, columns * n + rows])
    cells, first = np.unique(both_ways, return_index=True)
    indptr = np.searchsorted(cells, np.arange(n + 1) * n)
    return Csr(indptr, (cells % n).astype(np.int32), np.tile(one_way.data, 2)[first], n)


def _nearest(scorer: Scorer, n: int, n_threads: int) -> Lists:
    everyone = np.arange(scorer.n_words)
    return (
        scorer.top(everyone, min(n, scorer.n_words), everyone, n_threads)
        if n
        else Lists.empty(len(everyone), 0)
    )


def _with_defaults(options: Options, text: NodeText) -> Options:
    """With the values that follow the corpus."""
    options = replace(options, nodes=text.n_nodes, gain=checked_activation(options.alpha, options.gain)[1])
    if not options.follows_paper:
        return options
    return replace(
        options,
        window=options.window or WINDOW,
        cutoff=suitable_cutoff(text.uses) if options.cutoff is None else options.cutoff,
        neighbours=options.neighbours or NEIGHBOURS,
    )


def _similarity(text: NodeText, options: Options, n: int, n_threads: int, progress: bool | None) -> Scorer:
    """For at least the `n` nearest of each node."""
    if options.measure is None or options.window is None or options.cutoff is None:
        return profiles(text, n_threads)
    sides = checked_information(text, options.window, options.cutoff, n_threads)
    return Neighbours(most_similar(sides, options.measure, min(n, text.n_nodes), n_threads, progress))


def from_text(text: NodeText, options: Options, n_threads: int, progress: bool | None = False) -> Network:
    options, n = _with_defaults(options, text), text.n_nodes
    alpha, gain = checked_activation(options.alpha, options.gain)
    n_links = min(n - 1, n if options.links is None else options.links)
    widest = min(n, max(options.neighbours or 2 * PROFILE_SIZE, n_links))
    job = f"a network of {n:,} nodes with {widest:,} links each"
    require_memory(_BYTES_PER_LINK * n * widest, job, "ask for fewer")

    n_similar = max(options.neighbours or 0, n_links if options.weights == "sim" else 0)
    scorer = _similarity(text, options, n_similar, n_threads, progress)
    if options.weights == "sim":
        weights = Weights.of(_mutual(_nearest(scorer, n_links, n_threads)), alpha, gain, n_threads)
    else:
        weights = mixed_weights(text, n_links, alpha, gain, n_threads, progress)
    if options.neighbours:
        scorer = Neighbours(_nearest(scorer, options.neighbours, n_threads))
    meta = {"source": "corpus", "parameters": asdict(options), "corpus": text.description}
    return Network(text.finder, scorer, weights, meta, text.occurrences)


def build(
    corpus: Any,
    *,
    words: WordList | None = None,
    term_list: WordList | None = None,
    mapping: NodeMapping | None = None,
    n_threads: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Network:
    """Learn a network from a corpus. Its nodes are the commonest content words and terms.

    Args:
        corpus: Files, folders, a table or a list of texts, as `plsi.corpus.Corpus` takes them.
        words: The only nodes, as a list or a file.
        term_list: Words and terms that are always nodes, as a list or a file.
        mapping: A dict or a table that folds each word into a node.
        n_threads: How many threads to use. None uses all the CPUs.
        progress: Whether to show progress. None shows it in a terminal.
        **options: The options of `plsi network` (`nodes`, `pos`, `terms`, `repeats`, `measure`, `window`,
            `cutoff`, `neighbours`, `weights`, `links`, `alpha`, `gain`), and those of a `Corpus`, such as
            `parser` and `lang`.

    Example:
        >>> texts = [f"The {who} sailed a ship to the harbour." for who in ("sailor", "captain", "pilot")]
        >>> texts += [f"The {who} drove a tractor to the barn." for who in ("farmer", "shepherd", "baker")]
        >>> network = plsi.Network.build(texts, parser="none", lang="en")
        >>> "harbour" in dict(network.context("A ship came in.", 4))
        True
    """
    own, reading = split_options(options)
    n_threads = resolve_threads(n_threads)
    corpus = as_corpus(corpus, progress=progress, **reading)
    naming = Naming.read(words, term_list, mapping, corpus.encoding)
    return from_text(NodeText.read(corpus, naming, own, n_threads), own, n_threads, progress)


def from_matrix(matrix: Any, labels: Sequence[str], *, alpha: float = ALPHA, gain: Gain = "auto") -> Network:
    """Make a network of links that you already have.

    matrix[i, j], sparse or dense and not negative, is the link from labels[i] to labels[j]. The diagonal is
    left out. `alpha` and `gain` are as in `with_activation`.

    Example:
        >>> network = plsi.Network.from_matrix([[0, 1], [0, 0]], ["rain", "flood"])
        >>> [word for word, _ in network.context("rain")]
        ['rain', 'flood']
    """
    alpha, gain = checked_activation(alpha, gain)
    n_threads = resolve_threads()
    if isinstance(labels, str | set | dict):
        raise InputError(f"the labels must be a list in the order of the rows, not a {type(labels).__name__}")
    lexicon, outgoing = Lexicon(labels), as_csr(matrix, n_threads)
    n = len(lexicon)
    if outgoing.shape != (n, n) or not n:
        raise InputError(f"{n:,} labels need a square matrix of that side, not one of {outgoing.shape}")
    outgoing = only(outgoing, outgoing.indices != row_of_entries(outgoing))
    similar = Neighbours(Lists.of(outgoing, min(NEIGHBOURS, n)))
    weights = Weights.of(outgoing.transposed(n_threads), alpha, gain, n_threads)
    meta = {"source": "matrix", "parameters": {"alpha": alpha, "gain": gain}}
    return Network(NodeFinder(lexicon), similar, weights, meta)


def from_thesaurus(
    thesaurus: SimilarWords, n: int = 20, *, alpha: float = ALPHA, gain: Gain = "auto"
) -> Network:
    """Link each word of a thesaurus, both ways, with its `n` nearest neighbours.

    A link is their similarity, divided by the roots of both words' totals. `alpha` and `gain` are as in
    `with_activation`.
    """
    alpha, gain = checked_activation(alpha, gain)
    n, n_threads = whole_number("n", n, 1), resolve_threads()
    similar = thesaurus.neighbours(min(len(thesaurus), max(n, NEIGHBOURS)))
    links = _mutual(similar.cut(min(n, len(thesaurus))))
    if gain is not None:
        # Divided by the roots of both ends' totals, or the densest cluster alone would set the scale.
        roots = np.sqrt(links.row_totals(n_threads))
        scaled = links.data / roots[row_of_entries(links)] / roots[links.indices]
        links = replace(links, data=scaled.astype(np.float32))
    meta = {"source": "thesaurus", "parameters": {"links": n, "alpha": alpha, "gain": gain}}
    meta |= {"corpus": thesaurus.meta["corpus"]} if "corpus" in thesaurus.meta else {}
    weights = Weights.of(links, alpha, gain, n_threads)
    return Network(NodeFinder(thesaurus.lexicon), Neighbours(similar), weights, meta)
