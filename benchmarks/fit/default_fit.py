"""What `plsi.fit` gives by default and how soon, beside another release.

python -m benchmarks default_fit OTHER_PYTHON [planted] [default] [tall] [large] [given] [short] ...

OTHER_PYTHON is an interpreter that has the other release. The two take turns, and a time is the best of its
rounds. PLSI_DATA holds triples.npz, docterm.npz and short-texts.npz and, for `tall` and `large`, tall.npz
and window.npz (see `matrices`). The other parts are `shapes`, `memory` and `k`.
"""

import os
import pickle
import subprocess
import sys
import tracemalloc
import warnings
from statistics import median

import numpy as np

import plsi
from benchmarks.common.tables import print_table
from benchmarks.everything.inputs import Shape, counts
from benchmarks.fit.matrices import matrix
from tests.model import planted

REAL = "triples", "docterm"
SHAPES = {
    "generated tall": Shape(200_000, 500, 1_000_000),
    "generated wide": Shape(500, 200_000, 1_000_000),
    "one row": Shape(2_000, 200_000, 100_000, full_row=True),
}
WORKER = """
import pickle, sys, time, warnings, plsi
warnings.simplefilter("ignore")
plsi.fit([[300, 100], [100, 300]], 2)
while request := pickle.load(sys.stdin.buffer):
    X, held, k, options = request
    began = time.perf_counter()
    model = plsi.fit(X, k, **options)
    found = {"seconds": time.perf_counter() - began, "history": model.history, "k": model.k}
    found["perplexity"] = held is not None and model.perplexity(held)
    found["classes"] = model.p_col_given_z.size < 1e6 and model.p_col_given_z
    pickle.dump(found, sys.stdout.buffer)
    sys.stdout.flush()
"""


class Release:
    def __init__(self, python: str, env: dict[str, str]) -> None:
        self.process = subprocess.Popen(
            [python, "-c", WORKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env
        )

    def ask(self, request: object) -> None:
        pickle.dump(request, self.process.stdin)
        self.process.stdin.flush()

    def fit(self, X, k, held=None, **options) -> dict:
        self.ask((X, held, k, options))
        return pickle.load(self.process.stdout)


def in_turns(rounds: int, X, k, held=None, **options) -> list[dict]:
    fits = [[release.fit(X, k, held, **options) for release in (OLD, NEW)] for _ in range(rounds)]
    return [min(each, key=lambda fit: fit["seconds"]) for each in zip(*fits, strict=True)]


def recovery() -> None:
    rows = []
    for name, draw in planted.SHAPES.items():
        shares = np.array(
            [
                [
                    planted.share_found(classes, fit["classes"])
                    for fit in in_turns(1, X, len(classes), seed=seed)
                ]
                for seed in range(10)
                for X, classes in [draw(100 + seed)]
            ]
        )
        rows.append([name, *(f"{(one == 1).sum()} ({one.mean():.0%})" for one in shares.T)])
    print_table(["seeds of 10 that find every class (classes found)", "other", "this"], rows)


def calls(cases: list[tuple[str, int, float | str]]) -> None:
    rows = []
    for name, k, beta in cases:
        kept, held = plsi.split(counts(SHAPES[name]) if name in SHAPES else matrix(name))
        old, new = in_turns(3, kept, k, held, beta=beta)
        times = f"{old['seconds']:.2f}", f"{new['seconds']:.2f}", f"{old['seconds'] / new['seconds']:.2f}x"
        perplexity = f"{new['perplexity'] / old['perplexity'] - 1:+.1%}"
        objective = "" if beta == "auto" else f"{new['history'][-1] - old['history'][-1]:+.4f}"
        rows.append([name, k, beta, *times, f"{new['perplexity']:.0f}", perplexity, objective])
    header = ["matrix", "k", "beta", "other (s)", "this (s)", "gain", "held-out perplexity", "change"]
    print_table([*header, "objective"], rows)


def memory() -> None:
    rows, ks = [], (2, 10, 20, 200)
    for name in ("triples", "docterm", *SHAPES):
        X, cells = counts(SHAPES[name]) if name in SHAPES else matrix(name), []
        plsi.fit(X[:50], 2)  # imports
        for k in ks:
            tracemalloc.start()  # the kernels allocate through NumPy alone, which reports to it
            plsi.fit(X, k)
            cells.append(
                f"{tracemalloc.get_traced_memory()[1] / (24 * X.nnz + 5 * 4 * k * sum(X.shape)):.0%}"
            )
            tracemalloc.stop()
        rows.append([name, *cells])
    print_table(["of 24 bytes a non-zero + 5 factor copies", *(f"k={k}" for k in ks)], rows)


def choice_of_k() -> None:
    rows = []
    for k in (5, 10, 20, 50, 100):
        near, costs = 0, []
        for seed in range(10):
            shares = np.random.default_rng(seed).uniform(1, 4, k)
            X, _ = planted.overlapping(shares, 200 + seed, mixing=seed % 2 * 2.0)
            automatic = NEW.fit(X, "auto", seed=seed)
            near += abs(automatic["k"] / k - 1) <= 0.2
            costs.append(automatic["seconds"] / NEW.fit(X, automatic["k"], seed=seed)["seconds"])
        rows.append([f"{k} planted", f"within 20% in {near} of 10", f"{median(costs):.1f}"])
    for name in REAL:
        automatic = NEW.fit(matrix(name), "auto")
        cost = automatic["seconds"] / NEW.fit(matrix(name), automatic["k"])["seconds"]
        rows.append([name, automatic["k"], f"{cost:.1f}"])
    print_table(["counts", "k", "cost in fits"], rows)


PARTS = {
    "planted": recovery,
    "default": lambda: calls([(name, k, "auto") for name in REAL for k in (20, 200, 1000)]),
    "given": lambda: calls([*((name, k, 0.86) for name in REAL for k in (20, 200)), ("triples", 50, 1.0)]),
    "tall": lambda: calls([("tall", 200, "auto"), ("tall", 200, 0.86)]),
    "large": lambda: calls([("window", 50, "auto"), ("window", 200, "auto")]),
    "short": lambda: calls([("short-texts", k, "auto") for k in (10, 20, 50, 200)]),
    "shapes": lambda: calls([(name, 50, "auto") for name in SHAPES]),
    "memory": memory,
    "k": choice_of_k,
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    OLD = Release(sys.argv[1], {name: value for name, value in os.environ.items() if name != "PYTHONPATH"})
    NEW = Release(sys.executable, dict(os.environ))
    for part in sys.argv[2:] or PARTS:
        PARTS[part]()
    OLD.ask(None)
    NEW.ask(None)
