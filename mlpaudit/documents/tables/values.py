"""The figure in a cell, without its footnote marks and remarks."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from mlpaudit.counts.numerals import UNGROUPED, ungrouped_number
from mlpaudit.figures.printed_figure import LONGEST_FIGURE, PLUS_MINUS, WITH_DECIMALS

FIGURE = (
    rf"(?P<figure>[+−–-]?{UNGROUPED}(?: ?%)?)"
    rf"(?: ?[(\[]? ?(?:{PLUS_MINUS}) ?(?P<spread>{UNGROUPED} ?%?)[)\]]?)?"
)
"""A number, with its percent sign and its ±."""

SCORE_IN_TEXT = re.compile(
    r"((?:(?<![\w%])[+−-])?(?<![\w.])"
    r"(?:[0-9]{1,3}(?:\.[0-9]+)? ?%|[0-9]{0,2}\.[0-9]+(?![\w]|\.[0-9]))"
    r"(?: ?± ?[0-9]*\.?[0-9]+(?: ?%)?)?)"
)
"""A percentage or a number with decimals, and its ±, among words."""

_MARKS = re.compile(r"[*†‡§¶↑↓▲▼★✓✔✅⭐🏆⁰¹²³⁴-⁹ᵃ-ᶻ\u2217\ufe0f]|\^\w?")
_CELL = re.compile(rf"{FIGURE}(?: ?[(\[{{](?P<remark>[^()\[\]]*)[)\]}}])?(?: ?%)?")
_INTERVAL = re.compile(rf"(?:95 ?% ?CI:? ?)?({UNGROUPED})%? ?(?:, |[,;–−-]|to) ?({UNGROUPED})%?")
_COUNTED = re.compile(r"^[0-9]+ ?/ ?[0-9]+ \(([0-9.]+ ?%)\)")
"""`45/50 (90.0%)`, whose figure is the percentage."""
_BLANK = {"", "-", "–", "—", "--", "---", "?", "/", "na", "n/a", "nan", "none", "null", "...", "…"}


class CellValue(NamedTuple):
    figure: str
    """The number, with its percent sign."""
    after: str = ""
    """Its ± or interval, as `parse_with_spread` reads them."""
    is_mean: bool = False
    """It has a ±, or a deviation in brackets."""

    @property
    def number(self) -> float:
        return ungrouped_number(re.sub("[−–]", "-", self.figure).rstrip("% ")) or 0.0


@lru_cache(maxsize=1 << 16)
def value_in(text: str) -> CellValue | None:
    """`93.8%†` is 93.8%. None for a cell that is not one number, such as `1.2M`."""
    if len(text) > 2 * LONGEST_FIGURE:
        return None
    plain = unicodedata.normalize("NFKC", _MARKS.sub("", text))
    plain = _COUNTED.sub(r"\1", plain)
    if not (found := _CELL.fullmatch(" ".join(plain.split()))):
        return None
    figure, spread, remark = found["figure"], found["spread"], found["remark"] or ""
    if spread:
        return CellValue(figure, f" ± {spread.strip()}", is_mean=True)
    if ends := _INTERVAL.fullmatch(remark):
        return CellValue(figure, f" [{ends[1]}, {ends[2]}]")
    return CellValue(figure, is_mean=bool(re.fullmatch(rf"{WITH_DECIMALS} ?%?", remark)))


def values_in(text: str) -> list[CellValue]:
    """The one value of a cell, the several of `0.88/0.94`, or none."""
    if value := value_in(text):
        return [value]
    parts = [value_in(part) for part in text.split("/", 8)] if "/" in text else []
    return [part for part in parts if part] if all(parts) else []


def is_blank(text: str) -> bool:
    return text.strip().lower() in _BLANK


def looks_like_a_score(text: str) -> bool:
    """A percentage, or a number with decimals that is at most 100."""
    return any(
        0 < value.number <= 100 and re.search("[.,%]", value.figure) and "e" not in value.figure
        for value in values_in(text)
    )
