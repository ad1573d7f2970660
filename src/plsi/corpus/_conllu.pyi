from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

class BadLine(Exception): ...

class Scanner:
    def __init__(
        self, describe: Callable[[str], tuple[int, int, int, int]], relate: Callable[[str], tuple[int]]
    ) -> None: ...
    def scan(
        self, data: bytes
    ) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int64], int, list[tuple[int, str]], int]: ...
