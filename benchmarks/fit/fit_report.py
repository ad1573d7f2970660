"""Tables, and a plot, from the JSON of bench_fit.py: python -m benchmarks fit_report fit.json fit.png"""

import json
import sys
from typing import Any

from benchmarks.common.tables import print_table
from benchmarks.fit.peers import PEERS
from plsi.runtime.memory import padded

REAL, ALL = ["triples", "docterm"], ["triples", "docterm", "zipf"]


class Results:
    def __init__(self, path: str) -> None:
        with open(path) as file:
            self.runs = [
                {"test": run["name"].partition("[")[0], "seconds": run["stats"]["min"]}
                | (run["params"] or {})
                | run["extra_info"]
                for run in json.load(file)["benchmarks"]
            ]

    def one(self, test: str, **wanted: Any) -> dict[str, Any]:
        return next(
            run
            for run in self.runs
            if run["test"] == f"test_{test}" and all(run[key] == wanted[key] for key in wanted)
        )

    def iteration(self, test: str = "iteration", **wanted: Any) -> float:
        short, long = (self.one(test, long=long, **wanted) for long in (False, True))
        return (long["seconds"] - short["seconds"]) / (long["iterations"] - short["iterations"])

    def contenders(self, name: str) -> dict[str, float]:
        others = {peer: self.iteration("peer", name=name, peer=peer) for peer in PEERS}
        return {"plsi": self.iteration(name=name, k=200), **others}


def tables(results: Results) -> None:
    times = [results.contenders(name) for name in REAL]
    rows = [[who, *(f"{1e3 * one[who]:,.1f}" for one in times)] for who in times[0]]
    rows.append(
        ["lead over the fastest peer", *(f"{min(map(one.get, PEERS)) / one['plsi']:.0f}x" for one in times)]
    )
    print_table(["ms per iteration, k=200", *REAL], rows)

    rows = []
    for name in REAL:
        for beta in (0.86, 1.0):
            plain, fast = (
                results.one(test, name=name, beta=beta) for test in ("textbook", "to_the_textbook_objective")
            )
            seconds = plain["seconds"], fast["seconds"]
            rows.append(
                [
                    name,
                    beta,
                    *(f"{one:.2f}" for one in seconds),
                    fast["iterations"],
                    f"{seconds[0] / seconds[1]:.1f}x",
                ]
            )
    print_table(["matrix", "beta", "textbook (s)", "accelerated (s)", "its iterations", "gain"], rows)

    nnz = {name: results.one("iteration", name=name)["nnz"] for name in ALL}

    def cost(seconds: float, name: str) -> str:
        return f"{1e3 * seconds:,.1f} ({1e9 * seconds / nnz[name]:.1f})"

    rows = [
        [f"k={k}", *(cost(results.iteration(name=name, k=k), name) for name in ALL)]
        for k in (16, 50, 100, 200, 1000)
    ]
    alone, both = (
        {name: results.iteration(test, name=name, **k) for name in ALL}
        for test, k in [("one_thread", {}), ("iteration", {"k": 200})]
    )
    rows.append(["k=200, one thread", *(cost(alone[name], name) for name in ALL)])
    rows.append(["gain from the threads", *(f"{alone[name] / both[name]:.2f}x" for name in ALL)])
    for variant in dict.fromkeys(run["variant"] for run in results.runs if "variant" in run):
        rows.append(
            [
                f"k=200, {variant} kernels",
                "",
                cost(results.iteration("variant", variant=variant), "docterm"),
                "",
            ]
        )
    print_table(["ms per iteration (ns per non-zero)", *ALL], rows)

    product = results.one("arithmetic_limit")
    cache, memory = (
        size / 1e3 / results.one("bandwidth_limit", megabytes=size)["seconds"] for size in (12, 1000)
    )
    rates = [nnz[name] / both[name] / 1e9 for name in ALL]
    rows = [
        [
            "GFLOP/s",
            *(f"{8 * 200 * rate:.0f}" for rate in rates),
            f"{product['flops'] / product['seconds'] / 1e9:.0f} (dense product)",
        ],
        [
            "GB/s",
            *(f"{8 * padded(200) * rate:.0f}" for rate in rates),
            f"{cache:.0f} (cache), {memory:.0f} (memory)",
        ],
    ]
    print_table(["k=200", *ALL, "the machine"], rows)


def plot(results: Results, path: str) -> None:
    import matplotlib.pyplot as plt

    figure, (*bars, curves) = plt.subplots(1, 3, figsize=(12, 3.2), layout="constrained")
    for axes, name in zip(bars, REAL, strict=True):
        times = results.contenders(name)
        colours = ["C0" if who == "plsi" else "0.7" for who in times]
        drawn = axes.barh(list(times), [1e3 * one for one in times.values()], color=colours)
        axes.bar_label(drawn, fmt="{:,.0f}", padding=3)
        axes.set(title=f"{name}, k=200", xlabel="ms per iteration")
        axes.margins(x=0.15)
        axes.invert_yaxis()
    bars[1].set_yticklabels([])
    for test, label, colour in [
        ("to_the_textbook_objective", "accelerated", "C0"),
        ("textbook", "textbook", "0.5"),
    ]:
        history = results.one(test, name="docterm", beta=0.86)["history"]
        curves.plot(range(1, len(history) + 1), history, colour, label=label)
    curves.set(
        title="docterm, beta=0.86",
        xlabel="iteration",
        ylabel="objective",
        ylim=(history[-1] - 0.06, history[-1] + 0.01),
    )
    curves.legend(frameon=False)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=90)


if __name__ == "__main__":
    found = Results(sys.argv[1])
    tables(found)
    plot(found, sys.argv[2])
