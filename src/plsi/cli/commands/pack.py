import argparse

from plsi.cli.common import status_beside
from plsi.errors import InputError
from plsi.io.files import check_writable
from plsi.matrix.files import read_counts, size_of
from plsi.matrix.packed import pack


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "counts", nargs="+", metavar="COUNTS", help="as for plsi fit; each file is the next rows"
    )
    parser.add_argument("-o", "--output", required=True, metavar="PACKED")


def run(args: argparse.Namespace) -> None:
    check_writable(args.output, *args.counts)
    first, *widths = (size_of(path)[0][1] for path in args.counts)
    for path, width in zip(args.counts[1:], widths, strict=True):
        if width != first:
            raise InputError(f"{path}: has {width:,} columns, but {args.counts[0]} has {first:,}")
    (rows, columns), nnz = pack((read_counts(path, mapped=True) for path in args.counts), args.output)
    with status_beside(args.output):
        print(f"{args.output}: {rows:,} rows x {columns:,} columns, {nnz:,} non-zeros")
