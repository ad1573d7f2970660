"""How strongly each node calls up the others, by the passages that they share (docs/network.md)."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plsi import _windows
from plsi.matrix.csr import Csr
from plsi.matrix.rows import only, row_of_entries
from plsi.network.blocks import block_width, blocks, keep_largest
from plsi.network.neighbours import Profiles
from plsi.network.passages import Passages, count_passages
from plsi.network.text import NodeText
from plsi.runtime import kernels
from plsi.runtime.progress import progress_bar
from plsi.runtime.threads import in_parallel
from plsi.similarity.lists import Floats, Lists

# Chosen on the odd pairs of WordSim-353 (benchmarks/network/network_neighbours.py), and by reading the lists.
PROFILE_PASSAGES = 15, 130  # tokens: a clause, and a paragraph
PROFILE = 120  # associates from each
PROFILE_RARITY = 0.6  # the power of an associate's rarity in its appeal
OWN_WEIGHT = 1.5  # of a word in its profile, where the associates from each have a length of 1
STORY_POWER = 0.65  # of its uses of a word, by which a story speaks for that word
LEAST_SUPPORT = 0.2  # for a pair that only one story has
TINY = 1e-30


def strongest(
    text: NodeText,
    passages: Passages,
    k: int,
    n_threads: int,
    *,
    prominence: Floats | None = None,
    appeal: NDArray[np.floating] | float = 1,
    root: bool = False,
    progress: bool | None = False,
) -> Lists:
    """For each x, the `k` largest of P(y|x), or its `root`, times log2(P(y|x) / P(y)) and the `appeal` of y.

    As a y, an entry of the passages counts by its `prominence`, or 1. A pair that rests on one story is
    weakened, and so is a name that belongs to one document.
    """
    counts, n_nodes = passages.counts, text.n_nodes
    in_story = _windows.document_totals(counts, passages.stories)
    sources = replace(counts, data=counts.data * np.power(in_story, STORY_POWER - 1, dtype=np.float32))
    targets = replace(counts, data=np.ones(counts.nnz, np.float32) if prominence is None else prominence)
    partners = sources.row_totals(n_threads).repeat(np.diff(counts.indptr))
    pairs = np.bincount(counts.indices, targets.data * partners, n_nodes)

    shares, appeals = np.ones((2, block_width(n_nodes)), np.float32)
    shares[:n_nodes] = np.maximum(pairs / max(pairs.sum(), TINY), TINY)
    appeals[:n_nodes] = appeal * text.generality
    by_node = sources.transposed(1)  # more threads would need sorted columns
    lists = Lists.empty(n_nodes, k)
    with progress_bar(progress, "linking", n_nodes, unit=" words") as bar:
        for rows, block in blocks(n_nodes):
            kernels.association.associations(
                by_node,
                targets,
                passages.stories,
                shares,
                appeals,
                LEAST_SUPPORT,
                root,
                rows.start,
                block,
                n_threads,
            )
            keep_largest(lists, rows, block, n_threads)
            bar.update(len(block))
    return lists


def _summed(entries: Csr) -> Csr:
    """With its columns in order, and each once."""
    ordered = entries.transposed(1).transposed(1)
    cells = row_of_entries(ordered) * ordered.n_columns + ordered.indices
    is_first = np.diff(cells, prepend=-1) > 0
    sums = np.bincount(np.cumsum(is_first) - 1, ordered.data)
    return replace(only(ordered, is_first), data=sums.astype(np.float32))


def _unit_rows(matrix: Csr) -> Csr:
    lengths = np.sqrt(replace(matrix, data=matrix.data**2).row_totals(1)).astype(np.float32)
    return replace(matrix, data=matrix.data / lengths.repeat(np.diff(matrix.indptr)))


def profiles(text: NodeText, n_threads: int) -> Profiles:
    """Two words are alike if they have the same associates, and if they are each other's."""
    n_scales = len(PROFILE_PASSAGES)

    def associates(length: int) -> Lists:
        passages = count_passages(text.stream, text.n_nodes, length)
        k, appeal = min(PROFILE, text.n_nodes), passages.rarity**PROFILE_RARITY
        ids, scores = strongest(text, passages, k, max(1, n_threads // n_scales), appeal=appeal, root=True)
        return Lists(ids, scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), TINY))

    # A character's profile is mostly its own name, or it would be the nearest word to "brother".
    own_weights = (OWN_WEIGHT / text.generality).astype(np.float32)
    own = Lists(np.arange(text.n_nodes, dtype=np.int32)[:, None], own_weights[:, None])
    parts = [own, *in_parallel(associates, PROFILE_PASSAGES, min(n_threads, n_scales))]
    ids, scores = map(np.hstack, zip(*parts, strict=True))
    return Profiles(_unit_rows(_summed(Lists(ids, scores).matrix())), hindle=False)
