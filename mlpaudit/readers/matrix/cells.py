"""A block of counts in a file, with whatever headings stand above and beside it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from mlpaudit.counts.arrays import LARGEST_COUNT
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.column_names import EITHER, PRED, TRUE, name_key
from mlpaudit.counts.labels import is_fractional
from mlpaudit.errors import InputError
from mlpaudit.readers.files.context import ReadContext
from mlpaudit.readers.files.csv_file import first_lines
from mlpaudit.readers.files.csv_header import (
    SEPARATORS,
    RowCells,
    count_filled,
    csv_records,
    is_rule,
    likeliest_separator,
    split_every_way,
    used_width,
)
from mlpaudit.readers.files.detect import detect_format
from mlpaudit.readers.files.headerless import load_array
from mlpaudit.readers.files.inputs import InputFile
from mlpaudit.readers.files.json_file import load_document
from mlpaudit.readers.files.table import no_rows_error
from mlpaudit.readers.files.xlsx_file import worksheet_as_csv
from mlpaudit.readers.options import ReadOptions
from mlpaudit.words import counted, quoted

MOST_CELLS = 5000**2

_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_PRINTED_ARRAY = re.compile(r"\s*(?:(?:array|tensor)\(\s*\[\s*\[|\[[\[\]0-9.e+\s]*$)")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,.' \u00a0\u202f])[0-9]{3}(?:\1[0-9]{3})*")


@dataclass(frozen=True)
class Grid:
    name: str
    counts: Array
    """Python integers and floats."""
    rows: RowCells | None = None
    columns: RowCells | None = None
    corner: str = ""
    top_title: str = ""
    """A heading above the columns' labels."""
    side_title: str = ""
    """A heading above or beside the rows' labels."""


class GridRow(NamedTuple):
    place: str
    cells: RowCells


def read_grid(path: str, read_options: ReadOptions, context: ReadContext) -> Grid:
    file = context.open(path)
    match detect_format(file):
        case "npy":
            lines = _numbered(file, np.atleast_2d(load_array(file)).tolist())
        case "json" | "text" if _PRINTED_ARRAY.match("".join(first_lines(file))):
            rows = re.findall(r"\[([^\[\]]*)\]", "".join(file.lines()))
            lines = _numbered(file, (row.replace(",", " ").split() for row in rows))
        case "json":
            lines = _json_lines(file)
        case "xlsx":
            copy = worksheet_as_csv(file, read_options.sheet, context, lambda _: False)
            lines = _numbered(file, (record.cells for record in csv_records(copy.lines(), ",")))
        case "text":
            lines = _text_lines(file)
        case _:
            raise InputError(f"{file.name} is Parquet. Give a matrix as CSV, .xlsx, JSON or .npy.")
    lines = [line for line in lines if used_width(line.cells)]
    if not lines:
        raise no_rows_error(file.name)
    _refuse_rows_of_predictions(file.name, lines)
    return _grid(file.name, lines, context)


def _refuse_rows_of_predictions(name: str, lines: list[GridRow]) -> None:
    """A row for each pair of classes, as a group-by writes it, may happen to be square."""
    head, width = lines[0].cells, max(used_width(line.cells) for line in lines)
    keys = set(map(name_key, set(head) - {line.cells[0] for line in lines[1:]}))
    is_header = count_filled(head[1:]) == width - 1 and all(line.cells[0] for line in lines[1:2])
    if is_header and keys & (TRUE | EITHER) and keys & PRED:
        raise InputError(
            f"{name} has columns for the truth and the prediction, so it is no matrix. Audit it "
            "without --matrix, and with --weight COLUMN if a column holds counts."
        )


def _numbered(file: InputFile, rows: Iterable[Iterable[Any]]) -> list[GridRow]:
    return _limited(
        GridRow(f"{file.name}, row {number:,}", ["" if x is None else str(x).strip() for x in row])
        for number, row in enumerate(rows, 1)
    )


def _limited(lines: Iterable[GridRow]) -> list[GridRow]:
    kept, cells = [], 0
    for line in lines:
        kept.append(line)
        cells += len(line.cells) + 1
        if cells > MOST_CELLS or len(kept) > 20_000:
            raise InputError(
                f"{line.place}: a matrix may have about 5,000 classes at most. "
                "Audit the rows of predictions instead, without --matrix."
            )
    return kept


def _json_lines(file: InputFile) -> list[GridRow]:
    rows = load_document(file)
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        raise InputError(f"{file.name} is no list of rows. Write it as [[5, 1], [2, 3]].")
    return _numbered(file, rows)


def _text_lines(file: InputFile) -> list[GridRow]:
    tables = split_every_way(first_lines(file), SEPARATORS)
    separator = likeliest_separator(tables)
    rows = tables[separator]
    if 2 * sum(len(row) > 1 for row in rows) < sum(map(bool, rows)):
        spaced = (re.sub(r"[\[\]]", " ", line).split() for line in file.lines())
        return _limited(GridRow(f"{file.name}, line {i:,}", x) for i, x in enumerate(spaced, 1))
    return _limited(
        GridRow(f"{file.name}, line {record.line:,}", [cell.strip() for cell in record.cells])
        for record in csv_records(file.lines(), separator)
        if not (record.line == 1 and record.cells[:1] and record.cells[0].startswith("sep="))
        and not is_rule(record.cells)
    )


def _grid(name: str, lines: list[GridRow], context: ReadContext) -> Grid:
    """Titles come first, then perhaps the columns' labels, and then the rows."""
    margin = min(next(i for i, cell in enumerate(line.cells) if cell) for line in lines)
    lines = [GridRow(place, cells[margin : used_width(cells)]) for place, cells in lines]
    titles = _count_titles(lines)
    if titles:
        context.notes.append(f"Skipped {counted(titles, 'title row')} at the top of {name}.")
    above = (cells for _, cells in lines[:titles] if not cells[0] or _names_both_axes(cells))
    top = " ".join(cell for cells in above for cell in cells[1:])
    if titles and _is_printed_by_r(lines[titles - 1].cells, lines[titles].cells):
        top = "true"
    lines, side = lines[titles:], ""
    if len(lines) > 2 and len(lines[1].cells) == 1 and not _is_number(lines[1].cells[0]):
        side = lines.pop(1).cells[0] if lines[1].cells[0] not in lines[0].cells else ""
    if _has_side_title(lines):
        side = " ".join(line.cells[0] for line in lines[1:])
        lines = [GridRow(place, cells[1:]) for place, cells in lines]
    return replace(_labelled(name, lines), top_title=top, side_title=side)


def _is_printed_by_r(title: RowCells, header: RowCells) -> bool:
    """caret and yardstick name the truth above the columns, and the prediction in the corner."""
    return name_key("".join(title)) in TRUE and name_key(header[0]) in PRED


def _names_both_axes(cells: RowCells) -> bool:
    """`Actual` above the rows' labels and `Predicted` above the columns', or the other way."""
    keys = {name_key(cell) for cell in cells if cell}
    return len(keys) == 2 and bool(keys & TRUE and keys & PRED)


def _count_titles(lines: list[GridRow]) -> int:
    """Rows at the top with one cell, or with text and fewer cells than there are classes."""
    width = max(len(line.cells) for line in lines)
    for place, (_, cells) in enumerate(lines):
        if place + 2 < len(lines) and not lines[place + 1].cells[0] and _names_both_axes(cells):
            continue
        headings = len(set(cells) - {""})
        counts = all(_is_number(cell) for cell in cells if cell)
        if counts or headings >= max(width - 2, 2) or place == len(lines) - 2:
            return place
    return 0


def _has_side_title(lines: list[GridRow]) -> bool:
    """A spreadsheet's merged cell beside the rows' labels, as in `Actual`."""
    body = [line.cells for line in lines[1:]]
    return (
        len(body) > 1
        and len({cells[0] for cells in body} - {""}) == 1
        and all(len(cells) > 2 for cells in [lines[0].cells, *body])
        and all(cells[1] in lines[0].cells for cells in body[:-1])
        and not any(_is_number(cells[0]) for cells in body)
    )


def _labelled(name: str, lines: list[GridRow]) -> Grid:
    """Labels stand in the first row, the first column, both or neither."""
    (_, head), body = lines[0], lines[1:]
    width, rows = max(len(line.cells) for line in lines), [line.cells[0] for line in body]
    full = len(head) == width
    if full and all(map(_is_number, head)) and len(body) != width:
        if head[1:] == rows == _from_zero(rows):
            raise InputError(
                f"{name}: the first row and column may be labels or counts. "
                "If they are labels, leave the corner cell empty."
            )
        return Grid(name, _counts(lines, 0, width))
    if not body or width < 2:
        raise InputError(
            f"{name} holds no table of counts. Give a row and a column for each class."
        )
    if full and head[0]:
        as_labels = set(rows[:-1]) <= set(head[1:]) and len(set(rows)) == len(rows)
        if len(body) == width and all(map(_is_number, rows)) and not as_labels:
            return Grid(name, _counts(body, 0, width), columns=head)
        if len(lines) == width - 1 and all(map(_is_number, head[1:])) and head[1] not in rows:
            return Grid(name, _counts(lines, 1, width), rows=[head[0], *rows])
    if len(head) == width - 1 and head[0] in rows:
        head = ["", *head]
    head = head + [""] * (width - len(head))
    return Grid(name, _counts(body, 1, width), rows, head[1:], head[0])


def _from_zero(labels: RowCells) -> RowCells | None:
    counting = (list(map(str, range(start, start + len(labels)))) for start in (0, 1))
    return labels if labels in counting and len(labels) > 2 else None


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell))


def _counts(lines: list[GridRow], start: int, width: int) -> Array:
    inner = (cell for line in lines for cell in line.cells[start:] if not cell.isdigit())
    fractions = any(is_fractional(cell) and not _GROUPED.fullmatch(cell) for cell in inner)
    counts = np.zeros((len(lines), width - start), dtype=object)
    for row, (place, cells) in enumerate(lines):
        if len(cells) < width or "" in cells[start:]:
            raise InputError(
                f"{place}: the row has {counted(count_filled(cells[start:]), 'count')}, "
                f"and the widest has {width - start}. "
                "Fill every cell, with 0 for none, or delete the row."
            )
        counts[row] = [_count(cell, place, fractions) for cell in cells[start:]]
    return counts


def _count(cell: str, place: str, fractions: bool) -> float:
    """`fractions` says that other cells hold some, so that 1.250 is one too."""
    if cell.isascii() and cell.isdigit() and len(cell) < 50:
        return int(cell)
    if grouped := _GROUPED.fullmatch(cell):
        if grouped[1] not in ".," or cell.count(grouped[1]) > 1:
            return int(cell.replace(grouped[1], ""))
        if not fractions:
            raise InputError(
                f"{place}: {quoted(cell)} may be a count of thousands or a fraction. Write counts "
                "without separators, and weights with another number of decimals."
            )
    text = cell.replace(",", ".")
    if not _NUMBER.fullmatch(text) or not 0 <= float(text) < LARGEST_COUNT:
        raise InputError(
            f"{place}: {quoted(cell)} is not a count. Give numbers of rows, from 0 up, with the "
            "labels in the first row and column."
        )
    return int(float(text)) if float(text).is_integer() else float(text)
