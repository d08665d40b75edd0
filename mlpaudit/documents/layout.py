"""What every format yields: grids of cells and passages of lines, each with its place."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from mlpaudit.errors import InputError
from mlpaudit.figures.reported import CountMatrix
from mlpaudit.figures.unread import Unread

MOST_CHARACTERS = 5_000_000
"""In one document."""
MOST_CELLS = 200_000
"""In one table."""

PlaceOfLine = Callable[[int], str]
"""Says where a line of some text is, from its number: `line 12`, or `cell 3`."""


@dataclass(frozen=True, eq=False)
class GridCell:
    """A cell without its markup. One that spans several rows or columns stands in each of them."""

    text: str
    place: str
    cites: bool = False
    """A citation was taken out of it with the markup."""
    is_picked_out: bool = False
    """It is a figure that was picked out of a cell that holds more."""
    shown_in: "GridCell | None" = None
    """The grid's cell that it is a part of, if it has none of its own."""


CellRow = Sequence[GridCell]
EMPTY_CELL = GridCell("", "")


def transposed(rows: Sequence[CellRow]) -> list[CellRow]:
    """The columns. Short rows are filled with empty cells."""
    return list(zip_longest(*rows, fillvalue=EMPTY_CELL))


@dataclass(frozen=True, eq=False)
class CellGrid:
    rows: Sequence[CellRow]
    place: str
    caption: str = ""
    is_table: bool = True
    """False for `name: value` lines and JSON, which are set out as a grid but have no number."""
    name: str | None = None
    """The name of its claim, where a tool printed it."""
    doubt: str | None = None
    """A sentence on why its figures may not be of one confusion matrix."""
    matrix: CountMatrix | None = None
    """A confusion matrix that was printed beside it."""
    data_set: str = ""
    """What the document's metadata says that its figures are of, such as `glue/mrpc`."""
    test_sets: tuple[str, ...] = ()
    """The names to look up, where the metadata gives the split too: `glue/mrpc:validation`."""
    under: tuple[str, ...] = ()
    """The headings and the introducing line above it, nearest first."""
    picture: bytes = b""
    """A PNG of the table as it is printed."""
    by_ocr: bool = False
    """Its text was recognized in a picture, so a digit may be wrong."""


class Word(NamedTuple):
    """A word and its extent along the line, in characters or in points."""

    text: str
    left: float
    right: float


class PlacedLine(NamedTuple):
    text: str
    place: str
    words: Sequence[Word] = ()
    """Where the text's own spacing does not show the positions, as in a PDF."""
    space: float = 1
    """The widest gap between two words of one cell."""


def placed_lines(texts: Iterable[str], place_of: PlaceOfLine, first: int = 1) -> list[PlacedLine]:
    return [PlacedLine(text, place_of(number)) for number, text in enumerate(texts, first)]


class Passage(NamedTuple):
    lines: Sequence[PlacedLine]
    is_prose: bool = False
    """People wrote it, and not a program."""
    under: tuple[str, ...] = ()
    """The headings above it, nearest first."""


Part = CellGrid | Passage | Unread


class Spanning(NamedTuple):
    cell: GridCell
    columns: int = 1
    rows: int = 1


def spread_out(rows: Sequence[Sequence[Spanning]]) -> list[CellRow]:
    """Repeat each cell in all the rows and columns that it spans, as HTML lays a table out."""
    grid: list[dict[int, GridCell]] = [{} for _ in rows]
    size = 0
    for top, row in enumerate(rows):
        left = 0
        for cell, columns, height in row:
            while left in grid[top]:
                left += 1
            below = grid[top : top + height]
            refuse_too_many_cells(size := size + columns * len(below), cell.place)
            for cells in below:
                cells.update(dict.fromkeys(range(left, left + columns), cell))
    return [
        [cells.get(column) or GridCell("", "") for column in range(max(cells) + 1)]
        for cells in grid
        if cells
    ]


def refuse_too_many_cells(cells: int, place: str) -> None:
    if cells > MOST_CELLS:
        raise InputError(
            f"the table at {place} has over {MOST_CELLS:,} cells, the limit. Keep only the "
            "results. If these are predictions, use `mlpaudit audit`."
        )
