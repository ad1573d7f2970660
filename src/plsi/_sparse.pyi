from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Indices = NDArray[np.int32]
_Offsets = NDArray[np.int64]

def is_canonical(matrix: Any, n_columns: int, low: float, high: float, lo: int, hi: int) -> bool: ...
def sum_rows(matrix: Any, totals: NDArray[np.float64], lo: int, hi: int, n_threads: int) -> None: ...
def count_columns(matrix: Any, counts: _Offsets, lo: int, hi: int) -> None: ...
def scatter(
    matrix: Any, shares: _Offsets, cursor: _Offsets, indices: _Indices, data: _Floats, lo: int, hi: int
) -> None: ...
def fingerprint(matrix: Any, first: int, lo: int, hi: int) -> int: ...
def place(
    rows: _Indices,
    columns: _Indices,
    values: _Floats,
    cursor: _Offsets,
    ends: _Offsets,
    indices: _Indices,
    data: _Floats,
) -> None: ...
def thin(
    matrix: Any,
    key: int,
    first: int,
    share: float,
    kept: _Floats,
    n_held: _Offsets,
    lo: int,
    hi: int,
    n_threads: int,
) -> float: ...
def subtract(
    matrix: Any, kept: _Floats, to: int, indices: _Indices, data: _Floats, lo: int, hi: int
) -> None: ...
