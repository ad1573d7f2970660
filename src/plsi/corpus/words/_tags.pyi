import numpy as np
from numpy.typing import NDArray

_Ints = NDArray[np.int32]
_Longs = NDArray[np.int64]
_Floats = NDArray[np.float32]

def draw(stream: _Ints, share: _Floats, start: int, end: int) -> _Ints: ...
def by_type(parts: list[_Ints], n_types: int) -> tuple[_Longs, _Ints]: ...
def count_shapes(starts: _Longs, beside: _Ints, shapes: _Ints, seeds: _Longs, n_shapes: int) -> _Longs: ...
def fit(
    starts: _Longs,
    beside: _Ints,
    shapes: _Ints,
    prior: _Floats,
    p_before: _Floats,
    p_after: _Floats,
    iterations: int,
    n_threads: int,
) -> _Floats: ...
def retag(
    stream: _Ints,
    is_split: NDArray[np.bool_],
    shapes: _Ints,
    p_class: _Floats,
    p_before: _Floats,
    p_after: _Floats,
    tagged: _Ints,
    n_new: int,
) -> _Longs: ...
