"""CoNLL-U as people have it."""

import gzip
import lzma
import unicodedata

import conllu as peer
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.corpus import UPOS, Corpus, count
from plsi.errors import InputError, PlsiWarning
from plsi.io import text
from tests.corpus.trees import CHASE, CHASE_TRIPLES, GAVE, GAVE_TRIPLES, conllu, write

CLEAN = conllu(GAVE, CHASE)
NO_TREE = conllu("Dogs=dog/NOUN/_/_ bark/VERB/_/_")
BLANK = "\t_" * 8


def plus(source):
    rows = [line.split("\t") for line in source.split("\n")]
    lines = ["\t".join([*(row[i] for i in (0, 7, 6, 1, 2, 3)), "*"]) if row[0] else "" for row in rows]
    return "# global.columns = ID DEPREL HEAD FORM LEMMA UPOS PARSEME:MWE\n" + "\n".join(lines)


SAME = {
    "ranges": CLEAN.replace("1\tJohn", f"1-2\tJohngave{BLANK}\n1\tJohn").replace(
        "4\tto", f"4-5\tto{BLANK}\n4\tto"
    ),
    "empty nodes": CLEAN.replace("\n2\t", f"\n1.1\tate{BLANK}\n2\t").replace("\n\n", f"\n7.1\tx{BLANK}\n\n"),
    "no final blank line": CLEAN.rstrip("\n"),
    "spaces in blank lines": CLEAN.replace("\n\n", "\n \t\xa0\n\n  \n"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "byte-order marks": "\ufeff" + conllu(GAVE) + "\ufeff# sent_id = 2\n" + conllu(CHASE),
    "joined with no blank line": conllu(GAVE)[:-1] + "# sent_id = 2\n" + conllu(CHASE),
    "odd comments": '#\n#"\t1\t2\n## newdoc\n\n' + CLEAN.replace("\n2\t", "\n# 2\tx\n2\t") + "# end",
    "unbalanced quotes": CLEAN.replace("\this\this", '\t"\t"'),
    "CoNLL-U Plus": plus(CLEAN),
}


@pytest.fixture(params=[1 << 20, 4096, 61])
def block_size(request, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", request.param)


def words(corpus, column):
    return [corpus.vocabulary.strings[one] for batch in corpus.batches() for one in getattr(batch, column)]


@pytest.mark.parametrize("hazard", SAME)
def test_hazard_gives_the_clean_result(hazard, tmp_path, block_size):
    path = write(tmp_path / "a.conllu", SAME[hazard])
    assert list(plsi.triples(path)) == GAVE_TRIPLES + CHASE_TRIPLES
    counts = count(path)
    (example,) = counts.examples([counts.contexts.index("chase obj")], [counts.words.index("cat")])
    assert example == "Dogs chase cats"


def test_odd_words(tmp_path):
    source = conllu("Dogs=_/NOUN/2/nsubj type/VERB/0/root #/NOUN/2/obj _/NOUN/3/conj New+York=_/PROPN/3/conj")
    source = source.replace("+", " ") + conllu(
        unicodedata.normalize("NFD", "like/VERB/0/root café/NOUN/1/obj")
    )
    nouns = [noun for _, _, noun in plsi.triples(write(tmp_path / "a.conllu", source))]
    assert nouns == ["dogs", "#", "_", "New York", "café"]


@pytest.mark.parametrize(
    ("broken", "line", "cause"),
    [
        (conllu("a/X/0/root b/X/3/dep"), 2, "out of range"),
        (conllu(f"a/X/{'9' * 30}/root"), 1, "out of range"),
        (conllu("a/X/0/root b/X/3/dep c/X/2/dep"), 2, "cycle"),
        (conllu("a/X/1/root"), 1, "cycle"),
        (conllu("a/X/0/root b/X/-1/dep"), 2, "HEAD must be"),
        (conllu("a/X/0/root b/X/_/dep"), 2, "no HEAD"),
        (conllu(CHASE).replace("3\tcats", "4\tcats"), 3, "ID should be 3"),
        (conllu(CHASE).replace("\t", " "), 1, "this one has 1"),
        (conllu(CHASE)[:-8], 3, "this one has 8"),
        (conllu(CHASE).replace("root", "root\tx"), 2, "this one has 11"),
    ],
)
def test_a_broken_sentence_is_placed(broken, line, cause, tmp_path, block_size):
    before = conllu(CHASE) * 50
    with pytest.raises(InputError, match=f"a.conllu, line {200 + line}: .*{cause}"):
        list(plsi.triples(write(tmp_path / "a.conllu", before + broken)))


def test_without_trees_there_are_words_but_no_triples(tmp_path):
    path = write(tmp_path / "flat.conllu", NO_TREE)
    assert words(Corpus(path), "word") == ["dog", "bark"]
    with pytest.raises(InputError, match=r"flat.conllu: has no trees"):
        list(plsi.triples(path))
    with pytest.warns(PlsiWarning, match="1 of the corpus's 3 sentences have no tree"):
        assert len(list(plsi.triples([write(tmp_path / "a.conllu", CLEAN), path]))) == 5


def test_documents_are_kept(tmp_path, block_size):
    source = conllu(CHASE) + "# newdoc id = b=1\n\n" + CLEAN + "#newdoc\n" + conllu(CHASE)
    write(tmp_path / "a.conllu", source)
    write(tmp_path / "b.conllu.gz", gzip.compress(CLEAN.encode()))
    found, position = [], 0
    for batch in Corpus(tmp_path).batches():
        found += zip(batch.document_ids, batch.document_starts + position, strict=True)
        position += len(batch.form)
    a, b = str(tmp_path / "a.conllu"), str(tmp_path / "b.conllu.gz")
    assert found == [(a, 0), ("b=1", 3), (a, 13), (b, 16)]


def test_empty_documents_are_kept(tmp_path, block_size):
    starts = [f"# newdoc id = {name}\n" for name in "abcde"]
    source = starts[0] + starts[1] + "# newdoc_title = B\n" + conllu(CHASE) + "\n".join(starts[2:])
    corpus, found, position = Corpus(write(tmp_path / "a.conllu", source)), [], 0
    for batch in corpus.batches():
        found += zip(batch.document_ids, batch.document_starts + position, strict=True)
        position += len(batch.form)
    assert found == [("a", 0), ("b", 0), ("c", 3), ("d", 3), ("e", 3)]
    assert list(plsi.triples(corpus)) == list(plsi.triples(write(tmp_path / "b.conllu", conllu(CHASE))))
    assert plsi.corpus.count(corpus).matrix.sum() == 2


def test_an_endless_sentence_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 1: no sentence ends"):
        count(write(tmp_path / "a.conllu", "1\t" + "x" * (1 << 25)))


@pytest.mark.filterwarnings("ignore:.*have no tree")
@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.text("\t\n_#-.0129 a", max_size=2)), max_size=4))
def test_damage_gives_a_result_or_a_message(tmp_path, edits):
    source = CLEAN
    for at, new in edits:
        source = source[:at] + new + source[at + 1 :]
    try:
        counts = count(write(tmp_path / "a.conllu", source))
    except InputError as error:
        assert "a.conllu, line " in str(error)  # noqa: PT017
    else:
        assert all(counts.examples(*counts.matrix.nonzero()))


@pytest.mark.parametrize("name", ["en_ewt", "ja_gsd"])
def test_agrees_with_the_conllu_package(name, reference_data):
    path = reference_data / f"{name}-ud-dev.conllu.xz"
    with lzma.open(path, "rt", encoding="utf-8") as file:
        tokens = [one for sentence in peer.parse_incr(file) for one in sentence if isinstance(one["id"], int)]
    corpus = Corpus(path)
    assert words(corpus, "form") == [token["form"] for token in tokens]
    assert [UPOS[tag] for batch in corpus.batches() for tag in batch.upos] == [one["upos"] for one in tokens]
    steps = [head - i if head >= 0 else 0 for batch in corpus.batches() for i, head in enumerate(batch.head)]
    assert steps == [token["head"] - token["id"] if token["head"] else 0 for token in tokens]
