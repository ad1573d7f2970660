"""From text as it was typed, wrapped or typeset to clean paragraphs."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import partial

from plsi.corpus.sources._unwrap import Joint, unwrap
from plsi.io.text import composed
from plsi.scripts import UNSPACED

MAX_PARAGRAPH = 10_000  # characters; a longer one is cut between sentences, or else between lines
PARAGRAPH_END = "\u2029"

_SENTENCE_END = r"""[.!?…]["')\]”’»]*\s|[。！？।؟۔።][」』）]*"""
_NEXT_END = re.compile(_SENTENCE_END)
LAST_SENTENCE_END = re.compile(f".*(?:{_SENTENCE_END})", re.DOTALL)
# Where to cut a stream, from the best place to the worst.
_CUTS = [
    re.compile(r".*\n[ \t]*\n", re.DOTALL),
    LAST_SENTENCE_END,
    re.compile(r".*\w\n", re.DOTALL),
    re.compile(r".*[^-\s]\s", re.DOTALL),
]
_BOTH_UNSPACED = re.compile(f"[{UNSPACED}]{{2}}")
_BEFORE_HYPHEN = re.compile(r"(?<![\w-])([\w-]*\w)[-‐]$")
_AFTER_HYPHEN = re.compile(r"\w[\w-]*")
_CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "och", "og", "eller", "et", "ou"}  # "pre- and post-war"
_HYPHENATING = ("en", "fr", "pt")  # elsewhere, two words in lower case make a compound with no hyphen
# What scraping leaves in plain text.
_BREAK_TAG = re.compile(r"<(?:br ?/?|/?p)>", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(?:[abiu]|em|strong|span|font|code)(?: +[\w-]+=[^<>]{0,500})?>", re.IGNORECASE)
_ENTITY = re.compile(
    r"&(?:amp|lt|gt|quot|apos|nbsp|[lr][sd]quo|[mn]dash|hellip|#\d{2,6}|#x[0-9a-fA-F]{2,5});"
)


def _is_compound(left: str, right: str, lang: str) -> bool:
    """Whether a hyphen at the end of a line belongs to the word, and was not put there to break it."""
    if not (left + right).isalpha() or len(left) == 1 or right[0].isupper() != left[-1].isupper():
        return True
    if lang not in _HYPHENATING:
        return False
    from simplemma import is_known

    known = partial(is_known, lang=lang)
    if not (known(left) and known(right)):
        return False
    return known(f"{left}-{right}") or not known(left + right)


def _joint(lang: str | None, before: str, after: str) -> Joint:
    """With no language, the text was never typeset: all of its hyphens are meant."""
    if _BOTH_UNSPACED.match(before[-1] + after[0]):
        return Joint.NOTHING
    right = before[-1] in "-‐" and _AFTER_HYPHEN.match(after)
    left = right and _BEFORE_HYPHEN.search(before)
    if not (left and right) or right[0] in _CONJUNCTIONS:
        return Joint.SPACE
    return Joint.NOTHING if lang is None or _is_compound(left[1], right[0], lang) else Joint.NO_HYPHEN


def _finish(paragraph: str, line_breaks: list[int]) -> list[str]:
    """Cut it to size. What stays too long is a stretch of one line with no sentence end."""
    parts, start = [], 0
    while len(paragraph) - start > MAX_PARAGRAPH:
        limit = start + MAX_PARAGRAPH
        later = bisect_right(line_breaks, limit)
        if sentences := LAST_SENTENCE_END.match(paragraph, start, limit):
            end = sentences.end()
        elif later and line_breaks[later - 1] > start:
            end = line_breaks[later - 1]
        else:
            end = line_breaks[later] if later < len(line_breaks) else len(paragraph)
            end = sentence.end() if (sentence := _NEXT_END.search(paragraph, limit - 1, end)) else end
        parts.append(paragraph[start:end].strip())
        start = end
    parts.append(paragraph[start:].strip())
    return [composed(part) for part in parts if part]


class Cleaner:
    """Makes paragraphs of plain text in one language, which decides its line-end hyphens."""

    def __init__(self, lang: str) -> None:
        self._joint = partial(_joint, lang.partition("-")[0])

    def paragraphs(self, text: str) -> list[str]:
        if "<" in text:
            text = _INLINE_TAG.sub("", _BREAK_TAG.sub(PARAGRAPH_END, text))
        if "&" in text:
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        return unwrap(text, True, MAX_PARAGRAPH, self._joint, _finish)

    def streamed(self, blocks: Iterable[str]) -> Iterator[str]:
        """The paragraphs of a text that comes in blocks, cut anywhere."""
        text = ""
        for block in blocks:
            cuts = (cut.match(text, max(0, len(text) - 2 * MAX_PARAGRAPH)) for cut in _CUTS)
            end = next((cut.end() for cut in cuts if cut), len(text)) if len(text) > MAX_PARAGRAPH else 0
            yield from self.paragraphs(text[:end])
            text = text[end:] + block
        yield from self.paragraphs(text)


def marked_paragraphs(text: str) -> list[str]:
    """The paragraphs of text from markup, in which only PARAGRAPH_END ends one."""
    return unwrap(text, False, MAX_PARAGRAPH, partial(_joint, None), _finish)


def one_line(text: str) -> str:
    """A name, fit for a table's cell or a comment of CoNLL-U."""
    return text if text.isprintable() else " ".join(marked_paragraphs(text))
