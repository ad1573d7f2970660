import json
import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import plsi
from plsi.matrix.files import read_counts
from tests.model.reference import assert_same_bits, topical
from tests.processes import PLSI, output_of

X = topical()
WORDS = ["=1+1", *(f"w{i}" for i in range(1, 150))]


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sparse.save_npz("x.npz", X)
    (tmp_path / "words.txt").write_text("\n".join(WORDS))


def test_fit_then_transform(cli):
    result = cli(
        *"fit x.npz -k 6 --beta 0.9 -o m.plsi --col-labels words.txt --top 2 --json --factors f".split()
    )
    model = plsi.fit(X, 6, 0.9, col_labels=WORDS)
    assert (result.status, result.err) == (0, "")
    assert_same_bits(plsi.load("m.plsi"), model)
    assert json.loads(result.out)["classes"][3] == [list(pair) for pair in model.top_columns(3, 2)]
    table = pd.read_csv("f/p_col_given_z.tsv", sep="\t", index_col=0)
    assert list(table.index) == ["'=1+1", *WORDS[1:]]
    np.testing.assert_allclose(table.T, model.p_col_given_z, rtol=1e-6)
    assert cli(*"transform m.plsi x.npz -o out.npy".split()).status == 0
    np.testing.assert_array_equal(np.load("out.npy"), model.transform(X))


def test_k_is_chosen_and_the_start_can_be_random(cli):
    result = json.loads(cli(*"fit x.npz -k auto --init random -o m.plsi --json".split()).out)
    assert (result["k"], result["k_search"][5][0]) == (6, 6)
    assert_same_bits(plsi.load("m.plsi"), plsi.fit(X, 6, init="random"))


@pytest.mark.parametrize("option", ["--col-labels", "--row-labels"])
def test_a_transposed_file_with_a_table_of_labels(cli, tmp_path, option):
    sparse.save_npz("genes.npz", X.T)
    (tmp_path / "genes.tsv").write_text("".join(f"E{at}\tg{at}\tgene\n" for at in range(150)))
    assert (
        cli(*f"fit genes.npz --transpose {option} genes.tsv --label-column 2 -k 6 -o m.plsi".split()).status
        == 0
    )
    assert_same_bits(plsi.load("m.plsi"), plsi.fit(X, 6))
    assert plsi.load("m.plsi").col_labels == [f"g{at}" for at in range(150)]


def test_tables_are_matched_by_name_and_pairs_may_end_early(cli, tmp_path):
    (tmp_path / "x.csv").write_text("text,ship,nurse,ward\nsea,9,0,0\nland,0,5,4\n")
    (tmp_path / "new.csv").write_text("text,ward,unicorn,ship\nport,0,3,2\n")
    (tmp_path / "new.ldac").write_text("1 0:2\n")
    cli(*"fit x.csv -k 2 -o m.plsi".split())
    for name, label in [("new.csv", "port"), ("new.ldac", 0)]:
        assert cli("transform", "m.plsi", name, "-o", "out.tsv").status == 0
        table = pd.read_csv("out.tsv", sep="\t", index_col=0)
        np.testing.assert_allclose(table.loc[label], plsi.load("m.plsi").p_z_given_row[0], atol=1e-3)


@pytest.mark.parametrize("origin", [0, 1])
@pytest.mark.parametrize("labels", [[], ["--col-labels", "three.txt"]])
def test_new_pairs_count_from_where_the_fitted_ones_did(cli, tmp_path, origin, labels):
    (tmp_path / "three.txt").write_text("x\ny\nz\n")
    (tmp_path / "old.svm").write_text(f"0 {origin}:9\n0 {origin + 1}:9 {origin + 2}:9\n")
    (tmp_path / "new.svm").write_text(f"0 {origin + 1}:4\n")
    cli("fit", "old.svm", "-k", "2", "-o", "m.plsi", *labels)
    cli("transform", "m.plsi", "new.svm", "-o", "new.npy", *labels)
    np.testing.assert_allclose(np.load("new.npy"), plsi.load("m.plsi").p_z_given_row[1:], atol=1e-3)


def test_pack_stacks_files(cli):
    assert cli(*"pack x.npz x.npz -o both.plsi".split()).status == 0
    assert cli(*"fit both.plsi -k 6 -o m.plsi".split()).status == 0
    assert_same_bits(plsi.load("m.plsi"), plsi.fit(sparse.vstack([X, X]), 6))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit missing.npz -k 2 -o m", "missing.npz: No such file"),
        ("fit words.txt -k 2 -o m", "words.txt: not a matrix of counts"),
        ("fit x.npz -k 0 -o m", "k must be a whole number from 1 to 100,000, not 0"),
        ("fit x.npz -k 2 --beta 0,86 -o m", "invalid beta value"),
        ("fit x.npz -k 2 -o x.npz", "is also an input"),
        ("fit x.npz -k 2 -o m --summary m", "the same name"),
        ("fit x.npz -k 2 -o m --checkpoint x.npz", "is also an input"),
        ("fit missing.npz -k 2 -o no/m", "no/m: cannot be written"),
        ("fit x.npz -k 2 -o m --row-labels words.txt", "words.txt: has 150 labels"),
        ("fit x.npz -k 2 -o m --init words.txt --summary words.txt", "is also an input"),
        ("fit x.npz -k 2 -o m --factors m", "the same name"),
        ("transform x.npz x.npz -o m.csv", "must be named .npy or .tsv"),
        ("transform x.npz x.npz -o m", "x.npz: not a file saved by plsi"),
    ],
)
def test_a_mistake_is_one_line(cli, command, message):
    result = cli(*command.split())
    assert (bool(result.status), result.out, result.err.count("\n")) == (True, "", 1)
    assert message in result.err
    assert sorted(os.listdir()) == ["words.txt", "x.npz"]


@pytest.mark.parametrize("output", ["-", "/dev/stdout"][: 1 if sys.platform == "win32" else 2])
@pytest.mark.parametrize("command", ["fit x.npz -k 3 --top 2", "fit x.npz -k 3 --json", "pack x.npz"])
def test_standard_output_gets_the_file_and_nothing_else(cli, tmp_path, command, output):
    result = subprocess.run([*PLSI, *command.split(), "-o", output], capture_output=True, check=True)
    assert b"120" in result.stderr
    cli(*command.split(), "-o", "file")
    assert result.stdout == (tmp_path / "file").read_bytes()


def test_log_and_summary(cli, tmp_path):
    result = cli(*"fit x.npz -k 6 -o m.plsi --log --summary s.json".split())
    lines = result.err.split("\n")[:-1]
    assert len(lines) > 5
    assert all(re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:+-]+ [ -~]+", line) for line in lines)
    summary = json.loads((tmp_path / "s.json").read_text())
    assert (summary["status"], summary["parameters"]["k"], summary["versions"]["plsi"]) == (
        "done",
        6,
        plsi.__version__,
    )
    assert summary["result"]["beta"] == plsi.load("m.plsi").beta
    assert list(summary["seconds"]) == ["read", "fit", "write", "total"]
    assert cli(*"fit words.txt -k 6 -o m.plsi --summary s.json".split()).status == 1
    assert json.loads((tmp_path / "s.json").read_text())["status"] == "failed"


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is measured for Linux")
def test_a_dry_run_foretells_the_peak(cli, tmp_path):
    sparse.save_npz("big.npz", sparse.random_array((30_000, 20_000), density=3e-4, rng=0))
    command = "fit big.npz -k 500 --beta 1 --max-iter 4 -o m.plsi".split()
    need = json.loads(cli(*command, "--dry-run", "--json").out)["memory_bytes"]
    assert not os.path.exists("m.plsi")
    output_of(*PLSI, *command, "--summary", "s.json")
    assert 0.7 * need < json.loads((tmp_path / "s.json").read_text())["peak_memory_bytes"] < need


def test_packed_shards_count_from_one_index(cli, tmp_path):
    (tmp_path / "a.svm").write_text("0 0:9 1:1\n")
    (tmp_path / "b.svm").write_text("0 2:4\n")
    cli("pack", tmp_path / "a.svm", tmp_path / "b.svm", "-o", tmp_path / "p.plsi")
    packed = read_counts(tmp_path / "p.plsi")
    assert (packed.shape, packed.indices.tolist()) == ((2, 3), [0, 1, 2])
