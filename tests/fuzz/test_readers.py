"""Whatever is in a file, its reader gives a result or one clear line."""

import bz2
import gzip
import io
import json
import lzma
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import plsi
from plsi.corpus import Corpus, count
from plsi.corpus.sources.documents import texts
from plsi.corpus.sources.markup.html import prose
from plsi.corpus.sources.pieces import Skipped, pieces
from plsi.evaluation import read_judgements, read_ratings
from plsi.io.word_lists import read_words
from plsi.matrix.files import read_counts
from plsi.matrix.label_files import read_labels
from plsi.network.naming import read_mapping
from plsi.thesaurus.outside.vectors import read_vectors
from plsi.topics.edits import identity
from plsi.topics.fit.seeds import read_seeds
from plsi.topics.trends.groups import Groups
from tests.corpus import pages
from tests.corpus.trees import CHASE, GAVE, conllu
from tests.fuzz.damage import damaged, damaged_inside, fuzz
from tests.topics.toy import reviews


def read_raw(path, **options):
    corpus = Corpus(path, **options)
    if corpus.sources[0].format == "triples":  # as an empty table is taken to be
        return
    for piece in pieces(corpus.documents(), Skipped()):
        piece.text_key()
        assert all(paragraph == " ".join(paragraph.split()) != "" for paragraph in piece.paragraphs)
    for name, _ in texts(corpus.sources[0]):
        name.encode()
    report = corpus.report()
    assert all(len(cells) == report["documents"] for cells in corpus.columns().values())


def read_counted(path):
    if Corpus(path).sources[0].format == "table":  # the damage has made texts of it
        return read_raw(path)
    list(zip(range(100), plsi.triples(path), strict=False))
    counts = count(path)
    counts.examples(*counts.matrix.nonzero())
    assert len(counts.forms()) == len(counts.words)
    assert (counts.matrix.data > 0).all()


def read_matrix(path):
    assert read_counts(path).is_canonical()


def read_tokenised(path):
    corpus = Corpus(path, parser="none", lang="fr")
    for batch in corpus.batches():
        assert all(corpus.vocabulary.strings[form] for form in batch.form)


def read_two_vectors(path):
    assert np.isfinite(read_vectors(path, ["cup", "New York"])).all()


def read_dates(path):
    cells = read_words(path)
    assert len(
        Groups.of(cells, "date", str(path), "day" if "45" in "".join(cells) else None, None).of_document
    ) == len(cells)


@cache
def toy_topics():
    return plsi.Topics.build(reviews()[:40], 4)


def read_edits(path):
    path.write_bytes(path.read_bytes().replace(b"THESE", identity(toy_topics()).encode()))
    assert toy_topics().edit(path).k


def saved(save, matrix):
    file = io.BytesIO()
    save(file, matrix)
    return file.getvalue()


X = np.array([[3.0, 0, 1], [0, 2, 0]])
TREES = ("# newdoc id = a\n# text = John gave\n1-2\tJohn's" + "\t_" * 8 + "\n" + conllu(GAVE, CHASE)).encode()
PLUS = b"# global.columns = ID FORM UPOS HEAD DEPREL\n1\tOwls\tNOUN\t2\tnsubj\n2\thunt\tVERB\t0\troot\n"
FRAME = pd.DataFrame({"id": [7, 8], "text": ["Owls hunt.", None]})
TYPED = pd.DataFrame(
    {"at": [pd.Timestamp(1)], "month": [pd.Period("2024-03")], "by": [{"n": 1}], "why": [b"Owls hunt mice."]}
)
NESTED = b'{"user": {"name": "Bo"}, "posts": [{"body": "Owls hunt."}, {"body": null}]}\n{"posts": []}'
RECORD = b'{"id": "a", "text": "Dogs chase cats.\\n\\nOwls hunt."}'
EDITS = b'{"topics": "THESE", "names": {"0": "Food"}, "merge": [[0, 1]], "split": {"0": 2}, "drop": [3]}'
FILES = {
    "a.txt": (read_raw, "Dogs chase\ncats.\n\n犬が走る。\n".encode()),
    "a.txt.gz": (read_raw, gzip.compress(RECORD[12:], mtime=0)),
    "a.txt.bz2": (read_raw, bz2.compress(RECORD[12:])),
    "a.txt.xz": (read_raw, lzma.compress(RECORD[12:], preset=0)),
    "a.jsonl": (read_raw, RECORD + b"\n" + RECORD),
    "a.json": (read_raw, b"[\n" + RECORD + b",\n" + RECORD + b"]"),
    "nested.jsonl": (lambda path: read_raw(path, field=["posts.body", "user.name"]), NESTED),
    "lines.txt": (lambda path: read_raw(path, input_format="lines"), b"Owls hunt.\n\nFoxes dig.\n"),
    "a.html": (read_raw, pages.HTML.encode()),
    "a.md": (read_raw, pages.MARKDOWN.encode()),
    "a.rst": (read_raw, pages.RST.encode()),
    "a.pdf": (read_raw, pages.pdf([["Owls hunt at night."]])),
    "texts.csv": (read_raw, b'Title,\nid,text\n1,"Owls, they say,\n""hunt""."\n2,Foxes dig.\n'),
    "texts.tsv": (read_raw, b'a\t"Owls" hunt at night.\nb\t"Foxes dig\ndeep dens."\n'),
    "a.parquet": (read_raw, saved(lambda file, frame: frame.to_parquet(file), FRAME)),
    "typed.parquet": (read_raw, saved(lambda file, frame: frame.to_parquet(file, compression=None), TYPED)),
    "a.xlsx": (read_raw, saved(lambda file, frame: frame.to_excel(file, engine="openpyxl"), FRAME)),
    "a.ods": (read_raw, saved(lambda file, frame: frame.to_excel(file, engine="odf"), FRAME)),
    "a.conllu": (read_counted, TREES),
    "a.conllup": (read_counted, PLUS),
    "triples.tsv": (
        read_counted,
        b"verb\tcase\tnoun\tcount\trelation\neat\tobj\tpie\t3\tverb\nold\t_\tpie\t1\t\n",
    ),
    "triples.csv": (read_counted, b'eat,obj,"pie, hot",3\neat,subj,Ann,12\n'),
    "rated.csv": (read_ratings, b'Title\n\nword1;word2;rating\ncup;mug;9,5\n"a";b;1\n'),
    "judged.txt": (read_judgements, b"cup mug accept\ncup pot 0.5\n"),
    "words.txt": (read_words, b"# Mine\nword\ncup\nNew York\n"),
    "mapping.csv": (read_mapping, b"mug,cup\ncup,pot\n"),
    "tokens.txt": (read_tokenised, "L'eau d'U.S. coûte 1,5 €. Dr. No's e-mail: a@b.fr, (os.path)!".encode()),
    "vectors.vec": (read_two_vectors, b"2 2\ncup 0.5 -1e-2\nnew_york 1 2\n"),
    "vectors.bin": (read_two_vectors, b"2 2\ncup " + bytes(range(8)) + b"\nNew_York " + bytes(8) + b"\n"),
    "seeds.txt": (read_seeds, b"food: tea, hot dog\ntaxi bus\n"),
    "seeds.csv": (read_seeds, b'topic,word\nfood,"tea, pie"\nroad,bus\n'),
    "seeds.json": (read_seeds, b'{"food": ["tea", "pie"], "road": "bus"}'),
    "names.tsv": (read_edits, b'topic\tname\tshare\n0\t"A ""b"""\t0.5\n1\t\t0.5\n'),
    "edits.json": (read_edits, EDITS),
    "dates.tsv": (read_dates, b"word\n2024-01-15T10:30:00Z\n25/03/2024 1:05 pm\n3 March 2024\nQ1 2024\n"),
    "days.tsv": (read_dates, b"word\n45000\n45001.5\n"),
    "docword.txt": (read_matrix, b"2\n3\n2\n1 1 3\n2 3 1\n"),
    "a.ldac": (read_matrix, b"2 0:3 2:1\n1 1:2\n"),
    "a.svm": (read_matrix, b"1 1:3 3:0.5 # a\n-1 qid:1 2:2\n"),
    "counts.csv": (read_matrix, b',cup,"a, b"\nx,3,0\ny,0,2.5\n'),
    "labels.csv": (lambda path: read_labels(path, 2, "row"), b'"a, b"\nc\n'),
    "a.mtx": (read_matrix, b"%%MatrixMarket matrix coordinate real general\n% c\n2 3 2\n1 1 3\n2 2 0.5\n"),
    "symmetric.mtx": (read_matrix, b"%%MatrixMarket matrix array integer symmetric\n2 2\n1\n2\n3\n"),
    "a.npy": (read_matrix, saved(np.save, X)),
    "csr.npz": (read_matrix, saved(sparse.save_npz, sparse.csr_array(X))),
    "coo.npz": (read_matrix, saved(sparse.save_npz, sparse.coo_array(X))),
}


@pytest.mark.parametrize("name", FILES)
def test_the_undamaged_file_is_read(name, tmp_path):
    read, content = FILES[name]
    (tmp_path / name).write_bytes(content)
    read(tmp_path / name)


@pytest.mark.parametrize("name", FILES)
@fuzz
@given(st.data())
def test_a_damaged_file(name, tmp_path, refused_or_fine, data):
    read, content = FILES[name]
    (tmp_path / name).write_bytes(data.draw(damaged(content)))
    with refused_or_fine(tmp_path / name):
        read(tmp_path / name)


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
@fuzz
@given(st.data())
def test_a_workbook_that_is_damaged_inside(name, tmp_path, refused_or_fine, data):
    (tmp_path / name).write_bytes(data.draw(damaged_inside(FILES[name][1])))
    with refused_or_fine(tmp_path / name):
        read_raw(tmp_path / name)


@fuzz
@given(st.data(), st.sampled_from(["year=2024", "=", "why=%", "at=__HIVE_DEFAULT_PARTITION__"]))
def test_a_folder_of_parts(tmp_path_factory, refused_or_fine, data, partition):
    folder, part = tmp_path_factory.mktemp("parts"), FILES["typed.parquet"][1]
    (folder / partition).mkdir()
    (folder / "part-0").write_bytes(part)
    (folder / partition / "part-1.parquet").write_bytes(data.draw(damaged(part)))
    with refused_or_fine(folder):
        read_raw(folder)


KEYS = st.sampled_from(["text", "id", "a", "b", "0", "a.b", ""])
VALUES = st.recursive(
    st.sampled_from([None, True, 7, 1e300, float("nan"), "", "Owls hunt mice.", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@fuzz
@given(st.lists(VALUES, max_size=4), st.none() | st.lists(KEYS, min_size=1, max_size=3).map(".".join))
def test_records_of_any_shape(tmp_path, refused_or_fine, records, field):
    (tmp_path / "a.json").write_text(json.dumps(records))
    with refused_or_fine(tmp_path / "a.json"):
        read_raw(tmp_path / "a.json", field=field)


TAGS = "a href=x|a href='/x|main|code|sup|nav|aside|section|h1|p|script|!--|br/|?".split("|")
SOUP = [
    *(f"<{tag}>" for tag in TAGS),
    *(f"</{tag.partition(' ')[0]}>" for tag in TAGS),
    *("<", ">", "/", "=", '"', "'", "-->", "f(é)", "(", "犬", "&#1;", "\1", "\2", "\3", "\0", " ", "owl"),
]


@fuzz
@given(st.lists(st.sampled_from(SOUP), max_size=40))
def test_any_soup_of_tags(parts):
    """The kernel writes in place and checks no bounds, so this is most telling under the sanitizers."""
    page = "".join(parts)
    assert sum(map(len, prose(page))) <= len(page)
