"""The arguments of every command that takes a corpus."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plsi.cli.outputs import check_outputs
from plsi.corpus.sources.source import FORMATS

if TYPE_CHECKING:
    from plsi.corpus import Corpus


TABLE_OPTIONS = "field", "header_rows", "separator", "quoting", "sheet"


def add_tables(group: "argparse._ActionsContainer") -> None:
    add = group.add_argument
    add(
        "--field",
        action="append",
        metavar="COLUMN",
        help="the column of the texts, or a path such as post.body; repeat it to join several "
        "(default: the one that plainly holds them)",
    )
    add(
        "--header-rows", type=int, metavar="N", help="0 if a table has no header; 2 or more skip further rows"
    )
    add("--separator", metavar="CHARACTER", help="between a table's cells; or tab; or none, for one column")
    add(
        "--quoting", choices=("standard", "none"), help="none if a table's quotation marks are the texts' own"
    )
    add("--sheet", metavar="NAME", help="of a workbook that has several")


def add_corpus(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        nargs="+",
        metavar="CORPUS",
        help="files or folders of text, markup, PDF, tables, workbooks, JSON or CoNLL-U; - is standard input",
    )
    reading = parser.add_argument_group("reading the corpus")
    reading.add_argument("--encoding", help="default: UTF-8")
    add_tables(reading)
    reading.add_argument("--input-format", choices=FORMATS, help="default: by each file's suffix")
    parsing = parser.add_argument_group("parsing raw text (parses are kept in $PLSI_CACHE or ~/.cache/plsi)")
    parsing.add_argument(
        "--parser",
        choices=("none", "stanza", "spacy"),
        help="none is the built-in reader (default: none; stanza for a job that needs a parser)",
    )
    parsing.add_argument(
        "--lang", help="a language code (default: the model's, or en; the built-in reader finds it out)"
    )
    parsing.add_argument("--model", metavar="NAME_OR_DIR", help="default: the parser's own for the language")
    parsing.add_argument("--gpu", action="store_true", help="run the parser and the encoder on the GPU")
    parsing.add_argument("--processes", type=int, metavar="N", help="default: one for each CPU of the job")
    parsing.add_argument(
        "--no-language-check", action="store_true", help="parse even what is plainly in another language"
    )


def corpus_from(args: argparse.Namespace, cpus: int | None = None, progress: bool | None = None) -> "Corpus":
    from plsi.corpus import Corpus

    corpus = Corpus(
        [Path(name) for name in args.corpus],
        lang=args.lang,
        parser=args.parser,
        model=args.model,
        encoding=args.encoding,
        **{name: getattr(args, name) for name in TABLE_OPTIONS},
        input_format=args.input_format,
        gpu=args.gpu,
        check_language=not args.no_language_check,
        n_processes=(cpus or getattr(args, "threads", None)) if args.processes is None else args.processes,
        progress=progress,
    )
    check_outputs(args, *args.corpus, *corpus.files)
    args.report = corpus.report  # it is printed once the command has run
    return corpus


def repeats_note(corpus: Mapping[str, Any]) -> str:
    """For the end of a build's last line, from its `meta["corpus"]`."""
    share = corpus["repeated"] / max(1, corpus["tokens"])
    return f"; {share:.0%} of the text was repeated, and counted once" if share > 0.005 else ""
