"""plsi view FILE -o page.html"""

import argparse

from plsi.cli.commands.export import add_judgements
from plsi.cli.common import note
from plsi.cli.outputs import add_force, check_outputs
from plsi.export import view


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved thesaurus, network, model or topics")
    parser.add_argument("-o", "--output", required=True, metavar="PAGE", help="the HTML file to write")
    parser.add_argument(
        "-n", type=int, default=20, help="neighbours per word, or items per class (default: 20)"
    )
    parser.add_argument("--title", help="default: the name of FILE")
    parser.add_argument(
        "--no-examples", action="store_true", help="put no sentences of the corpus in the page"
    )
    parser.add_argument("--text", metavar="TEXT_FILE", help="for a network: the text that the page opens on")
    parser.add_argument(
        "--since",
        metavar="FILE",
        help="mark the pairs that are new or gone since this Solr file (default: the old PAGE)",
    )
    add_force(parser)
    add_judgements(parser, "go on with that review")


def _text_of(path: str, encoding: str | None) -> str:
    """A web page or other markup gives its prose, as it does to `plsi context`."""
    from plsi.corpus.sources.documents import texts
    from plsi.corpus.sources.source import MARKUP, Source, format_by_name

    format = format_by_name(path)
    ((_, text),) = texts(Source(path, format if format in MARKUP else "text", path, path, encoding))
    return text


def run(args: argparse.Namespace) -> None:
    check_outputs(args, args.file, args.text, args.judgements, args.since)
    quotes = view(
        args.file,
        args.output,
        n=args.n,
        title=args.title,
        examples=not args.no_examples,
        judgements=args.judgements,
        text=_text_of(args.text, args.encoding) if args.text else None,
        since=args.since,
        encoding=args.encoding,
        force=args.force,
    )
    note(
        f"{args.output}: open it in a browser"
        + ("; quotes the corpus, unless --no-examples" if quotes else "")
    )
