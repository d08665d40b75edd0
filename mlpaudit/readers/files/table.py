"""An opened file, whatever its format: named columns that the engine reads, or a bare array."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.labels import is_fractional
from mlpaudit.errors import InputError

SAMPLE_ROWS = 1000
MOST_COLUMNS = 30_000


class FileTable(ABC):
    """A table. In SQL its columns are c0, c1 and so on, so that users' names stay out of it."""

    name: str
    columns: list[str]
    sample: Sequence[Sequence[str]] = ()
    """The first rows, as text."""
    decimal_comma = False
    """Whether 1,234 can only be a fraction."""
    counting_pace = 2
    """The engine reports the end of the file as half of a group-by, though little work is left."""

    @abstractmethod
    def relation(self, used: Iterable[int]) -> str:
        """SQL to select from, with at least these columns."""

    @abstractmethod
    def place(self, row: int) -> str:
        """A row as the user sees it, as in `a.csv, line 12`."""

    def counted(self, used: Sequence[int]) -> str:
        """SQL for the distinct rows of these columns, with how many there are of each as n."""
        keys = ", ".join(f"c{column}" for column in used)
        return f"(SELECT {keys}, count(*) AS n FROM {self.relation(used)} GROUP BY ALL)"

    def text(self, column: int) -> str:
        """SQL for a column as text, or NULL where it is empty. Lists come out as JSON."""
        return f"c{column}"

    def number(self, column: int) -> str:
        """SQL for a column as a number, or NULL."""
        return self._parsed(self.text(column), [column])

    def number_row(self, columns: Sequence[int]) -> str:
        """SQL for some columns as one list of numbers."""
        cells = ", ".join(map(self.text, columns))
        return f"list_transform([{cells}], lambda x: {self._parsed('x', columns)})"

    def numbers(self, column: int) -> str:
        """SQL for a column of lists of numbers, written as JSON, Python or NumPy writes them."""
        parts = rf"regexp_extract_all({self.text(column)}, '[^\[\](),;\s]+')"
        return f"try_cast({parts} AS DOUBLE[])"

    def holds_lists(self, column: int) -> bool:
        return any(row[column].lstrip().startswith(("[", "(")) for row in self.sample)

    def holds_fractions(self, column: int) -> bool:
        """Whether the first rows are numbers that are not all whole, as scores are."""
        cells = [cell for row in self.sample[:50] if (cell := row[column].strip())]
        return 2 * sum(map(is_fractional, cells)) > len(cells)

    def blank(self) -> str | None:
        """SQL for whether a row is a blank one, in formats that have such rows."""
        return None

    def last_rows(self) -> Sequence[Sequence[str]]:
        """The final rows, in formats to which people add totals."""
        return ()

    def read_again(self) -> bool:
        """Called on odd cells. Whether a more careful reading may give others."""
        return False

    def recover(self, reason: str) -> None:
        """Make a file that the engine refused readable, or say what is wrong with it."""
        raise InputError(f"cannot read {self.name}: {reason.rstrip('.')}. Save it again.")

    def _parsed(self, cell: str, columns: Sequence[int]) -> str:
        """Decimal commas and percentages are understood, and what may be thousands is not."""
        text = f"trim({cell})"
        dotted = f"replace({text}, ',', '.')"
        if not self.decimal_comma:
            dotted = _unless_thousands(text, ",", dotted)
        percent = f"CASE WHEN suffix({text}, '%') THEN rtrim({dotted}, '% ') END"
        number = (
            f"coalesce(try_cast({cell} AS DOUBLE), try_cast({dotted} AS DOUBLE), "
            f"try_cast({percent} AS DOUBLE) / 100)"
        )
        has_commas = any("," in row[column] for row in self.sample for column in columns)
        return _unless_thousands(text, "[.]", number) if has_commas else number


@dataclass(frozen=True)
class HeaderlessFile:
    """Values without column names: one label a line, or an array."""

    name: str
    values: Array
    """A label for each row, or a row of numbers for each."""
    place: Callable[[int], str] = field(repr=False)
    heading: str | None = None
    has_blank_lines: bool = False


def _unless_thousands(text: str, mark: str, value: str) -> str:
    thousands = f"[1-9][0-9]{{0,2}}{mark}[0-9]{{3}}"
    return f"CASE WHEN NOT regexp_full_match({text}, '{thousands}') THEN {value} END"


def refuse_too_wide(name: str, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(
            f"{name} has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Give one example a row, and many classes' scores as an .npy array."
        )


def no_rows_error(name: str) -> InputError:
    return InputError(f"{name} has no rows. Check that it was written in full.")
