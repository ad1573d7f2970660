import json

import pytest

import plsi
from tests.thesaurus import toy


def test_build_then_look_up(cli, corpus, thesaurus, tmp_path):
    path = tmp_path / "built.plsi"
    built = cli("build", corpus, "-o", path, "--recipe", "paper", "-k", 6)
    assert (built.status, built.out) == (0, "")
    assert "12 words" in built.err
    rows = [line.split("\t") for line in cli("similar", path, "ship", "pear", "-n", 3).out.splitlines()]
    expected = [(word, *item) for word in ("ship", "pear") for item in thesaurus.similar(word, 3)]
    assert [(a, b, pytest.approx(float(score), rel=1e-3)) for a, b, score in rows] == expected


def test_build_passes_the_recipes_options_on(cli, corpus, tmp_path):
    path = tmp_path / "built.plsi"
    options = "--runs 2 --measure js --merge max --context-threshold 3 --kinds verb,adjective --no-accelerate"
    built = cli("build", corpus, "-o", path, "--recipe", "paper", "--no-examples", "--json", *options.split())
    parameters = json.loads(built.out)["parameters"]
    assert parameters == plsi.load(path).meta["parameters"]
    names = "runs", "measure", "merge", "context_threshold", "kinds", "accelerate"
    assert [parameters[name] for name in names] == [2, "js", "max", 3, ["verb", "adjective"], False]
    assert plsi.load(path).evidence.examples is None


@pytest.mark.parametrize(
    ("options", "message"), [(["--threshold", 500], "too small"), (["--smoothing", 1], "no option smoothing")]
)
def test_a_failed_build_is_one_line_and_keeps_the_old_file(cli, corpus, tmp_path, options, message):
    path = tmp_path / "old.plsi"
    path.write_text("old")
    result = cli("build", corpus, "-o", path, "--force", "--recipe", "paper", *options)
    assert (result.status, result.err.count("\n"), path.read_text()) == (1, 1, "old")
    assert message in result.err


def test_build_will_not_write_over_its_corpus(cli, tmp_path):
    path = toy.write_corpus(tmp_path / "toy.conllu")
    assert "is also an input" in cli("build", tmp_path, "-o", path).err


def test_an_unknown_word_stops_no_other(cli, saved, thesaurus):
    result = cli("similar", saved, "yacht", "Ship", "--json")
    assert result.status == 1
    assert "too rare" in result.err
    expected = [{"word": word, "similarity": score} for word, score in thesaurus.similar("ship")]
    assert json.loads(result.out) == {"Ship": expected}


def test_explain(cli, saved, thesaurus):
    assert cli("explain", saved, "doctor", "nurse").out == f"{thesaurus.explain('doctor', 'nurse')}\n"
    found = json.loads(cli("explain", saved, "doctor", "nurse", "--json").out)
    assert found["first_contexts"] == [
        {"context": "sue obj", "counts": [16, 0], "examples": ["We sue doctors.", None]}
    ]


def test_a_model_is_not_a_thesaurus(cli, tmp_path):
    plsi.fit([[3, 1], [1, 3]], 2, 1).save(tmp_path / "model.plsi")
    assert (
        "holds a model, but a thesaurus or network is needed"
        in cli("similar", tmp_path / "model.plsi", "a").err
    )


def test_a_build_prints_its_first_synonyms_but_not_into_a_log(cli, tmp_path):
    corpus, path = tmp_path / "text.txt", tmp_path / "first.plsi"
    corpus.write_text("It keeps a write-ahead log (WAL) of each colour and each color.")
    command = "build", corpus, "--parser", "none", "--lang", "en", "-o", path
    assert not cli(*command, "--log").out
    lines = cli(*command).out.splitlines()
    assert 0 < len(lines) <= 10
    for confidence, relation, pair in (line.split("  ") for line in lines):
        word, other = pair.split(", ")
        assert f"{dict(plsi.load(path).related(word, relation))[other]:.2f}" == confidence
