import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from plsi.matrix.convert import as_csr
from plsi.matrix.rows import level, take_rows
from plsi.similarity.lists import Lists


@given(st.integers(1, 9), st.integers(1, 70), st.integers(0, 12), st.integers(0, 999))
def test_sparse_and_dense_rows_are_ranked_alike(variant, n_rows, n_columns, n, seed):
    table = np.random.default_rng(seed).integers(0, 5, (n_rows, n_columns)).astype(np.float32)
    table[0, 0] = 1
    expected = [
        sorted(np.flatnonzero(row).tolist(), key=lambda column, row=row: -row[column])[:n] for row in table
    ]
    rows = np.arange(n_rows)
    for lists in (
        Lists.largest(table, n, 2),
        Lists.of(take_rows(as_csr(sparse.csr_array(table)), rows), n, 2),
    ):
        assert [ids[ids >= 0].tolist() for ids in lists.ids] == expected
        assert (lists.scores == np.where(lists.ids >= 0, table[rows[:, None], lists.ids], 0)).all()


@given(st.lists(st.integers(0, 30), min_size=1, max_size=8), st.integers(0, 100))
def test_the_level_is_the_longest_cut_that_fits(sizes, budget):
    fitting = [cut for cut in range(max(sizes) + 1) if sum(min(size, cut) for size in sizes) <= budget]
    assert level(np.array(sizes), budget) == max(fitting)
