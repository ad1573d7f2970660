"""The default links and energies: association in passages, mixed with substitutes (docs/network.md).

The constants were chosen on the training texts of the benchmark network_titles, and on the odd queries of
benchmarks/network/network_search.py.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.network.activation import Rule
from plsi.network.association import TINY, strongest
from plsi.network.blocks import blocks
from plsi.network.passages import OPENING, Passages, count_passages
from plsi.network.similarity import count_windows, most_similar, suitable_cutoff
from plsi.network.text import NodeText
from plsi.network.weights import Weights
from plsi.runtime import kernels
from plsi.similarity.lists import Floats, Lists

PASSAGE = 300  # tokens
OPENING_WIDTH = 20  # tokens: a document's first words say what it is about
OPENING_BONUS = 0.8  # that such a word gets as the target of a link
PRIOR_PASSAGES, PRIOR_OPENINGS = 5, 3  # in which a node is taken to be seen just as chance would have it

COMMON_SHARE, COMMON_COUNT = 0.003, 200  # of the tokens; a word is common if it passes both
ENERGY_BURSTINESS, ENERGY_OPENINGS = 0.5, 0.4  # powers

APPEAL_RARITY, TERM_APPEAL = 0.4, 0.6  # a power, and a factor
OUTFLOW_STRENGTH, OUTFLOW_RARITY, OUTFLOW_BURSTINESS = 0.15, 1.6, 0.7  # powers
DETOUR_SHARE = 0.7
OUTFLOW = 1.0  # of the mean token
LOOP_STEPS = 6

SUBSTITUTE_WINDOW = 3  # words that are alike in so small a window can stand in for each other
SUBSTITUTES, SUBSTITUTE_FLOW, SUBSTITUTE_POWER = 2, 0.06, 7

_IN_OPENING = np.exp(-((np.arange(OPENING + 1, dtype=np.float32) / OPENING_WIDTH) ** 2))  # by place


class Keyness(NamedTuple):
    """For each node, signs that it says what a text is about."""

    rarity: NDArray[np.float64]  # its inverse passage frequency
    burstiness: NDArray[np.float64]  # the passages that chance would spread it over, by those that have it
    openings: NDArray[np.float64]  # the documents that open with it, by those that chance would give

    @classmethod
    def of(cls, passages: Passages) -> "Keyness":
        counts = passages.counts
        n_passages, n_nodes = counts.shape
        holding = passages.holding
        uses = np.bincount(counts.indices, counts.data, n_nodes)

        by_chance = n_passages * -np.expm1(-uses / n_passages)
        burstiness = (by_chance + PRIOR_PASSAGES) / (holding + PRIOR_PASSAGES)

        opening = np.bincount(counts.indices, _IN_OPENING[passages.places], n_nodes)
        by_chance = holding * opening.sum() / max(1, counts.nnz)
        openings = (opening + PRIOR_OPENINGS) / (by_chance + PRIOR_OPENINGS)
        # Where documents are long, their few openings tell little.
        n_documents = 1 + np.count_nonzero(np.diff(passages.documents))
        return cls(passages.rarity, burstiness, openings ** (n_documents / n_passages))


def _per_token(values: NDArray[np.floating], text: NodeText) -> NDArray[np.floating]:
    """Scaled to 1 for the mean token."""
    return values / max(np.average(values, weights=text.uses.clip(1)), TINY)


def _energies(text: NodeText, keyness: Keyness) -> Floats:
    """A word that is in every text whatever its subject, such as "say" in news, has next to none."""
    common = max(COMMON_SHARE * text.frequencies.sum(), COMMON_COUNT, np.median(text.uses))
    energy = np.minimum(common / text.uses.clip(1), 1) ** 2
    energy *= keyness.burstiness**ENERGY_BURSTINESS * keyness.openings**ENERGY_OPENINGS
    return _per_token(energy, text).astype(np.float32)


def _set_outflow(links: Lists, outflow: NDArray[np.floating]) -> None:
    links.scores[:] *= (outflow / np.maximum(links.scores.sum(1), TINY))[:, None]


def _drop_detours(links: Lists, n_threads: int) -> None:
    """Weaken each link by what two steps carry anyway, or activation would drain into the commonest words."""
    matrix = links.matrix()
    for rows, block in blocks(len(links.ids)):
        kernels.association.detours(matrix, rows.start, block, n_threads)
        detours = np.take_along_axis(block, links.ids[rows], 1)
        links.scores[rows] = np.maximum(links.scores[rows] - DETOUR_SHARE * detours, 0)


def _with_substitutes(links: Lists, text: NodeText, n: int, n_threads: int) -> Lists:
    """Add links to the `n` words that can best stand in for each word, as "buy" can for "acquire"."""
    windows = count_windows(text, SUBSTITUTE_WINDOW, suitable_cutoff(text.uses) * 2 // 3, n_threads)
    ids, closeness = most_similar(text, windows, "csim", n, n_threads)
    relative = closeness / np.maximum(closeness[:, :1], TINY)
    substitutes = Lists(ids, np.power(relative, SUBSTITUTE_POWER, dtype=np.float32))
    _set_outflow(substitutes, SUBSTITUTE_FLOW * (ids[:, 0] >= 0))
    substitutes.scores[:] *= text.generality[ids]
    # A word that is both an associate and a substitute gets one link.
    is_same = (links.ids[:, :, None] == ids[:, None, :]) & (ids >= 0)[:, None, :]
    row, old, new = np.nonzero(is_same)
    substitutes.scores[row, new] += links.scores[row, old]
    links.scores[row, old] = 0
    return Lists(np.hstack([links.ids, ids]), np.hstack([links.scores, substitutes.scores]))


def _damp_loops(links: Lists, n_threads: int) -> None:
    """Bring the spectral radius to 1 at most, weakening only the nodes whose activation would grow.

    For any positive v, rows scaled until K v <= v bound the radius by 1 (Collatz and Wielandt). With
    v = 1 + K 1 + ... + K^m 1, K v - v = K^(m+1) 1 - 1, so most rows pass as they are.
    """
    ones = np.ones(len(links.ids), np.float32)
    powers = Rule(links.matrix(), ones, 0).echoes(ones, LOOP_STEPS + 1, n_threads).astype(np.float64)
    v = 1 + powers[:-1].sum(0)
    k_v = powers.sum(0)
    links.scores[:] *= (v / np.maximum(k_v, v))[:, None]


def _links(
    text: NodeText, passages: Passages, keyness: Keyness, k: int, n_threads: int, progress: bool | None
) -> Lists:
    n_substitutes = min(SUBSTITUTES, k // 4)
    prominence = (1 + OPENING_BONUS * _IN_OPENING).astype(np.float32)[passages.places]
    appeal = keyness.rarity**APPEAL_RARITY * np.where(text.is_term, TERM_APPEAL, 1)
    links = strongest(
        text, passages, k - n_substitutes, n_threads, prominence=prominence, appeal=appeal, progress=progress
    )
    outflow = links.scores.sum(1) ** OUTFLOW_STRENGTH
    outflow = outflow * keyness.rarity**OUTFLOW_RARITY * keyness.burstiness**OUTFLOW_BURSTINESS
    _set_outflow(links, _per_token(outflow, text))
    _drop_detours(links, n_threads)
    _set_outflow(links, OUTFLOW * _per_token(links.scores.sum(1), text))
    if n_substitutes:
        links = _with_substitutes(links, text, n_substitutes, n_threads)
    _damp_loops(links, n_threads)
    return links


def mixed_weights(
    text: NodeText, k: int, alpha: float, gain: float | None, n_threads: int, progress: bool | None
) -> Weights:
    """Up to `k` links from each node, with a spectral radius of at most 1."""
    passages = count_passages(text.stream, text.n_nodes, PASSAGE)
    keyness = Keyness.of(passages)
    links = _links(text, passages, keyness, k, n_threads, progress) if k else Lists.empty(text.n_nodes, 0)
    return Weights(links.matrix().transposed(1), 1.0, _energies(text, keyness), alpha, gain)
