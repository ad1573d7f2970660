import numpy as np
from numpy.typing import NDArray

def match(
    words: NDArray[np.int32],
    first_edge: NDArray[np.int64],
    edge_word: NDArray[np.int32],
    phrase_of_node: NDArray[np.int32],
    longest: bool,
    room: int,
) -> tuple[NDArray[np.int64], int]: ...
