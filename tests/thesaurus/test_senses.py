import json
import subprocess
import sys

import numpy as np
import pytest

import plsi
from plsi.cli.main import main
from plsi.errors import InputError
from tests.thesaurus import toy

N_CLASSES, SIZE = 12, 15


def name(at):
    """No two share a run of letters, so that only their use tells them apart."""
    return chr(0x4E00 + at) * 3


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Nouns in planted classes, each with its own verbs; "bank" is of classes 0 and 1."""
    random, folder = np.random.default_rng(0), tmp_path_factory.mktemp("senses")
    nouns = [(name(at), at % N_CLASSES) for at in range(N_CLASSES * SIZE)] + [("bank", 0), ("bank", 1)]
    sentences = [
        toy.sentence(f"v{own}x{verb}", noun) for noun, own in nouns for verb in random.integers(30, size=40)
    ]
    (folder / "corpus.conllu").write_text("".join(sentences))
    plsi.Thesaurus.build(folder / "corpus.conllu", repeats=True, k=64).save(folder / "thesaurus.plsi")
    return str(folder / "thesaurus.plsi")


def test_a_word_of_two_classes_has_two_senses(saved):
    classes, found = {name(at): at % N_CLASSES for at in range(N_CLASSES * SIZE)}, []
    for sense in plsi.load(saved).senses("banks", 8):
        (own,) = {classes[word] for word in sense.words}
        assert len(sense.words) == 8
        assert {context.partition("x")[0] for context in sense.contexts} == {f"v{own}"}
        assert f"v{own}x" in sense.sentence
        assert "bank" in sense.sentence
        found.append(own)
    assert sorted(found) == [0, 1]


def test_a_word_of_one_class_has_one_sense_of_its_nearest(saved):
    thesaurus = plsi.load(saved)
    for word in map(name, range(2 * N_CLASSES)):
        (sense,) = thesaurus.senses(word, 5)
        assert sense.words == [other for other, _ in thesaurus.similar(word, 5)]


def test_the_command(saved, capsys):
    assert main(["similar", saved, "bank", "unheard", "--senses", "--json", "-n", "3"]) == 1
    senses = json.loads(capsys.readouterr().out)["bank"]
    assert not main(["similar", saved, "bank", "--senses", "-n", "3"])
    assert capsys.readouterr().out.splitlines()[3:] == [
        f"bank 2: {', '.join(senses[1]['words'])}",
        f"    {'; '.join(senses[1]['contexts'])}",
        f"    {senses[1]['sentence']}",
    ]


def test_senses_need_no_scipy(saved):
    program = f"import sys, plsi; plsi.load({saved!r}).senses('bank'); sys.exit('scipy' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_another_recipe_has_none(corpus):
    with pytest.raises(InputError, match="no senses; build it with the default recipe"):
        plsi.Thesaurus.build(corpus, "ppmi", threshold=1).senses("ship")
