import json

import numpy as np
import pytest
from scipy import sparse

import plsi
from plsi.errors import InputError
from tests.model import planted
from tests.model.reference import topical


@pytest.fixture(scope="module")
def counts():
    return planted.overlapping([1] * 5, 0, n_rows=300, words=200, tokens=60)[0]


def test_the_planted_k_predicts_best_and_recurs(counts):
    few, right, many = plsi.sweep(counts, [15, 2, 5], 1, runs=3)
    assert (few.k, right.k, many.k) == (2, 5, 15)
    assert right.perplexity < min(few.perplexity, many.perplexity)
    assert right.stability > 0.99 > many.stability
    assert right.coherence > few.coherence


def test_a_score_is_that_of_the_fit_that_a_user_would_make(counts):
    (score,) = plsi.sweep(counts, [4], runs=1, share=0.2, seed=3)
    kept, held = plsi.split(counts, 0.2, seed=3)
    model = plsi.fit(kept, 4, seed=3)
    assert (score.perplexity, score.beta, score.stability) == (model.perplexity(held), model.beta, None)


def test_auto_is_one_of_the_choices(counts):
    assert [score.k for score in plsi.sweep(counts, ["auto", 2])] == [2, 5]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"ks": 20}, "a list"),
        ({"ks": []}, "a list"),
        ({"ks": [2, 0]}, "k must"),
        ({"runs": 0}, "runs"),
        ({"checkpoint": "c"}, "no checkpoint"),
        ({"X": [[0, 1]]}, "too few tokens"),
    ],
)
def test_what_is_wrong_is_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        plsi.sweep(**{"X": topical(), "ks": [2], **arguments})


def test_the_command_prints_writes_and_saves_the_scores(counts, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sparse.save_npz("x.npz", counts)
    wanted = [score.perplexity for score in plsi.sweep(counts, [2, 5])]
    printed = json.loads(cli("fit", "x.npz", "-k", "2,5", "--json").out)
    assert [score["perplexity"] for score in printed["sweep"]] == wanted
    assert f"{wanted[1]:.2f}" in cli("fit", "x.npz", "-k", "2,5", "-o", "scores.csv").out
    assert np.genfromtxt("scores.csv", delimiter=",", names=True)["perplexity"].tolist() == wanted
    cli("fit", "x.npz", "-k", "2,5", "-o", "m.plsi")
    model = plsi.load("m.plsi")
    assert (model.k, [score.perplexity for score in model.sweep]) == (5, wanted)
