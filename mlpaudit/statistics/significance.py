"""Exact tests on counts, and Holm's correction. SciPy has them too, but takes long to import."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import erfc, exp, log, sqrt
from typing import NamedTuple

import numpy as np

from mlpaudit.counts.class_counts import Array

WIDEST_SUMMED = 20_000
"""Above this standard deviation (over a billion rows), tails use the normal approximation."""
WIDEST_CONVOLVED = 200
"""The same limit for `stratified_tail`, whose convolution takes more work."""

_NEGLIGIBLE = 1e-30
_MOST_STEPS = 40


class _Distribution(NamedTuple):
    support: tuple[int, int]
    mean: float
    variance: float
    ratio: Callable[[Array], Array]
    """From counts k to P(k + 1) / P(k)."""


def binomial_tail(hits: int, rows: int, probability: float) -> float:
    """The probability of `hits` or more in `rows` independent tries."""
    if hits <= 0 or probability >= 1:
        return 1.0
    if probability <= 0:
        return 0.0
    mean, odds = rows * probability, probability / (1 - probability)
    return _tail(
        hits,
        _Distribution(
            (0, rows), mean, mean * (1 - probability), lambda k: odds * (rows - k) / (k + 1)
        ),
    )


def clopper_pearson_lower(hits: int, rows: int, level: float) -> float:
    """The Clopper–Pearson lower limit: the probability at which `binomial_tail` is `level`.

    It is found by the secant method, on the logarithms of both, where the curve is nearly straight.
    """
    if hits in (0, rows):
        return float(level ** (1 / rows)) if hits else 0.0

    def excess(probability: float) -> float:
        return log(binomial_tail(hits, rows, probability) / level)

    probability = hits / rows
    error = sqrt((1 - probability) / hits)  # the standard error of its logarithm
    step, before = -2 * error, excess(probability)
    for _ in range(_MOST_STEPS):
        probability *= exp(step)
        if abs(step) < 1e-9 * error or (after := excess(probability)) == before:
            break
        step, before = step * after / (before - after), after
    return probability


def hypergeometric_tail(marked_in_part: int, part: int, marked: int, rows: int) -> float:
    """The p-value of Fisher's one-sided exact test.

    Of `rows` rows, `marked` are marked. This is the probability that `part` rows drawn at random
    hold `marked_in_part` or more of them.
    """
    if part in (0, rows):
        return 1.0
    return _tail(marked_in_part, _hypergeometric(part, marked, rows))


def _hypergeometric(part: int, marked: int, rows: int) -> _Distribution:
    share, plain = marked / rows, rows - marked
    return _Distribution(
        (max(0, part - plain), min(part, marked)),
        part * share,
        part * share * (1 - share) * (rows - part) / (rows - 1),
        lambda k: (marked - k) * (part - k) / ((k + 1) * (plain - part + k + 1)),
    )


def stratified_tail(marked_in_part: Array, part: Array, marked: Array, rows: Array) -> float:
    """The exact one-sided Cochran–Mantel–Haenszel test: Fisher's test over several strata.

    Each stratum is given as in `hypergeometric_tail`. The statistic is Σ marked_in_part, whose
    distribution is the convolution of the strata's. The normal approximation is used where that is
    too wide, or z < 1.
    """
    varies = (part > 0) & (part < rows) & (marked > 0) & (marked < rows)
    table = np.array([marked_in_part, part, marked, rows], dtype=float)[:, varies]
    if varies.sum() <= 1:
        return hypergeometric_tail(*map(int, table[:, 0])) if varies.any() else 1.0
    hits, part, marked, rows = table
    means = part * marked / rows
    deviation = sqrt((means * (1 - marked / rows) * (rows - part) / (rows - 1)).sum())
    z = (hits.sum() - 0.5 - means.sum()) / deviation
    if z < 1 or deviation > WIDEST_CONVOLVED:
        return erfc(z / sqrt(2)) / 2
    least, pmf = 0, np.ones(1)
    for stratum in table[1:].T.tolist():
        first, terms = _likely_counts(*map(int, stratum))
        pmf = np.convolve(pmf, terms)
        likely = np.flatnonzero(pmf > _NEGLIGIBLE)
        least, pmf = least + first + likely[0], pmf[likely]
    return min(1.0, float(pmf[max(int(hits.sum()) - least, 0) :].sum()))


@lru_cache(maxsize=512)  # many slices have the same number of rows of a class
def _likely_counts(part: int, marked: int, rows: int) -> tuple[int, Array]:
    """The least hypergeometric count that is not negligible, and the probabilities from there."""
    first, terms = _terms(_hypergeometric(part, marked, rows))
    kept = np.flatnonzero(terms > _NEGLIGIBLE)
    return first + kept[0], terms[kept] / terms.sum()


def mcnemar(only_a: int, only_b: int) -> float:
    """The exact two-sided p-value, from the rows that just one of two models got right."""
    if abs(only_a - only_b) <= 1:
        return 1.0
    return min(1.0, 2 * binomial_tail(max(only_a, only_b), only_a + only_b, 0.5))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm–Bonferroni adjusted p-values, in the order given. They control the family-wise error."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, dtype=float)[order] * np.arange(len(order), 0, -1)
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return [float(p) for p in corrected]


def _tail(at_least: int, distribution: _Distribution) -> float:
    """P(X ≥ at_least)."""
    deviation = sqrt(distribution.variance)
    if deviation > WIDEST_SUMMED:
        return erfc((at_least - 0.5 - distribution.mean) / (deviation * sqrt(2))) / 2
    first, terms = _terms(distribution)
    if at_least <= first:
        return 1.0
    return min(1.0, float(terms[at_least - first :].sum() / terms.sum()))


def _terms(distribution: _Distribution) -> tuple[int, Array]:
    """The first count of a window around the mean, and the relative probabilities from there on.

    The terms outside the window are too small for a float.
    """
    support, mean, variance, ratio = distribution
    window = int(40 * sqrt(variance)) + 400
    first, last = max(support[0], int(mean) - window), min(support[1], int(mean) + window)
    counts = np.arange(first, last, dtype=float if support[1] < 2**53 else object)
    logs = np.concatenate([[0], np.cumsum(np.log(ratio(counts).astype(float)))])
    return first, np.exp(logs - logs.max())
