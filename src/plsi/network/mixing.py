"""The default links: direct association in passages, mixed with sim (docs/network.md has the formulas).

The constants were chosen on the training articles of benchmarks/network_titles.py.
"""

from dataclasses import replace

import numpy as np

from plsi.matrix.csr import Csr
from plsi.matrix.rows import row_of_entries
from plsi.network.activation import Rule
from plsi.network.blocks import block_width, blocks, keep_largest
from plsi.network.counting import OPENING, NetworkCounts, Passages
from plsi.network.similarity import most_similar
from plsi.runtime import kernels
from plsi.similarity.lists import Floats, Lists

COMMON_SHARE, COMMON_COUNT = 0.003, 200  # of the tokens; a word is common if it passes both
OPENING_BONUS, OPENING_WIDTH = 6.5, 20.0  # a document's first words say what it is about
REPEAT_POWER = 0.7
SIM_SHARE, SIM_LINKS = 0.08, 20
RARITY_POWER, FOCUS_POWER = 1.6, 0.15
DETOUR_SHARE = 0.7
LEVEL, LOOP_STEPS = 0.7, 6
SUBSTITUTES, SUBSTITUTE_FLOW, SUBSTITUTE_POWER = 2, 0.06, 7
_TINY = 1e-30


def energies(counts: NetworkCounts) -> Floats:
    """1, except for the few words that are in every text whatever its subject, such as "say" in news."""
    frequencies = counts.frequencies[counts.nodes]
    common = max(COMMON_SHARE * counts.frequencies.sum(), COMMON_COUNT, np.median(frequencies))
    return (np.minimum(common / frequencies, 1) ** 2).astype(np.float32)


def _rarity(passages: Passages) -> np.ndarray:
    """The inverse passage frequency of each node, smoothed to stay positive in a tiny corpus."""
    counts = passages.counts
    return np.log((counts.shape[0] + 10) / np.bincount(counts.indices, minlength=counts.n_columns).clip(1))


def _strongest(passages: Passages, neighbours: Lists, k: int, n_threads: int) -> Lists:
    counts, n_nodes = passages.counts, passages.counts.n_columns
    weight_at = 1 + OPENING_BONUS * np.exp(-((np.arange(OPENING + 1) / OPENING_WIDTH) ** 2))
    sources = replace(counts, data=counts.data ** np.float32(REPEAT_POWER))
    targets = replace(counts, data=weight_at.astype(np.float32)[passages.places])
    pairs = np.bincount(
        counts.indices, targets.data * sources.row_totals(n_threads)[row_of_entries(counts)], n_nodes
    )
    shares = np.ones(block_width(n_nodes), np.float32)
    shares[:n_nodes] = np.maximum(pairs / max(pairs.sum(), _TINY), _TINY)
    sources = sources.transposed(1)  # more threads would need sorted columns

    similar, sims = neighbours.ids[:, :SIM_LINKS], neighbours.scores[:, :SIM_LINKS]
    sims = SIM_SHARE * sims / np.maximum(sims.sum(1, keepdims=True), _TINY)
    links, totals = Lists.empty(n_nodes, k), np.empty(n_nodes, np.float32)
    for rows, block in blocks(n_nodes):
        kernels.association.associations(sources, targets, shares, rows.start, block, totals[rows], n_threads)
        row, rank = np.nonzero(sims[rows])
        block[row, similar[rows][row, rank]] += sims[rows][row, rank] * totals[rows][row]
        keep_largest(links, rows, block, n_threads)
    return links


def _drop_detours(links: Lists, n_threads: int) -> None:
    """Weaken each link by what two steps carry anyway, or activation would drain into the commonest words."""
    matrix = links.matrix()
    for rows, block in blocks(len(links.ids)):
        kernels.association.detours(matrix, rows.start, block, n_threads)
        weaker = links.scores[rows] - DETOUR_SHARE * np.take_along_axis(block, links.ids[rows], 1)
        links.scores[rows] = np.maximum(weaker, 0)


def _damp_loops(links: Lists, n_threads: int) -> None:
    """Bring the spectral radius to 1 at most, weakening only the nodes whose activation would grow.

    For any positive v, rows scaled until K v <= v bound the radius by 1 (Collatz and Wielandt). With
    v = 1 + K 1 + ... + K^m 1, K v - v = K^(m+1) 1 - 1, so most rows pass as they are.
    """
    ones = np.ones(len(links.ids), np.float32)
    powers = Rule(links.matrix(), ones, 0).echoes(ones, LOOP_STEPS + 1, n_threads).astype(np.float64)
    v = 1 + powers[:-1].sum(0)
    links.scores[:] *= (v / np.maximum(powers.sum(0), v))[:, None]


def _with_substitutes(links: Lists, substitutes: Lists) -> Lists:
    """Add links to the words that can stand in for each word, as "buy" can for "acquire"."""
    ids, closeness = substitutes
    weights = (closeness / np.maximum(closeness[:, :1], _TINY)) ** SUBSTITUTE_POWER
    weights *= SUBSTITUTE_FLOW / np.maximum(weights.sum(1, keepdims=True), _TINY)
    row, old, new = np.nonzero((links.ids[:, :, None] == ids[:, None, :]) & (ids >= 0)[:, None, :])
    weights[row, new] += links.scores[row, old]
    links.scores[row, old] = 0
    return Lists(np.hstack([links.ids, ids]), np.hstack([links.scores, weights]))


def mixed_links(counts: NetworkCounts, neighbours: Lists, k: int, n_threads: int) -> Csr:
    """Up to `k` links from each node, with a spectral radius of at most 1. Row i holds those into node i."""
    passages, frequencies = counts.passages, counts.frequencies[counts.nodes]
    n_substitutes = min(SUBSTITUTES, k // 4)
    links = _strongest(passages, neighbours, k - n_substitutes, n_threads)

    def scale(outflow: np.ndarray, level: float) -> None:
        """Make the nodes' outflows proportional to `outflow`, and `level` for the mean token."""
        wanted = outflow * level / max(np.average(outflow, weights=frequencies), _TINY)
        links.scores[:] *= (wanted / np.maximum(links.scores.sum(1), _TINY))[:, None]

    scale(links.scores.sum(1) ** FOCUS_POWER * _rarity(passages) ** RARITY_POWER, 1)
    _drop_detours(links, n_threads)
    scale(links.scores.sum(1), LEVEL)
    if n_substitutes:
        substitutes = most_similar(counts, counts.narrow, "csim", n_substitutes, n_threads)
        links = _with_substitutes(links, substitutes)
    _damp_loops(links, n_threads)
    return links.matrix().transposed(1)
