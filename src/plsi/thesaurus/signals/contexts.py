"""The cosine of PPMI over contexts: dependencies, or the positions that stand in for them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from plsi.corpus import Counts
from plsi.corpus.contexts import ALL_RELATIONS
from plsi.similarity.lists import Floats
from plsi.thesaurus.concepts import Concepts
from plsi.thesaurus.signals.signal import Space, by_word, ppmi_space

# How much a relation says of what a noun is, against 1 for the rest. What it modifies or owns says little.
IMPORTANCE = {
    **dict.fromkeys(["adjective", "following_adjective", "conjunct", "modifier"], 1.2),
    **dict.fromkeys(["preposition_object", "postposition_object"], 1.2),
    **dict.fromkeys(["preposition_head", "postposition_head"], 0.9),
    "compound_modifier": 0.8,
    "verb_after": 0.7,
    "verb_before": 0.6,
    "possessor": 0.5,
    **dict.fromkeys(["compound_head", "apposition"], 0.4),
    **dict.fromkeys(["possessed", "head"], 0.3),
}


def pooled(contexts: Sequence[Counts], concepts: Concepts) -> tuple[Any, Floats]:
    """Contexts x concepts, and the importance of each context."""
    stacked = sparse.vstack([one.matrix for one in contexts], "csr", np.float32)
    columns = concepts.of_entry.astype(stacked.indices.dtype).take(stacked.indices)
    counts = sparse.csr_array(
        (stacked.data, columns, stacked.indptr), (stacked.shape[0], len(concepts.sizes))
    )
    counts.sum_duplicates()
    of_relation = np.array([IMPORTANCE.get(relation.name, 1) for relation in ALL_RELATIONS], np.float32)
    return counts, of_relation[np.concatenate([one.rows.relation for one in contexts])]


def space(counts: Any, importance: Floats, n_threads: int) -> Space:
    repeated = counts.sum(axis=1) > 1
    return ppmi_space(by_word(counts[repeated], n_threads), n_threads, importance[repeated])
