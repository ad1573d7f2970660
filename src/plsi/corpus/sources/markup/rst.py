"""The prose of reStructuredText, with the roles and directives of Sphinx and of any extension.

docutils reads half a megabyte a second, and drops what a directive holds unless it knows the directive.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from plsi.corpus.sources.markup.html import without_arguments
from plsi.corpus.sources.paragraphs import PARAGRAPH_END, marked_paragraphs
from plsi.corpus.sources.source import Source
from plsi.errors import InputError
from plsi.io.text import read_text

_MAX_DEPTH = 50
_NO_PROSE = frozenset(
    """code code-block sourcecode parsed-literal literalinclude include doctest testcode testoutput testsetup
    testcleanup productionlist math raw image toctree contents index autosummary highlight meta role
    tabularcolumns graphviz digraph graph mermaid uml plot ipython jupyter-execute prompt console code-tab
    bibliography""".split()
)
# Their text may begin on the directive's own line. Any other has a name or a signature there.
_ALL_PROSE = frozenset(
    """note warning tip hint important caution danger attention error seealso todo admonition topic sidebar
    rubric epigraph highlights pull-quote centered impl-detail table list-table""".split()
)
_PROSE_OPTIONS = ":synopsis:", ":caption:"
_AFTER_A_VERSION = frozenset(
    "versionadded versionchanged versionremoved deprecated deprecated-removed".split()
)

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+")
_DIRECTIVE = re.compile(r"\.\. +([\w:.+-]+?) ?::(?: +|$)")
_FOOTNOTE = re.compile(r"\.\. +\[[^\]\s]+\] *")
_FIELD = re.compile(r":((?:[^:`]|:(?=\S))+?):(?: +|$)")
_NO_PROSE_FIELD = re.compile(r"(?:r|var)?type\b|(?:authors?|contact|date|version|copyright|tocdepth)$", re.I)
_ITEM = re.compile(r"(?:[-*+•]|\(?(?:\d+|#|[a-zA-Z]|[ivx]+)\)|(?:\d+|#|[a-z]|[ivx]+)\.)(?: +|$)")
_GRID_RULE = re.compile(r"\+[-=]{2}[-=+]*\+")
_CELL_RULE = re.compile(r"\+[-=]+(?=\+)")
_SIMPLE_RULE = re.compile(r"=++(?: ++=++){1,50}")
_VERSIONS = re.compile(r"^\S+(?: +\d\S*)? *")
_INLINE = re.compile(
    r"""(?=[`:*\\|\[_])(?:
        ``(?P<literal>[^\s\u2029][^\u2029]{0,500}?)``(?!`)
        | (?::(?P<role>[\w.+:-]{1,60}):)?`(?P<text>(?:[^`\\\u2029]|\\[^\u2029]){1,500}+)`(?::[\w.+:-]+:|__?)?
        | (?<![A-Za-z0-9*])(?P<stars>\*\*?)(?P<stressed>[^\s*](?:[^*\\\u2029]|\\.){0,500}+)(?<!\s)(?P=stars)
        | \\(?:\s|(?P<escaped>[^\u2029]))
        | (?<!\w)\|(?P<substituted>[^\s|][^|\u2029]{0,60}+)(?<!\s)\|_{0,2}
        | \[[\w\#*.-]+\]_
    )""",
    re.VERBOSE,
)
_REFERENCE = re.compile(r"\b([^\W_]++(?:_[^\W_]++)*+)__?(?![\w*])")
_TARGET = re.compile(r"(?<!\\)<[^<>]*>$")
_NO_WORD_ROLES = frozenset("math eq cite footcite issue gh pr bpo raw-html".split())
_NUMBERED_ROLES = frozenset(("pep", "rfc"))
_DEFINITION = re.compile(r"\n *\.\. \|([^|\n]+)\| +(?:replace:: +(.{0,500}))?")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _end_of_block(lines: list[str], at: int) -> int:
    """Where the indented lines from `at` end."""
    while at < len(lines) and lines[at][:1] in " ":
        at += 1
    return at


def _dedented(lines: list[str]) -> list[str]:
    margin = min(map(_indent, filter(None, lines)), default=0)
    return [line[margin:] for line in lines]


def _grid_cells(lines: list[str]) -> Iterator[list[str]]:
    """The lines of each cell of a table that is drawn with + and |."""
    corners = {at for line in lines if line[0] == "+" for at, mark in enumerate(line) if mark == "+"}
    columns = sorted(corners)
    cells: dict[int, list[str]] = {}
    for line in lines:
        borders = [at for at, mark in enumerate(line) if mark in "|+" and at in corners]
        if not line.isascii() and line[0] == "|":  # wide letters move the borders
            borders = [at for at, mark in enumerate(line) if mark == "|"]
        for column, (start, end) in enumerate(pairwise([*borders, len(line)])):
            start_column = start if start in corners else columns[min(column, len(columns) - 1)]
            if _CELL_RULE.match(line, start):
                yield _dedented(cells.pop(start_column, []))
            else:
                cells.setdefault(start_column, []).append(line[start + 1 : end].rstrip())
    yield from map(_dedented, cells.values())


def _simple_cells(lines: list[str]) -> Iterator[list[str]]:
    """The lines of each cell of a table whose columns are marked by rows of =."""
    starts = [column.start() for column in re.finditer("=+", lines[0])]
    bounds = list(zip(starts, [*starts[1:], None], strict=True))
    rows: list[list[str]] = [[]]
    for line in lines:
        if line.strip("=- ") or not line:
            rows += [[]] if line[: starts[1]].strip() else []
            rows[-1].append(line)
    for row in rows:
        yield from (_dedented([line[start:end].rstrip() for line in row]) for start, end in bounds)


def _end_of_simple_table(lines: list[str], at: int) -> int:
    """It ends with its closing rule, or before a line that would be cut within a word."""
    gaps = [gap.start() for gap in re.finditer(" =", lines[at])]
    for end in range(at + 1, len(lines)):
        if lines[end] == lines[at] and not any(lines[end + 1 : end + 2]):
            return end + 1
        if lines[end].strip("=- ") and any(lines[end][gap : gap + 2].isalnum() for gap in gaps):
            return end
    return len(lines)


def _content(name: str, first: str, rest: list[str]) -> list[str]:
    """The lines of a directive that are prose."""
    name = name.lower()
    if name in _NO_PROSE:
        return []
    if name in _AFTER_A_VERSION:
        return [_VERSIONS.sub("", first), *rest]
    head = rest[: rest.index("")] if "" in rest else rest
    options = next((at for at, line in enumerate(head) if _FIELD.match(line)), len(head))
    opening = [first, *head[:options]] if name in _ALL_PROSE else []
    shown = next((at for at, line in enumerate(head) if line.startswith(_PROSE_OPTIONS)), len(head))
    return [*opening, *[""] * (shown < len(head)), *rest[shown:]]


def _inner(lines: list[str], at: int) -> tuple[int, list[list[str]]] | None:
    """If a construct begins at this line: where it ends, and the blocks in it that may hold prose."""
    line = lines[at]
    end = _end_of_block(lines, at + 1)
    if line[0] == " ":
        return end, [_dedented(lines[at:end])]
    if _GRID_RULE.fullmatch(line):
        end = next((end for end in range(at, len(lines)) if lines[end][:1] not in ("+", "|")), len(lines))
        return end, list(_grid_cells(lines[at:end]))
    if _SIMPLE_RULE.fullmatch(line):
        end = _end_of_simple_table(lines, at)
        return end, list(_simple_cells(lines[at:end]))
    if line.startswith(">>>"):
        return next((end for end in range(at, len(lines)) if not lines[end]), len(lines)), []
    if directive := _DIRECTIVE.match(line):
        return end, [_content(directive[1], line[directive.end() :], _dedented(lines[at + 1 : end]))]
    if field := _FIELD.match(line):
        body = [line[field.end() :], *_dedented(lines[at + 1 : end])]
        return end, [] if _NO_PROSE_FIELD.match(field[1]) else [body]
    if item := _ITEM.match(line):
        margin = min(item.end(), *map(_indent, filter(None, lines[at + 1 : end])), len(line))
        return end, [[line[item.end() :], *(one[margin:] for one in lines[at + 1 : end])]]
    if marker := _FOOTNOTE.match(line) or re.match(r"\|(?: +|$)", line):
        return end, [[line[marker.end() :], *_dedented(lines[at + 1 : end])]]
    if line.startswith((".. ", "__ ")) or line == "..":  # a comment, a target or a substitution
        return at + 1 if line == ".." and not any(lines[at + 1 : at + 2]) else end, []
    return (at + 1, []) if _ADORNMENT.fullmatch(line) and line != "::" else None


def _paragraphs(lines: list[str], depth: int = 0) -> Iterator[str]:
    if depth > _MAX_DEPTH:
        raise RecursionError
    at = 0
    while at < len(lines):
        if not lines[at]:
            at += 1
        elif not lines[at][:2].isalpha() and (construct := _inner(lines, at)):
            at, blocks = construct
            for block in blocks:
                yield from _paragraphs(block, depth + 1)
        else:
            end = at + 1
            while end < len(lines) and lines[end][:1] not in " " and not _ADORNMENT.fullmatch(lines[end]):
                end += 1
            text, at = "\n".join(lines[at:end]), end
            if text.endswith("::") or lines[at : at + 1] == ["::"]:  # code follows
                text = text[:-2] if text[-3:-2].isspace() or text == "::" else text.removesuffix(":")
                at = _end_of_block(lines, at + (lines[at : at + 1] == ["::"]))
            yield text


def _interpreted(role: str | None, text: str) -> str:
    role = role and role.rpartition(":")[2]
    if role in _NO_WORD_ROLES:
        return ""
    if title := text.endswith(">") and _TARGET.sub("", text).rstrip():
        return title.replace("\\", "")
    if role in _NUMBERED_ROLES:
        return f"{role.upper()} {text.partition('#')[0]}"
    if role and text.startswith("~"):
        text = text[1:].rpartition(".")[2]
    if role in ("file", "samp"):
        text = text.replace("{", "").replace("}", "")
    if role:
        text = without_arguments(text.lstrip("!."))
    return re.sub(r"\\(?:\s|(.))", r"\1", text).strip("<>") or text


def _without_references(text: str) -> str:
    """The name of a link, such as Python_, is a word."""
    return _REFERENCE.sub(r"\1", text) if "_" in text else text


def _without_inline_markup(text: str, substitutions: dict[str, str]) -> str:
    parts, at = [], 0
    for found in _INLINE.finditer(text):
        parts.append(_without_references(text[at : found.start()]))
        if found["text"]:
            parts.append(_interpreted(found["role"], found["text"]))
        elif name := found["substituted"]:
            parts.append(_without_inline_markup(substitutions[name], {}) if name in substitutions else name)
        elif found["literal"]:
            parts.append(without_arguments(found["literal"]))
        else:
            parts.append(found["escaped"] or (found["stressed"] or "").replace("\\", ""))
        at = found.end()
    return "".join([*parts, _without_references(text[at:])])


def prose(text: str) -> list[str]:
    lines = [line.rstrip() for line in text.expandtabs().split("\n")]
    substitutions = dict(_DEFINITION.findall("\n" + text))
    plain = _without_inline_markup(PARAGRAPH_END.join(_paragraphs(lines)), substitutions)
    return [one for one in marked_paragraphs(plain) if any(map(str.isalpha, one))]


def read(source: Source, lang: str) -> list[str]:
    try:
        return prose(read_text(source.path, source.encoding))
    except RecursionError:
        raise InputError(f"{source.name}: its lists or indents are nested over {_MAX_DEPTH} deep") from None
