"""Text whose quotes are ordinary characters: columns between spaces, and TSV as GLUE writes it."""

import re
from collections.abc import Callable

from mlpaudit.readers.files.context import ReadContext
from mlpaudit.readers.files.csv_file import CsvTable, first_lines, write_temporary_csv
from mlpaudit.readers.files.csv_header import Header, RowCells
from mlpaudit.readers.files.inputs import InputFile

QUOTED = re.compile(r'"((?:[^"]|"")*)"')

_BARE_QUOTE = re.compile(r'"(?<![^\t\r\n]")(?!(?:[^"\t\r\n]++|"")*+" *(?:[\t\r\n]|$))')
"""A quote that opens a cell, and does not close at its end."""
_BLOCK = 1 << 20


def split_table(
    file: InputFile,
    split: Callable[[str], RowCells],
    header_of: Callable[[list[str]], Header],
    context: ReadContext,
) -> CsvTable:
    """A table with a row for each line. `header_of` is given the first lines, as CSV."""
    copy = write_temporary_csv(file.name, map(split, context.lines_to_copy(file)), context)
    return CsvTable(copy, header_of(first_lines(copy)), context, lambda row: f"line {row + 1:,}")


def split_at_tabs(line: str) -> RowCells:
    cells = line.rstrip("\r\n").split("\t") if line.strip() else []
    return [x[1].replace('""', '"') if (x := QUOTED.fullmatch(cell)) else cell for cell in cells]


def has_bare_quotes(file: InputFile, lines: list[str]) -> bool:
    """Whether a TSV's quotes break CSV's rules, while its tabs alone give every line one width.

    A writer that quotes even the first line follows the rules, so its file is not searched.
    """
    first = next((line for line in lines if "\t" in line), None)
    if first is None or all(map(QUOTED.fullmatch, first.strip().split("\t"))):
        return False
    with file.text() as stream:
        blocks = iter(lambda: stream.read(_BLOCK) + stream.readline(_BLOCK), "")
        if not any('"' in block and _BARE_QUOTE.search(block) for block in blocks):
            return False
    width = 0
    for tabs in (line.count("\t") for line in file.lines() if line.strip()):
        if width and tabs != width:
            return False
        width = tabs
    return True
