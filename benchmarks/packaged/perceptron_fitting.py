"""Fit a perceptron's weights to labelled pairs."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from plsi.thesaurus.ranker.perceptron import Label, Perceptron

BATCH, RATE = 512, 4e-3


class Examples(NamedTuple):
    """The labelled pairs of one build."""

    names: list[str]
    table: np.ndarray  # features x pairs
    labels: np.ndarray
    weights: np.ndarray


def _untrained(
    table: np.ndarray, names: list[str], widths: Sequence[int], members: int, random
) -> Perceptron:
    sample = table[:: 1 + len(table) // 50_000].astype(np.float32)
    # A feature that is seldom other than 0 would otherwise be scaled up out of all measure.
    spreads = np.maximum(np.nanstd(sample, axis=0), np.nanmax(np.abs(sample), axis=0) / 5).clip(0.05)
    is_flag = np.array([name.endswith(": known") for name in names])
    means, scales = np.where(is_flag, 0, np.nanmean(sample, axis=0)), np.where(is_flag, 1, 1 / spreads)
    layers = [
        (
            random.normal(0, inputs**-0.5, (members, outputs, inputs)).astype(np.float32),
            np.zeros((members, outputs, 1), np.float32),
        )
        for inputs, outputs in pairwise([len(names), *widths, len(Label)])
    ]
    return Perceptron(names, means.astype(np.float32), scales.astype(np.float32), layers)


def _gradients(model: Perceptron, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> list:
    """Of the weighted cross-entropy, by each layer's weights and then its biases."""
    *activations, errors = inputs, *model.activations(slice(None), inputs)
    errors[:, labels, np.arange(len(labels))] -= 1
    errors *= weights / len(weights)
    gradients = []
    for depth in reversed(range(len(model.layers))):
        gradients[:0] = errors @ activations[depth].swapaxes(-1, -2), errors.sum(axis=-1, keepdims=True)
        if depth:
            errors = model.layers[depth][0].swapaxes(-1, -2) @ errors * (activations[depth] > 0)
    return gradients


@threadpool_limits.wrap(1, "blas")  # The products are too small to share.
def fit_perceptron(
    builds: Sequence[Examples],
    widths: Sequence[int],
    steps: int,
    members: int = 1,
    decay: float = 0.02,
    hidden: tuple[str, ...] = (),
    seed: int = 0,
) -> Perceptron:
    """By AdamW. The features that begin as one of `hidden` are hidden from a tenth of the pairs."""
    random = np.random.default_rng(seed)
    names = list(dict.fromkeys(name for one in builds for name in one.names))
    table, done = np.full((sum(len(one.weights) for one in builds), len(names)), np.nan, np.float16), 0
    for one in builds:
        table[done : done + len(one.weights), [names.index(name) for name in one.names]] = one.table.T
        done += len(one.weights)
    model = _untrained(table, names, widths, members, random)
    inputs = model.standardised(list(range(len(names))), table.astype(np.float32).T).T
    labels = np.hstack([one.labels for one in builds])
    weights = np.concatenate([one.weights for one in builds]).astype(np.float32)
    # Pairs are drawn by the root of their weight, and the rare labels more often, which steadies the steps.
    chances = np.sqrt(weights) * np.where(labels == Label.UNRELATED, 1, 4)
    batches = random.choice(len(weights), (steps, BATCH), p=chances.astype(float) / chances.sum(dtype=float))
    weights /= chances * weights.sum() / chances.sum()
    is_hidden = [name.startswith(hidden) for name in names]

    parameters = [array for layer in model.layers for array in layer]
    moments = [np.zeros((2, *array.shape), np.float32) for array in parameters]
    for step, batch in enumerate(batches, 1):
        drawn = inputs[batch].T
        drawn[is_hidden, : BATCH // 10] = 0
        gradients = _gradients(model, drawn, labels[batch], weights[batch])
        rate = RATE * min(step / 200, 1 - step / steps)
        for array, gradient, (mean, square) in zip(parameters, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.005 * (gradient**2 - square)
            array -= rate * (mean / (np.sqrt(square / (1 - 0.995**step)) + 1e-8) + decay * array)
    return model


def save(model: Perceptron, path: Path) -> None:
    """As `Perceptron.packaged` reads it."""
    arrays = {"names": model.names, "means": model.means, "scales": model.scales, "depth": len(model.layers)}
    for at, (weights, biases) in enumerate(model.layers):
        arrays |= {f"weights {at}": weights, f"biases {at}": biases}
    np.savez(path, **arrays)
