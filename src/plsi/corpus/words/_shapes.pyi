from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

class Has(IntEnum):
    LETTER = 1
    CAPITAL = 2
    SMALL = 4
    DIGIT = 8
    HYPHEN = 16
    SIGN = 32
    INNER_CAPITAL = 64
    LOOSE_END = 128

def describe(strings: list[str]) -> tuple[NDArray[np.int64], NDArray[np.uint8], NDArray[np.int32]]: ...
def hash_parts(strings: list[str], which: NDArray[np.int64], size: int) -> NDArray[np.int64]: ...
