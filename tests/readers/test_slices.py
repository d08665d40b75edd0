import pytest

from mlpaudit.errors import InputError
from mlpaudit.readers.slices import slice_rows


def test_values_follow_the_rules_for_labels():
    found = slice_rows({"year": [10, "9", None, 9.0, " "]}, 5)
    assert [(name, value, rows.tolist()) for name, value, rows in found] == [
        ("year", "9", [1, 3]),
        ("year", "10", [0]),
        ("year", "(empty)", [2, 4]),
    ]


def test_what_is_refused():
    with pytest.raises(InputError, match="each of the 2 rows"):
        list(slice_rows(["x"], 2))
    with pytest.raises(InputError, match="limit is 1,000"):
        list(slice_rows(range(1001), 1001))
