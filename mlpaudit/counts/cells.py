"""Raw (true, predicted) pairs become a confusion matrix's cells, under the rules for labels."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from mlpaudit.counts.arrays import Coded
from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.labels import Labelling, Missing, is_fractional, sort_labels
from mlpaudit.errors import InputError
from mlpaudit.words import counted, listed

NO_CLASS = -1
"""A missing or ignored prediction: a miss of the true class, and a false alarm for none."""


class Cells(NamedTuple):
    labels: tuple[str, ...]
    true: Array
    pred: Array
    amounts: Array
    rows: int
    left_out: dict[str, int]


def resolve(true: Coded, pred: Coded, rows: Array, amounts: Array, labelling: Labelling) -> Cells:
    """Cells over sorted labels, from raw pairs with their row counts and (weighted) amounts."""
    true, pred = (column.compacted().mapped(labelling.text) for column in (true, pred))
    seen: set[Any] = {*true.values, *pred.values}
    left_out: dict[str, int] = {}
    if None in seen or seen & labelling.ignored:
        no_truth, no_answer = true.holds({None}), pred.holds({None})
        ignored = true.holds(labelling.ignored)
        kept, left_out = kept_rows(no_truth, no_answer, rows, labelling.missing, ignored)
        true, pred = Coded(true.codes[kept], true.values), Coded(pred.codes[kept], pred.values)
        rows, amounts = rows[kept], amounts[kept]
        seen = {*true.used_values(), *pred.used_values()}
    labels = labelling.classes(seen)
    cells = summed(true.indexes_in(labels), pred.indexes_in(labels), amounts, len(labels))
    return Cells(labels, *cells, int(rows.sum()), left_out)


def summed(true: Array, pred: Array, amounts: Array, classes: int) -> tuple[Array, Array, Array]:
    """Cells in row-major order, with repeats added up and zeros left out."""
    keys = true * (classes + 1) + pred
    if len(keys) > (size := classes * (classes + 1)):  # a dense table is smaller, and needs no sort
        places = np.arange(size)
        true = (places // (classes + 1)).astype(true.dtype)
        pred = (places % (classes + 1) + NO_CLASS).astype(pred.dtype)
        amounts = sum_by(keys - NO_CLASS, amounts, size)
    elif not (keys[1:] > keys[:-1]).all():
        _, first, cell = np.unique(keys, return_index=True, return_inverse=True)
        true, pred, amounts = true[first], pred[first], sum_by(cell, amounts, len(first))
    if amounts.all():
        return true, pred, amounts
    nonzero = amounts != 0
    return true[nonzero], pred[nonzero], amounts[nonzero]


def sum_by(index: Array, amounts: Array, size: int) -> Array:
    """Like a weighted bincount, but integers and fractions stay exact."""
    totals = np.zeros(size, dtype=amounts.dtype)
    np.add.at(totals, index, amounts)
    return totals


def sums_by_part(index: Array, values: Array, size: int) -> Array:
    """A weighted bincount of each row of `values`. The rows may share one row of `index`."""
    places = index + size * np.arange(len(values))[:, None]
    return np.bincount(places.ravel(), values.ravel(), len(values) * size).reshape(-1, size)


def refuse_continuous(
    true: Iterable[str], pred: Iterable[str], *, multilabel: bool = False
) -> None:
    """Refuse scores or regression values given as labels. Codes such as 250.01 are let through."""
    truth, predicted = set(true), set(pred)
    for role, own, other in (("predicted", predicted, truth), ("true", truth, predicted)):
        strays = [label for label in own - other if is_fractional(label)]
        if 2 * len(strays) <= len(own):
            continue
        unlike_other = not any(map(is_fractional, other))
        many = len(strays) >= 3
        if (unlike_other or many) if role == "predicted" else (unlike_other and many):
            remedy = "Pass probabilities as scores (--scores)"
            if multilabel or role == "true":
                remedy = "Cut them at a threshold first" if multilabel else "Check the column"
            raise InputError(
                f"the {role} labels {listed(sort_labels(strays), 3)} look like probabilities or "
                f"regression values, not classes. {remedy}, or declare these as classes (--labels)."
            )


def kept_rows(
    no_truth: Mask,
    no_answer: Mask,
    rows: Array,
    missing: Missing | None,
    ignored: Mask | None = None,
) -> tuple[Mask, dict[str, int]]:
    """The rule for missing and ignored labels: which entries stay, and how many rows go, by reason.

    The masks mark the entries with no true class, no prediction and an ignored true class.
    `rows` is how many rows each entry stands for. Raises MissingLabelError where `missing` does not
    say what to do.
    """
    ignored = np.zeros_like(no_truth) if ignored is None else ignored
    no_answer = no_answer & ~no_truth & ~ignored
    if no_truth.any() and missing != "drop":
        raise MissingLabelError("true", int(rows[no_truth].sum()), no_truth)
    if no_answer.any() and missing in (None, "keep"):
        raise MissingLabelError("predicted", int(rows[no_answer].sum()), no_answer)
    reasons = {
        "true class ignored": ignored,
        "true class missing": no_truth,
        "prediction missing": no_answer & (missing == "drop"),
    }
    gone = np.logical_or.reduce(list(reasons.values()))
    return ~gone, {why: int(rows[which].sum()) for why, which in reasons.items() if which.any()}


class MissingLabelError(InputError):
    """Missing labels that --missing does not cover. A caller that knows where adds it with `at`."""

    def __init__(self, role: str, rows: int, at_fault: Mask) -> None:
        remedy = "Use --missing drop to leave such rows out"
        if role == "predicted":
            remedy += ", or --missing wrong to count them as errors"
        super().__init__(f"the {role} class is empty in {counted(rows, 'row')}. {remedy}.")
        self.role, self.at_fault = role, at_fault
        self.first_pair = int(np.argmax(at_fault))
        """Which of the raw pairs is the first at fault."""

    def at(self, place: str) -> InputError:
        return InputError(f"{place}: {self}")
