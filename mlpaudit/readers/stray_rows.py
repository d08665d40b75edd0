"""Rows that are no examples: a second header, or a line of results among the rows."""

import re
from collections.abc import Callable

import numpy as np

from mlpaudit.counts import column_names
from mlpaudit.counts.class_counts import Mask
from mlpaudit.counts.labels import NUMBER, Labelling
from mlpaudit.errors import InputError
from mlpaudit.readers.rows import PRED, TRUE, Rows
from mlpaudit.words import quoted

_SUMMARY_WORDS = "average|avg|mean|count|acc|accuracy|precision|recall|f1|auc"
SUMMARY_LABEL = re.compile(rf"(?i)\W*(?:(?:overall|macro|weighted)\W)?(?:{_SUMMARY_WORDS})\W*")
TOTALS_LABEL = re.compile(
    r"\W*(?:(?:grand|sub|row|column)\W?)?(?:totals?|sum|summe|gesamt|totale|合计|合計)\W*", re.I
)

_RESULT = re.compile(
    rf"(?i)\b(?:{_SUMMARY_WORDS}|f-?score|loss|errors?|total|correct)\b"
    r"[^:=\n]{0,20}(?:[:=]\s*\.?[0-9]|\s[0-9]*[.,][0-9]|\s[0-9]+\s?%)"
)
"""As in `Accuracy: 0.67` or `macro F1 0.66`."""
_FIGURE = re.compile(r"[0-9]*[.,/]?[0-9]+ ?%?")
_MOST_LABELS_SEARCHED = 1000
_ROWS_A_CLASS = 5

LabelTest = Callable[[str], object]


def second_headers(rows: Rows, labelling: Labelling) -> Mask:
    """Rows such as `Actual class,Predicted class`, whose words are no label of any other row."""
    return _apart(rows, labelling, _is_in(column_names.USUAL["true"]), _is_in(column_names.PRED))


def refuse_stray_rows(rows: Rows, labelling: Labelling) -> None:
    results = rows.holding(TRUE, _one_sided(rows, TRUE, labelling, _RESULT.search))
    results |= _apart(rows, labelling, _names_a_result, _FIGURE.fullmatch)
    for stray, what in (
        (results, "summary"),
        (second_headers(rows, labelling), "second header"),
        (_words_among_numbers(rows, labelling), "heading or a note"),
    ):
        if stray.any() and 2 * rows.counts[stray].sum() < rows.counts.sum():
            first = int(stray.argmax())
            label = quoted(str(rows.value(TRUE, first)))
            raise InputError(
                f"{rows.where(np.array([first]), TRUE)}: {label} looks like a {what}, and not a "
                f"class. Delete the row, or leave it out with --ignore {label}."
            )


def _names_a_result(label: str) -> bool:
    return bool(SUMMARY_LABEL.fullmatch(label) or TOTALS_LABEL.fullmatch(label))


def _words_among_numbers(rows: Rows, labelling: Labelling) -> Mask:
    """One row of two different words, where all other rows hold a few classes that are numbers."""
    odd = _apart(rows, labelling, _is_word, _is_word)
    if rows.counts[odd].sum() == 1:
        others = rows.take(~odd)
        labels = (others.labels(TRUE) | others.labels(PRED)) - labelling.ignored
        if not any(map(_is_word, labels)) and _ROWS_A_CLASS * len(labels) <= others.counts.sum():
            return odd
    return odd & False


def _is_word(label: str) -> bool:
    return not NUMBER.fullmatch(label)


def _apart(rows: Rows, labelling: Labelling, is_true: LabelTest, is_pred: LabelTest) -> Mask:
    """The rows whose two labels pass these tests, if no other row has any of those labels."""
    if len(rows.label_roles) < 2 or not (truths := _one_sided(rows, TRUE, labelling, is_true)):
        return np.zeros(len(rows), dtype=bool)
    true = rows.holding(TRUE, truths)
    pred = rows.holding(PRED, _one_sided(rows, PRED, labelling, is_pred))
    return true if np.array_equal(true, pred) else true & False


def _is_in(names: frozenset[str]) -> LabelTest:
    return lambda label: column_names.name_key(label) in names


def _one_sided(rows: Rows, role: str, labelling: Labelling, test: LabelTest) -> set[str]:
    """The labels that pass a test, among those that only this column has."""
    others = (rows.text[other].values for other in rows.label_roles if other != role)
    own = set(rows.text[role].values).difference(*others, labelling.declared, labelling.ignored)
    if len(own) > _MOST_LABELS_SEARCHED:
        return set()
    return {label for label in own if isinstance(label, str) and test(label)}
