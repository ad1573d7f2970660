import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import plsi
from plsi.thesaurus.concepts import Concepts
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.ranker.adapting import adapted
from plsi.thesaurus.ranker.perceptron import Label, Perceptron
from plsi.thesaurus.signals import spelling, words
from plsi.thesaurus.signals.signal import Signal, by_word, ppmi_space

# Common words of the packaged prose with their synonyms there, model-labelled.
SYNONYMS = """
ship:vessel road:path joy:delight joy:happiness grief:sorrow country:nation room:chamber fear:terror
aid:assistance purpose:object duty:obligation danger:peril effort:attempt liberty:freedom war:conflict
enemy:foe part:portion manner:way power:authority people:citizen law:statute result:consequence
amount:sum region:area opinion:view begin:commence obtain:get answer:reply desire:wish keep:preserve
""".split()


def all_pairs(size):
    words = np.arange(size)
    return Pairs.of([(words, (words[:, None] + words) % size)], size)


@given(st.integers(2, 12), st.integers(1, 6), st.integers(0, 999))
def test_pairs_match_a_dense_table(n_words, n, seed):
    random = np.random.default_rng(seed)
    lists, words = random.integers(-1, n_words, (n_words, 5)), np.arange(n_words)
    pairs = Pairs.of([(words, lists[:, :2]), (words[::-1], lists[::-1, 2:])], n_words)
    expected = {(min(a, b), max(a, b)) for a, row in enumerate(lists.tolist()) for b in row if 0 <= b != a}
    assert list(zip(pairs.first, pairs.second, strict=True)) == sorted(expected)
    values = random.permutation(len(pairs)).astype(np.float32) + 1
    table = np.zeros((n_words, n_words + n))
    table[pairs.first, pairs.second] = table[pairs.second, pairs.first] = values
    highest = -np.sort(-table)[:, :n]
    assert (pairs.highest(values, n, 2) == highest).all()
    assert pairs.best(values, n, 2).tolist() == [value in highest for value in values]
    matrix = pairs.matrix(values)
    assert (
        sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), matrix.shape) == table[:, :n_words]
    ).all()


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=6))
def test_concepts_are_the_groups_that_variants_connect(links):
    first, second = np.array(links, int).reshape(-1, 2).T
    connected = np.eye(8)
    connected[first, second] = connected[second, first] = 1
    connected = np.linalg.matrix_power(connected, 8) > 0
    concepts = Concepts.joining(first, second, 8)
    assert ((concepts.of_entry == concepts.of_entry[:, None]) == connected).all()
    one, other, _ = concepts.entry_pairs(concepts.of_entry[:1], concepts.of_entry[-1:])
    assert np.array_equal([one, other], np.nonzero(np.outer(connected[0], connected[-1])))


def test_words_are_alike_by_the_contexts_that_are_peculiar_to_them(variant):
    # All have the first context. The first two share a rare one, and so do the last two.
    counts = sparse.csr_array(np.array([[9, 9, 9, 9], [9, 9, 0, 0], [0, 0, 9, 9]]))
    signal = ppmi_space(by_word(counts, 2), 2).measure(pairs := all_pairs(4), 2)
    alike = signal.of_pairs["cosine"] > 0.5
    assert list(zip(pairs.first[alike], pairs.second[alike], strict=True)) == [(0, 1), (2, 3)]


def test_spelling_finds_variants_in_any_script_and_case():
    alike = ["centre", "Center", "station", "bus station", "小学校長", "中学校長"]
    everyone = np.arange(len(alike) + 1)
    nearest = spelling.space([*alike, "病院"]).search(everyone, 1, everyone, 1).ids[:, 0]
    assert nearest.tolist() == [1, 0, 3, 2, 5, 4, -1]


@pytest.fixture
def ranker():
    """One that takes a pair for synonyms if its feature "use: x" is over 1, and ignores "local: x"."""
    names = ["use: x", "use: known", "local: x", "local: known"]
    weights, biases = np.zeros((1, len(Label), 4), np.float32), np.zeros((1, len(Label), 1), np.float32)
    weights[0, Label.SYNONYM, 0], biases[0, Label.SYNONYM] = 4, -4 + np.log(len(Label) - 1)
    return Perceptron(names, np.zeros(4, np.float32), np.ones(4, np.float32), [(weights, biases)])


@pytest.fixture
def measured():
    pairs, random = all_pairs(200), np.random.default_rng(0)
    return {name: Signal({"x": random.normal(size=len(pairs))}, {}) for name in ("use", "local")}, pairs


def test_a_signal_that_a_build_or_a_word_lacks_counts_as_its_mean(ranker, measured):
    signals, pairs = measured
    whole = ranker.chances(signals, pairs, 2)[Label.SYNONYM]
    assert ((whole > 0.5) == (signals["use"].of_pairs["x"] > 1)).all()
    for lacking in (None, signals["use"]._replace(known=np.zeros(pairs.n_words, bool))):
        chances = ranker.chances(signals | {"use": lacking}, pairs, 2)[Label.SYNONYM]
        np.testing.assert_allclose(chances, 1 / (1 + np.exp(4)), rtol=1e-5)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda given: {"use": given["use"]}, "local: x"),
        (lambda given: given | {"more": given["use"]}, "more: x"),
        (lambda given: given | {"more": None}, "more"),
        (lambda given: given | {"use": Signal({"y": given["use"].of_pairs["x"]}, {})}, "use: y"),
    ],
)
def test_the_ranker_takes_exactly_its_own_inputs(ranker, measured, change, named):
    signals, pairs = measured
    with pytest.raises(ValueError, match=named):
        ranker.chances(change(signals), pairs, 1)


def test_a_renamed_feature_stops_a_build(corpus, monkeypatch):
    def renamed(indexed, measure=words.measure):
        signal = measure(indexed)
        signal.of_words["uses"] = signal.of_words.pop("count")
        return signal

    monkeypatch.setattr(words, "measure", renamed)
    with pytest.raises(ValueError, match="words: lower count"):
        plsi.Thesaurus.build(corpus)


def test_the_packaged_prose_has_its_synonyms_near_the_top():
    thesaurus = plsi.demo.build()
    places = []
    for word, synonym in (pair.split(":") for pair in SYNONYMS):
        neighbours = [other for other, _ in thesaurus.similar(word, 100)]
        places.append(neighbours.index(synonym) + 1 if synonym in neighbours else np.inf)
    assert np.mean(1 / np.array(places)) > 0.38


@pytest.mark.parametrize("accepted_only", [False, True])
def test_judgements_teach_what_the_weights_did_not_know(ranker, measured, accepted_only):
    signals, pairs = measured
    likely = signals["use"].of_pairs["x"] > 1
    wanted = likely & (signals["local"].of_pairs["x"] > 0)
    shown = np.flatnonzero(wanted if accepted_only else likely)[::7][:200]
    taught = adapted(ranker, signals, pairs, pairs.first[shown], pairs.second[shown], wanted[shown] * 1.0)

    def precision(model):
        return wanted[np.argsort(-model.chances(signals, pairs, 1)[Label.SYNONYM])[: wanted.sum()]].mean()

    assert precision(ranker) < 0.55
    assert precision(taught) > 0.65
