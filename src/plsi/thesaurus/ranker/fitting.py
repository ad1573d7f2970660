"""Fit a perceptron's weights to labelled pairs."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from plsi.similarity.lists import Floats
from plsi.thesaurus.ranker.perceptron import Label, Perceptron

BATCH, RATE, DECAY = 1024, 4e-3, 0.02


class Lesson(NamedTuple):
    """Labelled pairs of one build."""

    features: dict[str, NDArray[Any]]
    labels: NDArray[np.int8]
    weights: Floats


def _untrained(
    lessons: Sequence[Lesson], widths: Sequence[int], members: int, random: np.random.Generator
) -> Perceptron:
    names = list(dict.fromkeys(name for lesson in lessons for name in lesson.features))
    means, scales = np.zeros(len(names), np.float32), np.ones(len(names), np.float32)
    for at, name in enumerate(names):
        values = np.concatenate([one.features[name][::7] for one in lessons if name in one.features]).astype(
            np.float32
        )
        if not name.endswith(": known"):
            spread = max(np.nanstd(values), np.nanmax(np.abs(values)) / 25, 1e-3)
            means[at], scales[at] = np.nanmean(values), 1 / spread
    layers = [
        (
            random.normal(0, inputs**-0.5, (members, outputs, inputs)).astype(np.float32),
            np.zeros((members, outputs, 1), np.float32),
        )
        for inputs, outputs in pairwise([len(names), *widths, len(Label)])
    ]
    return Perceptron(names, means, scales, layers)


def _gradients(model: Perceptron, inputs: Floats, labels: NDArray[np.int8], weights: Floats) -> list[Floats]:
    """Of the weighted cross-entropy, by each layer's weights and then its biases."""
    *activations, errors = inputs, *model.activations(slice(None), inputs)
    errors[:, labels, np.arange(len(labels))] -= 1
    errors *= weights / len(labels)
    gradients: list[Floats] = []
    for depth in reversed(range(len(model.layers))):
        gradients[:0] = errors @ activations[depth].swapaxes(-1, -2), errors.sum(axis=-1, keepdims=True)
        if depth:
            errors = model.layers[depth][0].swapaxes(-1, -2) @ errors * (activations[depth] > 0)
    return gradients


@threadpool_limits.wrap(1, "blas")  # the products are too small to share
def fit_perceptron(
    lessons: Sequence[Lesson],
    widths: Sequence[int],
    steps: int,
    droppable: Sequence[tuple[str, ...]] = (),
    members: int = 1,
    seed: int = 0,
) -> Perceptron:
    """By AdamW. The features that begin as one of a `droppable` group are hidden from some pairs."""
    random = np.random.default_rng(seed)
    model = _untrained(lessons, widths, members, random)
    table, done = np.zeros((sum(len(one.labels) for one in lessons), len(model.names)), np.float16), 0
    for lesson in lessons:
        places, inputs = model.inputs(lesson.features)
        table[done : done + len(lesson.labels), places] = inputs.T
        done += len(lesson.labels)
    labels, weights = (np.concatenate(column) for column in list(zip(*lessons, strict=True))[1:])
    groups = [[name.startswith(group) for name in model.names] for group in droppable]

    parameters = [array for layer in model.layers for array in layer]
    moments = [np.zeros((2, *array.shape), np.float32) for array in parameters]
    for step in range(1, steps + 1):
        batch = random.integers(len(labels), size=BATCH)
        inputs = table[batch].astype(np.float32).T
        for at, group in enumerate(groups):
            inputs[group, at * BATCH // 10 : (at + 1) * BATCH // 10] = 0
        rate = RATE * min(step / 200, 1 - step / steps)
        for array, gradient, (mean, square) in zip(
            parameters, _gradients(model, inputs, labels[batch], weights[batch]), moments, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.005 * (gradient**2 - square)
            array -= rate * (mean / (np.sqrt(square / (1 - 0.995**step)) + 1e-8) + DECAY * array)
    return model
