"""Encode text columns as the network's inputs: numbers min-max scaled, categories one-hot."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlpaudit.counts.arrays import count_distinct
from mlpaudit.counts.labels import label_text
from mlpaudit.counts.no_class import missing_words
from mlpaudit.counts.numerals import (
    AMBIGUOUS,
    MarkFinder,
    ambiguous_number,
    decimal_mark,
    is_number,
    marks_shown,
    plain_number,
)
from mlpaudit.errors import InputError
from mlpaudit.words import quoted

FEWEST_ROWS_TO_JUDGE = 20
"""Fewer different values than this do not suggest an id, a date or a quantity."""

_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|uuid|guid)|index|idx|row|unnamed: \d+|)|.*[a-z]I[dD]")
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)
_WITH_UNIT = re.compile(r"[-+]?[$€£¥₹]?\s?[-+]?\d[\d.,]*\s?\D{0,8}")
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[^\W\d]{3,9})[-/. ]\d\d(\d\d)?"
    r"|[^\W\d]{3,9} \d\d?,? \d{4})([T ]\d\d?:.*)?"
)
_NOTATIONS = {"point": "separators between thousands", "comma": "decimal commas"}
_CELLS_SAMPLED = 1000
_TICKS = "an empty cell as no, and the one other value as yes"
_LARGEST_NUMBER = 1e300
_LARGEST_SCALED = 1e6
"""Scaled values are clipped to ± this, so that an outlier in the test rows cannot overflow a sum.
"""


@dataclass(frozen=True)
class Feature:
    name: str
    values: NDArray[np.float64]
    """A number, or a position in `categories`. NaN where the cell is missing."""
    categories: tuple[str, ...] = ()
    notation: str = ""
    """How the cells were read, such as "decimal commas", if the user should be told."""

    @property
    def width(self) -> int:
        return len(self.categories) or 1

    @property
    def missing(self) -> int:
        return int(np.isnan(self.values).sum())

    @property
    def is_named_as_id(self) -> bool:
        known = self.values[~np.isnan(self.values)]
        return bool(_ID_NAME.fullmatch(self.name) and (known == np.round(known)).all())

    def useless_as(self) -> str | None:
        """Why the column is useless ("constant", "id-like", …), or None if it is usable."""
        known = self.values[~np.isnan(self.values)]
        distinct = count_distinct(known)
        if distinct < 2:
            return "constant" if distinct else "empty"
        if _are_dates(self.categories):
            return "dates"
        if 2 * distinct <= len(known):
            return None
        if self.is_named_as_id:
            return "id-like"
        if len(known) < FEWEST_ROWS_TO_JUDGE:
            return None
        if 2 * sum(" " in category for category in self.categories) > distinct:
            return "free text"
        return "id-like" if self.categories or (np.diff(known) == 1).all() else None


def read_feature(
    name: str, cells: Sequence[str], where: Callable[[int], str], mark_of: MarkFinder = decimal_mark
) -> Feature:
    """A column of numbers if it is one, and otherwise of categories. `where` names a row."""
    feature = _parse_column(name, cells, where, mark_of)
    is_filled = ~np.isnan(feature.values)
    known = feature.values[is_filled]
    if 0 < len(known) < len(cells) and known.min() == known.max():
        # One value and blanks mean yes and no. Imputing the blanks would make it constant.
        return Feature(name, is_filled.astype(np.float64), notation=_TICKS)
    return feature


def prepare(features: Sequence[Feature], fitted_on: NDArray[np.intp]) -> NDArray[np.float32]:
    """Build the input matrix. Its last column is all ones, for the bias.

    Scaling and imputation are fitted on the rows `fitted_on` alone, so that test rows need not leak
    into them. A missing number becomes the median, and a missing category the mode. An input that
    is constant over those rows is 0 in every row.
    """
    rows = np.zeros((len(features[0].values), sum(f.width for f in features) + 1), np.float32)
    rows[:, -1] = 1
    start = 0
    for feature in features:
        known = feature.values[fitted_on]
        known = known[~np.isnan(known)]
        if len(known) and (low := known.min()) < (high := known.max()):
            if feature.categories:
                counts = np.bincount(known.astype(np.intp), minlength=feature.width)
                codes = np.nan_to_num(feature.values, nan=float(counts.argmax())).astype(np.intp)
                rows[np.arange(len(rows)), start + codes] = counts[codes] > 0
            else:
                numbers = np.nan_to_num(feature.values, nan=float(np.median(known)))
                with np.errstate(over="ignore"):
                    rows[:, start] = np.clip(
                        (numbers - low) / (high - low), -_LARGEST_SCALED, _LARGEST_SCALED
                    )
        start += feature.width
    return rows


def _parse_column(
    name: str, cells: Sequence[str], where: Callable[[int], str], mark_of: MarkFinder
) -> Feature:
    values = _plain_numbers(cells)
    if values is not None and (
        "." not in "".join(cells) or mark_of(cells[:_CELLS_SAMPLED]) == "point"
    ):
        return Feature(name, values)
    distinct = {cell: label_text(cell) or "" for cell in dict.fromkeys(cells)}
    # Beside a 0, `None` is missing too. An infinity is a value, though none that can be scaled.
    words = missing_words({"0", *distinct.values()} - {""})
    no_numbers = {"", *(word for word in words if not _INFINITY.fullmatch(word))}
    filled = {
        cell: cell.strip()  # not its label, in which 2.000 is 2
        for cell, text in distinct.items()
        if text not in no_numbers
    }

    def place(cell: str) -> str:
        return where(cells.index(cell))

    if all(map(is_number, filled.values())) and len(marks_shown(filled.values())) < 2:
        numbers, notation = _typed_numbers(filled, mark_of, place)
        for cell, number in numbers.items():
            if abs(number) > _LARGEST_NUMBER:
                raise _not_a_number(name, cell, place(cell))
        return Feature(name, _looked_up(cells, numbers), notation=notation)
    if not _ID_NAME.fullmatch(name) and not _are_dates(filled.values()):
        _refuse_near_numbers(name, filled, place)
    categories = sorted(set(distinct.values()) - {""})
    position = {category: float(i) for i, category in enumerate(categories)}
    codes = {cell: position[text] for cell, text in distinct.items() if text}
    return Feature(name, _looked_up(cells, codes), tuple(categories))


def _typed_numbers(
    texts: dict[str, str], mark_of: MarkFinder, place: Callable[[str], str]
) -> tuple[dict[str, float], str]:
    """Each cell's number, and how they were read if that is not as a program writes them."""
    mark = mark_of(texts.values())
    doubtful = [cell for cell, text in texts.items() if AMBIGUOUS.fullmatch(text)]
    # If all but 0 are in doubt alike, the readings differ by a factor, which scaling removes.
    are_alike = len(doubtful) == sum(text != "0" for text in texts.values())
    if (
        mark is None
        and doubtful
        and not (are_alike and len({x.strip()[-4] for x in doubtful}) == 1)
    ):
        raise ambiguous_number(texts[doubtful[0]], place(doubtful[0]))
    plain = {cell: plain_number(text, mark or "point") or "" for cell, text in texts.items()}
    notation = "" if plain == texts else _NOTATIONS[mark or "point"]
    return {cell: float(text) for cell, text in plain.items()}, notation


def _plain_numbers(cells: Sequence[str]) -> NDArray[np.float64] | None:
    """The fast path for a column of ordinary numbers, or None if the column is anything else.

    Underscores are refused because Python would read the text `2024_01` as the number 202401.
    """
    try:
        values = np.array([cell or "nan" for cell in cells], np.float64)
    except ValueError:
        return None
    return None if "_" in "".join(cells) or (np.abs(values) > _LARGEST_NUMBER).any() else values


def _refuse_near_numbers(name: str, texts: dict[str, str], place: Callable[[str], str]) -> None:
    """Refuse a numeric column that has typos or units, which would be taken for categories."""
    strays = [cell for cell, text in texts.items() if not is_number(text)]
    has_units = len(texts) >= FEWEST_ROWS_TO_JUDGE and all(
        map(_WITH_UNIT.fullmatch, texts.values())
    )
    if has_units or 10 * len(strays) <= len(texts) or all(map(_INFINITY.fullmatch, strays)):
        cell = strays[0] if strays else next(x for x in texts if "comma" in marks_shown([texts[x]]))
        raise _not_a_number(name, cell, place(cell))


def _are_dates(texts: Collection[str]) -> bool:
    """Whether there are many distinct values, of which at least 90% are dates."""
    dates = sum(_DATE.fullmatch(text) is not None for text in texts)
    return dates >= FEWEST_ROWS_TO_JUDGE and 10 * dates >= 9 * len(texts)


def _looked_up(cells: Sequence[str], values: dict[str, float]) -> NDArray[np.float64]:
    return np.fromiter((values.get(cell, math.nan) for cell in cells), np.float64, len(cells))


def _not_a_number(name: str, cell: str, place: str) -> InputError:
    return InputError(
        f"{place}: the column {quoted(name)} holds numbers, but {quoted(cell)} is not a plain "
        "finite number. Correct it, empty it, or leave the column out with --drop."
    )
