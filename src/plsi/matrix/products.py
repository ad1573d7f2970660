"""SciPy's product of a sparse and a dense matrix, on threads."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import divide
from plsi.runtime.threads import in_parallel

_AT_ONCE = 1 << 15  # non-zeros


def product(matrix: Any, dense: NDArray[Any], n_threads: int) -> NDArray[Any]:
    """`matrix @ dense`, bit for bit."""
    matrix, dense = matrix.tocsr(), np.ascontiguousarray(dense)
    result = np.empty((matrix.shape[0], dense.shape[1]), np.result_type(matrix.dtype, dense.dtype))

    def fill(bounds: tuple[int, int]) -> None:
        result[slice(*bounds)] = matrix[slice(*bounds)] @ dense

    list(in_parallel(fill, pairwise(divide(matrix.indptr, 1 + matrix.nnz // _AT_ONCE)), n_threads))
    return result
