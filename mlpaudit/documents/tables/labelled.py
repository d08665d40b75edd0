"""Cells that hold more than a figure: `AD vs. HC: 95.39%`, `93% recall, 91% F1` or `0.92 / 0.85`.

Each figure gets a column, so that the table is then read as any other.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from mlpaudit.documents.layout import (
    EMPTY_CELL,
    CellGrid,
    CellRow,
    GridCell,
    refuse_too_many_cells,
    transposed,
)
from mlpaudit.documents.tables.columns import GridColumn, GridSection
from mlpaudit.documents.tables.headings import heading_of, is_not_a_score
from mlpaudit.documents.tables.values import SCORE_IN_TEXT, looks_like_a_score, values_in

_LONGEST_CELL, _MOST_WORDS = 1000, 8
_MOST_LABELS = 60
"""In one column. With more, its cells are listed as not read."""
_AROUND_A_LABEL = re.compile(
    r"(?i)^(?:[\s,;:=.•&)(/–—-]|(?:and|for|in terms? of|in|on|with|using|an?)\s)+"
    r"|(?:[\s,;:=.•&(/–—-]|\s(?:and|of|is|was)\b)+$"
)
_IS_INEXACT = re.compile(
    r"(?i)\b(about|around|approx\w*|nearly|almost|over|above|below|under|than|least|most|to|from"
    r"|between|by|higher|lower|better|worse|improv\w+|c\.?i|p)\b|[<>≤≥~≈±@]|^\W*[0-9]*\W*$"
)
_STARTS_A_RANGE = re.compile(r"[0-9] ?[–—,/-] ?$")


def labelled_figures(text: str) -> dict[str, str]:
    """Each figure by its label. Empty unless all have one, and all on the same side."""
    if len(text) > _LONGEST_CELL or values_in(text):
        return {}
    pieces = SCORE_IN_TEXT.split(text)
    gaps, figures = pieces[::2], pieces[1::2]
    labels = [_label(gap) for gap in gaps]
    if not figures or bool(labels[0]) == bool(labels[-1]):
        return {}
    labels = labels[:-1] if labels[0] else labels[1:]
    is_unclear = any(_IS_INEXACT.search(x) or len(x.split()) > _MOST_WORDS for x in labels)
    if is_unclear or len(set(labels)) < len(labels) or any(map(_STARTS_A_RANGE.search, gaps[:-1])):
        return {}
    by_label = dict(zip(labels, figures, strict=True))
    is_punctuated = any(mark in text for mark in ":=(")
    are_scores = all(re.match(r"0?\.|.*%", x) or heading_of(name) for name, x in by_label.items())
    return by_label if is_punctuated or are_scores else {}  # not `Section 4.2`


def _label(gap: str) -> str:
    label = _AROUND_A_LABEL.sub("", f"{gap} ")
    return (
        label
        if label.count("(") == label.count(")")
        else " ".join(re.split("[() ]+", label)).strip()
    )


def with_a_column_for_each_label(grid: CellGrid) -> CellGrid:
    """The labels go in a last row of the header."""
    if not grid.is_table or grid.name:
        return grid
    has_figures = (
        any(values_in(cell.text) or labelled_figures(cell.text) for cell in row[1:])
        for row in grid.rows[1:]
    )
    first = next((at for at, has_some in enumerate(has_figures, 1) if has_some), 0)
    if not first:
        return grid
    refuse_too_many_cells(len(grid.rows) * max(map(len, grid.rows)), grid.place)
    columns: list[CellRow] = []
    for at, column in enumerate(transposed(grid.rows)):
        header, body = column[:first], column[first:]
        columns += _parts(header, body, grid.place) if at else [[*header, EMPTY_CELL, *body]]
        refuse_too_many_cells(len(columns) * len(grid.rows), grid.place)
    if not any(column[first].text for column in columns):
        return grid
    return replace(grid, rows=transposed(columns))


def _parts(header: Sequence[GridCell], body: Sequence[GridCell], place: str) -> list[CellRow]:
    """What is left of a column, and a column for each label in it.

    Under a measure's name any label will do. Elsewhere, one of a cell's labels must name a measure,
    and the column must not be one of plain scores, whose heading `Accuracy 80%` may be.
    """
    is_of_a_measure = any(heading_of(cell.text) for cell in header)
    is_plain = 2 * sum(looks_like_a_score(cell.text) for cell in body) >= len(body)
    by_label: dict[str, dict[int, GridCell]] = {}
    rest = list(body)
    for at, cell in enumerate(body):
        figures = labelled_figures(cell.text)
        has_a_score = is_of_a_measure and not all(map(is_not_a_score, figures))
        if has_a_score or (not is_plain and any(map(heading_of, figures))):
            for label, figure in figures.items():
                by_label.setdefault(label, {})[at] = replace(cell, text=figure, is_picked_out=True)
                rest[at] = EMPTY_CELL
    if len(by_label) > _MOST_LABELS:
        by_label, rest = {}, list(body)
    is_emptied = by_label and not any(cell.text for cell in rest)
    columns: list[CellRow] = [] if is_emptied else [[*header, EMPTY_CELL, *rest]]
    for label, cells in by_label.items():
        above = [EMPTY_CELL if heading_of(label) and heading_of(x.text) else x for x in header]
        below = [cells.get(at, EMPTY_CELL) for at in range(len(body))]
        columns.append([*above, GridCell(label, place), *below])
    return columns


def with_a_column_for_each_figure(section: GridSection) -> GridSection:
    """Under one measure, `0.92 / 0.85` is of two test sets or settings, which a note may name."""
    columns: list[tuple[GridColumn, Sequence[GridCell]]] = []
    for at, column in enumerate(section.columns):
        cells = [row[at] for row in section.body]
        is_of_one = column.heading and len(column.heading.measures) == 1 and "/" not in column.title
        if not (is_of_one and _are_pairs(cells)):
            columns.append((column, cells))
            continue
        for side, name in enumerate(("first figure", "second figure")):
            halves = [_half(cell, side) if values_in(cell.text) else cell for cell in cells]
            columns.append((column._replace(context=(*column.context, name)), halves))
    if len(columns) == len(section.columns):
        return section
    headings, bodies = zip(*columns, strict=True)
    return section._replace(columns=headings, body=list(zip(*bodies, strict=True)))


def _half(cell: GridCell, side: int) -> GridCell:
    return replace(cell, text=cell.text.split("/")[side].strip(), is_picked_out=True, shown_in=cell)


def _are_pairs(cells: Sequence[GridCell]) -> bool:
    """Not `45/50`, which are counts, nor `0.92/0.01`, whose second figure may be a spread."""
    texts = [cell.text for cell in cells if values_in(cell.text)]
    pairs = list(map(values_in, texts))
    if not pairs or any(len(pair) != 2 for pair in pairs):
        return False
    are_alike = all(5 * second.number > first.number for first, second in pairs)
    return are_alike and 2 * sum(map(looks_like_a_score, texts)) > len(texts)
