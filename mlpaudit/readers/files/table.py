"""An opened file, whatever its format: a table with named columns, or values without a header."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.column_names import name_key
from mlpaudit.counts.labels import NUMBER, is_fractional
from mlpaudit.errors import InputError
from mlpaudit.readers.files.duckdb_engine import sql_string

SAMPLE_ROWS = 1000
MOST_COLUMNS = 30_000

_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


class FileTable(ABC):
    """A file with named columns. Each format supplies the SQL with which DuckDB reads it.

    In that SQL the columns are called c0, c1 and so on, so that a name which the user wrote never
    has to be escaped. Methods take a column by its position in `columns`.
    """

    name: str
    columns: list[str]
    sample: Sequence[Sequence[str]] = ()
    """The first rows, as text."""
    decimal_comma = False
    """Whether the comma is the decimal mark, so that 1,234 cannot mean a thousand and more."""
    is_typed_text = False
    """Whether numbers are written as a person or a locale likes, as they are not in JSON."""
    group_by_progress_scale = 2
    """Multiplies DuckDB's progress in a GROUP BY, which shows only 50% once the file is read."""

    @abstractmethod
    def relation(self, used: Iterable[int]) -> str:
        """SQL for a FROM clause that gives at least the columns in `used`."""

    @abstractmethod
    def place(self, row: int) -> str:
        """Where a data row, counted from 0, is in the user's file, as in `a.csv, line 12`."""

    def locator(self, rows: int) -> Callable[[int], str]:
        """The same as `place`, but quick to call many times. `rows` is the number of data rows."""
        return self.place

    def few_rows(self) -> Sequence[Sequence[str]] | None:
        """All the rows as text, where reading them so is quicker than a query."""
        return None

    def grouped_relation(self, used: Sequence[int]) -> str:
        """SQL for the distinct rows of these columns, with each one's frequency in a column n."""
        keys = ", ".join(f"c{column}" for column in used)
        return f"(SELECT {keys}, count(*) AS n FROM {self.relation(used)} GROUP BY ALL)"

    def text(self, column: int) -> str:
        """SQL for a column as text, or NULL where it is empty. Lists come out as JSON."""
        return f"c{column}"

    def number(self, column: int) -> str:
        """SQL for a column as a number, or NULL. So is `1.200` among whole numbers."""
        cell = self.text(column)
        number = self._number_sql(cell, [column])
        first = [row[column].strip() for row in self.sample] if self.is_typed_text else []
        pointed = [x for x in first if not x.isdigit() and NUMBER.fullmatch(x)]
        among_whole = self.decimal_comma or any(map(str.isdigit, first))
        if among_whole and all(map(_THOUSANDS.fullmatch, pointed)):
            doubted = _unless_thousands(f"trim({cell})", "[.]", number)
            return f"CASE WHEN contains({cell}, '.') THEN {doubted} ELSE {number} END"
        return number

    def mark_row(self, columns: Sequence[int]) -> str:
        """SQL for some columns of 0 and 1, or of booleans, as one list of numbers."""
        cells = ", ".join(map(self.text, columns))
        mark = "coalesce(try_cast(replace(x, ',', '.') AS DOUBLE), try_cast(trim(x) AS BOOL)::INT)"
        return f"list_transform([{cells}], lambda x: {mark})"

    def numbers_in_memory(self, columns: Sequence[int]) -> Array | None:
        """Some columns as a (rows, numbers) array, in a format that can give that without SQL."""
        return None

    def number_row(self, columns: Sequence[int]) -> str:
        """SQL for some columns as one list of numbers."""
        cells = ", ".join(map(self.text, columns))
        return f"list_transform([{cells}], lambda x: {self._number_sql('x', columns)})"

    def number_list(self, column: int) -> str:
        """SQL for a column whose cells are lists of numbers, such as `[0.1, 0.9]` or `[0.1
        0.9]`."""
        cell = self.text(column)
        if any(re.search("[(\"']", row[column]) for row in self.sample[:50]):
            cell = _without_wrappers(cell)
        parts = rf"regexp_extract_all({cell}, '[^\[\](),;\s]+')"
        return f"try_cast({parts} AS DOUBLE[])"

    def holds_lists(self, column: int) -> bool:
        return any(
            row[column].lstrip().startswith(("[", "(", "tensor([", "array(["))
            for row in self.sample
        )

    def holds_fractions(self, column: int) -> bool:
        """Whether most of the column's first cells are numbers with a fraction, as scores are."""
        cells = [cell for row in self.sample[:50] if (cell := row[column].strip())]
        return 2 * sum(map(is_fractional, cells)) > len(cells)

    def blank_row_condition(self) -> str | None:
        """SQL that is true for a blank row, or None in a format that cannot have blank rows."""
        return None

    def last_rows(self) -> Sequence[Sequence[str]]:
        """The last few rows, in formats where people may have added a row of totals."""
        return ()

    def switch_to_clean_copy(self) -> bool:
        """Read from now on from a copy that Python has parsed. Returns whether that is a change.

        It is called when DuckDB's cells suggest that it has split a line wrongly.
        """
        return False

    def recover(self, reason: str) -> None:
        """Prepare another attempt after DuckDB failed with `reason`, or raise an InputError."""
        raise InputError(f"cannot read {self.name}: {reason.rstrip('.')}. Save it again.")

    def _number_sql(self, cell: str, columns: Sequence[int]) -> str:
        """SQL that parses a text cell as a number, accepting `0,5` and `50%`.

        A cell such as `1,234` may be a fraction or have a thousands separator, so it gives NULL
        unless `decimal_comma` settles it. So does `1.234` where the sampled cells hold commas.
        """
        if any(row[column].endswith(")") for row in self.sample[:50] for column in columns):
            cell = f"rtrim({_without_wrappers(cell)}, ')')"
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
    """A file without column names, read into memory: a list of labels, or a NumPy array."""

    name: str
    values: Array
    """A label for each row, or a row of numbers for each."""
    place: Callable[[int], str] = field(repr=False)
    heading: str | None = None
    """The first line of a list of labels, if it was taken for the column's name."""
    has_blank_lines: bool = False
    words: int = 1
    """How many words each line has, if all have as many."""

    def is_called(self, name: str) -> bool:
        """Whether a name that the user typed means this file's one column."""
        return name_key(name) in (name_key(self.heading or ""), "column1")


def _without_wrappers(text: str) -> str:
    """SQL that leaves the numbers of `tensor([0.1], device='cuda:0')` or `["0.1"]`."""
    wrappers = sql_string(r"""[a-zA-Z][\w.]*\(|,\s*\w+=.*|["']""")
    return f"regexp_replace({text}, {wrappers}, '', 'g')"


def _unless_thousands(text: str, mark: str, value: str) -> str:
    """SQL for `value`, or for NULL where `mark` could be a thousands separator in `text`."""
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
