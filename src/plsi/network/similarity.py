"""The paper's similarity, from ordered windows: mutual information I, Dagan's csim, and the corrected sim."""

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.counting.windows import count_in_windows
from plsi.errors import InputError
from plsi.matrix.csr import Csr
from plsi.matrix.rows import Integers, offsets, only, row_of_entries
from plsi.network.blocks import block_width, blocks, keep_largest
from plsi.network.text import NodeText
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros
from plsi.runtime.progress import progress_bar
from plsi.similarity.lists import Lists

# A feature that more than this share of the nodes have is cheaper to compare in full vectors.
DENSE_SHARE = 1 / 16
# Words with fewer features than this have little but function words to be compared by.
FEWEST_FEATURES = 50


def suitable_cutoff(uses: Integers) -> int:
    """A cut-off that leaves the median node enough entries: 2 if it is seen 64 times, and 40 at 25,600."""
    return max(0, round(np.sqrt(np.median(uses)) / 4 - 0.01))


def information(text: NodeText, window: int, cutoff: int, n_threads: int) -> list[Csr]:
    """The positive I(node, word), and the positive I(word, node); both have a row for each node."""
    reach, totals, sides = window - 1, text.frequencies, []
    windows = [(0, reach, cutoff), (reach, 0, cutoff)]
    counted = count_in_windows(text.stream, totals, np.arange(text.n_nodes), windows, n_threads)
    for indptr, columns, together in counted:
        values = np.empty(len(together), np.float32)
        kernels.association.information(
            indptr, columns, together, totals, totals.sum(), reach, values, n_threads
        )
        sides.append(only(Csr(indptr, columns, values, len(totals)), values > 0))
    return sides


def _n_features(sides: list[Csr]) -> Integers:
    """How many positive I each node has. A feature is a word and a side."""
    return np.diff(sides[0].indptr) + np.diff(sides[1].indptr)


def checked_information(text: NodeText, window: int, cutoff: int, n_threads: int) -> list[Csr]:
    """`information`, unless the cut-off leaves too little of it, and a lower one would leave far more."""
    sides, suitable = information(text, window, cutoff, n_threads), suitable_cutoff(text.uses)
    left = np.median(_n_features(sides))
    if cutoff > suitable and left < FEWEST_FEATURES:
        possible = np.median(_n_features(information(text, window, suitable, n_threads)))
        if possible > 4 * left:
            raise InputError(
                f"a cut-off of {cutoff:,} leaves too few links here: a typical word keeps {left:,.0f} "
                f"of the words seen near it, so all would look alike; say --cutoff {suitable} "
                f"(cutoff={suitable}), which keeps {possible:,.0f}"
            )
    return sides


def _holders(sides: list[Csr], n_nodes: int) -> tuple[Csr, Csr]:
    """The nodes that have each common feature, and each rare one."""
    sides = [side.transposed(1) for side in sides]  # more threads would need sorted columns
    degrees = np.concatenate([np.diff(side.indptr) for side in sides])
    nodes = np.concatenate([side.indices for side in sides])
    values = np.concatenate([side.data for side in sides])

    def of(features: NDArray[np.bool_]) -> Csr:
        entries = np.repeat(features, degrees)
        return Csr(offsets(degrees[features]), nodes[entries], values[entries], n_nodes)

    is_common = degrees > max(1, DENSE_SHARE * n_nodes)
    return of(is_common), of(~is_common & (degrees > 1))


def most_similar(
    sides: list[Csr], measure: str, k: int, n_threads: int, progress: bool | None = False
) -> Lists:
    """Each node's `k` nearest others by "sim" or "csim", from its `information`."""
    n_nodes, tile = sides[0].shape[0], kernels.association.TILE
    totals, sizes = aligned_zeros(2, block_width(n_nodes))
    totals[:n_nodes] = sum(side.row_totals(n_threads) for side in sides)
    sizes[:n_nodes] = _n_features(sides)
    common, holders = _holders(sides, n_nodes)
    tiles = aligned_zeros(block_width(n_nodes) // tile, common.shape[0], tile)
    tile_of_node, place_in_tile = np.divmod(common.indices, tile)
    tiles[tile_of_node, row_of_entries(common), place_in_tile] = common.data
    features = common.transposed(n_threads), tiles, holders.transposed(n_threads), holders
    nearest = Lists.empty(n_nodes, k)
    with progress_bar(progress, "comparing", n_nodes, unit=" words") as bar:
        for rows, block in blocks(n_nodes):
            kernels.association.similarities(
                *features, totals, sizes, measure == "sim", rows.start, block, n_threads
            )
            keep_largest(nearest, rows, block, n_threads)
            bar.update(len(block))
    return nearest
