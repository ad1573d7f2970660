"""A table gives the rows that pandas gives. Where it can be read in two ways, the reader asks."""

import csv
import io
import json
import random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plsi.corpus import Corpus
from plsi.errors import InputError
from tests.corpus.trees import write

WORDS = "parcel refund login cable driver invoice screen battery late wrong broken lost the was my".split()
RANDOM = random.Random(0)
TEXTS = [" ".join(RANDOM.choices(WORDS, k=RANDOM.randint(6, 12))).capitalize() + "." for _ in range(60)]


def table(tmp_path, rows, name="a.csv", separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return write(tmp_path / name, file.getvalue().encode())


def texts(path, **options):
    return [" ".join(one.paragraphs) for one in Corpus(path, lang="en", **options).documents()]


CELLS = st.lists(
    st.sampled_from([*' ,;|\t\n"#', "\r\n", "owl", "fox dig", "é", "7", "text", "NA"]), max_size=6
)


@settings(max_examples=200)
@given(
    st.data(),
    st.integers(1, 4),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_the_rows_are_those_of_pandas(tmp_path, data, width, separator, quoting):
    header = data.draw(st.permutations(["text", "stars", "Who wrote it?", "id"][:width]))
    row = st.lists(CELLS.map("".join), min_size=width, max_size=width)
    rows = data.draw(st.lists(row | st.just([]) | st.just([""] * width), max_size=12))
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows([header, *rows, ["last"] * width])
    path = write(tmp_path / "a.csv", file.getvalue().encode())
    try:
        found = Corpus(path).columns()
    except InputError as error:
        if "--quoting" not in str(error) and "--header-rows" not in str(error):
            raise
        found = Corpus(path, quoting="standard", header_rows=1).columns()
    frame = pd.read_csv(path, sep=separator, dtype=str, keep_default_na=False)
    assert list(found) == header
    assert all(
        [one.split() for one in found[name]] == [one.split() for one in frame[name]] for name in header
    )


def test_an_empty_row_and_a_repeated_header_keep_their_places(tmp_path):
    rows = [["n", "text"], [1, TEXTS[0]], ["", ""], [], ["n", "text"], [2, TEXTS[1]]]
    assert texts(table(tmp_path, rows)) == [TEXTS[0], "", "", TEXTS[1]]


def test_a_long_heading_is_a_header(tmp_path):
    rows = [
        ["Customer", "Description of the whole problem"],
        *([f"c{n}", one] for n, one in enumerate(TEXTS)),
    ]
    assert texts(table(tmp_path, rows)) == TEXTS


@pytest.mark.parametrize(
    "heading", ["Kommentar", "Q7", "0", "Отзыв", "コメント", "Customer feedback", "Why?"]
)
@pytest.mark.parametrize("others", [[], ["Name"], [f"Q{n}" for n in range(100)]], ids=len)
def test_a_name_stands_out_above_prose(tmp_path, heading, others):
    rows = [[*(RANDOM.choice(WORDS) + RANDOM.choice(WORDS) for _ in others), text] for text in TEXTS]
    assert texts(table(tmp_path, [[*others, heading], *rows])) == TEXTS
    assert texts(table(tmp_path, rows)) == TEXTS


@pytest.mark.parametrize("titles", [[["Feedback", " May", " 2024"]], [["Report", "Q3"], ["Sent", "today"]]])
def test_a_gap_sets_wide_titles_apart(tmp_path, titles):
    assert texts(table(tmp_path, [*titles, [], ["id", "text"], *enumerate(TEXTS)])) == TEXTS


def test_a_first_row_with_gaps_is_no_further_header(tmp_path):
    rows = [["age", "score", "why"], ["", "", TEXTS[0]], *([30, 3, text] for text in TEXTS[1:])]
    assert texts(table(tmp_path, rows)) == TEXTS


def test_short_texts_are_told_from_labels(tmp_path):
    queries = [f"{one} {other}" for one in WORDS for other in WORDS[:4]]
    rows = [["query", "clicks", "rank"], *([query, 3, 1] for query in queries)]
    assert texts(table(tmp_path, rows)) == queries
    with pytest.raises(InputError, match="no column plainly holds the texts; it has 'clicks', 'site'"):
        texts(table(tmp_path, [["clicks", "site"], *[[3, "shop"]] * 60]))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "```csv\nid,text\n1,Owls hunt.\n```", "remove both fences"),
        ("a.xls", "<table>\n<tr><td>Owls hunt mice at night.", "is HTML or XML under a workbook's name"),
    ],
)
def test_what_only_holds_a_table_is_named(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        texts(write(tmp_path / name, content))


def test_a_short_first_text_may_be_a_header(tmp_path):
    path = table(tmp_path, [[text] for text in ["Nice one", *TEXTS]])
    with pytest.raises(
        InputError, match="line 1: 'Nice one' may be a header or the first row; say --header-rows"
    ):
        texts(path)
    assert (texts(path, header_rows=0), texts(path, header_rows=1)) == (["Nice one", *TEXTS], TEXTS)


@pytest.mark.parametrize("opening", ["Well, ", "Well; ", "Oh, well, "])
def test_the_texts_own_commas_are_no_separator(tmp_path, opening):
    whole = [opening + text.lower() for text in TEXTS]
    assert texts(write(tmp_path / "a.csv", "\n".join(whole))) == whole


def test_a_tab_and_a_line_end_in_a_quoted_cell(tmp_path):
    rows = [["id", "text"], *enumerate([*TEXTS, "A list:\nitem\tprice"])]
    assert texts(table(tmp_path, rows, "a.tsv", "\t")) == [*TEXTS, "A list: item price"]


def test_stray_quotes_swallow_no_rows(tmp_path):
    stray = ['"Best ever', *TEXTS, 'A screen of 15"']
    path = write(
        tmp_path / "a.csv", "id,text\n0,Fine.\n" + "".join(f"{n},{one}\n" for n, one in enumerate(stray))
    )
    with pytest.raises(InputError, match=r"line 3: a quote here and one on line 64 .* --quoting none"):
        texts(path)
    assert texts(path, quoting="none")[1:] == stray
    assert texts(write(path, path.read_text().replace('15"', "15")))[1:3] == stray[:2]


def test_a_quote_that_opens_on_every_line_takes_linear_time(tmp_path):
    path = write(tmp_path / "a.csv", "size,text\n" + '15","Fine\n' * 50_001)
    assert texts(path) == ['"Fine'] * 50_001


@pytest.mark.parametrize(
    "further",
    [[["Start Date", "Share done", "Why?"], ["{start}", "{share}", "{why}"]], [["", "", "Open answer"]]],
)
def test_further_header_rows(tmp_path, further):
    rows = [["Start", "Share", "Q1"], *further, *(["2024-01-02 09:05", 100, text] for text in TEXTS)]
    path, n = table(tmp_path, rows), len(further) + 1
    with pytest.raises(InputError, match=f"line 2: .* looks like more of the header; say --header-rows {n}"):
        texts(path)
    assert texts(path, header_rows=n) == TEXTS


def test_the_column_is_judged_on_the_whole_file(tmp_path):
    ratings = ["Very satisfied with the service", "Not at all satisfied with it"]
    comments = [""] * 5000 + TEXTS
    rows = [["Rating", "Why"], *([ratings[n % 2], one] for n, one in enumerate(comments))]
    assert texts(table(tmp_path, rows)) == comments


def test_a_list_of_references_does_not_pass_for_the_texts(tmp_path):
    cited = "Elm A., Oak B., On the nature of things, Letters, {}, pp. 1-9, (2010); "
    rows = [["Kurzfassung", "Literatur"], *([one, cited.format(n) * 9] for n, one in enumerate(TEXTS))]
    with pytest.raises(
        InputError, match=r"may be in 'Literatur', 'Kurzfassung': choose one or several \(--field"
    ):
        texts(table(tmp_path, rows))


def test_fields_are_joined_and_paths_reach_into_records(tmp_path):
    path = table(tmp_path, [["Subject", "Note", "Note"], ["Late", TEXTS[0], ""], ["", TEXTS[1], TEXTS[2]]])
    found = Corpus(path, field=["subject", "Note"]).documents()
    assert [one.paragraphs for one in found] == [["Late", TEXTS[0]], TEXTS[1:3]]
    records = [{"by": {"name": "Bo"}, "posts": [{"body": TEXTS[0]}, {"body": TEXTS[1]}]}, {"posts": []}]
    corpus = Corpus(records, field="posts.body")
    assert [one.paragraphs for one in corpus.documents()] == [TEXTS[:2], []]
    assert corpus.columns(["by.name"]) == {"by.name": ["Bo", None]}
    with pytest.raises(InputError, match=r"'by' holds dict values, not texts; it has 'by\.name'"):
        texts(records, field="by")


def test_the_texts_may_lie_within_records():
    assert texts([{"index": "the web form", "source": {"body": text}} for text in TEXTS]) == TEXTS
    assert texts([{"said": text, "user": {"about": text[:-8]}} for text in TEXTS]) == TEXTS


def test_files_of_one_record_are_judged_together(tmp_path):
    for n, text in enumerate(TEXTS):
        write(tmp_path / f"{n:02}.json", json.dumps({"subject": text * 2 if n == 3 else "Hi", "body": text}))
    assert texts(tmp_path) == TEXTS


def test_a_table_is_parsed_once(tmp_path):
    path = table(tmp_path, [["n", "why"], *enumerate(TEXTS * 50)])
    corpus = Corpus(path, lang="en")
    assert corpus.report()["columns"] == ["why"]
    path.write_text("")
    assert corpus.columns(["why"]) == {"why": TEXTS * 50}


def test_verse_that_is_indented_by_tabs_is_no_table(tmp_path):
    path = write(tmp_path / "a.txt", "".join(f"\t\t{line}\n" for line in ["Ode", *TEXTS]))
    assert len(texts(path)) == 1


@pytest.mark.parametrize("field", [None, "AB"])
def test_a_table_under_a_texts_name(tmp_path, field):
    path = write(tmp_path / "a.txt", "PT\tAB\tPY\n" + "".join(f"J\t{text}\t2011\t\n" for text in TEXTS))
    assert texts(path, field=field) == TEXTS
