"""The default links and energies (docs/method/network.md).

The constants were chosen on the training texts of the benchmark network_titles, and on the odd queries of
network_search.
"""

import numpy as np
from numpy.typing import NDArray

from plsi.network.activation import Rule
from plsi.network.association import TINY, associates
from plsi.network.blocks import blocks
from plsi.network.passages import OPENING, Passages, count_passages
from plsi.network.similarity import information, most_similar, suitable_cutoff
from plsi.network.text import NodeText
from plsi.network.weights import Weights
from plsi.runtime import kernels
from plsi.similarity.lists import Floats, Lists

# In passages of fewer tokens, a word's links miss the other words of its subject.
PASSAGE = 300
# Without this limit on a word's share of the tokens, "say" would lead the context words of all news.
COMMON_SHARE = 0.003
# A word must also have this many uses to be common, or a small corpus would lose its subject.
COMMON_USES = 200
# Without this power of a target's rarity, every word would lead to the same general words.
TARGET_RARITY = 0.4
# At full weight, a subject's many terms would crowd its plain words out of the context words.
TERM_WEIGHT = 0.6
# Without this power of a source's rarity, a text's general words would send as much as its telling ones.
SOURCE_RARITY = 1.5
# With all of a detour subtracted, a subject's central words would be missing from its context words.
DETOUR_SHARE = 0.75
# In a window of more tokens, the nearest word is on the same subject but cannot stand in for the word.
SUBSTITUTE_WINDOW = 3
# Without this link to its substitute, a text about "acquire" would not lead to "buy".
SUBSTITUTE_WEIGHT = 0.05
# If fewer steps were followed, the bound on growth would weaken words that are in no loop.
LOOP_STEPS = 6


def _per_token(values: NDArray[np.floating], text: NodeText) -> NDArray[np.floating]:
    """Scaled to 1 for the mean token."""
    return values / max(np.average(values, weights=text.uses.clip(1)), TINY)


def _burstiness(passages: Passages) -> NDArray[np.float64]:
    """The passages that chance would spread each word over, divided by those that have it."""
    n_passages, n_nodes = passages.counts.shape
    uses = np.bincount(passages.counts.indices, passages.counts.data, n_nodes)
    expected = n_passages * -np.expm1(-uses / n_passages)
    return (expected + 1) / (passages.holding + 1)


def _opening_rate(passages: Passages) -> NDArray[np.float64]:
    """The documents that open with each word, divided by those that chance would give."""
    n_passages, n_nodes = passages.counts.shape
    opened = np.bincount(passages.counts.indices[passages.places < OPENING], minlength=n_nodes)
    expected = passages.holding * opened.sum() / max(1, passages.counts.nnz)
    # Where documents are long, their few openings tell little.
    n_documents = 1 + np.count_nonzero(np.diff(passages.documents))
    return ((opened + 1) / (expected + 1)) ** (n_documents / n_passages)


def _energies(text: NodeText, passages: Passages) -> Floats:
    """A word tells what a text is about if it comes in bursts and opens documents, and is not everywhere."""
    common = max(COMMON_SHARE * text.frequencies.sum(), COMMON_USES, np.median(text.uses))
    damping = np.minimum(common / text.uses.clip(1), 1) ** 2
    energy = damping * np.sqrt(_burstiness(passages) * _opening_rate(passages))
    return _per_token(energy, text).astype(np.float32)


def _set_outflow(links: Lists, outflow: NDArray[np.floating], text: NodeText) -> None:
    """Scale the links from each word to a sum in proportion to `outflow`, and to 1 for the mean token."""
    links.scores[:] *= (_per_token(outflow, text) / np.maximum(links.scores.sum(1), TINY))[:, None]


def _subtract_detours(links: Lists, n_threads: int) -> None:
    """Weaken each link by what two steps carry anyway, or activation would drain into the commonest words."""
    matrix = links.matrix()
    for rows, block in blocks(len(links.ids)):
        kernels.association.detours(matrix, rows.start, block, n_threads)
        detours = np.take_along_axis(block, links.ids[rows], 1)
        links.scores[rows] = np.maximum(links.scores[rows] - DETOUR_SHARE * detours, 0)


def _with_substitutes(links: Lists, text: NodeText, n_threads: int) -> Lists:
    """Link each word to the one that can best stand in for it."""
    # A narrow window sees few pairs, so it needs a lower cut-off.
    sides = information(text, SUBSTITUTE_WINDOW, suitable_cutoff(text.uses) // 2, n_threads)
    ids = most_similar(sides, "csim", 1, n_threads).ids
    # A substitute that is an associate already gets one link, with both weights.
    is_same = links.ids == ids
    weights = (links.scores * is_same).sum(1, keepdims=True)
    weights += SUBSTITUTE_WEIGHT * text.generality[ids] * (ids >= 0)
    return Lists(np.hstack([links.ids, ids]), np.hstack([links.scores * ~is_same, weights]))


def _damp_loops(links: Lists, n_threads: int) -> None:
    """Bring the spectral radius to 1 at most, weakening only the nodes whose activation would grow.

    For any positive v, rows scaled until K v <= v bound the radius by 1 (Collatz and Wielandt). With
    v = 1 + K 1 + ... + K^m 1, K v - v = K^(m+1) 1 - 1, so most rows pass as they are.
    """
    ones = np.ones(len(links.ids), np.float32)
    powers = Rule(links.matrix(), ones, 0).free_steps(ones, LOOP_STEPS + 1, n_threads).astype(np.float64)
    v = 1 + powers[:-1].sum(0)
    k_v = powers.sum(0)
    links.scores[:] *= (v / np.maximum(k_v, v))[:, None]


def _links(text: NodeText, passages: Passages, k: int, n_threads: int, progress: bool | None) -> Lists:
    has_substitute = k > 1
    target_weights = passages.rarity**TARGET_RARITY * np.where(text.is_term, TERM_WEIGHT, 1)
    links = associates(text, passages, k - has_substitute, target_weights, n_threads, progress=progress)
    _set_outflow(links, passages.rarity**SOURCE_RARITY * links.scores.any(1), text)
    _subtract_detours(links, n_threads)
    _set_outflow(links, links.scores.sum(1), text)
    if has_substitute:
        links = _with_substitutes(links, text, n_threads)
    _damp_loops(links, n_threads)
    return links


def mixed_weights(
    text: NodeText, k: int, alpha: float, gain: float | None, n_threads: int, progress: bool | None
) -> Weights:
    """Up to `k` links from each node, with a spectral radius of at most 1."""
    passages = count_passages(text.stream, text.n_nodes, PASSAGE)
    links = _links(text, passages, k, n_threads, progress) if k else Lists.empty(text.n_nodes, 0)
    return Weights(links.matrix().transposed(1), 1.0, _energies(text, passages), alpha, gain)
