import pickle

import numpy as np
import pytest

import plsi
from plsi.errors import InputError
from tests.model import reference
from tests.model.reference import assert_same_bits, topical

X = topical()
WORDS = ["<b>", *(f"w{i}" for i in range(1, 150))]


@pytest.fixture(scope="module")
def model():
    return plsi.fit(X, 6, 0.9, col_labels=WORDS, row_labels=range(120))


@pytest.mark.parametrize("beta", [0.8, 1.0])
def test_fold_in_finds_each_rows_optimum(variant, beta):
    model = plsi.fit(X[:100], 6, beta)
    new, classes = X[100:].toarray() * model.p_col_given_z.any(axis=0), model.p_col_given_z.astype(float)
    rows = np.full((20, 6), 1 / 6)
    for _ in range(1500):
        rows, _ = reference.em_step(new, rows, classes, beta)
    np.testing.assert_allclose(model.transform(X[100:]), rows, atol=1e-3)


def test_fold_in_treats_each_row_alone(model):
    np.testing.assert_array_equal(model.transform(X)[7:9], model.transform(X[7:9]))
    np.testing.assert_allclose(model.transform(X), model.p_z_given_row, atol=0.02)


def test_a_row_without_evidence_gets_the_prior(model):
    new = np.zeros((2, 150))
    new[1, np.flatnonzero(X.sum(axis=0) == 0)[0]] = 5
    np.testing.assert_array_equal(model.transform(new), [model.p_z, model.p_z])
    assert model.transform(new[:0]).shape == (0, 6)


@pytest.mark.parametrize("counts", [X, topical(seed=1)], ids=["seen", "unforeseen"])
def test_perplexity(variant, model, counts):
    p = np.maximum(model.p_z_given_row.astype(float) @ model.p_col_given_z, 1e-7)
    expected = np.exp(-(counts.toarray() * np.log(p)).sum() / counts.sum())
    assert model.perplexity(counts) == pytest.approx(expected, rel=1e-5)


def test_new_rows_are_predicted_from_their_other_tokens():
    counts = topical(240, tokens=100)
    train, new = counts[:120], counts[120:]
    model = plsi.fit(train, 6)
    seen = np.maximum(model.transform(new).astype(float) @ model.p_col_given_z, 1e-7)
    flattering = np.exp(-(new.toarray() * np.log(seen)).sum() / new.sum())
    assert 1.01 * flattering < model.perplexity(new, new=True) < 1.15 * flattering < model.perplexity(new)
    one_class = plsi.fit(train, 1)
    assert one_class.perplexity(new[:50], new=True) == pytest.approx(
        plsi.fit(train, 1).perplexity(new[:50][np.arange(120) % 50] * (np.arange(120) < 50)[:, None]),
        rel=1e-5,
    )


def test_counts_of_another_shape_are_refused(model):
    with pytest.raises(InputError, match="149 columns, but the model has 150"):
        model.transform(X[:, 1:])
    with pytest.raises(
        InputError, match=r"shape \(119, 150\), but the model was fitted to \(120, 150\).*new=True"
    ):
        model.perplexity(X[1:])


def test_top_columns_and_rows(model):
    order = np.argsort(-model.p_col_given_z[2])[:4]
    assert model.top_columns(2, 4) == [(WORDS[w], model.p_col_given_z[2, w]) for w in order]
    assert sum(p for _, p in model.top_rows(2, 1000)) == pytest.approx(1)
    assert plsi.fit([[1, 0, 1, 2]], 1).top_columns(0) == [(3, 0.5), (0, 0.25), (2, 0.25)]
    with pytest.raises(InputError, match="from 0 to 5"):
        model.top_columns(6)


@pytest.mark.parametrize("mmap", [False, True])
def test_save_and_load(model, tmp_path, mmap):
    model.save(tmp_path / "m.plsi")
    loaded = plsi.load(tmp_path / "m.plsi", mmap=mmap)
    assert_same_bits(loaded, model)
    assert (loaded.col_labels, loaded.params, repr(loaded)) == (WORDS, model.params, repr(model))
    np.testing.assert_array_equal(loaded.transform(X), model.transform(X))
    with np.load(tmp_path / "m.plsi") as arrays:
        np.testing.assert_array_equal(arrays["p_col_given_z"], model.p_col_given_z)


def test_pickle(model):
    assert_same_bits(pickle.loads(pickle.dumps(model)), model)


def test_labels_stay_text_in_a_notebook():
    assert "&lt;b&gt;" in plsi.fit([[2, 1]], 1, col_labels=["<b>", "c"])._repr_html_()
