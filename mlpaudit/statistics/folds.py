"""A measure over the folds of a cross-validation."""

from mlpaudit.counts.evidence import Folds
from mlpaudit.measures.evaluate import Score, score_of
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options

SAME_ROWS = 0.9
"""Folds that each test at least this share of the rows are runs on one test set."""


def fold_scores(reference: Reference, folds: Folds, options: Options) -> list[Score]:
    parts = folds.parts
    if reference.measure.scope == "class" and options.positive is not None:
        parts = tuple(part.with_label(options.positive) for part in parts)
    return [score_of(reference, part, options) for part in parts]


def training_overlap(folds: Folds) -> float:
    """Test rows over training rows: 1/(k − 1) in k-fold cross-validation. 0 on one test set."""
    tested = folds.repeats / len(folds.parts)
    return 0.0 if tested >= SAME_ROWS else tested / (1 - tested)
