import argparse

from plsi.cli.outputs import add_force, check_outputs
from plsi.errors import InputError
from plsi.matrix.csr import Csr
from plsi.matrix.files import read_labelled, size_of
from plsi.matrix.packed import pack


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "counts", nargs="+", metavar="COUNTS", help="as for plsi fit; each file is the next rows"
    )
    parser.add_argument("-o", "--output", required=True, metavar="PACKED", help="the packed matrix to write")
    add_force(parser)


def run(args: argparse.Namespace) -> None:
    check_outputs(args, *args.counts)
    sizes = [size_of(path) for path in args.counts]
    # If one shard has an index 0, they all count from there.
    origin = min((size.origin for size in sizes if size.origin is not None), default=None)
    widths = [size.shape[1] + ((size.origin, origin) == (1, 0)) for size in sizes]

    def read(path: str) -> Csr:
        counts = read_labelled(path, mapped=True).counted_from(origin).widened(max(widths)).counts
        if counts.n_columns != max(widths):
            widest = args.counts[widths.index(max(widths))]
            raise InputError(f"{path}: has {counts.n_columns:,} columns, but {widest} has {max(widths):,}")
        return counts

    blocks = map(read, args.counts)
    (rows, columns), nnz = pack(blocks, args.output, force=args.force)
    print(f"{args.output}: {rows:,} rows x {columns:,} columns, {nnz:,} non-zeros")
