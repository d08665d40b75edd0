"""Rank one class's rows against the rest by score. ROC and precision-recall curves follow."""

from typing import NamedTuple

import numpy as np

from mlpaudit.counts.class_counts import Array, Mask


class Ranking(NamedTuple):
    """The steps of a one-vs-rest curve: one for each distinct score of a positive, highest first.

    Each array has an entry for each step. Counts are sums of weights where the rows are weighted.
    """

    levels: Array
    """The step's score."""
    hits: Array
    """The positives with exactly this score."""
    above: Array
    """The negatives with a higher score."""
    through: Array
    """The negatives with this score or a higher one."""
    negatives: float

    @property
    def positives(self) -> float:
        return float(self.hits.sum())

    @property
    def beaten(self) -> Array:
        """The share of negatives that each step outscores, with ties as half.

        Its mean over the positives is the ROC AUC.
        """
        return np.asarray(1 - (self.above + self.through) / (2 * self.negatives or 1))

    @property
    def precision(self) -> Array:
        """The precision when the threshold is set at each step's score."""
        found = np.cumsum(self.hits)
        return np.asarray(found / (found + self.through))


def rank(scores: Array, positive: Mask, weights: Array | None = None) -> Ranking:
    """The ranking of the `positive` rows against the others. Any weights must be above 0."""
    if weights is not None:
        return rank_under(scores, positive, weights)[0]
    levels, hits = np.unique(scores[positive], return_counts=True)
    others = scores[~positive]
    others.sort()  # with no weights to carry along, this is several times faster than an argsort
    above, through = (len(others) - ends[::-1] for ends in _counts_up_to(others, levels))
    return Ranking(levels[::-1], hits[::-1].astype(float), above, through, float(len(others)))


def rank_under(scores: Array, positive: Mask, *weightings: Array) -> list[Ranking]:
    """One ranking for each way to weight the rows, from a single sort."""
    order = np.argsort(scores)
    is_positive = positive[order]
    own, others = order[is_positive], order[~is_positive]
    own_scores = scores[own]
    is_first = np.ones(len(own), dtype=bool)
    is_first[1:] = own_scores[1:] != own_scores[:-1]
    levels, starts = own_scores[is_first], np.flatnonzero(is_first)
    above, through = (len(others) - ends[::-1] for ends in _counts_up_to(scores[others], levels))
    rankings = []
    for weights in weightings:
        hits = np.add.reduceat(weights[own], starts)
        from_top = np.zeros(len(others) + 1)
        np.cumsum(weights[others[::-1]], out=from_top[1:])
        rankings.append(
            Ranking(levels[::-1], hits[::-1], from_top[above], from_top[through], from_top[-1])
        )
    return rankings


def _counts_up_to(ascending: Array, levels: Array) -> tuple[Array, Array]:
    """How many values are at most each level, and how many are below it."""
    return np.searchsorted(ascending, levels, "right"), np.searchsorted(ascending, levels, "left")
