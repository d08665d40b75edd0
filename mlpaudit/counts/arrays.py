"""Columns of labels or weights in memory (lists, arrays, series, tensors) as NumPy arrays."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence, Set, Sized
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from mlpaudit.counts.blocks import blocks
from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.errors import InputError

LARGEST_COUNT = 1e50
"""MCC multiplies four totals, and the product must fit a float."""

_WIDEST_RANGE = 1 << 20
_MOST_DENSE_CELLS = 1 << 24
_ROWS_AT_ONCE = 1 << 15
"""Few enough for their work to stay in the processor's cache."""
_HASH_BITS = 20


class Coded(NamedTuple):
    """A dictionary-encoded column: row i holds `values[codes[i]]`. Some values may be unused."""

    codes: Array
    values: Sequence[object]

    def used_values(self) -> list[object]:
        """The values that some row holds."""
        return [self.values[code] for code in np.flatnonzero(self._is_used()).tolist()]

    def compacted(self) -> "Coded":
        """The same column without its unused values."""
        used = self._is_used()
        if used.all():
            return self
        return Coded((np.cumsum(used) - 1)[self.codes], self.used_values())

    def mapped(self, change: Callable[[object], object]) -> "Coded":
        """With each value changed. Two values may become equal, and keep their two codes."""
        return Coded(self.codes, list(map(change, self.values)))

    def holds(self, wanted: Container[object]) -> Mask:
        """Whether each row's value is one of those wanted."""
        return np.asarray(np.array([value in wanted for value in self.values], bool)[self.codes])

    def indexes_in(self, labels: Sequence[object]) -> Array:
        """Each row's value as an index into `labels`, or −1 if it is not among them."""
        index = {label: i for i, label in enumerate(labels)}
        return np.asarray(np.array([index.get(x, -1) for x in self.values], np.intp)[self.codes])

    def _is_used(self) -> Array:
        used = np.zeros(len(self.values), dtype=bool)
        used[self.codes] = True
        return used


def encode(column: object, name: str) -> Coded:
    """A column of labels as small integers, without making text of every row."""
    if (categorical := getattr(column, "cat", column)) is not None and all(
        hasattr(categorical, attribute) for attribute in ("codes", "categories")
    ):
        return _encode_categorical(categorical)
    values = _flat(column, name)
    if isinstance(values, list):
        return encode_values(values, name)
    if values.dtype.kind in "iub" and len(values):
        return _encode_integers(values.view(np.uint8) if values.dtype == bool else values)
    if values.dtype.kind in "fMm":
        distinct, codes = np.unique(values, return_inverse=True)
        return Coded(codes, list(distinct))
    if values.dtype.kind == "U" and len(values) > _ROWS_AT_ONCE:
        return _encode_by_hashing(values) or encode_values(values.tolist(), name)
    return encode_values(values.tolist(), name)


def encode_values(values: Iterable[object], name: str = "the column") -> Coded:
    """Number the distinct values in order of appearance."""
    index: defaultdict[object, int] = defaultdict(count().__next__)
    size = len(values) if isinstance(values, Sized) else -1
    try:
        codes = np.fromiter(map(index.__getitem__, values), np.intp, size)
    except TypeError as error:
        raise _not_flat(name, "a list in some rows") from error
    return Coded(codes, list(index))


def encode_lists(column: Any, name: str) -> Coded:
    """A column of multilabel cells, in which each list, set or array becomes a tuple."""
    if isinstance(column, str | bytes | Mapping | Set) or not isinstance(column, Iterable):
        raise InputError(f"{name} is a {type(column).__name__}. Give a list of labels a row.")
    if hasattr(column, "toarray"):
        column = column.toarray()
    elif len(getattr(column, "shape", ())) == 2:
        column = as_array(column)
    cells = column.to_pylist() if hasattr(column, "to_pylist") else column
    return encode_values(list(map(_hashable, cells)), "a row's labels")


def count_pairs(true: Coded, pred: Coded, weights: Array | None = None) -> tuple[Array, ...]:
    """Each distinct (true code, predicted code), with its rows and its sum of weights."""
    width = len(pred.values)
    size = len(true.values) * width

    def keys_of(part: slice) -> Array:
        keys: Array = np.multiply(true.codes[part], width, dtype=np.int64, casting="unsafe")
        return np.asarray(
            np.add(keys, pred.codes[part], out=keys, dtype=np.int64, casting="unsafe")
        )

    if weights is None and size <= min(_MOST_DENSE_CELLS, 8 * len(true.codes) + 1024):
        table = np.zeros(size, np.min_scalar_type(len(true.codes)))
        for part in blocks(len(true.codes), _ROWS_AT_ONCE):  # no array as long as the columns
            keys = keys_of(part)
            np.add.at(table, keys, np.ones(len(keys), table.dtype))
        keys = np.flatnonzero(table != 0)
        rows = totals = table[keys].astype(np.int64)
    else:
        keys, cell = np.unique(keys_of(slice(None)), return_inverse=True)
        rows, totals = np.bincount(cell), np.bincount(cell, weights)
    row = keys // max(width, 1)
    return row, keys - row * width, rows, totals


def equal_rows(columns: Sequence[Array]) -> Array:
    """A number from 0 for each row, in sorted order. Rows share one if equal in every column."""
    kinds = np.zeros(len(columns[0]), np.intp)
    for column in columns:
        distinct, codes = np.unique(column, return_inverse=True)
        found, kinds = np.unique(kinds * len(distinct) + codes, return_inverse=True)
        if len(found) == len(kinds):
            break
    return kinds


def count_distinct(values: Array) -> int:
    """By sorting. `np.unique` hashes, which takes many times as long where most values differ."""
    ordered = np.sort(values, axis=None)
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(ordered.size)


def rows_by_code(codes: Array) -> list[Array]:
    """The indexes of the rows that hold 0, of those that hold 1, and so on."""
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])


def checked_weights(column: object, rows: int) -> Array:
    """One finite, non-negative weight a row."""
    try:
        weights = np.asarray(_flat(column, "weights"), dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"weights must be one number a row: {error}") from error
    if len(weights) != rows:
        raise InputError(f"there are {len(weights):,} weights for {rows:,} rows. Give one a row.")
    bad = np.flatnonzero(~((weights >= 0) & (weights <= LARGEST_COUNT)))
    if len(bad):
        raise InputError(
            f"the weight at index {bad[0]} is {weights[bad[0]]}. "
            f"Weights must be numbers from 0 to {LARGEST_COUNT:g}."
        )
    return weights


def as_array(column: Any) -> Array:
    """Any array-like, including a tensor that tracks gradients, or a list of tensors."""
    if isinstance(column, list) and column and hasattr(column[0], "detach"):
        return np.array(list(map(as_array, column)))
    is_bfloat16 = str(getattr(column, "dtype", "")).endswith("bfloat16")  # which NumPy lacks
    if hasattr(column, "detach"):
        column = column.detach().cpu()
        return np.asarray((column.float() if is_bfloat16 else column).numpy())
    if is_bfloat16:
        return np.asarray(column, dtype=np.float32)
    if np.ma.isMaskedArray(column):
        return np.where(np.ma.getmaskarray(column), np.array(None), column.data)
    return np.asarray(column)


def _hashable(cell: Any) -> object:
    if hasattr(cell, "tolist"):
        cell = cell.tolist()
    is_several = isinstance(cell, list) or (
        isinstance(cell, Iterable) and not isinstance(cell, str | bytes | Mapping)
    )
    return tuple(cell) if is_several else cell


def _flat(column: object, name: str) -> Array | list[object]:
    if not hasattr(column, "__array__"):
        if isinstance(column, str | bytes | Mapping | Set) or not isinstance(column, Iterable):
            raise InputError(
                f"{name} is a {type(column).__name__}. Give a list or array with one value a row."
            )
        values = column if isinstance(column, list) else list(column)
        if not values or np.isscalar(values[0]) or not _is_nested(values[0]):
            return values
        column = np.array([_one_of(row, name) for row in values], dtype=object)
    array = as_array(column)
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        raise _not_flat(name, f"shape {array.shape}")
    if array.dtype == object and len(array) and isinstance(array[0], list | np.ndarray):
        return [_one_of(row, name) for row in array]
    return array


def _is_nested(value: object) -> bool:
    return isinstance(value, list | tuple) or hasattr(value, "__array__")


def _one_of(row: object, name: str) -> object:
    """The value in a row such as `[3]`, or a tensor of one element."""
    cell = as_array(row)
    if cell.size != 1:
        raise _not_flat(name, f"{cell.size} values in a row")
    return cell.item()


def _not_flat(name: str, found: str) -> InputError:
    return InputError(
        f"{name} has {found}, where one label a row is needed. Take the argmax of scores or "
        "one-hot rows, or audit indicator rows as multilabel."
    )


def _encode_categorical(categorical: Any) -> Coded:
    values = [*categorical.categories, None]
    return Coded(np.asarray(categorical.codes, dtype=np.intp) % len(values), values)


def _encode_by_hashing(texts: Array) -> Coded | None:
    """Number fixed-width texts in NumPy, which is about eight times faster than a dictionary.

    Each row is compared with the first row of its multiplicative hash, so the result is exact.
    If two texts collide, this gives None.
    """
    letters = np.ascontiguousarray(texts).view(np.uint32).reshape(len(texts), -1)
    factors = np.random.default_rng(0).integers(1 << 32, size=letters.shape[1], dtype=np.uint32)
    code_of_hash = np.full(1 << _HASH_BITS, -1, dtype=np.int32)
    codes, first_rows = np.empty(len(letters), dtype=np.int32), np.empty(0, dtype=np.intp)
    for part in blocks(len(letters), _ROWS_AT_ONCE):
        hashes = (letters[part] @ (factors | 1)) >> (32 - _HASH_BITS)
        unknown = np.flatnonzero(code_of_hash.take(hashes) < 0)
        new, first = np.unique(hashes[unknown], return_index=True)
        code_of_hash[new] = len(first_rows) + np.arange(len(new))
        first_rows = np.concatenate([first_rows, part.start + unknown[first]])
        codes[part] = code_of_hash.take(hashes)
        if not np.array_equal(letters[first_rows].take(codes[part], axis=0), letters[part]):
            return None
    return Coded(codes, texts[first_rows].tolist())


def _encode_integers(values: Array) -> Coded:
    # Read as unsigned, a negative number is huge, so one pass bounds the values on both sides.
    if values.dtype.isnative:
        highest = int(values.view(f"u{values.itemsize}").max())
        if highest <= min(_WIDEST_RANGE, 4 * len(values) + 64, np.iinfo(values.dtype).max):
            return Coded(values, range(highest + 1))
    distinct, codes = np.unique(values, return_inverse=True)
    return Coded(codes, distinct.tolist())
