"""Intervals for averages, MCC and kappa from a Bayesian bootstrap of the confusion matrix.

Each draw reweights the nonzero cells with Dirichlet weights. A plain bootstrap never shows an error
that the sample lacks, so it is too sure of rare classes. Here the worse end comes from draws with a
pseudo-count of errors added to each class, and the better end from draws with a pseudo-count of
hits. For one proportion and a pseudo-count of 1, that is exactly the Clopper–Pearson interval.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from mlpaudit.counts.class_counts import Array, ClassCounts, Mask
from mlpaudit.counts.confusion import Confusion
from mlpaudit.measures.averaging import Evaluation, evaluate, finite
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure
from mlpaudit.statistics.proportions import Ends, IntervalsById

MOST_CELLS = 1_000
MOST_SHARED_CELLS = 10_000
"""The limit where many models share the draws, each of which brings MOST_CELLS of its own."""
MOST_CLASSES_DRAWN = 50
MOST_DRAWS = 5_000

WITH_ERRORS, WITH_HITS, PLAIN = range(3)
"""The three variants of each draw: indices into the first axis of `with_pseudo_rows`."""


class Drawn(NamedTuple):
    """One model's value of a measure in each draw, and in the sample."""

    lows: Array
    """The draws that give the lower end of an interval."""
    highs: Array
    least: float
    """With `most`, the `extremes` in the sample."""
    most: float
    bias: float

    @classmethod
    def of(cls, measure: Measure, values: Ends, sample: Ends) -> "Drawn":
        """`values` are the `extremes` of the three variants of each draw."""
        lower, higher = variants_for_ends(measure)
        bias = bias_of(measure, values[0][PLAIN], sample[0])
        least, most = map(float, sample)
        return cls(values[0][lower].copy(), values[1][higher].copy(), least, most, bias)

    def minus(self, other: "Drawn") -> "Drawn":
        """The difference from another model, which was scored on the same draws."""
        draws = self.lows - other.highs, self.highs - other.lows
        sample = self.least - other.most, self.most - other.least
        return Drawn(*draws, *sample, self.bias - other.bias)

    def interval(self, confidence: float) -> tuple[float, float]:
        """A percentile interval, widened to correct for bias and to contain the observed value.

        The draws are biased from the sample as the sample is from the truth, so they lie 2 × bias
        from the truth. Only the end towards the truth moves.
        """
        low, high = percentile_interval(self.lows, self.highs, confidence)
        return (
            min(low - 2 * max(self.bias, 0), self.least),
            max(high - 2 * min(self.bias, 0), self.most),
        )


def can_bootstrap(cells: int, classes: int, confidence: float, models: int = 1) -> bool:
    """Whether drawing is quick enough. Beyond this the jackknife takes over."""
    return (
        cells <= min(MOST_CELLS * max(models - 1, 1), MOST_SHARED_CELLS)
        and classes <= MOST_CLASSES_DRAWN
        and draws_for(confidence) <= MOST_DRAWS
    )


def draws_for(confidence: float) -> int:
    """Enough draws to leave at least 25 in each tail, and no fewer than 1,000."""
    return max(1000, round(50 / (1 - confidence)))


def weighs_classes_alike(measure: Measure) -> bool:
    """Whether a rare class counts as much as a common one, as in macro averages and their F."""
    return measure.scope == "macro" or bool(measure.of)


def variants_for_ends(measure: Measure) -> tuple[int, int]:
    """The variants of the draws that give the lower end of a measure, and its upper end."""
    higher = measure.spec.better == "higher"
    return (WITH_ERRORS, WITH_HITS) if higher else (WITH_HITS, WITH_ERRORS)


def pseudo_counts(measure: Measure, counts: ClassCounts, options: Options) -> Array:
    """Each class's pseudo-count: the fraction of a row that is added to it.

    Among m classes it is 1/√m for a macro average, as m independent standard errors add up to √m
    times one. For other overall measures it is 1/m, one row in all. It is 1 for a per-class
    measure, and for a mean of unbounded ratios, such as odds ratios, which one class can dominate.
    """
    if measure.scope == "class":
        return np.ones(len(counts.tp))
    present = counts.averaged(options.classes) & (counts.support + counts.fp > 0)
    if counts.unearned is not None:  # a refusal must not become a true class
        present = present & (counts.support > 0)
    if measure.scope in ("macro", "weighted") and np.isinf(measure.spec.range[1]):
        return np.asarray(present * 1.0)
    classes = max(int(present.sum()), 1)
    return np.asarray(present / (np.sqrt(classes) if weighs_classes_alike(measure) else classes))


def bootstrap_intervals(
    measures: Sequence[Measure],
    confusion: Confusion,
    options: Options,
    confidence: float,
    seed: int,
) -> IntervalsById:
    """An interval for each measure, all from the same draws."""
    if not measures:
        return {}
    generator = np.random.default_rng(seed)
    observed = confusion.class_counts()
    draws = draws_for(confidence)
    weights = cell_draws(confusion.amounts, draws, generator)
    drawn = counts_of(
        confusion.true, confusion.pred, weights, len(confusion.labels), confusion.is_answer
    )
    variants: dict[bytes, ClassCounts] = {}
    found = {}
    for measure in measures:
        pseudo = pseudo_counts(measure, observed, options)
        if (key := pseudo.tobytes()) not in variants:
            variants[key] = with_pseudo_rows(drawn, *draw_pseudo_rows(pseudo, draws, seed))
        sample = evaluate(measure, observed, options)
        values = values_of(measure, variants[key], observed, options, sample)
        scored = Drawn.of(measure, values, extremes(sample, options))
        found[measure.id] = scored.interval(confidence)
    return found


def bias_of(measure: Measure, draws: Array, observed: Array) -> float:
    """The draws' mean less the observed value, or 0 for a ratio whose mean may be infinite."""
    return float(draws.sum() / draws.size - observed) if finite(measure.spec.range) else 0.0


def cell_draws(amounts: Array, draws: int, generator: np.random.Generator) -> Array:
    """Gamma weights, of shape (cells, draws). Normalised, each column is Dirichlet(amounts)."""
    return generator.standard_gamma(amounts.astype(float)[:, None], (len(amounts), draws))


def own_cells(true: Array, pred: Array, weights: Array) -> tuple[Array, Array, Array]:
    """One model's distinct cells, with the sum of the weights of those that other models split."""
    order = np.lexsort((pred, true))
    true, pred = true[order], pred[order]
    starts = np.flatnonzero(np.append(True, (np.diff(true) != 0) | (np.diff(pred) != 0)))
    sums = [weights[cells].sum(axis=0) for cells in np.split(order, starts[1:])]
    return true[starts], pred[starts], np.array(sums)


def counts_of(
    true: Array, pred: Array, weights: Array, classes: int, is_answer: Mask | None = None
) -> ClassCounts:
    """Each draw's per-class counts, laid out in memory so that sums over classes are fast.

    `is_answer` is that of the cells' `Confusion`, where any row may be unanswered.
    """
    tp, fp, fn = np.zeros((3, classes + 1, weights.shape[1]))  # NO_CLASS falls in the extra row
    for actual, answer, weight in zip(true.tolist(), pred.tolist(), weights, strict=True):
        if actual == answer:
            tp[actual] += weight
        else:
            fn[actual] += weight
            fp[answer] += weight
    counts = _with_true_negatives(tp[:-1].T, fp[:-1].T, fn[:-1].T)
    if is_answer is None or not (unanswered := ~is_answer[pred]).any():
        return counts
    own = np.zeros((classes, weights.shape[1]))
    np.add.at(own, true[unanswered], weights[unanswered])
    return counts.with_unanswered(own.T, is_answer[:-1])


def _with_true_negatives(tp: Array, fp: Array, fn: Array) -> ClassCounts:
    """Counts of single-label rows, whose true negatives are all the other rows."""
    support = tp + fn
    tn = support.sum(-1, keepdims=True) - support
    tn -= fp
    return ClassCounts(tp, fp, fn, np.maximum(tn, 0, out=tn))


def values_of(
    measure: Measure,
    drawn: ClassCounts,
    observed: ClassCounts,
    options: Options,
    sample: Evaluation | None = None,
) -> tuple[Array, Array]:
    """The measure's `extremes` in each draw. `sample` is its evaluation on `observed`, if known.

    Every draw averages over the same classes as the sample. A class that is 0/0 in the sample keeps
    its observed counts, so that a pseudo-row cannot make it defined.
    """
    if (gaps := (sample or evaluate(measure, observed, options)).gaps).any():
        pairs = ((getattr(observed, x), getattr(drawn, x)) for x in ("tp", "fp", "fn", "tn"))
        tp, fp, fn, tn = (np.where(gaps, *pair) for pair in pairs)
        unearned = None
        if observed.unearned is not None and drawn.unearned is not None:
            unearned = np.where(gaps, observed.unearned, drawn.unearned)
        drawn = ClassCounts(tp, fp, fn, tn, unearned=unearned)
    drawn = replace(drawn, declared=observed.averaged(options.classes))
    return extremes(evaluate(measure, drawn, as_declared(options)), options)


def as_declared(options: Options) -> Options:
    """The options under which counts are averaged over their `declared` mask."""
    return structs.replace(options, classes="declared")


def extremes(evaluation: Evaluation, options: Options) -> tuple[Array, Array]:
    """The lowest and the highest that a value can be. They differ only with an unresolved 0/0."""
    if options.undefined == "strict":
        return evaluation.low, evaluation.high
    return (
        np.where(evaluation.defined, evaluation.value, evaluation.low),
        np.where(evaluation.defined, evaluation.value, evaluation.high),
    )


def percentile_interval(lows: Array, highs: Array, confidence: float) -> tuple[float, float]:
    """A percentile interval, with its lower end from `lows` and its upper end from `highs`."""
    tail = max(round(len(lows) * (1 - confidence) / 2) - 1, 0)
    return float(np.partition(lows, tail)[tail]), float(-np.partition(-highs, tail)[tail])


def draw_pseudo_rows(pseudo: Array, draws: int, seed: int) -> Ends:
    """Random weights for the pseudo-rows, as two arrays of shape (classes, draws).

    The first is by true class. The second is by the class that is predicted when those rows count
    as errors: in each draw, a random cyclic shift sends every class's errors to another class.
    """
    generator = np.random.default_rng([seed, 1])  # a stream apart from that of the cells
    extra = cell_draws(pseudo, draws, generator)
    classes, as_predicted = np.flatnonzero(pseudo), np.zeros_like(extra)
    if len(classes) > 1:
        steps = generator.integers(1, len(classes), draws)
        source = classes[(np.arange(len(classes))[:, None] + steps) % len(classes)]
        as_predicted[classes] = np.take_along_axis(extra, source, axis=0)
    return extra, as_predicted


def with_pseudo_rows(drawn: ClassCounts, extra: Array, as_predicted: Array) -> ClassCounts:
    """Counts of shape (3, draws, classes): the variants WITH_ERRORS, WITH_HITS and PLAIN."""
    tp, fp, fn = drawn.tp.T, drawn.fp.T, drawn.fn.T
    sides = (tp, tp + extra, tp), (fp + as_predicted, fp, fp), (fn + extra, fn, fn)
    counts = _with_true_negatives(*(np.moveaxis(np.stack(side, axis=1), 0, -1) for side in sides))
    if drawn.unearned is None:
        return counts
    return replace(counts, unearned=np.minimum(drawn.unearned, counts.tn))
