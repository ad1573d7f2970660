"""Turn the ranker's scores for concepts into every entry's list of neighbours."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.matrix.csr import Csr
from plsi.matrix.rows import Integers
from plsi.similarity.dense import DenseScorer
from plsi.similarity.listed import ListedScorer
from plsi.similarity.lists import Floats, Lists
from plsi.thesaurus.relations.table import LIKELY, RELATIONS, RelatedPairs, Relations
from plsi.thesaurus.signals.signal import HUB_NEIGHBOURS

FLOOR = 0.002  # Every listed pair scores more than this, and every other pair less.
_DISTANT = (4.0, -10.3)  # This slope and intercept keep the logistic of a cosine under the floor.
VARIANT = 0.99  # Likely variants score more than this and other pairs less, so that variants lead.
# Without this discount scores do not compare across words. A stronger one spoils the order within a list.
HUB_POWER = 0.3


def listed_scorer(
    scores: sparse.csr_array,
    vectors: Floats,
    concept_of: Integers,
    relations: Relations,
    judged: RelatedPairs,
) -> ListedScorer:
    """`scores` has each pair of concepts once. The `judged` pairs score the grades that people gave them."""
    lists = (scores + scores.T)[concept_of][:, concept_of]
    lists.sort_indices()

    def table(rows: NDArray[np.bool_], values: Floats) -> sparse.csr_array:
        return sparse.csr_array((values[rows], (relations.first[rows], relations.second[rows])), lists.shape)

    is_variant = relations.relation == RELATIONS.index("variant")
    is_synonym = relations.relation == RELATIONS.index("synonym")
    lists = lists.maximum(table(is_variant | is_synonym, relations.confidence))
    lists.data = FLOOR + (VARIANT - FLOOR) * _discounted(lists).clip(1e-6)
    leading = VARIANT + (1 - VARIANT) * relations.confidence
    lists = lists.maximum(table(is_variant & (relations.confidence >= LIKELY), leading))

    if len(judged.first):
        both = np.append(judged.first, judged.second), np.append(judged.second, judged.first)
        grades = sparse.csr_array((np.tile(judged.confidence.clip(1.001 * FLOOR), 2), both), lists.shape)
        lists = lists - lists.multiply(grades > 0) + grades
    arrays = lists.indptr.astype(np.int64), lists.indices.astype(np.int32), lists.data.astype(np.float32)
    floors = np.float32(FLOOR) * (np.diff(lists.indptr) > 0)
    return ListedScorer(Csr(*arrays, len(floors)), floors, DenseScorer.of([vectors[concept_of]]), _DISTANT)


def _discounted(lists: sparse.csr_array) -> Floats:
    """The scores, lowered for hubs: a vague word such as "make" is a little like a great many others."""
    hubs = Lists.of_runs(lists.indptr.astype(np.int64), lists.data, HUB_NEIGHBOURS).scores.mean(axis=1)
    discounts = (np.maximum(hubs, hubs.mean()).clip(1e-9) / max(hubs.mean(), 1e-9)) ** -HUB_POWER
    return lists.data * (discounts.repeat(np.diff(lists.indptr)) * discounts.take(lists.indices))
