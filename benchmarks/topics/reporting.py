"""Trends that were planted or are not there, the time of each step after a fit, and broad themes.

python -m benchmarks reporting trends|speed|themes FOLDER

FOLDER has NAME.jsonl.xz for stackoverflow, banking and agnews, with a `text` and a `label` in each record.
"""

import json
import lzma
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import normalized_mutual_info_score

import plsi
from plsi.topics.edits import identity
from plsi.topics.report.themes import themes_of

DAYS = np.datetime64("2025-01-06") + np.arange(182)
PLANTED_RUNS, SHUFFLED_RUNS = 200, 400


def labelled(folder: Path, name: str) -> pd.DataFrame:
    with lzma.open(folder / f"{name}.jsonl.xz") as file:
        return pd.DataFrame(map(json.loads, file))[["text", "label"]]


def doubling_dates(is_planted: np.ndarray, rng: np.random.Generator) -> list[str]:
    """Texts come at an even rate, and the share of the planted ones doubles from first day to last."""
    share = is_planted.mean() * np.linspace(2 / 3, 4 / 3, len(DAYS))
    planted, others = (rng.choice(DAYS, len(is_planted), p=p / p.sum()) for p in (share, 1 - share))
    return np.where(is_planted, planted, others).astype(str).tolist()


def trends(folder: Path) -> None:
    """A trend is planted in one of people's labels, or where there are none in one fitted topic."""
    rng = np.random.default_rng(0)
    titles, messages = labelled(folder, "stackoverflow"), labelled(folder, "banking")
    cases = {
        "stackoverflow, 10 tags": (titles[titles.label.isin(titles.label.unique()[:10])], 10),
        "stackoverflow, 20 tags": (titles.sample(10_000, random_state=0), 20),
        "stackoverflow, 20 fitted topics": (titles.sample(10_000, random_state=0).drop(columns="label"), 20),
        "banking, 10 fitted topics": (messages.sample(10_000, random_state=0).drop(columns="label"), 10),
    }
    print(
        "| texts | k | doublings found | any trend in shuffled dates | any difference in a random channel |"
    )
    for name, (frame, k) in cases.items():
        topics = plsi.Topics.build(frame, k, field="text")
        assigned = topics.assign().topic.to_numpy()
        labels = frame.label.to_numpy() if "label" in frame else assigned
        found = false_trends = false_differences = 0
        for label in np.resize(np.unique(labels[assigned >= 0]), PLANTED_RUNS):
            dates = doubling_dates(labels == label, rng)
            z = np.bincount(assigned[(labels == label) & (assigned >= 0)]).argmax()
            found += topics.trends(dates).direction[z] == "rising"
        for _ in range(SHUFFLED_RUNS):
            rng.shuffle(dates)
            channels = rng.choice(["chat", "e-mail", "phone", "letter"], len(dates), p=[0.5, 0.3, 0.19, 0.01])
            false_trends += (topics.trends(dates).direction != "steady").any()
            false_differences += (topics.differences(channels.tolist()).direction != "alike").any()
        rates = found / PLANTED_RUNS, false_trends / SHUFFLED_RUNS, false_differences / SHUFFLED_RUNS
        print(f"| {name} | {k} |", " | ".join(f"{rate:.1%}" for rate in rates), "|")


def _seconds(command: str, folder: str) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "plsi", *command.split()], cwd=folder, check=True, capture_output=True
    )
    return time.perf_counter() - start


def _step_seconds(frame: pd.DataFrame, folder: str) -> dict[str, float]:
    frame.to_csv(f"{folder}/texts.csv", index=False)
    fit = _seconds("topics texts.csv --field text -k 10 --subtopics --by date --by channel -o t.plsi", folder)
    edits = {"names": {"0": "First"}, "merge": [[3, 7]], "split": {"1": 2}, "drop": [5]}
    Path(folder, "e.json").write_text(
        json.dumps({"topics": identity(plsi.load(f"{folder}/t.plsi")), **edits})
    )
    apply = "topics texts.csv --apply edited.plsi --by date --by channel"
    steps = {
        "print the trends": "topics t.plsi",
        "write the page": "view t.plsi -o t.html",
        "rename, merge, split and drop": "topics t.plsi --edits e.json -o edited.plsi",
        "apply to the texts": apply,
        **{f"apply, and write .{kind}": f"{apply} --table t.{kind}" for kind in ("csv", "parquet", "xlsx")},
    }
    return {"fit, with subtopics": fit} | {name: _seconds(command, folder) for name, command in steps.items()}


def speed(folder: Path) -> None:
    """Whole commands, from the start of Python. In the larger table each text joins two of one tag."""
    rng, titles = np.random.default_rng(0), labelled(folder, "stackoverflow")
    by_label = titles.groupby("label").text
    joined = pd.concat(
        [titles.assign(text=titles.text + " " + by_label.transform(rng.permutation)) for _ in range(5)]
    )
    seconds = {}
    for frame in titles, joined:
        dated = frame.assign(date=rng.choice(DAYS, len(frame)), channel=rng.choice(list("abc"), len(frame)))
        with tempfile.TemporaryDirectory() as scratch:
            seconds[f"{len(frame):,} texts"] = _step_seconds(dated, scratch)
    print(pd.DataFrame(seconds).round(2))


def themes(folder: Path) -> None:
    """NMI with people's labels of the broad themes over 80 topics, and of as many topics fitted directly."""
    for name in "stackoverflow", "banking", "agnews":
        frame = labelled(folder, name)
        fine = plsi.Topics.build(frame, 80, field="text")
        theme_of = {z: at for at, theme in enumerate(themes_of(fine)) for z in theme.topics}
        direct = plsi.Topics.build(frame, len(themes_of(fine)), field="text").mixtures.argmax(axis=1)
        grouped = [theme_of[z] for z in fine.mixtures.argmax(axis=1).tolist()]
        print(name, *(f"{normalized_mutual_info_score(frame.label, one):.2f}" for one in (grouped, direct)))


if __name__ == "__main__":
    {"trends": trends, "speed": speed, "themes": themes}[sys.argv[1]](Path(sys.argv[2]))
