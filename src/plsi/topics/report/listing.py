"""Topics as lines of text, and as a table for a notebook."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from plsi.errors import whole_number
from plsi.topics.report.themes import themes_of
from plsi.topics.topics import Topics, children_of, words_of

_PER_THEME = 3  # This many topics are listed under a broad theme.
_SUBTOPICS = 6  # And this many subtopics under a topic.


class _Line(NamedTuple):
    depth: int
    number: int | None
    share: float
    name: str
    words: str = ""


def _rest(shares: list[float], what: str) -> Iterator[_Line]:
    if shares:
        yield _Line(1, None, sum(shares), f"{len(shares):,} more {what}{'s' * (len(shares) > 1)}")


def _topic_lines(topics: Topics, numbers: list[int], depth: int, n: int) -> Iterator[_Line]:
    names = topics.found_names | topics.given_names
    for z in numbers:
        yield _Line(depth, z, topics.shares[z], names.get(z, ""), words_of(topics, z, n))


def _lines(topics: Topics, n: int) -> Iterator[_Line]:
    if themes := themes_of(topics):
        for name, share, numbers in themes:
            yield _Line(0, None, share, name)
            numbers = sorted(numbers, key=lambda z: z not in topics.given_names)
            yield from _topic_lines(topics, numbers[:_PER_THEME], 1, n)
            yield from _rest(topics.shares[numbers[_PER_THEME:]].tolist(), "topic")
        return
    subtopics = topics.subtopics
    for line, own in zip(_topic_lines(topics, list(range(topics.k)), 0, n), children_of(topics), strict=True):
        yield line
        if subtopics and len(own) > 1:
            yield from (one._replace(number=None) for one in _topic_lines(subtopics, own[:_SUBTOPICS], 1, n))
            yield from _rest(subtopics.shares[own[_SUBTOPICS:]].tolist(), "subtopic")


def listing(topics: Topics, n: int = 10) -> str:
    """What `print` shows: each topic's number, share, name and first `n` words, and under it its subtopics.

    More than 30 topics are grouped under a few broad themes, and only three of each are listed: those that
    you named, and then the largest.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> len(plsi.Topics.build("messages.csv", k=8).listing(n=3).splitlines())
        8
    """
    width = len(str(topics.k - 1))
    return "\n".join(
        f"{'' if number is None else number:>{width}} {'    ' * depth}{share:6.1%}  "
        + ": ".join(filter(None, (name, words)))
        for depth, number, share, name, words in _lines(topics, whole_number("n", n, 1))
    )


def _repr_html_(topics: Topics) -> str:
    def cell(text: str, style: str = "") -> str:
        return f"<td style='text-align:left;{style}'>{escape(text)}</td>"

    rows = "".join(
        f"<tr><td>{'' if number is None else number}</td><td>{share:.1%}</td>"
        f"{cell(name, 'padding-left:2em' if depth else 'font-weight:bold')}{cell(words)}</tr>"
        for depth, number, share, name, words in _lines(topics, 10)
    )
    head = "".join(f"<th style='text-align:left'>{one}</th>" for one in ("topic", "share", "name", "words"))
    # The classes keep a notebook from reading the text between two dollar signs as mathematics.
    table = f"<table class='tex2jax_ignore mathjax_ignore'><tr>{head}</tr>{rows}</table>"
    return f"<p>{topics.describe()}</p>{table}"
