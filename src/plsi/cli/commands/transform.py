import argparse
import os

from plsi.cli.common import add_threads
from plsi.cli.counts_options import add_counts, counts_from
from plsi.cli.outputs import add_force, check_outputs
from plsi.errors import InputError
from plsi.io.outputs import check_output
from plsi.io.text import format_suffix
from plsi.loading import load
from plsi.model.factors import write_mixtures
from plsi.runtime.group import Group


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model that plsi fit saved")
    add_counts(parser)
    parser.add_argument("-o", "--output", required=True, help="P(z|row) as .npy, or as a table if it is .tsv")
    add_force(parser)
    add_threads(parser)


def run(args: argparse.Namespace) -> None:
    check_outputs(args, args.model, args.counts, args.row_labels, args.col_labels)
    check_output(args.output, force=args.force)
    if format_suffix(args.output) != ".tsv" and os.path.splitext(args.output)[1].lower() not in ("", ".npy"):
        raise InputError(f"{args.output}: the output must be named .npy or .tsv")
    model = load(args.model, kinds=("model",))
    given = counts_from(args, Group())
    try:
        mixtures = model.transform(given, n_threads=args.threads)
    except InputError as error:
        raise InputError(f"{args.counts}: {error}") from error
    write_mixtures(args.output, mixtures, given.rows, "row")
