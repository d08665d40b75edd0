"""Long columns of text are numbered in NumPy, as a dictionary look-up for each row is slower.

Rows are hashed, and each is then compared with the first row of its hash, so the result is exact.
Where that fails or does not apply, these functions give None and the caller uses a dictionary.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlpaudit.counts.class_counts import Array

CHUNK = 1 << 15
"""Rows handled at a time, so that their work stays in the cache."""

_SLOT_BITS = 20
_WORD_BYTES = 8
_FIRST_BYTES = np.array([(1 << 8 * size) - 1 for size in range(_WORD_BYTES + 1)], dtype="<u8")


def of_array(values: Array) -> tuple[Array, Array] | None:
    """Each row's code, and one row for each code, in an array of fixed-width text."""
    return _of_rows(np.ascontiguousarray(values).view(np.uint32).reshape(len(values), -1))


def of_list(values: Sequence[Any]) -> tuple[Array, Array] | None:
    """The same for a list of strings of at most 8 bytes. For longer ones a dictionary is faster."""
    words = np.empty((len(values), 1), dtype=np.uint64)
    for start in range(0, len(values), CHUNK):
        if (part := _packed(values[start : start + CHUNK])) is None:
            return None
        words[start : start + CHUNK, 0] = part
    return _of_rows(words.view(np.uint32))


def _packed(values: Sequence[Any]) -> Array | None:
    """Each string's bytes, padded with zeros to one 64-bit integer."""
    try:
        data = ("\0".join(values) + "\0" + " " * _WORD_BYTES).encode()
    except (TypeError, UnicodeEncodeError):
        return None
    ends = np.flatnonzero(np.frombuffer(data, dtype=np.uint8) == 0)
    starts = np.concatenate([[0], ends[:-1] + 1])
    sizes = ends - starts
    if len(ends) != len(values) or sizes.max() > _WORD_BYTES:
        return None
    word_at = np.ndarray(len(data) - _WORD_BYTES, dtype="<u8", buffer=data, strides=(1,))
    words: Array = word_at[starts] & _FIRST_BYTES.take(sizes)
    return words


def _of_rows(letters: Array) -> tuple[Array, Array] | None:
    """Number the distinct rows by multiplicative hashing, or give None if two of them collide."""
    factors = np.random.default_rng(0).integers(1 << 32, size=letters.shape[1], dtype=np.uint32)
    code_in_slot = np.full(1 << _SLOT_BITS, -1, dtype=np.int32)
    codes, examples = np.empty(len(letters), dtype=np.int32), np.empty(0, dtype=np.intp)
    for start in range(0, len(letters), CHUNK):
        rows = letters[start : start + CHUNK]
        slots = (rows @ (factors | 1)) >> (32 - _SLOT_BITS)
        unknown = np.flatnonzero(code_in_slot.take(slots) < 0)
        new, first = np.unique(slots[unknown], return_index=True)
        code_in_slot[new] = len(examples) + np.arange(len(new))
        examples = np.concatenate([examples, start + unknown[first]])
        codes[start : start + CHUNK] = found = code_in_slot.take(slots)
        if not np.array_equal(letters[examples].take(found, axis=0), rows):
            return None
    return codes, examples
