"""The truth and the predictions must speak of classes alike, or every row would be wrong."""

import re
from dataclasses import replace
from itertools import filterfalse, islice

from mlpaudit.counts.arrays import Coded
from mlpaudit.counts.cells import refuse_continuous
from mlpaudit.counts.labels import Labelling, similar_labels, sort_labels
from mlpaudit.errors import InputError
from mlpaudit.readers.label_lists import joined_labels, split_labels
from mlpaudit.readers.rows import PRED, TRUE, Rows, recoded
from mlpaudit.words import listed, quoted

_LIST = re.compile(r"""\s*\[\s*(?:['"0-9-].*)?\]\s*""", re.DOTALL)
_WHOLE = re.compile(r"-?[0-9]{1,19}")
_NUMBER = re.compile(r"-?[0-9]*\.?[0-9]+")
_DIGIT_OF = {"false": "0", "true": "1"}
_STANDS_FOR_NOTHING = ("nan", "na", "n/a", "#n/a", "<na>", "null", "none", "#value!", "#ref!")
_PADDING = "-100"
"""What PyTorch and Hugging Face give as the true class of rows that their loss leaves out."""


def in_the_same_terms(rows: Rows, labelling: Labelling) -> tuple[Rows, list[str]]:
    """The rows, with True and 1 made one class where each column has its own way, and notes."""
    rows = replace(
        rows, text=rows.text | {x: _unlisted(rows, x, labelling) for x in rows.label_roles}
    )
    if PRED not in rows.text:
        return rows, []
    truth, answers = (rows.labels(role) - labelling.ignored for role in (TRUE, PRED))
    if not truth or not answers or (truth | answers) <= labelling.declared:
        return rows, []
    if spelling := _boolean_spellings(truth, answers):
        pred = recoded(rows.text[PRED], lambda x: spelling.get(x, x) if isinstance(x, str) else x)
        pairs = " and ".join(f"{quoted(old)} as {quoted(new)}" for old, new in spelling.items())
        return replace(rows, text=rows.text | {PRED: pred}), [f"The predictions are read {pairs}."]
    if joined := joined_labels(truth | answers):
        return rows, joined
    if truth.isdisjoint(answers):
        _refuse_unlike(truth | labelling.declared, answers | labelling.declared, truth, answers)
    return rows, [*_shifted(truth, answers), *_placeholders(truth, answers)]


def _unlisted(rows: Rows, role: str, labelling: Labelling) -> Coded:
    """A column of lists of one label, such as `[3]`, as labels. Longer lists are refused."""
    column = rows.text[role]
    all_lists = all(_LIST.fullmatch(str(cell)) for cell in column.values if cell)
    if not all_lists or labelling.declared.intersection(column.values):
        return column
    lists = {cell: split_labels(str(cell), ",") for cell in column.values if cell}
    if long := [str(cell) for cell, labels in lists.items() if len(labels) > 1]:
        raise InputError(
            f"the {'true' if role == TRUE else 'predicted'} class {quoted(long[0])} is a list. Use "
            "--multilabel '|' for several labels a row, or --scores for a list of scores."
        )
    return recoded(column, lambda cell: labelling.text("".join(lists.get(cell, ()))))


def _boolean_spellings(truth: set[str], answers: set[str]) -> dict[str, str]:
    digits = set(_DIGIT_OF.values())
    if truth <= digits and all(x.casefold() in _DIGIT_OF for x in answers):
        return {word: _DIGIT_OF[word.casefold()] for word in sorted(answers)}
    if answers <= digits and all(x.casefold() in _DIGIT_OF for x in truth):
        words = {"0": "false", "1": "true"} | {_DIGIT_OF[x.casefold()]: x for x in sorted(truth)}
        return {digit: words[digit] for digit in sorted(answers)}
    return {}


def _refuse_unlike(
    all_true: set[str], all_pred: set[str], truth: set[str], answers: set[str]
) -> None:
    """Labels that differ only in case are left to the finding on similar labels. With one true
    class, or one answer to every row, a model may well be wrong every time."""
    refuse_continuous(all_true, all_pred)
    if any(
        truth & set(group) and answers & set(group) for group in similar_labels(truth | answers)
    ):
        return
    other_kind = _are_numbers(truth) != _are_numbers(answers)
    if other_kind or min(len(truth), len(answers)) > 1:
        raise InputError(
            f"no label is both true ({listed(sort_labels(truth), 3)}) and predicted "
            f"({listed(sort_labels(answers), 3)}), so every row would be wrong. Write both alike, "
            "choose other columns with --true and --pred, or declare all the classes with --labels."
        )


def _are_numbers(labels: set[str]) -> bool:
    return all(map(_WHOLE.fullmatch, labels))


def _shifted(truth: set[str], answers: set[str]) -> list[str]:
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


def _placeholders(truth: set[str], answers: set[str]) -> list[str]:
    """Words that usually stand for no label, and a few words among classes that are numbers."""
    labels = truth | answers
    strays = {label for label in truth ^ answers if label.casefold() in _STANDS_FOR_NOTHING}
    strays |= ({_PADDING} & truth) - answers
    words = set(islice(filterfalse(_NUMBER.fullmatch, labels), 4))
    if len(words) <= 3 and len(labels) - len(words) >= max(len(words), 2):
        strays |= words
    return [
        f"{quoted(label)} counts as a class, as only an empty cell is missing. "
        f"If it is none, use --ignore {quoted(label)}."
        for label in sorted(strays)
    ]
