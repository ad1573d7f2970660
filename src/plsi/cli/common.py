"""Options and output that several commands share."""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from typing import Any

from plsi.terminal import printable


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help="default: every CPU that the job may use")


def add_device(parser: argparse.ArgumentParser, default: str | None = "cpu") -> None:
    parser.add_argument(
        "--device", default=default, help="cpu (the default), or cuda to fit on an NVIDIA GPU"
    )


def require_device(args: argparse.Namespace) -> None:
    """Report a missing GPU before any input is read. A dry run may be on a login node, which has none."""
    if vars(args).get("device") and not vars(args).get("dry_run"):
        from plsi.model.backend import backend_for

        backend_for(args.device, 1)


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="of the random starts (default: 0)")


def beta(text: str) -> float | str:
    return "auto" if text.lower() == "auto" else float(text)


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, allow_nan=False, default=lambda array: array.tolist()))


def note(message: str) -> None:
    """Tell the user something that is not part of the result."""
    print(printable(message), file=sys.stderr)


def say_what_was_read(args: argparse.Namespace, say: Callable[[str], None] = note) -> dict[str, Any] | None:
    """Once, for a command that has read a corpus. Returns the corpus's report."""
    if not (reporter := vars(args).pop("report", None)):
        return None
    report = reporter()
    names: Sequence[str] = vars(args).get("corpus") or args.texts or ["-"]
    first = "standard input" if names[0] == "-" else names[0]
    say(f"{first}{f' and {len(names) - 1:,} more' if names[1:] else ''}: {report['line']}")
    return report
