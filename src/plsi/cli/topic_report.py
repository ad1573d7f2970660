"""What `plsi topics` prints after the topics themselves, as text or as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from plsi.topics import Topics
from plsi.topics.report.themes import themes_of
from plsi.topics.topics import children_of, is_dropped
from plsi.topics.trends.changes import MOST_CATEGORIES, Changes
from plsi.topics.trends.shares import change_columns, compare, since

_CHANGES, _NEW_WORDS, _EXCERPT_CHARACTERS = 10, 20, 100


def _rows(columns: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _topic(topics: Topics, z: int, name: str, n_words: int) -> dict[str, Any]:
    measures = {"coherence": topics.coherence[z], "stability": topics.stability[z]}
    return {
        "topic": z,
        "name": name,
        "share": topics.shares[z],
        **{measure: None if np.isnan(value) else value for measure, value in measures.items()},
        "words": topics.top_words(z, n_words),
        "documents": topics.top_documents(z),
        "examples": topics.examples(z),
    }


def _by(topics: Topics, column: str) -> dict[str, Any]:
    labels, sizes, shares, period = topics.shares_by(column)
    rows = [row if size else None for size, row in zip(sizes, shares.tolist(), strict=True)]
    described = {"period": period, "labels": labels, "documents": sizes, "shares": rows}
    changes = change_columns(topics, topics.documents.groups[column])
    return described | {"trends" if period else "differences": _rows(changes)}


def as_json(topics: Topics, n_words: int) -> dict[str, Any]:
    listed = [_topic(topics, z, name, n_words) for z, name in enumerate(topics.names)]
    if subtopics := topics.subtopics:
        names = subtopics.names
        for topic, own in zip(listed, children_of(topics), strict=True):
            topic["subtopics"] = [_topic(subtopics, z, names[z], n_words) for z in own]
    return {
        "topics": listed,
        "themes": [theme._asdict() for theme in themes_of(topics)],
        "by": {column: _by(topics, column) for column in topics.documents.groups},
        "misfits": topics.misfits,
        "new_words": topics.new_words,
        "k_search": topics.model.k_search,
    }


def _change_lines(topics: Topics, changes: Changes, categories: Sequence[str] = ()) -> Iterator[str]:
    """Only what chance does not explain, the largest first. Without `categories`, the changes are in time."""
    names, places = topics.names, [tuple(place) for place in np.argwhere(changes.signs).tolist()]
    places.sort(key=lambda at: -abs(changes.after[at] - changes.before[at]))
    for at in places[:_CHANGES]:
        z, is_up, before, after = at[-1], changes.low[at] > 0, changes.before[at], changes.after[at]
        if not categories:
            said = f"{'rising ' if is_up else 'falling'}  [{z}] {names[z]}: from {before:.1%} to {after:.1%}"
        else:
            said = f"{categories[at[0]]:.30} has {'more' if is_up else 'less'} of [{z}] {names[z]}: "
            said += f"{after:.1%} against {before:.1%}"
        yield f"  {said}, {changes.in_points(at)}"
    if len(places) > _CHANGES:
        yield f"  and {len(places) - _CHANGES:,} more"
    if not places:
        yield f"  No topic {'differs' if categories else 'rises or falls'} by more than chance would explain."


def changes_by(topics: Topics, column: str) -> Iterator[str]:
    groups = topics.documents.groups[column]
    comparison = compare(topics, groups)
    if not comparison:
        yield f"By {column}: there is only one {groups.period or 'value'}, and so nothing to compare."
        return
    labels, period = comparison.labels, groups.period
    if period:
        yield f"By {column} ({period}), from {labels[0]} to {labels[-1]}:"
    else:
        which = f"the {len(labels)} largest" if len(labels) == MOST_CATEGORIES else "each"
        yield f"By {column}, {which} against the others:"
    yield from _change_lines(topics, comparison.changes, () if period else labels)


def news(topics: Topics, earlier: Topics) -> Iterator[str]:
    """How the documents that `earlier` was applied to differ from its own."""
    are_new = topics.ids != earlier.ids or (topics.documents.lengths != earlier.documents.lengths).any()
    if are_new and (changes := since(topics, earlier)):
        yield f"Against the {len(earlier.ids):,} earlier documents:"
        yield from _change_lines(topics, changes)
        yield ""
    n_documents, n_blank, n_dropped = len(topics.ids), topics.meta["blank"], int(is_dropped(topics).sum())
    n_misfits = int((topics.solution.topic < 0).sum()) - n_blank - n_dropped
    if n_blank:
        yield f"{n_blank:,} of {n_documents:,} documents are blank."
    if n_dropped:
        yield f"{n_dropped:,} of {n_documents:,} documents belong to topics that were dropped."
    said = f"{n_misfits:,} of {n_documents:,} documents ({n_misfits / n_documents:.1%}) fit no topic"
    yield said + (", such as:" if topics.misfits else ".")
    for text in topics.misfits:
        yield f"  {text:.{_EXCERPT_CHARACTERS}}" + "…" * (len(text) > _EXCERPT_CHARACTERS)
    if are_new:
        words = ", ".join(f"{word} ({n:,})" for word, n in topics.new_words[:_NEW_WORDS])
        yield f"New words, with their numbers of documents: {words}" if words else "There are no new words."
