"""Regenerate the counts that `plsi demo` embeds, from the public-domain part of the reference corpus.

python -m benchmarks demo_counts reference/text src/plsi/demo/triples.tsv.xz
"""

import argparse
from pathlib import Path

from plsi.corpus import count
from plsi.corpus.sources.triples import as_rows
from plsi.io.outputs import write_text
from plsi.io.tables import write_table

PUBLIC_DOMAIN = ("gutenberg", "state_union")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reference", type=Path, help="what prepare_reference wrote, or its parse")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    sources = [path for name in PUBLIC_DOMAIN for path in args.reference.glob(f"{name}*")]
    # A table cannot say which words are terms, and the rarest entries would only slow the demo down.
    counts = count(sources, terms=False, parser="spacy").threshold(12, 3)
    # Marks that the parser took for words are left out.
    entries = sorted(entry for entry in counts.entries() if entry[0][0].isalpha() and entry[2][0].isalpha())
    with write_text(args.output) as file:
        write_table(file, *as_rows(entries, relations=True))
    print(f"{len(entries):,} pairs, {args.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
