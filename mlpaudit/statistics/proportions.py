"""Intervals for a share of rows, and for the measures of one class against the rest."""

from collections.abc import Callable
from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from mlpaudit.counts.class_counts import Array, ClassCounts
from mlpaudit.measures.averaging import evaluate
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure
from mlpaudit.statistics.significance import least_chance

Ends = tuple[Array, Array]

SHARES_OF_ROWS = frozenset(
    {"class_accuracy", "precision", "recall", "specificity", "npv", "fpr", "fnr", "jaccard"}
)
"""The families whose formula is some rows over more rows."""


def normal_quantile(confidence: float) -> float:
    """How many standard deviations a two-sided interval reaches: 1.96 for 0.95."""
    return -NormalDist().inv_cdf((1 - confidence) / 2)


def proportion_interval(hits: ArrayLike, rows: ArrayLike, confidence: float) -> Ends:
    """Wilson's score interval, element by element. With no rows it is 0 to 1."""
    hits, rows = np.asarray(hits, dtype=float), np.asarray(rows, dtype=float)
    z = normal_quantile(confidence)
    centre = hits + z * z / 2
    reach = z * np.sqrt(hits * (rows - hits) / np.where(rows > 0, rows, 1) + z * z / 4)
    low, high = (centre - reach) / (rows + z * z), (centre + reach) / (rows + z * z)
    return np.where(hits > 0, low, 0.0), np.where(hits < rows, high, 1.0)


def paired_share_interval(
    only_a: int, only_b: int, rows: int, confidence: float
) -> tuple[float, float]:
    """For b's accuracy less a's. It leaves out zero just when McNemar's exact test does."""
    low = _least_gain(only_a, only_b, rows, confidence)
    return low, -_least_gain(only_b, only_a, rows, confidence)


def _least_gain(lost: int, gained: int, rows: int, confidence: float) -> float:
    """The gain is b's lead among the disputed rows, over the rows there are for each of those.

    The lead has Clopper and Pearson's end and the divisor Wilson's, and the ratio's end follows
    from both by Zou and Donner's method.
    """
    disputed = lost + gained
    fewest, most = map(float, proportion_interval(disputed, rows, confidence))
    if not disputed:
        return -most
    lead, divisor = (gained - lost) / disputed, rows / disputed
    least = 2 * least_chance(gained, disputed, (1 - confidence) / 2) - 1
    end = 1 / (fewest if least > 0 else most)
    square, linear, constant = end * (2 * divisor - end), lead * divisor, least * (2 * lead - least)
    root = sqrt(max(linear**2 - square * constant, 0))
    return constant / (linear + root) if least > 0 else max((linear - root) / square, -1.0)


def class_interval(
    measure: Measure, counts: ClassCounts, options: Options, confidence: float
) -> Ends:
    """Each class's interval, from its own four counts. An undefined one gets the whole range."""
    if measure.family in SHARES_OF_ROWS:
        ratio = measure.formula(counts)
        return proportion_interval(ratio.top, ratio.bottom, confidence)
    if measure.family == "fscore":
        return _fscore_interval(counts, options.beta, confidence)
    return _combined_interval(measure, counts, options, confidence)


def _fscore_interval(c: ClassCounts, beta: float, confidence: float) -> Ends:
    """F rises with the share of hits among hits and errors, so Wilson's ends carry over.

    With β ≠ 1 the two kinds of error cost differently. They are replaced by errors of one cost
    whose total has the same mean and variance.
    """
    miss, alarm = beta**2 / (1 + beta**2), 1 / (1 + beta**2)
    total = miss * c.fn + alarm * c.fp
    cost = np.full(total.shape, max(miss, alarm))
    np.divide(miss**2 * c.fn + alarm**2 * c.fp, total, out=cost, where=total > 0)
    low, high = proportion_interval(c.tp, c.tp + total / cost, confidence)
    return low / (low + cost * (1 - low)), high / (high + cost * (1 - high))


def _combined_interval(
    measure: Measure, c: ClassCounts, options: Options, confidence: float
) -> Ends:
    """For any other formula: move recall, specificity and prevalence to their Wilson ends.

    The three are independent, so the changes add as squares (Zou and Donner's method).
    """
    rows = c.support + c.fp + c.tn
    hits, tries = np.stack([c.tp, c.tn, c.support]), np.stack([c.support, c.fp + c.tn, rows])
    rates = hits / np.maximum(tries, 1)
    point = evaluate(measure, c, options)

    def change(moved: Array) -> Array:
        recall, specificity, prevalence = moved
        tp, tn = rows * prevalence * recall, rows * (1 - prevalence) * specificity
        counts = ClassCounts(tp, rows * (1 - prevalence) - tn, rows * prevalence - tp, tn)
        there = evaluate(measure, counts, options)
        return np.where(there.low == there.high, there.low - point.low, 0)

    down, up = _reach(change, rates, proportion_interval(hits, tries, confidence))
    return np.clip(point.low - down, *measure.spec.range), np.clip(
        point.high + up, *measure.spec.range
    )


def _reach(change: Callable[[Array], Array], rates: Array, ends: Ends) -> Ends:
    """How far a value falls and rises as independent rates move within their intervals."""
    only = np.eye(len(rates), dtype=bool)[..., None]
    alone = np.array([[change(np.where(one, end, rates)) for one in only] for end in ends])
    # A product of two zero rates moves only when both do.
    together = np.array([change(rates + (end - rates) / np.sqrt(len(rates))) for end in ends])
    down, up = (
        np.maximum(
            np.linalg.norm(np.maximum(sign * alone, 0).max(axis=0), axis=0),
            (sign * together).max(axis=0),
        )
        for sign in (-1, 1)
    )
    return down, up
