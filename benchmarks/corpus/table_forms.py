"""How often a table of real texts is read rightly with no option, beside csv.Sniffer.

python -m benchmarks table_forms RECORDS.jsonl.xz...

Each file's records need a "text" and a "label". Samples of them are saved with other separators, columns,
headings and titles. No heading is "text", which would settle everything.
"""

import csv
import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.common.tables import print_table
from plsi.corpus import Corpus
from plsi.errors import InputError
from plsi.io.text import read_lines

TABLES, ROWS = 100, 200
HEADINGS = "Review", "Kommentar", "sms", "What did you think?", "Description of the problem", "Q7"
OTHERS = {
    "No.": lambda at, record: at + 1,
    "Category": lambda at, record: record["label"],
    "Created": lambda at, record: f"2024-{at % 12 + 1:02}-{at % 28 + 1:02}",
}


def save(path, records, draw):
    """Returns the texts, and their column."""
    names = draw.sample(list(OTHERS), draw.randint(0, len(OTHERS)))
    column = draw.randint(0, len(names))
    some = draw.sample(records, ROWS)
    texts = [" ".join(record["text"].split()) for record in some]
    rows = [[OTHERS[name](at, record) for name in names] for at, record in enumerate(some)]
    for row, text in zip(rows, texts, strict=True):
        row.insert(column, text)
    if draw.random() < 0.75:
        title = [["Export of May"], []] if names and draw.random() < 0.25 else []
        rows = [*title, [*names[:column], draw.choice(HEADINGS), *names[column:]], *rows]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=draw.choice(",;\t")).writerows(rows)
    return texts, column


def with_plsi(path, texts):
    try:
        corpus = Corpus(path)
        (field,) = corpus.sources[0].rows.fields
        return "right" if corpus.columns([field])[field] == texts else "wrong"
    except InputError:
        return "asked"


def with_sniffer(path, texts, column):
    """It is told the column, which it cannot choose."""
    lines = path.read_text("utf-8").splitlines(keepends=True)
    sample = "".join(lines[:20])
    try:
        separator = csv.Sniffer().sniff(sample, ",;\t").delimiter
        rows = list(csv.reader(lines, delimiter=separator))[csv.Sniffer().has_header(sample) :]
        return "right" if [row[column] for row in rows] == texts else "wrong"
    except (csv.Error, IndexError):
        return "failed"


def row(source, path):
    records = [json.loads(line) for _, line in read_lines(source)]
    records = [record | {"text": record["text"][:1000]} for record in records if record["text"].strip()]
    draw, ours, theirs = random.Random(0), Counter(), Counter()
    for _ in range(TABLES):
        texts, column = save(path, records, draw)
        ours[with_plsi(path, texts)] += 1
        theirs[with_sniffer(path, texts, column)] += 1
    figures = ours["right"], ours["asked"], ours["wrong"], theirs["right"], theirs["failed"], theirs["wrong"]
    return Path(source).name.partition(".")[0], *map(str, figures)


if __name__ == "__main__":
    header = "texts", "plsi: right", "asked", "wrong", "Sniffer: right", "failed", "wrong"
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, [row(source, Path(folder, "table.csv")) for source in sys.argv[1:]])
