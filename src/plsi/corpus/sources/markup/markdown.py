"""The prose of Markdown, with the additions of GitHub and of the usual site generators."""

import re
import textwrap

import pyromark
from pyromark import Options

from plsi.corpus.sources.markup.html import prose
from plsi.corpus.sources.source import Source
from plsi.io.text import read_text

_PARSER = pyromark.Markdown(
    options=Options.ENABLE_GFM
    | Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | Options.ENABLE_MATH
    | Options.ENABLE_DEFINITION_LIST
    | Options.ENABLE_WIKILINKS
)
# MkDocs indents the text of a note or a tab, which Markdown would take for code.
_INDENTED_NOTE = re.compile(
    r"\n( *)(?:!!!|\?\?\?\+?|===) +[\w\"].*((?:\n(?:\1(?:    |\t).*| *$))*)", re.MULTILINE
)
_MAX_NESTING = 4
_NO_PROSE = re.compile(
    r"""\n(?:
        \ *:::.*                                                 # the fence of a note
        | (?:import\ .*\ from\ ['"]|import\ ['"]|export\ (?:const|default)\ ).*  # MDX
        | \[TOC\] | \(\S+\)=$ | --8<--.*                         # contents, a label, an included file
    )""",
    re.VERBOSE | re.MULTILINE,
)
_TEMPLATE = re.compile(
    r"""\{(?:
        (?:%|\{[<%])\ *highlight\b (?s:.{0,5000}?) (?:/|end)highlight\ *[%>]?\}\}?  # code
        | \{[^{}\n]*\}\} | %[^{}\n]*%\} | /\*[^{}]*\*/\}         # tags and comments of templates
        | :?\ ?[.\#:][\w-][^{}\n]*\} | :\ [^{}\n]*\}             # attributes
        | [\w:]+\}(?=`[\w~.])                                     # the name of a MyST role
    )""",
    re.VERBOSE,
)
_MYST_NOTE = re.compile(
    r"\n(`{3,})\{(?:note|tip|hint|warning|caution|important|seealso|admonition)\}.*((?:\n.*){0,200}?)\n\1$",
    re.MULTILINE,
)


def _plain_markdown(text: str) -> str:
    text = _MYST_NOTE.sub(r"\n\2\n", "\n" + text)
    for _ in range(_MAX_NESTING):
        text, found = _INDENTED_NOTE.subn(
            lambda note: "\n" + textwrap.indent(textwrap.dedent(note[2]), note[1]) + "\n", text
        )
        if not found:
            break
    return _TEMPLATE.sub("", _NO_PROSE.sub("\n", text))[1:]


def read(source: Source, lang: str) -> list[str]:
    return prose(_PARSER.html(_plain_markdown(read_text(source.path, source.encoding))))
