"""No output destroys a user's file, spoils standard output, or shows a private text."""

import json
import os
import stat

import numpy as np
import pytest

import plsi
from plsi.errors import InputError
from plsi.matrix.packed import pack
from tests.processes import PLSI, run
from tests.thesaurus import toy

COUNTS = np.array([[3, 1, 0], [0, 1, 4], [2, 2, 0]])
BUILD = "build corpus --recipe ppmi"
FIT = "fit counts.npy -k 2 --beta 1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus").mkdir()
    toy.write_corpus(tmp_path / "corpus" / "a.conllu")
    (tmp_path / "notes.txt").write_text("Mine.\n")
    np.save("counts.npy", COUNTS)
    plsi.fit(COUNTS, 2, beta=1).save("model.plsi")
    plsi.Thesaurus.build("corpus", recipe="ppmi").save("words.plsi")
    before = os.umask(0o022)
    yield tmp_path
    os.umask(before)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


@pytest.mark.parametrize("name", ["corpus/a.conllu", "soft", "hard"])
@pytest.mark.parametrize(
    "command",
    [
        f"{BUILD} -o new --summary",
        f"{BUILD} --force -o",
        "network corpus -o new --summary",
        "network corpus --force -o",
        "parse corpus -o parsed --summary",
        "triples corpus --force -o",
    ],
)
def test_a_file_of_the_corpus_is_never_replaced(command, name, cli, folder):
    os.symlink("corpus/a.conllu", "soft")
    os.link("corpus/a.conllu", "hard")
    before = contents(folder)
    result = cli(*command.split(), name)
    assert (result.status, result.err.count("\n"), name in result.err) == (1, 1, True)
    assert contents(folder) == before


@pytest.mark.parametrize(
    "command",
    [
        f"{FIT} --force -o counts.npy",
        f"{FIT} --init model.plsi -o model.plsi",
        f"{FIT} -o new --checkpoint counts.npy",
        f"{FIT} -o new --row-labels notes.txt --summary notes.txt",
        "pack counts.npy --force -o counts.npy",
        "transform model.plsi counts.npy -o counts.npy",
        "network words.plsi -o words.plsi",
        "export words.plsi --format tsv --judgements notes.txt -o notes.txt",
        "view words.plsi -o words.plsi",
    ],
)
def test_no_other_input_is_replaced(command, cli, folder):
    before = contents(folder)
    assert "is also an input" in cli(*command.split()).err
    assert contents(folder) == before


def test_nor_is_the_file_on_standard_input():
    with open("corpus/a.conllu") as file:
        result = run(*PLSI, *"triples - --input-format conllu --force -o corpus/a.conllu".split(), stdin=file)
    assert "is also an input" in result.stderr


@pytest.mark.parametrize(
    "command",
    [f"{BUILD} -o", "network corpus -o", "triples corpus -o", f"{FIT} -o", "pack counts.npy -o"],
)
def test_an_output_replaces_its_own_kind_unless_forced(command, cli, folder):
    assert "notes.txt: exists, and is not a" in cli(*command.split(), "notes.txt").err
    assert (folder / "notes.txt").read_text() == "Mine.\n"
    (folder / "empty").touch()
    for arguments in ["empty"], ["empty"], ["notes.txt", "--force"]:
        assert cli(*command.split(), *arguments).status == 0
    assert (folder / "notes.txt").read_bytes() == (folder / "empty").read_bytes() != b""


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (f"{FIT} -o new --summary a.json", "a.json"),
        (f"{FIT} -o new --factors .", "p_z_given_col.tsv"),
        ("export words.plsi --format mythes -o a", "a.dat"),
        ("export words.plsi --format mythes -o a.dat", "a.idx"),
    ],
)
def test_a_side_output_replaces_only_its_own_kind(command, name, cli, folder):
    assert [cli(*command.split()).status for _ in range(2)] == [0, 0]
    (folder / name).write_text('{"text": "Mine."}')
    assert f"{name}: exists" in cli(*command.split()).err
    assert (folder / name).read_text() == '{"text": "Mine."}'


def test_outputs_do_not_replace_each_other(cli):
    for options in "-o a --summary ./a", "-o f/classes.tsv --factors f", "-o - --summary -":
        os.makedirs("f", exist_ok=True)
        assert "two outputs have the same name" in cli(*FIT.split(), *options.split()).err


def test_python_keeps_the_same_rules(folder):
    thesaurus = plsi.load("words.plsi")
    savers = [
        one.save for one in (plsi.load("model.plsi"), thesaurus, plsi.Network.from_thesaurus(thesaurus))
    ]
    for save in [*savers, lambda path, **force: pack([COUNTS], path, **force)]:
        (folder / "notes.txt").write_text("Mine.")
        with pytest.raises(InputError, match="force=True"):
            save("notes.txt")
        assert (folder / "notes.txt").read_text() == "Mine."
        save("notes.txt", force=True)
        plsi.load("notes.txt")
    with pytest.raises(InputError, match="force=True"):
        plsi.export.write(thesaurus, "words.plsi", "tsv")
    with pytest.raises(InputError, match="force=True"):
        plsi.export.view(thesaurus, "words.plsi")
    assert plsi.load("words.plsi").words == thesaurus.words


@pytest.mark.parametrize(
    "command", [f"{BUILD} --json", "triples corpus --json", "export words.plsi --format tsv --json", FIT]
)
def test_standard_output_holds_the_file_alone(command, cli, folder):
    cli(*command.split(), "-o", "expected")
    for name in "-", "/dev/stdout":
        assert run("sh", "-c", '"$@" > got', "sh", *PLSI, *command.split(), "-o", name).returncode == 0
        assert (folder / "got").read_bytes() == (folder / "expected").read_bytes()


def test_a_summary_on_standard_output_is_json():
    assert json.loads(run(*PLSI, *FIT.split(), "-o", "new", "--summary", "-").stdout)["status"] == "done"


@pytest.mark.parametrize(
    "command", ["export words.plsi --format mythes -o -", f"{FIT} -o new --factors -", "parse notes.txt -o -"]
)
def test_several_files_cannot_go_to_standard_output(command, cli, folder):
    assert cli(*command.split()).status == 1
    assert not list(folder.glob("-*"))


@pytest.mark.parametrize(("private", "expected"), [(0o644, 0o644), (0o640, 0o640), (0o600, 0o600)])
def test_outputs_are_as_private_as_the_text(private, expected, cli):
    os.chmod("corpus/a.conllu", private)
    cli(*BUILD.split(), "-o", "new")
    cli("view", "new", "-o", "page.html")
    assert (mode("new"), mode("page.html"), os.umask(0o022)) == (expected, expected, 0o022)


@pytest.mark.parametrize(
    "command",
    [
        "view words.plsi -o out.tsv",
        "export words.plsi --format tsv -o out.tsv",
        "triples corpus -o out.tsv",
        "transform model.plsi counts.npy -o out.tsv",
        f"{FIT} -o new --summary out.tsv",
    ],
)
def test_what_a_user_has_added_to_an_output_is_kept(command, cli, folder):
    assert [cli(*command.split()).status for _ in range(2)] == [0, 0]
    with open("out.tsv", "a") as file:
        file.write("my note\n")
    assert "--force" in cli(*command.split()).err
    assert (folder / "out.tsv").read_text().endswith("my note\n")
    assert cli(*command.split(), "--force").status == 0
    assert "my note" not in (folder / "out.tsv").read_text()


def test_an_output_is_known_without_its_attributes(cli, folder):
    command = ["export", "words.plsi", "--format", "tsv", "-o", "out.tsv.gz"]
    cli(*command)
    content = (folder / "out.tsv.gz").read_bytes()
    os.remove("out.tsv.gz")
    (folder / "out.tsv.gz").write_bytes(content)
    assert cli(*command).status == 0
