"""Write the manual's reference from the docstrings and the commands' --help.

python -m tools.reference            rewrites docs/reference/python.md and commands.md
python -m tools.reference --check    fails if they are out of date
"""

import argparse
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from plsi.cli.main import COMMANDS
from tools.public import Public, top_level

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
NOTICE = "<!-- Written by `python -m tools.reference`. Edit the source, not this page. -->"
WIDTH = 100
SECTION = re.compile(
    r"^(Args|Attributes|Returns|Yields|Raises|Examples?):\n((?:(?: {4}.*)?\n)+)", re.MULTILINE
)
DOCTEST = re.compile(r"^>>> .*\n(?:.+\n)*", re.MULTILINE)


def anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def cell(text: str) -> str:
    """Plain text as the cell of a table."""
    pieces = " ".join(text.split()).split("`")
    pieces[::2] = [re.sub(r"[*|\[\]]", r"\\\g<0>", piece).replace("<", "&lt;") for piece in pieces[::2]]
    return "`".join(pieces)


def table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def section(match: re.Match[str]) -> str:
    """A section of a docstring, such as its arguments, as Markdown."""
    title, body = match[1], textwrap.dedent(match[2]).strip()
    if title not in ("Args", "Attributes", "Raises"):
        return f"**{title}**\n\n{body}\n\n"
    entries = (entry.partition(": ") for entry in re.split(r"\n(?=\S)", body))
    items = "\n".join(f"- `{name}`: {' '.join(text.split())}" for name, _, text in entries)
    return f"**{title.replace('Args', 'Arguments')}**\n\n{items}\n\n"


def markdown(docstring: str) -> str:
    text = SECTION.sub(section, docstring + "\n")
    return DOCTEST.sub(r"```pycon\n\g<0>```\n", text).strip()


def call(public: Public) -> str:
    """How it is called: the parameters and their defaults, without their types."""
    parameters = list(inspect.signature(public.value).parameters.values())
    is_method = not public.name.startswith("plsi.") and not inspect.ismethod(public.value)
    owner = public.name.partition(".")[0]
    if is_method and parameters and parameters[0].name in ("self", owner.lower()):
        del parameters[0]
    bare = inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters])
    text = f"{public.name}{bare}"
    return textwrap.fill(text, WIDTH, subsequent_indent="    ", break_on_hyphens=False)


def entry(public: Public, level: int) -> Iterator[str]:
    yield f"{'#' * level} `{public.name}`"
    is_class = inspect.isclass(public.value)
    is_made_elsewhere = is_class and (issubclass(public.value, Exception) or hasattr(public.value, "kind"))
    if not (public.is_property or is_made_elsewhere):
        yield f"```py\n{call(public)}\n```"
    yield markdown(public.docstring)


def python_page() -> Iterator[str]:
    yield "# Python reference"
    yield NOTICE
    yield "`import plsi` is enough for every name on this page. A member shown without a call is a property."
    publics = top_level()
    rows = [
        [f"[`{one.name}`](#{anchor(one.name)})", cell(re.split(r"(?<=\.)\s|\n\n", one.docstring)[0])]
        for one in publics
    ]
    yield table(["name", "purpose"], rows)
    for public in publics:
        yield from entry(public, 2)
        for member in public.members():
            yield from entry(member, 3)


def option_row(action: argparse.Action) -> list[str]:
    value = str(action.metavar or action.dest.upper())
    if action.nargs == 0:
        value = ""
    elif action.nargs in ("+", "*"):
        value += "..."
    if action.nargs in ("?", "*"):
        value = f"[{value}]"
    text = cell((action.help or "") % vars(action))
    if action.choices:
        text = f"{text.rstrip('.')}. " * bool(text) + f"One of `{'`, `'.join(map(str, action.choices))}`."
    if action.required and action.option_strings:
        text = f"Required: {text}"
    usage = f"{', '.join(action.option_strings)} {value}".strip().replace("|", " or ")
    return [f"`{usage}`", text]


def commands_page() -> Iterator[str]:
    yield "# Command reference"
    yield NOTICE
    yield (
        "`plsi COMMAND --help` prints the same as this page. Results go to standard output, and progress\n"
        "and messages go to standard error."
    )
    rows = [[f"[`plsi {name}`](#plsi-{name})", cell(summary)] for name, summary in COMMANDS.items()]
    yield table(["command", "purpose"], rows)
    for name, summary in COMMANDS.items():
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"plsi.cli.commands.{name}").configure(parser)
        yield f"## `plsi {name}`"
        yield parser.description or f"{summary[0].upper()}{summary[1:]}."
        arguments, options, *groups = parser._action_groups
        options._group_actions[:0] = arguments._group_actions
        for group in [options, *groups]:
            if group is not options:
                yield f"**{str(group.title).capitalize()}.** {group.description or ''}".strip()
            actions = [action for action in group._group_actions if action.help != argparse.SUPPRESS]
            if actions:
                yield table(["argument", "meaning"], [option_row(action) for action in actions])
        if parser.epilog:
            yield parser.epilog


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    for name, blocks in {"python.md": python_page(), "commands.md": commands_page()}.items():
        path, text = FOLDER / name, "\n\n".join(blocks) + "\n"
        if not check:
            path.write_text(text, "utf-8")
        elif path.read_text("utf-8") != text:
            sys.exit(f"{path} is out of date; run: python -m tools.reference")


if __name__ == "__main__":
    main()
