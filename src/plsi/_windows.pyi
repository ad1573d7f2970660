import numpy as np
from numpy.typing import NDArray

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
    node_of: NDArray[np.int32],
    passages: NDArray[np.int64],
    last_seen: NDArray[np.int64],
    indptr: NDArray[np.int64],
    nodes: NDArray[np.int32],
    counts: NDArray[np.float32],
    first_at: NDArray[np.int64],
) -> None: ...
