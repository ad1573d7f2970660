import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import plsi
from plsi import Thesaurus
from plsi.corpus import Corpus, count
from plsi.errors import InputError
from plsi.thesaurus import UnknownWord
from tests.thesaurus import reference, toy
from tests.thesaurus.test_baselines import BASELINES, random_counts


@pytest.mark.parametrize("recipe", ["paper", *BASELINES])
def test_recipes_find_the_planted_groups(corpus, recipe):
    thesaurus = Thesaurus.build(corpus, recipe)
    assert sorted(thesaurus.words) == toy.NOUNS
    for noun in toy.NOUNS:
        assert {noun, *dict(thesaurus.similar(noun, 3))} == toy.group_of(noun)


def test_the_paper_recipe_is_the_papers(corpus):
    thesaurus = Thesaurus.build(corpus, "paper")
    expected = {
        "k": 100,
        "beta": 0.86,
        "runs": 5,
        "threshold": 15,
        "measure": "skew",
        "alpha": 0.99,
        "merge": "mean",
    }
    assert expected.items() <= thesaurus.meta["parameters"].items()
    matrix = count(Corpus(corpus), kinds=["verb"], terms=False).threshold(15).matrix
    runs = [plsi.fit(matrix, 100, 0.86, seed=run, init="random").p_z_given_col for run in range(5)]
    found = thesaurus.scorer.block(np.arange(12), 1)
    assert_allclose(found, reference.similarities("skew", runs, thesaurus.scorer.rates), rtol=1e-4)


@pytest.mark.parametrize(
    "override",
    [
        {"k": 4},
        {"beta": 1},
        {"beta": "auto"},
        {"runs": 3},
        {"measure": "js"},
        {"alpha": 0.9},
        {"merge": "min"},
        {"rate": 2.5},
        {"threshold": 3},
        {"context_threshold": 20},
        {"pronouns": True},
        {"max_iter": 2},
        {"tol": 0},
        {"accelerate": False},
        {"seed": 1},
    ],
    ids=str,
)
def test_each_parameter_takes_effect(corpus, thesaurus, override):
    other = Thesaurus.build(corpus, "paper", **{"k": 6} | override)
    assert other.similar("doctor", 11) != thesaurus.similar("doctor", 11)
    assert override == {"beta": "auto"} or override.items() <= other.meta["parameters"].items()


def test_threads_and_the_form_of_the_input_change_nothing(corpus, thesaurus, tmp_path):
    table = tmp_path / "triples.tsv"
    rows = (f"{verb}\tobj\t{noun}\t{n}\n" for (verb, noun), n in toy.pair_counts().items())
    table.write_text("verb\tcase\tnoun\tcount\n" + "".join(rows))
    for source, n_threads in [(corpus, 1), (corpus, 3), (table, None), (count(Corpus(corpus)), None)]:
        other = Thesaurus.build(source, "paper", k=6, n_threads=n_threads)
        assert other.words == thesaurus.words
        assert_array_equal(other.neighbours(11), thesaurus.neighbours(11))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"recipe": "best"}, "recipe must be one of default, paper"),
        ({"recipe": "tf", "beta": 1}, "the recipe tf has no option beta; it has .*threshold"),
        ({"k": 0}, "k must be"),
        ({"beta": 2}, "beta must be"),
        ({"runs": 0}, "runs must be"),
        ({"measure": "dice"}, "measure must be one of skew"),
        ({"threshold": 1.5}, "threshold must be"),
        ({"kinds": ["verbs"]}, "kinds must be some of verb"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_options_are_checked_before_the_corpus_is_opened(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        Thesaurus.build(tmp_path / "absent.conllu", **{"recipe": "paper"} | options)


def test_a_small_corpus_is_told_a_threshold_that_works(tmp_path):
    path = tmp_path / "small.conllu"
    path.write_text(
        toy.sentence("eat", "pear") * 9 + toy.sentence("eat", "plum") * 4 + toy.sentence("moor", "ship")
    )
    expected = (
        r"threshold of 15, which leaves 0 of its 3 nouns: they occur 14 times.*'pear'\) 9.*threshold to 4 "
    )
    with pytest.raises(InputError, match=expected):
        Thesaurus.build(path, "paper")
    assert Thesaurus.build(path, "tf", threshold=4).similar("pear") == [("plum", 1)]
    with pytest.raises(InputError, match="threshold to 4 "):
        Thesaurus.build(path, "tf", threshold=5)


def test_a_corpus_of_one_noun_is_told_so(tmp_path):
    path = tmp_path / "one.conllu"
    path.write_text(toy.sentence("eat", "pear") * 20)
    with pytest.raises(InputError, match="only one noun"):
        Thesaurus.build(path, "paper")


@pytest.fixture(scope="module")
def matrix():
    """Contexts x words; words 0, 4 and 19 have no counts."""
    counts = random_counts(20, 30).T.copy()
    counts[:, [0, 4, 19]] = 0
    return counts


WORDS = [f"w{i}" for i in range(20)]
CONTEXTS = [f"c{i}" for i in range(30)]


@pytest.mark.parametrize("measure", ["skew", "cosine", "l1"])
def test_a_word_without_evidence_is_nobodys_neighbour(matrix, measure):
    thesaurus = Thesaurus.from_model(plsi.fit(matrix, 4, 1), WORDS, measure=measure)
    found = {other for word in thesaurus.words for other, _ in thesaurus.similar(word, 100)}
    assert found == set(WORDS) - {"w0", "w4", "w19"}
    with pytest.raises(UnknownWord, match="'w4' has no counts"):
        thesaurus.similar("w4")


def test_from_an_ensemble_with_its_labels_and_counts(matrix):
    models = [plsi.fit(matrix, k, 1, seed=k, row_labels=CONTEXTS, col_labels=WORDS) for k in (3, 5)]
    thesaurus = Thesaurus.from_model(models, counts=matrix, measure="js", merge="max", rate=2)
    expected = reference.similarities("js", [model.p_z_given_col for model in models], [2, 2], "max")
    assert thesaurus.similarity("w5", "w18") == pytest.approx(expected[5, 18], rel=1e-5)
    shared = thesaurus.explain("w5", "w18", n=30).shared_contexts
    both = np.flatnonzero(matrix[:, 5] * matrix[:, 18])
    assert {use.context: use.counts for use in shared} == {f"c{i}": tuple(matrix[i, [5, 18]]) for i in both}


def test_from_model_refuses_what_does_not_fit(matrix):
    model = plsi.fit(matrix, 3, 1)
    for arguments, options, message in [
        ((model,), {}, "no column labels"),
        ((model, WORDS[1:]), {}, "19 column labels for 20"),
        ((model, ["w1", *WORDS[1:]]), {}, "'w1' is listed twice"),
        (([model, plsi.fit(matrix[:, 1:], 3, 1)], WORDS), {}, "same columns"),
        (("model.plsi", WORDS), {}, "what plsi.fit returns"),
        ((model, WORDS), {"counts": matrix}, "labels for their rows"),
        ((model, WORDS), {"counts": matrix.T, "contexts": CONTEXTS}, "have shape"),
        ((model, WORDS), {"counts": matrix + 1, "contexts": CONTEXTS}, "not those that were fitted"),
    ]:
        with pytest.raises(InputError, match=message):
            Thesaurus.from_model(*arguments, **options)


def test_corpus_options_reach_the_corpus(corpus, thesaurus, tmp_path):
    path = tmp_path / "toy.dat"
    path.write_text(corpus.read_text(encoding="utf-8"), encoding="utf-16")
    other = Thesaurus.build(path, "paper", k=6, input_format="conllu", encoding="utf-16", lang="de")
    assert other.similar("ship") == thesaurus.similar("ship")
    assert other.meta["corpus"]["lang"] == "de"


@pytest.mark.parametrize("recipe", ["default", "ppmi"])
def test_options_mean_the_same_for_counts_as_for_a_corpus(corpus, recipe):
    counts = count(corpus)
    assert Thesaurus.build(counts, recipe, kinds="verb").meta["parameters"]["kinds"] == ["verb"]
    with pytest.raises(InputError, match="counted without pronouns"):
        Thesaurus.build(counts, recipe, pronouns=True)
    with pytest.raises(InputError, match="counted already; give lang"):
        Thesaurus.build(counts, recipe, lang="de")
    assert "we" in Thesaurus.build(count(corpus, pronouns=True), recipe, pronouns=True)


def test_an_unknown_device_is_refused_before_the_corpus_is_read(tmp_path):
    with pytest.raises(InputError, match="device must be"):
        Thesaurus.build(tmp_path / "no such corpus", device="abacus")
