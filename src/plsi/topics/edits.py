"""Read the file of edits that the page downloads, or a table of names (docs/reference/files.md)."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.tables import Column, read_table
from plsi.io.text import read_text
from plsi.topics.topics import Topics, words_of

_LISTED_WORDS = 10
_TIED_WORDS = 2  # The page of release 0.2.0 may have broken a tie for the last word in another way.


@dataclass
class Edits:
    """All numbers are those that the topics have before any of the edits."""

    names: dict[int, str] = field(default_factory=dict)
    subtopic_names: dict[int, str] = field(default_factory=dict)
    merge: list[list[int]] = field(default_factory=list)
    split: dict[int, int | str] = field(default_factory=dict)  # into how many
    drop: list[int] = field(default_factory=list)


def identity(topics: Topics) -> str:
    """A digest of the topics' order and words. It outlives `apply` and `rename`, but no other change."""
    levels = filter(None, (topics, topics.subtopics))
    words = [words_of(level, z, _LISTED_WORDS) for level in levels for z in range(level.k)]
    return hashlib.sha256(json.dumps(words).encode()).hexdigest()[:12]


def _of_table(topics: Topics, path: StrPath, encoding: str | None) -> Edits:
    """A table that the page of release 0.2.0 wrote lists each topic's words, which tell whose it is."""
    columns = [Column("topic", numeric=True), Column("name", optional=True), Column("words", optional=True)]
    edits = Edits()
    for row in read_table(path, columns, encoding):
        if (z := row.whole("topic")) >= topics.k:
            raise row.error(f"there is no topic {z}; they go from 0 to {topics.k - 1}")
        own = words_of(topics, z, _LISTED_WORDS + _TIED_WORDS)
        if row["words"] and not set(row["words"].split(", ")) <= set(own.split(", ")):
            raise row.error(f"these names are for other topics: the words of topic {z} are {own:.60}")
        edits.names[z] = row["name"]
    return edits


def _of_json(topics: Topics, given: Any) -> Edits:
    """Raises what `read_edits` catches, if the shape is wrong."""

    def number(value: Any, k: int = topics.k) -> int:
        if not str(value).isdecimal() or int(value) >= k:
            raise ValueError(f"there is no topic {value!r:.20}")
        return int(value)

    def text(value: Any) -> str:
        if not isinstance(value, str):
            raise ValueError(f"a name must be a text, not {value!r:.20}")
        return value

    def listed(value: Any) -> list[Any]:
        if not isinstance(value, list):
            raise ValueError(f"a list is needed in place of {value!r:.20}")
        return value

    for name in given.keys() - {"topics", *vars(Edits())}:
        raise ValueError(f"{name!r:.20} is no kind of edit")
    n_subtopics = len(topics.parents)
    edits = Edits(
        {number(z): text(name) for z, name in given.get("names", {}).items()},
        {number(at, n_subtopics): text(name) for at, name in given.get("subtopic_names", {}).items()},
        [sorted(set(map(number, listed(group)))) for group in listed(given.get("merge", []))],
        {number(z): k for z, k in given.get("split", {}).items()},
        sorted(set(map(number, listed(given.get("drop", []))))),
    )
    merged = [z for group in edits.merge for z in group]
    if len({*merged, *edits.drop}) < len(merged) + len(edits.drop) or edits.split.keys() & edits.drop:
        raise ValueError("a topic is in two merges, or is dropped as well as merged or split")
    return edits


def read_edits(topics: Topics, path: StrPath, encoding: str | None) -> Edits:
    content = read_text(path, encoding)
    if not content.lstrip().startswith("{"):
        return _of_table(topics, path, encoding)
    try:
        given = json.loads(content)
        is_for_these = given["topics"] == identity(topics)
        edits = _of_json(topics, given) if is_for_these else None
    except KeyError:
        raise InputError(
            f"{path}: does not say which topics it is for; download it from their page"
        ) from None
    except (ValueError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: is not a file of edits as the page downloads it ({error})") from error
    if edits is None:
        raise InputError(
            f"{path}: these edits are for other topics, or have been applied already; "
            "give the topics that the page was made from"
        )
    return edits
