"""The prose of Markdown and MDX, with the additions of GitHub and of the usual site generators."""

import re
import textwrap

import pyromark
from pyromark import Options

from plsi.corpus.sources.markup.html import prose
from plsi.corpus.sources.source import Source
from plsi.io.text import format_suffix, read_text

# The parser's own front matter, mathematics and attributes are left off: each takes ordinary prose too.
_PARSER = pyromark.Markdown(
    options=Options.ENABLE_GFM
    | Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_DEFINITION_LIST
    | Options.ENABLE_WIKILINKS
)
_FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+) *\n(?:#.*\n|\n)*+[\w\"'.-]+ *[:=](?s:.*?)\n\1 *$", re.MULTILINE)
# MkDocs indents the text of a note or a tab, which Markdown would take for code.
_INDENTED_NOTE = re.compile(r"\n( *+)(?:!!!|\?\?\?\+?|===) +[\w\"].*((?:\n(?:\1(?:    |\t).*| *+$))*)", re.M)
_MAX_NESTING = 4
_MYST_NOTE = re.compile(
    r"\n(`{3,}+)\{(?:note|tip|hint|warning|caution|important|seealso|admonition)\}.*+((?:\n.*+){0,200}?)\n\1$",
    re.MULTILINE,
)
_NO_PROSE_LINES = re.compile(
    r"""\n(?:
        \ *+:::++(?:\ ?[\w{].*|\ *+$)                    # the fence of a note
        | \[TOC\] | \(\S+\)=$ | --8<--.*                 # contents, a label, an included file
        | (?: import\ (?:[\w,\ ]*+\{.*|(?:.*\ from\ )?['"][^\s'"]++['"];?)$
            | export\ (?:const|let|function|default)\ (?=.*[=({;]).*
          ) (?:\n++[\ \t})\]][^\n`]*+$)*                 # a statement of MDX, with its further lines
    )""",
    re.VERBOSE | re.MULTILINE,
)
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_COMPONENT_TAG = re.compile(
    rf"""<(?:/|(?<![`\w]<))[A-Z][a-z](?:[^<>{{}}"\n]|\n(?!\n)|"[^"<\n]*+"|{_BRACES}){{,2000}}+>"""
)
_TEMPLATE = re.compile(
    r"""\{(?:
        (?:%|\{[<%])\ *+highlight\b (?s:(?!highlight).)*+ (?<=[/d])highlight\ *+[%>]?\}\}?  # code
        | \{(?!\ *+\w++\ \w)[^{}\n]*+\}\} | %[^{}\n]*%\} | /\*[^{}]*\*/\}  # tags and comments of templates
        | :?\ ?[.\#:][\w-][^{}\n]*+\} | :\ [^{}\n]*+\}   # attributes
        | [\w:]++\}(?=`[\w~.])                           # the name of a MyST role
    )""",
    re.VERBOSE,
)
# What stands between two dollar signs is a formula only if it has the marks of TeX.
_FORMULA = re.compile(
    r"""\$ (?<![\w$]\$) (?P<display>\$)?+ (?=[^$]*?(?:\\[a-zA-Z]|\^|_\{)) (?:[^$`\n]|\n(?!\n))++
    (?(display) \$\$ | (?<!\s)\$ ) (?!\w)  # As in Pandoc, no space stands before a single closing sign.
    """,
    re.VERBOSE,
)
# Within a sentence these tags are spoken of, and GitHub does not let them act.
_NAMED_TAG = re.compile(r"<(?<=[\w,.:] <)(?:script|style|title|textarea|iframe|xmp)>")
_EMOJI_NAME = re.compile(r":(?<!\S:)[a-z][\w+-]*+:(?![\w`])")
_INDENT = re.compile(r"\n[ \t]+")


def read(source: Source, lang: str) -> list[str]:
    text = read_text(source.path, source.encoding)
    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :]
    text = _MYST_NOTE.sub(r"\n\2\n", "\n" + text)
    for _ in range(_MAX_NESTING):
        text = _INDENTED_NOTE.sub(
            lambda note: "\n" + textwrap.indent(textwrap.dedent(note[2]), note[1]) + "\n", text
        )
    text = _NO_PROSE_LINES.sub("\n", text)
    for pattern in _COMPONENT_TAG, _NAMED_TAG, _TEMPLATE, _FORMULA, _EMOJI_NAME:
        text = pattern.sub("", text)
    if format_suffix(source.path) == ".mdx":  # It has no indented code.
        text = _INDENT.sub("\n", text)
    return prose(_PARSER.html(text))
