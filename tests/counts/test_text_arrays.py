import numpy as np
import pytest

from mlpaudit.counts import text_arrays
from mlpaudit.counts.arrays import encode
from mlpaudit.counts.text_arrays import CHUNK

# Every length that a list packs, and longer ones, which only an array does.
NAMES = ["", "猫", "é", "a b", *("abcdefgh"[:size] for size in range(1, 9))]
LONG_NAMES = [("abcdefgh" * 4)[:size] for size in range(9, 33)]
CODERS = {list: text_arrays.of_list, np.array: text_arrays.of_array}


def column_of(names):
    """Short names fill the first chunk, and the others turn up later."""
    return names[:2] * CHUNK + names * 3


@pytest.mark.parametrize(("form", "names"), [(list, NAMES), (np.array, NAMES + LONG_NAMES)])
def test_each_row_gets_the_code_of_its_own_text(form, names):
    values = column_of(names)
    codes, examples = CODERS[form](form(values))
    assert [values[row] for row in examples[codes]] == values
    assert len(examples) == len(set(names))


@pytest.mark.parametrize("odd", [None, 1, "a\0b", "a\0", "\ud800", "x" * 9, "猫猫猫", "x" * 33])
def test_a_list_that_cannot_be_packed_is_still_encoded(odd):
    values = column_of(["a", "b", odd])
    assert text_arrays.of_list(values) is None
    codes, distinct = encode(values, "y")
    assert [distinct[code] for code in codes] == values


def test_texts_with_one_hash_are_never_merged(monkeypatch):
    monkeypatch.setattr(text_arrays, "_SLOT_BITS", 2)
    assert text_arrays.of_list(column_of(list("abcde"))) is None


@pytest.mark.parametrize(
    ("form", "size", "place"),
    [(form, size, place) for form, size in [(list, 8), (np.array, 32)] for place in range(size)],
)
def test_texts_that_differ_in_any_one_byte_stay_apart(form, size, place):
    plain = "a" * size
    other = plain[:place] + "c" + plain[place + 1 :]
    codes, _ = CODERS[form](form([other, plain, other, "", plain, ""]))
    assert [codes.tolist().index(code) for code in codes] == [0, 1, 0, 3, 1, 3]


def test_a_long_list_is_encoded_without_the_dictionary(monkeypatch):
    monkeypatch.delattr("mlpaudit.counts.arrays.encode_values")
    values = column_of(NAMES)
    codes, distinct = encode(values, "y")
    assert [distinct[code] for code in codes] == values
