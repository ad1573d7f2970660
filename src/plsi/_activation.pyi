import numpy as np
from numpy.typing import NDArray

class Update:
    def __init__(
        self,
        indptr: NDArray[np.int64],
        indices: NDArray[np.int32],
        data: NDArray[np.float32],
        dense: NDArray[np.float32] | None,
        energy: NDArray[np.float32],
        alpha: float,
    ) -> None: ...
    def steps(self, nodes: NDArray[np.int32], states: NDArray[np.float32], n_threads: int) -> None: ...
    def means(
        self,
        nodes: NDArray[np.int32],
        spans: NDArray[np.int64],
        depth: int,
        settle: bool,
        out: NDArray[np.float32],
        n_threads: int,
    ) -> None: ...
