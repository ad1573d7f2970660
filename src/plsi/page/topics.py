"""The page's data for topics."""

import hashlib
import json
from itertools import chain, repeat
from typing import Any

import numpy as np

from plsi.matrix.rows import largest
from plsi.page import topic_map
from plsi.page.packing import Part
from plsi.topics import Topics
from plsi.topics.documents import QUOTED, savable

_RELEVANCES = np.linspace(0, 1, 6)  # the stops of the page's slider
_RELATED, _CATEGORIES, _PERIODS = 4, 40, 2000


def _rounded(values: Any) -> Any:
    return np.round(np.asarray(values, np.float64), 4).tolist()


def _words(topics: Topics, z: int, n: int) -> list[tuple[str, float, float]]:
    """The words that any stop of the slider shows, each with its weight and the part of it that z has."""
    weights = topics.model.p_col_given_z[z]
    columns = np.unique(np.concatenate([largest(topics.relevances(z, one), n) for one in _RELEVANCES]))
    parts = weights[columns] / (topics.k * topics.p_word[columns])
    return list(
        zip([topics.words[at] for at in columns], weights[columns].tolist(), parts.tolist(), strict=True)
    )


def _shares_by(topics: Topics, column: str) -> dict[str, Any]:
    labels, sizes, shares, period = topics.shares_by(column)
    shown = np.sort(largest(sizes, _PERIODS if period else _CATEGORIES))
    starts = topics.documents.groups[column].starts
    labels = savable([labels[at] for at in shown])
    return {
        "column": column,
        "period": period,
        "labels": labels,
        "hours": np.array(starts, "M8[h]")[shown].astype(np.int64).tolist() if period else None,
        "sizes": sizes[shown].tolist(),
        "shares": _rounded(shares[shown].T),
        "unshown": int(np.count_nonzero(sizes)) - len(shown),
    }


def topics_part(topics: Topics, n: int, examples: bool) -> Part:
    documents, k = topics.documents, topics.k
    similar = topic_map.similarities(topics.model.p_col_given_z, topics.mixtures)
    places = topic_map.places(similar)
    colours = topic_map.colours(places)
    np.fill_diagonal(similar, 0)
    main = np.bincount(topics.mixtures.argmax(axis=1)[documents.lengths > 0], minlength=k)
    listed = []
    for z, (rows, _) in enumerate(documents.typical(topics.mixtures, range(k), QUOTED)):
        texts = chain(documents.excerpts[z] if examples and documents.excerpts else (), repeat(None))
        ids = savable([topics.ids[row] for row in rows])
        listed.append(
            {
                "name": topics.given_names.get(z, ""),
                "share": float(topics.shares[z]),
                "coherence": float(topics.coherence[z]),
                "main": int(main[z]),
                "place": _rounded(places[z]),
                "colour": colours[z],
                "related": largest(similar[z], _RELATED).tolist(),
                "words": _words(topics, z, n),
                "documents": list(zip(ids, _rounded(topics.mixtures[rows, z]), texts, strict=False)),
            }
        )
    by = (_shares_by(topics, column) for column in documents.groups)
    identity = json.dumps([topics.words_for(z, 10) for z in range(k)])
    return {
        "topics": listed,
        "by": [one for one in by if one["labels"]],
        "n": n,
        "documents": len(topics.ids),
        "empty": int(np.count_nonzero(documents.lengths == 0)),
        "vocabulary": len(topics.words),
        "strengths": _rounded([strength for _, strength in topics.model.k_search]),
        "lang": topics.meta["corpus"]["lang"],
        "identity": hashlib.sha256(identity.encode()).hexdigest()[:12],
    }
