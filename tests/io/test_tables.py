import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi.errors import InputError
from plsi.io.tables import Column, read_table, write_table

PAIRS = [Column("word1", ("headword",)), Column("word2"), Column("score", numeric=True)]
EXPECTED = [("null", "NA", 0.5), ("New York", "nan", 7.0)]
CLEAN = "word1\tword2\tscore\nnull\tNA\t0.5\nNew York\tnan\t7\n"
BODY = CLEAN.partition("\n")[2]
SAME = {
    "clean": CLEAN,
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "commas": CLEAN.replace("\t", ", "),
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "quoted": '"word1","word2","score"\n"null","NA","0,5"\n"New York","nan","7"',
    "other header": "Word 1\tWORD_2\t Score \n" + BODY,
    "commented header": "# Ratings\n# Word 1\tWord 2\tHuman (mean)\n" + BODY,
    "foreign header": "Wort\tPartner\tNote\n" + BODY,
    "no header": BODY,
    "no header, semicolons": BODY.replace("\t", ";").replace(".", ","),
    "title": "Ratings, spring\t\t\n\n" + CLEAN,
    "title, no header": "Ratings\n" + BODY,
    "empty rows": CLEAN.replace("\n", "\n\t\t\n\n"),
    "other columns": 'id,score,note,word2,headword\n1,.5,"two\nlines",NA,null\n2,7,,nan,New York\n',
    "joined": CLEAN.replace("New York", CLEAN.partition("\n")[0] + "\nNew York"),
    "full-width digits": CLEAN.replace("0.5", "０．５"),
    "a line break in a cell": 'null,NA,0.5\n"New\nYork",nan,7\n',
    "separator hint": "sep=;\n" + CLEAN.replace("\t", ";"),
}


def read(tmp_path, content, columns=PAIRS):
    (tmp_path / "t.csv").write_bytes(content.encode())
    return list(read_table(tmp_path / "t.csv", columns))


def pairs(tmp_path, content):
    return [(row["word1"], row["word2"], row.number("score")) for row in read(tmp_path, content)]


@pytest.mark.parametrize("name", SAME)
def test_as_people_save_it(name, tmp_path):
    assert pairs(tmp_path, SAME[name]) == EXPECTED


@pytest.mark.parametrize("name", ["t.jsonl", "t.parquet"])
def test_records_are_not_split_into_cells(name, tmp_path):
    (tmp_path / name).write_text('{"word1": "cat", "word2": "dog"}')
    with pytest.raises(InputError, match="only texts are read from Parquet or JSON Lines"):
        read_table(tmp_path / name, PAIRS[:2])


def test_spaces_separate_when_nothing_else_does(tmp_path):
    assert pairs(tmp_path, "cat  dog 0,5\ncup mug 1\n") == [("cat", "dog", 0.5), ("cup", "mug", 1)]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("cat\nNew York\nword\n\nNA\n", ["cat", "New York", "word", "NA"]),
        ("ice cream\nword\ncat\n", ["ice cream", "word", "cat"]),
        ("Word\ncat\n", ["cat"]),
        ("sep=,\n# Exported\nword\ncat\n# pets\n#\n", ["cat", "#"]),
        ("ship,\ndeck,\n", ["ship", "deck"]),
        ("My list\n\nword,count\ncat,3\n", ["cat"]),
    ],
)
def test_word_lists(content, words, tmp_path):
    assert [row["word"] for row in read(tmp_path, content, [Column("word")])] == words


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n,,\n", "t.csv: the file is empty"),
        (CLEAN + "cat\t\t1\n", "line 4: no word2"),
        (CLEAN + "cat\tdog\tnan\n", "line 4: the score must be a number, not 'nan'"),
        (CLEAN + "cat\tdog\t1e999\n", "line 4: the score must be a number"),
        (CLEAN + "cat\tdog\t1,250\n", "line 4: .*decimals or thousands"),
        ("word1,word2,score\ncat,dog,0,5\n", "line 2: 4 cells in a table of 3 columns"),
        ("cat,dog,0,5\ncup,mug,0,7\n", "line 1: .*decimal comma"),
        ('word1,word2,score\n"cat,dog,1\ncup,mug,2\n', "line 2: a quoted cell is not closed"),
        ("cat\tdog\tn/a\n" + BODY, "line 1: the score must be a number, not 'n/a'"),
        ("cat\tdog\tabout 7\n" + BODY, "line 1: the score must be a number"),
        ("word1,word2,score,score\n", "line 1: two columns are named score"),
        ("word2\tword1\tpoints\ncat\tdog\t1\n", "line 1: .*score"),
    ],
)
def test_mistakes_are_placed(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        pairs(tmp_path, content)


@pytest.mark.parametrize(("content", "n"), [("ship, deck, goat", 1), ("car -> auto\ncab -> taxi", 2)])
def test_words_are_not_dropped_from_the_end_of_a_row(content, n, tmp_path):
    with pytest.raises(InputError, match="line 1: has 3 cells"):
        read(tmp_path, content, PAIRS[:n])


@pytest.mark.parametrize(
    ("separator", "cell", "value"),
    [
        ("\t", "1,200", 1200),
        (";", "1.200", 1200),
        (";", "1 200", 1200),
        (";", "12,0", 12),
        ("\t", "1e3", 1000),
    ]
    + [("\t", cell, None) for cell in ("1.000", "-1", "0.5", "1" * 20, "²")],
)
def test_whole_numbers(separator, cell, value, tmp_path):
    (row,) = read(tmp_path, separator.join(["a", "b", cell]))
    if value is None:
        with pytest.raises(InputError, match="line 1: the score"):
            row.whole("score")
    else:
        assert row.whole("score") == value


@given(
    st.lists(st.tuples(*[st.text("a=+-@'\",;|# ", min_size=1).map(str.strip).filter(bool)] * 2), min_size=1)
)
def test_written_text_stays_text_and_reads_back(tmp_path, rows):
    file = io.StringIO()
    write_table(file, ["word1", "word2"], rows)
    cells = file.getvalue().replace("\n", "\t").split("\t")
    assert not any(cell.removeprefix('"').startswith(tuple("=+-@")) for cell in cells)
    assert [(row["word1"], row["word2"]) for row in read(tmp_path, file.getvalue(), PAIRS[:2])] == rows
