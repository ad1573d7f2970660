"""What holds for the outputs of every command: they destroy nothing, and show nobody a private text."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from plsi.io.files import check_distinct, check_writable, is_standard_output, permissions_of, umask
from plsi.terminal import Printable

_OPTIONS = "output", "checkpoint", "summary", "factors", "save_network", "table", "shares"


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force",
        action="store_true",
        help="replace a file that plsi did not write, or that has been changed since (but never an input)",
    )


def outputs_of(args: argparse.Namespace) -> list[str]:
    return [path for name in _OPTIONS if (path := vars(args).get(name))]


def check_outputs(args: argparse.Namespace, *inputs: str | None) -> None:
    """Refuse outputs that clash with each other or with `inputs`, and keep them as private as those."""
    files = [path for path in inputs if path]
    outputs = outputs_of(args)
    check_distinct(*outputs)
    for path in filter(os.path.isfile, outputs):
        check_writable(path, *files)
    os.umask(umask() | (0o077 & ~permissions_of(*files)))


@contextmanager
def guarded(args: argparse.Namespace) -> Iterator[None]:
    """Around a command. While a file goes to standard output, whatever is printed goes to standard error."""
    before = umask()
    try:
        is_taken = any(map(is_standard_output, outputs_of(args)))
        with redirect_stdout(Printable(sys.stderr if is_taken else sys.stdout)):
            yield
    finally:
        os.umask(before)
