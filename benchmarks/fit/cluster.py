"""Ranks, checkpoints and very large fits.

python -m benchmarks cluster SCRATCH_FOLDER [ranks checkpoints large mapped]
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from scipy import sparse

from benchmarks.common.tables import print_table
from benchmarks.fit.matrices import matrix, zipf
from plsi.matrix.files import size_of
from plsi.matrix.packed import pack
from plsi.model.checkpoint import INTERVAL

COUNT_BYTES = """
import sys, plsi
from mpi4py import MPI
from plsi.matrix.files import read_counts
class Counting(MPI.Intracomm):
    sent = 0
    def Allreduce(self, place, array):
        Counting.sent += array.nbytes
        super().Allreduce(place, array)
    def allgather(self, value):
        Counting.sent += len(MPI.pickle.dumps(value))
        return super().allgather(value)
comm, sent = Counting(MPI.COMM_WORLD), []
X = read_counts(sys.argv[1], comm.rank, comm.size)
for n in (1, 3):
    Counting.sent = 0
    plsi.fit(X, 200, 0.86, max_iter=n, tol=0, comm=comm, gather=False)
    sent.append(Counting.sent)
if comm.rank == 0:
    print((sent[1] - sent[0]) // 2)
"""


def prepare(folder: Path, name: str) -> None:
    rng = np.random.default_rng(0)
    makers = {
        "zipf.plsi": lambda path: pack([matrix("zipf")], path),
        "large.npz": lambda path: sparse.save_npz(path, zipf(300_000, 260_000_000), compressed=False),
        "mapped.plsi": lambda path: pack(
            (rng.poisson(-np.log(0.75), (1000, 20_000)) for _ in range(20)), path
        ),
    }
    folder.mkdir(exist_ok=True)
    if not (folder / name).exists():
        makers[name](folder / name)


def fit(folder: Path, counts: str, iterations: int, *flags: str, ranks: int = 0) -> dict[str, Any]:
    """The command's summary, and the peak of its memory that no file backs, sampled every 20 ms."""
    prepare(folder, counts)
    command = [
        sys.executable,
        "-m",
        "plsi",
        "fit",
        counts,
        "-k",
        "200",
        "--beta",
        "0.86",
        "--tol",
        "0",
        *flags,
    ]
    command += ["--max-iter", str(iterations), "-o", "model.plsi", "--summary", "summary.json"]
    command = ["mpirun", "-n", str(ranks), *command, "--mpi", "--threads", "1"] if ranks else command
    process, private = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        memory = process.memory_info()
        private = max(private, memory.rss - memory.shared)
        time.sleep(0.02)
    assert process.returncode == 0
    return json.loads((folder / "summary.json").read_text()) | {"private": private}


def ranks(folder: Path) -> None:
    rows = []
    for count in (1, 2):
        short, long = (
            min(fit(folder, "zipf.plsi", n, ranks=count)["seconds"]["fit"] for _ in range(2)) for n in (1, 21)
        )
        rows.append([count, round((long - short) / 20 * 1e3), long])
    print_table(["single-thread ranks", "ms per iteration", "a fit of 21 iterations (s)"], rows)
    command = ["mpirun", "-n", "2", sys.executable, "-c", COUNT_BYTES, folder / "zipf.plsi"]
    print(f"bytes that a rank hands to MPI per iteration: {int(subprocess.check_output(command)):,}\n")


def checkpoints(folder: Path) -> None:
    def seconds(*flags: str) -> float:
        (folder / "state.plsi").unlink(missing_ok=True)
        return fit(folder, "zipf.plsi", 10, *flags)["seconds"]["fit"]

    plain, last = seconds(), seconds("--checkpoint", "state.plsi")
    write = (seconds("--checkpoint", "state.plsi", "--checkpoint-interval", "0") - last) / 10
    print(
        f"a checkpoint: {write:.2f} s ({write / INTERVAL:.2%} of the interval); the last {last - plain:.2f} s"
    )


def sized(folder: Path, counts: str) -> None:
    summary = fit(folder, counts, 20)
    sizes = (folder / counts).stat().st_size, summary["peak_memory_bytes"], summary["private"]
    _, nnz, _ = size_of(folder / counts)
    print_table(
        [
            "shape",
            "non-zeros",
            "reading (s)",
            "20 iterations (s)",
            "file (MiB)",
            "peak (MiB)",
            "of it private (MiB)",
        ],
        [
            [
                summary["result"]["shape"],
                nnz,
                summary["seconds"]["read"],
                summary["seconds"]["fit"],
                *(size >> 20 for size in sizes),
            ]
        ],
    )


PARTS = {
    "ranks": ranks,
    "checkpoints": checkpoints,
    "large": lambda folder: sized(folder, "large.npz"),
    "mapped": lambda folder: sized(folder, "mapped.plsi"),
}

if __name__ == "__main__":
    scratch = Path(sys.argv[1])
    for part in sys.argv[2:] or PARTS:
        PARTS[part](scratch)
