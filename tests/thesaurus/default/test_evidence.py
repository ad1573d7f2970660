"""Parts of speech, relations, and evidence from outside the corpus."""

import json
from importlib.util import find_spec

import numpy as np
import pytest

import plsi
from plsi.corpus import Corpus
from plsi.errors import InputError
from plsi.evaluation import read_judgements
from plsi.model.series import FitSeries
from plsi.thesaurus import UnknownWord
from plsi.thesaurus.building import Build
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.recipes import default
from plsi.thesaurus.signals.patterns import PATTERNS, count_patterns
from tests.corpus.trees import conllu, write
from tests.thesaurus import prose, toy


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    return write(tmp_path_factory.mktemp("prose") / "prose.txt", prose.text(900))


def best(thesaurus, word, n, **options):
    return {other for other, _ in thesaurus.similar(word, n, **options)}


def test_plain_text_needs_no_parser(text):
    thesaurus = plsi.Thesaurus.build(text, parser="none", terms=False)
    for noun in toy.NOUNS:
        assert best(thesaurus, noun, 3) | {noun} == toy.group_of(noun)
    assert "the" not in thesaurus
    assert thesaurus.frequencies[thesaurus.index("ship")] == sum(
        " ship " in line for line in set(text.read_text().splitlines())
    )
    shared = thesaurus.explain("ship", "boat").shared_contexts[0]
    assert all(
        word in example and example in text.read_text()
        for word, example in zip(["ship", "boat"], shared.examples, strict=True)
    )


def test_a_word_has_a_list_for_each_part_of_speech(tmp_path, cli):
    path = toy.write_corpus(tmp_path / "toy.conllu")
    with path.open("a") as file:
        file.writelines(toy.sentence("ship", noun) for noun in toy.group_of("pear"))
    plsi.Thesaurus.build(path, repeats=False).save(tmp_path / "t.plsi")
    thesaurus = plsi.load(tmp_path / "t.plsi")
    assert thesaurus.words.count("ship") == 1
    assert best(thesaurus, "ship", 4) == best(thesaurus, "ship", 4, pos="noun")
    assert best(thesaurus, "ship", 4) == toy.group_of("boat") - {"ship"} | {"yacht"}
    assert best(thesaurus, "ship", 4, pos="VERB") == set(toy.GROUPS[2][1])
    assert thesaurus.similarity("ship", "eat") == dict(thesaurus.similar("ship", pos="VERB"))["eat"]
    assert thesaurus.explain("eat", "ship").shared_contexts[0].context.startswith("_ obj ")
    assert (
        cli("similar", tmp_path / "t.plsi", "ship", "--pos", "verb", "-n", 1).out.split()[1]
        in toy.GROUPS[2][1]
    )
    with pytest.raises(UnknownWord, match="only as NOUN"):
        thesaurus.similar("boat", pos="VERB")


def test_patterns_are_counted_within_sentences(tmp_path):
    def sentence(words):
        tags = {"ship": "NOUN", "boat": "NOUN", "old": "ADJ"}
        return " ".join(f"{word}/{tags.get(word, 'PART')}/0/root" for word in words.split())

    lines = [
        "ship and boat",
        "boat , and the ship",
        "ship ( boat",
        "ship boat",
        "ship of boat",
        "old ship or old boat",
        "ship",
        "boat",
    ]
    path = write(tmp_path / "a.conllu", conllu(*map(sentence, lines)))
    _, recipe, job = Build.of(Corpus(path), "default", {"terms": False}, 0, 1, False, FitSeries())
    indexed = recipe.names(job, []).indexed
    pair = Pairs.of([(np.array([0]), np.array([[1]]))], indexed.n_entries)
    found = dict(zip(PATTERNS, count_patterns(indexed, pair, 1)[:, 0].tolist(), strict=True))
    assert {name: n for name, n in found.items() if n} == {
        "and": 2,
        "comma": 1,
        "adjacent": 1,
        "joined": 1,
        "parallel": 1,
    }


def test_judged_pairs_keep_their_verdicts(text):
    rows = [("Ship", "pear", 1), ("ship", "boat", 0), ("ship", "unheard-of", 1)]
    thesaurus = plsi.Thesaurus.build(text, parser="none", judgements=rows)
    assert thesaurus.related("pear", "synonym")[0] == ("ship", 1)
    assert "boat" not in dict(thesaurus.related("ship", "synonym"))
    assert thesaurus.similarity("ship", "boat") < 0.01
    with pytest.raises(InputError, match="none of the 1 judged pairs"):
        plsi.Thesaurus.build(text, parser="none", judgements=rows[2:])


def test_the_words_of_an_accepted_pair_become_headwords_if_the_text_has_them(text):
    sentences = [text.read_text(), "We saw a floating hotel. They like the barge."]
    rows = [
        ("ship", "floating hotel", 1),
        ("ships", "pear", 1),
        ("ship", "unheard-of", 1),
        ("ship", "barge", 0),
    ]
    thesaurus = plsi.Thesaurus.build(sentences, parser="none", judgements=rows)
    assert [word in thesaurus.words for word in ("ship", "floating hotel")] == [True, True]
    assert not {"ships", "unheard-of", "barge"} & set(thesaurus.words)
    assert thesaurus.related("ship", "synonym")[0] == ("floating hotel", 1)


def test_a_word_is_no_synonym_of_its_negation():
    sentences = prose.text(900).split("\n\n")
    renamed = [one.replace("boat", "non-boat") if at % 2 else one for at, one in enumerate(sentences)]
    thesaurus = plsi.Thesaurus.build(renamed, parser="none", terms=False)
    assert thesaurus.related("non-boat", "synonym")
    assert "boat" not in dict(thesaurus.related("non-boat", "synonym"))


def test_a_few_judgements_move_no_other_pair(text):
    plain, judged = (
        plsi.Thesaurus.build(text, parser="none", judgements=rows) for rows in (None, [("ship", "boat", 0)])
    )
    assert judged.similar("pear", 3) == plain.similar("pear", 3)


@pytest.mark.parametrize("header", ["", "word\tsynonym\n"])
def test_a_dictionary_needs_only_two_columns(text, tmp_path, header):
    path = write(tmp_path / "pairs.tsv", f"{header}ship\tpear\n")
    for pairs in (path, [("ship", "pear")]):
        thesaurus = plsi.Thesaurus.build(text, parser="none", judgements=pairs)
        assert thesaurus.related("pear", "synonym")[0] == ("ship", 1)


@pytest.mark.parametrize(
    "table", ["word,synonym,ok\nship,pear,no\n", "ship,boat,1\nship,pear\n", "ship,pear,\n"]
)
def test_a_table_with_a_third_column_is_no_dictionary(tmp_path, table):
    with pytest.raises(InputError, match="no judgement"):
        read_judgements(write(tmp_path / "pairs.csv", table))


def test_an_encoder_tells_which_of_two_alike_words_means_the_same(text, need, tmp_path, cli):
    need(find_spec("sentence_transformers"), "sentence-transformers")
    command = "build", text, "--parser", "none", "-o", tmp_path / "t.plsi", "--json"
    result = cli(*command, "--encoder", "sentence-transformers/all-MiniLM-L6-v2")
    assert json.loads(result.out)["parameters"]["encoder"] is True
    thesaurus = plsi.load(tmp_path / "t.plsi")
    assert thesaurus.similarity("ship", "vessel") > thesaurus.similarity("vessel", "ferry")
    assert (
        "cannot be loaded"
        in cli("build", text, "--parser", "none", "-o", tmp_path / "u.plsi", "--encoder", tmp_path).err
    )


def test_a_dry_run_estimates_and_a_build_that_cannot_fit_is_refused(text, tmp_path, cli, monkeypatch):
    command = "build", text, "--parser", "none", "-o", tmp_path / "t.plsi"
    estimate = json.loads(cli(*command, "--dry-run", "--json").out)
    assert not (tmp_path / "t.plsi").exists()
    # The estimate includes the rare names that are only on trial.
    assert 0.9 * estimate["words"] < json.loads(cli(*command, "--json").out)["words"] <= estimate["words"]
    monkeypatch.setattr(default, "BYTES_PER_WORD", 1 << 50)
    assert "raise the threshold" in cli(*command).err


def test_many_runs_are_reduced_as_they_come(text):
    thesaurus = plsi.Thesaurus.build(text, parser="none", terms=False, k=30, runs=80)
    assert best(thesaurus, "ship", 3) | {"ship"} == toy.group_of("ship")
