"""Exact tests on counts, and Holm's correction. SciPy has them too, but takes long to import."""

from collections.abc import Callable, Sequence
from math import erfc, sqrt

import numpy as np

from mlpaudit.counts.class_counts import Array

WIDEST_SUMMED = 20_000
"""Past this standard deviation (over a billion rows), the normal curve stands in for the sum."""


def binomial_tail(hits: int, rows: int, chance: float) -> float:
    """The probability of `hits` or more in `rows` independent tries."""
    if hits <= 0 or chance >= 1:
        return 1.0
    if chance <= 0:
        return 0.0
    mean, odds = rows * chance, chance / (1 - chance)
    return _tail(hits, (0, rows), mean, mean * (1 - chance), lambda k: odds * (rows - k) / (k + 1))


def least_chance(hits: int, rows: int, level: float) -> float:
    """Clopper and Pearson's lower end: the chance at which `binomial_tail` is `level`."""
    low, high = 0.0, hits / rows
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if binomial_tail(hits, rows, middle) < level else (low, middle)
    return low


def hypergeometric_tail(marked_in_part: int, part: int, marked: int, rows: int) -> float:
    """Fisher's test: the chance of this many marked rows or more in a random part."""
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


def mcnemar(only_a: int, only_b: int) -> float:
    """The exact two-sided p-value, from the rows that just one of two models got right."""
    if abs(only_a - only_b) <= 1:
        return 1.0
    return min(1.0, 2 * binomial_tail(max(only_a, only_b), only_a + only_b, 0.5))


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values raised so that the chance of any false alarm among them stays at the level."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, dtype=float)[order] * np.arange(len(order), 0, -1)
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return [float(p) for p in corrected]


def _tail(
    least: int, ends: tuple[int, int], mean: float, variance: float, step: Callable[[Array], Array]
) -> float:
    """P(X ≥ least), where `step(k)` is P(k + 1) / P(k). Terms too small for a float are skipped."""
    deviation = sqrt(variance)
    if deviation > WIDEST_SUMMED:
        return erfc((least - 0.5 - mean) / (deviation * sqrt(2))) / 2
    reach = int(40 * deviation) + 400
    first, last = max(ends[0], int(mean) - reach), min(ends[1], int(mean) + reach)
    if least <= first or least > last:
        return float(least <= first)
    counts = np.arange(first, last, dtype=float if ends[1] < 2**53 else object)
    logs = np.concatenate([[0], np.cumsum(np.log(step(counts).astype(float)))])
    terms = np.exp(logs - logs.max())
    return min(1.0, float(terms[least - first :].sum() / terms.sum()))
