"""Intervals for averages over very many classes, from what one row does to a measure.

Taking a row away changes only its true and its predicted class (and everyone's true negatives), so
the jackknife's variance and bias come from a few evaluations of the formula. As with the draws,
each class is also allowed one row of a sort that the sample may lack.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlpaudit.counts.cells import summed
from mlpaudit.counts.class_counts import Array, ClassCounts
from mlpaudit.counts.confusion import Confusion
from mlpaudit.measures.averaging import evaluate
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.statistics.dirichlet import extremes, weighs_classes_alike
from mlpaudit.statistics.equal_classes import Kinds
from mlpaudit.statistics.proportions import normal_quantile

_STEP = 1e-6


class Pull(NamedTuple):
    """What one row adds to a measure, by kind of class. An error is a miss plus a false alarm."""

    hit: Array
    miss: Array
    alarm: Array
    """Its last place is for a missing prediction."""

    def on(self, true: Array, pred: Array, right: Array) -> Array:
        """The pull of a row in each of these cells, whose classes are given as kinds."""
        return np.where(right, self.hit[true], self.miss[true] + self.alarm[pred])


@dataclass(frozen=True)
class Influence:
    """How the rows move one measure."""

    present: Pull
    """Of a row that is in the sample."""
    further: Pull
    """Of one more row."""
    bias: float = 0.0

    def further_rows(self) -> tuple[Array, Array]:
        """The size of the change from one more error, and from one more hit, by kind."""
        return abs(self.further.miss + self.further.alarm[:-1]), abs(self.further.hit)


def jackknife_intervals(
    measures: Iterable[Measure],
    confusion: Confusion,
    kinds: Kinds,
    options: Options,
    confidence: float,
) -> dict[str, tuple[float, float]]:
    """An interval for each measure whose influence is known."""
    counts = confusion.class_counts()
    wrong = confusion.true != confusion.pred
    true, pred, errors = summed(
        kinds.of_class[confusion.true[wrong]],
        kinds.of_answer(confusion.pred[wrong]),
        confusion.amounts[wrong].astype(float),
        len(kinds.sizes),
    )
    found = {}
    for measure in measures:
        if (moved := influence(measure, counts, kinds, options)) is None:
            continue
        hit, miss, alarm = moved.present
        variance = (kinds.sizes * kinds.counts.tp * hit**2).sum()
        variance += (errors * (miss[true] + alarm[pred]) ** 2).sum()
        worse, better = (
            reach(variance, *further_spread(measure, change, kinds), confidence)
            for change in moved.further_rows()
        )
        down, up = (worse, better) if measure.spec.better == "higher" else (better, worse)
        low, high = extremes(evaluate(measure, counts, options), options)
        found[measure.id] = (
            float(low) - down - max(moved.bias, 0),
            float(high) + up + max(-moved.bias, 0),
        )
    return found


def further_spread(measure: Measure, change: Array, kinds: Kinds) -> tuple[float, float]:
    """The variance from one more row (in each class, where they weigh alike), and its most."""
    classes = kinds.sizes * (kinds.averaged & (kinds.counts.support + kinds.counts.fp > 0))
    rows = classes if weighs_classes_alike(measure) else classes / max(classes.sum(), 1)
    return float((rows * change**2).sum()), float(change[classes > 0].max(initial=0))


def reach(variance: float, further: float, largest: float, confidence: float) -> float:
    """How far an end lies from the value. With no variance it is near Wilson's, z² rows."""
    z = normal_quantile(confidence)
    return float(z * np.sqrt(variance + further) + z * z / 2 * largest)


def influence(
    measure: Measure, counts: ClassCounts, kinds: Kinds, options: Options
) -> Influence | None:
    """None for a measure of all classes at once, other than those worked out here."""
    if measure.of:
        return _of_parts(measure, counts, kinds, options)
    if measure.scope == "overall":
        return _of_overall(measure, counts, kinds, options)
    if measure.scope == "micro":
        less, more, _, _ = _steps(measure, counts.pooled(counts.averaged(options.classes)), options)
        return Influence(_pull(less * kinds.averaged, kinds), _pull(more * kinds.averaged, kinds))
    return _of_mean(measure, kinds, options)


def _steps(measure: Measure, c: ClassCounts, options: Options) -> tuple[Array, ...]:
    """What the last and the next tp, fp, fn and tn add to the formula; its value; where defined.

    The last step is NaN where the formula is 0/0 without that row.
    """
    own = np.stack([c.tp, c.fp, c.fn, c.tn])
    moves = np.concatenate([-np.eye(4), np.eye(4), np.zeros((1, 4))], axis=0).T[..., None]
    parameters = {name: getattr(options, name) for name in measure.parameters}
    moved = ClassCounts(*np.maximum(own[:, None] + moves, 0))
    values, defined = measure.formula(moved, **parameters).divide(exact=False)
    less = np.where(defined[:4], values[8] - values[:4], np.nan)
    return (
        np.where(defined[8], less, 0),
        (values[4:8] - values[8]) * defined[8],
        values[8],
        defined[8],
    )


def _of_mean(measure: Measure, kinds: Kinds, options: Options) -> Influence:
    c = kinds.counts
    less, more, value, defined = _steps(measure, c, options)
    weights = kinds.averaged * (c.support if measure.scope == "weighted" else 1.0)
    if options.undefined == "skip":
        weights = weights * defined
    total = (weights * kinds.sizes).sum() or 1
    # In a weighted average, a true row also adds one to the weight of its class.
    heavier = np.outer([1, 0, 1, 0], (weights > 0) & (measure.scope == "weighted"))
    towards = heavier * (value - (value * weights * kinds.sizes).sum() / total)
    own = np.stack([c.tp, c.fp, c.fn, c.tn]) * kinds.sizes
    bias = -(np.nan_to_num(less) * (weights - heavier) * own).sum() / total
    # A class's only row is measured from the middle of the range: the most variance possible.
    less = np.where(np.isnan(less), value - np.mean(measure.spec.range), less)
    return Influence(
        _pull((less * (weights - heavier) + towards) / total, kinds),
        _pull((more * (weights + heavier) + towards) / total, kinds),
        float(bias),
    )


def _pull(steps: Array, kinds: Kinds) -> Pull:
    """From the steps in tp, fp, fn and tn. A row is a true negative of every other class."""
    tp, fp, fn, tn = np.nan_to_num(steps, nan=0.5)
    everyone = (tn * kinds.sizes).sum()
    return Pull(tp - tn + everyone, fn - tn + everyone, np.append(fp - tn, 0))


def _of_parts(
    measure: Measure, counts: ClassCounts, kinds: Kinds, options: Options
) -> Influence | None:
    """The chain rule, for a function of other measures."""
    parts = [registry()[name] for name in measure.of]
    moved = [found for part in parts if (found := influence(part, counts, kinds, options))]
    if len(moved) < len(parts):
        return None
    point = np.array([evaluate(part, counts, options).value for part in parts])
    nudged = point[:, None] + _STEP * (1 + np.eye(len(parts), len(parts) + 1))
    parameters = {name: getattr(options, name) for name in measure.parameters}
    values, _ = measure.formula(*nudged, **parameters).divide(exact=False)
    slopes = (values[:-1] - values[-1]) / _STEP

    def chained(pulls: Iterable[Pull]) -> Pull:
        return Pull(*(slopes @ np.stack(same) for same in zip(*pulls, strict=True)))

    return Influence(
        chained(part.present for part in moved),
        chained(part.further for part in moved),
        float(slopes @ [part.bias for part in moved]),
    )


def _of_overall(
    measure: Measure, counts: ClassCounts, kinds: Kinds, options: Options
) -> Influence | None:
    """Derivatives in the shares of rows that are right, truly in a class, and predicted as one."""
    point = evaluate(measure, counts, options)
    if point.low != point.high:
        return None
    value, rows = float(point.value), counts.support.sum()
    true = np.append(kinds.counts.support, 0) / rows
    predicted = np.append(kinds.counts.predicted, counts.unanswered) / rows
    sizes = np.append(kinds.sizes, 1)
    if measure.id in ("accuracy", "error_rate"):
        right, by_true, by_pred = 1.0 if measure.id == "accuracy" else -1.0, 0 * true, 0 * true
    elif measure.id == "kappa":
        right = 1 / (sizes * true * (1 - predicted)).sum()
        by_true, by_pred = right * (value - 1) * predicted, right * (value - 1) * true
    elif measure.id == "mcc":
        true_spread, predicted_spread = ((sizes * x * (1 - x)).sum() for x in (true, predicted))
        right = 1 / np.sqrt(true_spread * predicted_spread)
        by_true = value * true / true_spread - right * predicted
        by_pred = value * predicted / predicted_spread - right * true
    else:
        return None
    mean = right * counts.tp.sum() / rows + (sizes * (true * by_true + predicted * by_pred)).sum()
    miss, alarm = (by_true[:-1] - mean) / rows, by_pred / rows
    pull = Pull(miss + alarm[:-1] + right / rows, miss, alarm)
    return Influence(pull, pull)
