"""How strongly each node calls up the others, by the passages that they share (docs/method/network.md)."""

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
from plsi.similarity.lists import Lists

# These were chosen on the odd pairs of WordSim-353 (the benchmark network_neighbours).
# A profile from clauses alone, or from paragraphs alone, agrees less with people's ratings.
PROFILE_PASSAGES = 15, 130
# With fewer associates from each of them, related words share too few.
PROFILE_SIZE = 120
# Without this power of an associate's rarity, words are alike for sharing general associates.
PROFILE_RARITY = 0.6
# Without this power of a word's uses in a story, one story about ships would decide the list of "ship".
STORY_POWER = 0.65
# Without this floor under a pair that only one story has, a corpus of one document would have no links.
LEAST_SUPPORT = 0.2
TINY = 1e-30


def associates(
    text: NodeText,
    passages: Passages,
    k: int,
    target_weights: NDArray[np.floating],
    n_threads: int,
    *,
    root: bool = False,
    progress: bool | None = False,
) -> Lists:
    """For each x, the `k` largest of P(y|x), or its `root`, times log2(P(y|x) / P(y)) and the weight of y.

    A pair that rests on one story is weakened, and so is a name that belongs to one document.
    """
    counts, n_nodes = passages.counts, text.n_nodes
    in_story = _windows.document_totals(counts, passages.stories)
    sources = replace(counts, data=counts.data * np.power(in_story, STORY_POWER - 1, dtype=np.float32))
    partners = sources.row_totals(n_threads).repeat(np.diff(counts.indptr))
    pairs = np.bincount(counts.indices, partners, n_nodes)

    shares, weights = np.ones((2, block_width(n_nodes)), np.float32)
    shares[:n_nodes] = np.maximum(pairs / max(pairs.sum(), TINY), TINY)
    weights[:n_nodes] = target_weights * text.generality
    by_node = sources.transposed(1)  # more threads would need sorted columns
    lists = Lists.empty(n_nodes, k)
    with progress_bar(progress, "linking", n_nodes, unit=" words") as bar:
        for rows, block in blocks(n_nodes):
            kernels.association.associations(
                by_node,
                counts,
                passages.stories,
                shares,
                weights,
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

    def unit_associates(length: int) -> Lists:
        passages = count_passages(text.stream, text.n_nodes, length)
        k, weights = min(PROFILE_SIZE, text.n_nodes), passages.rarity**PROFILE_RARITY
        ids, scores = associates(text, passages, k, weights, max(1, n_threads // n_scales), root=True)
        return Lists(ids, scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), TINY))

    # A character's profile is mostly its own name, or it would be the nearest word to "brother".
    own_weights = (1 / text.generality).astype(np.float32)
    own = Lists(np.arange(text.n_nodes, dtype=np.int32)[:, None], own_weights[:, None])
    parts = [own, *in_parallel(unit_associates, PROFILE_PASSAGES, min(n_threads, n_scales))]
    ids, scores = map(np.hstack, zip(*parts, strict=True))
    return Profiles(_unit_rows(_summed(Lists(ids, scores).matrix())), hindle=False)
