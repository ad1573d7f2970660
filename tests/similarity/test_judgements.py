import numpy as np
import pytest

import plsi
from plsi.evaluation import score_judgements, score_ratings
from plsi.export import write
from plsi.lexicon import Lexicon
from plsi.similarity.judgements import Judgements
from tests.network import toy as network_toy
from tests.thesaurus import toy


def test_spellings_of_a_pair_are_averaged_together():
    lexicon = Lexicon(["ship", "boat"], aliases={"ships": "ship"})
    rows = [("ships", "boat", 1), ("Ship", "BOAT", 0), ("ship", "Yawl", True), ("ship", "yawl", 0.5)]
    judged = Judgements.of(rows, lexicon)
    assert judged.pairs == [("ship", "boat"), ("ship", "Yawl")]
    assert judged.grades.tolist() == [0.5, 0.75]
    assert judged.unknown_words() == ["Yawl"]


def test_export_and_evaluation_find_the_same_inflections(tmp_path):
    thesaurus = plsi.Thesaurus.build(toy.write_corpus(tmp_path / "toy.conllu"), "ppmi")
    rows = [("ships", "boat", 1)]
    assert write(thesaurus, tmp_path / "pairs.tsv", "tsv", judgements=rows).accepted == 1
    assert score_judgements(thesaurus, rows)["pairs_covered"] == 1


def test_evaluation_reads_all_the_neighbours_that_a_network_keeps(tmp_path):
    words = [f"w{i}" for i in range(130)]
    text = np.random.default_rng(0).choice(words, 20_000).tolist()
    path = network_toy.write(tmp_path / "text.conllu", network_toy.nouns(text))
    network = plsi.Network.build(path, neighbours=129, measure="sim", cutoff=0, window=5)
    distant = network.similar("w1", 129)[101:]
    assert len(distant) > 5
    assert score_ratings(network, [("w1", *pair) for pair in distant])["spearman"] == pytest.approx(1)
