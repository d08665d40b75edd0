import pytest

from mlpaudit.errors import InputError
from mlpaudit.readers.choose_scores import chosen_scores

COLUMNS = ["true", "pred_label", "pred_cat", "P_red", "p_blue", "a,b"]


@pytest.mark.parametrize(
    ("given", "chosen"),
    [
        ("pred_*", {2: "cat"}),
        ("p_*", {3: "red", 4: "blue"}),
        ("p_blue, p_red", {4: "p_blue", 3: "P_red"}),
        ("a,b", {5: "a,b"}),
    ],
)
def test_lists_and_globs(given, chosen):
    assert chosen_scores(given, COLUMNS, "here") == chosen


@pytest.mark.parametrize(
    ("given", "message"),
    [("q*", "no column matches"), ("p_blue,p_blue", "twice"), ("z", "no column")],
)
def test_what_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        chosen_scores(given, COLUMNS, "here")
