"""Parts of speech and relations in SKOS, MyThes, tables and graphs."""

import warnings
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi.export import write
from tests.export import samples

WORDS = ["aa", "bb", "cc", "dd", "a long one", "a long two", "ee/VERB", "aa/VERB", "bb/VERB"]


@pytest.fixture(scope="module")
def skos(package, tmp_path_factory):
    """skos(source) gives rdflib's graph, and a function from a property to its pairs of labels."""
    rdflib, folder = package("rdflib"), tmp_path_factory.mktemp("skos")

    def read(source, name="t.ttl", **options):
        with warnings.catch_warnings(action="ignore"):
            write(source, folder / name, "skos", **options)
        graph = rdflib.Graph().parse(folder / name)

        def pairs(name):
            both = graph.subject_objects(rdflib.SKOS[name])
            return {
                tuple(str(graph.value(one, rdflib.SKOS.prefLabel, default=one)) for one in pair)
                for pair in both
            }

        return graph, pairs

    return read


@pytest.mark.parametrize("name", ["t.ttl", "t.rdf"])
def test_skos_has_labels_and_a_hierarchy(skos, manual, name):
    _, pairs = skos(manual, name, forms=True, n=30, judgements=[("table", "relation", 1)])
    preferred, labels = {word for word, _ in pairs("prefLabel")}, samples.grouped(sorted(pairs("altLabel")))
    assert preferred == set(manual.words) - {"WAL"}
    assert labels["write-ahead log"] == ["WAL"]
    assert (labels["row"], labels["table"], labels["fast"]) == (["record", "tuple"], ["relation"], ["quick"])
    assert ("write-ahead log", "WALs") in pairs("hiddenLabel")
    assert (pairs("broader"), pairs("narrower")) == ({("primary key", "key")}, {("key", "primary key")})
    assert {("drop", "add"), ("drop", "fall"), ("key", "table")} <= pairs("related")
    assert ("key", "primary key") not in pairs("related")


def test_an_abbreviation_of_two_terms_does_not_make_them_one(skos):
    counts = {"CA": 90, "California": 20, "certificate authority": 10}
    _, pairs = skos(samples.related(counts, [("CA", "variant", word, 0.9) for word in list(counts)[1:]]))
    assert pairs("altLabel") == {("California", "CA"), ("certificate authority", "CA")}


def test_a_cycle_loses_its_weakest_link(skos):
    links = [("aa", "broader", "bb", 0.9), ("bb", "broader", "cc", 0.6), ("cc", "broader", "aa", 0.8)]
    _, pairs = skos(samples.related(dict.fromkeys(WORDS, 9), links))
    assert pairs("broader") == {("aa", "bb"), ("cc", "aa")}


@given(
    relations=st.lists(
        st.tuples(
            st.sampled_from(WORDS),
            st.sampled_from(["synonym", "variant", "opposite", "broader", "broader", "narrower"]),
            st.sampled_from(WORDS),
            st.sampled_from([0.1, 0.7, 0.8, 0.9]),
        ),
        min_size=4,
        max_size=20,
    ),
    judgements=st.lists(
        st.tuples(*[st.sampled_from(["aa", "bb", "cc", "bbs", "new"])] * 2, st.booleans()), max_size=4
    ),
    n=st.integers(1, 6),
)
def test_skos_meets_its_integrity_conditions(skos, package, relations, judgements, n):
    forms = {"aa": ["aa", "bbs", "cc"], "bb": ["bbs"], "a long one": ["dd", "ones"]}
    source = samples.related(dict(zip(WORDS, range(90, 0, -10), strict=True)), relations, forms=forms)
    graph, pairs = skos(source, n=n, forms=True, judgements=judgements)
    rdflib = package("rdflib")
    concepts, broader = set(graph.subjects(rdflib.RDF.type, rdflib.SKOS.Concept)), rdflib.SKOS.broader

    assert sorted(graph.subjects(rdflib.SKOS.prefLabel)) == sorted(concepts)  # S14
    for one, other in combinations(["prefLabel", "altLabel", "hiddenLabel"], 2):  # S13
        assert not pairs(one) & pairs(other)
    assert pairs("narrower") == {(above, below) for below, above in pairs("broader")}
    paths = set(graph.subject_objects(broader * rdflib.paths.OneOrMore))
    assert not any(below == above for below, above in paths)
    for one, other in graph.subject_objects(rdflib.SKOS.related):  # S27
        assert one != other
        assert not {(one, other), (other, one)} & paths
    assert set(graph.objects(None, broader | rdflib.SKOS.related)) <= concepts


def test_mythes_has_a_line_for_each_part_of_speech(manual, mythes, tmp_path):
    write(manual, tmp_path / "th", "mythes", min_score=2)
    text = (tmp_path / "th.dat").read_text()
    assert "\ndrop|2\n(verb)|remove|add (antonym)\n(noun)|fall\n" in text
    assert "\nfast|1\n(adj)|quick\n" in text
    found = mythes(tmp_path / "th", ["primary key", "wal"])
    assert found == {"primary key": ["key (generic term)"], "wal": ["write-ahead log"]}


def test_mythes_has_a_line_for_each_sense_even_if_one_fills_the_top(tmp_path):
    write(samples.ambiguous(), tmp_path / "th", "mythes", judgements=[("bank", "shore1", 0)])
    lenders = "|".join(f"lender{i}" for i in range(10))
    text = (tmp_path / "th.dat").read_text()
    assert f"\nbank|2\n(noun)|{lenders}\n(noun)|shore0|shore2|shore3|shore4\nlender0|1\n" in text


def test_what_is_only_known_to_be_no_verb_is_not_called_a_noun(tmp_path):
    counts = {"drop/VERB": 9, "add/VERB": 8, "red": 7, "drop": 6}
    source = samples.related(counts, [], "guessed")
    write(source, tmp_path / "th", "mythes")
    assert "\ndrop|2\n(verb)|add\n-|red\n" in (tmp_path / "th.dat").read_text()
    for format in ("tsv", "graphml"):
        write(source, tmp_path / "out", format)
        assert "VERB" in (tmp_path / "out").read_text()
        assert "NOUN" not in (tmp_path / "out").read_text()


def test_a_table_lists_the_neighbours_of_each_entry(manual, package, tmp_path):
    write(manual, tmp_path / "t.tsv", "tsv", n=3)
    table = package("pandas").read_csv(tmp_path / "t.tsv", sep="\t", keep_default_na=False)
    assert list(table) == ["headword", "neighbour", "similarity", "rank", "pos", "relation", "confidence"]
    lists = table.groupby(["headword", "pos"])
    assert len(lists) == len(manual.entries.word)
    for (word, pos), rows in lists:
        expected = manual.similar(word, 3, pos)
        assert rows["neighbour"].tolist() == [other for other, _ in expected]
        assert rows["similarity"].tolist() == pytest.approx([score for _, score in expected], rel=1e-5)
        assert rows["rank"].tolist() == list(range(1, len(rows) + 1))
    drop = table.query("headword == 'drop' and pos == 'VERB'").set_index("neighbour")
    assert drop["relation"].to_dict() == {"remove": "synonym", "add": "opposite", "record": ""}
    assert drop["confidence"]["add"] == "0.9"


def test_the_screen_takes_opposites_and_function_words_from_any_format(manual, tmp_path):
    def pairs(**options):
        write(manual, tmp_path / "t.tsv", "tsv", n=30, **options)
        return set(map(frozenset, samples.tab_pairs((tmp_path / "t.tsv").read_text())))

    dropped = pairs() - pairs(screen=True)
    assert {pair for pair in dropped if not pair & {"IN", "within"}} == {
        frozenset(["drop", "add"]),
        frozenset(["fast", "slow"]),
    }
    assert frozenset(["IN", "key"]) in dropped


def test_a_graph_has_a_node_for_each_word_with_its_occurrences(manual, package, tmp_path):
    write(manual, tmp_path / "g.graphml", "graphml", n=30)
    graph = package("networkx").read_graphml(tmp_path / "g.graphml")
    assert not graph.is_multigraph()
    assert graph.nodes["drop"]["frequency"] == 512
    assert (graph["drop"]["add"]["pos"], graph["drop"]["add"]["relation"]) == ("VERB", "opposite")
    assert graph["drop"]["table"].keys() == {"weight", "pos"}
    assert graph["drop"]["record"]["weight"] == pytest.approx(
        max(manual.similarity("drop", "record", pos) for pos in ("NOUN", "VERB")), rel=1e-5
    )
