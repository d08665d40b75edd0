"""A classifier's scores, row by row, beside the truth."""

from dataclasses import dataclass
from typing import Literal

from mlpaudit.counts.classes import Array


@dataclass(frozen=True, eq=False)
class Probabilities:
    """Scores over the same labels, in the same order, as the confusion matrix they go with."""

    labels: tuple[str, ...]
    true: Array
    """Each row's true class, as an index into `labels`."""
    pred: Array
    """Each row's predicted class, or NO_CLASS."""
    scores: Array
    """(rows, classes) where `given` is "classes", and otherwise (rows,)."""
    given: Literal["classes", "positive", "top"] = "classes"
    positive: int | None = None
    weights: Array | None = None
