import argparse
from collections.abc import Iterator

from plsi.io.files import check_writable
from plsi.matrix.csr import Csr
from plsi.matrix.files import read_counts, size_of
from plsi.matrix.packed import pack

_ENTRIES_AT_ONCE = 50_000_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "counts", nargs="+", metavar="COUNTS", help="as for plsi fit; each file is the next rows"
    )
    parser.add_argument("-o", "--output", required=True, metavar="PACKED")


def _blocks(paths: list[str]) -> Iterator[Csr]:
    for path, (_, nnz, _) in [(path, size_of(path)) for path in paths]:
        parts = 1 + nnz // _ENTRIES_AT_ONCE
        for part in range(parts):
            yield read_counts(path, part, parts)


def run(args: argparse.Namespace) -> None:
    check_writable(args.output, *args.counts)
    pack(_blocks(args.counts), args.output)
    (rows, columns), nnz, _ = size_of(args.output)
    print(f"{args.output}: {rows:,} rows x {columns:,} columns, {nnz:,} non-zeros")
