"""Regenerate the counts that `plsi demo` embeds, from the public-domain part of the reference corpus.

python -m benchmarks.demo_counts reference/text src/plsi/demo/triples.tsv.xz
"""

import argparse
from pathlib import Path

from plsi.corpus import KINDS, count
from plsi.corpus.table import as_rows
from plsi.io.tables import write_table
from plsi.io.text import write_text

PUBLIC_DOMAIN = ("gutenberg", "state_union")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reference", type=Path, help="what prepare_reference wrote, or its parse")
    parser.add_argument("output", type=Path)
    parser.add_argument("--kinds", nargs="+", default=KINDS, choices=KINDS)
    args = parser.parse_args()
    sources = [path for name in PUBLIC_DOMAIN for path in args.reference.glob(f"{name}*")]
    counts = count(sources, kinds=args.kinds, parser="spacy")
    with write_text(args.output) as file:
        write_table(file, *as_rows(sorted(counts.entries()), relations=set(args.kinds) != {"verb"}))
    print(f"{counts}, {counts.matrix.sum():,} occurrences, {args.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
