from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from plsi.corpus._strings import Vocabulary

class BadLine(Exception): ...

class Scanner:
    def __init__(self, vocabulary: Vocabulary, annotation: ModuleType) -> None: ...
    def scan(
        self, data: bytes
    ) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int64], int, list[tuple[int, str]], int]: ...

def spelt_out(data: bytes, offset: int) -> str | None: ...
