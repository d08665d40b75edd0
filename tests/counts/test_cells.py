import numpy as np
import pytest

from mlpaudit import Confusion, InputError
from mlpaudit.counts.cells import MissingLabelError, refuse_continuous, summed

CODES = ["0.1", "0.2", "0.3", "0.4", "0.5"]


def test_cells_are_sorted_and_added_even_if_only_the_last_is_out_of_place():
    true, pred, amounts = summed(np.array([0, 1, 1]), np.array([0, 1, 1]), np.array([1, 2, 3]), 2)
    assert (true.tolist(), pred.tolist(), amounts.tolist()) == ([0, 1], [0, 1], [1, 5])


@pytest.mark.parametrize(
    ("true", "pred"),
    [
        (["a"], ["a", "0.5"]),  # half of the labels is not most of them
        (["a"], ["a", "b", "c", "0.1", "0.2"]),
        (["0.1", "0.2"], ["a"]),  # two odd true labels may be codes
        (CODES, ["0.1"]),  # and so may many, where the predictions are of their kind
    ],
)
def test_labels_with_a_point_are_let_through_while_they_could_be_codes(true, pred):
    refuse_continuous(true, pred)


@pytest.mark.parametrize(
    ("true", "pred", "role"), [(["a"], CODES, "predicted"), (CODES, ["a"], "true")]
)
def test_a_few_of_the_values_are_shown_when_they_are_refused(true, pred, role):
    with pytest.raises(InputError, match=f"^the {role} labels '0.1', '0.2', '0.3' and 2 more look"):
        refuse_continuous(true, pred)


def test_only_a_missing_prediction_can_be_counted_as_wrong():
    true, pred = (MissingLabelError(role, 1, np.array([True])) for role in ("true", "predicted"))
    assert (true.role, pred.role) == ("true", "predicted")
    assert str(true).endswith("--missing drop to leave such rows out.")
    assert str(pred).endswith("such rows out, or --missing wrong to count them as errors.")


def test_ignoring_a_class_that_no_row_has_leaves_nothing_out():
    assert Confusion.from_labels([0, 1], [0, 1], ignore=[7]).left_out == {}
