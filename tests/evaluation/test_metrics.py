import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi.evaluation import discrimination_rate, paper_score
from plsi.evaluation.metrics import rank_correlation

similarities = st.lists(st.sampled_from([-np.inf, 0, 0.1, 0.2, 0.5, 1]), min_size=1, max_size=12).map(
    np.array
)


def test_the_papers_worked_example_scores_55():
    assert paper_score([0.6, 0.4, 0.4, 0.4, 0.2], [0.5, 1, 0.5, 0, 1]) == pytest.approx(55)


def test_the_score_is_a_mean_over_headwords():
    assert paper_score([[3, 1], [0.1, 0.1], [0, 0]], [[1, 0], [0.5, 1], [0, 0]]) == pytest.approx(50)


@given(similarities, similarities)
def test_discrimination_tries_every_threshold(related, unrelated):
    best = max((related >= t).mean() + (unrelated < t).mean() for t in [*related, *unrelated, np.inf])
    assert discrimination_rate(related, unrelated) == pytest.approx(50 * best)


def test_ties_discriminate_nothing():
    assert discrimination_rate([0.3] * 4, [0.3] * 9) == 50


def test_tied_values_share_their_rank():
    assert rank_correlation([1, 2, 2, 9], [0.1, 0.3, 0.2, 0.4]) == pytest.approx(3 / 10**0.5)


def test_nothing_to_score_is_nan():
    assert math.isnan(discrimination_rate([], [1]))
    assert math.isnan(rank_correlation([1, 1], [1, 2]))
    assert math.isnan(paper_score(np.empty((0, 20)), np.empty((0, 20))))
