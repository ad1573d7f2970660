"""Independent random streams from one seed."""

import hashlib
from enum import Enum

import numpy as np
from numpy.typing import NDArray


class Purpose(Enum):
    ROWS = "rows"
    COLUMNS = "columns"
    SPLIT = "split"
    HOLDOUT = "holdout"
    START = "start"
    SAMPLE = "sample"
    SPECTRUM = "spectrum"


def key(seed: int, purpose: Purpose) -> int:
    """The 64-bit key from which a kernel derives its numbers, by global row and column."""
    return int.from_bytes(hashlib.sha256(f"{purpose.value} {seed}".encode()).digest()[:8], "little")


def spread(seed: int, purpose: Purpose, first: int, n: int) -> NDArray[np.float64]:
    """For the items from `first` on, numbers that fill [0, 1) evenly: the golden ratio's multiples."""
    return (np.arange(first, first + n) * 0.6180339887498949 + key(seed, purpose) / 2**64) % 1


def scattered(numbers: NDArray[np.int64]) -> NDArray[np.int64]:
    """A hash of each, under 2^32."""
    mixed = numbers.view(np.uint64)
    for _ in range(2):
        mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return (mixed >> np.uint64(32)).view(np.int64)
