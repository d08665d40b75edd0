"""Excel workbooks (.xlsx), which are read by copying one worksheet to a temporary CSV file."""

import datetime
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

from mlpaudit.errors import InputError
from mlpaudit.readers.files.context import ReadContext
from mlpaudit.readers.files.csv_file import write_temporary_csv
from mlpaudit.readers.files.csv_header import RowCells, used_width
from mlpaudit.readers.files.inputs import InputFile
from mlpaudit.readers.files.table import no_rows_error
from mlpaudit.words import listed, quoted

MOST_CELLS = 20_000_000


def worksheet_as_csv(
    file: InputFile, chosen: str | None, context: ReadContext, fits: Callable[[InputFile], bool]
) -> InputFile:
    """A CSV copy of the worksheet named by --sheet, or else of the only one with values.

    Where several have values, exactly one of their copies must satisfy `fits`.
    """
    sheets = _read_worksheets(file, chosen)
    copies = {
        title: write_temporary_csv(file.name, rows, context)
        for title, rows in sheets.items()
        if rows
    }
    if not copies:
        raise no_rows_error(file.name)
    titles = list(copies) if len(copies) == 1 else [t for t in copies if fits(copies[t])]
    if len(titles) != 1:
        raise InputError(f"{file.name} has the sheets {listed(list(copies))}. Choose with --sheet.")
    if len(copies) > 1:
        context.notes.append(f"Of the sheets in {file.name}, {quoted(titles[0])} was read.")
    return copies[titles[0]]


def row_number(position: int) -> str:
    return f"row {position + 1:,}"


def _read_worksheets(file: InputFile, chosen: str | None) -> dict[str, list[RowCells]]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"), file.path.open("rb") as stream:
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            with closing(book):
                return {
                    sheet.title: _padded_rows(sheet, file.name)
                    for sheet in _worksheets_to_read(book.worksheets, chosen, file.name)
                }
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError(
            f"{file.name} is a zip archive, but no readable .xlsx workbook ({error}). "
            "Unpack it, or save it as .xlsx, .npy or CSV."
        ) from error


def _worksheets_to_read(sheets: list[Any], chosen: str | None, name: str) -> list[Any]:
    if chosen is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if found := [sheet for sheet in sheets if sheet.title.casefold() == chosen.casefold()]:
        return found
    titles = listed([sheet.title for sheet in sheets])
    raise InputError(f"{name} has no sheet {quoted(chosen)}. Its sheets are {titles}.")


def _padded_rows(sheet: Any, name: str) -> list[RowCells]:
    """The rows, padded to one width. A blank row is kept as [], so that row numbers stay right."""
    rows, width = [], 0
    for cells in _rows(sheet):
        rows.append(cells)
        width = max(width, len(cells))
        if cells and width * len(rows) > MOST_CELLS:
            raise InputError(f"{name} has over {MOST_CELLS:,} cells, the limit. Save it as CSV.")
    return [cells and cells + [""] * (width - len(cells)) for cells in rows] if width else []


def _rows(sheet: Any) -> Iterator[RowCells]:
    sheet.reset_dimensions()  # some programs record too small a size, which would lose rows
    for values in sheet.iter_rows(values_only=True):
        cells = [_cell_text(value) for value in values]
        yield cells[: used_width(cells)]


def _cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)
