"""Cells that hold several labels: joined by a separator, as a list, or as a row of 0 and 1."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from mlpaudit.counts.arrays import Coded
from mlpaudit.counts.cells import refuse_continuous
from mlpaudit.counts.labels import Labelling, label_text
from mlpaudit.errors import InputError
from mlpaudit.readers.files.json_file import parse_json
from mlpaudit.readers.rows import PRED, TRUE, Rows
from mlpaudit.words import counted, quoted

Labels = tuple[str, ...]

_BRACKETS = ("[]", "()", "{}")
_ITEM = re.compile(r"""(?:np\.\w+\()?('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^,\s()][^,()]*)\)?""")
_SPACED = re.compile(r"(?:[0-9.e+\s-]|True|False)*")
_WRAPPED = re.compile(r'(?s)(?:tensor|array)\((\[.*\])(?:,[^\[\]]*)?\)|c(\((?:".*"|[0-9, ]+)\))')
_NO_LABELS = ("set()", "character(0)", "integer(0)")
_INDICATOR = {"0": False, "1": True, "0.": False, "1.": True, "false": False, "true": True}


def as_label_sets(
    rows: Rows, separator: str, labelling: Labelling
) -> tuple[Rows, Labelling, list[str]]:
    """Decide what the two columns' cells hold, and make each cell a tuple of labels.

    Also gives the labelling, in which marks of 0 and 1 declare a label for each place, and notes.
    """
    if rows.indicator_labels is not None:
        labels = rows.indicator_labels
        return rows, replace(labelling, labels=labels), [_marks_note(len(labels))]
    sides = {
        role: [_cell_labels(cell, separator) for cell in rows.text[role].values]
        for role in (TRUE, PRED)
    }
    used = {
        role: [x for code in np.unique(rows.text[role].codes) if (x := side[code]) is not None]
        for role, side in sides.items()
    }
    truth, answers = (set(chain.from_iterable(used[role])) for role in (TRUE, PRED))
    if "..." in truth | answers and (truth | answers) <= {*_INDICATOR, "True", "False", "..."}:
        raise InputError(
            "the rows of marks were cut short with '...' when they were written. Write them in "
            "full, as with array.tolist(), or save them as .npy."
        )
    refuse_continuous(truth | labelling.declared, answers | labelling.declared)
    notes = joined_labels(truth | answers)
    if width := _indicator_width(used[TRUE] + used[PRED]):
        names = _column_names(width, labelling)
        labelling = replace(labelling, labels=names)
        sides = {role: [x and _marked(x, names) for x in side] for role, side in sides.items()}
        notes.append(_marks_note(width))
    text = {role: Coded(rows.text[role].codes, side) for role, side in sides.items()}
    return replace(rows, text=rows.text | text), labelling, notes


def joined_labels(labels: Collection[str]) -> list[str]:
    """A note on a label such as `a|b`, where `a` and `b` are labels too."""
    everything = "".join(labels)
    for separator in filter(everything.__contains__, "|;,"):
        for label in sorted(label for label in labels if separator in label):
            if all(part.strip() in labels for part in label.split(separator)):
                return [
                    f"{quoted(label)} counts as one class. If it is several labels, use "
                    f"--multilabel '{separator}'."
                ]
    return []


def split_labels(cell: str, separator: str) -> Labels:
    """The labels in text such as `a|b`, `["a", "b"]` or `tensor([0, 2])`."""
    text = cell.strip()
    if text in _NO_LABELS:
        return ()
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1] or wrapped[2]
    is_list = text[:1] + text[-1:] in _BRACKETS
    if not is_list or (separator != "," and separator.strip() and f"{text[-1]}{separator}" in text):
        return tuple(filter(None, map(label_text, text.split(separator))))
    return tuple(filter(None, map(label_text, _items(text[1:-1], separator))))


def _cell_labels(cell: object, separator: str) -> Labels | None:
    if isinstance(cell, tuple):
        return tuple(filter(None, map(label_text, cell)))
    return None if cell is None else split_labels(str(cell), separator)


def _marks_note(width: int) -> str:
    return f"Each cell is read as {width} marks of 0 or 1, one for each label."


def _items(inside: str, separator: str) -> Iterator[str]:
    """The items of a list as JSON, Python, NumPy or R prints it."""
    if _SPACED.fullmatch(inside):
        yield from inside.split()
    elif not any(quote in inside for quote in "'\"") and separator in inside and "," not in inside:
        yield from inside.split(separator)
    else:
        yield from (_unquoted(found[1]) for found in _ITEM.finditer(inside))


def _unquoted(item: str) -> str:
    if len(item) < 2 or item[0] != item[-1] or item[0] not in "'\"":
        return item
    if item[0] == '"' and "\\" in item:
        return str(parse_json(item, "a list of labels"))
    return re.sub(r"\\(.)", r"\1", item[1:-1])


def _indicator_width(cells: Sequence[Labels]) -> int:
    """How many marks of 0 or 1 each cell has, or 0 if the cells are sets of labels.

    Cells of unequal length may be sets of the labels 0 and 1, unless one repeats a label.
    """
    if not all(mark.casefold() in _INDICATOR for marks in cells for mark in marks):
        return 0
    widths = {len(marks) for marks in cells}
    if len(widths) > 1 and any(len(set(marks)) < len(marks) for marks in cells):
        raise InputError(
            f"the cells hold from {min(widths)} to {max(widths)} marks of 0 or 1. "
            "Give one for each label in every row."
        )
    return max(widths) if len(widths) == 1 and max(widths) > 1 else 0


def _column_names(width: int, labelling: Labelling) -> Sequence[object]:
    if labelling.labels and len(labelling.labels) != width:
        raise InputError(
            f"--labels names {counted(len(labelling.labels), 'label')}, and each row has {width} "
            "marks. Name each one, in order."
        )
    return labelling.labels or range(width)


def _marked(marks: Labels, names: Sequence[object]) -> Labels:
    """The names of the places that are marked 1."""
    pairs = zip(marks, names, strict=False)
    return tuple(str(name) for mark, name in pairs if _INDICATOR.get(mark.casefold()))
