from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Doubles = NDArray[np.float64]
_Bounds = NDArray[np.int64]

def sweep_long(
    matrix: Any,
    own: _Floats,
    other: _Floats,
    scale: _Floats,
    totals: _Doubles,
    out: _Floats,
    scoring: bool,
    segments: _Bounds,
    bounds: _Bounds,
    objectives: _Doubles,
    n_threads: int,
) -> None: ...
def sweep(
    matrix: Any,
    own: _Floats,
    other: _Floats,
    scale: _Floats,
    totals: _Doubles,
    out: _Floats,
    velocity: _Floats | None,
    step: Any,
    scoring: bool,
    long_from: int,
    bounds: _Bounds,
    sums: _Doubles,
    n_threads: int,
) -> None: ...
def fold_in(
    matrix: Any,
    other: _Floats,
    scale: _Floats,
    totals: _Doubles,
    own: _Floats,
    step: Any,
    max_iter: int,
    tol: float,
    bounds: _Bounds,
    n_threads: int,
) -> None: ...
def log_likelihood(
    matrix: Any,
    own: _Floats,
    other: _Floats,
    scale: _Floats,
    weights: _Doubles,
    exponent: float,
    floor: float,
    bounds: _Bounds,
    sums: _Doubles,
    n_threads: int,
) -> None: ...
def temper(
    factor: _Floats,
    k: int,
    old_beta: float,
    beta: float,
    totals: _Doubles,
    bounds: _Bounds,
    sums: _Doubles,
    n_threads: int,
) -> None: ...
def randomise(factor: _Floats, key: int, first: int, bounds: _Bounds, n_threads: int) -> None: ...
