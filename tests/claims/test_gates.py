import pytest

from mlpaudit import Confusion, InputError
from mlpaudit.claims.gates import apply_gate, parse_gate
from mlpaudit.counts.evidence import Evidence
from mlpaudit.statistics.estimates import Estimator

# Accuracy 5/8, macro recall 1/2, macro precision undefined within 11/21 and 18/21.
RUN = Evidence(Confusion.from_matrix([[4, 0, 0], [1, 1, 0], [2, 0, 0]], ["<=50K", ">50K", "c"]))


@pytest.mark.parametrize(
    ("gate", "outcome"),
    [
        ("accuracy>=0.625", "passed"),
        ("accuracy>0.625", "failed"),
        ("accuracy <= 62.5%", "passed"),
        ("accuracy<0.625", "failed"),
        ("accuracy≥0.63", "failed"),
        ("recall[>50K]>=0.5", "passed"),
        ("recall[<=50K]<1", "failed"),
        ("precision_macro>=0.5", "passed"),
        ("precision_macro>=0.6", "undecided"),
        ("precision_macro>=0.9", "failed"),
        ("precision_macro<0.9", "passed"),
    ],
)
def test_gates(gate, outcome):
    assert apply_gate(parse_gate(gate), [RUN], Estimator()).outcome == outcome


def test_float_error_does_not_fail_a_gate():
    run = Evidence(Confusion.from_matrix([[7, 3], [9, 1]]))  # in floats, (0.7 + 0.1)/2 < 0.4
    assert apply_gate(parse_gate("recall_macro>=0.4"), [run], Estimator()).outcome == "passed"


def test_a_near_miss_shows_enough_digits():
    run = Evidence(Confusion.from_matrix([[79_999, 20_001], [0, 0]]))
    message = apply_gate(parse_gate("accuracy>=0.8"), [run], Estimator()).message
    assert message == "accuracy is 0.79999 (95% interval 0.7975 to 0.8025)."


def test_several_runs_are_gated_on_their_mean():
    perfect = Evidence(Confusion.from_matrix([[1, 0, 0], [0, 1, 0], [0, 0, 1]], RUN.labels))
    result = apply_gate(parse_gate("accuracy>=0.8"), [RUN, perfect], Estimator())
    assert (result.outcome, result.value) == ("passed", 13 / 16)
    result = apply_gate(parse_gate("precision_macro>=0.8"), [RUN, perfect], Estimator())
    assert (result.outcome, result.bounds) == ("undecided", pytest.approx((32 / 42, 39 / 42)))


@pytest.mark.parametrize(
    ("gate", "message"),
    [
        ("accuracy", "in quotes"),
        ("accuracy=0.8", "is not a gate"),
        ("accuracy=>0.8", "is not a gate"),
        ("recall[>50K]", "is not a gate"),
        ("accuracy>=high", "not a figure"),
        ("accuracy>=80", "% sign"),
        ("recall>=0.8", "a value for each class"),
    ],
)
def test_a_bad_gate_is_refused(gate, message):
    with pytest.raises(InputError, match=message):
        apply_gate(parse_gate(gate), [RUN], Estimator())
