"""Confusion matrices drawn from a known population, to see how often intervals cover the truth."""

from collections.abc import Iterator

import numpy as np

from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.options import Options
from mlpaudit.statistics.intervals import intervals

MEASURES = ("recall_macro", "fscore_macro", "mcc")
OPTIONS = Options(classes="declared")
# The share of each class, and its recall.
MODELS = {
    "2 classes, even": ([0.5, 0.5], [0.85, 0.8]),
    "2 classes, one of 1%": ([0.99, 0.01], [0.98, 0.6]),
    "3 classes, nearly perfect": ([1 / 3] * 3, [0.999, 0.95, 0.95]),
    "3 classes, 90/9/1%": ([0.9, 0.09, 0.01], [0.97, 0.7, 0.4]),
    "6 classes, down to 4%": (
        [0.33, 0.35, 0.08, 0.06, 0.04, 0.14],
        [0.75, 0.7, 0.15, 0.6, 0.7, 0.85],
    ),
    "8 classes, down to 1%": (
        [0.42, 0.23, 0.15, 0.1, 0.06, 0.02, 0.01, 0.01],
        [0.97, 0.8, 0.85, 0.55, 0.8, 0.9, 0.1, 0.3],
    ),
    "10 classes, even, weak": ([0.1] * 10, [0.4] * 10),
}


def population(shares: list[float], recalls: list[float]) -> Array:
    """Cell probabilities. Errors go to the other classes by the root of their shares."""
    attraction = np.sqrt(shares) * (1 - np.eye(len(shares)))
    errors = attraction / attraction.sum(axis=1, keepdims=True) * (1 - np.c_[recalls])
    cells: Array = np.c_[shares] * (errors + np.diag(recalls))
    return cells / cells.sum()


def plain_scores(matrices: Array) -> Array:
    """The three measures, written out apart from the product, with 0/0 as 0."""
    tp, true, predicted = np.einsum("...ii->...i", matrices), matrices.sum(-1), matrices.sum(-2)
    rows = true.sum(-1)
    spreads = (rows**2 - (true**2).sum(-1)) * (rows**2 - (predicted**2).sum(-1))
    with np.errstate(invalid="ignore", divide="ignore"):
        recall, fscore = np.nan_to_num([tp / true, 2 * tp / (true + predicted)]).mean(-1)
        mcc = np.nan_to_num((rows * tp.sum(-1) - (true * predicted).sum(-1)) / np.sqrt(spreads))
    return np.stack([recall, fscore, mcc], axis=-1)


def ours(matrix: Array, seed: int) -> Array:
    """mlpaudit's (low, high) for each of MEASURES. A withheld interval is the whole range."""
    found = intervals(
        Evidence(Confusion.from_matrix(matrix)), OPTIONS, 0.95, seed, only=MEASURES
    ).overall
    return np.array([found.get(name, (-1, 1)) for name in MEASURES])


def coverage(ends: Array, truth: Array) -> Array:
    return np.asarray(((ends[..., 0] <= truth) & (truth <= ends[..., 1])).mean(axis=0))


def sampled(cells: Array, rows: int, samples: int) -> Iterator[Array]:
    generator = np.random.default_rng([rows, len(cells)])
    for _ in range(samples):
        yield generator.multinomial(rows, cells.ravel()).reshape(cells.shape)
