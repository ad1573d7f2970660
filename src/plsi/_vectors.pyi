import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr

_Floats = NDArray[np.float32]
_Ids = NDArray[np.int32]

def compare(
    vectors: _Floats, wanted: _Ids, known: _Ids, onward: _Ids, ids: _Ids, cosines: _Floats, n_threads: int
) -> None: ...
def move(vectors: _Floats, pulls: Csr, pulled: Csr, rate: float, out: _Floats, n_threads: int) -> None: ...
def decimals(vector: _Floats) -> str: ...
