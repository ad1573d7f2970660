"""Word similarity from ordered windows: mutual information I, Dagan's csim, and the corrected sim."""

import numpy as np

from plsi.corpus.windows import offsets
from plsi.matrix.csr import Csr
from plsi.network.counting import NetworkCounts, Windows
from plsi.network.lists import Floats, block_width, only, row_of_entries
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros

# A feature that more than this share of the nodes have is cheaper to compare in full vectors.
COMMON_SHARE = 1 / 16


def information(counts: NetworkCounts, windows: Windows, n_threads: int) -> Csr:
    """The positive I of each node with each word on one side of it."""
    indptr, columns, together = windows
    totals, values = counts.frequencies, np.empty(len(together), np.float32)
    kernels.association.information(
        indptr,
        columns,
        together,
        totals[counts.nodes],
        totals,
        totals.sum(),
        counts.window - 1,
        values,
        n_threads,
    )
    return only(Csr(indptr, columns, values, len(totals)), values > 0)


class Similarity:
    """sim or csim between nodes, a block of rows at a time. A feature is a word and a side."""

    def __init__(self, counts: NetworkCounts, measure: str, n_threads: int) -> None:
        self._corrected, self._n_threads = measure == "sim", n_threads
        n_nodes, tile = len(counts.nodes), kernels.association.TILE
        sides = [information(counts, windows, n_threads) for windows in (counts.after, counts.before)]
        self._totals, self._sizes = aligned_zeros(2, block_width(n_nodes))
        self._totals[:n_nodes] = sum(side.row_totals(n_threads) for side in sides)
        self._sizes[:n_nodes] = sum(np.diff(side.indptr) for side in sides)

        sides = [side.transposed(1) for side in sides]  # more threads would need sorted columns
        degrees = np.concatenate([np.diff(side.indptr) for side in sides])
        nodes = np.concatenate([side.indices for side in sides])
        values = np.concatenate([side.data for side in sides])

        def holders(features: np.ndarray) -> Csr:
            entries = np.repeat(features, degrees)
            return Csr(offsets(degrees[features]), nodes[entries], values[entries], n_nodes)

        is_common = degrees > max(1, COMMON_SHARE * n_nodes)
        common, self._holders = holders(is_common), holders(~is_common & (degrees > 1))
        self._tiles = aligned_zeros(block_width(n_nodes) // tile, common.shape[0], tile)
        self._tiles[common.indices // tile, row_of_entries(common), common.indices % tile] = common.data
        self._common, self._rare = common.transposed(n_threads), self._holders.transposed(n_threads)

    def fill(self, first: int, block: Floats) -> None:
        kernels.association.similarities(
            self._common, self._tiles, self._rare, self._holders, self._totals, self._sizes,
            self._corrected, first, block, self._n_threads,
        )  # fmt: skip
