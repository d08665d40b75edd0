"""Intervals for averages, from random reweightings of the confusion matrix's cells.

A plain bootstrap never shows an error that the sample lacks, so it is too sure of rare classes.
Here the worse end comes from Dirichlet draws with a fraction of an error added to each class, and
the better end from draws with a fraction of a hit. For one proportion, with a whole row added,
that is exactly the Clopper–Pearson interval.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from msgspec import structs

from mlpaudit.counts.class_counts import Array, ClassCounts, Mask
from mlpaudit.counts.confusion import Confusion
from mlpaudit.measures.averaging import Evaluation, evaluate
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure
from mlpaudit.statistics.proportions import Ends

MOST_CELLS = 1_000
MOST_CLASSES_DRAWN = 50
MOST_DRAWS = 5_000

WITH_ERRORS, WITH_HITS, PLAIN = range(3)


def can_draw(cells: int, classes: int, confidence: float) -> bool:
    """Whether drawing is quick enough. Beyond this the jackknife takes over."""
    return (
        cells <= MOST_CELLS
        and classes <= MOST_CLASSES_DRAWN
        and draws_for(confidence) <= MOST_DRAWS
    )


def draws_for(confidence: float) -> int:
    """Enough draws to leave 25 beyond each end."""
    return max(1000, round(50 / (1 - confidence)))


def weighs_classes_alike(measure: Measure) -> bool:
    return measure.scope == "macro" or bool(measure.of)


def directions(measure: Measure) -> tuple[int, int]:
    """The draws that lower a measure, and those that raise it."""
    higher = measure.spec.better == "higher"
    return (WITH_ERRORS, WITH_HITS) if higher else (WITH_HITS, WITH_ERRORS)


def pseudo_rows(measure: Measure, counts: ClassCounts, options: Options) -> Array:
    """The part of a row added to each class: 1/√m where classes weigh alike, else 1 row in all."""
    if measure.scope == "class":
        return np.ones(len(counts.tp))
    present = counts.averaged(options.classes) & (counts.support + counts.fp > 0)
    classes = max(int(present.sum()), 1)
    return np.asarray(present / (np.sqrt(classes) if weighs_classes_alike(measure) else classes))


def drawn_intervals(
    measures: Iterable[Measure],
    confusion: Confusion,
    options: Options,
    confidence: float,
    seed: int,
) -> dict[str, tuple[float, float]]:
    """An interval for each measure, all from the same draws."""
    generator = np.random.default_rng(seed)
    observed = confusion.class_counts()
    draws = draws_for(confidence)
    weights = cell_draws(confusion.amounts, draws, generator)
    drawn = counts_of(confusion.true, confusion.pred, weights, len(confusion.labels))
    leant: dict[bool, ClassCounts] = {}
    found = {}
    for measure in measures:
        if (alike := weighs_classes_alike(measure)) not in leant:
            pseudo = pseudo_rows(measure, observed, options)
            leant[alike] = leaning(drawn, *added_rows(pseudo, draws, seed))
        lows, highs = values_of(measure, leant[alike], observed, options)
        lower, higher = directions(measure)
        least, most = extremes(evaluate(measure, observed, options), options)
        ends = central(lows[lower], highs[higher], confidence)
        found[measure.id] = widened(ends, (least, most), lows[PLAIN].mean() - least)
    return found


def widened(ends: tuple[float, float], sample: Ends, bias: float) -> tuple[float, float]:
    """Ends that hold the sample's own value, and allow for a measure that runs high or low.

    The draws stray from the sample as the sample does from the truth, so a bias counts twice.
    """
    return (
        float(min(ends[0] - 2 * max(bias, 0), float(sample[0]))),
        float(max(ends[1] - 2 * min(bias, 0), float(sample[1]))),
    )


def cell_draws(amounts: Array, draws: int, generator: np.random.Generator) -> Array:
    """(cells, draws) of weights whose shares follow the Dirichlet law of these counts."""
    return generator.standard_gamma(amounts.astype(float)[:, None], (len(amounts), draws))


def counts_of(true: Array, pred: Array, weights: Array, classes: int) -> ClassCounts:
    """Each draw's counts. Draws lie side by side in memory, which makes sums over classes fast."""
    tp, fp, fn = np.zeros((3, classes + 1, weights.shape[1]))  # NO_CLASS falls in the extra row
    for actual, answer, weight in zip(true.tolist(), pred.tolist(), weights, strict=True):
        if actual == answer:
            tp[actual] += weight
        else:
            fn[actual] += weight
            fp[answer] += weight
    return _completed(tp[:-1].T, fp[:-1].T, fn[:-1].T)


def _completed(tp: Array, fp: Array, fn: Array) -> ClassCounts:
    """Counts of single-label rows, whose true negatives are all the other rows."""
    support = tp + fn
    return ClassCounts(tp, fp, fn, np.maximum(support.sum(-1, keepdims=True) - support - fp, 0))


def values_of(
    measure: Measure, drawn: ClassCounts, observed: ClassCounts, options: Options
) -> tuple[Array, Array]:
    """The least and the most that a measure is in each draw.

    The classes averaged, and those that are 0/0, stay as in the sample.
    """
    gaps = evaluate(measure, observed, options).gaps
    if gaps.any():
        drawn = _keeping(gaps, observed, drawn)
    drawn = replace(drawn, declared=observed.averaged(options.classes))
    return extremes(evaluate(measure, drawn, as_declared(options)), options)


def _keeping(classes: Mask, observed: ClassCounts, other: ClassCounts) -> ClassCounts:
    """`other`, except that the given classes keep their observed counts."""
    pairs = ((getattr(observed, x), getattr(other, x)) for x in ("tp", "fp", "fn", "tn"))
    return ClassCounts(*(np.where(classes, own, new) for own, new in pairs))


def as_declared(options: Options) -> Options:
    """The options under which counts are averaged over their `declared` mask."""
    return structs.replace(options, classes="declared")


def extremes(evaluation: Evaluation, options: Options) -> tuple[Array, Array]:
    """A 0/0 spans its whole range, unless the convention has settled it."""
    settled = evaluation.defined & (options.undefined != "strict")
    return (
        np.where(settled, evaluation.value, evaluation.low),
        np.where(settled, evaluation.value, evaluation.high),
    )


def central(lows: Array, highs: Array, confidence: float) -> tuple[float, float]:
    """The lower quantile of one set of draws, and the upper quantile of another."""
    beyond = max(round(len(lows) * (1 - confidence) / 2) - 1, 0)
    return float(np.partition(lows, beyond)[beyond]), float(-np.partition(-highs, beyond)[beyond])


def added_rows(pseudo: Array, draws: int, seed: int) -> Ends:
    """(classes, draws) of added rows by true class, and by the class that they land on as errors.

    In each draw, errors land a random number of places along.
    """
    generator = np.random.default_rng([seed, 1])  # a stream apart from that of the cells
    extra = cell_draws(pseudo, draws, generator)
    classes, landed = np.flatnonzero(pseudo), np.zeros_like(extra)
    if len(classes) > 1:
        steps = generator.integers(1, len(classes), draws)
        source = classes[(np.arange(len(classes))[:, None] + steps) % len(classes)]
        landed[classes] = np.take_along_axis(extra, source, axis=0)
    return extra, landed


def leaning(drawn: ClassCounts, extra: Array, landed: Array) -> ClassCounts:
    """(3, draws, classes): the draws WITH_ERRORS, WITH_HITS and PLAIN."""
    tp, fp, fn = drawn.tp.T, drawn.fp.T, drawn.fn.T
    sides = (tp, tp + extra, tp), (fp + landed, fp, fp), (fn + extra, fn, fn)
    return _completed(*(np.moveaxis(np.stack(side, axis=1), 0, -1) for side in sides))
