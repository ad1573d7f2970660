"""Independent random streams from one seed."""

import hashlib
from enum import Enum


class Purpose(Enum):
    ROWS = "rows"
    COLUMNS = "columns"
    SPLIT = "split"


def key(seed: int, purpose: Purpose) -> int:
    """The 64-bit key from which a kernel derives its numbers, by global row and column."""
    return int.from_bytes(hashlib.sha256(f"{purpose.value} {seed}".encode()).digest()[:8], "little")
