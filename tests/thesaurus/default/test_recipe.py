import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi import Thesaurus
from plsi.corpus import count
from plsi.errors import InputError
from plsi.thesaurus import indexing
from tests.thesaurus import toy

VERBS = st.sampled_from(["pull", "quit", "read"])
NOUNS = st.sampled_from(["ant", "bee", "cat", "dog", "elk"])


def best(thesaurus, word, n):
    return {other for other, _ in thesaurus.similar(word, n)}


def precision(thesaurus, classes):
    return np.mean(
        [
            classes[other] == classes[word]
            for word in classes
            if word in thesaurus
            for other in best(thesaurus, word, 19)
        ]
    )


def same(one, other):
    return one.words == other.words and all(map(np.array_equal, one.neighbours(300), other.neighbours(300)))


def test_it_finds_planted_classes_that_ppmi_misses(planted, sparse_table):
    path, classes = sparse_table
    assert planted.meta["recipe"] == "default"
    assert precision(planted, classes) > 0.9
    assert precision(Thesaurus.build(path, "ppmi", threshold=1), classes) < 0.85


@pytest.mark.parametrize("counted", [False, True])
def test_a_tiny_corpus_needs_no_options(corpus, counted, variant):
    thesaurus = Thesaurus.build(count(corpus) if counted else corpus)
    for noun in toy.NOUNS:
        assert best(thesaurus, noun, 3) - {"yacht"} <= toy.group_of(noun)
    assert thesaurus.similarity("ships", "boat") > 5 * thesaurus.similarity("ship", "pear")
    explanation = thesaurus.explain("doctor", "nurse")
    assert explanation.first_contexts[0].examples == ("We sue doctors.", None)
    assert "doctor" in explanation.shared_classes[0].words


def test_the_result_ignores_threads_and_the_order_of_files(tmp_path):
    random = np.random.default_rng(0)
    paths = [tmp_path / "a.conllu", tmp_path / "b.conllu"]
    for path in paths:
        drawn = random.integers(150, size=(2000, 2))
        path.write_text("".join(toy.sentence(f"v{(a + b % 20) % 150}", f"n{a}") for a, b in drawn))
    first = Thesaurus.build(paths, n_threads=1, repeats=True)
    assert same(first, Thesaurus.build(paths[::-1], n_threads=3, repeats=True))
    assert not same(first, Thesaurus.build(paths, seed=1, repeats=True))


def with_term(verb, modifier, head):
    return (
        f"1\t{verb}\t{verb}\tVERB\t_\t_\t0\troot\t_\t_\n"
        f"2\t{modifier}\t{modifier}\tNOUN\t_\t_\t3\tcompound\t_\t_\n"
        f"3\t{head}\t{head}\tNOUN\t_\t_\t1\tobj\t_\t_\n\n"
    )


def test_terms_and_words_of_a_table_join_those_of_the_text(corpus, tmp_path):
    verbs = toy.GROUPS[0][1]
    (tmp_path / "terms.conllu").write_text("".join(with_term(verb, "house", "officer") * 9 for verb in verbs))
    (tmp_path / "more.tsv").write_text("".join(f"{verb}\tobj\tquince\t9\n" for verb in toy.GROUPS[2][1]))
    sources = [corpus, *tmp_path.iterdir()]
    thesaurus = Thesaurus.build(sources, repeats=True)
    assert best(thesaurus, "quince", 4) == toy.group_of("pear")
    assert best(thesaurus, "house officer", 4) == toy.group_of("nurse")  # and not its own head
    assert "house officer" not in Thesaurus.build(sources, terms=False, repeats=True)


def test_counts_of_untagged_text_serve_more_than_one_build():
    verbs, nouns = "want need open clean lift work".split(), "nurse ship door book pear table work".split()
    ways = ("They {} the {}.", "She {}s a {}.", "We {}ed the {}.")
    texts = [way.format(verb, noun) for way in ways for verb in verbs for noun in nouns]
    # A determiner is told by the rare words that follow it.
    texts += [f"It is {article} x{number}." for article in ("a", "the") for number in range(1500)]
    counts = count(texts, parser="none", need_trees=False)
    stream = counts.tally.tokens.stream.copy()
    first = Thesaurus.build(counts)
    np.testing.assert_array_equal(counts.tally.tokens.stream, stream)
    assert Thesaurus.build(counts).similar("nurse") == first.similar("nurse")


def test_the_counts_of_a_table_are_explained_as_it_gave_them(tmp_path):
    counts = {"eat": 50_000, "cook": 30_000, "buy": 70}
    lines = (f"{verb}\tobj\t{noun}\t{n}\n" for verb, n in counts.items() for noun in ("rice", "bread"))
    (tmp_path / "large.tsv").write_text("".join(lines))
    shared = Thesaurus.build(tmp_path / "large.tsv").explain("rice", "bread").shared_contexts
    assert {use.context: use.counts for use in shared} == {
        f"{verb} obj": (n, n) for verb, n in counts.items()
    }


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::plsi.errors.PlsiWarning")
@given(st.lists(st.tuples(VERBS, NOUNS, st.integers(1, 9)), max_size=8))
def test_any_two_nouns_make_a_thesaurus(tmp_path_factory, triples):
    path = tmp_path_factory.mktemp("tiny") / "tiny.conllu"
    path.write_text("".join(toy.sentence(verb, noun) * n for verb, noun, n in [("pull", "ant", 1), *triples]))
    if {word for triple in triples for word in triple[:2]} <= {"pull", "ant"}:
        with pytest.raises(InputError, match="no two nouns, verbs or adjectives"):
            Thesaurus.build(path)
        return
    thesaurus = Thesaurus.build(path, runs=2)
    ids, scores = thesaurus.neighbours(len(thesaurus) - 1)
    assert ((scores > 0) == (ids >= 0)).all()
    assert scores.max() <= 1
    assert np.isfinite(thesaurus.vectors()).all()


def test_settings_follow_the_corpus_unless_given(corpus, planted, sparse_table, monkeypatch):
    def settings(thesaurus):
        return [
            thesaurus.meta["parameters"][name] for name in ("threshold", "context_threshold", "k", "beta")
        ]

    assert settings(Thesaurus.build(corpus)) == [1, 1, 8, 0.76]
    assert settings(planted) == [3, 4, 16, 0.76]
    given = Thesaurus.build(corpus, threshold=9, context_threshold=5, k=99, beta=0.9, repeats=True)
    assert settings(given) == [9, 5, len(given), 0.9]
    assert isinstance(settings(Thesaurus.build(corpus, beta="auto"))[3], float)
    monkeypatch.setattr(indexing, "MAX_WORDS", 100)
    assert 50 < len(Thesaurus.build(sparse_table[0])) <= 100


@pytest.mark.parametrize(
    "option",
    [{"k": 0}, {"beta": 0}, {"runs": 0}, {"threshold": 0}, {"context_threshold": 1.5}, {"kinds": ["x"]}],
)
def test_a_bad_option_is_refused_by_name(corpus, option):
    with pytest.raises(InputError, match=f"^{next(iter(option))} must be"):
        Thesaurus.build(corpus, **option)


def test_japanese_treebank(reference_data):
    path = reference_data / "ja_gsd-ud-dev.conllu.xz"
    thesaurus = Thesaurus.build(path)
    assert "月" in best(thesaurus, "年", 5)
