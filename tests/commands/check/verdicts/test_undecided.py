import pytest

from mlpaudit.commands.check.search.one_matrix import Decision
from mlpaudit.commands.check.verdicts.undecided import left_open
from tests.commands.check.oracle import claim


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ({"classes": 3}, "unknown-rows"),
        ({"rows": 90}, "unknown-rows"),
        ({"classes": 3, "rows": 90, "folds": 3}, "unknown-rows"),
        ({"classes": 3, "rows": 90}, "too-large"),
        ({"classes": 3, "rows": 90, "runs": 3}, "means"),
    ],
)
def test_the_cause_is_what_kept_the_search_from_ending(shape, cause):
    result = left_open(claim({"mcc": "0.5"}, **shape), Decision(), (), None)
    assert (result.verdict, result.cause) == ("undecided", cause)
