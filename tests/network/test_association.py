import random

import numpy as np
import pytest

import plsi
from plsi.network import passages
from plsi.network.association import PROFILE_RARITY
from tests.network import reference, toy


def test_similarity_is_the_cosine_of_the_profiles(tmp_path, variant, monkeypatch):
    """A story has 390 tokens."""
    monkeypatch.setattr(passages, "STORY", 391)
    rng = np.random.default_rng(0)
    documents = [[f"w{i}" for i in rng.zipf(1.2, size) % 90 + size // 60] for size in (390, 780, 390, 390)]
    network = plsi.Network.build(toy.write(tmp_path / "a.conllu", toy.nouns(*documents)), terms=False)
    profiles = np.eye(len(network))
    for length in (15, 130):
        cut = np.reshape([word for document in documents for word in document], (-1, length))
        counts = (cut[:, :, None] == network.words).sum(1)
        part = reference.association(counts, np.arange(len(cut)) * length // 390, power=0.5)
        part *= np.log((len(cut) + 1) / (counts > 0).sum(0)) ** PROFILE_RARITY
        profiles += part / np.linalg.norm(part, axis=1, keepdims=True)
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True)
    cosines = profiles @ profiles.T
    assert network.similarity(network.words[5], network.words[9]) == pytest.approx(cosines[5, 9], 1e-4)
    np.fill_diagonal(cosines, 0)
    np.testing.assert_allclose(reference.similarities(network), cosines, atol=1e-4)


def test_neighbours_limits_the_lists(network, corpus_file):
    assert plsi.Network.build(corpus_file, neighbours=3).similar("ship") == network.similar("ship", 3)


def shuffled(words, n, tags=(), seed=0):
    """`n` sentences of all of `words`, each with a number of its own."""
    rng = random.Random(seed)
    orders = (rng.sample(words, len(words)) for _ in range(n))
    tagged = ([(word, word, "PROPN" if word in tags else "NOUN") for word in order] for order in orders)
    return [[*sentence, (f"{i}", f"{i}", "NUM")] for i, sentence in enumerate(tagged)]


def best(network, word):
    return {
        other for ranking in (network.similar(word, 4), network.associates(word, 4)) for other, _ in ranking
    }


def test_one_story_does_not_decide_a_word(tmp_path):
    story = shuffled(["doctor", "hen", "stair", "devil"], 60)
    network = plsi.Network.build(toy.write(tmp_path / "a.conllu", [*toy.corpus(), story]), terms=False)
    assert best(network, "doctor") <= toy.WORDS["ward"]
    assert {word for word, _ in network.similar("hen", 2)} == {"stair", "devil"}


@pytest.mark.parametrize(("tags", "crowds"), [(["Ahab"], False), ([], True)])
def test_a_character_does_not_crowd_the_words_of_his_novel(tmp_path, monkeypatch, tags, crowds):
    """Though he is in every chapter about the sea, which would make any ordinary word the nearest."""
    monkeypatch.setattr(passages, "STORY", 300)
    topics = [*(toy.WORDS[name] for name in ("ward", "farm")), {"Ahab", "ship"}]
    rng, chapters = random.Random(0), []
    for i in range(30):
        others = rng.sample(sorted(toy.WORDS["sea"] - {"ship"}), 6) if i % 3 == 2 else []
        words = sorted(topics[i % 3]) + others
        chapters += shuffled(words, 300 // (len(words) + 1), tags, i)
    network = plsi.Network.build(toy.write(tmp_path / "novel.conllu", [chapters]), terms=False)
    assert ("Ahab" in best(network, "ship")) == crowds
    assert network.associates("Ahab", 1)[0][0] in toy.WORDS["sea"]
