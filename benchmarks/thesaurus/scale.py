"""A build's time and memory on corpora whose vocabulary follows Heaps' law (docs/results/thesaurus.md).

    python -m benchmarks scale reference/parsed FOLDER --tokens 20 --threads 1 2 --formats conllu txt
    python -m benchmarks scale reference/parsed FOLDER --tokens 35 350 --word2vec

The corpora repeat the real trees, with some of their words replaced by others, a few of them new.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.common.tables import print_table

REPLACED, NEW = 0.3, 0.35  # of the nouns, verbs and adjectives; and of those
TAIL, SCALE = 0.7, 4000  # of the Pareto distribution of the new words: their number grows as tokens^(1 / 1.7)
TOKENS_PER_FILE = 100_000
_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]


def _made_up(number: int) -> str:
    return _SYLLABLES[number % 70] + (_made_up(number // 70) if number else "n")


def write_corpus(parsed: Path, folder: Path, n_tokens: int, suffix: str) -> None:
    text = "".join(path.read_text("utf-8") for path in sorted(parsed.rglob("*.conllu")))
    rows = re.findall(r"^(\d+)\t([^\t]*)\t([^\t]*)\t(\w+)(\t.*)$", text, re.MULTILINE)
    ids, forms, lemmas, tags, rest = (np.array(column, object) for column in zip(*rows, strict=True))
    del text, rows
    before = np.where(ids == "1", "\n", "").astype(object)
    if suffix == "conllu":
        before, after = before + ids + "\t", "\t" + tags + rest + "\n"
    else:
        after = np.array(["" if one.endswith("SpaceAfter=No") else " " for one in rest], object)
    words = forms + "\t" + lemmas if suffix == "conllu" else forms
    open_classes = [np.flatnonzero(tags == tag) for tag in ("NOUN", "VERB", "ADJ", "PROPN")]
    starts, random = np.append(np.flatnonzero(ids == "1"), len(ids)), np.random.default_rng(0)
    folder.mkdir(parents=True)
    for copy in range(-(-n_tokens // len(ids))):
        varied = words.copy()
        for number, members in enumerate(open_classes):
            replaced = members[random.random(len(members)) < REPLACED]
            varied[replaced] = words[random.choice(members, len(replaced))]
            new = replaced[random.random(len(replaced)) < NEW]
            numbers, which = np.unique(
                (SCALE * random.pareto(TAIL, len(new))).clip(max=1e15).astype(np.int64), return_inverse=True
            )
            made = np.array([_made_up(4 * one + number) for one in numbers.tolist()], object)[which]
            varied[new] = made + "\t" + made if suffix == "conllu" else made
        end = min(len(ids), n_tokens - copy * len(ids))
        bounds = starts[np.searchsorted(starts, [*range(0, end, TOKENS_PER_FILE), end])]
        for at, part in enumerate(map(slice, bounds[:-1], bounds[1:])):
            pieces = np.column_stack([before[part], varied[part], after[part]])
            (folder / f"{copy:04}-{at:03}.{suffix}").write_text("".join(pieces.ravel().tolist()), "utf-8")


def build(corpus: Path, threads: int) -> tuple[float, dict]:
    summary, output = corpus.with_suffix(".json"), corpus.with_suffix(".plsi")
    options = ["--threads", str(threads), "--summary", summary, "-o", output]
    start = time.perf_counter()
    subprocess.run(
        [
            sys.executable,
            "-m",
            "plsi",
            "build",
            corpus,
            *options,
            *["--parser", "none"] * corpus.name.endswith("txt"),
        ],
        check=True,
    )
    return time.perf_counter() - start, json.loads(summary.read_text())


def word2vec_seconds(corpus: Path, threads: int) -> float:
    from benchmarks.common.word2vec import Setting, train_on_text

    start = time.perf_counter()
    train_on_text(corpus, Setting(0, 5, 5), threads)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parsed", type=Path)
    parser.add_argument("folder", type=Path, help="keeps the corpora")
    parser.add_argument("--tokens", type=int, nargs="+", default=[20], help="in millions")
    parser.add_argument("--threads", type=int, nargs="*", default=[2])
    parser.add_argument("--formats", nargs="+", default=["txt"], choices=["txt", "conllu"])
    parser.add_argument(
        "--word2vec", action="store_true", help="time it, at 5 epochs, on the smallest corpus"
    )
    args, rows = parser.parse_args(), []
    for suffix in args.formats:
        for millions in args.tokens:
            corpus = args.folder / f"{millions}-{suffix}"
            if not corpus.exists():
                write_corpus(args.parsed, corpus, millions * 10**6, suffix)
            for threads in args.threads:
                seconds, summary = build(corpus, threads)
                peak, words = summary["peak_memory_bytes"] / 2**30, summary["result"]["words"]
                rows.append(
                    [suffix, f"{millions}M", f"{words:,}", str(threads), f"{seconds:.1f}", f"{peak:.2f}"]
                )
    if args.word2vec:
        seconds = word2vec_seconds(args.folder / f"{args.tokens[0]}-txt", args.threads[-1])
        rows.append(["txt, word2vec", f"{args.tokens[0]}M", "", str(args.threads[-1]), f"{seconds:.1f}", ""])
    print_table(["input", "tokens", "headwords", "threads", "seconds", "peak GiB"], rows)


if __name__ == "__main__":
    main()
