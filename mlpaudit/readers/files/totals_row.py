"""The row of totals that people add under a table, which would pass for a class of its own."""

import re
from collections.abc import Sequence

import numpy as np

from mlpaudit.counts.labels import Labelling
from mlpaudit.errors import InputError
from mlpaudit.readers.choose_columns import Choice
from mlpaudit.readers.files.context import ReadContext
from mlpaudit.readers.files.csv_file import TOTALS_LABEL
from mlpaudit.readers.files.table import FileTable
from mlpaudit.readers.rows import MARK, Rows
from mlpaudit.words import quoted

_SUMMARY = re.compile(
    r"\W*(?:(?:overall|macro|weighted)\W)?"
    r"(?:average|avg|mean|count|acc|accuracy|precision|recall|f1|auc)\W*",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"-?[0-9][0-9.,]*%?|=.*")


def refuse_totals(
    rows: Rows, sheet: FileTable, choice: Choice, labelling: Labelling, context: ReadContext
) -> None:
    for cells in sheet.last_rows() if rows.label_roles else ():
        own = {role: labelling.text(cells[choice.columns[role]]) for role in rows.label_roles}
        known = labelling.declared | labelling.ignored
        if not known.intersection(own.values()) and _is_totals(cells, own, rows):
            row = np.logical_and.reduce([rows.holding(role, {own[role]}) for role in own])
            where = context.place(rows.numbers[MARK][row]) if row.any() else sheet.name
            raise InputError(
                f"{where}: {quoted(', '.join(filter(None, cells)))} looks like a totals row. "
                "Delete it or, if it is data, declare the classes with --labels."
            )


def _is_totals(cells: Sequence[str], own: dict[str, str | None], rows: Rows) -> bool:
    """It says `Total` beside figures or nothing, or `Accuracy` beside a figure, or it holds the
    sums; and in each case no other row has those labels."""

    def is_lone(label: str | None) -> bool:
        if label is None:
            return True
        holding = np.logical_or.reduce([rows.holding(role, {label}) for role in own])
        return bool(rows.counts[holding].sum() == 1)

    labels = list(own.values())
    words = [label for label in labels if label and not _FIGURE.fullmatch(label)]
    if len(words) > 1:
        return False
    if words and TOTALS_LABEL.fullmatch(words[0]):
        return is_lone(words[0])
    if words:
        beside_figure = len(labels) == 2 and None not in labels
        return beside_figure and bool(_SUMMARY.fullmatch(words[0])) and all(map(is_lone, labels))
    first = next(cell for cell in cells if cell.strip())
    if TOTALS_LABEL.fullmatch(first):
        return any(map(is_lone, labels))
    if _SUMMARY.fullmatch(first):  # or an id or a word, beside a rare class
        fractions = [label for label in labels if label and not label.isdigit()]
        return all(map(is_lone, fractions or labels))
    return all(_is_sum(rows, role, label) for role, label in own.items()) and all(
        map(is_lone, labels)
    )


def _is_sum(rows: Rows, role: str, label: str | None) -> bool:
    """Whether a number is what its column's other rows add up to, and well above each of them."""
    codes, values = rows.text[role]
    total = _whole(label)
    if total < max(len(values), 3):  # so many different numbers would add up to more
        return False
    numbers = np.array([_whole(value) for value in values], dtype=float)
    below = numbers[numbers != total].max(initial=0) < total - 1
    return bool(below and numbers[codes] @ rows.counts == 2 * total)


def _whole(value: object) -> int:
    text = str(value).strip().removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 16 else 0
