"""Dispatch to a command, and turn a user's mistake into one line."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from plsi import __version__
from plsi.cli.common import note, require_device, say_what_was_read
from plsi.cli.outputs import guarded
from plsi.errors import InputError, MissingExtra

# Only the chosen command's module is imported, which keeps look-ups quick.
COMMANDS = {
    "demo": "build the embedded example and show synonyms",
    "fit": "fit a PLSI model to a matrix of counts",
    "transform": "fold new rows into a fitted model",
    "pack": "write counts in the layout that is mapped from disk instead of loaded",
    "parse": "parse text into CoNLL-U shards",
    "triples": "count the (verb, case, noun) triples of a corpus",
    "build": "build a thesaurus from a corpus",
    "similar": "list the neighbours of words in a thesaurus or a network",
    "explain": "show why two words are similar",
    "evaluate": "score a thesaurus against WordNet or your own judgements",
    "network": "build a semantic network from a corpus",
    "context": "find the context words of texts",
    "topics": "find the topics of a corpus",
    "export": "write a thesaurus or a network for another tool",
    "view": "write a page for exploring a thesaurus, a network, topics or a model",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _say(message: object, *_: object, **__: object) -> None:
    note(f"plsi: {message}")


def _run(argv: Sequence[str]) -> int:
    parser = _Parser(
        prog="plsi", description="PLSI models, thesauri and semantic networks from your own text."
    )
    parser.add_argument("--version", action="version", version=f"plsi {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv[0] == name:
            module = import_module(f"plsi.cli.commands.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    args, left = parser.parse_known_args(argv)
    if left:  # an option may stand between two files or words
        chosen = commands.choices.get(argv[0])
        args = chosen.parse_intermixed_args(argv[1:]) if chosen else parser.parse_args(argv)
    with guarded(args):
        require_device(args)
        status = args.run(args)
    sys.stdout.flush()
    say_what_was_read(args)
    return status or 0


def main(argv: Sequence[str] | None = None) -> int:
    # Idle OpenBLAS threads spin for a while after NumPy is imported, on the cores that the kernels need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    if isinstance(sys.stdout, io.TextIOWrapper):  # results are UTF-8 in any locale
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _say
            return _run((sys.argv[1:] if argv is None else argv) or ["--help"])
    except BrokenPipeError:  # the reader, such as head, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        _say("interrupted")
        return 130
    except (InputError, MissingExtra) as error:
        _say(error)
    except OSError as error:
        _say(f"{error.filename}: {error.strerror}" if error.filename else error)
    except MemoryError as error:
        _say(f"out of memory: {error}")
    return 1
