"""Products and orthogonalisation, with the same bits at any thread count."""

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.model.backend import Doubles, Floats
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros

_THREAD_WORK = 1 << 20  # multiplications that pay for a thread
_RIDGE = 1e-6  # of a squared length: less is float32's rounding


def in_vectors(values: Floats, rows: int = 1) -> Floats:
    """Filled up with zeros to whole vectors, and to a multiple of `rows`."""
    (height, width), unit = values.shape, kernels.linear.VECTOR
    if not (height % rows or width % unit):
        return np.ascontiguousarray(values, np.float32)
    filled = aligned_zeros(height + -height % rows, width + -width % unit)
    filled[:height, :width] = values
    return filled


def multiply(matrix: Csr, dense: Floats, n_threads: int) -> Floats:
    """matrix @ dense, perhaps with further columns of zeros."""
    dense = in_vectors(dense)
    product = aligned_zeros(matrix.shape[0], dense.shape[1])
    n_threads = min(n_threads, 1 + matrix.nnz * dense.shape[1] // _THREAD_WORK)
    kernels.linear.multiply(matrix, dense, product, n_threads)
    return product


def inner_products(a: Floats, b: Floats, n_threads: int) -> Floats:
    """a @ b.T"""
    filled = in_vectors(b, 4)
    products = np.empty((len(a), len(filled)), np.float32)
    n_threads = min(n_threads, 1 + len(a) * b.size // _THREAD_WORK)
    kernels.linear.inner_products(in_vectors(a), filled, products, n_threads)
    return products[:, : len(b)]


def transposed(values: Floats, row_scale: Doubles, column_scale: Doubles, n_threads: int) -> Floats:
    """(row_scale[:, None] * values * column_scale).T"""
    result = np.empty(values.shape[::-1], np.float32)
    scales = row_scale.astype(np.float32), column_scale.astype(np.float32)
    kernels.linear.transpose(values, *scales, result, min(n_threads, 1 + 8 * values.size // _THREAD_WORK))
    return result


def unit_rows(vectors: Floats) -> Floats:
    return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + np.float32(1e-30))[:, None]


def _gram(vectors: Floats, n_threads: int) -> Doubles:
    gram = inner_products(vectors, vectors, n_threads).astype(np.float64)
    return gram + _RIDGE * np.diag(gram.diagonal())


def whitener(points: Floats, n_threads: int) -> Floats:
    """The W for which points @ W.T has orthonormal columns."""
    size = points.shape[1]
    both = np.hstack([_gram(np.ascontiguousarray(points.T), n_threads), np.eye(size)])
    kernels.linear.eliminate(both, np.ones(size), np.empty(size, np.int64))
    return both[:, size:].astype(np.float32)


def vertices(points: Floats, weights: Doubles, n: int, n_threads: int) -> NDArray[np.int64]:
    """`n` points, each with the most weight x squared distance from the span of those before it."""
    order = np.empty(n, np.int64)
    kernels.linear.eliminate(_gram(points, n_threads), weights, order)
    return order
