"""The cells of a confusion matrix, for measures that the four counts of each class do not fix."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

import numpy as np

from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion


@dataclass(frozen=True, eq=False)
class MatrixCells:
    """A sparse confusion matrix, or a batch of them over the same cells.

    Weighted kappa is an example of a measure that needs this: it asks how far apart the true and
    the predicted class of each error are. A cell may be listed twice, and its amounts then add.
    """

    classes: int
    true: Array
    """Each cell's true class, as its place in the sorted labels."""
    pred: Array
    """Each cell's predicted class, or NO_CLASS for rows with no usable prediction."""
    amounts: Array
    """The last axis is the cell, and any before it are a batch. Floats, or exact numbers."""

    @classmethod
    def of(cls, confusion: Confusion, *, exact: bool = False) -> Self:
        amounts = confusion.amounts.astype(float)
        if exact:
            amounts = np.array(list(map(Fraction, confusion.amounts.tolist())), dtype=object)
        return cls(len(confusion.labels), confusion.true, confusion.pred, amounts)
