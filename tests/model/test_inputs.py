import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import plsi
from plsi.errors import InputError
from tests.model.reference import assert_same_bits, random_start, topical

X = topical(40, 50)


def fit(counts):
    return plsi.fit(counts, 5, max_iter=6)


def untidy():
    """Each entry split in two, among explicit zeros, in reverse order."""
    indices = np.concatenate([np.r_[X[[i]].indices[::-1], X[[i]].indices, 0] for i in range(40)])
    data = np.concatenate([np.r_[X[[i]].data[::-1] - 1, np.ones(X[[i]].nnz), 0] for i in range(40)])
    return sparse.csr_array((data, indices, 2 * X.indptr + np.arange(41)), X.shape)


def with_indices(dtype):
    matrix = X.copy()
    matrix.indices, matrix.indptr = matrix.indices.astype(dtype), matrix.indptr.astype(dtype)
    return matrix


FORMS = {
    **{name: X.asformat(name) for name in ("csc", "coo", "lil", "dok", "bsr")},
    **{str(dtype): X.astype(dtype) for dtype in ("uint8", "int16", "uint64", "float32", "longdouble")},
    **{f"dense {dtype}": X.toarray().astype(dtype) for dtype in ("int8", "float16", ">f8", "object")},
    "csr_matrix": sparse.csr_matrix(X),
    "numpy matrix": sparse.csr_matrix(X).todense(),
    "fortran": np.asfortranarray(X.toarray()),
    "lists": X.toarray().tolist(),
    "int32 indices": with_indices(np.int32),
    "int64 indices": with_indices(np.int64),
    "untidy csr": untidy(),
    "untidy coo": untidy().tocoo(),
    "untidy csc": untidy().tocsc(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_bits_and_is_left_alone(form):
    counts = FORMS[form]
    arrays = [counts] if isinstance(counts, np.ndarray) else []
    if getattr(counts, "format", "") in ("csr", "csc"):
        arrays = [counts.data, counts.indices, counts.indptr]
    before = [array.copy() for array in arrays]
    for array in arrays:
        array.flags.writeable = False
    assert_same_bits(fit(counts), fit(X))
    assert all(map(np.array_equal, arrays, before))


def test_booleans_are_counts_of_one():
    assert_same_bits(fit(X > 0), fit((X > 0).astype(int)))


def test_duplicates_do_not_overflow_their_type():
    counts = sparse.coo_array((np.array([200, 200, 100], np.uint8), ([0, 0, 0], [0, 0, 1])))
    np.testing.assert_allclose(plsi.fit(counts, 1).p_col_given_z, [[0.8, 0.2]], rtol=1e-6)


@pytest.mark.parametrize("factor", [1e-12, 1e12])
def test_the_scale_of_the_counts_does_not_matter(factor):
    models = [plsi.fit(counts, 5, 0.9, max_iter=8) for counts in (X, X * factor)]
    np.testing.assert_allclose(models[0].p_col_given_z, models[1].p_col_given_z, atol=1e-5)


def test_empty_rows_and_columns():
    counts = X.toarray()
    counts[[0, 39]] = counts[:, [0, 49]] = 0
    model = plsi.fit(counts, 5)
    for empty in (*model.p_z_given_row[[0, 39]], *model.p_z_given_col[[0, 49]]):
        np.testing.assert_allclose(empty, model.p_z, rtol=1e-5)
    assert not model.p_col_given_z[:, [0, 49]].any()
    for factor in (model.p_z_given_row, model.p_col_given_z, model.p_z_given_col):
        np.testing.assert_allclose(factor.sum(axis=1), 1, rtol=1e-5)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, sparse.csc_array, sparse.coo_array])
@pytest.mark.parametrize(
    ("value", "cause"), [(-1, "negative"), (np.nan, "NaN"), (np.inf, "infinite"), (1e200, "above the limit")]
)
def test_a_bad_count_is_named(form, value, cause):
    counts = X.toarray().astype(float)
    counts[3, 7] = value
    with pytest.raises(InputError, match=f"row 3, column 7 .*{cause}"):
        fit(form(counts))


@pytest.mark.parametrize("layout", ["csr", "csc"])
@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("indices", lambda a: np.r_[a[:-1], 50], "index 50 is outside 0 to"),
        ("indices", lambda a: np.r_[-1, a[1:]], "index -1 is outside 0 to"),
        ("indices", lambda a: np.append(a[:-1], [2**32 + 39]), "index 4294967335 is outside"),
        ("indices", lambda a: a + 0.5, "indices are float64, not integers"),
        ("indptr", lambda a: a[:-1], "indptr must be .. integers that rise"),
        ("indptr", lambda a: np.r_[a[:-1], a[-1] + 5], "indptr must be .. integers that rise"),
        ("indptr", lambda a: np.r_[0, 10**6, a[2:]], "indptr must be .. integers that rise"),
        ("data", lambda a: a[:-1], "indices and values differ in number"),
    ],
)
def test_a_malformed_matrix(layout, name, spoil, cause):
    counts = X.asformat(layout).copy()
    setattr(counts, name, spoil(getattr(counts, name)))
    with pytest.raises(InputError, match=f"^malformed sparse matrix: .*{cause}"):
        fit(counts)


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        (np.zeros((3, 4)), "all zero"),
        (X * 0, "all zero"),
        (np.zeros((0, 4)), "the counts are empty"),
        (np.ones(4), "two dimensions"),
        (np.ones((2, 2), complex), "real numbers, not of type complex128"),
        ("counts.npz", "real numbers"),
        ([[1, 2], [3]], "not a matrix"),
        (sparse.coo_array(([1], ([0], [0])), (2**40, 2)), "the limit is"),
    ],
)
def test_what_is_not_a_matrix_of_counts(counts, cause):
    with pytest.raises(InputError, match=cause):
        fit(counts)


def test_a_fit_too_large_for_memory_is_refused():
    with pytest.raises(InputError, match=r"needs [\d,.]+ GiB of memory"):
        plsi.fit(sparse.csr_array(([1], ([0], [0])), (2, 10**7)), 100_000)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("k", bad) for bad in (0, -1, 2.5, "3", True, None, 10**9)),
        *(("beta", bad) for bad in (0, -0.5, 1.5, np.nan, "best", None)),
        ("max_iter", 0),
        ("tol", -1),
        ("seed", -1),
        ("n_threads", 0),
        ("device", "abacus"),
        ("init", "best"),
    ],
)
def test_a_bad_option_is_named(name, value):
    with pytest.raises(InputError, match=f"^{name} must be "):
        plsi.fit(X, **{"k": 5, name: value})


@pytest.mark.parametrize(
    ("init", "cause"),
    [
        (random_start(X.shape, 4), r"p_z_given_row has shape \(40, 4\), but .* need \(40, 5\)"),
        ((-np.ones((40, 5)), np.ones((5, 50))), "p_z_given_row holds a negative"),
    ],
)
def test_a_bad_start_is_named(init, cause):
    with pytest.raises(InputError, match=f"^init: {cause}"):
        plsi.fit(X, 5, init=init)


def test_labels_must_match():
    with pytest.raises(InputError, match="2 column labels for 50 columns"):
        plsi.fit(X, 5, col_labels=["a", "b"])


@pytest.mark.parametrize("form", ["csr", "unsorted", "csc", "coo", "dense"])
def test_memory_grows_by_at_most_24_bytes_a_non_zero(form):
    def peak(n_rows):
        counts = np.random.default_rng(0).integers(1, 5, (n_rows, 2000))
        if form != "dense":
            counts = sparse.csr_array(counts)
            counts = counts[:, np.arange(2000)[::-1]] if form == "unsorted" else counts.asformat(form)
        tracemalloc.start()
        plsi.fit(counts, 1, max_iter=1)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(3000) - peak(2000) < 24 * 1000 * 2000


@pytest.mark.parametrize("fill", [np.nan, 0.0])
def test_what_a_sparse_frame_does_not_store_is_zero(fill):
    pandas = pytest.importorskip("pandas")
    N = topical(30, 40).toarray().astype(float)
    frame = pandas.DataFrame(np.where(N > 0, N, fill)).astype(pandas.SparseDtype(float, fill))
    assert_same_bits(plsi.fit(frame, 3), plsi.fit(N, 3))
    frame[0], frame[1] = N[:, 0], pandas.arrays.SparseArray(N[:, 1], fill_value=1.0)
    assert_same_bits(plsi.fit(frame, 3), plsi.fit(N, 3))
