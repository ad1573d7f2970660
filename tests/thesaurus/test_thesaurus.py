import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import plsi
from plsi import Thesaurus
from plsi.errors import InputError
from plsi.io.storage import Archive, write_archive
from plsi.thesaurus import UnknownWord
from tests.thesaurus import reference, toy
from tests.thesaurus.test_baselines import BASELINES


def test_the_queries_agree(thesaurus):
    ids, scores = thesaurus.neighbours(14)
    assert_array_equal(ids[:, 11:], -1)
    for i, word in enumerate(thesaurus.words):
        found = thesaurus.similar(word, 10**12)
        assert found == [
            (thesaurus.words[j], score) for j, score in zip(ids[i, :11], scores[i, :11], strict=True)
        ]
        assert found == sorted(found, key=lambda item: (-item[1], thesaurus.index(item[0])))
        assert all(score == thesaurus.similarity(other, word) for other, score in found)
        assert thesaurus.similarity(word, word) == pytest.approx(1)
    assert thesaurus.similar("ship", 0) == []


def test_neighbours_among_some_words(thesaurus):
    ship, among = (
        thesaurus.index("ship"),
        [thesaurus.index(word) for word in ("pear", "boat", "ship", "boat")],
    )
    assert thesaurus.neighbours(3, rows=[ship], among=among)[0].tolist() == [[among[1], among[0], -1]]
    assert (thesaurus.neighbours(3, among=[])[0] == -1).all()
    assert thesaurus.neighbours(3, rows=[])[0].shape == (0, 3)


@pytest.mark.parametrize("bad", [[12], [-1], [0.5], ["ship"], [[0]], [True]])
def test_positions_are_checked(thesaurus, bad):
    for call in (
        lambda: thesaurus.neighbours(rows=bad),
        lambda: thesaurus.neighbours(among=bad),
        lambda: thesaurus.similarities([0], bad),
    ):
        with pytest.raises(InputError, match="must list positions in words, from 0 to 11"):
            call()


def test_look_up(thesaurus):
    assert thesaurus.similar("SHIP") == thesaurus.similar("Ships") == thesaurus.similar("ship")
    with pytest.raises(UnknownWord, match="'yacht' is too rare: seen 3 times"):
        thesaurus.similar("yacht")
    with pytest.raises(UnknownWord, match=r"'docter' was never seen .*did you mean doctor\?"):
        thesaurus.similarity("nurse", "docter")


def test_what_an_export_reads(thesaurus):
    assert thesaurus.forms["ship"] == ["ships"]
    total = sum(n for (_, noun), n in toy.pair_counts().items() if noun == "ship")
    assert thesaurus.evidence.frequencies[thesaurus.index("ship")] == total
    ship = int(thesaurus.classes.p_z_given_word[thesaurus.index("ship")].argmax())
    assert set(thesaurus.classes.words[ship][:4]) == toy.group_of("ship")
    assert set(thesaurus.classes.contexts[ship][:4]) == {f"{verb} obj" for verb in toy.GROUPS[1][1]}


@pytest.mark.parametrize("recipe", ["paper", "ppmi", "tf-lsi"])
def test_vectors_keep_the_groups(corpus, recipe):
    thesaurus = Thesaurus.build(corpus, recipe)
    for word, row in zip(thesaurus.words, reference.cosines(thesaurus.vectors()), strict=True):
        assert {thesaurus.words[i] for i in np.argsort(-row)[:4]} == toy.group_of(word)


def test_explain(thesaurus):
    counts, explanation = toy.pair_counts(), thesaurus.explain("Doctor", "nurse")
    assert (explanation.first, explanation.similarity) == ("doctor", thesaurus.similarity("doctor", "nurse"))
    assert len(explanation.shared_contexts) == 5
    assert explanation.shared_contexts[-1].context == "see obj"  # shared with every noun, so it says least
    for use in explanation.shared_contexts:
        verb = use.context.split()[0]
        assert use.counts == (counts[verb, "doctor"], counts[verb, "nurse"])
        assert use.examples == (f"We {verb} doctors.", f"We {verb} nurses.")
    (sued,) = explanation.first_contexts
    assert (sued.context, sued.counts, sued.examples) == ("sue obj", (16, 0), ("We sue doctors.", None))
    assert explanation.second_contexts == []
    shared = explanation.shared_classes[0]
    assert set(shared.words[:4]) == toy.group_of("doctor")
    assert shared.examples[1].endswith(" nurses.")
    assert "Contexts of doctor alone\n  sue obj  (16 | 0)\n      We sue doctors." in str(explanation)


def test_explain_an_unlike_pair(thesaurus):
    explanation = thesaurus.explain("ship", "pear", n=1)
    assert explanation.shared_classes == []
    assert explanation.first_classes[0].words[0] in toy.group_of("ship")
    assert explanation.second_classes[0].words[0] in toy.group_of("pear")


def test_without_examples_no_sentence_is_saved(corpus, saved, tmp_path):
    Thesaurus.build(corpus, "paper", k=6, examples=False).save(tmp_path / "private.plsi")
    assert b"We sue" in saved.read_bytes()
    assert b"We sue" not in (tmp_path / "private.plsi").read_bytes()
    assert plsi.load(tmp_path / "private.plsi").explain("doctor", "nurse").first_contexts[0].examples == (
        None,
        None,
    )


def answers(thesaurus):
    return (
        thesaurus.words,
        [array.tolist() for array in thesaurus.neighbours(11)],
        thesaurus.similar("ships"),
        thesaurus.explain("doctor", "nurse"),
        thesaurus.vectors().tolist(),
        thesaurus.forms,
        thesaurus.lexicon.rare,
        repr(thesaurus),
    )


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("recipe", ["paper", *BASELINES])
def test_a_reloaded_thesaurus_gives_identical_answers(corpus, tmp_path, recipe, mmap):
    thesaurus, path = Thesaurus.build(corpus, recipe), tmp_path / "thesaurus.plsi"
    thesaurus.save(path)
    plsi.load(path, mmap=mmap).save(path)
    assert answers(plsi.load(path, mmap=mmap)) == answers(thesaurus)
    assert answers(pickle.loads(pickle.dumps(plsi.load(path, mmap=mmap)))) == answers(thesaurus)


@pytest.mark.parametrize(
    ("recipe", "name", "damage"),
    [
        ("paper", "scorer/table", lambda table: table[1:]),
        ("paper", "scorer/table", lambda table: table[..., :7].copy()),
        ("paper", "scorer/table", lambda table: table.astype(np.float64)),
        ("paper", "scorer", lambda scorer: scorer | {"k": 10**6}),
        ("paper", "scorer", lambda scorer: scorer | {"rates": [1]}),
        ("paper", "scorer", lambda scorer: scorer | {"kind": "other"}),
        ("paper", "scorer", lambda scorer: scorer | {"measure": "other"}),
        ("paper", "counts/indices", lambda indices: indices + 100),
        ("paper", "examples/chosen", lambda chosen: chosen + 100),
        ("paper", "classes/p_z", lambda p_z: p_z[1:]),
        ("tf", "scorer/indices", lambda indices: indices - 1),
        ("tf", "scorer/indptr", lambda indptr: indptr[::-1].copy()),
        ("tf", "scorer/data", lambda data: data[1:]),
    ],
)
def test_a_damaged_file_is_refused_by_name(corpus, tmp_path, recipe, name, damage):
    path = tmp_path / "damaged.plsi"
    Thesaurus.build(corpus, recipe).save(path)
    archive, members = Archive(path), {}
    with np.load(path) as file:
        for member in set(file.files) - {"plsi.json"}:
            stem = member.removesuffix(".json")
            members[stem] = archive.array(stem) if stem == member else archive.json(stem)
    write_archive(path, "thesaurus", archive.meta, members | {name: damage(members[name])})
    with pytest.raises(InputError, match=r"damaged\.plsi: the file is truncated or damaged"):
        plsi.load(path).explain("ship", "boat")


def test_queries_do_not_import_scipy(saved):
    script = (
        "import sys, plsi; t = plsi.load(sys.argv[1]); t.similar('ship'); t.neighbours(); "
        "t.explain('ship', 'boat'); assert 'scipy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, saved], check=True)


def test_summaries_keep_words_as_text(thesaurus):
    assert repr(thesaurus).startswith(
        "<Thesaurus of 12 words, 14 contexts; recipe paper, k=6, beta=0.86, runs=5"
    )
    html = Thesaurus.from_model(plsi.fit([[3, 1], [1, 3]], 2, 1), ["<script>", "a&b"])._repr_html_()
    assert "&lt;script&gt;" in html
    assert "<script>" not in html
