from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Labels = NDArray[np.int32]

def count(texts: Any, labels: _Labels, counts: _Floats) -> None: ...
def sweep(
    texts: Any,
    bias: _Floats | None,
    labels: _Labels,
    counts: _Floats,
    logs: _Floats,
    totals: NDArray[np.float64],
    sizes: NDArray[np.int64],
    smoothing: _Floats,
    size_power: float,
    temperature: float,
    key: int,
) -> None: ...
def merge(counts: _Floats, k: int, wanted: int, n_fixed: int) -> _Labels: ...
def predict(texts: Any, mixtures: _Floats, table: _Floats, out: _Floats) -> None: ...
