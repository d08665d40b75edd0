"""Confidence intervals for the measures of scores, such as ROC AUC and log loss.

A measure's variance is estimated from each row's influence on it. Its interval is then Wilson's, at
the effective sample size: the number of 0/1 outcomes whose mean would have that variance,

    effective_size = value · (1 − value) / variance

A few pseudo-rows at the ends of the range are added to the variance, so that a perfect score on a
small sample does not get an interval of zero width.
"""

from collections.abc import Callable, Iterator
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from mlpaudit.counts.blocks import FEWEST_FOR_THREADS, by_blocks, in_parallel, large_blocks
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.counts.scores.ranking import Ranking, places
from mlpaudit.measures.evaluate import evaluate_on
from mlpaudit.measures.formulas.from_scores import (
    can_rank,
    has_distribution,
    has_outputs,
    has_runners_up,
)
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry
from mlpaudit.statistics.proportions import (
    Ends,
    Intervals,
    IntervalsById,
    modified_wilson,
    wilson_interval,
)

FEWEST_FOR_MEAN_PRECISION = 20
"""With fewer true rows, a class's average precision is biased upwards. Averaging over classes
shrinks the interval but not the bias, so the average then gets no interval."""

METHOD = (
    "Measures of scores use Wilson's interval, scaled by how much the rows move them (DeLong's "
    "variance for ROC AUC). Micro averages of ranks, Hand–Till AUC and ECE have none."
)

_ROWS_AT_ONCE = 1 << 18

_PSEUDO_SQUARES = 1.0
"""The pseudo-rows' sum of squared deviations: two hits and two misses give 4 × (½)² = 1."""

_PSEUDO_SQUARES_FOR_AUC = 0.25
"""Smaller, because ROC AUC adds pseudo-rows to both the positives and the negatives.
benchmarks/intervals.py measures the coverage."""


class _Estimate(NamedTuple):
    """One class's value, and a row's influence on it, which depends only on where the row ranks."""

    value: float
    of_positives: Array
    """For each step of the ranking: each distinct score of a positive."""
    of_negatives: Array
    """For each of the ranking's `places`."""


def score_intervals(evidence: Evidence, options: Options, confidence: float) -> Intervals:
    """Intervals for unweighted, independent rows. The method is empty where there are none."""
    p = evidence.probabilities
    if p is None or p.weights is not None or not len(p.true) or not can_rank(p):
        return Intervals({}, {}, "")
    overall = dict(_row_mean_intervals(p, options, confidence))
    counts = evidence.tally.class_counts()
    averaged = counts.averaged(options.classes)
    weightings: dict[str, Array] = {"macro": averaged * 1.0, "weighted": averaged * counts.support}
    families = {
        "roc_auc": _ClassIntervals(_roc_auc, _roc_auc_size, p, weightings, confidence),
        "average_precision": _ClassIntervals(
            _average_precision, _average_precision_size, p, weightings, confidence
        ),
    }
    squares = dict(zip(families, _squared_influences(p, list(families.values())), strict=True))
    for name, family in families.items():
        fewest = FEWEST_FOR_MEAN_PRECISION if name == "average_precision" else 1
        usable = family.defined & (counts.support >= fewest)
        for (scope, weights), summed in zip(weightings.items(), squares[name], strict=True):
            if weights.any() and usable[weights > 0].all():
                overall[f"{name}_{scope}"] = family.average(scope, sqrt(summed))
        if options.positive in p.labels:
            index = p.labels.index(options.positive)
            overall[name] = float(family.low[index]), float(family.high[index])
    per_class = {name: (family.low, family.high) for name, family in families.items()}
    _add_trapezoids(evidence, options, overall, per_class)
    return Intervals(overall, per_class, METHOD)


def _add_trapezoids(
    evidence: Evidence,
    options: Options,
    overall: IntervalsById,
    per_class: dict[str, Ends],
) -> None:
    """The trapezoidal PR area gets average precision's interval, shifted by the gap between them.

    Without ties the two measures converge. So an end that the shift would move inwards, towards
    average precision, stays where it is for the first half of its margin.
    """

    def moved(ends: Ends | tuple[float, float], suffix: str) -> Ends:
        steps, trapezoids = (
            evaluate_on(registry()[family + suffix], evidence, options).value
            for family in ("average_precision", "pr_auc_trapezoid")
        )
        gap, (low, high) = trapezoids - steps, ends
        low = low + gap - np.clip(gap, 0, np.maximum(steps - low, 0) / 2)
        high = high + gap + np.clip(-gap, 0, np.maximum(high - steps, 0) / 2)
        return np.clip(low, 0, 1), np.clip(high, 0, 1)

    low, high = per_class["pr_auc_trapezoid"] = moved(per_class["average_precision"], "")
    if options.positive in evidence.labels:
        index = evidence.labels.index(options.positive)
        overall["pr_auc_trapezoid"] = float(low[index]), float(high[index])
    for suffix in ("_macro", "_weighted"):
        if ends := overall.get(f"average_precision{suffix}"):
            low, high = moved(ends, suffix)
            overall[f"pr_auc_trapezoid{suffix}"] = float(low), float(high)


class _ClassIntervals:
    """The intervals of a per-class measure, and of its averages."""

    def __init__(
        self,
        estimate: Callable[[Ranking], _Estimate | None],
        effective_size: Callable[[Ranking, float, float, float], float],
        p: Probabilities,
        weightings: dict[str, Array],
        confidence: float,
    ) -> None:
        self.estimate = estimate
        self.shares = {scope: w / (w.sum() or 1) for scope, w in weightings.items()}
        self.value, self.standard_error, self.low = np.zeros((3, len(p.labels)))
        self.high, self.defined = np.ones(len(p.labels)), np.zeros(len(p.labels), dtype=bool)
        for i, r in enumerate(p.rankings):
            if (found := estimate(r)) is None:
                continue
            edges = np.column_stack([r.above, r.through]).ravel()
            in_places = np.diff(np.concatenate([[0], edges, [r.negatives]]))
            positives = float((r.hits * found.of_positives**2).sum())
            negatives = float((in_places * found.of_negatives**2).sum())
            size = effective_size(r, found.value, positives, negatives)
            self.defined[i], self.value[i] = True, found.value
            self.low[i], self.high[i] = _wilson(found.value, size, confidence)
            self.standard_error[i] = sqrt(positives + negatives)

    def average(self, scope: str, standard_error: float) -> tuple[float, float]:
        """The interval of a macro or weighted average, from the weighted margins of the classes.

        All classes are scored on the same rows, so their estimates are correlated. The margins are
        summed and scaled by

            correlation_factor = standard error of the average / Σ weight · class's standard error

        which is 1 for perfectly correlated classes. The result is never less than the margins' root
        sum of squares, which is what independent classes would give.
        """
        shares = self.shares[scope]
        mean = float(shares @ self.value)
        correlation_factor = standard_error / (shares @ self.standard_error or 1)
        down, up = (
            max(correlation_factor * margins.sum(), sqrt(np.einsum("i,i", margins, margins)))
            for margins in (shares * (self.value - self.low), shares * (self.high - self.value))
        )
        return max(float(mean - down), 0.0), min(float(mean + up), 1.0)


def _squared_influences(p: Probabilities, families: list[_ClassIntervals]) -> Array:
    """For each family and each of its averages, the sum of the rows' squared influences on it."""
    rows, rankings, sort_keys = len(p.true), p.rankings, p.sort_keys

    def of_block(block: slice) -> Array:
        true = p.true[block]
        totals = np.zeros((len(families), len(families[0].shares), len(true)))
        for i, ranking in enumerate(rankings):
            place = places(ranking.levels, sort_keys[block, i])
            own = np.flatnonzero(true == i)
            for family, averages in zip(families, totals, strict=True):
                if found := family.estimate(ranking):
                    influences = found.of_negatives[place]
                    influences[own] = found.of_positives[place[own] // 2]
                    for shares, total in zip(family.shares.values(), averages, strict=True):
                        total += shares[i] * influences
        for family, averages in zip(families, totals, strict=True):
            for (scope, shares), total in zip(family.shares.items(), averages, strict=True):
                if scope == "weighted":  # a row also adds to the weight of its class
                    total += (family.value[true] - shares @ family.value) / rows
        return np.asarray(np.einsum("ijk,ijk->ij", totals, totals))

    least = rows if sort_keys.size < FEWEST_FOR_THREADS else min(rows // 2 + 1, _ROWS_AT_ONCE)
    return np.asarray(sum(in_parallel(of_block, large_blocks(rows, least), sort_keys.size)))


def _roc_auc(r: Ranking) -> _Estimate | None:
    """ROC AUC with DeLong's variance, or None without both positives and negatives.

    A positive's placement is the share of negatives that it outscores, and a negative's is the
    share of positives that outscore it. The variance is the sum of the variances of the two mean
    placements.
    """
    if not (positives := r.positives) or not r.negatives:
        return None
    beaten = r.beaten
    value = min(float((r.hits * beaten).sum()) / positives, 1.0)
    beaten_by = np.zeros(2 * len(r.hits) + 1)
    beaten_by[2::2] = found = np.cumsum(r.hits)
    beaten_by[1::2] = found - r.hits / 2
    return _Estimate(
        value, (beaten - value) / positives, (beaten_by / positives - value) / r.negatives
    )


def _roc_auc_size(r: Ranking, value: float, of_positives: float, of_negatives: float) -> float:
    """The effective sample size, given the summed squares of each side's influences."""
    return 1 / sum(
        _variance_ratio(squares * size**2, value, size, _PSEUDO_SQUARES_FOR_AUC) / size
        for squares, size in ((of_positives, r.positives), (of_negatives, r.negatives))
    )


def _average_precision(r: Ranking) -> _Estimate | None:
    """Average precision with its delta-method variance, or None without positives.

    A negative row lowers the precision at every threshold that it passes. A positive row raises it
    there, and also adds its own step's precision to the mean.
    """
    if not (positives := r.positives):
        return None
    precision, predicted = r.precision, np.cumsum(r.hits) + r.through
    value = min(float((r.hits * precision).sum()) / positives, 1.0)

    def summed_over_lower_steps(change: Array) -> Array:
        """A row is predicted positive at its own step and every lower one, so sum over those."""
        return np.cumsum((r.hits * change / predicted / positives)[::-1])[::-1]

    return _Estimate(
        value,
        summed_over_lower_steps(1 - precision) + (precision - value) / positives,
        np.append(np.repeat(summed_over_lower_steps(-precision), 2), 0),
    )


def _average_precision_size(
    r: Ranking, value: float, of_positives: float, of_negatives: float
) -> float:
    """The effective sample size, times n / (n + 2) as few positives give a noisy variance."""
    squares = r.positives**2 * (of_positives + of_negatives)
    return r.positives**2 / (r.positives + 2) / _variance_ratio(squares, value, r.positives)


def _row_mean_intervals(
    p: Probabilities, options: Options, confidence: float
) -> Iterator[tuple[str, tuple[float, float]]]:
    """The measures that are a mean over rows."""
    if has_outputs(p):
        low, high = mean_interval(p.squared_errors, 2, confidence)
        yield "mse", (low, high)
        if has_distribution(p):
            divisor = 2 if p.matrix.shape[1] == 2 else 1
            yield "brier", (low / divisor, min(high / divisor, 2.0))
    if has_distribution(p):
        # Log loss has no upper limit. An outcome of probability 1/rows, whose loss is ln(rows),
        # could easily be missing from the sample, so the range reaches a little beyond that.
        yield "log_loss", mean_interval(p.surprises, 2 + log(len(p.true)), confidence)
    if has_runners_up(p):
        hits, rows = p.within_top(options.top_k).sum(), np.array(len(p.true))
        least, most = modified_wilson(hits, rows, confidence)
        yield "top_k_accuracy", (float(least), float(most))


def mean_interval(
    values: Array, most: float, confidence: float, repeats: Array | None = None
) -> tuple[float, float]:
    """The interval of a mean of values from 0 to `most` (or to their maximum, if that is more)."""
    most = max(most, float(values.max()))
    rows = len(values) if repeats is None else float(repeats.sum())
    mean = float(np.average(values, weights=repeats)) / most
    gaps = by_blocks(lambda x: (x / most - mean) ** 2, values)
    squares = rows * float(np.average(gaps, weights=repeats))
    effective_size = rows / _variance_ratio(squares, mean, rows)
    low, high = _wilson(mean, effective_size, confidence)
    return low * most, high * most


def _variance_ratio(
    squares: float, mean: float, size: float, pseudo_squares: float = _PSEUDO_SQUARES
) -> float:
    """The observed variance over that of 0/1 outcomes with the same mean, both with pseudo-rows."""
    return (squares + pseudo_squares) / (size * mean * (1 - mean) + pseudo_squares)


def _wilson(share: float, effective_size: float, confidence: float) -> tuple[float, float]:
    low, high = wilson_interval(min(share, 1) * effective_size, effective_size, confidence)
    return float(low), float(high)
