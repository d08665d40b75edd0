"""The figures in a row's cells, each with its measure, and the draft of a claim that they make.

An `InputError` here skips a cell or a claim, and its problem is the reason that `Unread` gives.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mlpaudit.counts.numerals import count_in
from mlpaudit.documents.drafts import Draft
from mlpaudit.documents.layout import CellGrid, CellRow, GridCell
from mlpaudit.documents.tables.columns import GridSection
from mlpaudit.documents.tables.groups import ColumnGroup
from mlpaudit.documents.tables.skipped import Skipped
from mlpaudit.documents.tables.values import CellValue, is_blank, values_in
from mlpaudit.errors import InputError
from mlpaudit.figures.printed_counts import count_named
from mlpaudit.figures.reported import Reported, Stated, TestSet, stated
from mlpaudit.measures.names import resolve


class CellFigure(NamedTuple):
    stated: Stated
    cell: GridCell
    is_mean: bool


class SectionReader(NamedTuple):
    grid: CellGrid
    section: GridSection
    skipped: Skipped

    def figures(
        self, row: CellRow, group: ColumnGroup, rename: Callable[[str], str] = str
    ) -> list[CellFigure]:
        """A row's figures in these columns. `rename` may add a class to each measure's name."""
        figures = []
        for at, names in group.names.items():
            try:
                named = list(map(rename, names))
                figures += figures_in(row[at], named, percent=at in group.percentages)
            except InputError as error:
                self.skipped.add(self.section.columns[at].title, row[at], error.problem)
        return figures


def figures_in(cell: GridCell, names: Sequence[str], *, percent: bool = False) -> list[CellFigure]:
    """One figure for each name. With `percent`, the heading has the sign that the cell lacks."""
    if is_blank(cell.text):
        return []
    if count_named(names[0]):
        if (count := count_in(cell.text)) is None:
            raise InputError("it is not a whole number of rows")
        return [CellFigure(stated(names[0], str(count)), cell, False)]
    values = values_in(cell.text)
    if len(values) != len(names):
        raise InputError("it is not one figure for each name in its heading")
    pairs, shown = zip(names, values, strict=True), cell.shown_in or cell
    return [
        CellFigure(_stated(name, value, percent), shown, value.is_mean) for name, value in pairs
    ]


def draft_of(figures: Sequence[CellFigure], test_set: TestSet, doubt: str | None = None) -> Draft:
    cells = {figure.stated: figure.cell for figure in figures}
    claim = Reported(name="", figures=tuple(cells), test_set=test_set, doubt=doubt)
    return Draft(claim, figures[0].cell.place, cells, may_be_means=any(x.is_mean for x in figures))


def why_no_claim(draft: Draft) -> str | None:
    """None if a matrix determines one of its scores, or if one is out of its range."""
    scores = [stated for stated in draft.cells if not stated.is_count]
    if any(stated.is_from_matrix or _is_out_of_range(stated) for stated in scores):
        return None
    has_counts = len(scores) < len(draft.cells)
    return "no score is beside these counts" if has_counts else "no confusion matrix determines it"


def _is_out_of_range(stated: Stated) -> bool:
    return stated.reference.measure.family == "roc_auc" and stated.figure.low > 1


def _stated(name: str, value: CellValue, percent: bool) -> Stated:
    low, high = resolve(name).measure.spec.range
    if value.figure.startswith("+") or value.number < 0 <= low:
        raise InputError("it has a sign, so it may be a difference")
    if 100 < value.number < 110 and high == 1 and value.number % 1:
        return stated(name, f"{value.figure.rstrip('% ')}%{value.after}")  # a count has no decimals
    if value.number > 100 and high == 1 and "%" not in value.figure:
        raise InputError("it is above 100, so it may be a count")
    sign = "%" if percent and abs(value.number) < 2 and "%" not in value.figure else ""
    return stated(name, value.figure + sign + value.after)
