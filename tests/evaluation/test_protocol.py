from itertools import combinations

import numpy as np
import pytest

from plsi.evaluation import SimilarityMatrix, WordNetTest, discrimination_rate, half_of
from plsi.evaluation.wordnet import WordNetGold

TEXT = """aid apple assistance auto automobile banana boat cab car cat city dog dogs doctor error
fault frobnitz fruit help hound house mistake motorcycle nurse pear physician
road route ship street town truck vessel wolf"""
WORDS = sorted(TEXT.split())


def listing(wordnet, word):
    return [one for one in wordnet.synsets(word, "n") if word in map(str.lower, one.lemma_names())]


def grade(wordnet, first, second):
    own, other = set(listing(wordnet, first)), set(listing(wordnet, second))
    near = {kin for one in own for up in one.hypernyms() for kin in (up, *up.hyponyms())}
    near |= {down for one in own for down in one.hyponyms()}
    return 1 if own & other else 0.5 if near & other else 0


@pytest.fixture(scope="module")
def grades(wordnet):
    return np.array([[grade(wordnet, first, second) for second in WORDS] for first in WORDS])


@pytest.fixture(scope="module")
def matrix(grades):
    noise = np.random.default_rng(0).random(grades.shape)
    return noise + noise.T + grades


def test_grades_match_a_walk_through_wordnet(grades):
    everyone = np.arange(len(WORDS))
    assert (WordNetGold(WORDS).grades(everyone[:, None], everyone) == grades).all()
    pairs = [("auto", "car"), ("boat", "vessel"), ("dog", "wolf"), ("car", "pear"), ("dog", "dogs")]
    assert [grades[WORDS.index(a), WORDS.index(b)] for a, b in pairs] == [1, 0.5, 0.5, 0, 0]


def test_the_protocol_matches_brute_force(wordnet, grades, matrix):
    senses = [listing(wordnet, word) for word in WORDS]
    pairs = [(i, j) for i, j in combinations(range(len(WORDS)), 2) if senses[i] and senses[j]]
    related = [matrix[i, j] for i, j in pairs if senses[i][0] in senses[j] and senses[j][0] in senses[i]]
    unrelated = [matrix[i, j] for i, j in pairs if not grades[i, j]]
    others = np.array([[j for j in np.argsort(-row) if j != i] for i, row in enumerate(matrix)])
    ranked = np.take_along_axis(grades, others, 1)
    headwords = (ranked == 1).any(axis=1)
    top, weights = ranked[headwords, :20], np.take_along_axis(matrix, others, 1)[headwords, :20]
    assert WordNetTest(WORDS).score(SimilarityMatrix(WORDS, matrix)) == pytest.approx(
        {
            "disc": discrimination_rate(related, unrelated),
            "score": 100 * np.average(top, 1, weights).mean(),
            "graded@20": 100 * top.mean(),
            "P@1": 100 * (top[:, 0] == 1).mean(),
            "hit@10": 100 * (top[:, :10] == 1).any(axis=1).mean(),
            "candidates": 34,
            "candidates_covered": 34,
            "candidates_in_wordnet": 32,
            "headwords": headwords.sum(),
            "related_pairs": len(related),
            "unrelated_pairs": len(unrelated),
        }
    )


def test_order_case_and_extra_words_change_nothing(matrix):
    test = WordNetTest(WORDS[5:])
    shuffled = SimilarityMatrix([word.upper() for word in WORDS[::-1]], matrix[::-1, ::-1])
    assert test.score(shuffled) == test.score(SimilarityMatrix(WORDS[5:], matrix[5:, 5:]))


def test_missing_words_count_against_a_method(grades):
    test = WordNetTest(WORDS)
    whole, part = (test.score(SimilarityMatrix(WORDS[n:], grades[n:, n:])) for n in (0, 5))
    assert (whole["P@1"], whole["disc"]) == (100, 100)
    assert (part["headwords"], part["candidates_covered"]) == (whole["headwords"], 29)
    assert part["P@1"] < 100
    assert part["disc"] < 100


def test_the_halves_divide_the_headwords(wordnet):
    whole, *halves = (WordNetTest(WORDS, half=half) for half in (None, 0, 1))
    assert sorted(np.concatenate([half.headwords for half in halves])) == whole.headwords.tolist()
    assert sum(len(half.related) for half in halves) == len(whole.related)
    assert {half_of(WORDS[i]) for i in halves[1].headwords} == {1}
