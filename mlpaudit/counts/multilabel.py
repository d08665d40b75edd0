"""Counts for multilabel rows, where a row has any number of true and predicted labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from mlpaudit.counts.arrays import checked_weights, encode_values
from mlpaudit.counts.cells import MissingLabelError, kept_rows, sum_by, summed
from mlpaudit.counts.class_counts import Array, ClassCounts, Mask
from mlpaudit.counts.labels import Declared, Labelling
from mlpaudit.counts.multilabel_indicators import indicator_keys, indicators, unpacked_rows
from mlpaudit.errors import InputError
from mlpaudit.words import counted, quoted


class Overlaps(NamedTuple):
    """How many rows have each combination of right (tp), spare (fp) and missed (fn) labels."""

    tp: Array
    fp: Array
    fn: Array
    amounts: Array

    def merged(self) -> "Overlaps":
        """With equal combinations added up, in order."""
        base = int(max(x.max(initial=0) for x in self[:3])) + 1
        tp, errors, amounts = summed(self.tp, self.fp * base + self.fn, self.amounts, base**2)
        return Overlaps(tp, errors // base, errors % base, amounts)

    @staticmethod
    def added(parts: Sequence["Overlaps | None"]) -> "Overlaps | None":
        """Those of all the parts' rows, unless a part lacks them."""
        if len(known := list(filter(None, parts))) < len(parts):
            return None
        return Overlaps(*map(np.concatenate, zip(*known, strict=True))).merged()


@dataclass(frozen=True, eq=False)
class LabelSets:
    """Per-label counts, with the rows whose whole set was right.

    Build one with a `from_*` method. Amounts are rows, or sums of weights.
    """

    labels: tuple[str, ...]
    tp: Array
    fp: Array
    fn: Array
    tn: Array
    all_right: float
    total: float
    overlaps: Overlaps | None = field(compare=False)
    """None in counts that were saved without them."""
    rows: int
    weighted: bool = False
    left_out: dict[str, int] = field(default_factory=dict)
    declared: Declared = field(default_factory=Declared)

    @classmethod
    def from_rows(
        cls,
        y_true: object,
        y_pred: object,
        *,
        separator: str | None = None,
        rows: Sequence[int] | Array | None = None,
        weights: object = None,
        labelling: Labelling | None = None,
    ) -> Self:
        """From a list of labels a row, or text that `separator` splits. None is a missing row.

        For a group-by's result, `rows` is each entry's row count and `weights` its sum of weights.
        """
        labelling = labelling or Labelling()
        true, pred = _lists(y_true, "y_true", separator), _lists(y_pred, "y_pred", separator)
        _refuse_uneven(len(true), len(pred))
        counts = np.ones(len(true), np.int64) if rows is None else np.asarray(rows, np.int64)
        amounts = counts if weights is None else checked_weights(weights, len(true))
        no_truth, no_answer = (np.array([x is None for x in side], bool) for side in (true, pred))
        try:
            kept, left_out = kept_rows(no_truth, no_answer, counts, labelling.missing)
        except MissingLabelError as error:
            raise error.at(f"at index {error.first_pair}") from None
        labels, true_keys, pred_keys = _keys(true, pred, kept, labelling)
        tallies = _tallies(true_keys, pred_keys, len(labels), amounts[kept], no_answer[kept])
        counted_rows = int(counts[kept].sum())
        return cls(
            labels, *tallies, counted_rows, weights is not None, left_out, labelling.declared
        )

    @classmethod
    def from_indicators(
        cls,
        y_true: object,
        y_pred: object,
        *,
        weights: object = None,
        labelling: Labelling | None = None,
    ) -> Self:
        """From two tables of 0 and 1, dense or sparse. Every column is a declared label.

        Columns are named by a frame, or else by `labelling.labels`, or else 0, 1, …
        """
        labelling = labelling or Labelling()
        true, pred = indicators(y_true, "y_true"), indicators(y_pred, "y_pred")
        _refuse_uneven(true.rows, pred.rows)
        labels, true_keys, pred_keys = indicator_keys(true, pred, labelling)
        size = true.rows
        amounts = np.ones(size, np.int64) if weights is None else checked_weights(weights, size)
        tallies = _tallies(true_keys, pred_keys, len(labels), amounts, np.zeros(size, dtype=bool))
        return cls(labels, *tallies, size, weights is not None, declared=Declared(labels))

    @classmethod
    def from_packed(
        cls,
        true: Sequence[object],
        pred: Sequence[object],
        rows: Array,
        weights: Array | None,
        labelling: Labelling,
    ) -> Self:
        """From `packed_rows` whose label numbers are places in `labelling.labels`."""
        labels = labelling.classes(())
        index: dict[object, int] = {label: place for place, label in enumerate(labels)}
        places = np.array([index.get(label, -1) for label in labelling.labels], dtype=np.int64)
        true_keys, pred_keys = (
            (row * len(labels) + places[number])[places[number] >= 0]
            for row, number in map(unpacked_rows, (true, pred))
        )
        amounts = rows if weights is None else weights
        tallies = _tallies(true_keys, pred_keys, len(labels), amounts, np.zeros(len(rows), bool))
        weighted = weights is not None
        return cls(labels, *tallies, int(rows.sum()), weighted, declared=Declared(labels))

    def class_counts(self, *, exact: bool = False) -> ClassCounts:
        """Each label's tp, fp, fn and tn: floats, or exact numbers on request."""
        number = Fraction if self.weighted else int
        tp, fp, fn, tn = (
            np.array(list(map(number, x.tolist())), dtype=object) if exact else x.astype(float)
            for x in (self.tp, self.fp, self.fn, self.tn)
        )
        declared = np.array([x in self.declared for x in self.labels]) if self.declared else None
        return ClassCounts(tp, fp, fn, tn, declared)

    def row_counts(self, *, exact: bool = False) -> tuple[ClassCounts, Array]:
        """The four counts of each kind of row, over its labels, and the amount of each kind."""
        assert self.overlaps is not None
        tp, fp, fn, amounts = (x.astype(object if exact else float) for x in self.overlaps)
        if exact:
            amounts = np.array(list(map(Fraction, amounts)), dtype=object)
        return ClassCounts(tp, fp, fn, len(self.labels) - tp - fp - fn), amounts


def _tallies(
    true: Array, pred: Array, size: int, amounts: Array, unanswered: Mask
) -> tuple[Array, Array, Array, Array, float, float, Overlaps]:
    """Each label's tp, fp, fn and tn, the amounts of wholly right and of all rows, and `Overlaps`.

    `true` and `pred` hold one key, `row * size + label`, for each label that a row has.
    """
    found = np.isin(true, pred, assume_unique=True)
    groups = true[found], pred[~np.isin(pred, true, assume_unique=True)], true[~found]
    cells = [np.divmod(keys, max(size, 1)) for keys in groups]

    def four_counts(sizes: Array) -> tuple[Array, Array, Array, Array]:
        tp, fp, fn = (sum_by(label, sizes[row], size) for row, label in cells)
        return tp, fp, fn, sizes.sum() - tp - fp - fn

    tp, fp, fn, tn = four_counts(amounts)
    if amounts.dtype.kind == "f":  # rounding error in the subtraction must not hide a 0/0
        tn = np.maximum(tn, 0) * (four_counts(np.sign(amounts))[3] > 0)
    hits, spare, missed = (np.bincount(row, minlength=len(amounts)) for row, _ in cells)
    right = ~unanswered & (spare + missed == 0)
    overlaps = Overlaps(hits, spare, missed, amounts).merged()
    return tp, fp, fn, tn, amounts[right].sum().item(), amounts.sum().item(), overlaps


def _refuse_uneven(true: int, pred: int) -> None:
    if true != pred:
        raise InputError(
            f"y_true has {counted(true, 'row')} and y_pred has {pred:,}. "
            "Give a set of labels of each for every row."
        )


def _lists(column: Any, name: str, separator: str | None) -> list[Sequence[object] | None]:
    if isinstance(column, str | Mapping) or not isinstance(column, Iterable):
        raise InputError(f"{name} is a {type(column).__name__}. Give a list of labels a row.")
    if separator == "":
        raise InputError("the separator of labels is empty. Give one, as in --multilabel '|'.")
    rows = column.to_pylist() if hasattr(column, "to_pylist") else column
    return [_list(row, name, separator) for row in rows]


def _list(row: Any, name: str, separator: str | None) -> Sequence[object] | None:
    if type(row) is tuple:  # as the readers give it
        return row
    if isinstance(row, str) and separator:
        return list(row.split(separator))
    if isinstance(row, Iterable) and not isinstance(row, str | bytes | Mapping):
        return list(row.tolist() if hasattr(row, "tolist") else row)
    if not isinstance(row, str) and Labelling().text(row) is None:
        return None
    if separator:
        return [row]
    raise InputError(
        f"{name} has the single label {quoted(str(row))} where a list of labels is needed. "
        "Put it in a list, or give the separator that splits text into labels."
    )


def _keys(
    true: list[Sequence[object] | None],
    pred: list[Sequence[object] | None],
    kept: Mask,
    labelling: Labelling,
) -> tuple[tuple[str, ...], Array, Array]:
    """The labels, and each side's distinct keys `row * labels + label`."""
    sides = [[side[i] or [] for i in np.flatnonzero(kept).tolist()] for side in (true, pred)]
    coded = [encode_values(list(chain.from_iterable(side)), "a row's labels") for side in sides]
    texts = [[labelling.text(value) for value in column.values] for column in coded]
    labels = labelling.classes(chain(*texts))
    index: dict[str | None, int] = {label: i for i, label in enumerate(labels)}
    keys = []
    for side, column, words in zip(sides, coded, texts, strict=True):
        label = np.array([index.get(word, -1) for word in words], dtype=np.int64)[column.codes]
        row = np.repeat(np.arange(len(side)), np.fromiter(map(len, side), np.intp, len(side)))
        ordered = np.sort((row * len(labels) + label)[label >= 0])
        keys.append(ordered[np.diff(ordered, prepend=-1) > 0])
    return labels, keys[0], keys[1]
