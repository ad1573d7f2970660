import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import mmwrite

import plsi
from plsi.errors import InputError
from plsi.matrix import npz
from plsi.matrix.convert import as_csr
from plsi.matrix.files import read_counts, read_labelled
from plsi.matrix.label_files import read_labels
from plsi.matrix.packed import pack
from tests.model.reference import assert_same_bits, topical

WRITERS = {
    **{
        name: lambda file, N, name=name: sparse.save_npz(file, sparse.csr_array(N).asformat(name))
        for name in ("csr", "csc", "coo")
    },
    "coords": lambda file, N: np.savez_compressed(
        file, format=b"coo", shape=N.shape, coords=N.nonzero(), data=N[N != 0]
    ),
    "npy": np.save,
    "coordinate": lambda file, N: mmwrite(file, sparse.coo_array(N)),
    "array": mmwrite,
    "packed": lambda file, N: pack([N[:1], N[1:]], file.name),
}
MARKET = "%%MatrixMarket matrix coordinate real general\n% note\n2 3 3\n1 1 1.5\n2 3 4\n1 2 2\n"


def dense(matrix):
    return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), matrix.shape).toarray()


@pytest.mark.parametrize("writer", WRITERS)
@given(st.integers(1, 9), st.integers(1, 9), st.booleans(), st.integers(1, 4), st.integers(0, 99))
def test_the_parts_make_up_the_matrix(
    tmp_path, monkeypatch, writer, n_rows, n_columns, symmetric, parts, seed
):
    monkeypatch.setattr(npz, "BLOCK", 5)
    N = np.random.default_rng(seed).poisson(0.7, (n_rows, n_columns)) / 4
    N[0, 0] = 1
    N = N @ N.T if symmetric else N
    with open(tmp_path / "counts", "wb") as file:
        WRITERS[writer](file, N)
    found = [dense(read_counts(tmp_path / "counts", part, parts)) for part in range(parts)]
    np.testing.assert_array_equal(np.vstack(found), N)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + MARKET.replace("\n", "\r\n"),
        MARKET.upper(),
        "My counts\n\n" + MARKET,
        MARKET.replace("\n", "\n \n"),
        MARKET.replace(" ", "\t").rstrip(),
        MARKET.replace("real", "integer"),
    ],
)
def test_matrix_market_as_people_save_it(tmp_path, text):
    (tmp_path / "x.mtx.gz").write_bytes(gzip.compress(text.encode()))
    np.testing.assert_array_equal(dense(read_counts(tmp_path / "x.mtx.gz")), [[1.5, 2, 0], [0, 0, 4]])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.5", "1,5", "line 4: expected 'row column value'.*point for decimals"),
        ("2 3 4", "2;3;4", "line 5: expected 'row column value'.*not '2;3;4'"),
        ("2 3 4", "2 3 4 000", "line 5: expected 'row column value'.*not '2 3 4 000'"),
        ("2 3 4", "0 3 4", "entry 2: .*counts from 1"),
        ("2 3 4", "2 2.5 4", "entry 2: row 2, column 2.5 is not in the 2 x 3 matrix"),
        ("2 3 4", "2 3 -4", "row 1, column 2 .*negative"),
        ("2 3 4\n", "", "truncated: it has 2 of its 3 entries"),
        ("2 3 3", "2 3 2", "more than the 2 entries"),
        ("2 3 3", "2 3 99999999999999", "GiB of memory"),
        ("2 3 3", "2 99999999999999 3", "the limit is"),
        ("real", "complex", "line 1: counts cannot come from"),
        ("%%MatrixMarket", "", "not a matrix of counts"),
    ],
)
def test_a_bad_matrix_market_file(tmp_path, old, new, message):
    (tmp_path / "x.mtx").write_text(MARKET.replace(old, new))
    with pytest.raises(InputError, match=rf"x\.mtx.*{message}"):
        read_counts(tmp_path / "x.mtx")


@pytest.mark.parametrize("writer", WRITERS)
@given(st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), min_size=1, max_size=4))
def test_damage_is_a_clear_error_or_harmless(tmp_path, writer, changes):
    with open(tmp_path / "counts", "wb") as file:
        WRITERS[writer](file, topical(6, 7).toarray())
    content = bytearray((tmp_path / "counts").read_bytes())
    for place, byte in changes:
        content[int(place * len(content))] = byte
    (tmp_path / "damaged").write_bytes(content)
    try:
        sound = read_counts(tmp_path / "damaged").is_canonical()
    except InputError as error:
        sound = str(error).startswith(str(tmp_path / "damaged"))
    assert sound


def test_a_packed_matrix_fits_to_the_same_bits(tmp_path):
    X = topical()
    pack([X[:50], X[50:]], tmp_path / "x.plsi")
    packed = plsi.load(tmp_path / "x.plsi")
    assert isinstance(packed.transposed(2).data, np.memmap)
    assert_same_bits(plsi.fit(packed, 6), plsi.fit(X, 6))


def test_the_split_is_by_token_and_ignores_how_rows_are_divided():
    X = as_csr(np.random.default_rng(0).poisson([[0.5, 3, 5000] * 50] * 200))
    kept, held = map(dense, X.split(0.1, 7, 0, 2)[:2])
    np.testing.assert_allclose(kept + held, dense(X), rtol=1e-6)
    for size in range(3):
        share, counts = held[:, size::3], dense(X)[:, size::3]
        assert share.sum() / counts.sum() == pytest.approx(0.1, rel=0.1)
        assert (share - 0.1 * counts).var() == pytest.approx(0.09 * counts.mean(), rel=0.15)
    np.testing.assert_array_equal(dense(X.rows(70, 90).split(0.1, 7, 70, 1)[1]), held[70:90])


def test_labels(tmp_path):
    (tmp_path / "l.txt").write_bytes("\ufeffnull\r\n\r\nNew York, NY \r\ncafe\u0301\r\n\r\n".encode())
    assert read_labels(tmp_path / "l.txt", 3, "row") == ["null", "New York, NY", "café"]
    with pytest.raises(InputError, match=r"3 labels, one a line, for 2 rows; if 'null' is a heading"):
        read_labels(tmp_path / "l.txt", 2, "row")


def test_labels_from_a_spreadsheet(tmp_path):
    (tmp_path / "l.csv").write_text('"null",\n"New\xa0York, NY",\n', encoding="utf-8")
    assert read_labels(tmp_path / "l.csv", 2, "row") == ["null", "New York, NY"]
    (tmp_path / "l.tsv").write_text("E7\tship\nE9\tboat\n")
    with pytest.raises(InputError, match=r"l\.tsv, line 1: has several cells.*--label-column"):
        read_labels(tmp_path / "l.tsv", 2, "row")
    assert read_labels(tmp_path / "l.tsv", 2, "row", column=2) == ["ship", "boat"]


@pytest.mark.parametrize(
    "text", ["1\tb\t9\n2\tc\t1\n0\ta\t4\n", "17\n1\tb\t9\n0\ta\t4\n2\tc\t1", "id\tword\n3\tc\n1\ta\n2\tb"]
)
def test_labels_with_ids_go_where_their_ids_say(tmp_path, text):
    (tmp_path / "l.txt").write_text(text)
    assert read_labels(tmp_path / "l.txt", 3, "column") == ["a", "b", "c"]


NAMES = ["a", "b"], ["x", "y", "z"]


@pytest.mark.parametrize(
    ("name", "text", "labels"),
    [
        ("uci.txt", "2\n3\n3\n1 1 5\n1 3 1\n2 2 7\n", (None, None)),
        (
            "r.mtx",
            "%%MatrixMarket matrix coordinate real general\n2e+00 3 3\n1 1 5\n1 3e+00 1\n2 2 7\n",
            (None, None),
        ),
        ("x.ldac", "2 0:5 2:1\n1 1:7\n", (None, None)),
        ("x.dat", "2 0:5 2:1\r\n\r\n1 1:7", (None, None)),
        ("x.svm", "2 1:5 3:1\n1 2:7\n", (None, None)),
        ("x.txt", "# note\n-1 qid:4 1:5.0 3:1e0 # one\n+1 2:7\n", (None, None)),
        ("zero.svmlight", "0 0:5 2:1\n0 1:7\n", (None, None)),
        ("x.csv", "text,x,y,z\na,5,0,1\nb,0,7,0\n", NAMES),
        ("x.csv", "My counts;;;\r\n\r\n;x;y;z\r\na;5,0;;1\r\n;;;\r\nb;;7;\r\n", NAMES),
        ("x.csv", '"x","y","z"\n"a",5,0,1\n"b",0,7,0\n', NAMES),
        ("x.tsv", "x\ty\tz\t\n5\t0\t1\t\n0\t7\t0\t\n", (None, NAMES[1])),
        ("x.csv", "a,5,0,1\nb,0,7,0\n", (NAMES[0], None)),
        ("x.csv", "5,0,1\n0,7,0\n", (None, None)),
        ("x.csv", "doc_id,x,y,z\n10,5,0,1\n11,0,7,0\n", (["10", "11"], NAMES[1])),
        ("x.csv", ",0,1,2\n0,5,0,1\n1,0,7,0\n", (["0", "1"], ["0", "1", "2"])),
    ],
)
def test_other_formats(tmp_path, name, text, labels):
    (tmp_path / name).write_bytes(text.encode())
    found = read_labelled(tmp_path / name)
    np.testing.assert_array_equal(dense(found.counts), [[5, 0, 1], [0, 7, 0]])
    assert (found.rows, found.columns) == labels
    halves = [read_labelled(tmp_path / name, part, 2, transpose=True) for part in (0, 1)]
    np.testing.assert_array_equal(np.vstack([dense(half.counts) for half in halves]), dense(found.counts).T)


@pytest.mark.parametrize(
    ("name", "cells", "are_labels"),
    [
        ("year", ["2001", "2002", "2004"], True),
        ("Document", ["3", "2", "1"], True),
        ("year", ["2", "0", "1"], False),
        ("apple", ["1", "2", "3"], False),
    ],
)
def test_numbers_in_order_label_the_rows_under_such_a_name(tmp_path, name, cells, are_labels):
    (tmp_path / "x.csv").write_text(f"{name},x,y\n" + "".join(f"{cell},5,1\n" for cell in cells))
    found = read_labelled(tmp_path / "x.csv")
    assert (found.rows, found.columns) == ((cells, ["x", "y"]) if are_labels else (None, [name, "x", "y"]))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("x.ldac", "2 0:5 2:1\n2 1:7\n", "row 2: has not as many pairs"),
        ("x.svm", "0 1:5\n0 2:1,5\n", "line 2: expected 'number index:count"),
        ("x.csv", "text,x,y\na,5,0\nb,many,7\n", "line 3: a count is not a plain number: 'many'"),
        ("x.csv", "text,x,y\na,5,0\nb,7\n", "line 3: has 2 cells in a table of 3 columns"),
        ("x.csv", "text;x;y\na;1.500;0\n", "line 2: '1.500' may have decimals or thousands"),
        ("x.csv", "text,x,y\na,5,0\nb,1,7\nTotal,6,7\n", "line 4: is the sum of the rows above"),
        ("x.csv", "text,x,y,All\na,5,0,5\nb,1,7,8\n", "the last column is the sum of the others"),
        ("x.csv", "text,x,y\n", "not a matrix of counts: .* a header and no rows"),
        ("x.csv", "row,column,count\n1,1,5\n", "lists one count a line"),
    ],
)
def test_a_bad_file_of_another_format(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}[,:] {message}"):
        read_counts(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "\n1:5 3:1\n\n2:7\n\n",
        " \n0,2 1:5 3:1\n \n 2:7\n1 \n",
        "0\r\n1 1:5 3:1\r\n\r\n0 # empty\r\n# a comment\r\n1 2:7\r\n0\r\n\r\n",
        "qid:1\nqid:1 1:5 3:1\nqid:2\nqid:2 2:7\nqid:2\n",
    ],
    ids=["no labels", "several labels or none", "labels", "queries"],
)
def test_svmlight_rows_with_no_label_or_no_entry_keep_their_places(tmp_path, text):
    (tmp_path / "x.svm").write_bytes(text.encode())
    counts = read_counts(tmp_path / "x.svm")
    assert counts.indptr.tolist() == [0, 0, 2, 2, 3, 3]
    assert (counts.indices.tolist(), counts.data.tolist()) == ([0, 2, 1], [5, 1, 7])


def test_an_svmlight_file_may_begin_with_many_empty_rows(tmp_path):
    (tmp_path / "x.svm").write_text("1\n" * 50 + "0 1:2\n")
    assert read_counts(tmp_path / "x.svm").shape == (51, 1)
