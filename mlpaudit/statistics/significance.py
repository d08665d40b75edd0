"""Exact tests on counts, and Holm's correction. SciPy has them too, but takes long to import."""

from collections.abc import Callable, Sequence
from math import ceil, erfc, sqrt

import numpy as np

from mlpaudit.counts.class_counts import Array

WIDEST_SUMMED = 20_000
"""Above this standard deviation (over a billion rows), tails use the normal approximation."""


def binomial_tail(hits: int, rows: int, chance: float) -> float:
    """The probability of `hits` or more in `rows` independent tries."""
    if hits <= 0 or chance >= 1:
        return 1.0
    if chance <= 0:
        return 0.0
    mean, odds = rows * chance, chance / (1 - chance)
    return _tail(hits, (0, rows), mean, mean * (1 - chance), lambda k: odds * (rows - k) / (k + 1))


def least_chance(hits: int, rows: int, level: float) -> float:
    """The Clopper–Pearson lower limit: the chance at which `binomial_tail` equals `level`."""
    low, high = 0.0, hits / rows
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if binomial_tail(hits, rows, middle) < level else (low, middle)
    return low


def hypergeometric_tail(marked_in_part: int, part: int, marked: int, rows: int) -> float:
    """The p-value of Fisher's one-sided exact test.

    Of `rows` rows, `marked` are marked. This is the probability that `part` rows drawn at random
    hold `marked_in_part` or more of them.
    """
    if part in (0, rows):
        return 1.0
    share, plain = marked / rows, rows - marked
    return _tail(
        marked_in_part,
        (max(0, part - plain), min(part, marked)),
        part * share,
        part * share * (1 - share) * (rows - part) / (rows - 1),
        lambda k: (marked - k) * (part - k) / ((k + 1) * (plain - part + k + 1)),
    )


def stratified_tail(marked_in_part: Array, part: Array, marked: Array, rows: Array) -> float:
    """Fisher's one-sided test over several strata, each given as in `hypergeometric_tail`.

    The statistic is the sum of the marked rows in the part. With one stratum that varies, the test
    is exact. With more, the sum is taken to be the binomial with the same mean and variance, which
    has its skew where a normal does not: a hypergeometric count is a sum of independent tries.
    """
    varies = (part > 0) & (part < rows) & (marked > 0) & (marked < rows)
    table = np.array([marked_in_part, part, marked, rows], dtype=float)[:, varies]
    if varies.sum() <= 1:
        return hypergeometric_tail(*map(int, table[:, 0])) if varies.any() else 1.0
    hits, part, marked, rows = table
    means, certain = part * marked / rows, np.maximum(part + marked - rows, 0).sum()
    variance = (means * (1 - marked / rows) * (rows - part) / (rows - 1)).sum()
    mean, observed = means.sum() - certain, int(hits.sum() - certain)
    tries = max(ceil(mean**2 / max(mean - variance, mean * 1e-9) - 1e-9), observed)
    return binomial_tail(observed, tries, float(mean / tries))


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


def _tail(
    at_least: int,
    support: tuple[int, int],
    mean: float,
    variance: float,
    ratio: Callable[[Array], Array],
) -> float:
    """P(X ≥ at_least) for a discrete distribution, where `ratio(k)` is P(k + 1) / P(k).

    Only a window around the mean is summed: the terms outside it are too small for a float.
    """
    deviation = sqrt(variance)
    if deviation > WIDEST_SUMMED:
        return erfc((at_least - 0.5 - mean) / (deviation * sqrt(2))) / 2
    window = int(40 * deviation) + 400
    first, last = max(support[0], int(mean) - window), min(support[1], int(mean) + window)
    if at_least <= first or at_least > last:
        return float(at_least <= first)
    counts = np.arange(first, last, dtype=float if support[1] < 2**53 else object)
    logs = np.concatenate([[0], np.cumsum(np.log(ratio(counts).astype(float)))])
    terms = np.exp(logs - logs.max())
    return min(1.0, float(terms[at_least - first :].sum() / terms.sum()))
