import numpy as np
from numpy.typing import NDArray

CLASSES: int
REACH: int

def tag(
    stream: NDArray[np.int32],
    start: int,
    end: int,
    markers: int,
    scores: NDArray[np.int16],
    has_capital: NDArray[np.bool_],
    history: NDArray[np.int16],
    classes: NDArray[np.uint8],
) -> None: ...
def tally(stream: NDArray[np.int32], classes: NDArray[np.uint8], counts: NDArray[np.int64]) -> None: ...
def translate(
    stream: NDArray[np.int32], classes: NDArray[np.uint8], table: NDArray[np.int32], out: NDArray[np.int32]
) -> None: ...
