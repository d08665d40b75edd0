"""Predictions that number the classes differently from the truth, and the numbering that fits."""

from dataclasses import replace

import numpy as np

from mlpaudit.counts.cells import NO_CLASS, summed
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.words import quoted

_MOST_SHOWN = 5


def best_renumbering(table: Confusion) -> Array | None:
    """For each predicted class, the true class that it stands for. None if nothing is gained.

    The largest cells are paired first, one to one. That greedy choice is the best one whenever the
    model is good and only its numbering is wrong, which is the case of interest.
    """
    classes = len(table.labels)
    tp, answered = table.class_counts().tp, table.pred != NO_CLASS
    if not (table.amounts > tp[table.pred])[answered].any():
        return None  # each prediction is most often right as it stands
    meant, taken = np.full(classes, NO_CLASS), np.zeros(classes, dtype=bool)
    order = np.lexsort((table.true != table.pred, -table.amounts))[: 4 * classes]
    for true, pred in zip(table.true[order].tolist(), table.pred[order].tolist(), strict=True):
        if pred != NO_CLASS and meant[pred] == NO_CLASS and not taken[true]:
            meant[pred], taken[true] = true, True
    kept = (meant == NO_CLASS) & ~taken
    meant[kept], taken[kept] = np.flatnonzero(kept), True
    meant[meant == NO_CLASS] = np.flatnonzero(~taken)
    return meant if with_predictions_as(table, meant).class_counts().tp.sum() > tp.sum() else None


def with_predictions_as(table: Confusion, meant: Array) -> Confusion:
    """The same rows, with each predicted class i replaced by `meant[i]`."""
    pred = np.append(meant, NO_CLASS)[table.pred]
    true, pred, amounts = summed(table.true, pred, table.amounts, len(table.labels))
    return replace(table, true=true, pred=pred, amounts=amounts)


def in_words(table: Confusion, meant: Array) -> str:
    """Such as `'1' → '0', '2' → '1'`, for the classes that are predicted and change."""
    moved = np.flatnonzero((meant != np.arange(len(meant))) & (table.class_counts().predicted > 0))
    pairs = [
        f"{quoted(table.labels[index])} → {quoted(table.labels[meant[index]])}"
        for index in moved[:_MOST_SHOWN].tolist()
    ]
    return ", ".join(pairs) + (", …" if len(moved) > _MOST_SHOWN else "")
