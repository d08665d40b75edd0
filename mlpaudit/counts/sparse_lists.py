"""A list of labels for each row, as a sparse table: a tenth of the memory of as many tuples."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, pairwise
from typing import Any, Self

import numpy as np

from mlpaudit.counts.arrays import encode_values
from mlpaudit.counts.blocks import blocks
from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.errors import InputError

ROWS_AT_ONCE = 1 << 15


@dataclass(frozen=True, eq=False)
class SparseLists(Sequence[Any]):
    """Reads as a sequence of tuples of labels, with None for a missing row."""

    labels: Sequence[object]
    numbers: Array
    """Every row's labels end to end, as indexes into `labels`."""
    starts: Array
    """Row i has `numbers[starts[i] : starts[i + 1]]`."""
    missing: Mask

    @classmethod
    def of(cls, rows: Iterable[Sequence[object] | None]) -> Self:
        """The rows are read once, so they need not all be in memory."""
        index: defaultdict[object, int] = defaultdict(count().__next__)
        sizes = array("q")

        def measured(row: Sequence[object] | None) -> Sequence[object]:
            sizes.append(-1 if row is None else len(row))
            return row or ()

        try:
            labels = chain.from_iterable(map(measured, rows))
            numbers = np.fromiter(map(index.__getitem__, labels), np.int32)
        except TypeError as error:
            raise InputError(
                "a row's labels has a list in some rows. Give one flat list of labels a row."
            ) from error
        lengths = np.asarray(sizes)
        return cls(list(index), numbers, _starts(lengths.clip(0)), lengths < 0)

    @classmethod
    def at(cls, row: Array, number: Array, rows: int, labels: Sequence[object]) -> Self:
        """From the row and the label number of each 1 in a table, in the order of the rows."""
        starts = _starts(np.bincount(row, minlength=rows))
        return cls(labels, number.astype(np.int32, copy=False), starts, np.zeros(rows, bool))

    def __len__(self) -> int:
        return len(self.missing)

    def __getitem__(self, row: Any) -> Any:
        row = range(len(self))[row]
        numbers = self.numbers[self.starts[row] : self.starts[row + 1]].tolist()
        return None if self.missing[row] else tuple(self.labels[i] for i in numbers)

    def __iter__(self) -> Iterator[tuple[Any, ...] | None]:
        for part in blocks(len(self), ROWS_AT_ONCE):
            starts = self.starts[part.start : part.stop + 1]
            numbers = self.numbers[starts[0] : starts[-1]].tolist()
            labels = tuple(map(self.labels.__getitem__, numbers))
            spans = pairwise((starts - starts[0]).tolist())
            for (start, end), missing in zip(spans, self.missing[part].tolist(), strict=True):
                yield None if missing else labels[start:end]

    def take(self, rows: Array) -> Self:
        """The rows at some indexes."""
        first = self.starts[rows]
        sizes = self.starts[rows + 1] - first
        starts = _starts(sizes)
        places = np.repeat(first - starts[:-1], sizes) + np.arange(starts[-1])
        return type(self)(self.labels, self.numbers[places], starts, self.missing[rows])

    def relabelled(self, change: Callable[[object], object]) -> Self:
        """With each label changed, or left out where it becomes None."""
        codes, labels = encode_values([None, *map(change, self.labels)])
        numbers = (codes[1:] - 1).astype(np.int32)[self.numbers]
        dropped = np.flatnonzero(numbers < 0)
        starts = self.starts - np.searchsorted(dropped, self.starts)
        return replace(self, labels=labels[1:], numbers=np.delete(numbers, dropped), starts=starts)

    def keys(self, places: Array, width: int) -> Array:
        """Each distinct `row * width + places[number]`, in order. A place of −1 is left out."""
        place = places[self.numbers]
        keys = np.repeat(np.arange(len(self)) * width, np.diff(self.starts)) + place
        keys = keys[place >= 0]
        if (keys[1:] > keys[:-1]).all():
            return np.asarray(keys)
        keys.sort()
        return np.asarray(keys[np.diff(keys, prepend=-1) > 0])


def _starts(sizes: Array) -> Array:
    return np.append(0, np.cumsum(sizes))
