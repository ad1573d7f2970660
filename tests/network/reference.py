"""The definitions, written out as plain loops in float64."""

from collections import Counter

import numpy as np

from plsi.network.association import LEAST_SUPPORT, STORY_POWER


def information(documents, window, cutoff):
    """The vocabulary, and I(x, y) for all of it, with 0 where it is missing or negative."""
    single = Counter(word for document in documents for word in document)
    pairs = Counter(
        (x, y) for document in documents for i, x in enumerate(document) for y in document[i + 1 : i + window]
    )
    words = sorted(single)
    values = np.zeros((len(words), len(words)))
    for (x, y), together in pairs.items():
        if together > cutoff:
            ratio = single.total() * together / ((window - 1) * single[x] * single[y])
            values[words.index(x), words.index(y)] = max(0, np.log2(ratio))
    return words, values


def similarity(documents, nodes, window, cutoff, measure):
    words, values = information(documents, window, cutoff)
    rows = [np.concatenate([values[:, words.index(node)], values[words.index(node)]]) for node in nodes]
    result = np.zeros((len(nodes), len(nodes)))
    for i, x in enumerate(rows):
        for j, y in enumerate(rows):
            if i != j and x.any() and y.any():
                csim = np.minimum(x, y).sum() / np.maximum(x, y).sum()
                result[i, j] = csim if measure == "csim" else 1000 * csim / ((x > 0).sum() + (y > 0).sum())
    return result


def similarities(network, n=None):
    """A network's lists of neighbours as a full matrix, to compare with the above."""
    ids, scores = network.neighbours(n or len(network))
    matrix = np.zeros((len(network), len(network) + 1))
    np.put_along_axis(matrix, ids, scores, 1)
    return matrix[:, :-1]


def trace(network, lemmas, silent=0):
    """The activation after each known word, and after `silent` further steps without input."""
    links, words = network.links.toarray().astype(float), network.words
    activation, states = np.zeros(len(words)), []
    for word in [*(lemma for lemma in lemmas if lemma in words), *[None] * silent]:
        activation = network.alpha * activation + links @ activation
        if word:
            activation[words.index(word)] += network.energy[words.index(word)]
        states.append(activation)
    return np.array(states)


def context_vector(network, lemmas, start=0, stop=None, settle=False):
    before, upto = (sum(lemma in network.words for lemma in lemmas[:end]) for end in (start, stop))
    return trace(network, lemmas[:stop], 400 * settle)[before:].sum(0) / (upto - before)


def shares(matrix):
    return matrix / np.maximum(matrix.sum(1, keepdims=True), 1e-300)


def association(counts, stories, power=1):
    """P(y|x)^power PMI(x, y) support(x, y), from passages x nodes and the story of each passage."""
    parts = []
    for story in set(stories):
        own = np.equal(stories, story)
        sources = counts[own] * counts[own].sum(0).clip(1) ** (STORY_POWER - 1)
        parts.append(sources.T @ (counts > 0)[own])
    pairs, largest = np.sum(parts, 0), np.max(parts, 0)
    p_y = pairs.sum(0) / pairs.sum()
    support = np.maximum(1 - largest / np.maximum(pairs, 1e-300), LEAST_SUPPORT)
    np.fill_diagonal(pairs, 0)
    return shares(pairs) ** power * np.log2(np.maximum(shares(pairs) / p_y, 1)) * support
