"""The page's data for topics."""

import hashlib
import json
import shlex
from typing import Any

import numpy as np

from plsi.addresses import shown_keys
from plsi.matrix.rows import largest
from plsi.page import topic_map
from plsi.page.packing import Part
from plsi.topics import Topics
from plsi.topics.documents import SHOWN
from plsi.topics.edits import identity
from plsi.topics.report.themes import similarities, themes_of
from plsi.topics.topics import children_of, found_name, words_of
from plsi.topics.trends.shares import compare, shares_in

_RELEVANCES = np.linspace(0, 1, 6)  # the stops of the page's slider
_RELATED, _CATEGORIES, _PERIODS, _NEW_WORDS = 4, 40, 2000, 30


def _rounded(values: Any) -> Any:
    return np.round(np.asarray(values, np.float64), 5).tolist()


def _known(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def _words(topics: Topics, n: int) -> list[list[tuple[str, float, float]]]:
    """The words that any stop of the slider shows, each with its weight and the topic's part of it."""
    totals = dict(zip(topics.words, topics.model.p_col_given_z.sum(axis=0).tolist(), strict=True))
    found = []
    for z in range(topics.k):
        weights = dict(pair for one in _RELEVANCES for pair in topics.top_words(z, n, relevance=one))
        ordered = sorted(weights.items(), key=lambda pair: -pair[1])
        found.append([(word, weight, weight / totals[word]) for word, weight in ordered])
    return found


def _shares_by(topics: Topics, column: str) -> dict[str, Any]:
    groups = topics.documents.groups[column]
    labels, sizes, shares, period = shares_in(topics, groups)
    shown = np.sort(largest(sizes, _PERIODS if period else _CATEGORIES))
    labels, changes = [labels[at] for at in shown], None
    if comparison := compare(topics, groups):
        rows = slice(None) if period else [comparison.labels.index(label) for label in labels]
        names = "signs", "change", "low", "high"
        changes = {name: _rounded(getattr(comparison.changes, name)[rows].T) for name in names}
    return {
        "column": column,
        "period": period,
        "labels": labels if period else shown_keys(labels),
        "hours": np.array(groups.starts, "M8[h]")[shown].astype(np.int64).tolist() if period else None,
        "sizes": sizes[shown].tolist(),
        "shares": _rounded(shares[shown].T),
        "changes": changes,
        "unshown": int(np.count_nonzero(sizes)) - len(shown),
    }


def _named(topics: Topics, z: int) -> dict[str, Any]:
    """What topics and subtopics both have."""
    given = topics.given_names.get(z, "")
    return {"z": z, "given": given, "found": found_name(topics, z), "share": float(topics.shares[z])}


def _subtopics(subtopics: Topics, numbers: list[int], examples: bool) -> list[dict[str, Any]]:
    return [
        _named(subtopics, z)
        | {"words": words_of(subtopics, z, 10), "example": "".join(subtopics.examples(z, 1)) * examples}
        for z in numbers
    ]


def _documents(topics: Topics, examples: bool) -> list[list[tuple[str, float, str]]]:
    """The id, the topic's share and the excerpt of each topic's examples."""
    quotes = [own[:SHOWN] for own in topics.quotes]
    rows = sorted({one.row for own in quotes for one in own})
    ids = dict(zip(rows, shown_keys([topics.ids[row] for row in rows]), strict=True))
    return [
        [(ids[row], _rounded(topics.mixtures[row, z]), text * examples) for row, text in own]
        for z, own in enumerate(quotes)
    ]


def topics_part(topics: Topics, n: int, examples: bool, file: str | None = None) -> Part:
    """`file` is the name of the saved topics, for the command that applies the edits."""
    similar = similarities(topics)
    places = topic_map.places(similar)
    np.fill_diagonal(similar, 0)
    themes = themes_of(topics)
    colours = {z: at for at, theme in enumerate(themes) for z in theme.topics}
    sizes = np.bincount(topics.solution.topic + 1, minlength=topics.k + 1).tolist()
    words, documents, children = _words(topics, n), _documents(topics, examples), children_of(topics)
    listed = [
        {
            **_named(topics, z),
            "coherence": _known(topics.coherence[z]),
            "stability": _known(topics.stability[z]),
            "main": sizes[z + 1],
            "place": _rounded(places[z]),
            "colour": colours.get(z, z) % topic_map.COLOURS,
            "related": largest(similar[z], _RELATED).tolist(),
            "words": words[z],
            "documents": documents[z],
            "subtopics": _subtopics(topics.subtopics, children[z], examples) if topics.subtopics else [],
        }
        for z in range(topics.k)
    ]
    by = (_shares_by(topics, column) for column in topics.documents.groups)
    edition = json.dumps([identity(topics), topics.names, topics.subtopics and topics.subtopics.names])
    return {
        "topics": listed,
        "themes": [theme._asdict() for theme in themes],
        "by": [one for one in by if one["labels"]],
        "n": n,
        "documents": len(topics.ids),
        "unassigned": sizes[0],
        "misfits": topics.misfits if examples else [],
        "new_words": [word for word, _ in topics.new_words[:_NEW_WORDS] if examples],
        "vocabulary": len(topics.words),
        "lang": topics.meta["corpus"]["lang"],
        "identity": identity(topics),
        "edition": hashlib.sha256(edition.encode()).hexdigest()[:12],  # The browser keeps edits under it.
        "can_split": topics.solution.evidence is not None,
        "command": f"plsi topics {shlex.quote(file or 'topics.plsi')} --edits edits.json -o edited.plsi",
    }
