"""The formulas of the measures that read scores. They run on floats only.

Given a batch of scores (`statistics/score_batch.py`), their values have a first axis of parts.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.counts.scores.ranking import Areas
from mlpaudit.measures.ratio import Ratio
from mlpaudit.measures.registry import overall, per_class


def can_rank(p: Probabilities) -> bool:
    """There is a score for every class, on any scale."""
    return p.given != "top"


def has_outputs(p: Probabilities) -> bool:
    """There is a score from 0 to 1 for every class."""
    return can_rank(p) and p.scale != "margins"


def has_distribution(p: Probabilities) -> bool:
    """Each row's scores also sum to 1."""
    return can_rank(p) and p.scale == "probabilities"


def has_confidence(p: Probabilities) -> bool:
    """There is at least one score a row, from 0 to 1."""
    return p.scale != "margins"


def has_runners_up(p: Probabilities) -> bool:
    """Top-k accuracy needs three classes: with two, top-1 is accuracy and top-2 is always 1."""
    return p.given == "classes" and p.scores.shape[1] > 2


@overall("mse", reads="probabilities", when=has_outputs)
def mse(p: Probabilities) -> Ratio:
    return Ratio(p.total_squared_error, p.total)


@per_class("roc_auc", reads="probabilities", when=can_rank, symmetric=True)
def roc_auc(p: Probabilities) -> Ratio:
    return areas_under_roc(p.areas)


@per_class(
    "class_roc_auc_hand_till",
    averages={"macro": "roc_auc_hand_till"},
    reads="probabilities",
    when=can_rank,
    symmetric=True,
)
def roc_auc_hand_till(p: Probabilities) -> Ratio:
    # The mean of a class's AUCs against each other class is its AUC against a balanced rest.
    return areas_under_roc(p.balanced_areas)


@per_class("average_precision", reads="probabilities", when=can_rank)
def average_precision(p: Probabilities) -> Ratio:
    return _by_class((x.precision_steps, x.positives) for x in p.areas)


@per_class("pr_auc_trapezoid", reads="probabilities", when=can_rank, secondary=True)
def pr_auc_trapezoid(p: Probabilities) -> Ratio:
    return _by_class((x.precision_trapezoids, x.positives) for x in p.areas)


@overall("log_loss", reads="probabilities", when=has_distribution)
def log_loss(p: Probabilities) -> Ratio:
    return Ratio(p.summed(p.surprises), p.total)


@overall("brier", reads="probabilities", when=has_distribution)
def brier(p: Probabilities) -> Ratio:
    halved = 2 if p.matrix.shape[1] == 2 else 1
    return Ratio(p.total_squared_error, halved * p.total)


@overall("ece", reads="probabilities", when=has_confidence)
def ece(p: Probabilities, *, bins: int) -> Ratio:
    binned = p.binned(bins)
    return Ratio(np.abs(binned.hits - binned.confidence).sum(-1), p.total)


@overall("top_k_accuracy", reads="probabilities", when=has_runners_up)
def top_k_accuracy(p: Probabilities, *, top_k: int) -> Ratio:
    return Ratio(p.summed(p.within_top(top_k)), p.total)


def areas_under_roc(areas: Sequence[Areas]) -> Ratio:
    """The Mann–Whitney form of AUC: the share of negative rows that a positive row outscores."""
    return _by_class((x.roc, x.positives * (x.negatives > 0)) for x in areas)


def _by_class(fractions: Iterable[tuple[float, float]]) -> Ratio:
    """From each class's top and bottom. The class becomes the last axis."""
    tops, bottoms = zip(*fractions, strict=True)
    return Ratio(np.transpose(tops), np.transpose(bottoms))
