import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from plsi.errors import InputError
from plsi.similarity.dense import DenseScorer
from plsi.similarity.measures import MEASURES, MERGES, form_of
from plsi.similarity.scorer import Scorer
from tests.thesaurus import reference
from tests.thesaurus.reference import distributions

DISTANCES = [name for name in MEASURES if name not in ("dot", "cosine")]


def assert_search_is_exhaustive(scorer, rows, n, among, n_threads=2):
    ids, scores = scorer.top(rows, n, among, n_threads)
    expected_ids, expected_scores = Scorer.top(scorer, rows, n, among, 1)
    assert_array_equal(ids, expected_ids)
    assert_array_equal(scores, expected_scores)
    return ids


@pytest.mark.parametrize("merge", MERGES)
@pytest.mark.parametrize("measure", MEASURES)
def test_measures_and_merges_match_the_formulas(variant, measure, merge):
    runs = [distributions(40, k, seed=k) for k in (7, 33, 16)]
    scorer = DenseScorer.of(runs, measure, merge=merge)
    found = scorer.block(np.arange(40), 2)
    assert_allclose(found, reference.similarities(measure, runs, scorer.rates, merge), rtol=2e-5, atol=1e-9)
    assert_array_equal(found, found.T)


@pytest.mark.parametrize("measure", DISTANCES)
@pytest.mark.parametrize(("n_words", "tolerance"), [(60, 1e-5), (400, 0.03)])
def test_lambda_matches_the_mean_cosine(measure, n_words, tolerance):
    run = distributions(n_words, 12)
    pairs = np.triu_indices(n_words, 1)
    found = DenseScorer.of([run], measure).block(np.arange(n_words), 1)
    assert found[pairs].mean() == pytest.approx(reference.cosines(run)[pairs].mean(), rel=tolerance)


@pytest.mark.parametrize("measure", DISTANCES)
@pytest.mark.parametrize(
    "run", [np.eye(5), np.full((5, 4), 0.25), np.ones((5, 1)), np.eye(2)[[0, 0, 1, 1, 1]]]
)
def test_calibration_survives_degenerate_models(measure, run):
    found = DenseScorer.of([run], measure).block(np.arange(5), 1)
    assert_allclose(found, reference.cosines(run), atol=1e-5)


@pytest.mark.parametrize("merge", MERGES)
@pytest.mark.parametrize("measure", MEASURES)
def test_pruned_search_is_exhaustive_search(variant, measure, merge):
    runs = [distributions(230, 21, seed) for seed in range(3)]
    for run in runs:
        run[100:130] = run[5]  # more ties than a list has places
        run[130:160] = run[6] * np.float32(1 + 1e-7 * np.arange(30))[:, None]
    scorer = DenseScorer.of(runs, measure, merge=merge)
    everyone = np.arange(230)
    ids = assert_search_is_exhaustive(scorer, everyone, 20, everyone)
    assert_array_equal(ids, reference.top(scorer.block(everyone, 1), everyone, 20, everyone))


def test_search_carries_its_lists_across_chunks_of_candidates(variant):
    run = distributions(17_000, 9)
    run[9000:9005] = run[16_990:16_995] = run[3]
    ids = assert_search_is_exhaustive(DenseScorer.of([run], "js"), np.arange(13), 7, np.arange(17_000))
    assert ids[3].tolist() == [9000, 9001, 9002, 9003, 9004, 16_990, 16_991]


@given(
    n_words=st.integers(8, 150),
    k=st.integers(1, 70),
    n_runs=st.integers(1, 3),
    measure=st.sampled_from(MEASURES),
    merge=st.sampled_from(MERGES),
    alpha=st.floats(0.01, 1),
    rate=st.sampled_from([None, 1e-6, 1e3]),
    n=st.integers(1, 160),
    step=st.integers(1, 3),
    n_threads=st.integers(1, 4),
)
def test_search_is_exact_for_any_shape(n_words, k, n_runs, measure, merge, alpha, rate, n, step, n_threads):
    runs = [distributions(n_words, k, seed, zeros=0.8) for seed in range(n_runs)]
    scorer = DenseScorer.of(runs, measure, merge=merge, alpha=alpha, rate=rate)
    assert_search_is_exhaustive(
        scorer, np.arange(n_words)[::-1].copy(), n, np.arange(0, n_words, step), n_threads
    )


def test_search_takes_signed_and_zero_vectors(variant):
    vectors = np.random.default_rng(0).normal(size=(50, 6))
    vectors[7] = 0
    everyone = np.arange(50)
    ids = assert_search_is_exhaustive(DenseScorer.of([vectors]), everyone, 49, everyone)
    assert_array_equal(ids, reference.top(reference.cosines(vectors), everyone, 49, everyone))
    assert 7 not in ids


@pytest.mark.parametrize("alpha", [0.01, 0.3, 0.5, 0.9, 0.97, 0.98, 0.99, 0.9999])
def test_the_bound_holds_for_any_alpha(alpha):
    shares = np.concatenate([[0, 1], np.logspace(-9, -0.001, 60), 1 - np.logspace(-9, -0.001, 60)])
    rows = np.column_stack([shares, 1 - shares])
    hellinger = ((np.sqrt(rows)[:, None] - np.sqrt(rows)) ** 2).sum(axis=-1) / 2
    assert (reference.measure("skew", rows, alpha) >= form_of("skew", alpha).slope * hellinger - 1e-12).all()


@pytest.mark.parametrize("measure", MEASURES)
def test_the_bound_prunes(measure):
    scorer = DenseScorer.of([distributions(2000, 50, zeros=0)], measure)
    everyone, kernel = np.arange(2000), scorer._kernel()
    share = 0.5 if measure == "l1" else 0.1  # its bound is the loosest
    lists = np.empty((2000, 20), np.int32), np.empty((2000, 20), np.float32)
    assert kernel.search(everyone, everyone, kernel.panels(everyone, 1), *lists, 1) < share * 2000**2


@pytest.mark.parametrize("options", [{"measure": "jaccard"}, {"merge": "median"}, {"alpha": 0}, {"rate": -1}])
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match=f"^{next(iter(options))} must be"):
        DenseScorer.of([np.eye(3)], **options)


@pytest.mark.parametrize("top", [DenseScorer.top, Scorer.top])
def test_search_never_holds_words_by_words(top):
    scorer, everyone = DenseScorer.of([distributions(20_000, 4)], "dot"), np.arange(20_000)
    tracemalloc.start()
    try:
        top(scorer, everyone[:2000], 20, everyone, 2)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4 * 2000 * 20_000 / 2
