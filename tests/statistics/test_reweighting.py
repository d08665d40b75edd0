import numpy as np
import pytest
from scipy import stats

from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.groups import Grouping
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry
from mlpaudit.statistics.estimates import Estimator
from mlpaudit.statistics.paired import Joint
from mlpaudit.statistics.reweighting import Reweighting, paired_reweighting

SHARES = np.array([0.9, 0.1])


def test_accuracy_has_the_variance_of_a_stratified_mean():
    confusion = Confusion.from_matrix([[8000, 2000], [400, 600]])
    value = 0.9 * 0.8 + 0.1 * 0.6
    reach = 1.96 * np.sqrt(0.9**2 * 0.8 * 0.2 / 10_000 + 0.1**2 * 0.6 * 0.4 / 1000)
    found = Reweighting(confusion, SHARES, Estimator()).intervals({"accuracy": value}, None)
    assert found["accuracy"] == pytest.approx((value - reach, value + reach), abs=reach / 8)


def test_a_small_class_gets_a_part_of_an_error_at_one_end_and_of_a_hit_at_the_other():
    confusion, estimator = Confusion.from_matrix([[5, 5], [2, 3]]), Estimator(Options(positive="1"))
    found = Reweighting(confusion, SHARES, estimator).intervals({"recall": 3 / 5}, None)
    part = 1 / np.sqrt(2)
    ends = stats.beta.ppf(0.025, 3, 2 + part), stats.beta.ppf(0.975, 3 + part, 2)
    assert found["recall"] == pytest.approx(ends, abs=0.02)


def test_groups_of_equal_rows_count_as_one_row_each():
    group = np.repeat(np.arange(400), 10)
    true = group % 2
    pred = true ^ (group < 80)
    groups = Grouping.of_rows("g", group, true, pred)
    confusion = Evidence.of_rows(("0", "1"), true, pred).confusion
    found = Reweighting(confusion, SHARES, Estimator()).intervals({"accuracy": 0.8}, groups)
    reach = 1.96 * np.sqrt((0.9**2 + 0.1**2) * 0.8 * 0.2 / 200)
    assert np.ptp(found["accuracy"]) / 2 == pytest.approx(reach, rel=0.03)


def difference(name, shares, cells):
    true, a, b, amounts = np.array(cells).T
    joint = Joint(tuple("012"[: len(shares)]), true, np.array([a, b]), amounts).merged()
    return paired_reweighting(registry()[name], np.array(shares), Estimator(), joint)[name]


def test_a_difference_rests_only_on_the_rows_where_the_models_differ():
    cells = [(0, 0, 0, 5000), (0, 1, 1, 4000), (0, 1, 0, 1000), (1, 1, 1, 800), (1, 1, 0, 200)]
    gap = 0.9 * 0.1 - 0.1 * 0.2
    reach = 1.96 * np.sqrt(0.9**2 * 0.1 * 0.9 / 10_000 + 0.1**2 * 0.2 * 0.8 / 1000)
    ends = difference("accuracy", SHARES, cells)
    assert ends == pytest.approx((gap - reach, gap + reach), abs=reach / 8)


def test_an_undefined_class_spans_both_models_ranges():
    cells = [(0, 0, 0, 9000), (1, 1, 1, 9000), (1, 2, 2, 1000)]
    ends = difference("recall_macro", [0.9, 0.1, 0], cells)
    assert ends == pytest.approx((-1 / 3, 1 / 3), abs=0.002)
