import glob
import json
import signal
import sys
from pathlib import Path

import numpy as np
import pytest

import plsi
from plsi.errors import InputError
from plsi.model.series import FitSeries
from tests.processes import PLSI, finish, output_of, run, start, wait_for
from tests.thesaurus import toy
from tests.thesaurus.toy import write_corpus

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

SPACY = ["--parser", "spacy"]


@pytest.fixture(autouse=True)
def _corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLSI_CACHE", str(tmp_path / "cache"))
    write_corpus(tmp_path / "toy.conllu")


@pytest.fixture
def _texts(need):
    from importlib.util import find_spec

    need(find_spec("en_core_web_sm"), "spaCy's en_core_web_sm")
    Path("text").mkdir()
    for noun in ("doctor", "nurse", "sailor", "captain"):
        Path("text", f"{noun}.txt").write_text(f"The {noun} read the letter. The {noun} opened the door.")


def scores(path):
    thesaurus = plsi.load(path)
    return np.array([[thesaurus.similarity(a, b) for a in thesaurus.words[:9]] for b in thesaurus.words])


def test_a_killed_build_resumes_to_the_same_bytes():
    build = [*PLSI, *"build toy.conllu --recipe paper -k 6 --runs 3 --tol 0 --max-iter 150 -o".split()]
    resumable = [*build, *"t.plsi --checkpoint state --log".split()]
    for number, fit in [(signal.SIGTERM, 1), (signal.SIGKILL, 2), (signal.SIGUSR1, 3)]:
        process = start(*resumable, "--checkpoint-interval", 0)
        wait_for(process, f"fit-{fit}.plsi in")
        process.send_signal(number)
        assert finish(process).returncode == (-9 if number == signal.SIGKILL else 75)
    assert run(*resumable).stderr.count("resuming from") == 3
    output_of(*build, "plain.plsi")
    assert Path("t.plsi").read_bytes() == Path("plain.plsi").read_bytes()


@pytest.mark.parametrize("recipe", ["paper", "default"])
def test_another_builds_checkpoints_are_refused(recipe):
    for name in ("first", "again"):
        plsi.Thesaurus.build("toy.conllu", recipe, k=6, checkpoint="state").save(name)
    assert Path("first").read_bytes() == Path("again").read_bytes()
    with pytest.raises(InputError, match="k=6, not 7"):
        plsi.Thesaurus.build("toy.conllu", recipe, k=7, checkpoint="state")
    Path("more.conllu").write_text(toy.sentence("paint", "ship") + toy.sentence("paint", "boat"))
    with pytest.raises(InputError, match="other counts"):
        plsi.Thesaurus.build(["toy.conllu", "more.conllu"], recipe, k=6, checkpoint="state")


def test_a_second_build_on_one_folder_is_refused():
    with FitSeries("state").alone(), pytest.raises(InputError, match="another job is using it"):
        plsi.Thesaurus.build("toy.conllu", "paper", k=6, checkpoint="state")


@pytest.mark.parametrize("recipe", ["paper", "default", "ppmi"])
def test_a_build_over_ranks(mpirun, cli, recipe):
    build = ["build", "toy.conllu", "--recipe", recipe, *(["-k", 4] if recipe != "ppmi" else []), "-o"]
    output_of(*mpirun(2), *PLSI, *build, "ranks.plsi", "--mpi")
    cli(*build, "serial.plsi")
    np.testing.assert_allclose(scores("ranks.plsi"), scores("serial.plsi"), atol=0.02)


def test_a_failure_on_the_leading_rank_releases_the_others(mpirun):
    result = run(*mpirun(2), *PLSI, *"build toy.conllu --threshold 99999 -o t.plsi --mpi".split())
    assert (result.returncode, result.stderr.count("too small")) == (1, 1)


@pytest.mark.usefixtures("_texts")
def test_parsing_over_ranks(mpirun, cli):
    report = json.loads(
        output_of(*mpirun(2), *PLSI, "parse", "text", *SPACY, "-o", "parsed", "--mpi", "--json")
    )
    assert (report["parsed"], len(glob.glob("parsed/*"))) == (4, 4)
    assert json.loads(cli("parse", "text", *SPACY, "-o", "parsed", "--json").out) == {**report, "parsed": 0}


@pytest.mark.usefixtures("_texts")
def test_a_build_from_text_over_ranks(mpirun):
    output_of(
        *mpirun(2), *PLSI, "build", "text", *SPACY, *"--recipe tf --threshold 1 -o t.plsi --mpi".split()
    )
    assert {word for word, _ in plsi.load("t.plsi").similar("doctor")} == {"nurse", "sailor", "captain"}
