"""Counts and labels as pandas, Polars, gensim and scikit-learn hold them."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import plsi
from plsi.errors import InputError
from tests.model.reference import assert_same_bits

N = np.array([[4, 2, 0, 0], [3, 3, 0, 0], [0, 0, 5, 1]])
WORDS, NAMES = ["sail", "mast", "ward", "cough"], ["bay", "sea", "clinic"]
FRAME = pd.DataFrame(N, NAMES, WORDS)
TEXTS = [[word for word, n in zip(WORDS, row, strict=True) for _ in range(n)] for row in N]


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.reset_index(),
        FRAME.astype("Int64"),
        FRAME.astype(pd.SparseDtype(int, 0)),
        pl.DataFrame({"name": NAMES, **FRAME.to_dict("list")}),
    ],
    ids=["index", "first column", "nullable", "sparse", "polars"],
)
def test_a_frame_keeps_its_labels(frame):
    model = plsi.fit(frame, 2)
    assert (model.row_labels, model.col_labels) == (NAMES, WORDS)
    assert_same_bits(model, plsi.fit(N, 2))


def test_a_frames_columns_are_matched_by_name():
    model = plsi.fit(FRAME, 2)
    shuffled = FRAME[WORDS[::-1]]
    np.testing.assert_array_equal(model.transform(shuffled.assign(unicorn=9)), model.transform(N))
    np.testing.assert_array_equal(model.transform(FRAME[["ward"]]), model.transform(N * [0, 0, 1, 0]))
    assert model.perplexity(shuffled) == model.perplexity(N)
    with pytest.raises(InputError, match=r"none of the counts' columns \('SAIL', "):
        model.transform(FRAME.rename(columns=str.upper))
    with pytest.raises(InputError, match="rows are not labelled as those that were fitted"):
        model.perplexity(FRAME[::-1])


@pytest.mark.parametrize("dtype", [float, "Int64"])
def test_a_missing_count_is_named(dtype):
    with pytest.raises(InputError, match=r"row 0, column 2 .* NaN"):
        plsi.fit(FRAME.where(FRAME > 0).astype(dtype), 2)


@pytest.mark.parametrize("form", [list, iter, "streamed"])
def test_a_gensim_corpus_and_its_dictionary(tmp_path, form):
    corpora = pytest.importorskip("gensim.corpora")
    dictionary = corpora.Dictionary([*TEXTS, ["zebra"]])
    corpus = [dictionary.doc2bow(text) for text in [*TEXTS, []]]
    corpora.MmCorpus.serialize(str(tmp_path / "x.mm"), corpus)
    model = plsi.fit(
        corpora.MmCorpus(str(tmp_path / "x.mm")) if form == "streamed" else form(corpus),
        2,
        col_labels=dictionary,
    )
    assert model.shape == (4, 5)
    tops = {tuple(word for word, _ in model.top_columns(z, 2)) for z in range(2)}
    assert tops == {("sail", "mast"), ("ward", "cough")}
    np.testing.assert_allclose(model.transform([corpus[0], []]), model.p_z_given_row[[0, 3]], atol=1e-3)


def test_a_vocabulary_maps_words_to_positions():
    assert plsi.fit(N, 2, col_labels={"ward": 2, "sail": 0, "cough": 3, "mast": 1}).col_labels == WORDS
    with pytest.raises(InputError, match="a mapping, but not of the positions 0 to 3"):
        plsi.fit(N, 2, col_labels=dict.fromkeys(WORDS, 1))


def test_a_masked_array_is_refused():
    with pytest.raises(InputError, match=r"masked array.*\.filled\(0\)"):
        plsi.fit(np.ma.masked_equal(N, 5), 2)
