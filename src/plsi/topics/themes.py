"""Group many topics under a few broad themes, for display."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.topics.topics import Topics

_MOST_UNGROUPED, _THEMES = 30, 10
_NAMING_TOPICS = 3
_SAMPLED_DOCUMENTS = 50_000


class Theme(NamedTuple):
    name: str
    share: float
    topics: list[int]  # largest first


def similarities(topics: Topics) -> NDArray[np.float64]:
    """From -1 to 1: how far two topics exceed the others in the same words, and in the same documents."""
    sampled = topics.mixtures[:: 1 + len(topics.mixtures) // _SAMPLED_DOCUMENTS]
    total = np.zeros((topics.k, topics.k))
    for vectors, axis in (topics.model.p_col_given_z, 0), (sampled.T, 1):
        roots = np.sqrt(vectors)
        roots -= roots.mean(axis=axis, keepdims=True)
        roots /= np.linalg.norm(roots, axis=1, keepdims=True) + 1e-9
        total += roots @ roots.T / 2
    return total


def themes_of(topics: Topics) -> list[Theme]:
    """The largest first. There are none if the topics are few enough to list."""
    if topics.k <= _MOST_UNGROUPED:
        return []
    from scipy.cluster.hierarchy import fcluster, linkage

    distances = np.sqrt((1 - similarities(topics)).clip(0))[np.triu_indices(topics.k, 1)]
    theme_of = fcluster(linkage(distances, "ward"), _THEMES, "maxclust")
    by_size, names, themes = np.argsort(-topics.shares, kind="stable"), topics.names, []
    for theme in np.unique(theme_of):
        own = by_size[theme_of[by_size] == theme].tolist()
        name = " · ".join(names[z] for z in own[:_NAMING_TOPICS])
        themes.append(Theme(name, float(topics.shares[own].sum()), own))
    return sorted(themes, key=lambda theme: -theme.share)
