import argparse
import os

from plsi.cli.common import add_threads
from plsi.cli.outputs import check_outputs
from plsi.errors import InputError
from plsi.io.files import check_writable
from plsi.io.text import format_suffix
from plsi.loading import load
from plsi.matrix.files import read_counts, read_labels
from plsi.model.factors import write_mixtures


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("counts", metavar="COUNTS", help="new rows, with the columns of the model's counts")
    parser.add_argument("-o", "--output", required=True, help="P(z|row) as .npy, or as a table if it is .tsv")
    parser.add_argument("--row-labels", metavar="FILE", help="one label a line, for the table")
    parser.add_argument("--encoding", help="of the label file (default: UTF-8)")
    add_threads(parser)


def run(args: argparse.Namespace) -> None:
    check_outputs(args, args.model, args.counts, args.row_labels)
    check_writable(args.output)
    if format_suffix(args.output) != ".tsv" and os.path.splitext(args.output)[1].lower() not in ("", ".npy"):
        raise InputError(f"{args.output}: the output must be named .npy or .tsv")
    model = load(args.model, kinds=("model",))
    counts = read_counts(args.counts)
    labels = args.row_labels and read_labels(args.row_labels, counts.shape[0], "row", args.encoding)
    try:
        mixtures = model.transform(counts, n_threads=args.threads)
    except InputError as error:
        raise InputError(f"{args.counts}: {error}") from error
    write_mixtures(args.output, mixtures, labels, "row")
