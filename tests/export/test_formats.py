"""Each format is read back by its real consumer."""

import csv
import gzip
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.errors import InputError, PlsiWarning
from plsi.export import FORMATS, write
from plsi.export import vectors as nudging
from plsi.export.formats.word2vec import keys_of
from plsi.export.vectors import fitted_vectors
from plsi.io.tables import Column, read_table
from plsi.lexicon import Lexicon
from plsi.similarity import search
from plsi.similarity.dense import DenseScorer
from tests.export.samples import AWKWARD, grouped, lists_of, related, thesaurus_of

UNFILTERED = {"min_score": 0, "mutual": False, "screen": False}


def test_lucene_parses_every_awkward_word_that_is_not_reported(awkward, lucene, tmp_path):
    with pytest.warns(PlsiWarning, match="skipped"):
        report = write(awkward, tmp_path / "s.txt", "solr", n=4, **UNFILTERED)
    assert set(report.skipped) == {"=>", "#", "..", "]]>", "Apple"}
    expected = {word: [word, *others] for word, others in lists_of(awkward, 4, report.skipped).items()}
    assert lucene(tmp_path / "s.txt", "whitespace") == expected
    # Elasticsearch parses the rules with the field's own tokenizer, which drops punctuation.
    assert "new york" in lucene(tmp_path / "s.txt", "standard")


def test_a_spelling_is_the_key_of_one_rule(tmp_path):
    """The words are in order of frequency."""
    forms = {
        "leaf": ["leaves", "Leaves"],
        "leave": ["leaves"],
        "glass": ["glasses", "glass"],
        "arm": ["arms"],
    }
    source = thesaurus_of(["leaf", "leave", "glass", "glasses", "arm", "Arms"], forms=forms)
    rules = [(word, "leave", 1) for word in ("leaf", "glass", "glasses", "arm")] + [("leave", "arm", 1)]
    write(source, tmp_path / "s.txt", "solr", judgements=rules, accepted_only=True, forms=True)
    assert (tmp_path / "s.txt").read_text().splitlines()[1:] == [
        "leaf => leaf, leaves, leave",
        "leave => leave, arm, arms",
        "glass => glass, glasses, leave",
        "glasses => glasses, leave",
        "arm => arm, arms, leave",
        "# The same rules for other forms of those words.",
        "leaves => leaves, leaf, leave",
        "arms => arms, arm, leave",
    ]


def test_gensim_loads_the_vectors_and_the_reported_agreement_is_true(awkward, tmp_path):
    with pytest.warns(PlsiWarning, match="renamed: 'New York' to 'New_York_'"):
        report = write(awkward, tmp_path / "v.txt", "word2vec")
    vectors = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format(tmp_path / "v.txt")
    keys = {word: report.renamed.get(word, word.replace(" ", "_")) for word in AWKWARD}
    assert vectors.index_to_key == list(keys.values())
    found = [
        keys[other] in dict(vectors.most_similar(keys[word]))
        for word, others in lists_of(awkward, 10).items()
        for other in others
    ]
    assert report.agreement == pytest.approx(np.mean(found), abs=0.01)
    assert report.agreement > (0.99 if awkward.kind == "thesaurus" else 0.6)


def test_vectors_are_written_to_six_decimals_commonest_first(thesaurus, tmp_path):
    write(thesaurus, tmp_path / "v.txt.gz", "word2vec")
    vectors = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format(
        str(tmp_path / "v.txt.gz")
    )
    assert vectors.index_to_key[0] == thesaurus.words[thesaurus.evidence.frequencies.argmax()]
    np.testing.assert_allclose(vectors[thesaurus.words], fitted_vectors(thesaurus)[0], atol=1e-6)
    assert vectors.most_similar("ship")[0][0] in {"boat", "vessel", "ferry"}


def test_signs_and_zero_vectors(tmp_path):
    vectors = np.array([[-2, 0], [-3e-3, -4e-3], [0, 0]])
    source = plsi.Thesaurus(Lexicon(["a", "b", "c"]), DenseScorer.of([vectors]))
    with pytest.warns(PlsiWarning, match="no vector: 'c'"):
        write(source, tmp_path / "v.txt", "word2vec")
    assert (tmp_path / "v.txt").read_text() == "2 2\na -1.000000 0.000000\nb -0.600000 -0.800000\n"


def test_vectors_are_nudged_towards_a_ranking_that_is_not_their_own(tmp_path):
    runs = np.random.default_rng(0).dirichlet(np.full(60, 0.1), (3, 300))
    source = plsi.Thesaurus(Lexicon(map(str, range(300))), DenseScorer.of(runs, "skew", merge="max"))
    own = plsi.Thesaurus(source.lexicon, DenseScorer.of([source.vectors()]))
    before = np.mean([other in dict(own.similar(w)) for w in source.words for other, _ in source.similar(w)])
    assert write(source, tmp_path / "v.txt", "word2vec").agreement > before + 0.2


def test_many_vectors_are_not_all_compared_and_the_agreement_is_still_true(monkeypatch):
    for name, value in {"EXACT": 200, "CELL": 40, "SEARCHED": 200}.items():
        monkeypatch.setattr(search, name, value)
    monkeypatch.setattr(nudging, "_SAMPLE", 150)
    random = np.random.default_rng(0)
    runs = random.dirichlet(np.full(30, 0.05), 40)[random.integers(40, size=2000)]
    runs = (runs + random.dirichlet(np.full(30, 0.1), (2, 2000))) / 2
    source = plsi.Thesaurus(Lexicon(map(str, range(2000))), DenseScorer.of(runs, "skew", merge="max"))
    wanted, compared, top = source.neighbours(10).ids, [], DenseScorer.top

    def counted(scorer, rows, n, among, n_threads):
        compared.append(len(rows) * len(among) * (scorer is not source.scorer))
        return top(scorer, rows, n, among, n_threads)

    def share_found(vectors):
        found = np.argsort(-vectors @ vectors.T, axis=1)[:, 1:11]
        return np.mean([np.isin(one, other) for one, other in zip(wanted, found, strict=True)])

    monkeypatch.setattr(DenseScorer, "top", counted)
    vectors, reported = fitted_vectors(source)
    assert sum(compared) < 1.5 * 2000**2  # five exact searches would be 5
    assert reported == pytest.approx(share_found(vectors), abs=0.04)
    assert reported > share_found(source.vectors()) + 0.1


@given(st.lists(st.text("a_ \u3000", min_size=1, max_size=3), unique=True))
def test_two_words_never_share_a_vector_key(words):
    keys = keys_of(words)
    assert len(set(keys)) == len(words)
    assert all(key.split() == [key] for key in keys)
    assert all(key == word for key, word in zip(keys, words, strict=True) if word.split() == [word])


def test_pandas_reads_the_table_and_no_cell_is_a_formula(awkward, package, tmp_path):
    write(awkward, tmp_path / "t.tsv", "tsv", n=4)
    table = package("pandas").read_csv(tmp_path / "t.tsv", sep="\t", keep_default_na=False)
    words = table[["headword", "neighbour"]]
    assert not any(cell[0] in "=+-@" for cell in words.to_numpy().ravel())
    words = words.replace(r"^'(?='*[=+@-])", "", regex=True)
    assert grouped(words.to_numpy().tolist()) == lists_of(awkward, 4)
    listed = [awkward.similar(word, 4) for word in AWKWARD]
    assert table["similarity"].tolist() == pytest.approx([s for some in listed for _, s in some], rel=1e-5)
    assert table["rank"].tolist() == [1, 2, 3, 4] * len(AWKWARD)
    rows = read_table(tmp_path / "t.tsv", [Column("headword"), Column("neighbour")])
    assert grouped((row["headword"], row["neighbour"]) for row in rows) == lists_of(awkward, 4)


@pytest.mark.parametrize("name", ["t.ttl", "t.rdf"])
def test_rdflib_reads_the_concepts(awkward, package, tmp_path, name):
    rdflib = package("rdflib")
    write(awkward, tmp_path / name, "skos", n=4, base="https://example.org/a&b")
    graph, skos = rdflib.Graph().parse(tmp_path / name), rdflib.SKOS
    labels = {concept: str(label) for concept, label in graph.subject_objects(skos.prefLabel)}
    assert sorted(labels.values()) == sorted(AWKWARD)
    assert set(graph.subjects(rdflib.RDF.type, skos.Concept)) == set(labels)
    assert set(graph.objects(None, skos.inScheme)) == {rdflib.URIRef("https://example.org/a&b/")}
    related = {(labels[a], labels[b]) for a, b in graph.subject_objects(skos.related)}
    assert related == {(word, other) for word, others in lists_of(awkward, 4).items() for other in others}


@pytest.mark.parametrize("name", ["t.ttl", "t.rdf"])
def test_concepts_have_their_language_and_forms(thesaurus, package, tmp_path, name):
    rdflib = package("rdflib")
    write(thesaurus, tmp_path / name, "skos", forms=True)
    graph = rdflib.Graph().parse(tmp_path / name)
    ship = graph.value(None, rdflib.SKOS.prefLabel, rdflib.Literal("ship", lang="en"))
    assert list(graph.objects(ship, rdflib.SKOS.hiddenLabel)) == [rdflib.Literal("ships", lang="en")]
    with pytest.raises(InputError, match="absolute IRI"):
        write(thesaurus, tmp_path / name, "skos", base="my words")


def test_libmythes_finds_each_word(awkward, mythes, tmp_path):
    with pytest.warns(PlsiWarning, match=r"cannot escape: 'a\|b'"):
        report = write(awkward, tmp_path / "th.dat", "mythes", n=4)
    expected = lists_of(awkward, 4, ["a|b"])
    assert report.files == [str(tmp_path / "th.dat"), str(tmp_path / "th.idx")]
    assert mythes(tmp_path / "th", [*AWKWARD, "absent"]) == expected
    assert mythes(tmp_path / "th", ["new york"]) == {"new york": expected["New York"]}


def test_an_extension_holds_the_same_files_for_every_region_of_the_language(tmp_path):
    source = related({"Schiff": 9, "Boot": 5}, [("Schiff", "synonym", "Boot", 0.9)], lang="de")
    write(source, tmp_path / "th", "mythes")
    assert write(source, tmp_path / "<a & b>.oxt", "mythes").files == [str(tmp_path / "<a & b>.oxt")]
    with zipfile.ZipFile(tmp_path / "<a & b>.oxt") as extension:
        members = {name: extension.read(name) for name in extension.namelist()}
    for name in "th.dat", "th.idx":
        assert members.pop(name) == (tmp_path / name).read_bytes()
    documents = {name: ElementTree.fromstring(text) for name, text in members.items()}
    locations, kind, locales = (value.text for value in documents["dictionaries.xcu"].iter("value"))
    assert (locations, kind) == ("%origin%/th.dat %origin%/th.idx", "DICT_THES")
    assert {"de-DE", "de-AT", "de-CH"} <= set(locales.split())
    assert all(name.partition("-")[0] == "de" for name in locales.split())


@pytest.mark.parametrize(("lang", "locale"), [("no", "nb-NO"), ("nb", "nb-NO"), ("nn", "nn-NO")])
def test_a_norwegian_extension_has_the_locale_that_libreoffice_uses(tmp_path, lang, locale):
    source = related({"skip": 9, "båt": 5}, [("skip", "synonym", "båt", 0.9)], lang=lang)
    write(source, tmp_path / "th.oxt", "mythes")
    with zipfile.ZipFile(tmp_path / "th.oxt") as extension:
        *_, locales = ElementTree.fromstring(extension.read("dictionaries.xcu")).iter("value")
    assert set(locales.text.split()) - {lang} == {locale}


def test_an_extension_needs_a_language(tmp_path):
    source = related({"Schiff": 9, "Boot": 5}, [("Schiff", "synonym", "Boot", 0.9)], lang=None)
    with pytest.raises(InputError, match="needs the corpus's language"):
        write(source, tmp_path / "th.oxt", "mythes")


def test_libmythes_buffers_are_respected(mythes, tmp_path):
    words = [f"{'語' * 59}{i:03}" for i in range(120)]
    source = thesaurus_of([*words, "語" * 61])
    with pytest.warns(PlsiWarning, match="over 180 bytes"):
        write(source, tmp_path / "th", "mythes", n=200)
    assert mythes(tmp_path / "th", words) == lists_of(source, 200, ["語" * 61])


def test_networkx_reads_the_graph(awkward, package, tmp_path):
    write(awkward, tmp_path / "g.graphml", "graphml", n=4)
    graph = package("networkx").read_graphml(tmp_path / "g.graphml")
    assert dict(graph.nodes(data="label")) == {word: word for word in AWKWARD}
    for word in AWKWARD:
        weights = {other: edge["weight"] for other, edge in graph[word].items()}
        assert weights == pytest.approx(dict(awkward.similar(word, 4)), rel=1e-5)


@pytest.mark.parametrize("format", FORMATS)
def test_words_that_no_format_holds_are_reported(format, tmp_path):
    broken = ["a\tb", "a\nb", "a\x00b", "a\u2028b", " "]
    options = {} if format == "word2vec" else {"n": 9, **UNFILTERED}
    with pytest.warns(PlsiWarning, match="skipped"):
        report = write(thesaurus_of(["a b", "c", *broken]), tmp_path / "out", format, **options)
    assert (list(report.skipped), report.headwords) == (broken, 2)


def test_the_suffix_compresses(thesaurus, tmp_path):
    write(thesaurus, tmp_path / "t.tsv.gz", "tsv", n=1)
    with gzip.open(tmp_path / "t.tsv.gz", "rt") as file:
        assert [row["headword"] for row in csv.DictReader(file, delimiter="\t")] == thesaurus.words
