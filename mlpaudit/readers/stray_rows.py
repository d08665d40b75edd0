"""Rows that are no examples: a second header, or a line of results among the rows."""

import re
from collections.abc import Callable

import numpy as np

from mlpaudit.counts import column_names
from mlpaudit.counts.class_counts import Mask
from mlpaudit.counts.labels import Labelling
from mlpaudit.errors import InputError
from mlpaudit.readers.rows import PRED, TRUE, Rows
from mlpaudit.words import quoted

SUMMARY_WORDS = "average|avg|mean|count|acc|accuracy|precision|recall|f1|auc"

_RESULT = re.compile(
    rf"(?i)\b(?:{SUMMARY_WORDS}|f-?score|loss|errors?|total|correct)\b"
    r"[^:=\n]{0,20}(?:[:=]\s*\.?[0-9]|\s[0-9]*[.,][0-9]|\s[0-9]+\s?%)"
)
"""As in `Accuracy: 0.67` or `macro F1 0.66`."""
_MOST_LABELS_SEARCHED = 1000


def second_headers(rows: Rows, labelling: Labelling) -> Mask:
    """Rows such as `Actual class,Predicted class`, whose words are no label of any other row."""
    if len(rows.label_roles) < 2:
        return np.zeros(len(rows), dtype=bool)
    truths = _one_sided(rows, TRUE, labelling, _is_in(column_names.USUAL["true"]))
    answers = _one_sided(rows, PRED, labelling, _is_in(column_names.PRED)) if truths else set()
    true, pred = rows.holding(TRUE, truths), rows.holding(PRED, answers)
    return true if np.array_equal(true, pred) else true & False


def refuse_stray_rows(rows: Rows, labelling: Labelling) -> None:
    results = rows.holding(TRUE, _one_sided(rows, TRUE, labelling, _RESULT.search))
    for stray, what in ((results, "summary"), (second_headers(rows, labelling), "second header")):
        if stray.any() and 2 * rows.counts[stray].sum() < rows.counts.sum():
            first = int(stray.argmax())
            label = quoted(str(rows.value(TRUE, first)))
            raise InputError(
                f"{rows.where(np.array([first]), TRUE)}: {label} looks like a {what}, and not a "
                f"class. Delete the row, or leave it out with --ignore {label}."
            )


def _is_in(names: frozenset[str]) -> Callable[[str], bool]:
    return lambda label: column_names.name_key(label) in names


def _one_sided(
    rows: Rows, role: str, labelling: Labelling, test: Callable[[str], object]
) -> set[str]:
    """The labels that pass a test, among those that only this column has."""
    others = (rows.text[other].values for other in rows.label_roles if other != role)
    own = set(rows.text[role].values).difference(*others, labelling.declared, labelling.ignored)
    if len(own) > _MOST_LABELS_SEARCHED:
        return set()
    return {label for label in own if isinstance(label, str) and test(label)}
