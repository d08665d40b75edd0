"""The rows of an input in memory, or its distinct rows with how often each occurs."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlpaudit.counts.arrays import Coded, encode_values
from mlpaudit.counts.class_counts import Array, Mask

TRUE, PRED, ID, WEIGHT, SCORES = "true", "pred", "id", "weight", "scores"
BY = "by "
"""Followed by the column's name."""
COUNT = "count"
"""How many rows an entry stands for. Absent where each is one row, in the file's order."""
MARK, TRUTH_MARK = "mark", "truth mark"
"""What Workspace.place turns into a line of the predictions' file, or of the truth's."""
LIKELY_ID = "likely id"
"""A column that is named like an id, but not with --id. It only checks a pairing by position."""
INDEX = "index"
"""The same for a frame's index, which may also be the numbers of rows in some larger table."""
EMPTY = frozenset({None, ""})


@dataclass(frozen=True)
class Rows:
    """Columns of one length, by their role."""

    text: dict[str, Coded]
    """Once a file is read, the values are labels (None where missing). With --multilabel they
    are the cells' own text."""
    numbers: dict[str, Array]
    score_names: tuple[str, ...] | None = None

    def __len__(self) -> int:
        return len(self.numbers[MARK])

    @property
    def counts(self) -> Array:
        return self.numbers[COUNT] if COUNT in self.numbers else np.ones(len(self), np.int64)

    @property
    def label_roles(self) -> list[str]:
        return [role for role in (TRUE, PRED) if role in self.text]

    def marks(self, role: str) -> Array:
        return self.numbers.get(TRUTH_MARK if role == TRUE else MARK, self.numbers[MARK])

    def take(self, which: Array) -> Self:
        text = {role: Coded(codes[which], values) for role, (codes, values) in self.text.items()}
        return replace(self, text=text, numbers={k: v[which] for k, v in self.numbers.items()})

    def holding(self, role: str, wanted: Set[object]) -> Mask:
        """The rows whose value is one of these."""
        codes, values = self.text[role]
        if not wanted:
            return np.zeros(len(codes), dtype=bool)
        found: Mask = np.fromiter(map(wanted.__contains__, values), bool, len(values))[codes]
        return found

    def value(self, role: str, row: int) -> object:
        codes, values = self.text[role]
        return values[codes[row]]

    def labels(self, role: str) -> set[str]:
        """The labels that some row holds."""
        codes, values = self.text[role]
        used = map(values.__getitem__, np.flatnonzero(np.bincount(codes)).tolist())
        return {label for label in used if isinstance(label, str)}


def stacked(parts: Sequence[Rows]) -> Rows:
    """Several files' rows, one after another, in the roles that all of them have."""
    if len(parts) == 1:
        return parts[0]
    roles = set.intersection(*({*part.text, *part.numbers} for part in parts))
    text = {r: chained([part.text[r] for part in parts]) for r in parts[0].text if r in roles}
    numbers = {
        role: np.concatenate([part.numbers[role] for part in parts])
        for role in parts[0].numbers
        if role in roles
    }
    if any(COUNT in part.numbers for part in parts):
        numbers[COUNT] = np.concatenate([part.counts for part in parts])
    return Rows(text, numbers, parts[0].score_names)


def chained(columns: Sequence[Coded]) -> Coded:
    starts = np.cumsum([0, *(len(column.values) for column in columns)])
    codes = np.concatenate([column.codes + start for column, start in zip(columns, starts)])  # noqa: B905
    distinct = encode_values([value for column in columns for value in column.values])
    return Coded(distinct.codes[codes], distinct.values)


def recoded(column: Coded, change: Callable[[object], object]) -> Coded:
    """A column with each value changed, in which equal values have one code."""
    codes, values = encode_values(list(map(change, column.values)))
    return Coded(codes[column.codes], values)
