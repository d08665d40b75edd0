"""Are the rows that share a value more alike than chance would make them?"""

from math import erfc, sqrt
from typing import NamedTuple

import numpy as np

from mlpaudit.counts.class_counts import Array, Mask


class Clustering(NamedTuple):
    design_effect: float
    """How many times the variance of the outcome's mean exceeds that of independent rows."""
    p_value: float


def clustering(outcome: Mask, group: Array, stratum: Array) -> Clustering:
    """A score test of the correlation within groups of a yes-or-no outcome, such as an error.

    The statistic is the sum, over pairs of rows in one group, of the product of their residuals. A
    residual is taken from the mean of the row's stratum, so that a group is not blamed for holding
    a hard class. Rare outcomes or few groups skew the statistic, so its tail is that of a gamma
    distribution with the same three moments, by Wilson and Hilferty's approximation.
    """
    chance = (np.bincount(stratum, outcome) / np.maximum(np.bincount(stratum), 1))[stratum]
    residual, variance = outcome - chance, chance * (1 - chance)

    def over_pairs(values: Array) -> float:
        return float((np.bincount(group, values) ** 2).sum() - (values**2).sum()) / 2

    statistic, spread = over_pairs(residual), over_pairs(variance)
    if statistic <= 0 or spread <= 1e-9:
        return Clustering(1.0, 1.0)
    first, second, third = (np.bincount(group, variance**power) for power in (1, 2, 3))
    over_triples = float((first**3 - 3 * first * second + 2 * third).sum())
    skew = max((over_pairs(variance * (1 - 2 * chance)) + over_triples) / spread**1.5, 1e-3)
    z = 6 / skew * ((1 + skew * statistic / sqrt(spread) / 2) ** (1 / 3) - 1) + skew / 6
    return Clustering(1 + 2 * statistic / float(variance.sum()), erfc(z / sqrt(2)) / 2)
