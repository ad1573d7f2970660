"""From raw text to a saved thesaurus, beside word2vec and beside a build through spaCy.

    python -m benchmarks default_speed REFERENCE [--spacy]

REFERENCE holds text/ and parsed/ (see prepare_reference). Each command is timed from its start to its exit.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.common import word2vec
from benchmarks.common.tables import print_table
from plsi.corpus import Corpus
from plsi.corpus.stream.reading import read_tokens
from plsi.runtime.threads import resolve_threads


def build(name: str, corpus: Path, *options: str) -> list[str]:
    """With an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        summary, output = Path(folder, "summary.json"), Path(folder, "thesaurus.plsi")
        command = [
            sys.executable,
            "-m",
            "plsi",
            "build",
            corpus,
            *options,
            "--summary",
            summary,
            "-o",
            output,
        ]
        environment = os.environ | {"PLSI_CACHE": folder}
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, env=environment)
        seconds, found = time.perf_counter() - start, json.loads(summary.read_text())
    return [name, f"{seconds:.1f}", f"{found['result']['words']:,}", f"{found['peak_memory_bytes'] >> 20:,}"]


def reader(text: Path) -> list[str]:
    start = time.perf_counter()
    tokens = read_tokens(Corpus(text, parser="none"))
    return [f"the reader alone, {tokens.count.sum():,} tokens", f"{time.perf_counter() - start:.2f}", "", ""]


def trained(text: Path) -> list[str]:
    start = time.perf_counter()
    with tempfile.TemporaryFile() as file:
        np.savez(file, *word2vec.train_on_text(text, word2vec.USUAL, resolve_threads(None)))
    return [f"word2vec, {word2vec.USUAL}", f"{time.perf_counter() - start:.1f}", "", ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--spacy", action="store_true", help="takes minutes")
    args = parser.parse_args()
    text, parsed = args.reference / "text", args.reference / "parsed"
    rows = [
        reader(text),
        build("raw text", text, "--parser", "none"),
        trained(text),
        build("CoNLL-U", parsed),
    ]
    if args.spacy:
        rows.append(build("raw text through spaCy", text, "--parser", "spacy"))
    print_table(["", "seconds", "headwords", "peak MiB"], rows)


if __name__ == "__main__":
    main()
