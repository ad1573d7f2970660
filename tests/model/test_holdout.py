import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.errors import InputError
from tests.model.reference import topical


@given(st.floats(0.05, 0.95), st.integers(0, 99), st.sampled_from([1, 0.37]))
def test_the_parts_add_up_and_have_their_shares(share, seed, scale):
    X = topical() * scale
    before = X.copy()
    kept, held = plsi.split(X, share, seed=seed)
    np.testing.assert_allclose((kept + held).toarray(), X.toarray(), rtol=1e-6)
    assert min(kept.data.min(), held.data.min()) > 0
    assert held.sum() / X.sum() == pytest.approx(share, abs=0.04)
    assert (before != X).nnz == 0


def test_each_token_of_a_count_is_drawn_by_itself():
    kept, held = plsi.split([[10_000, 0], [500, 500]], 0.1)
    assert kept.dtype.kind == "i"
    np.testing.assert_allclose(held.toarray(), [[1000, 0], [50, 50]], rtol=0.45)


def test_the_seed_decides():
    one, again, other = (plsi.split(topical(), seed=seed)[1] for seed in (1, 1, 2))
    assert (one != again).nnz == 0 < (one != other).nnz


@pytest.mark.parametrize("share", [0, 1, 10, -0.1, "a tenth", np.nan])
def test_a_share_out_of_range_is_refused(share):
    with pytest.raises(InputError, match="share"):
        plsi.split(topical(), share)
