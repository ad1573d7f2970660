"""A word's senses, as groups of its neighbours.

Each neighbour gathers the few that are most like it into a *core*. A word has several senses if some of its
cores are each close to it, and yet unlike one another.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.rows import Integers
from plsi.similarity.listed import ListedScorer
from plsi.similarity.lists import Floats, Lists
from plsi.thesaurus import _senses
from plsi.thesaurus.evidence import Evidence

# Chosen on pseudo-words of the reference corpus, with benchmarks/thesaurus/senses.py.
NEIGHBOURS, CORE, MAX_SENSES = 120, 6, 4
# What a unit of log(similarity to the word) is worth in cosine: to a core's merit, and to join a core.
BY_SCORE, TO_JOIN = 0.1, 0.2
CLOSENESS = 1.3  # the weight of a core's cosine with the word
WEAK = 0.01  # of the best core's similarity to the word: a core with a member that has less is no sense
ALIKE = 0.5  # the cosine above which two cores are one sense
APART = 0.115  # two cores are two senses if their mean merit exceeds their cosine by this
LEAST_USES = 30  # with fewer, chance alone scatters a word's neighbours
CONTEXTS, QUOTED = 5, 50  # contexts that are shown, and that are searched for a sentence


@dataclass(frozen=True)
class Sense:
    """Every list has its most typical item first."""

    words: list[str]
    contexts: list[str]
    sentence: str | None


class SenseGroups:
    def __init__(self, scorer: ListedScorer, counts: NDArray[Any] | None) -> None:
        self._lists, self._vectors, self._counts = scorer.lists, scorer.vectors(), counts

    def of(self, entry: int) -> list[Integers]:
        """The entries that are listed as its neighbours, in one group or more."""
        span = slice(*self._lists.indptr[entry : entry + 2])
        nearest = np.argsort(-self._lists.data[span], kind="stable")[:NEIGHBOURS]
        others, scores = self._lists.indices[span][nearest].astype(np.int64), self._lists.data[span][nearest]
        is_known = len(others) >= 2 * CORE and (self._counts is None or self._counts[entry] >= LEAST_USES)
        vectors = self._vectors[others if is_known else []]
        cores = _cores(vectors, scores, self._vectors[entry]) if is_known else []
        if len(cores) < 2:
            return [others] if len(others) else []
        cosines = vectors @ np.transpose(cores)
        second, first = np.sort(cosines, axis=1).T[-2:]
        typical = np.argsort((second - first) * np.sqrt(scores), kind="stable")
        sense = cosines.argmax(axis=1)
        by_weight = np.argsort(-np.bincount(sense, scores, len(cores)), kind="stable")
        return [group for one in by_weight if len(group := others[typical[sense[typical] == one]])]


def _cores(vectors: Floats, scores: Floats, own: Floats) -> list[Floats]:
    """The unit centre of each sense's core; none if there is one sense."""
    gram, bonus = vectors @ vectors.T, TO_JOIN * np.log(scores + 1e-9)
    members = np.empty((len(vectors), CORE), np.int64)
    _senses.nearest_few(gram, bonus - bonus.min(), members)
    member_scores = scores[members.T]
    strength = member_scores.sum(axis=0) / CORE
    merit = CLOSENESS / CORE * (vectors @ own)[members.T].sum(axis=0) + BY_SCORE * np.log(strength + 1e-9)
    sound = np.flatnonzero(member_scores.min(axis=0) >= WEAK * strength.max())
    if len(sound) < 2:
        return []
    members, merit = members[sound], merit[sound]
    # The products of the cores' sums are sums of their members' products.
    products = _row_sums(np.ascontiguousarray(_row_sums(gram, members).T), members)
    lengths = np.sqrt(np.abs(products.diagonal())) + 1e-9
    gain = np.empty_like(products)
    _senses.gains(products, np.reciprocal(lengths), merit, ALIKE, gain)
    chosen = [int(gain.argmax()) // len(gain)]
    while len(chosen) < MAX_SENSES and (gains := gain[chosen].min(axis=0)).max() > APART:
        chosen.append(int(gains.argmax()))
    return list(_row_sums(vectors, members[chosen]) / lengths[chosen, None]) if len(chosen) > 1 else []


def _row_sums(matrix: Floats, members: Integers) -> Floats:
    sums = np.zeros((len(members), matrix.shape[1]), np.float32)
    _senses.add_rows(matrix, members, sums)
    return sums


def typical_contexts(evidence: Evidence, entry: int, groups: list[Integers]) -> list[NDArray[np.int32]]:
    """For each group, the word's contexts that its members share more than the others', best first."""
    counts, (contexts, _, strengths) = evidence.counts, evidence.profile(entry)
    shares = []
    for group in groups:
        n_members = np.zeros(counts.n_columns, np.int32)
        _senses.count_columns(counts.indptr, counts.indices, group, n_members)
        shares.append(n_members[contexts] / len(group))
    weights = np.empty((len(groups), len(contexts)), np.float32)
    for at, share in enumerate(shares):
        others = reduce(np.maximum, shares[:at] + shares[at + 1 :], np.zeros_like(share))
        weights[at] = strengths * (share - others)
    return [contexts[best[best >= 0]] for best in Lists.largest(weights, min(QUOTED, len(contexts))).ids]


def described(
    groups: list[Integers], entry: int, words: list[list[str]], evidence: Evidence | None
) -> list[Sense]:
    if evidence is None or not groups:
        return [Sense(own, [], None) for own in words]
    senses = []
    for own, contexts in zip(words, typical_contexts(evidence, entry, groups), strict=True):
        sentences = (evidence.example(entry, context) for context in contexts)
        labels = [evidence.contexts[at] for at in contexts[:CONTEXTS]]
        senses.append(Sense(own, labels, next(filter(None, sentences), None)))
    return senses
