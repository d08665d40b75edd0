import pytest

from mlpaudit.claims.reported import Reported, stated
from mlpaudit.feasibility.check import decide
from mlpaudit.feasibility.unpredicted import READING


def decided(f_score, name="fscore_macro", **sizes):
    figures = {"accuracy": "0.625", "recall_macro": "0.500", "precision_macro": "0.786"}
    figures[name] = f_score
    claim = Reported(name="", figures=tuple(stated(*pair) for pair in figures.items()), **sizes)
    return decide(claim)


# [[4, 0, 0], [1, 1, 0], [2, 0, 0]] has F of 8/11 and 2/3 for the two classes that are predicted.
@pytest.mark.parametrize(
    ("name", "value"),
    [("fscore_macro", (8 / 11 + 2 / 3) / 2), ("fscore_weighted", (4 * 8 / 11 + 2 * 2 / 3) / 6)],
)
@pytest.mark.parametrize("sizes", [{"support": (4, 2, 2)}, {"classes": 3, "rows": 8}])
def test_a_mean_f_without_the_never_predicted_class_is_named_as_a_reading(name, value, sizes):
    result = decided(f"{value:.3f}", name, **sizes)
    assert (result.verdict, result.other_readings[0]) == ("impossible", READING)


def test_a_mean_f_that_no_such_choice_gives_has_no_such_reading():
    result = decided("0.750", support=(4, 2, 2))
    assert (result.verdict, READING in result.other_readings) == ("impossible", False)
