import numpy as np
from numpy.typing import NDArray

_Ints = NDArray[np.int32]

def scan(text: bytes | bytearray, elides: bool) -> tuple[NDArray[np.int64], _Ints, _Ints, _Ints, _Ints]: ...
