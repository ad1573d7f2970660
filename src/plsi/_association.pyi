import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr

TILE: int

def information(
    indptr: NDArray[np.int64],
    columns: NDArray[np.int32],
    counts: NDArray[np.int64],
    totals: NDArray[np.int64],
    n_tokens: float,
    reach: float,
    out: NDArray[np.float32],
    n_threads: int,
) -> None: ...
def similarities(
    common: Csr,
    tiles: NDArray[np.float32],
    rare: Csr,
    holders: Csr,
    totals: NDArray[np.float32],
    sizes: NDArray[np.float32],
    corrected: bool,
    first: int,
    block: NDArray[np.float32],
    n_threads: int,
) -> None: ...
def associations(
    sources: Csr,
    targets: Csr,
    stories: NDArray[np.int64],
    shares: NDArray[np.float32],
    weights: NDArray[np.float32],
    least_support: float,
    root: bool,
    first: int,
    block: NDArray[np.float32],
    n_threads: int,
) -> None: ...
def shortlist(block: NDArray[np.float32], k: int, n_threads: int) -> None: ...
def detours(links: Csr, first: int, block: NDArray[np.float32], n_threads: int) -> None: ...
