import numpy as np
import pytest

from mlpaudit import Confusion, InputError, audit
from mlpaudit.commands.audit.deployment.deploy import DeploymentSettings, deploy
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.groups import Grouping
from mlpaudit.statistics.estimates import Estimator

pytestmark = pytest.mark.filterwarnings("error")

TWO, THREE = [[90, 10], [20, 80]], [[8, 2, 0], [0, 15, 15], [6, 0, 54]]


def at(prevalence, matrix=TWO, labels=None):
    return deploy(
        Evidence(Confusion.from_matrix(matrix, labels)),
        DeploymentSettings(prevalence=prevalence),
        Estimator(),
    )[1]


@pytest.mark.usefixtures("a_miss_costs_3")
@pytest.mark.parametrize("prevalence", ["0.01", "1%", "1=0.01", "0=0.99", "0=99%, 1=1%"])
def test_the_measures_follow_bayes_rule(prevalence):
    there = at(prevalence)
    expected = {
        "recall": 0.8,
        "precision": 0.008 / (0.008 + 0.099),
        "npv": 0.891 / (0.891 + 0.002),
        "accuracy": 0.008 + 0.891,
        "expected_cost": 3 * 0.002 + 0.099,
    }
    assert {name: there.measures[name].value for name in expected} == pytest.approx(expected)
    for name, value in expected.items():
        low, high = there.measures[name].interval
        assert low < value < high
    assert there.message.startswith(
        "In 10,000 rows, expect it to find 80 of the 100 of '1', with 990 false alarms."
    )


def test_recall_keeps_wilsons_interval():
    assert at("0.01").measures["recall"].interval == pytest.approx((0.7112, 0.8666), abs=1e-4)


def test_no_false_alarm_in_a_hundred_rows_does_not_promise_precision_at_a_low_prevalence():
    precision = at("0.001", [[100, 0], [20, 80]]).measures["precision"]
    assert precision.value == 1
    assert precision.interval[0] < 0.0008 / (0.0008 + 0.999 * 0.02)  # 2% may well be false alarms


def test_classes_that_are_not_named_divide_the_rest_as_they_do_the_rows():
    there = at("a=0.4", THREE, ["a", "b", "c"])
    assert there.shares == pytest.approx({"a": 0.4, "b": 0.2, "c": 0.4})
    assert there.measures["accuracy"].value == pytest.approx(0.4 * 0.8 + 0.2 * 0.5 + 0.4 * 0.9)
    assert there.measures["precision"].value == pytest.approx(0.32 / (0.32 + 0.04))


def test_groups_of_equal_rows_give_about_the_interval_of_one_row_each():
    true, pred = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], np.ravel(TWO), axis=1).repeat(20, axis=1)
    groups = Grouping.of_rows("patient", np.arange(4000) // 20, true, pred)
    evidence = Evidence.of_rows(("0", "1"), true, pred, None, groups)
    grouped = (
        deploy(evidence, DeploymentSettings(prevalence="0.01"), Estimator())[1]
        .measures["precision"]
        .interval
    )
    assert np.ptp(grouped) == pytest.approx(
        np.ptp(at("0.01").measures["precision"].interval), rel=0.25
    )


@pytest.mark.parametrize(
    ("prevalence", "matrix", "message"),
    [
        ("0", TWO, "above 0 and below 1"),
        ("3", TWO, "such as 0.003 or 0.3%"),
        ("rare", TWO, "cannot be 'rare'"),
        ("1=0.1,1=0.2", TWO, "each class once"),
        ("0=0.5,1=0.2", TWO, "add up to 70.0%"),
        ("0=0.5,1=0.5", THREE, "Leave some for '2'"),
        ("7=0.1", TWO, "there is no class '7'"),
        ("0.1", THREE, "which class is that common"),
        ("0.1", [[5, 5], [0, 0]], "no row shows"),
    ],
)
def test_a_bad_prevalence_is_refused(prevalence, matrix, message):
    with pytest.raises(InputError, match=message):
        at(prevalence, matrix)


def test_rows_of_one_class_have_no_other_prevalence():
    with pytest.raises(InputError, match="needs rows of two classes, and all are of 'a'"):
        audit(["a", "a"], ["a", "b"], positive="a", prevalence=0.01)
