import argparse

from plsi.cli.outputs import add_force, check_outputs
from plsi.errors import InputError
from plsi.matrix.files import read_counts, size_of
from plsi.matrix.packed import pack


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "counts", nargs="+", metavar="COUNTS", help="as for plsi fit; each file is the next rows"
    )
    parser.add_argument("-o", "--output", required=True, metavar="PACKED")
    add_force(parser)


def run(args: argparse.Namespace) -> None:
    check_outputs(args, *args.counts)
    first, *widths = (size_of(path)[0][1] for path in args.counts)
    for path, width in zip(args.counts[1:], widths, strict=True):
        if width != first:
            raise InputError(f"{path}: has {width:,} columns, but {args.counts[0]} has {first:,}")
    blocks = (read_counts(path, mapped=True) for path in args.counts)
    (rows, columns), nnz = pack(blocks, args.output, force=args.force)
    print(f"{args.output}: {rows:,} rows x {columns:,} columns, {nnz:,} non-zeros")
