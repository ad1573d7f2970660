import numpy as np
from numpy.typing import NDArray

def lower_for_shared(
    indptr: NDArray[np.int64],
    contexts: NDArray[np.int64],
    strengths: NDArray[np.float32],
    n_contexts: int,
    neighbours: NDArray[np.int32],
    turns: NDArray[np.float32],
) -> None: ...
