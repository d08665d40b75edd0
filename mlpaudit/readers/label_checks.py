"""Checks that the truth and the predictions name their classes in the same way."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse, islice

from mlpaudit.counts.cells import refuse_continuous
from mlpaudit.counts.labels import (
    MISSING_IN_R_OR_PYTHON,
    NUMBER,
    Labelling,
    is_placeholder,
    similar_labels,
    sort_labels,
)
from mlpaudit.errors import InputError
from mlpaudit.readers.booleans import headings_as_spelled, with_one_spelling
from mlpaudit.readers.class_names import class_number
from mlpaudit.readers.label_lists import joined_labels
from mlpaudit.readers.rows import PRED, TRUE, Rows, recoded
from mlpaudit.words import LONGEST_QUOTE, listed, quoted

_WHOLE = re.compile(r"-?[0-9]{1,19}")
_STANDS_FOR_NOTHING = ("nan", "na", "n/a", "#n/a", "<na>", "null", "none", "#value!", "#ref!")
_PADDING = "-100"
"""What PyTorch and Hugging Face give as the true class of rows that their loss leaves out."""
_SMALL_BATCH = 20
"""With fewer rows than this, the truth and the predictions may share no label by chance."""


def in_the_same_terms(
    rows: Rows, labelling: Labelling, positive: str | None
) -> tuple[Rows, list[str]]:
    """Respell labels where their meaning is certain, and refuse or note other mismatches."""
    rows, notes = with_one_spelling(_without_plus_signs(rows), labelling, positive)
    if PRED not in rows.text:
        return rows, notes
    kept = rows
    if labelling.ignored:  # only labels are needed, so the scores are not copied
        kept = replace(rows, numbers={}).take(~rows.holding(TRUE, labelling.ignored))
    truth, answers = (kept.labels(role) - labelling.ignored for role in (TRUE, PRED))
    if not truth or not answers or (truth | answers) <= labelling.declared:
        return rows, notes
    if is_placeholder(truth) and truth.isdisjoint(answers):  # a finding names the cause
        refuse_continuous(truth | labelling.declared, answers | labelling.declared)
        return rows, notes
    if joined := joined_labels(truth | answers):
        return rows, [*notes, *joined]
    if truth.isdisjoint(answers):
        notes += _check_disjoint(truth, answers, labelling.declared, int(rows.counts.sum()))
    return rows, [*notes, *_off_by_one_notes(truth, answers), *_placeholder_notes(truth, answers)]


def score_headings(rows: Rows, labelling: Labelling) -> Sequence[object] | None:
    """The headings of the columns of scores, spelled as the classes are."""
    labels = {label for role in rows.label_roles for label in rows.labels(role)}
    names = headings_as_spelled(rows, labels - labelling.ignored, labelling)
    spelling = {label.casefold(): label for label in labels}
    # A header in capitals still names the classes, unless case alone tells two of them apart.
    if names is None or len(spelling) < len(labels) or not labels.isdisjoint(names):
        return names
    return [spelling.get(x.casefold(), x) if isinstance(x, str) else x for x in names]


def _without_plus_signs(rows: Rows) -> Rows:
    """SVMlight's `+1` is the class that the other column writes as `1`."""
    labels = {cell for role in rows.label_roles for cell in rows.text[role].values}
    signed = (x for x in labels if isinstance(x, str) and x[0] == "+" and x[1:].isdigit())
    changes: dict[object, str] = {x: x[1:] for x in signed if x[1:] in labels}
    if not changes or any({x, changes[x]} <= rows.labels(TRUE) for x in changes):
        return rows
    text = {
        role: recoded(rows.text[role], lambda x: changes.get(x, x)) for role in rows.label_roles
    }
    return replace(rows, text=rows.text | text)


def _check_disjoint(
    truth: set[str], answers: set[str], declared: frozenset[str], rows: int
) -> list[str]:
    """Refuse columns with no label in common, where that shows two ways of naming the classes.

    It does for names against numbers, and where there are enough rows for each side's labels to
    recur. A small batch may really be all wrong, and gets a note. So may one true class, or one
    answer to every row. Labels that differ only in case are left to the finding on similar labels.
    """
    refuse_continuous(truth | declared, answers | declared)
    if any(
        truth & set(group) and answers & set(group) for group in similar_labels(truth | answers)
    ):
        return []
    numbered = [all(class_number(x) is not None for x in side) for side in (truth, answers)]
    other_kind = _are_numbers(truth) != _are_numbers(answers) or numbered[0] != numbered[1]
    if not other_kind and min(len(truth), len(answers)) == 1:
        return []
    sides = (
        f"true ({listed(sort_labels(truth), 3)}) and predicted ({listed(sort_labels(answers), 3)})"
    )
    if other_kind and any(numbered):
        raise InputError(
            f"no label is both {sides}, so every row would be wrong. "
            + _names_advice(truth, answers, numbered)
        )
    if other_kind or rows >= max(_SMALL_BATCH, 2 * len(truth | answers)):
        raise InputError(
            f"no label is both {sides}, so every row would be wrong. Write both alike, "
            "choose other columns with --true and --pred, or declare all the classes with --labels."
        )
    return [f"No label is both {sides}. Check that both columns name the classes alike."]


def _names_advice(truth: set[str], answers: set[str], numbered: list[bool]) -> str:
    """The names are sorted, as scikit-learn numbers them. Only the user knows if that is right."""
    numbers = [class_number(x) or 0 for x in (truth | answers) if class_number(x) is not None]
    names = sort_labels(answers if numbered[0] else truth)
    if all(numbered):
        names = tuple(map(str, range(min(max(numbers), 100) + 1)))
    if min(numbers) < 0:
        return "Write both alike, or choose other columns with --true and --pred."
    fits = len(names) == max(numbers) + 1 and len(example := ",".join(names)) <= LONGEST_QUOTE
    return (
        "Name the classes that 0, 1, … stand for, in that order, "
        f"as in --names {quoted(example) if fits else 'A,B,…'}."
    )


def _are_numbers(labels: set[str]) -> bool:
    return all(map(_WHOLE.fullmatch, labels))


def _off_by_one_notes(truth: set[str], answers: set[str]) -> list[str]:
    """Classes counted from 0 in one column and from 1 in the other, or -1 against 0."""
    if len(truth) != len(answers) or len(truth) < 2 or len(truth - answers) != 1:
        return []
    if not _are_numbers(truth | answers):
        return []
    true, pred = sorted(map(int, truth)), sorted(map(int, answers))
    steps = {a - b for a, b in zip(true, pred, strict=True)}
    if steps not in ({1}, {-1}) and sorted([true, pred]) != [[-1, 1], [0, 1]]:
        return []
    return [
        f"The true classes run from {true[0]} to {true[-1]} and the predicted ones from {pred[0]} "
        f"to {pred[-1]}. Check that both columns number the classes alike."
    ]


def _placeholder_notes(truth: set[str], answers: set[str]) -> list[str]:
    """Words that usually stand for no label, and a few words among classes that are numbers."""
    labels = truth | answers
    strays = {label for label in truth ^ answers if label.casefold() in _STANDS_FOR_NOTHING}
    strays |= ({_PADDING} & truth) - answers
    words = set(islice(filterfalse(NUMBER.fullmatch, labels), 4))
    if len(words) <= 3 and len(labels) - len(words) >= max(len(words), 2):
        strays |= words
    return [
        f"{quoted(label)} counts as a class, as only an empty cell is missing. "
        f"If it is none, use --ignore {quoted(label)}."
        for label in sorted(strays - MISSING_IN_R_OR_PYTHON)  # those raise a finding
    ]
