"""From a formula to a value: averages, conventions for undefined classes, and bounds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import isfinite, isinf
from typing import Any

import numpy as np

from mlpaudit.counts.class_counts import Array, ClassCounts, Mask
from mlpaudit.measures.options import FNeeds, Options
from mlpaudit.measures.ratio import Ratio, all_true
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.measures.traits import reads_true_negatives

FILLS = {"zero": 0, "one": 1}
"""The number that stands in for 0/0, under the rules that give it one."""

_HAS_F: dict[FNeeds, Callable[[ClassCounts], Array]] = {
    "precision-and-recall": lambda c: (c.support > 0) & (c.predicted > 0),
    "hits": lambda c: c.tp > 0,
}
"""The classes that have an F-score, under each rule that is stricter than F's own formula."""


@dataclass(frozen=True)
class Evaluation:
    """Arrays in the batch's shape, with a last axis of classes for a per-class measure."""

    value: Array
    """Meaningless where not `defined`."""
    defined: Mask
    low: Array
    high: Array
    """`low` and `high` are the value with every 0/0 at either end of its range."""
    gaps: Mask
    """The classes whose 0/0 enters the value, whatever the convention made of it."""


def evaluate(
    measure: Measure, counts: ClassCounts, options: Options, part: Any = None
) -> Evaluation:
    """Apply a measure to the counts, or to `part` if the measure reads cells, scores or sets."""
    if measure.of:
        return _combine(measure, counts, options)
    part = counts_for(measure, counts) if part is None else part
    parameters = _parameters(measure, options, counts.exact)
    if measure.scope == "micro":
        part = part.pooled(_averaged(counts, options))
    elif measure.scope == "samples":
        part, rows = part.row_counts(exact=counts.exact)
    ratio = measure.formula(part, **parameters)
    value, defined = ratio.divide(exact=counts.exact)
    if measure.scope == "samples":
        mean = _mean(measure, value, defined, rows, options)
        return replace(mean, gaps=np.zeros(counts.tp.shape, dtype=bool))
    if options.f_needs in _HAS_F and is_f_by_class(measure):
        defined = defined & _HAS_F[options.f_needs](counts)
        value = np.where(defined, value, 0)
    found = _over_classes(measure, value, defined, counts, options)
    if options.undefined not in FILLS or not any(map(isinf, measure.spec.range)):
        return found
    # A number may stand in for 0/0, but not for x/0, which is infinite.
    infinite = ~defined & (np.asarray(ratio.top) != 0)
    if measure.scope == "micro":
        infinite = infinite[..., 0]
    elif measure.scope in ("macro", "weighted"):
        infinite = (infinite & found.gaps).any(-1)
    return replace(found, defined=np.asarray(found.defined & ~infinite))


def counts_for(measure: Measure, counts: ClassCounts) -> ClassCounts:
    """The counts that a measure's formula is given, in which no unanswered row is a true negative.

    Such a row raises no alarm, so precision and F see it only as a miss of its own class. But it is
    not cleared either, so specificity and every other formula that reads tn see it as an error.
    """
    if counts.unearned is None or measure.reads != "counts" or measure.of:
        return counts
    if measure.scope == "overall":
        return counts.unanswered_as_other_class()
    return counts.unanswered_as_errors() if reads_true_negatives(measure) else counts


def _over_classes(
    measure: Measure, value: Array, defined: Mask, counts: ClassCounts, options: Options
) -> Evaluation:
    if measure.scope == "class":
        return _single(measure, value, defined, ~defined, options)
    if measure.scope in ("micro", "overall"):
        batch, no_gaps = counts.tp.shape[:-1], np.zeros(counts.tp.shape, dtype=bool)
        return _single(measure, value.reshape(batch), defined.reshape(batch), no_gaps, options)
    weights = _averaged(counts, options).astype(int if counts.exact else float)
    if measure.scope == "weighted":
        weights = weights * counts.support
    return _mean(measure, value, defined, weights, options)


def _averaged(counts: ClassCounts, options: Options) -> Mask:
    """The averaged classes: a single row, where the whole batch is a broadcast of that row."""
    mask = counts.averaged(options.classes)
    batch_strides = mask.strides[:-1]
    return mask if any(batch_strides) or not mask.size else mask[(0,) * len(batch_strides)]


def is_f_by_class(measure: Measure) -> bool:
    """Whether the measure is a class's F-score or a mean of those, to which `f_needs` applies."""
    return measure.family == "fscore" and measure.scope not in ("micro", "samples")


def finite(ends: Sequence[float]) -> tuple[float, float] | None:
    """Bounds or an interval, or None if an end is infinite, which JSON cannot hold."""
    low, high = ends
    return (low, high) if isfinite(low) and isfinite(high) else None


def _parameters(measure: Measure, options: Options, exact: bool) -> dict[str, Any]:
    values = {name: getattr(options, name) for name in measure.parameters}
    return {
        name: Fraction(str(value)) if exact and isinstance(value, float) else value
        for name, value in values.items()
    }


def _ends(measure: Measure) -> list[float]:
    """The range, in integers where it can be, so that exact values stay exact."""
    return [int(end) if end.is_integer() else end for end in measure.spec.range]


def _bounds(measure: Measure, value: Array, defined: Mask) -> list[Array]:
    """The value with each 0/0 at the low end of the range, and then at the high end."""
    if all_true(defined):
        return [value, value]
    return [np.where(defined, value, end) for end in _ends(measure)]


def _single(
    measure: Measure, value: Array, defined: Mask, gaps: Mask, options: Options
) -> Evaluation:
    low, high = _bounds(measure, value, defined)
    if options.undefined in FILLS and not all_true(defined):
        value, defined = np.where(defined, value, FILLS[options.undefined]), np.ones_like(defined)
    return Evaluation(value, defined, low, high, gaps)


def _mean(
    measure: Measure, value: Array, defined: Mask, weights: Array, options: Options
) -> Evaluation:
    exact = value.dtype == object
    weights = weights.astype(object) if exact else weights
    gaps = ~defined if all_true(defined) else ~defined & (weights > 0)
    known = (value * weights).sum(-1)
    if not np.count_nonzero(gaps):  # the usual case, in which all conventions and both bounds agree
        mean, any_class = Ratio(known, weights.sum(-1)).divide(exact=exact)
        low, high = _bounds(measure, mean, any_class)
        return Evaluation(mean, any_class, low, high, gaps)
    known_weight, gap_weight = (weights * defined).sum(-1), (weights * gaps).sum(-1)
    has_gap = gaps.any(-1)

    def filled(fill: float) -> tuple[Array, Mask]:
        return Ratio(known + fill * gap_weight, known_weight + gap_weight).divide(exact=exact)

    def bound(end: float) -> Array:
        """The mean with every 0/0 at one end of the range. One infinite value makes it infinite."""
        mean, any_class = filled(0 if isinf(end) else end)
        return np.where(any_class & ~(has_gap & isinf(end)), mean, end)

    low, high = map(bound, _ends(measure))
    if options.undefined in FILLS:
        mean, is_defined = filled(FILLS[options.undefined])
    else:
        mean, is_defined = Ratio(known, known_weight).divide(exact=exact)
    if options.undefined == "strict":
        is_defined = np.asarray(is_defined & ~has_gap)
    return Evaluation(mean, is_defined, low, high, gaps)


def _combine(measure: Measure, counts: ClassCounts, options: Options) -> Evaluation:
    """A measure made from others, such as the F of macro precision and macro recall.

    The formula rises with each part, so applying it to the parts' bounds gives the measure's.
    """
    parts = [evaluate(registry()[name], counts, options) for name in measure.of]
    parameters = _parameters(measure, options, counts.exact)

    def applied(field: str) -> Array:
        ratio = measure.formula(*(getattr(part, field) for part in parts), **parameters)
        return ratio.divide(exact=counts.exact)[0]

    return Evaluation(
        applied("value"),
        np.asarray(np.logical_and.reduce([part.defined for part in parts])),
        applied("low"),
        applied("high"),
        np.logical_or.reduce([part.gaps for part in parts]),
    )
