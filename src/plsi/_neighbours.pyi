import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Ids = NDArray[np.int32]
_Positions = NDArray[np.int64]

def select(block: _Floats, ids: _Ids, scores: _Floats, n_threads: int) -> None: ...
def select_entries(
    indptr: _Positions, values: _Floats, places: _Ids, scores: _Floats, n_threads: int
) -> None: ...

class Dense:
    def __init__(
        self,
        vectors: _Floats,
        k: int,
        rates: NDArray[np.float64],
        form: int,
        alpha: float,
        floor: float,
        slope: float,
        merge: int,
    ) -> None: ...
    def measures(self, first: _Positions, second: _Positions, run: int, out: NDArray[np.float64]) -> None: ...
    def pairs(self, first: _Positions, second: _Positions, out: _Floats, n_threads: int) -> None: ...
    def panels(self, candidates: _Positions, n_threads: int) -> _Floats: ...
    def search(
        self,
        queries: _Positions,
        candidates: _Positions,
        panels: _Floats,
        ids: _Ids,
        scores: _Floats,
        n_threads: int,
    ) -> int: ...

def sparse_pairs(
    indptr: _Positions,
    indices: _Ids,
    values: _Floats,
    n_contexts: int,
    hindle: bool,
    first: _Positions,
    second: _Positions,
    out: _Floats,
    n_threads: int,
) -> None: ...
def sparse_block(
    indptr: _Positions,
    indices: _Ids,
    values: _Floats,
    context_indptr: _Positions,
    context_words: _Ids,
    context_values: _Floats,
    hindle: bool,
    rows: _Positions,
    out: _Floats,
    n_threads: int,
) -> None: ...
def sparse_top(
    indptr: _Positions,
    indices: _Ids,
    values: _Floats,
    context_indptr: _Positions,
    context_words: _Ids,
    context_values: _Floats,
    rows: _Positions,
    n_words: int,
    ids: _Ids,
    scores: _Floats,
    n_threads: int,
) -> None: ...
def weigh(
    indptr: _Positions,
    indices: _Ids,
    counts: _Floats,
    log_shares: _Floats,
    importance: _Floats,
    power: float,
    n_threads: int,
) -> None: ...
