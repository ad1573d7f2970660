"""`plsi parse` with spaCy beside a loop over `nlp.pipe`, as whole processes on the same paragraphs.

python -m benchmarks parsing reference/text/brown.jsonl
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common.tables import print_table

LOOP = """
import json, sys, spacy
nlp = spacy.load("en_core_web_sm", exclude=sys.argv[2:])
texts = (json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8"))
for document in nlp.pipe(paragraph for text in texts for paragraph in text.split("\\n\\n")):
    pass
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jsonl", type=Path)
    parser.add_argument("--words", type=int, default=600_000, help="how much of the file to use")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sample, n_words = Path(folder, "sample.jsonl"), 0
        with args.jsonl.open(encoding="utf-8") as lines, sample.open("w", encoding="utf-8") as file:
            for line in lines:
                if n_words < args.words:
                    file.write(line)
                    n_words += len(json.loads(line)["text"].split())
        parse = ["-m", "plsi", "parse", sample, "--parser", "spacy", "-o", Path(folder, "parsed")]
        jobs = {
            "`nlp.pipe`, without the entity recogniser, writing nothing": ["-c", LOOP, sample, "ner"],
            "`plsi parse`": parse,
            "`plsi parse` again": parse,
        }
        seconds = []
        for command in jobs.values():
            start = time.perf_counter()
            subprocess.run([sys.executable, *command], env=os.environ | {"PLSI_CACHE": folder}, check=True)
            seconds.append(time.perf_counter() - start)
    print_table(
        [f"{n_words:,} words", "seconds", "words a second", "speed-up"],
        (
            [name, f"{took:.1f}", f"{n_words / took:,.0f}", f"{seconds[0] / took:.2f}x"]
            for name, took in zip(jobs, seconds, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
