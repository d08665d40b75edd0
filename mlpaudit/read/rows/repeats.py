"""Signs in the values that blocks of rows, such as epochs or files, hold the same examples.

Every column is an array of codes. A key is a column that may say which example a row is, and is −1
where it is empty.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from mlpaudit.counts.arrays import count_distinct, equal_rows, rows_by_code
from mlpaudit.counts.class_counts import Array

FEWEST_ROWS = 8
"""Shorter blocks are alike too often, by design or by chance."""

_LEAST_KAPPA = 0.9
"""How well the true classes of a key's rows must agree. A few labels may have been corrected."""
_LEAST_OVERLAP = 0.5
_MOST_CHANCE = 1e-3
_LONGEST_PATTERN = 2000
_FEWEST_UNMARKED = 20
"""The shortest run that is suspected where no column marks it."""
_MOST_UNMARKED = 1000


class Crossing(NamedTuple):
    rows: int
    """The examples that the blocks share."""
    times: int
    """How often each stands in a block."""


def keeps_its_class(key: Array, true: Array | None, *, is_id: bool) -> bool:
    """Whether many keys recur, and then with the same true class, beyond chance (Cohen's kappa)."""
    later, first = _repeats(key)
    if 5 * len(later) < len(key) or not len(later):
        return False
    if true is None:
        return is_id
    shares = np.unique(true, return_counts=True)[1] / len(true)
    if len(key) - len(later) <= len(shares) < len(key) // 2:  # the truth, in another form
        return False
    by_chance, agreeing = shares @ shares, np.mean(true[later] == true[first])
    if len(shares) == 1:
        return is_id
    return bool(agreeing - by_chance >= _LEAST_KAPPA * (1 - by_chance))


def crossing(key: Array, block: Array) -> Crossing | None:
    """Whether most keys stand in most blocks, and as often in each."""
    key, block = key[key >= 0], block[key >= 0]
    keys, blocks = count_distinct(key), count_distinct(block)
    if keys < 2 or blocks < 2:
        return None
    cells = np.bincount(equal_rows([key, block]))
    times = int(np.bincount(cells).argmax())
    overlap = (len(cells) - keys) / (keys * (blocks - 1))
    is_even = np.mean(cells == times) >= 0.9 and keys > times and keys >= min(blocks, FEWEST_ROWS)
    return Crossing(keys, times) if overlap >= _LEAST_OVERLAP and is_even else None


def differ(key: Array, values: Array) -> bool:
    """Whether some rows with one key have different values."""
    later, first = _repeats(key)
    return bool((values[later] != values[first]).any())


def repeated_rows(key: Array, true: Array) -> int:
    """How many rows repeat an earlier key, if each has the true class that the key had before."""
    later, first = _repeats(key)
    return len(later) if (true[later] == true[first]).all() else 0


def same_sequence(true: Array, block: Array) -> int:
    """The length of an irregular sequence of classes that half of the rows or more repeat, or 0.

    The last block may stop early, as the last epoch of a log does.
    """
    sizes = np.bincount(block)
    if sizes.max() < FEWEST_ROWS or np.median(sizes) < FEWEST_ROWS:
        return 0
    sequences = [true[rows] for rows in rows_by_code(block)]
    common, times = Counter(x.tobytes() for x in sequences).most_common(1)[0]
    longest = np.frombuffer(common, true.dtype) if times > 1 else max(sequences, key=len)
    alike = [len(x) for x in sequences if np.array_equal(x, longest[: len(x)])]
    if len(alike) < 2 or 2 * sum(alike) < len(true):
        return 0
    shared = longest[: sorted(alike)[-2]]
    shares = np.unique(shared, return_counts=True)[1] / len(shared)
    log_chance = (sum(alike) - len(longest)) * (shares @ np.log(shares))
    is_telling = log_chance < np.log(_MOST_CHANCE / len(sizes) ** 2) and is_irregular(shared)
    return len(longest) if is_telling else 0


def appended_runs(true: Array, pred: Array, most: int) -> int:
    """How often one irregular sequence of classes stands end to end with other predictions, or 0.

    That number divides `most`.
    """
    for runs in range(min(most, len(true) // _FEWEST_UNMARKED, _MOST_UNMARKED), 1, -1):
        if most % runs or len(true) % runs:
            continue
        classes, answers = true.reshape(runs, -1), pred.reshape(runs, -1)
        if all(np.array_equal(run, classes[0]) for run in classes[1:]):
            block = np.arange(runs).repeat(classes.shape[1])
            return runs if (answers != answers[0]).any() and same_sequence(true, block) else 0
    return 0


def is_irregular(classes: Array) -> bool:
    """Whether classes are neither sorted nor in a cycle, as those of a balanced design may be."""
    runs = classes[np.append(True, classes[1:] != classes[:-1])]
    if len(classes) < FEWEST_ROWS or len(runs) <= count_distinct(runs) + 1:
        return False
    start = classes[:_LONGEST_PATTERN]
    periods = range(1, len(start) // 2 + 1)
    is_cycle = any(np.array_equal(start[period:], start[:-period]) for period in periods)
    return not is_cycle or bool((start == start[0]).all())


def share_with_equal_classes(block: Array, true: Array, counts: Array) -> float:
    """The share of rows in blocks that have as many rows of each class as another block has."""
    cell = equal_rows([block, true])
    sizes = np.bincount(cell, counts).astype(np.int64)
    first = np.unique(cell, return_index=True)[1]
    has_one_class = count_distinct(true[first]) == 1
    profiles = [
        (true[first[cells]].tobytes(), sizes[cells].tobytes(), int(sizes[cells].sum()))
        for cells in rows_by_code(block[first])
        if len(cells) > 1 or has_one_class
    ]
    rows = (key[2] * times for key, times in Counter(profiles).items() if times > 1 and key[2] > 3)
    return sum(rows) / int(counts.sum())


def are_long_runs(block: Array) -> bool:
    """Whether the rows are sorted into blocks of many rows."""
    sizes = np.bincount(block)
    return bool(np.count_nonzero(np.diff(block)) < len(sizes) and np.median(sizes) >= FEWEST_ROWS)


def _repeats(key: Array) -> tuple[Array, Array]:
    """The rows whose key an earlier row has, and for each the first such row."""
    _, first, codes = np.unique(key, return_index=True, return_inverse=True)
    later = np.flatnonzero((first[codes] != np.arange(len(key))) & (key >= 0))
    return later, first[codes[later]]
