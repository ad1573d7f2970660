"""`plsi.split`: hold tokens out of a matrix of counts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.errors import InputError, real_number, whole_number
from plsi.matrix.csr import Csr
from plsi.matrix.labelled import as_labelled
from plsi.model.seeds import Purpose, key
from plsi.runtime.threads import resolve_threads


def split(X: Any, share: float = 0.1, *, seed: int = 0) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Hold out a share of the tokens at random, to compare fits by how well they predict them.

    A count of 3 is three tokens, and each is held out or kept by itself. If the values are weights and not
    whole numbers, as in tf-idf, a token is a typical small weight of its row.

    Args:
        X: the counts, in any form that `plsi.fit` takes.
        share: the probability that a token is held out, between 0 and 1.
        seed: decides which tokens those are.

    Returns:
        The kept counts and the held-out counts. They are SciPy arrays of the shape of `X`, and add up to it.

    Example:
        >>> X = [[30, 10, 0, 0], [20, 20, 0, 0], [0, 0, 10, 40]]
        >>> kept, held = plsi.split(X, 0.1)
        >>> (kept + held).toarray().tolist() == X
        True
        >>> plsi.fit(kept, 2).perplexity(held) < plsi.fit(kept, 1).perplexity(held)
        True
    """
    share = real_number("share", share, 0)
    if not 0 < share < 1:
        raise InputError(f"share must be more than 0 and less than 1, not {share:g}")
    stream, n_threads = key(whole_number("seed", seed, 0), Purpose.HOLDOUT), resolve_threads(None)
    counts = as_labelled(X, n_threads=n_threads).counts
    values: NDArray[Any] = counts.data
    kept: NDArray[Any]
    if (np.rint(values) == values).all() and values.max(initial=0) < 2**53:
        values = values.astype(np.int64)
        kept = np.random.default_rng(stream).binomial(values, 1 - share)
    else:
        kept = counts.split(share, stream, 0, n_threads)[0].data
    return _with_values(counts, kept), _with_values(counts, values - kept)


def _with_values(counts: Csr, values: NDArray[Any]) -> sparse.csr_array:
    matrix = sparse.csr_array((values, counts.indices, counts.indptr), counts.shape, copy=True)
    matrix.eliminate_zeros()
    return matrix
