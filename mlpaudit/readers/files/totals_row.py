"""Refuse a row of totals or a note at either end of a table, which would count as a class."""

import re
from collections.abc import Sequence

import numpy as np

from mlpaudit.counts.class_counts import Mask
from mlpaudit.counts.labels import Labelling
from mlpaudit.errors import InputError
from mlpaudit.readers.choice import Choice
from mlpaudit.readers.files.context import ReadContext
from mlpaudit.readers.files.table import FileTable
from mlpaudit.readers.rows import MARK, PRED, TRUE, Rows
from mlpaudit.readers.stray_rows import SUMMARY_LABEL, TOTALS_LABEL
from mlpaudit.words import quoted

_FEWEST_ROWS, _FEWEST_IN_A_CLASS = 20, 3
_NUMBER_OR_FORMULA = re.compile(r"-?[0-9][0-9.,]*%?|=.*")


def refuse_totals(
    rows: Rows, table: FileTable, choice: Choice, labelling: Labelling, context: ReadContext
) -> None:
    if choice.marks or not rows.label_roles:
        return
    last = table.last_rows()
    for cells in last:
        by_role = {role: labelling.text(cells[choice.columns[role]]) for role in rows.label_roles}
        known = labelling.declared | labelling.ignored
        if not known.intersection(by_role.values()) and _is_totals(cells, by_role, rows):
            row = np.logical_and.reduce([rows.holding(role, {by_role[role]}) for role in by_role])
            where = context.place(rows.numbers[MARK][row]) if row.any() else table.name
            raise InputError(
                f"{where}: {quoted(', '.join(filter(None, cells)))} looks like a totals row. "
                "Delete it or, if it is data, declare the classes with --labels."
            )
    if len(rows.label_roles) == 2 and last:
        for cells in (table.sample[0], last[-1]):
            labels = [labelling.text(cells[choice.columns[role]]) for role in (TRUE, PRED)]
            if (row := _lone_row(rows, labels, labelling)) is not None:
                shown = quoted(", ".join(filter(None, labels)))
                message = f"{context.place(rows.numbers[MARK][row])}: no other row has {shown}"
                if labels[0] != labels[1]:
                    raise InputError(
                        f"{message}, so it looks like a heading or a note. Delete it or, if it is "
                        "data, declare the classes with --labels."
                    )
                context.notes.append(
                    f"{message}. It counts as a row, and may be a heading or a note."
                )


def _lone_row(rows: Rows, labels: list[str | None], labelling: Labelling) -> Mask | None:
    """The row with these labels, if only it has them while every other class has many rows."""
    if None in labels or set(labels) & (labelling.declared | labelling.ignored):
        return None
    row = rows.holding(TRUE, set(labels)) | rows.holding(PRED, set(labels))
    if rows.counts[row].sum() != 1 or rows.counts.sum() < _FEWEST_ROWS:
        return None
    for codes, values in (rows.text[role] for role in (TRUE, PRED)):
        sizes = np.bincount(codes[~row], rows.counts[~row], len(values))
        if sizes[sizes > 0].min() < _FEWEST_IN_A_CLASS:
            return None
    return row


def _is_totals(cells: Sequence[str], by_role: dict[str, str | None], rows: Rows) -> bool:
    """Whether a row near the end of a table is a summary rather than an example.

    It is one if it says `Total` beside numbers or empty cells, names a statistic such as `Accuracy`
    beside a number, or holds the sums of its columns. The label that suggests this must also occur
    in no other row. `by_role` holds the row's true and predicted labels.
    """

    def occurs_once(label: str | None) -> bool:
        if label is None:
            return True
        holding = np.logical_or.reduce([rows.holding(role, {label}) for role in by_role])
        return bool(rows.counts[holding].sum() == 1)

    labels = list(by_role.values())
    words = [label for label in labels if label and not _NUMBER_OR_FORMULA.fullmatch(label)]
    if len(words) > 1:
        return False
    if words and TOTALS_LABEL.fullmatch(words[0]):
        return occurs_once(words[0])
    if words:
        beside_figure = len(labels) == 2 and None not in labels
        return (
            beside_figure
            and bool(SUMMARY_LABEL.fullmatch(words[0]))
            and all(map(occurs_once, labels))
        )
    first = next(cell for cell in cells if cell.strip())
    if TOTALS_LABEL.fullmatch(first):
        return any(map(occurs_once, labels))
    if SUMMARY_LABEL.fullmatch(first):  # the cell could also be the id or text of an example
        fractions = [label for label in labels if label and not label.isdigit()]
        return all(map(occurs_once, fractions or labels))
    return all(_is_sum(rows, role, label) for role, label in by_role.items()) and all(
        map(occurs_once, labels)
    )


def _is_sum(rows: Rows, role: str, label: str | None) -> bool:
    """Whether a label is the sum of its column's other rows, and exceeds each by 2 or more."""
    codes, values = rows.text[role]
    total = _integer_or_zero(label)
    if total < max(len(values), 3):  # too small to be the sum of that many distinct numbers
        return False
    numbers = np.array([_integer_or_zero(value) for value in values], dtype=float)
    below = numbers[numbers != total].max(initial=0) < total - 1
    return bool(below and numbers[codes] @ rows.counts == 2 * total)


def _integer_or_zero(value: object) -> int:
    text = str(value).strip().removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 16 else 0
