import numpy as np
import pytest

from plsi.errors import InputError
from plsi.evaluation import SimilarityMatrix, read_judgements, read_ratings, score_judgements, score_ratings

WORDS = ["sea", "ocean", "main", "lake", "sky", "deep"]
WORKED = [("sea", word, value) for word, value in zip(WORDS[1:], [0.5, 1.0, 0.5, 0.0, 1.0], strict=True)]


@pytest.fixture
def subject():
    matrix = np.eye(6)
    matrix[0, 1:] = matrix[1:, 0] = 0.6, 0.4, 0.4, 0.4, 0.2
    return SimilarityMatrix(WORDS, matrix)


def test_the_worked_example_from_judgements(subject):
    report = score_judgements(subject, WORKED)
    assert report["score"] == report["score_unjudged_as_0"] == pytest.approx(55)
    assert (report["neighbours"], report["neighbours_judged"], report["disc"]) == (5, 5, 50)


def test_coverage_of_partial_judgements(subject):
    rows = [
        ("Sea", "ocean", 1),
        ("sea", "OCEAN", 0.5),
        ("sea", "deep", 0),
        ("sea", "brine", 1),
        ("pond", "lake", 1),
    ]
    assert score_judgements(subject, rows) == pytest.approx(
        {
            "score": 100 * 0.75 * 0.6 / 0.8,
            "score_unjudged_as_0": 100 * 0.75 * 0.6 / 2,
            "disc": 100,
            "headwords": 2,
            "headwords_covered": 1,
            "headwords_scored": 1,
            "neighbours": 5,
            "neighbours_judged": 2,
            "pairs": 4,
            "pairs_covered": 2,
        }
    )


def test_ratings_skip_and_count_what_is_not_covered(subject):
    pairs = [("SEA", "ocean", 9), ("sea", "lake", 2), ("deep", "sea", 5), ("sea", "null", 7)]
    assert score_ratings(subject, pairs) == pytest.approx({"spearman": 0.5, "pairs": 4, "pairs_covered": 3})


@pytest.mark.parametrize(
    "text",
    [
        "sea\tocean\t1\nnull\tNA\t0.5\nsea\tsky\t0\n",
        "sea,ocean,Accept\nnull,NA,near\nsea,sky,REJECT",
        "\ufeffMy notes\r\n\r\nJudgment;Headword;Neighbor;Note\r\n"
        "1;sea;ocean;\r\n;;;\r\n0,5;null;NA;x\r\n0;sea;sky;\r\n",
        "headword\tneighbour\tscore\tjudgement\nsea\tocean\t0.2\tyes\nnull\tNA\t0.9\t.5\nsea\tsky\t0.3\tno\n",
    ],
)
def test_judgements_as_people_save_them(tmp_path, text):
    (tmp_path / "judged.csv").write_bytes(text.encode())
    assert read_judgements(tmp_path / "judged.csv") == [
        ("sea", "ocean", 1),
        ("null", "NA", 0.5),
        ("sea", "sky", 0),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "# A title\n# Word 1\tWord 2\tHuman (mean)\nsea\tocean\t8.5\nsea\tsky\t2\n",
        "word1\tword2\tPOS\tSimLex999\tconc(w1)\nsea\tocean\tN\t8.5\t4\nsea\tsky\tN\t2\t4\n",
        "sea ocean 8.5\nsea sky 2\n",
    ],
)
def test_ratings_in_the_usual_layouts(tmp_path, text):
    (tmp_path / "rated.txt").write_text(text)
    assert read_ratings(tmp_path / "rated.txt") == [("sea", "ocean", 8.5), ("sea", "sky", 2)]


@pytest.mark.parametrize("cell", ["2", "-1", "nan", "perhaps"])
def test_a_bad_judgement_is_named_with_its_line(tmp_path, cell):
    (tmp_path / "judged.tsv").write_text(f"sea\tocean\t1\nsea\tsky\t{cell}\n")
    with pytest.raises(InputError, match=f"judged.tsv, line 2: the judgement must be .* not '{cell}'"):
        read_judgements(tmp_path / "judged.tsv")
