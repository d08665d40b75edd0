"""The cells of a confusion matrix, for measures that the four counts of each class do not fix."""

from dataclasses import dataclass

from mlpaudit.counts.class_counts import Array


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
