"""How one column of scores orders a class's rows against the rest: all that ROC and PR need."""

from typing import NamedTuple

import numpy as np

from mlpaudit.counts.class_counts import Array, Mask


class Ranking(NamedTuple):
    """One step for each distinct score of a positive row, from the highest down.

    Amounts are rows, or sums of weights.
    """

    levels: Array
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
        """The share of negatives that each step outscores. A tie counts a half."""
        return np.asarray(1 - (self.above + self.through) / (2 * self.negatives or 1))

    @property
    def precision(self) -> Array:
        """The precision of calling positive every row down to each step."""
        found = np.cumsum(self.hits)
        return np.asarray(found / (found + self.through))


def rank(scores: Array, positive: Mask, weights: Array | None = None) -> Ranking:
    """Rank rows whose weights, if any, are above 0."""
    if weights is not None:
        return rank_under(scores, positive, weights)[0]
    levels, hits = np.unique(scores[positive], return_counts=True)
    others = scores[~positive]
    others.sort()  # with no weights to carry along, this is several times faster than an argsort
    above, through = (len(others) - ends[::-1] for ends in _ends(others, levels))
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
    above, through = (len(others) - ends[::-1] for ends in _ends(scores[others], levels))
    rankings = []
    for weights in weightings:
        hits = np.add.reduceat(weights[own], starts)
        from_top = np.zeros(len(others) + 1)
        np.cumsum(weights[others[::-1]], out=from_top[1:])
        rankings.append(
            Ranking(levels[::-1], hits[::-1], from_top[above], from_top[through], from_top[-1])
        )
    return rankings


def _ends(ascending: Array, levels: Array) -> tuple[Array, Array]:
    """How many values are at most each level, and how many are below it."""
    return np.searchsorted(ascending, levels, "right"), np.searchsorted(ascending, levels, "left")
