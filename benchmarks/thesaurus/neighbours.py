"""Exact neighbour search beside SciPy, at 100,000 nouns, and from the command line (docs/results/fit.md).

python -m benchmarks neighbours triples.npz [--only peer|large|command]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

import plsi
from benchmarks.common.tables import print_table
from plsi.lexicon import Lexicon
from plsi.runtime.memory import peak_memory
from plsi.similarity.dense import DenseScorer
from plsi.similarity.measures import MEASURES
from plsi.thesaurus import Thesaurus

K, TOP, LARGE = 200, 20, 100_000


def seconds(call: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def thesaurus_of(runs: list[np.ndarray], measure: str) -> Thesaurus:
    return Thesaurus(Lexicon(map(str, range(len(runs[0])))), DenseScorer.of(runs, measure))


def beside_scipy(counts: sparse.sparray) -> None:
    runs = [plsi.fit(counts, K, 0.86, seed=seed).p_z_given_col for seed in range(5)]
    distances = np.empty((len(runs[0]),) * 2)
    peer = seconds(lambda: cdist(runs[0], runs[0], "jensenshannon", out=distances))
    np.fill_diagonal(distances, np.inf)
    found = np.take_along_axis(distances, thesaurus_of(runs[:1], "js").neighbours(TOP)[0], 1)
    np.testing.assert_allclose(found, np.sort(distances)[:, :TOP], atol=1e-4)

    print(f"Top {TOP} of all {len(distances):,} nouns at k={K}. SciPy's cdist, on one thread: {peer:.1f} s\n")
    cases = {name: thesaurus_of(runs[:1], name) for name in MEASURES}
    rows = []
    for name, thesaurus in (cases | {"skew, 5 runs": thesaurus_of(runs, "skew")}).items():
        times = [seconds(partial(thesaurus.neighbours, TOP, n_threads=n), 3) for n in (1, None)]
        rows.append(
            [name, *(f"{one * 1e3:.0f} ms" for one in times), *(f"{peer / one:,.0f}x" for one in times)]
        )
    print_table(["measure", "1 thread", "all threads", "SciPy / 1 thread", "SciPy / all threads"], rows)


def _search_saved(path: Path) -> str:
    thesaurus = plsi.load(path)
    every, one = seconds(lambda: thesaurus.neighbours(TOP)), seconds(lambda: thesaurus.similar("7", TOP), 21)
    peak = peak_memory() / 2**20
    return f"all top-{TOP} lists {every:.1f} s, one query {one * 1e3:.1f} ms, peak memory {peak:,.0f} MiB"


def at_scale(counts: sparse.sparray, folder: Path) -> None:
    """Each made-up noun is a real one with every class's probability scaled by a log-normal factor."""
    random, real = np.random.default_rng(0), plsi.fit(counts, K, 0.86).p_z_given_col
    p = real[random.integers(len(real), size=LARGE)] * np.exp(random.standard_normal((LARGE, K), np.float32))
    thesaurus_of([p / p.sum(axis=1, keepdims=True)], "skew").save(folder / "large.plsi")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:  # so that the peak is the search's own
        print(
            f"{LARGE:,} nouns at k={K}, skew: {pool.submit(_search_saved, folder / 'large.plsi').result()}\n"
        )


def from_the_command_line(path: Path, folder: Path) -> None:
    thesaurus = plsi.load(path, mmap=True)
    word = thesaurus.words[len(thesaurus) // 2]
    # Both run from cached bytecode, as they do once installed.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}
    commands = (
        [sys.executable, "-c", "import numpy"],
        [Path(sys.executable).with_name("plsi"), "similar", path, word],
    )
    calls = [
        partial(subprocess.run, command, check=True, capture_output=True, env=env) for command in commands
    ]
    floor, ours = np.median([[seconds(call) for call in calls] for _ in range(31)], axis=0) * 1e3
    query = seconds(lambda: thesaurus.similar(word), 21) * 1e3
    print(thesaurus)
    print(
        f"import numpy {floor:.0f} ms, plsi similar {ours:.0f} ms ({ours / floor:.2f}x), query {query:.1f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, help="contexts x nouns, saved by scipy.sparse.save_npz")
    parser.add_argument("--only", choices=("peer", "large", "command"))
    parser.add_argument(
        "--thesaurus", type=Path, help="for the command line; by default one made from the counts"
    )
    args = parser.parse_args()
    counts = sparse.load_npz(args.counts)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if args.only in (None, "large"):
            at_scale(counts, folder)
        if args.only in (None, "peer"):
            beside_scipy(counts)
        if args.only in (None, "command"):
            if not args.thesaurus:
                runs = [plsi.fit(counts, 100, 0.86, seed=seed).p_z_given_col for seed in range(5)]
                thesaurus_of(runs, "skew").save(folder / "paper.plsi")
            from_the_command_line(args.thesaurus or folder / "paper.plsi", folder)


if __name__ == "__main__":
    main()
