"""Predicted probabilities that are calibrated by construction."""

import numpy as np

from mlpaudit.counts.class_counts import Array


def calibrated(
    rows: int, sizes: list[int], distance: float, noise: float, random: np.random.Generator
) -> tuple[Array, Array]:
    """The truth, and the exact posterior probabilities of classes that are normal clouds."""
    prior = np.array(sizes) / sum(sizes)
    true = random.choice(len(sizes), rows, p=prior)
    points = random.normal(size=(rows, len(sizes)))
    points[np.arange(rows), true] += distance
    odds = prior * np.exp(distance * points)
    true = np.where(random.random(rows) < noise, random.choice(len(sizes), rows, p=prior), true)
    return true, (1 - noise) * odds / odds.sum(axis=1, keepdims=True) + noise * prior
