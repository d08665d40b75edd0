from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

import mlpaudit
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.groups import Grouping
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry
from mlpaudit.statistics import replicates
from mlpaudit.statistics.grouped_intervals import GroupJackknife, left_out_values
from mlpaudit.statistics.intervals import intervals
from tests.support.simulated_groups import MEASURES, MODELS, OPTIONS, evidence_of, true_values


def sample(classes, rows, seed=0):
    random = np.random.default_rng(seed)
    true = random.integers(classes, size=rows)
    scores = random.dirichlet(np.ones(classes), rows) + 0.3 * np.eye(classes)[true]
    return true, scores / 1.3


def every_interval(result):
    tables = {"": result.measures} | {row.label: row.measures for row in result.classes}
    return {
        (label, name): score.interval
        for label, table in tables.items()
        for name, score in table.items()
        if score.interval
    }


@pytest.mark.parametrize("classes", [2, 4])
def test_copies_of_rows_add_no_evidence_to_any_measure(classes):
    true, scores = sample(classes, 200)
    once = every_interval(mlpaudit.audit(true, scores=scores))
    copies = np.tile(np.arange(200), 16)
    grouped = every_interval(mlpaudit.audit(true[copies], scores=scores[copies], group=copies))
    assert grouped.keys() == once.keys()
    # Independent rows get extra room in log loss, so it is held to the plain normal interval.
    losses = -np.log(scores[np.arange(200), true])
    once["", "log_loss"] = losses.mean() + np.array([-1.96, 1.96]) * losses.std() / 200**0.5
    for key, ends in once.items():  # as independent rows, they would be a quarter as wide
        assert 0.6 < np.ptp(grouped[key]) / np.ptp(ends) < 1.7, key


def test_groups_never_narrow_an_interval():
    true, scores = sample(3, 120)
    alike = np.argsort(np.lexsort((scores.argmax(axis=1), true))) % 12
    grouped = every_interval(mlpaudit.audit(true, scores=scores, group=alike))
    for key, (low, high) in every_interval(mlpaudit.audit(true, scores=scores)).items():
        assert grouped[key][0] <= low, key
        assert grouped[key][1] >= high, key


def test_a_class_in_one_group_is_hardly_known():
    true = ["rare"] * 50 + ["common"] * 450
    result = mlpaudit.audit(true, true, group=np.arange(500) // 50)
    assert result.measures["recall[rare]"].interval[0] < 0.3


def test_copies_of_multilabel_rows_add_no_evidence():
    random = np.random.default_rng(0)
    true = random.integers(2, size=(150, 3))
    pred, copies = true ^ (random.random(true.shape) < 0.2), np.tile(np.arange(150), 16)
    once = every_interval(mlpaudit.audit(true, pred, multilabel=True))
    grouped = mlpaudit.audit(true[copies], pred[copies], multilabel=True, group=copies)
    for key in [("", "subset_accuracy"), ("0", "recall"), ("2", "precision")]:
        assert 0.6 < np.ptp(every_interval(grouped)[key]) / np.ptp(once[key]) < 1.7, key


def test_blocks_measured_alone_agree_with_the_jackknife(monkeypatch):
    true, scores = sample(2, 600)
    copies = np.tile(np.arange(600), 4)

    def width():
        result = mlpaudit.audit(true[copies], scores=scores[copies], group=copies)
        return np.ptp(result.measures["roc_auc_macro"].interval)

    jackknifed = width()
    monkeypatch.setattr(replicates, "MOST_JACKKNIFED_SCORES", 0)
    monkeypatch.setattr(replicates, "MOST_JACKKNIFED_IN_GROUPS", 0)
    assert width() == pytest.approx(jackknifed, rel=0.3)


def test_intervals_cover_where_errors_cluster():
    model, random = MODELS[2], np.random.default_rng(0)
    samples = (evidence_of(*model.sample(20, random)) for _ in range(60))
    found = [intervals(x, OPTIONS, 0.95, 0, only=MEASURES).overall for x in samples]
    for name, truth in zip(MEASURES, true_values(model), strict=True):
        assert np.mean([x[name][0] <= truth <= x[name][1] for x in found]) >= 0.88


def test_an_odds_ratio_has_room_for_a_group_that_is_all_wrong():
    # 30 groups of 20 rows, with 3 misses and 3 false alarms. One more group would make it 13 each.
    rows = np.arange(600)
    true, pred = rows % 2, (rows + (rows % 101 == 0)) % 2
    odds = mlpaudit.audit(true, pred, group=rows // 20).measures["dor"]
    assert odds.value == pytest.approx((297 / 3) ** 2)
    assert odds.interval[0] < (297 / 13) ** 2


def test_without_an_error_brier_has_wilsons_interval_for_one_row_a_group():
    # A 21st group that is all wrong would raise the score by 2 / 21, which is 1 / 21 of its range.
    true = np.arange(300) % 3
    found = mlpaudit.audit(true, scores=np.eye(3)[true], group=np.arange(300) // 15)
    t = 2.093024  # for 19 degrees of freedom
    assert found.measures["brier"].interval == pytest.approx((0, 2 * t**2 / (21 + t**2)))


def grouped(true, pred, group, **more):
    groups = replace(Grouping.of_rows("g", group, true, pred), **more)
    return Evidence.of_rows(("0", "1"), true, pred, None, groups)


def test_rows_that_each_fold_tests_again_are_no_surer_than_if_tested_once():
    # Each of 100 rows is right in 4 of its 5 tests, so the groups do not differ at all.
    rows = np.arange(500)
    true = rows // 250
    evidence = grouped(true, true ^ (rows % 5 == 0), rows // 5, origin="ids", repeats=5)
    found = intervals(evidence, Options(), 0.95, 0, only={"accuracy"}).overall
    assert found["accuracy"] == pytest.approx(binomtest(80, 100).proportion_ci(0.95, "wilson"))


def test_only_a_positive_class_gives_its_interval_to_a_bare_name():
    rows = np.arange(400)
    true = rows % 2
    evidence = grouped(true, true * (rows % 4 == 1), rows // 4)
    named, unnamed = (
        intervals(evidence, Options(positive=label), 0.95, 0, only={"recall", "accuracy"}).overall
        for label in ("1", None)
    )
    assert named["recall"][0] < 0.5 < named["recall"][1] < 0.6
    assert unnamed == {"accuracy": named["accuracy"]}


def test_four_groups_are_too_few():
    rows = np.arange(40)
    found = intervals(grouped(rows % 2, rows % 2, rows // 10), Options(), 0.95, 0)
    assert (found.overall, found.per_class) == ({}, {})
    assert "has 4 groups, and it takes 5" in found.method


def test_groups_of_one_class_each_share_the_pseudo_group_among_the_classes():
    # Without an error, an end is Wilson's for 1 / shift rows. A class's own shift is that of a
    # whole group, a macro average's that of 1/√4 of one in each class, and accuracy's that of one.
    true = np.repeat(np.arange(4), [40, 40, 60, 60])
    found = mlpaudit.audit(true, true, group=np.arange(200) // 10).measures
    t = 2.093024  # for 19 degrees of freedom
    shifts = {"recall[0]": 1 / 5, "recall_macro": (0.5 / 4.5 + 0.5 / 6.5) / 2, "accuracy": 1 / 21}
    for name, shift in shifts.items():
        assert found[name].interval == pytest.approx((1 / (1 + t**2 * shift), 1)), name
    assert found["fnr[3]"].interval == pytest.approx((0, t**2 / (7 + t**2)))


def test_log_loss_has_room_for_a_group_too_rare_to_be_in_the_sample():
    true = np.arange(300) % 3
    found = mlpaudit.audit(true, scores=np.eye(3)[true], group=np.arange(300) // 15)
    high = 2.093024**2 * (2 + np.log(20)) / 21
    assert found.measures["log_loss"].interval[1] == pytest.approx(high, rel=1e-4)


def test_unanswered_rows_leave_with_their_group():
    # Group n has n unanswered rows of class 0, beside 2 right ones and 3 right ones of class 1.
    group = np.repeat(np.arange(5), 5 + np.arange(5))
    true = np.concatenate([[1] * 3 + [0] * (2 + n) for n in range(5)])
    pred = np.concatenate([[1] * 3 + [0] * 2 + [-1] * n for n in range(5)])
    jackknife = GroupJackknife(grouped(true, pred, group))
    found = left_out_values(registry()["specificity_macro"], jackknife, Options())
    assert found == pytest.approx((1 + 8 / (8 + 10 - np.arange(5))) / 2)


def test_ids_that_do_not_recur_leave_the_rows_independent():
    rows = np.arange(4)
    found = intervals(grouped(rows % 2, rows % 2, rows, origin="ids"), Options(), 0.95, 0)
    assert found.overall["accuracy"] == pytest.approx((4 / (4 + 1.959964**2), 1))


def test_a_class_s_auc_has_room_for_one_of_its_own_groups():
    # A group is ¼ of its class. For the macro average it is √(5 × (¼)²) / 5 of the rows.
    true, t = np.arange(200) // 40, 2.093024
    found = mlpaudit.audit(true, scores=np.eye(5)[true], group=np.arange(200) // 10).measures
    for name, share in {"roc_auc[0]": 1 / 4, "roc_auc_macro": 5**0.5 / 20}.items():
        assert found[name].interval[0] == pytest.approx(1 / (1 + t**2 * share / (1 + share))), name


def test_the_method_counts_the_groups_and_names_no_measure_that_has_an_interval():
    rows = np.arange(60)
    method = intervals(
        grouped(rows % 2, rows % 2, rows // 10), Options(), 0.95, 0, only={"accuracy"}
    ).method
    assert "take the 6 groups of 'g' as the independent sample" in method
    assert "accuracy" not in method
