import pytest

from mlpaudit.counts.roles import column_named, label_columns
from mlpaudit.errors import InputError


def test_usual_names_are_found_in_any_case_and_order():
    columns = ["p_red", "Predicted Class", "id", "Y_TRUE"]
    assert label_columns(columns, "a") == ("Y_TRUE", "Predicted Class")


def test_a_named_column_is_no_candidate_for_the_other_role():
    with pytest.raises(InputError, match="both 'label' and 'gold' could be the true class"):
        label_columns(["label", "gold"], "a")
    assert label_columns(["label", "gold"], "a", pred="label") == ("gold", "label")


def test_an_exact_spelling_outranks_a_loose_one():
    columns = ["a b", "A_B", "a_b"]
    assert [column_named(name, columns, "a") for name in ("a_b", "A B")] == [2, 0]
    with pytest.raises(InputError, match="3 columns are named 'ab'"):
        column_named("ab", columns, "a")
