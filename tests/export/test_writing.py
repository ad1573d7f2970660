"""Which pairs are written, and the two commands."""

import json
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import plsi
from plsi.errors import InputError, PlsiWarning
from plsi.export import FORMATS, view, write
from plsi.export.filters import SYNONYM_CUT
from plsi.io.outputs import write_text
from plsi.lexicon import Lexicon
from plsi.matrix.convert import as_csr
from plsi.similarity.dense import DenseScorer
from plsi.thesaurus.evidence import Evidence, Examples
from tests.export.samples import fitted, grouped, manual, network_of, tab_pairs, thesaurus_of
from tests.processes import ROOT
from tests.thesaurus import toy

WORDS = [f"w{i}" for i in range(12)]
MANY = [f"w{i}" for i in range(3000)]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("written") / "pairs.tsv"

    def pairs(source, **options):
        with warnings.catch_warnings(action="ignore"):
            write(source, path, "tsv", **options)
        return [tuple(pair) for pair in tab_pairs(path.read_text())[1:]]

    return pairs


@given(
    n=st.integers(1, 14),
    cut=st.floats(0, 1),
    mutual=st.booleans(),
    accepted_only=st.booleans(),
    grades=st.dictionaries(st.tuples(*[st.sampled_from(WORDS)] * 2), st.sampled_from([0, 0.5, 1])),
)
def test_filters_and_judgements_against_a_reference(written, n, cut, mutual, accepted_only, grades):
    source = thesaurus_of(WORDS)
    top = {word: dict(source.similar(word, n)) for word in WORDS}

    def belongs(a, b):
        grade = grades.get((a, b), 0 if grades.get((b, a)) == 0 else 0.5)
        passes = top[a].get(b, -1) >= np.float32(cut) and (a in top[b] or not mutual)
        return grade == 1 or (grade == 0.5 and passes and not accepted_only)

    expected = [(a, b) for a in WORDS for b, _ in source.similar(a, 99) if belongs(a, b)]
    rows = [(*pair, grade) for pair, grade in grades.items()]
    assert (
        written(source, n=n, min_score=cut, mutual=mutual, judgements=rows, accepted_only=accepted_only)
        == expected
    )


def test_a_network_takes_an_accepted_pair_that_it_has_no_score_for(written):
    network = network_of(WORDS)
    stranger = next(word for word in WORDS[1:] if word not in dict(network.similar("w0", 99)))
    lists = grouped(written(network, n=1, judgements=[("w0", stranger, True)]))
    assert lists["w0"] == [network.similar("w0", 1)[0][0], stranger]


@pytest.mark.parametrize("format", ["solr", "tsv", "skos", "mythes", "graphml"])
@pytest.mark.parametrize("source", [thesaurus_of(["ship", "boat"]), manual(), network_of(WORDS)])
def test_every_format_writes_accepted_pairs_of_words_that_are_no_headwords(source, format, tmp_path):
    known = source.words[0]
    rows = [(known, "yawl", 1), ("ketch", known, 1), ("dory", "skiff", 1), ("punt", known, 0)]
    with pytest.warns(PlsiWarning, match="taken as typed"):
        report = write(source, tmp_path / "out.dat", format, judgements=rows, accepted_only=True)
    text = (tmp_path / "out.dat").read_text()
    assert [word in text for word in ("yawl", "ketch", "dory", "skiff", "punt")] == [True] * 4 + [False]
    assert (report.accepted, report.pairs) == (3, 3)


def test_judgements_are_found_as_people_type_them(thesaurus, tmp_path):
    table = "Mine\r\nHeadword;Neighbour;Judgement\r\nDOCTORS;nurse;Reject\r\nship;pear;1,0\r\nship;yawl;1"
    (tmp_path / "j.csv").write_text(table, encoding="utf-8-sig", newline="")
    with pytest.warns(PlsiWarning, match="not among the words: 'yawl'"):
        report = write(thesaurus, tmp_path / "t.tsv", "tsv", n=3, judgements=tmp_path / "j.csv")
    lists = grouped(tab_pairs((tmp_path / "t.tsv").read_text()))
    assert set(lists["doctor"]) == set(lists["nurse"]) == {"surgeon", "dentist"}
    assert lists["ship"][3:] == ["pear", "yawl"]
    assert (report.accepted, report.rejected, report.pairs, report.headwords) == (2, 2, 36, 12)


def test_the_screen_drops_joined_words_and_parts_of_terms(written):
    words = ["North", "south", "rate", "interest rate", "pirate"]
    counts = np.array([[1, 0], [0, 1], [1, 0], [1, 0], [1, 0]])
    source = thesaurus_of(
        words, evidence=Evidence(as_csr(counts), ["go obj", "_ and north (conjunct)"], None, {1: "north"})
    )
    dropped = set(written(source)) - set(written(source, screen=True))
    assert set(map(frozenset, dropped)) == {frozenset(words[:2]), frozenset(words[2:4])}
    assert len(dropped) == 4
    counts[:, 0] = 1000  # once in a thousand uses is chance
    source = thesaurus_of(
        words, evidence=Evidence(as_csr(counts), source.evidence.contexts, None, {1: "north"})
    )
    assert ("North", "south") in written(source, screen=True)


def test_a_thesaurus_of_format_1_is_exported_as_any_without_relations(tmp_path):
    write(ROOT / "tests/formats/v1/thesaurus-default.plsi", tmp_path / "s.txt", "solr")
    assert "ship => ship, " in (tmp_path / "s.txt").read_text()


@pytest.mark.parametrize("scale", [1e-3, 0.1])
def test_the_solr_cut_off_follows_the_scale_of_the_scores(scale, tmp_path):
    vectors = scale * np.random.default_rng(0).standard_normal((len(MANY), 30))
    source = plsi.Thesaurus(Lexicon(MANY), DenseScorer.of([vectors], "dot"))
    report = write(source, tmp_path / "s.txt", "solr")
    assert report.headwords == pytest.approx(0.05 * len(MANY), abs=10)
    write(source, tmp_path / "again.txt", "solr", min_score=report.min_score)
    assert (tmp_path / "s.txt").read_text() == (tmp_path / "again.txt").read_text()


@pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")
def test_the_default_recipe_has_a_fixed_cut_off(tmp_path):
    source = plsi.Thesaurus.build(toy.write_corpus(tmp_path / "toy.conllu"))
    assert write(source, tmp_path / "s.txt", "solr").min_score == SYNONYM_CUT


@pytest.mark.parametrize("format", FORMATS)
def test_the_command_writes_what_python_does(cli, saved, thesaurus, tmp_path, format):
    result = cli("export", saved, "--format", format, "-o", tmp_path / "a.dat", "--json")
    write(thesaurus, tmp_path / "b.dat", format)
    assert (result.status, result.err, json.loads(result.out)["headwords"]) == (0, "", 12)
    assert (tmp_path / "a.dat").read_bytes() == (tmp_path / "b.dat").read_bytes()


def test_the_command_says_what_it_wrote(cli, saved, tmp_path):
    out = tmp_path / "s.txt"
    assert cli("export", saved, "--format", "solr", "-o", out).err == f"{out}: 36 pairs for 12 of 12 words\n"
    assert "no pair was written" in cli("export", saved, "--format", "solr", "-o", out, "--min-score", 2).err
    assert "quotes the corpus" in cli("view", saved, "-o", out).err
    assert "quotes" not in cli("view", saved, "-o", out, "--no-examples").err
    assert 'id="part-sentences' not in out.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("export toy --format solr -o toy", "is also an input"),
        ("export toy --format tsv -o j.tsv --judgements j.tsv", "is also an input"),
        ("export toy --format solr -o out -n 0", "n must be a whole number"),
        ("export toy --format solr -o out --min-score nan", "min_score must be a number"),
        ("export toy --format word2vec -o out --mutual", "not to word2vec"),
        ("export toy --format tsv -o out --forms", "forms applies to solr, skos"),
        ("export toy --format tsv -o out --weights", "weights applies to solr"),
        ("export network --format solr -o out", "are no synonyms"),
        ("export toy --format solr -o out --accepted-only", "needs judgements"),
        ("export toy --format solr -o out --judgements j.tsv", "j.tsv, line 2: the judgement must be"),
        ("export toy --format mythes -o .", "is a folder"),
        ("export toy --format mythes -o missing/out", "cannot be written"),
        ("export toy --format skos -o out --base urn:caf\udce9", "must be an absolute IRI"),
        ("export model --format solr -o out", "holds a model"),
        ("view toy -o toy", "is also an input"),
        ("view toy -o j.tsv --text j.tsv", "is also an input"),
        ("view toy -o out --text j.tsv", "only for a network"),
        ("view model -o out --judgements j.tsv", "no pairs to judge"),
        ("view absent -o out", "absent: No such file"),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(cli, thesaurus, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    thesaurus.save("toy")
    fitted(WORDS, WORDS)[0].save("model")
    network_of(WORDS).save("network")
    (tmp_path / "j.tsv").write_text("ship\tboat\t1\nship\tpear\tperhaps\n")
    with write_text(tmp_path / "out") as earlier:
        earlier.write("earlier")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = cli(*arguments.split())
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert cause in result.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_mistakes_in_python(thesaurus, tmp_path):
    with pytest.raises(InputError, match="format must be one of"):
        write(thesaurus, tmp_path / "out", "csv")
    with pytest.raises(InputError, match="a judgement is"):
        write(thesaurus, tmp_path / "out", "tsv", judgements=[("ship", 1)])
    with pytest.raises(InputError, match="not a list"):
        view([], tmp_path / "out")


def test_words_with_no_vectors_replace_no_file(tmp_path):
    (tmp_path / "t.tsv").write_text("see\tobj\tship\t4\nsee\tobj\tpear\t4\n")
    with pytest.raises(InputError, match="no word has a vector"):
        write(
            plsi.Thesaurus.build(tmp_path / "t.tsv", "ppmi", threshold=1, smoothing=1),
            tmp_path / "out",
            "word2vec",
        )
    assert not (tmp_path / "out").exists()


def test_a_title_from_bytes_that_are_not_utf_8(thesaurus, tmp_path):
    view(thesaurus, tmp_path / "page.html", title="caf\udce9.plsi")
    assert "<title>caf?.plsi</title>" in (tmp_path / "page.html").read_text("utf-8")


def test_a_page_stays_small_whatever_the_corpus(tmp_path):
    """Far more counts and sentences than a page may hold, on words enough for the limits to be per word."""
    random, words = np.random.default_rng(0), [f"w{i}" for i in range(4000)]
    counts = sparse.csr_array(random.integers(1, 200, (4000, 1000)) * (random.random((4000, 1000)) < 0.25))
    text = random.choice(np.frombuffer(b"etaoinsh ", np.uint8), 100 * 200_000)
    examples = Examples(
        text, np.arange(200_001) * 100, random.integers(200_000, size=counts.nnz, dtype=np.int32)
    )
    evidence = Evidence(as_csr(counts), [f"context {i}" for i in range(1000)], examples)
    source = thesaurus_of(words, evidence=evidence)
    assert view(source, tmp_path / "page.html")
    assert (tmp_path / "page.html").stat().st_size < 1500 * len(words)
