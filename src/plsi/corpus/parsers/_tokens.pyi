from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from plsi.corpus._strings import Vocabulary

_Ints = NDArray[np.int32]

def scan(text: bytes | bytearray, elides: bool) -> tuple[NDArray[np.int64], _Ints, _Ints, _Ints, _Ints]: ...
def types(
    text: bytes,
    starts: _Ints,
    ends: _Ints,
    vocabulary: Vocabulary,
    look_up: Callable[[str], str | None],
    tags: tuple[int, ...],
) -> _Ints: ...
