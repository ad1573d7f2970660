import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr

def translate(
    types: NDArray[np.int32],
    table: NDArray[np.int32],
    terms: NDArray[np.int32],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    out: NDArray[np.int32],
) -> int: ...
def tally(tokens: NDArray[np.int32], frequencies: NDArray[np.int64]) -> bool: ...
def locate(tokens: NDArray[np.int32], cursors: NDArray[np.int64], positions: NDArray[np.int64]) -> None: ...
def count(
    tokens: NDArray[np.int32],
    n_words: int,
    positions: NDArray[np.int64],
    starts: NDArray[np.int64],
    before: int,
    after: int,
    cutoff: int,
    room: int,
    n_threads: int,
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int64]]: ...
def bags(
    tokens: NDArray[np.int32],
    n_nodes: int,
    origins: NDArray[np.int64],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    farthest: int,
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32], NDArray[np.uint8]]: ...
def document_totals(bags: Csr, documents: NDArray[np.int64]) -> NDArray[np.float32]: ...
