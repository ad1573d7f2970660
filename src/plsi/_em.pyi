from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Doubles = NDArray[np.float64]
_Bounds = NDArray[np.int64]

VECTOR: int

def sweep_long(
    matrix: Any,
    k: int,
    own: _Floats,
    other: _Floats,
    scale: _Floats,
    totals: _Doubles,
    scoring: bool,
    expected: _Floats,
    segments: _Bounds,
    bounds: _Bounds,
    objectives: _Doubles,
    n_threads: int,
) -> None: ...
def sweep(
    matrix: Any,
    k: int,
    own: _Floats,
    other: _Floats,
    scale: _Floats,
    totals: _Doubles,
    scoring: bool,
    expected: _Floats,
    long_from: int,
    slots: _Bounds,
    out: _Floats,
    velocity: _Floats | None,
    step: Any,
    bounds: _Bounds,
    sums: _Doubles,
    n_threads: int,
) -> None: ...
def fold_in(
    matrix: Any,
    k: int,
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
def predict(
    matrix: Any,
    k: int,
    own: _Floats,
    other: _Floats,
    scale: _Floats,
    out: _Floats,
    bounds: _Bounds,
    n_threads: int,
) -> None: ...
def calibrate(
    matrix: Any,
    k: int,
    own: _Floats,
    other: _Floats,
    p_z: _Floats,
    log_p_z: _Floats,
    beta: float,
    out: _Floats,
    bounds: _Bounds,
    n_threads: int,
) -> None: ...
def temper(
    source: _Floats,
    target: _Floats,
    k: int,
    old_beta: float,
    beta: float,
    totals: _Doubles,
    bounds: _Bounds,
    sums: _Doubles,
    n_threads: int,
) -> None: ...
def convert(source: _Floats, target: _Floats, k: int) -> None: ...
def randomise(factor: _Floats, k: int, key: int, first: int, bounds: _Bounds, n_threads: int) -> None: ...
def classify(
    factor: _Floats, k: int, classes: _Bounds, doubt: _Floats, bounds: _Bounds, n_threads: int
) -> None: ...
