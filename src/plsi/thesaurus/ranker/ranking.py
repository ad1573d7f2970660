"""The ranker's three stages, from the spaces of a build to scores and relations for its concepts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.runtime.memory import release_freed
from plsi.similarity.lists import Floats
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.ranker.by_name import examined
from plsi.thesaurus.ranker.by_use import Measured, proposed, screened
from plsi.thesaurus.ranker.perceptron import Label, Perceptron
from plsi.thesaurus.ranker.reasons import are_forms, reasons
from plsi.thesaurus.ranker.scores import distant_vectors, listed_scores
from plsi.thesaurus.relations.table import LIKELY, RelatedPairs
from plsi.thesaurus.signals.signal import Signals, Spaces

LEAST_CONFIDENCE = 0.05  # A relation that is less likely than this is not kept.
# A word with this share of its uses inside one term is alike to the term only by being part of it.
FRAGMENT = 0.8


class Ranked(NamedTuple):
    scores: sparse.csr_array  # of each listed pair, once
    vectors: Floats  # for all the other pairs
    related: list[RelatedPairs]


def rank(
    indexed: IndexedText, spaces: Spaces, stated: dict[str, RelatedPairs], judged: RelatedPairs
) -> Ranked:
    n_threads = indexed.n_threads
    passed = screened(indexed, spaces, proposed(indexed, spaces), Perceptron.packaged("screen"))
    by_use = passed.chances(Perceptron.packaged("use"), n_threads)
    passed = passed._replace(signals={"words": passed.signals["words"]})
    release_freed()

    statements = {kind: (pairs.first, pairs.second) for kind, pairs in stated.items()}
    close = examined(indexed, spaces, passed, by_use, statements, (judged.first, judged.second))
    model = Perceptron.packaged("name")
    if len(judged.first):
        from plsi.thesaurus.ranker.adapting import adapted  # SciPy's optimiser is slow to import.

        model = adapted(model, close.signals, close.pairs, judged.first, judged.second, judged.confidence)
    by_name = close.chances(model, n_threads)
    by_name[Label.SYNONYM] = np.maximum(by_name[Label.SYNONYM], _as_clippings(close.signals))
    by_name[Label.SYNONYM, _cannot_be_synonyms(close.signals)] = 0
    return Ranked(
        listed_scores(passed.pairs, by_use, close.pairs, by_name),
        distant_vectors(passed.pairs, by_use, spaces["classes"], n_threads),
        _related(close, by_name),
    )


def _as_clippings(signals: Signals) -> Floats:
    """A clipping is at least as sure as its contexts are alike. No labelled pair is used exactly alike."""
    affixes, contexts = signals["affixes"], signals["contexts"]
    assert affixes is not None
    assert contexts is not None
    return affixes.of_pairs["clipped"] * contexts.of_pairs["cosine"].clip(max=1) ** 2


def _cannot_be_synonyms(signals: Signals) -> NDArray[np.bool_]:
    """NULL is not non-NULL, CAP and cap were kept apart as they differ, and "versa" is no "vice versa"."""
    affixes, terms = signals["affixes"], signals["terms"]
    assert affixes is not None
    assert terms is not None
    is_fragment = terms.of_pairs["nested share"] > FRAGMENT
    return affixes.of_pairs["negated"] | affixes.of_pairs["other case"] | is_fragment


def _related(close: Measured, chances: Floats) -> list[RelatedPairs]:
    def table(relation: str, confidence: Floats, wanted: NDArray[np.bool_]) -> RelatedPairs:
        at = np.flatnonzero(wanted & (confidence >= LEAST_CONFIDENCE))
        first, second = close.pairs.first[at], close.pairs.second[at]
        return RelatedPairs(relation, first, second, confidence[at], reasons(close.signals, at))

    synonym = chances[Label.SYNONYM]
    is_variant = (synonym >= LIKELY) & are_forms(close.signals, np.arange(len(synonym)))
    return [
        table("variant", synonym, is_variant),
        table("synonym", synonym, ~is_variant),
        table("opposite", chances[Label.OPPOSITE], ~is_variant),
    ]
