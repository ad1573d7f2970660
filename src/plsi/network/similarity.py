"""The paper's similarity, from ordered windows: mutual information I, Dagan's csim, and the corrected sim."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.counting.windows import Counted, count_in_windows
from plsi.matrix.csr import Csr
from plsi.matrix.rows import Integers, offsets, only, row_of_entries
from plsi.network.blocks import block_width, blocks, keep_largest
from plsi.network.text import NodeText
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros
from plsi.runtime.progress import progress_bar
from plsi.similarity.lists import Lists

# A feature that more than this share of the nodes have is cheaper to compare in full vectors.
COMMON_SHARE = 1 / 16


class Windows(NamedTuple):
    reach: int  # tokens on one side
    after: Counted  # f(node, word)
    before: Counted  # f(word, node)


def suitable_cutoff(uses: Integers) -> int:
    """A cut-off that leaves the median node enough entries: 2 if it is seen 64 times, and 40 at 25,600."""
    return max(0, round(np.sqrt(np.median(uses)) / 4 - 0.01))


def count_windows(text: NodeText, window: int, cutoff: int, n_threads: int) -> Windows:
    reach = window - 1
    sides = [(0, reach, cutoff), (reach, 0, cutoff)]
    after, before = count_in_windows(text.stream, text.frequencies, np.arange(text.n_nodes), sides, n_threads)
    return Windows(reach, after, before)


def information(text: NodeText, windows: Windows, n_threads: int) -> list[Csr]:
    """The positive I(node, word), and the positive I(word, node); both have a row for each node."""
    totals, sides = text.frequencies, []
    for indptr, columns, together in (windows.after, windows.before):
        values = np.empty(len(together), np.float32)
        kernels.association.information(
            indptr, columns, together, totals, totals.sum(), windows.reach, values, n_threads
        )
        sides.append(only(Csr(indptr, columns, values, len(totals)), values > 0))
    return sides


def _holders(sides: list[Csr], n_nodes: int) -> tuple[Csr, Csr]:
    """The nodes that have each common feature, and each rare one. A feature is a word and a side."""
    sides = [side.transposed(1) for side in sides]  # more threads would need sorted columns
    degrees = np.concatenate([np.diff(side.indptr) for side in sides])
    nodes = np.concatenate([side.indices for side in sides])
    values = np.concatenate([side.data for side in sides])

    def of(features: NDArray[np.bool_]) -> Csr:
        entries = np.repeat(features, degrees)
        return Csr(offsets(degrees[features]), nodes[entries], values[entries], n_nodes)

    is_common = degrees > max(1, COMMON_SHARE * n_nodes)
    return of(is_common), of(~is_common & (degrees > 1))


def most_similar(
    text: NodeText,
    windows: Windows,
    measure: str,
    k: int,
    n_threads: int,
    progress: bool | None = False,
) -> Lists:
    """Each node's `k` nearest others by "sim" or "csim"."""
    n_nodes, tile = text.n_nodes, kernels.association.TILE
    sides = information(text, windows, n_threads)
    totals, sizes = aligned_zeros(2, block_width(n_nodes))
    totals[:n_nodes] = sum(side.row_totals(n_threads) for side in sides)
    sizes[:n_nodes] = sum(np.diff(side.indptr) for side in sides)
    common, holders = _holders(sides, n_nodes)
    del sides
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
