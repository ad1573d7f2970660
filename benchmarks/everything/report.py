"""Run each part on each of its inputs, in a process of its own."""

import os
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.common.tables import print_table
from benchmarks.everything import jobs
from benchmarks.everything.clock import Clock, Cost
from benchmarks.everything.inputs import Shape, Text, write_parsed
from plsi.errors import PlsiWarning

MATRICES = {
    "small": Shape(5_000, 5_000, 300_000),
    "large": Shape(50_000, 50_000, 3_000_000),
    "tall": Shape(200_000, 500, 1_000_000),
    "wide": Shape(500, 200_000, 1_000_000),
    "one row": Shape(2_000, 200_000, 100_000, full_row=True),
}
CORPORA = {
    "small": Text(1_000_000),
    "large": Text(10_000_000),
    "many files": Text(1_000_000, document=48, files=10_000, queried=False),
    "one document": Text(1_000_000, document=1_000_000, queried=False),
    "Japanese": Text(1_000_000, lang="ja"),
}
PARTS = {
    "fitting": MATRICES,
    "reading": CORPORA,
    "thesaurus": CORPORA,
    "network": CORPORA,
    "raw_text": {name: CORPORA[name] for name in ("small", "large")},
    "topics": {
        "small": Text(1_000_000),
        "large": Text(10_000_000),
        "short texts": Text(1_000_000, document=12),
    },
    "starting": {"small": Text(6_000), "large": Text(60_000)},
}


def measure(part: str, name: str, folder: Path) -> dict[str, Cost]:
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    warnings.simplefilter("ignore", PlsiWarning)  # such as that made-up words have no synonyms to export
    os.environ["PLSI_CACHE"] = "cache"
    if PARTS[part] is CORPORA and not Path("parsed").exists():
        write_parsed(Path("parsed"), CORPORA[name])
    getattr(jobs, part)(clock := Clock(), PARTS[part][name])
    return clock.costs


def report(part: str, names: list[str], folder: Path) -> None:
    columns = {}
    for name in names:
        with ProcessPoolExecutor(1, get_context("spawn")) as child:
            columns[name] = child.submit(measure, part, name, folder / name).result()
    rows = []
    for job in columns[names[0]]:
        costs = {name: column[job] for name, column in columns.items() if job in column}
        both = {"small", "large"} <= costs.keys()
        growth = f"{costs['large'].seconds / costs['small'].seconds:.1f}" if both else ""
        rows.append([job, *(costs.get(name, "") for name in names), growth])
    print_table([part, *names, "large / small"], rows)
