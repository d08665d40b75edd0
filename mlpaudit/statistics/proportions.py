"""Intervals built on Wilson's: for proportions, and for the measures of one class."""

from collections.abc import Callable
from functools import cache
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlpaudit.counts.class_counts import Array, ClassCounts
from mlpaudit.measures.averaging import counts_for, evaluate
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure
from mlpaudit.measures.traits import linear_form
from mlpaudit.statistics.significance import clopper_pearson_lower

Ends = tuple[Array, Array]
"""The lower and the upper ends of intervals, element by element."""
IntervalsById = dict[str, tuple[float, float]]
"""The interval of each measure, by its id."""

FEW_ROWS = 5
"""With more hits and more misses than this, Wilson's interval needs no change to cover 93%."""

_TRACE = 1e-9
"""Added to each kind of error, so that the path can give rows to a kind that the sample lacks."""
_FURTHEST = 60.0
_HALVINGS = 36
_TINY = 1e-100


class Intervals(NamedTuple):
    """The intervals of one input. A measure that is missing here has no interval."""

    overall: IntervalsById
    """By measure id. With a positive class, a per-class id such as `recall` is that class's."""
    per_class: dict[str, Ends]
    """Low and high arrays in the order of the labels. An undefined class has the whole range."""
    method: str
    """How the intervals were made, or why they are withheld."""


def normal_quantile(confidence: float) -> float:
    """The critical value z of a two-sided normal interval: 1.96 for 0.95."""
    return -NormalDist().inv_cdf((1 - confidence) / 2)


def wilson_interval(hits: ArrayLike, rows: ArrayLike, confidence: float) -> Ends:
    """Wilson's score interval, element by element. With no rows it is 0 to 1."""
    hits, rows = np.asarray(hits, dtype=float), np.asarray(rows, dtype=float)
    z = normal_quantile(confidence)
    centre = hits + z * z / 2
    margin = z * np.sqrt(hits * (rows - hits) / np.where(rows > 0, rows, 1) + z * z / 4)
    low, high = (centre - margin) / (rows + z * z), (centre + margin) / (rows + z * z)
    return np.where(hits > 0, low, 0.0), np.where(hits < rows, high, 1.0)


def modified_wilson(hits: Array, rows: Array, confidence: float) -> Ends:
    """Brown, Cai and DasGupta's modified Wilson interval: a Poisson limit for small counts.

    With one miss, Wilson's own interval rules out an expected 0.17 misses, although that
    expectation gives a miss in 16% of samples.
    """
    least, (low, high) = _poisson_lower_limits(confidence), wilson_interval(hits, rows, confidence)
    of_hits, of_misses = (
        least[np.minimum(count, len(least) - 1).astype(np.intp)] / np.maximum(rows, 1)
        for count in (hits, rows - hits)
    )
    return np.minimum(low, of_hits), np.maximum(high, 1 - of_misses)


@cache
def _poisson_lower_limits(confidence: float) -> Array:
    """The one-sided lower limit of a Poisson mean for counts 0 to FEW_ROWS, then infinity."""
    many = 1_000_000
    limits = (many * clopper_pearson_lower(x, many, 1 - confidence) for x in range(1, FEW_ROWS + 1))
    return np.array([0, *limits, np.inf])


def paired_accuracy_interval(
    only_a: int, only_b: int, rows: int, confidence: float
) -> tuple[float, float]:
    """An interval for b's accuracy minus a's, from the rows that only one of them got right.

    It excludes zero exactly when McNemar's exact test is significant, so the two never disagree.
    """
    low = _lower_end_of_gain(only_a, only_b, rows, confidence)
    return low, -_lower_end_of_gain(only_b, only_a, rows, confidence)


def _lower_end_of_gain(lost: int, gained: int, rows: int, confidence: float) -> float:
    """The lower end for the gain in accuracy, (gained − lost) / rows.

    The gain is written as a ratio, so that its sign depends only on what McNemar's test looks at:

        gain = lead / divisor,  lead = (gained − lost) / discordant,  divisor = rows / discordant

    The lead gets a Clopper–Pearson limit, and the divisor a Wilson limit. Zou and Donner's MOVER
    method for a ratio combines the two: the result is a root of a quadratic.
    """
    discordant = lost + gained
    share_low, share_high = map(float, wilson_interval(discordant, rows, confidence))
    if not discordant:
        return -share_high
    lead, divisor = (gained - lost) / discordant, rows / discordant
    lead_low = 2 * clopper_pearson_lower(gained, discordant, (1 - confidence) / 2) - 1
    divisor_end = 1 / (share_low if lead_low > 0 else share_high)
    square = divisor_end * (2 * divisor - divisor_end)
    linear, constant = lead * divisor, lead_low * (2 * lead - lead_low)
    root = sqrt(max(linear**2 - square * constant, 0))
    return constant / (linear + root) if lead_low > 0 else max((linear - root) / square, -1.0)


def class_interval(
    measure: Measure, counts: ClassCounts, options: Options, confidence: float
) -> Ends:
    """Each class's interval, from its own four counts. An undefined one gets the whole range."""
    counts, form = counts_for(measure, counts), linear_form(measure, options.beta)
    if form is None or not form.is_weighted_proportion:
        return _mover_interval(measure, counts, options, confidence)
    four = np.stack([counts.tp, counts.fp, counts.fn, counts.tn])
    in_a, in_b = (np.array([x / max(form.bottom) for x in f.top]) for f in (form, form.complement))
    if len(set(form.top) - {0}) != 1 or not in_b.any():
        return _mover_interval(measure, counts, options, confidence)
    hits, errors = four[in_a > 0].sum(axis=0), four[in_b > 0]
    if form.is_proportion:
        return wilson_interval(hits, hits + errors.sum(axis=0), confidence)
    weights = in_b[in_b > 0] / in_a.max()
    if np.ptp(weights):
        return weighted_share_interval(hits, errors, weights, normal_quantile(confidence))
    # The value rises with the plain share p of hits: F1 = p / (p + ½·(1 − p)).
    low, high = modified_wilson(hits, hits + errors.sum(axis=0), confidence)
    return low / (low + weights[0] * (1 - low)), high / (high + weights[0] * (1 - high))


def _mover_interval(measure: Measure, c: ClassCounts, options: Options, confidence: float) -> Ends:
    """Zou and Donner's MOVER interval, for any other formula of one class's counts, such as G-mean.

    The counts are a function of three independent rates: recall, specificity and prevalence. Each
    is moved to the ends of its Wilson interval, and the changes in the measure are combined. Those
    of a ratio from 0 upwards, such as an odds ratio, multiply, so they are combined as logarithms.
    """
    rows = c.support + c.fp + c.tn
    hits, tries = np.stack([c.tp, c.tn, c.support]), np.stack([c.support, c.fp + c.tn, rows])
    rates = hits / np.maximum(tries, 1)
    point = evaluate(measure, c, options)

    as_logs = (point.low > 0) & (measure.spec.range == (0, np.inf))

    def change(moved: Array) -> Array:
        recall, specificity, prevalence = moved
        tp, tn = rows * prevalence * recall, rows * (1 - prevalence) * specificity
        counts = ClassCounts(tp, rows * (1 - prevalence) - tn, rows * prevalence - tp, tn)
        there = evaluate(measure, counts, options)
        with np.errstate(divide="ignore", invalid="ignore"):
            gap = np.where(as_logs, np.log(there.low / point.low), there.low - point.low)
        return np.where(there.low == there.high, gap, 0)

    down, up = _mover_margins(change, rates, modified_wilson(hits, tries, confidence))
    low = np.where(as_logs, point.low * np.exp(-down * as_logs), point.low - down)
    high = np.where(as_logs, point.high * np.exp(up * as_logs), point.high + up)
    return np.clip(low, *measure.spec.range), np.clip(high, *measure.spec.range)


def _mover_margins(change: Callable[[Array], Array], rates: Array, ends: Ends) -> Ends:
    """The margins below and above a value: the root sum of squares of each rate's own effect.

    `change(rates)` is how far the value lies from the observed one at those rates. It is given
    them all in one batch, with the axes (rate, end, which rate was moved, class).
    """
    seen, limits = rates[:, None, None], np.stack(ends, axis=1)[:, :, None]
    one_moved = np.where(np.eye(len(rates), dtype=bool)[:, None, :, None], limits, seen)
    # Also move all the rates at once: if recall and specificity are both 0, neither changes their
    # product alone, and the margin would be 0.
    all_moved = seen + (limits - seen) / np.sqrt(len(rates))
    changes = change(np.concatenate([one_moved, all_moved], axis=2))
    alone, together = changes[:, :-1], changes[:, -1]
    down, up = (
        np.maximum(
            np.linalg.norm(np.maximum(sign * alone, 0).max(axis=0), axis=0),
            (sign * together).max(axis=0),
        )
        for sign in (-1, 1)
    )
    return down, up


def weighted_share_interval(hits: Array, errors: Array, weights: Array, z: float) -> Ends:
    """The interval of hits / (hits + Σ weight · errors), where each kind of error has a weight.

    The F-score is such a share: a miss weighs β² / (1 + β²), and a false alarm 1 / (1 + β²). The
    sample may happen to lack the heavy kind of error, so its variance cannot be trusted. Instead
    two tests are inverted: a value is in the interval unless both Pearson's test and the
    likelihood-ratio test reject it. With equal weights, Pearson's alone would give Wilson's.

    Both tests need the maximum-likelihood counts under the value tested. By Lagrange's method those
    lie on one path, whose parameter t is 0 at the sample. The hits are the other rows:

        expected errors = errors / (1 − r + r·exp(−t)),  r = the kind's weight / the largest weight

    `hits` has the shape (classes,), and `errors` (kinds, classes). With no rows it is 0 to 1.
    """
    observed = np.concatenate([hits[None] + _TINY, errors + _TRACE])[:, None]
    rows, weights = observed.sum(axis=0), weights[:, None, None]
    relative = weights / weights.max()

    def expected(t: Array) -> Array:
        wrong = observed[1:] / (1 - relative + relative * np.exp(-t))
        return np.concatenate([np.maximum(rows - wrong.sum(axis=0), _TINY)[None], wrong])

    # Bisect for both ends at once: more errors give the lower end, and fewer the upper.
    kept = np.zeros((2, len(hits)))
    rejected = kept + np.array([[_FURTHEST], [-_FURTHEST]])
    for _ in range(_HALVINGS):
        counts = expected(t := (kept + rejected) / 2)
        pearson = ((observed - counts) ** 2 / counts).sum(axis=0)
        likelihood_ratio = 2 * (observed * np.log(observed / counts)).sum(axis=0)
        fits = (np.minimum(pearson, likelihood_ratio) <= z * z) & (counts[0] > _TINY)
        kept, rejected = np.where(fits, t, kept), np.where(fits, rejected, t)
    counts = expected(rejected)
    low, high = counts[0] / (counts[0] + (weights * counts[1:]).sum(axis=0))
    return np.where(hits > 0, low, 0.0), np.where(errors.any(axis=0), high, 1.0)
