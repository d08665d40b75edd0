"""Turn a grid so that its measures head the columns, and find what each column holds."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from statistics import multimode
from typing import NamedTuple

from mlpaudit.documents.layout import (
    EMPTY_CELL,
    CellGrid,
    CellRow,
    GridCell,
    refuse_too_many_cells,
    transposed,
)
from mlpaudit.documents.tables.caption_measure import is_plain, measure_in_caption
from mlpaudit.documents.tables.headings import (
    Heading,
    has_company,
    heading_of,
    is_derived,
    is_not_a_score,
    mentions_a_measure,
    says_nothing,
    size_heading,
    split_of,
)
from mlpaudit.documents.tables.values import looks_like_a_score, values_in
from mlpaudit.read.rows.summary_words import names_total

_DASHES = ("-", "–", "—")
_MOST_HEADER_ROWS = 8


class GridColumn(NamedTuple):
    title: str
    """All its header cells, joined."""
    heading: Heading | None
    context: tuple[str, ...]
    """The header cells that are no part of the measure's name, such as a test set above it."""


class GridSection(NamedTuple):
    """A header and the rows under it. A grid has several where it repeats its header."""

    columns: Sequence[GridColumn]
    body: Sequence[CellRow]
    is_named_by_caption: bool = False
    has_unclear_caption: bool = False
    """The caption that names its measure may also name what other columns hold."""


def sections_of(grid: CellGrid) -> list[GridSection]:
    """The grid as printed or transposed, whichever puts more figures under a measure's name."""
    rows = [row for row in grid.rows if any(cell.text for cell in row)]
    refuse_too_many_cells(len(rows) * max(map(len, rows), default=0), grid.place)
    turned = [_filled_across(row) for row in transposed(_titles_aside(rows))]
    upright = transposed(transposed(rows))  # with short rows filled
    named = max(list(_sections(upright)), list(_sections(turned)), key=_named_figures)
    return named or _by_caption(grid, upright)


def _titles_aside(rows: Sequence[CellRow]) -> Sequence[CellRow]:
    """Move title rows, such as `Test set`, into a first column, which heads the transposed grid.

    That is done only if each title has the same measures under it.
    """
    title, moved = EMPTY_CELL, []
    for row in rows:
        if is_title(row) and not heading_of(row[0].text):
            title = row[0]
        else:
            moved.append([title if heading_of(row[0].text) else EMPTY_CELL, *row])
    named = [row for row in moved if heading_of(row[1].text)]
    blocks = [tuple(row[1].text for row in own) for _, own in groupby(named, lambda row: row[0])]
    return moved if len(blocks) > 1 == len(set(blocks)) else rows


def _by_caption(grid: CellGrid, rows: Sequence[CellRow]) -> list[GridSection]:
    """A table whose one measure is named only in its caption, with a data set to a column.

    Only columns that hold nothing but scores, each under a title of its own, are read.
    """
    heading = grid.is_table and measure_in_caption(grid.caption)
    header = list(takewhile(lambda row: not any(looks_like_a_score(c.text) for c in row), rows))
    if not heading or not 0 < len(header) < len(rows):
        return []
    body, columns = rows[len(header) :], []
    for at, cells in enumerate(zip(*header, strict=True)):
        context = tuple(dict.fromkeys(cell.text for cell in cells if cell.text))
        title = " ".join(context)
        texts = [row[at].text for row in body if values_in(row[at].text)]
        scores = sum(map(looks_like_a_score, texts))
        holds_scores = at and 2 * scores > len(texts) and all(map(_may_be_a_score, texts))
        is_named = re.search(r"\w", title) and not re.search(r"#|\([a-zA-Z]{1,3}\)", title)
        is_other = is_not_a_score(title) or (is_derived(title) and not names_total(title.lower()))
        is_read = holds_scores and is_named and not (is_other or mentions_a_measure(title))
        columns.append(GridColumn(title, heading if is_read else None, context))
    if not any(column.heading for column in columns):
        return []
    is_unclear = not is_plain(grid.caption)
    return [GridSection(columns, body, is_named_by_caption=True, has_unclear_caption=is_unclear)]


def _may_be_a_score(text: str) -> bool:
    """Among scores, a whole number up to 100 is one whose decimals were left off."""
    return all(0 <= value.number <= 100 for value in values_in(text))


def _named_figures(sections: Sequence[GridSection]) -> int:
    return sum(
        bool(column.heading and values_in(cell.text))
        for columns, body, *_ in sections
        for row in body
        for column, cell in zip(columns, row, strict=True)
    )


def _filled_across(row: CellRow) -> CellRow:
    """A model's name is often printed once, beside the first of its measures."""
    names = [cell.text for cell in row[1:] if cell.text]
    if len(row) < 3 or not row[1].text or any(values_in(n) or heading_of(n) for n in names):
        return row
    filled = [row[0]]
    for cell in row[1:]:
        filled.append(cell if cell.text else filled[-1])
    return filled


def _sections(rows: Sequence[CellRow]) -> Iterator[GridSection]:
    heads = [place for place, row in enumerate(rows) if _names_measures(row)]
    starts = [at for at in heads if at == heads[0] or _is_new_header(rows, at, heads[0])]
    tops = [0, *(_top_of_header(rows, start) for start in starts[1:])]
    for top, start, stop in zip(tops, starts, [*tops[1:], len(rows)], strict=False):
        named = [i for i, cell in enumerate(rows[start]) if heading_of(cell.text)]
        below = range(start + 1 + _numbers_columns(rows[start : start + 3]), stop)
        first = next((at for at in below if _starts_body(rows[at], named)), start + 1)
        header = [row for row in rows[top:first] if not is_title(row)] or [rows[start]]
        above = [row for row in rows[top:start] if len(starts) > 1 or split_of(row[0].text)]
        titles = [row for row in (*above, *rows[start + 1 : first]) if is_title(row)]
        columns = _columns(header[-_MOST_HEADER_ROWS:])
        if any(column.heading for column in columns):
            yield GridSection(columns, [*titles, *rows[first:stop]])


def _numbers_columns(rows: Sequence[CellRow]) -> bool:
    """Whether the second of a header's rows numbers the classes or folds under each measure."""
    if len(rows) < 3 or (rows[1][0].text and rows[1][0] is not rows[0][0]):
        return False
    numbers = [cell.text for cell in rows[1][1:] if values_in(cell.text)]
    has_scores = any(looks_like_a_score(cell.text) for cell in rows[2])
    return len(numbers) > 1 and all(map(str.isdigit, numbers)) and has_scores


def _top_of_header(rows: Sequence[CellRow], start: int) -> int:
    """A repeated header starts below the last row with a figure, or with a dash in place of one."""
    while start and not any(values_in(c.text) or c.text in _DASHES for c in rows[start - 1]):
        start -= 1
    return start


def _names_measures(row: CellRow) -> bool:
    """A row such as `accuracy 0.87 0.87` is no header, though it starts with a measure."""
    named = [place for place, cell in enumerate(row) if heading_of(cell.text)]
    if not named or (is_title(row) and len(row) > 2):
        return False
    return not any(re.search(r"[.%]", c.text) and values_in(c.text) for c in row[named[0] :])


def _is_new_header(rows: Sequence[CellRow], at: int, first: int) -> bool:
    """Whether figures came before this row, and it has names where they stood."""
    named = [i for i, cell in enumerate(rows[at]) if heading_of(cell.text)]
    return at > first + 1 and any(_has_values(row, named) for row in rows[max(at - 3, 0) : at])


def _starts_body(row: CellRow, columns: Sequence[int]) -> bool:
    """A row of figures does, and so does one that only names a split, or a study with none."""
    names_split = split_of(row[0].text) and not any(row[at].text for at in columns)
    has_none = "et al" in row[0].text or all(row[at].text in _DASHES for at in columns)
    return bool(names_split or (row[0].text and has_none)) or _has_values(row, columns)


def _has_values(row: CellRow, columns: Sequence[int]) -> bool:
    """`~0.91` is no figure that can be checked, but its row is no header either."""
    texts = (row[column].text.lstrip("~≈<>≤≥ ") for column in columns)
    return any(values_in(text) or re.match("[0-9]+ ?[.,/] ?[0-9]", text) for text in texts)


def is_title(row: CellRow) -> bool:
    """Whether a row has text in its first cell only, which may span the others."""
    is_alone = len(row) > 1 and all(cell is row[0] or not cell.text for cell in row)
    return is_alone and not values_in(row[0].text)


def _columns(header: Sequence[CellRow]) -> list[GridColumn]:
    header = [*map(_spanned, header[:-1], header[1:]), header[-1]]
    stacks = [dict.fromkeys(c.text for c in cells if c.text) for cells in zip(*header, strict=True)]
    columns = [_column(list(stack)) for stack in stacks]
    headings = {column.heading for column in columns if column.heading}
    for mean in {heading.qualifier for heading in headings} & {"average", "avg"}:
        columns = [_as_mean_precision(column, mean) for column in columns]
    return [
        column._replace(heading=None)
        if column.heading and not has_company(column.heading, headings)
        else column
        for column in columns
    ]


def _spanned(row: CellRow, below: CellRow) -> CellRow:
    """Markdown and CSV cannot span columns, so a group's name stands over its first one alone.

    That reading is taken only where every group then has the same names below it. A measure that
    is alone in its row, over other names, is centred on them.
    """
    if whole := _over_whole_groups(row, below):
        return whole
    filled = [place for place, cell in enumerate(row) if cell.text and place]
    if len({row[place].text for place in filled}) == 1 and heading_of(row[filled[0]].text):
        start = max(filled[0] - (len(row) - 1 - filled[-1]), 1)
        if all(cell.text and not heading_of(cell.text) for cell in below[start:]):
            return [*row[:start], *[row[filled[0]]] * (len(row) - start)]
    starts = [place for place, cell in enumerate(row) if cell.text and below[place].text and place]
    groups = list(zip(starts, [*starts[1:], len(row)], strict=False))
    if len(groups) < 2 or len({tuple(c.text for c in below[a:b]) for a, b in groups}) > 1:
        return row
    return [*row[: starts[0]], *(row[a] for a, b in groups for _ in range(a, b))]


def _over_whole_groups(row: CellRow, below: CellRow) -> CellRow | None:
    """Where the same measures come again and again, each run has the name over most of it."""
    named = [at for at, cell in enumerate(below) if heading_of(cell.text)]
    starts = [at for at in named if below[at].text == below[named[0]].text]
    if len(starts) < 2 or (width := starts[1] - starts[0]) < 2:
        return None
    runs = [range(start, start + width) for start in starts]
    if runs[-1].stop > len(row) or len({tuple(below[at].text for at in x) for x in runs}) > 1:
        return None
    names = [multimode(row[at].text for at in run if row[at].text) for run in runs]
    if any(len(own) != 1 for own in names):
        return None
    cells = list(row)
    for run, (name,) in zip(runs, names, strict=True):
        cells[run.start : run.stop] = [GridCell(name, row[run.start].place)] * width
    return cells


def _column(stack: Sequence[str]) -> GridColumn:
    """The longest run of header cells that reads as one name, such as `Macro` over `F1`."""
    title = " ".join(stack)
    found = [
        (not heading.qualifier, stop - start, start, stop, heading)
        for start in range(len(stack))
        for stop in range(start + 1, len(stack) + 1)
        if (heading := heading_of(" ".join(stack[start:stop])))
        and (not heading.qualifier or _is_qualified(stack[start]))
    ]
    if not found:
        is_size = stack and size_heading(stack[-1]) is not None
        return GridColumn(stack[-1] if is_size else title, None, tuple(stack[:-1]))
    *_, start, stop, heading = max(found)
    context = tuple(text for text in (*stack[:start], *stack[stop:]) if not says_nothing(text))
    is_unclear = any(is_derived(text) or heading_of(text) for text in context)
    return GridColumn(title, None if is_unclear else heading, context)


def _is_qualified(text: str) -> bool:
    """A heading such as `Accuracy after` runs on into the cells below it."""
    return bool((heading := heading_of(text)) and heading.qualifier)


def _as_mean_precision(column: GridColumn, mean: str) -> GridColumn:
    """Beside `Average recall`, `Average precision` is a mean, and not the area under a curve."""
    if column.heading and column.heading.measures == (f"{mean}_precision",):
        heading = column.heading._replace(measures=("precision",), qualifier=mean)
        return column._replace(heading=heading)
    return column
