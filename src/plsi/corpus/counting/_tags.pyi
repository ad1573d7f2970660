import numpy as np
from numpy.typing import NDArray

_Ints = NDArray[np.int32]
_Floats = NDArray[np.float32]

def expect(
    types: _Ints,
    before: _Ints,
    after: _Ints,
    p_class: _Floats,
    p_before: _Floats,
    p_after: _Floats,
    expected: _Floats,
) -> None: ...
def retag(
    stream: _Ints,
    shapes: _Ints,
    p_class: _Floats,
    p_before: _Floats,
    p_after: _Floats,
    tagged: _Ints,
    counts: NDArray[np.int64],
) -> None: ...
