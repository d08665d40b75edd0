"""Split pasted text into numbered lines of words, and parse a word as a figure, count or label."""

import re
from typing import NamedTuple

from mlpaudit.claims.reported import Stated, stated
from mlpaudit.counts.labels import label_text
from mlpaudit.errors import InputError
from mlpaudit.words import quoted

UNDEFINED = {"?", "na", "nan"}

_COMMENT = re.compile(r"\s*(?:#+>?|>)(?=\s|$)")
"""The prefix that knitr (##), reprex (#>) or quoted mail (>) puts on each line."""
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\u200b\ufeff]")
"""Terminal colour codes and zero-width characters."""
_COUNT = re.compile(r"([0-9]{1,12})(?:[.,]0+)?")
_NUMBER = re.compile(r"[+-]?[0-9.,]*[0-9](?:e[+-]?[0-9]+)?%?", re.IGNORECASE)


class TextLine(NamedTuple):
    number: int
    words: tuple[str, ...]
    text: str
    """The words in lower case, with one space between them."""

    def figure(self, name: str, word: str, places: int = 0) -> list[Stated]:
        """The figure that `word` states for the measure `name`: a list of one, or [] for `NaN`.

        Some tools trim trailing zeros, which would make a figure seem less precise than it is.
        `places` pads it back to that many decimals.
        """
        if word.lower() in UNDEFINED:
            return []
        if places and (found := re.fullmatch(r"(-?[0-9]+)(?:[.,]([0-9]*))?(%?)", word)):
            word = f"{found[1]}.{(found[2] or '').ljust(places, '0')}{found[3]}"
        try:
            return [stated(name, word)]
        except InputError as error:
            raise LineError(self, str(error)) from error

    def row_count(self, word: str) -> int:
        if not (found := _COUNT.fullmatch(word)):
            raise LineError(
                self, f"{quoted(word)} is not a count of rows. Weighted rows cannot be checked."
            )
        return int(found[1])

    def label(self, words: tuple[str, ...]) -> str:
        if (label := label_text(" ".join(words))) is None:
            raise LineError(self, "this row names no class. Paste the report whole.")
        return label


class LineError(InputError):
    """An error in one line of a report. `printed_claims` adds the file name and line number."""

    def __init__(self, line: TextLine, message: str) -> None:
        super().__init__(message)
        self.line = line


def split_lines(text: str) -> list[TextLine]:
    """The lines that are not blank, split into words, because pasting often changes the spacing."""
    lines = []
    for number, line in enumerate(re.split(r"\r\n|\r|\n", _INVISIBLE.sub("", text)), start=1):
        marker = _COMMENT.match(line)
        if words := tuple(line[marker.end() if marker else 0 :].split()):
            lines.append(TextLine(number, words, " ".join(words).lower()))
    return lines


def is_value(word: str) -> bool:
    """Whether a word is a number, or a tool's way to print an undefined one."""
    return word.lower() in UNDEFINED or (len(word) < 70 and bool(_NUMBER.fullmatch(word)))
