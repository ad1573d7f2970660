import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.errors import InputError, PlsiWarning
from plsi.network import activation
from tests.network import reference, toy


def random_network(n, density, **options):
    rng = np.random.default_rng(n)
    links = rng.random((n, n)) * (rng.random((n, n)) < density)
    return plsi.Network.from_matrix(links, [f"w{i}" for i in range(n)], **options)


def random_text(network, length, seed=0):
    return np.random.default_rng(seed).choice([*network.words, "unknown"], length).tolist()


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=2e-5, atol=3e-6 * expected.max())


@pytest.mark.parametrize(("n", "density"), [(1, 1), (37, 0.1), (37, 0.9), (130, 0.05)])
def test_each_step_is_the_update(variant, monkeypatch, n, density):
    monkeypatch.setattr(activation, "_CALL_SIZE", 1000)
    network = random_network(n, density, alpha=0.3, gain=0.6)
    text = random_text(network, 90)
    reading, states = network.trace(text)
    assert (
        reading.words == [word for word in text if word != "unknown"] == [text[i] for i in reading.positions]
    )
    assert_close(states, reference.trace(network, text))
    np.testing.assert_array_equal(network.trace(text, ["w0"]).activation, states[:, :1])
    assert [ranking[0][1] for ranking in network.most_active(text, 1)] == states.max(1).tolist()


def test_the_default_network_steps_with_its_energies(network, variant):
    text = toy.lemmas(toy.about("sea", 5))
    assert_close(network.trace(text).activation, reference.trace(network, text))


@pytest.mark.parametrize("settle", [False, True])
def test_batches_equal_the_stepwise_mean(network, variant, monkeypatch, settle):
    monkeypatch.setattr(activation, "_CALL_SIZE", 1)
    texts = [["ship", *random_text(network, length, length)] for length in (*range(36), 150, 400)]
    vectors = network.context_vectors(iter(texts), settle=settle, n_threads=2)
    for text, vector in zip(texts, vectors, strict=True):
        assert_close(vector, reference.context_vector(network, text, settle=settle))
        np.testing.assert_array_equal(vector, network.context_vector(text, settle=settle))


@given(
    start=st.integers(0, 250),
    length=st.integers(1, 200),
    settle=st.booleans(),
    alpha=st.sampled_from([0, 0.5, 0.9]),
    gain=st.sampled_from([0, 0.05]),
)
def test_any_stretch_equals_the_stepwise_mean(network, start, length, settle, alpha, gain):
    network, text = network.with_activation(alpha=alpha, gain=gain), random_text(network, 300)
    text[start] = "goat"
    expected = reference.context_vector(network, text, start, start + length, settle)
    assert_close(network.context_vector(text, start, start + length, settle=settle), expected)


@pytest.mark.parametrize("density", [0.15, 0.5])
def test_threads_change_no_bit(variant, density):
    network = random_network(700, density)
    texts = [random_text(network, 30, seed) for seed in range(40)]
    np.testing.assert_array_equal(*(network.trace(texts[0], n_threads=n).activation for n in (1, 3)))
    np.testing.assert_array_equal(*(network.context_vectors(texts, n_threads=n) for n in (1, 3)))


def test_context_words_are_the_largest_components(network):
    text = ["nurse", "fever", "nurse", "the"]
    expected = reference.context_vector(network, text, settle=True)
    words, values = zip(*network.context(text, 6), strict=True)
    assert list(words) == [network.words[i] for i in np.argsort(-expected)[:6]]
    np.testing.assert_allclose(values, np.sort(expected)[::-1][:6], rtol=1e-5)
    assert network.context(text, 4, absent=True) == [
        one for one in network.context(text, 6) if one[0] not in text
    ]
    assert network.contexts([text], 4, absent=True) == [network.context(text, 4, absent=True)]
    assert network.context(text[::-1]) == network.context(text)
    assert network.context(text, 0) == []


def test_different_subjects_give_different_words(network):
    for topic, word in [("ward", "nurse"), ("sea", "anchor"), ("farm", "goat")]:
        assert {other for other, _ in network.context([word], 6, absent=True)} <= toy.WORDS[topic]
        assert {other for other, _ in network.similar(word, 5)} <= toy.WORDS[topic]
        assert {other for other, _ in network.associates(word, 5)} <= toy.WORDS[topic]


def test_a_stretch_has_its_own_words(network):
    text = ["ship", "deck"] * 50 + ["goat", "barn"] * 50
    assert {word for word, _ in network.context(text, 5, start=120, absent=True)} <= toy.WORDS["farm"]
    assert {word for word, _ in network.context(text, 5, stop=100)} <= toy.WORDS["sea"]


def test_activation_stays_finite_over_a_million_words(network):
    text = ["ship"] * 500_000 + random_text(network, 600_000)
    states = network.trace(text).activation
    assert len(states) > 1_000_000
    assert 0 <= states.min() <= states.max() < 10
    assert_close(network.context_vector(text), states.mean(0, dtype=np.float64))


def test_sources_are_each_input_words_share(network):
    text = ["nurse", "ship", "nurse", "fever", "sailor"]
    found = network.sources(text, ["doctor", "deck"], n=9)
    for target, shares in found.items():
        parts = {
            word: text.count(word) * reference.trace(network, [word], 400)[:, network.index(target)].sum()
            for word in text
        }
        expected = {word: part / sum(parts.values()) for word, part in parts.items() if part}
        assert dict(shares) == pytest.approx(expected, abs=1e-5)
    assert found["doctor"][0][0] == "nurse"


@pytest.mark.parametrize("options", [{"alpha": 0.6, "gain": 0.4}, {"gain": 2}, {"alpha": 1}])
def test_parameters_that_diverge_are_refused(network, corpus_file, options):
    with pytest.raises(InputError, match="would diverge"):
        network.with_activation(**options)
    with pytest.raises(InputError, match="would diverge"):
        plsi.Network.build(corpus_file, **options)


def test_activation_that_hardly_fades_is_refused(network):
    with pytest.raises(InputError, match="would not fade"):
        network.with_activation(alpha=0.99999, gain=0).context_vector(["ship"])


def test_raw_weights_give_only_a_short_trace(corpus_file, variant):
    network = plsi.Network.build(corpus_file, weights="sim", links=None, gain=None)
    text = toy.lemmas(toy.about("sea", 50))
    for ask in (
        network.context,
        network.context_vector,
        network.cohesion,
        lambda text: network.contexts([text]),
    ):
        with pytest.raises(InputError, match=r"diverges on the raw weights.*spectral radius"):
            ask(text)
    with pytest.warns(PlsiWarning, match="trace stops after"):
        reading, states = network.trace(text)
    assert 5 < len(states) == len(reading.words) < 50
    assert np.isfinite(states).all()
    np.testing.assert_allclose(states, reference.trace(network, reading.words), rtol=1e-4)
    assert network.with_activation().context(text)[0][0] in toy.WORDS["sea"]


def test_raw_weights_that_fade_are_not_refused():
    network = plsi.Network.from_matrix([[0, 3], [0, 0]], ["from", "to"], gain=None)
    assert dict(network.context(["from"])) == pytest.approx({"from": 2, "to": 12})


@pytest.mark.parametrize("text", [[], "", "  \n", ["the", "zebra"], "The zebra."])
def test_a_text_without_known_words_says_so(network, text):
    for ask in (network.context, network.context_vector, network.trace, network.cohesion):
        with pytest.raises(InputError, match="empty, or has no word"):
            ask(text)
    with pytest.warns(PlsiWarning, match="1 of 3 texts .* index 1"):
        found = network.contexts([["ship"], text, ["goat"]])
    assert found == [network.context(["ship"]), [], network.context(["goat"])]


def test_other_mistakes_are_named(network):
    with pytest.raises(InputError, match="stretch from 1 to 2"):
        network.context(["ship", "zebra", "goat"], start=1, stop=2)
    for text in (None, [3], [["ship"]]):
        with pytest.raises(InputError, match="a string or a list of lemmas"):
            network.context(text)
    with pytest.raises(InputError, match="not one string"):
        network.contexts("ship")
    assert network.context_vectors([]).shape == (0, len(network))


def test_sources_in_many_texts_are_those_of_each(network):
    cases = [
        (toy.lemmas(toy.about(topic, 3)), network.words[i : i + 20]) for i, topic in enumerate(toy.TOPICS)
    ]
    assert network.sources_in(cases, n_threads=2) == [network.sources(*case) for case in cases]
    assert network.sources_in([]) == []
