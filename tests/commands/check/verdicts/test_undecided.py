import pytest

from mlpaudit.commands.check.search.one_matrix import Decision
from mlpaudit.commands.check.verdicts.undecided import left_open, with_hints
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


@pytest.mark.parametrize("exhausted", [False, True])
def test_long_figures_that_fit_to_four_decimals_say_so_while_the_search_is_open(exhausted):
    long, decision = (
        claim({"accuracy": "0.66666912345"}, support=[2, 1]),
        Decision(exhausted=exhausted),
    )
    result = with_hints(left_open(long, decision, (), None), long, decision, (), 60)
    assert result.reason.startswith("The figures are possible to four decimals") != exhausted
