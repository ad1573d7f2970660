"""Options and output that several commands share."""

import argparse
import json
import sys
from typing import Any


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help="default: every CPU that the job may use")


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="of the random starts (default: 0)")


def beta(text: str) -> float | str:
    return "auto" if text.lower() == "auto" else float(text)


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, allow_nan=False, default=lambda array: array.tolist()))


def note(message: str) -> None:
    """Tell the user something that is not part of the result."""
    print(message, file=sys.stderr)
