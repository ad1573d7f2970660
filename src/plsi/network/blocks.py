"""Work through a nodes x nodes matrix a block of rows at a time: the whole is never held."""

from collections.abc import Iterator

from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros
from plsi.similarity.lists import Floats, Lists

_FEWEST_ROWS, _BLOCK_ROWS, _BLOCK_SIZE = 16, 256, 1 << 23
_SHORT_LIST = 8  # A longer heap is slow unless most entries are ruled out first.


def block_width(n_nodes: int) -> int:
    return n_nodes + -n_nodes % kernels.association.TILE


def blocks(n_nodes: int) -> Iterator[tuple[slice, Floats]]:
    """Runs of rows, which share one buffer."""
    width = block_width(n_nodes)
    n_rows = min(n_nodes, _BLOCK_ROWS, max(_FEWEST_ROWS, _BLOCK_SIZE // width))
    buffer = aligned_zeros(n_rows, width)
    for first in range(0, n_nodes, len(buffer)):
        block = buffer[: n_nodes - first]
        yield slice(first, first + len(block)), block


def keep_largest(lists: Lists, rows: slice, block: Floats, n_threads: int) -> None:
    """Fill those `rows` of the lists from a block, which is used up."""
    n = lists.ids.shape[1]
    if n > _SHORT_LIST:
        kernels.association.shortlist(block, n, n_threads)
    lists.ids[rows], lists.scores[rows] = Lists.largest(block, n, n_threads)
