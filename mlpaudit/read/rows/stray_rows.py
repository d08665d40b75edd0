"""Rows that are no examples: a repeated header, a line of totals or results, or a note.

Equal rows may have been counted together, so these rules go by what a row holds and how rare that
is, and never by its place. They are the same for files, frames and columns.
"""

import re
from collections.abc import Callable, Mapping, Set
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlpaudit.counts import column_names
from mlpaudit.counts.arrays import Coded
from mlpaudit.counts.class_counts import Mask
from mlpaudit.counts.labels import Labelling, ignore_option, is_fractional
from mlpaudit.counts.no_class import missing_words
from mlpaudit.counts.numerals import count_in
from mlpaudit.errors import InputError
from mlpaudit.read.options import ReadOptions
from mlpaudit.read.rows.rows import COUNT, PRED, SCORES, TRUE, Rows
from mlpaudit.read.rows.summary_words import is_heading, names_summary, names_total, states_result
from mlpaudit.words import counted, listed

_FIGURE = re.compile(r"(?:n ?= ?)?[-+]?[.,]?[0-9][0-9.,]*(?: ?(?:/|of) ?[0-9]+)? ?%?|=.+")
"""As in `24`, `0.6`, `60 %`, `24/40` or a formula."""
_SENTENCE = re.compile(r"[:=#0-9]|\s.*\s")
_MOST_LABELS_SEARCHED = 10_000
_MOST_LINES = 30
_FEWEST_ROWS, _FEWEST_IN_A_CLASS = 12, 3
"""From here on the examples' labels recur, so that a row whose labels do not stands out."""


def without_repeated_headers(
    rows: Rows, names: Mapping[str, str], labelling: Labelling, source: str
) -> tuple[Rows, list[str]]:
    """Skip the headers left inside a table that was made by joining others, with a note.

    `names` are the columns' names by role. One cell that equals its column's name could be a real
    label. So both label columns must match or, where there is only one, the row has no scores. A
    header in other words, such as `Actual,Predicted`, counts if no other row has those.
    """
    roles = rows.label_roles
    if not roles or rows.marked_labels or rows.indicator_labels is not None:
        return rows, []

    def named(role: str, like: str) -> Mask:
        name = names.get(like)
        return rows.holding(
            role, _passing(rows, role, lambda x: bool(name and is_heading(x, name)))
        )

    is_header = np.logical_and.reduce([named(role, role) for role in roles])
    if len(roles) == 1:
        scores = rows.numbers.get(SCORES)
        is_header[is_header] = scores is not None and np.isnan(scores[is_header]).all(axis=1)
    else:
        swapped = named(TRUE, PRED) & named(PRED, TRUE) & ~is_header
        if swapped.any() and not labelling.as_written:
            raise InputError(
                f"{rows.where(swapped)}: a second header has the columns in another order. Give "
                "the parts as separate files."
            )
        is_header |= _headers_in_other_words(rows, labelling)
    if not is_header.any():
        return rows, []
    how_many = counted(rows.counts[is_header].sum(), "repeat")
    return rows.take(~is_header), [f"Skipped {how_many} of the header in {source}."]


def drops_trailing_blanks(rows: int, place: Callable[[], str], options: ReadOptions) -> bool:
    """Whether to skip the blank rows that end a multilabel file. `place` names the first of them.

    They may be a spreadsheet's padding. As examples with no labels, they would all count as right.
    """
    if rows < 2 or options.missing == "keep" or (options.as_written and options.missing != "drop"):
        return False
    if options.missing != "drop":
        raise InputError(
            f"{place()}: the last {rows:,} rows have only empty cells, and would all count as "
            "right. Leave them out with --missing drop. If they are examples with no labels, use "
            "--missing keep."
        )
    return True


def _headers_in_other_words(rows: Rows, labelling: Labelling) -> Mask:
    def usual(role: column_names.Role, other: str) -> Mask:
        names = column_names.USUAL[role]
        words = _passing(rows, role, lambda x: column_names.name_key(x) in names)
        known = labelling.declared | labelling.ignored
        return rows.holding(role, words and words.difference(rows.text[other].values, known))

    true = usual("true", PRED)
    return true if true.any() and np.array_equal(true, usual("pred", TRUE)) else true & False


def _passing(rows: Rows, role: str, test: Callable[[str], bool]) -> set[str]:
    """A column's values that pass a test. A number is a class, even under the heading `0`."""
    values = rows.text[role].values
    if len(values) > _MOST_LABELS_SEARCHED:
        values = [x for x in values if isinstance(x, str) and x[-1:].isalpha()]
    return {x for x in values if isinstance(x, str) and not x.isdigit() and test(x)}


class _Line(NamedTuple):
    """The labels of a row that may be no example. An empty cell is ''."""

    true: str
    pred: str


def refuse_stray_rows(
    rows: Rows, labelling: Labelling, named: Set[str], *, multilabel: bool = False
) -> None:
    """Refuse totals, results and notes among the examples. The `named` labels are classes."""
    if labelling.as_written or rows.marked_labels or rows.indicator_labels is not None:
        return
    if len(rows.text[TRUE].values) > _MOST_LABELS_SEARCHED:
        return
    known = named | labelling.declared | labelling.ignored
    table = _Table(rows, labelling.ignored, multilabel)
    _refuse_figure_for_each_class(rows, table, known)
    lines = _rare_lines(rows, table, known)
    stray, what = set(filter(table.is_summary, lines)), "a totals row or a summary"
    if notes := table.notes(lines - stray, beside=stray):
        stray, what = stray | notes, what if stray else "a heading or a note"
    labels = {line.true for line in stray} - {line.true for line in lines - stray}
    found = rows.holding(TRUE, labels)
    if not labels or 2 * (rows.counts @ found) > rows.counts.sum():
        return
    shown = sorted(", ".join(filter(None, line)) for line in stray if line.true in labels)
    look, them, they_are = (
        ("each look", "them", "they are") if shown[1:] else ("looks", "it", "it is")
    )
    raise InputError(
        f"{rows.where(found, TRUE)}: {listed(shown)} {look} like {what}. Leave {them} out with "
        f"{ignore_option(sorted(labels))}. If {they_are} data, use --as-written."
    )


def _refuse_figure_for_each_class(rows: Rows, table: "_Table", known: Set[str]) -> None:
    """As in `cat,20` and `dog,18` below the rows. No option can tell those from the examples."""
    if not (table.recur and table.are_named):
        return
    figures = set(filter(_FIGURE.fullmatch, table.answers.keys() - table.truth.keys() - known))
    if not figures:
        return
    found = rows.holding(PRED, figures)
    sizes = _sizes(replace(rows, numbers={COUNT: rows.counts}).take(found), TRUE)
    classes = [x for x, size in table.truth.items() if size > 1]
    if len(classes) > 1 and all(sizes.get(label) == 1 for label in classes):
        raise InputError(
            f"{rows.where(found)}: each class has one row with a figure for its prediction, such "
            f"as {listed(sorted(figures)[:1])}, which looks like a summary. Delete those rows. To "
            "count them as data, use --as-written."
        )


def _rare_lines(rows: Rows, table: "_Table", known: Set[str]) -> set[_Line]:
    """The rows whose true label is rare, and is never predicted for a row of another class."""
    rare = {x for x, size in table.truth.items() if size <= _MOST_LINES or names_summary(x)}
    rare -= known | missing_words(rare)
    if not rare:
        return set()
    if PRED not in rows.text:
        return {_Line(label, "") for label in rare}
    found = rows.holding(TRUE, rare)
    (true, truth), (pred, answers) = rows.text[TRUE], rows.text[PRED]
    pairs = set(zip(true[found].tolist(), pred[found].tolist(), strict=True))
    lines = {_Line(str(truth[i]), str(answers[j] or "")) for i, j in pairs}
    answered = {*Coded(pred[~found], answers).used_values()}
    answered |= {line.pred for line in lines if line.pred != line.true}
    return {line for line in lines if line.true not in answered}


def _sizes(rows: Rows, role: str) -> dict[str, int]:
    """How many rows hold each label of a column."""
    if role not in rows.text:
        return {}
    codes, values = rows.text[role]
    sizes = np.bincount(codes, rows.numbers.get(COUNT), len(values)).astype(int).tolist()
    return {
        x: size for x, size in zip(values, sizes, strict=True) if size and x and isinstance(x, str)
    }


class _Table:
    """What the other rows say about a rare line."""

    def __init__(self, rows: Rows, ignored: Set[str], multilabel: bool) -> None:
        self.truth = {x: size for x, size in _sizes(rows, TRUE).items() if x not in ignored}
        self.answers = _sizes(rows, PRED)
        self.size = sum(self.truth.values())
        self.multilabel = multilabel
        usual = {x for x, size in self.truth.items() if size >= _FEWEST_IN_A_CLASS}
        usual |= {x for x in self.truth.keys() & self.answers if not _FIGURE.fullmatch(x)}
        in_usual = sum(self.truth[x] for x in usual if self.truth[x] > 1)
        self.recur = not multilabel and in_usual >= max(self.size - _MOST_LINES, 0.6 * self.size)
        """Whether the classes recur, unlike the answers to open questions."""
        self.are_named = not any(map(_FIGURE.fullmatch, usual))
        in_figures = sum(size for x, size in self.answers.items() if _FIGURE.fullmatch(x))
        self.needs_names = self.are_named and 2 * in_figures > self.size
        """Whether the truth has names and the predictions have numbers, as for --names."""
        self.fractions = sum(size for x, size in self.truth.items() if is_fractional(x))
        self.largest = max((count_in(x) or 0 for x in usual), default=0)

    def is_summary(self, line: _Line) -> bool:
        true, pred = line
        if pred != true and states_result(true):
            return True
        is_alone = self.truth[true] == 1
        if self.needs_names and pred and not (is_alone and self.answers[pred] == 1):
            return False
        is_no_class = pred == true or pred not in self.truth
        if pred and not _FIGURE.fullmatch(pred):
            is_odd_figure = self.are_named and self.recur and bool(_FIGURE.fullmatch(true))
            return is_alone and is_no_class and is_odd_figure
        if _FIGURE.fullmatch(true):
            return is_alone and is_no_class and not self.multilabel and self._are_totals(line)
        if names_summary(true):
            return is_alone or (is_no_class and bool(pred or self.answers))
        return bool(pred) and is_no_class and self.recur

    def notes(self, lines: Set[_Line], beside: Set[_Line]) -> set[_Line]:
        """The rows of words that no other row has, where every class has several rows."""
        if not self.recur or self.size < _FEWEST_ROWS:
            return set()
        notes = {
            line
            for line in lines
            if self.truth[line.true] == 1 and not _FIGURE.fullmatch(line.true)
            if self._reads_as_note(line)
        }
        others = self.truth.keys() - {line.true for line in notes | beside}
        are_many = all(self.truth[x] >= _FEWEST_IN_A_CLASS for x in others)
        return notes if are_many else set()

    def _reads_as_note(self, line: _Line) -> bool:
        true, pred = line
        if pred == true:
            return not self.are_named or names_total(true) or true in ("...", "…")
        if not pred:
            return bool(_SENTENCE.search(true))
        return self.answers[pred] == 1 and pred not in self.truth

    def _are_totals(self, line: _Line) -> bool:
        """Whether figures are their columns' sums or means, or are unlike all the classes."""
        figures = [(x, y) for x, y in zip(line, (self.truth, self.answers), strict=True) if x]
        if all(_is_sum(figure, column) for figure, column in figures):
            return True
        are_means = all(is_fractional(x.rstrip("% ")) and not count_in(x) for x, _ in figures)
        if are_means and self.fractions <= 1 and max(self.largest, len(self.truth)) <= _MOST_LINES:
            return bool(line.pred) or self.recur
        if not self.recur or self.are_named:
            return self.recur
        is_far = all((count_in(figure) or 0) > 2 * self.largest + 2 for figure, _ in figures)
        return is_far and sum(size == 1 for size in self.truth.values()) <= _FEWEST_IN_A_CLASS


def _is_sum(figure: str, column: Mapping[str, int]) -> bool:
    """Whether a figure is the sum of its column's other rows, and exceeds each by 2 or more."""
    total = count_in(figure) or 0
    if total < max(len(column), 3) or len(column) > _MOST_LINES:
        return False
    others = [(count_in(x) or 0, size) for x, size in column.items() if x != figure]
    return all(x < total - 1 for x, _ in others) and sum(x * size for x, size in others) == total
