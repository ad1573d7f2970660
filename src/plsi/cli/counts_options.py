"""How `fit` and `transform` are given counts and their labels."""

import argparse
from contextlib import suppress

from plsi.errors import InputError, whole_number
from plsi.matrix.files import FORMATS, read_labelled
from plsi.matrix.label_files import read_labels
from plsi.matrix.labelled import Labelled
from plsi.runtime.group import Group


def add_counts(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("counts", metavar="COUNTS", help=FORMATS)
    add(
        "--transpose", action="store_true", help="the file's columns are the rows, such as documents or cells"
    )
    for option in "--row-labels", "--col-labels":
        add(option, metavar="FILE", help="one label a line, or a table of (id, label)")
    add(
        "--label-column",
        type=int,
        metavar="N",
        help="where label files with several columns have them, from 1",
    )
    add("--encoding", help="of the label files and of a table of counts (default: UTF-8)")


def counts_from(args: argparse.Namespace, group: Group) -> Labelled:
    """This rank's rows."""
    if args.label_column is not None:
        whole_number("--label-column", args.label_column, 1)
    given = read_labelled(
        args.counts, group.rank, group.size, transpose=args.transpose, encoding=args.encoding
    )
    heights = group.collect(given.counts.shape[0])

    def labelled(row_path: str | None, column_path: str | None) -> Labelled:
        reading, rows, columns = (args.encoding, args.label_column), given.rows, given.columns
        if row_path:
            rows = read_labels(row_path, sum(heights), "row", *reading)
            rows = rows[sum(heights[: group.rank]) :][: heights[group.rank]]
        if column_path:
            columns = read_labels(
                column_path, given.counts.n_columns, "column", *reading, or_more=given.open_ended
            )
        return given.widened(len(columns or ()))._replace(rows=rows, columns=columns)

    try:
        return labelled(args.row_labels, args.col_labels)
    except InputError as error:
        if args.transpose:  # labels that were named for the file as it is
            with suppress(InputError):
                return labelled(args.col_labels, args.row_labels)
        raise error
