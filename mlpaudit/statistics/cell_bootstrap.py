"""Intervals for the measures that read a confusion matrix's cells, such as weighted kappa.

This is the Bayesian bootstrap of `dirichlet`, with the formula applied to the reweighted cells
themselves. One pseudo-row is shared among the classes: as errors for the worse end of the interval,
and as hits for the better end.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlpaudit.counts.class_counts import Array, ClassCounts
from mlpaudit.counts.matrix_cells import MatrixCells
from mlpaudit.measures.averaging import evaluate
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure
from mlpaudit.statistics import dirichlet

MOST_CELL_WEIGHTS = 20_000_000
"""The limit on draws times cells, beyond which there is no interval."""
UNASKED_SHARE = {1: 1 / 100, 2: 1 / 20}
"""The share of it for a secondary measure that nobody named, by the number of models: every report
pays for such a measure, and few read it. Two models have more cells for the same classes."""

_MOST_BATCHES = 8


def cell_interval(
    measure: Measure,
    models: list[MatrixCells],
    options: Options,
    confidence: float,
    seed: int,
    *,
    asked: bool = False,
) -> tuple[float, float] | None:
    """An interval for one model's value, or for the second's minus the first's.

    Two models must list the same rows: their cells differ only in `pred`.
    """
    draws = dirichlet.draws_for(confidence)
    limit = MOST_CELL_WEIGHTS * (
        UNASKED_SHARE[len(models)] if measure.secondary and not asked else 1
    )
    if draws * (len(models[0].true) + models[0].classes) > limit:
        return None
    batches = _draws(measure, models, options, draws, np.random.default_rng(seed))
    drawn = np.concatenate(list(batches), axis=-1)
    observed = np.array([cell_extremes(measure, cells, options) for cells in models])
    if len(models) == 1:  # its value is its difference from a model that always scores 0
        drawn, observed = (np.concatenate([np.zeros_like(x), x]) for x in (drawn, observed))
    (a_low, a_high), (b_low, b_high) = drawn
    least, most = observed[1] - observed[0, ::-1]
    lower, higher = dirichlet.variants_for_ends(measure)
    ends = dirichlet.percentile_interval(
        b_low[lower] - a_high[higher], b_high[higher] - a_low[lower], confidence
    )
    bias = (b_low[dirichlet.PLAIN] - a_high[dirichlet.PLAIN]).mean() - least
    return dirichlet.widened(ends, (least, most), bias)


def _draws(
    measure: Measure,
    models: list[MatrixCells],
    options: Options,
    draws: int,
    generator: np.random.Generator,
) -> Iterator[Array]:
    """Batches of values, with the axes (model, least or most, variant, draw).

    Each class's pseudo-errors go to the class some places along, further in each batch.
    """
    classes = np.arange(models[0].classes)
    amounts = np.append(models[0].amounts, np.full(len(classes), 1 / len(classes)))
    shifts = np.unique(np.linspace(1, max(len(classes) - 1, 1), _MOST_BATCHES).round().astype(int))
    size = -(-draws // len(shifts))
    for shift in shifts:
        weights = dirichlet.cell_draws(amounts, size, generator).T
        others = np.roll(classes, shift)
        values = np.empty((len(models), 2, 3, size))
        for place, cells in enumerate(models):
            plain = replace(cells, amounts=weights[:, : len(cells.true)])
            values[place, :, dirichlet.PLAIN] = cell_extremes(measure, plain, options)
            true = np.append(cells.true, classes)
            for variant, pred in ((dirichlet.WITH_ERRORS, others), (dirichlet.WITH_HITS, classes)):
                padded = MatrixCells(cells.labels, true, np.append(cells.pred, pred), weights)
                values[place, :, variant] = cell_extremes(measure, padded, options)
        yield values


def cell_extremes(measure: Measure, cells: MatrixCells, options: Options) -> tuple[Array, Array]:
    batch_shape = np.zeros((*cells.amounts.shape[:-1], 1))  # `evaluate` reads only the shape
    counts = ClassCounts(batch_shape, batch_shape, batch_shape, batch_shape)
    return dirichlet.extremes(evaluate(measure, counts, options, cells), options)
