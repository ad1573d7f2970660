import itertools
import json
import os
import random
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import plsi
from plsi.errors import InputError
from plsi.io.storage import write_archive
from plsi.model.settings import Settings
from plsi.runtime import kernels
from tests.model.planted import SHORT
from tests.model.reference import assert_same_bits, random_start
from tests.processes import PLSI, finish, run, start, wait_for

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

FIT = [
    *PLSI,
    *"fit x.npz -k 40 --tol 0 --max-iter 400 --threads 1 -o m.plsi --checkpoint c.plsi --log".split(),
]
EVERY_ITERATION = ["--checkpoint-interval", 0]


def uninterrupted(counts, **options):
    return plsi.fit(counts, 40, tol=0, max_iter=400, **options)


def stop_once(command, number=signal.SIGTERM, **options):
    process = start(*command, *EVERY_ITERATION, **options)
    wait_for(process, "wrote the checkpoint")
    process.send_signal(number)
    return finish(process)


@pytest.mark.parametrize(
    ("flags", "options"), [([], {}), (["--no-accelerate", "--beta", 0.9], {"accelerate": False, "beta": 0.9})]
)
def test_killed_at_random_moments_then_resumed(counts, flags, options):
    rng = random.Random(0)
    for number in [signal.SIGTERM, signal.SIGKILL, signal.SIGUSR1, signal.SIGKILL] * 2:
        process = start(*FIT, *flags, *EVERY_ITERATION)
        for _ in range(rng.randrange(1, 15)):
            wait_for(process, "wrote the checkpoint")
        time.sleep(rng.random() / 300)
        process.send_signal(number)
        assert finish(process).returncode == (-9 if number == signal.SIGKILL else 75)
    result = run(*FIT, *flags)
    assert (result.returncode, "resuming from c.plsi" in result.stderr) == (0, True)
    assert_same_bits(plsi.load("m.plsi"), uninterrupted(counts, **options))


def test_killed_in_the_middle_of_a_write(counts):
    stop_once(FIT)
    # Past this size limit the kernel kills the process, once Python's habit of ignoring that is undone.
    code = (
        "import resource, signal, plsi.cli.main as cli; signal.signal(signal.SIGXFSZ, signal.SIG_DFL);"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (99_000, 99_000)); cli.main()"
    )
    assert run(sys.executable, "-B", "-c", code, *FIT[3:], *EVERY_ITERATION).returncode == -signal.SIGXFSZ
    assert [draft.stat().st_size for draft in Path().glob(".c.plsi*.part")] == [99_000]
    assert run(*FIT).returncode == 0
    assert_same_bits(plsi.load("m.plsi"), uninterrupted(counts))
    assert sorted(os.listdir()) == ["c.plsi", "m.plsi", "x.npz"]


def test_a_write_that_runs_out_of_room_keeps_the_earlier_checkpoint(counts):
    import resource

    stop_once(FIT)
    before = Path("c.plsi").read_bytes()
    result = run(
        *FIT, *EVERY_ITERATION, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99_000, 99_000))
    )
    assert (result.returncode, result.stderr.splitlines()[-1]) == (1, "plsi: c.plsi: File too large")
    assert Path("c.plsi").read_bytes() == before
    assert sorted(os.listdir()) == ["c.plsi", "x.npz"]


def test_resuming_on_another_cpu(counts):
    stop_once(FIT, env={"PLSI_KERNEL": kernels.available()[0]})
    assert run(*FIT, env={"PLSI_KERNEL": "baseline"}).returncode == 0
    assert plsi.load("m.plsi").history[-1] == pytest.approx(uninterrupted(counts).history[-1], abs=5e-3)


@pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")
@pytest.mark.parametrize(
    "options",
    [
        {"k": 8, "init": random_start((400, 300), 8), "max_iter": 12},
        {"X": SHORT, "k": 9},
        {"k": 34, "beta": 0.92, "tol": 3e-3, "prior": [[9] + [0] * 299]},
        {"k": 34, "beta": 0.7, "tol": 0, "max_iter": 60},
    ],
    ids=["given start", "copies refounded", "annealed", "widened"],
)
def test_every_iteration_is_a_point_to_resume_from(counts, caplog, monkeypatch, options):
    """A signal is sent from the log line of each checkpoint, so no call gets further than two iterations."""
    monkeypatch.setattr("plsi.model.settings._ROUNDED_COST", 0)
    monkeypatch.setattr("plsi.model.settings._SMALL", 1)
    caplog.set_level("INFO", "plsi")
    caplog.handler.addFilter(lambda record: "wrote" in record.msg and signal.raise_signal(signal.SIGUSR1))
    options = {"X": counts, **options}
    for stops in itertools.count():  # noqa: B007
        try:
            model = plsi.fit(checkpoint="c.plsi", checkpoint_interval=0, **options)
            break
        except SystemExit as stop:
            status = stop.code
    caplog.handler.filters.clear()
    assert (stops > 7, status) == (True, 75)
    assert signal.getsignal(signal.SIGUSR1) == signal.SIG_DFL
    assert_same_bits(model, plsi.fit(**options))


def test_a_second_job_is_refused_until_the_first_has_died(counts):
    first = start(*FIT, *EVERY_ITERATION)
    wait_for(first, "wrote the checkpoint")
    first.send_signal(signal.SIGSTOP)
    second = run(*FIT)
    first.kill()
    finish(first)
    assert (second.returncode, "c.plsi: another job is using it" in second.stderr) == (1, True)
    assert "resuming from" in run(*FIT).stderr
    assert sorted(os.listdir()) == ["c.plsi", "m.plsi", "x.npz"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_resumed_fit_lets_go_of_its_checkpoint(counts, caplog):
    """Windows could not replace a file that is still mapped."""
    stop_once(FIT)
    caplog.set_level("INFO", "plsi")
    maps = {}
    caplog.handler.addFilter(
        lambda record: maps.update({record.msg[:5]: Path("/proc/self/maps").read_text()})
    )
    uninterrupted(counts, checkpoint="c.plsi")
    caplog.handler.filters.clear()
    assert ("c.plsi" in maps["resum"], "c.plsi" in maps["wrote"]) == (True, False)


def test_a_search_that_release_0_1_0_saved_is_taken_over(counts):
    """It was one run for each beta, under the name of the last."""
    stop_once(FIT)
    with np.load("c.plsi") as saved:
        meta = json.loads(saved["plsi.json"])["meta"]
        arrays = {name: saved[name] for name in meta["by_row"] + meta["shared"]}
    del meta["identity"]["prior"]
    run_then = {"beta": 0.8, "k": 40, "accelerate": True, "depth": 12.0, "window": 4, "history": [-4.0]}
    meta["state"] = {
        "searching": True,
        "probes": [[0.86, 99.0, False], [0.5, np.inf, False]],
        "run": run_then,
    }
    write_archive("c.plsi", "checkpoint", meta, {**arrays, "shift": np.zeros(1)})
    assert "resuming" in run(*FIT).stderr
    model = plsi.load("m.plsi")
    assert model.beta_search[:2] == [(0.86, 99), (0.5, None)]
    assert model.beta == pytest.approx(uninterrupted(counts).beta, abs=0.04)


def test_a_new_setting_at_its_default_is_no_part_of_a_checkpoint():
    @dataclass(frozen=True)
    class Later(Settings):
        novelty: int = 0

    values = 4, 0.9, 0, 10, 0.0, True
    assert Later(*values).given() == Settings(*values).given() != Later(*values, novelty=1).given()


def test_another_fits_checkpoint_is_refused_and_kept(counts):
    plsi.fit(counts, 4, 0.9, checkpoint="c.plsi")
    before, changed = Path("c.plsi").read_bytes(), counts.copy()
    changed.data[5] += 1
    for arguments, cause in [
        ({"X": changed}, "other counts"),
        ({"X": counts[np.arange(400)[::-1]]}, "other counts"),
        ({"k": 5}, "k=4, not 5"),
        ({"beta": "auto"}, "beta=0.9, not auto"),
        ({"seed": 1}, "seed=0, not 1"),
        ({"init": random_start(counts.shape, 4)}, "other init"),
        ({"init": "random"}, "other init"),
        ({"prior": counts[:1]}, "other prior"),
    ]:
        with pytest.raises(InputError, match=rf"c\.plsi: the checkpoint is of a fit with {cause}"):
            plsi.fit(**{"X": counts, "k": 4, "beta": 0.9, **arguments}, checkpoint="c.plsi")
    assert Path("c.plsi").read_bytes() == before
