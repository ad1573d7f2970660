"""Regenerate the frequencies by which the review tells general English from a field's own words.

python -m benchmarks general_english reference/text src/plsi/page/general_english.txt
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from benchmarks.packaged.demo_counts import PUBLIC_DOMAIN

LEAST_PER_MILLION = 20
HEADER = "# Uses per million words of public-domain prose: Project Gutenberg, US State of the Union."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reference", type=Path, help="what prepare_reference wrote")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    counts: Counter[str] = Counter()
    for name in PUBLIC_DOMAIN:
        for line in (args.reference / f"{name}.jsonl").read_text("utf-8").splitlines():
            counts.update(
                word for word in re.findall(r"[A-Za-z]+", json.loads(line)["text"]) if word.islower()
            )
    total = counts.total()
    rates = {word: round(1e6 * count / total) for word, count in counts.most_common()}
    lines = [f"{word} {rate}" for word, rate in rates.items() if rate >= LEAST_PER_MILLION]
    args.output.write_text("\n".join([HEADER, *lines, ""]), "utf-8")
    print(f"{len(lines):,} words")


if __name__ == "__main__":
    main()
