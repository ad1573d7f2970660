"""Lay topics out in the plane, so that those with the same words and documents lie together."""

import numpy as np
from numpy.typing import NDArray

_NEIGHBOURS, _STEPS = 4.0, 300  # that a topic is drawn to, about; and of the descent
COLOURS = 8


def places(similar: NDArray[np.float64]) -> NDArray[np.float64]:
    """(topics, 2), from 0 to 1: t-SNE on the ranks of the similarities, from their principal axes."""
    k = len(similar)
    if k < 3:
        return np.linspace([0.25, 0.5], [0.75, 0.5], k) if k == 2 else np.full((1, 2), 0.5)
    ranks = np.argsort(np.argsort(np.eye(k) * 3 - similar, axis=1), axis=1)
    wanted = np.exp(-ranks / min(_NEIGHBOURS, k / 6)) * (1 - np.eye(k))
    wanted = ((wanted + wanted.T) / (2 * wanted.sum())).astype(np.float32)
    centred = wanted - wanted.mean(axis=0) - wanted.mean(axis=1)[:, None] + wanted.mean()
    points = np.linalg.eigh(centred)[1][:, -2:]
    move = np.zeros_like(points)
    for step in range(_STEPS):
        squares = (points**2).sum(axis=1)
        near = 1 / (1 + squares + squares[:, None] - 2 * points @ points.T)
        np.fill_diagonal(near, 0)
        pull = (wanted * (2 if step < _STEPS // 4 else 1) - near / near.sum()) * near
        move = 0.8 * move + k / 2 * (pull @ points - pull.sum(axis=1)[:, None] * points)
        points += move
    points = points - points.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T  # the long side lies across
    return (points - points.min(axis=0)) / np.ptp(points, axis=0).clip(1e-9)
