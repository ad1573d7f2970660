"""Sparse matrices inside a saved thesaurus or network."""

from typing import Any

import numpy as np

from plsi.io.storage import Archive
from plsi.matrix.csr import Csr

_FIELDS = {"indptr": np.int64, "indices": np.int32, "data": np.float32}


def csr_members(matrix: Csr, name: str) -> dict[str, Any]:
    return {f"{name}/{field}": getattr(matrix, field) for field in _FIELDS}


def load_csr(archive: Archive, name: str, n_columns: int) -> Csr:
    """A matrix that is safe to index by."""
    indptr, indices, data = arrays = [archive.array(f"{name}/{field}") for field in _FIELDS]
    if not (
        [(array.dtype, array.ndim) for array in arrays] == [(dtype, 1) for dtype in _FIELDS.values()]
        and isinstance(n_columns, int)
        and indptr[0] == 0
        and indptr[-1] == len(indices) == len(data)
        and (indptr[:-1] <= indptr[1:]).all()
        and indices.view(np.uint32).max(initial=0) < n_columns < 2**31  # a negative index reads as a huge one
    ):
        raise ValueError(f"{name} is not a sparse matrix")
    return Csr(indptr, indices, data, n_columns)
