"""Group many topics under a few broad themes, for display."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.topics.topics import Topics, ranked_phrases

MOST_UNGROUPED, _THEMES = 30, 10


class Theme(NamedTuple):
    name: str
    share: float
    topics: list[int]  # largest first


def similarities(topics: Topics) -> NDArray[np.float64]:
    """From -1 to 1: how far two topics exceed the others in the same words."""
    roots = np.sqrt(topics.model.p_col_given_z)
    roots -= roots.mean(axis=0)
    roots /= np.linalg.norm(roots, axis=1, keepdims=True) + 1e-9
    return (roots @ roots.T).astype(np.float64)


def _name(phrases: list[str]) -> str:
    """No one phrase covers a theme, so the best is joined by the next that has none of its words."""
    used = set(phrases[0].casefold().split())
    others = [phrase for phrase in phrases[1:] if used.isdisjoint(phrase.casefold().split())]
    return " · ".join([phrases[0], *others[:1]])


def themes_of(topics: Topics) -> list[Theme]:
    """The largest first. There are none if the topics are few enough to list."""
    if topics.k <= MOST_UNGROUPED:
        return []
    from scipy.cluster.hierarchy import fcluster, linkage

    distances = np.sqrt((1 - similarities(topics)).clip(0))[np.triu_indices(topics.k, 1)]
    theme_of = fcluster(linkage(distances, "ward"), _THEMES, "maxclust")
    is_member = theme_of[:, None] == np.unique(theme_of)
    by_size, names, themes = np.argsort(-topics.shares, kind="stable"), topics.names, []
    for column, ranked in zip(is_member.T, ranked_phrases(topics, is_member.astype(np.float32)), strict=True):
        own = by_size[column[by_size]].tolist()
        phrases = [phrase for _, phrase in ranked] + [names[z] for z in own]
        themes.append(Theme(_name(phrases), float(topics.shares[own].sum()), own))
    return sorted(themes, key=lambda theme: -theme.share)
