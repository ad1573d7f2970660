from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]

VECTOR: int

def multiply(matrix: Any, dense: _Floats, out: _Floats, n_threads: int) -> None: ...
def inner_products(a: _Floats, b: _Floats, out: _Floats, n_threads: int) -> None: ...
def eliminate(gram: NDArray[np.float64], weights: NDArray[np.float64], order: NDArray[np.int64]) -> None: ...
def transpose(
    a: _Floats, row_scale: _Floats, column_scale: _Floats, out: _Floats, n_threads: int
) -> None: ...
