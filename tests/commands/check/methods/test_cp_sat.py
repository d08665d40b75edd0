import pytest

from mlpaudit.commands.check.methods import cp_sat
from mlpaudit.commands.check.search.budget import Deadline, GaveUpError
from mlpaudit.commands.check.search.scenarios import scenarios_of
from tests.commands.check.oracle import claim

pytest.importorskip("ortools")


def candidates(scores, support, effort=10):
    return list(
        cp_sat.candidates(next(scenarios_of(claim(scores, support=support))), effort, Deadline(60))
    )


def test_it_lists_the_candidates_and_then_ends():
    found = candidates({"accuracy": "0.90"}, [8, 2])
    assert sorted(margins.hits for margins in found) == [(7, 2), (8, 1)]


def test_it_refutes_what_is_too_large_to_enumerate():
    # With equal classes chance is 1/8, so kappa is (0.8 − 1/8) / (7/8) = 0.771.
    assert candidates({"accuracy": "0.800", "kappa": "0.700"}, [1000] * 8) == []


def test_running_out_of_effort_is_no_proof():
    scores = {
        "accuracy": "0.836",
        "recall_macro": "0.816",
        "fscore_macro": "0.767",
        "mcc": "0.8",
    }
    with pytest.raises(GaveUpError):
        candidates(scores, [917, 602, 386, 78, 177, 1049], effort=1e-6)


def test_numbers_that_would_overflow_are_no_proof():
    with pytest.raises(GaveUpError):
        candidates({"mcc": "0.5"}, [10**9, 10**9])


def test_a_root_is_bounded_by_the_squares_of_its_ends():
    # The two classes' hits must multiply to 4 of 16.
    found = candidates({"gmean[1]": "0.50"}, [4, 4])
    assert sorted(margins.hits for margins in found) == [(1, 4), (2, 2), (4, 1)]


def test_a_sum_of_rates_counts_each_false_alarm_against_the_other_classes_rows():
    # One error costs ½ of a recall and ¼ of a specificity, so the mean J is 1 − ¾ / 3.
    found = candidates({"youden_macro": "0.75"}, [2, 2, 2])
    assert {margins.hits for margins in found} == {(1, 2, 2), (2, 1, 2), (2, 2, 1)}


def test_a_precision_of_zero_may_be_that_of_a_class_never_predicted():
    found = candidates({"precision[1]": "0.00"}, [2, 2])
    assert sorted(margins.hits for margins in found) == [(0, 0), (1, 0), (2, 0)]


def test_a_mean_over_the_declared_classes_counts_one_that_is_unused():
    found = candidates({"recall_macro": "0.67"}, [2, 2, 0])
    assert [margins.hits for margins in found] == [(2, 2, 0)]
