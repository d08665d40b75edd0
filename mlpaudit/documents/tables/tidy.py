"""Put a table's ± and intervals beside their figures, and spread its titles over their rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from mlpaudit.documents.layout import (
    EMPTY_CELL,
    CellGrid,
    CellRow,
    GridCell,
    refuse_too_many_cells,
    transposed,
)
from mlpaudit.documents.tables.headings import LONGEST_HEADING, heading_of, split_of
from mlpaudit.documents.tables.values import is_blank, value_in, values_in
from mlpaudit.documents.typography import plain_characters

_DEVIATION = re.compile(
    r"(?i)±|\+/-|(?<![a-z])(sd|std(ev)?|(standard|st\.?) dev\w*)(?![a-z])(?!.?err)"
)
_TWO_NAMES = re.compile(r"(?P<before>[^(/]*)\((?P<one>[\w .-]+)/(?P<other>[\w .-]+)\)")
_WRAPS = re.compile(r"(\b(and|with|et)|[&+,-])\n|\n(et al|al\.|[&+]|[(\[][0-9]+[a-z]?[)\],])")
_CONFIDENCE = re.compile(r"(?i)(?<![a-z])(c\.?i|confidence intervals?)(?![a-z])")


def tidied(grid: CellGrid) -> CellGrid:
    plain = {
        cell: replace(cell, text=text)
        for row in grid.rows
        for cell in row
        if (text := plain_characters(cell.text)) != cell.text
    }
    rows: Sequence[CellRow] = [[plain.get(cell, cell) for cell in row] for row in grid.rows]
    if grid.is_table and not grid.name:
        refuse_too_many_cells(len(rows) * max(map(len, rows), default=0), grid.place)
        columns = [part for column in transposed(rows) for part in _split_at_slashes(column)]
        columns = _with_spreads(columns, may_wrap=False)
        rows = _with_titles(_with_whole_names(_with_spreads(transposed(columns), may_wrap=True)))
        rows = _with_group_names(rows)
    return replace(grid, rows=rows)


def _split_at_slashes(column: CellRow) -> list[CellRow]:
    """`Accuracy (train / test)` over `0.99 / 0.91` is two columns."""
    head = next((cell for cell in column if "/" in cell.text), EMPTY_CELL)
    found = _TWO_NAMES.fullmatch(head.text)
    if not found or heading_of(found["one"]) or heading_of(found["other"]):
        return [column]
    parts = {cell: cell.text.split("/") for cell in column if values_in(cell.text)}
    if {len(values_in(cell.text)) for cell in parts} != {2}:
        return [column]
    parts[head] = [f"{found['before']}({name.strip()})" for name in found.group("one", "other")]
    return [
        [replace(cell, text=parts[cell][at].strip()) if cell in parts else cell for cell in column]
        for at in (0, 1)
    ]


def _with_spreads(lines: Sequence[CellRow], *, may_wrap: bool) -> list[CellRow]:
    """Join each line (a row or a column) of deviations or intervals to the line before it."""
    kept: list[CellRow] = []
    for line in lines:
        if kept and (joined := _joined(kept[-1], line, may_wrap)):
            kept[-1] = joined
        else:
            kept.append(line)
    return kept


def _joined(figures: CellRow, line: CellRow, may_wrap: bool) -> CellRow | None:
    """None unless all that `line` holds belongs to the figures. With `may_wrap`, so may a name."""
    cells, labels, spreads = list(figures), "", 0
    for at, (figure, cell) in enumerate(zip(figures, line, strict=True)):
        if is_blank(cell.text) or cell is figure:
            continue
        if value := value_in(figure.text):
            text = None if value.after else _with_spread(figure.text, cell.text, labels)
            if not text:
                return None
            cells[at], spreads = replace(figure, text=text), spreads + 1
        elif _names_a_spread(cell.text, figure.text):
            labels += f" {cell.text}"
        elif may_wrap and not at:
            cells[at] = replace(figure, text=f"{figure.text} {cell.text}".strip())
        elif cell.text != figure.text:
            return None
    return cells if spreads else None


def _names_a_spread(text: str, beside: str) -> bool:
    """`SD` does, and `F1 std` beside `F1`. `F1 (95% CI)` beside `Recall` heads other figures."""
    rest = _CONFIDENCE.sub("", _DEVIATION.sub("", re.sub("95 ?%", "", text)))
    own, other = heading_of(rest), heading_of(beside)
    is_same = own and other and own[:2] == other[:2]
    return rest != re.sub("95 ?%", "", text) and bool(is_same or not re.search(r"[^\W_]", rest))


def _with_spread(figure: str, text: str, labels: str) -> str | None:
    """A bare number is a deviation, and a bare range an interval, only where a label says so."""
    joined = f"{figure} {text}"
    if text[0] not in "([±+":
        if _CONFIDENCE.search(labels):
            joined = f"{figure} ({text})"
        elif labels:
            joined = f"{figure} ± {text}"
    value = value_in(joined)
    return joined if value and (value.after or value.is_mean) else None


def _with_whole_names(rows: Sequence[CellRow]) -> list[CellRow]:
    """A name's second line, such as `et al. [12]`, joins the row above, as it may be a citation."""
    kept: list[CellRow] = []
    for row in rows:
        lines = f"{kept[-1][0].text}\n{row[0].text}" if kept and row[0].text else ""
        is_wrapped = len(lines) <= LONGEST_HEADING and _WRAPS.search(lines)
        if is_wrapped and _has_values(kept[-1]) and not _has_values(row) and row[0] is not row[-1]:
            name = replace(kept[-1][0], text=f"{kept[-1][0].text} {row[0].text}".strip())
            if not any(cell.text for cell in row[1:]):
                kept[-1] = [name, *kept[-1][1:]]
                continue
            kept[-1], row = [name, *kept[-1][1:]], [EMPTY_CELL, *row[1:]]
        kept.append(row)
    return kept


def _with_group_names(rows: Sequence[CellRow]) -> Sequence[CellRow]:
    """Where the second column's names start again, so does a group of rows.

    Its name in the first column may be centred on those rows, or wrapped over them.
    """
    first = next((at for at, row in enumerate(rows) if at and _has_values(row)), len(rows))
    body = rows[first:]
    if not all(len(row) > 2 and row[1].text for row in body) or all(row[0].text for row in body):
        return rows
    starts = [at for at, row in enumerate(body) if row[1].text == body[0][1].text]
    groups = [body[start:stop] for start, stop in pairwise([*starts, len(body)])]
    cycles = {tuple(row[1].text for row in group) for group in groups}
    names = [_one_name([row[0].text for row in group]) for group in groups]
    if len(groups) < 2 or len(cycles) > 1 or not all(names):
        return rows
    named = (
        [replace(row[0], text=name, cites=any(x[0].cites for x in group)), *row[1:]]
        for name, group in zip(names, groups, strict=True)
        for row in group
    )
    return [*rows[:first], *named]


def _one_name(texts: Sequence[str]) -> str:
    """Empty unless the texts are one name, whose further lines are in brackets."""
    first, *rest = list(dict.fromkeys(filter(None, texts))) or [""]
    runs_on = not rest or rest[0][0] == "(" or "(" in first.rpartition(")")[2]
    return " ".join([first, *rest]) if runs_on else ""


def _has_values(row: CellRow) -> bool:
    return any(values_in(cell.text) for cell in row[1:])


def _with_titles(rows: Sequence[CellRow]) -> list[CellRow]:
    """A title that is centred over the figures, such as `Test set`, spans its row.

    Directly under the header it may be a heading's second line, unless a later title is like it.
    """
    has_values = list(map(_has_values, rows))
    first = has_values.index(True) if any(has_values) else len(rows)
    titles = {
        at: title
        for at in range(max(first - 1, 1), len(rows) - 1)
        if has_values[at + 1] and (title := _centred_title(rows[at], rows[at + 1]))
    }
    if max(titles, default=first) < first and not split_of(titles[first - 1].text):
        titles = {}
    return [[titles[at]] * len(row) if at in titles else row for at, row in enumerate(rows)]


def _centred_title(row: CellRow, below: CellRow) -> GridCell | None:
    filled = [at for at, cell in enumerate(row) if not is_blank(cell.text)]
    if len(filled) > 2 and row[filled[1]] is row[filled[-1]] and split_of(row[filled[1]].text):
        filled = filled[1:]  # the name beside it was carried down from the row above
    texts = list(dict.fromkeys(row[at].text for at in filled))
    title = " ".join(texts)
    if not texts or any(values_in(text) or heading_of(text) for text in texts):
        return None
    is_one = len(texts) == 1 or (len(title.split()) == 2 and split_of(texts[0]) and "set" in title)
    is_centred = any(at and (values_in(below[at].text) or split_of(title)) for at in filled)
    return replace(row[filled[0]], text=title) if is_one and is_centred else None
