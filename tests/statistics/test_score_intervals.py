import numpy as np
import pytest
from scipy.stats import binomtest

from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.evaluate import all_scores
from mlpaudit.measures.options import Options
from mlpaudit.read.scores.from_columns import from_scores
from mlpaudit.statistics.score_intervals import FEWEST_FOR_MEAN_PRECISION, score_intervals
from tests.support.simulated_scores import calibrated

pytestmark = pytest.mark.filterwarnings("error")

Z = 1.959964
OPTIONS = Options(positive="1")


def found(true, scores, options=OPTIONS, confidence=0.95, **reading):
    return score_intervals(from_scores(true, None, scores, **reading).evidence, options, confidence)


def test_on_many_rows_auc_has_delongs_width():
    true, scores = calibrated(3000, [2, 1], 0.7, 0, np.random.default_rng(0))
    column = scores[:, 1].round(1)  # so that there are ties
    wins = (1 + np.sign(column[true == 1, None] - column[true == 0])) / 2
    variance = sum(wins.mean(axis).var() / wins.shape[1 - axis] for axis in (0, 1))
    low, high = found(true, column).overall["roc_auc"]
    assert (high - low) / 2 == pytest.approx(Z * variance**0.5, rel=0.005)
    assert low < wins.mean() < high


def test_widths_are_the_spread_from_sample_to_sample():
    random, values, widths = np.random.default_rng(1), [], []
    for _ in range(250):
        true, scores = calibrated(1000, [6, 3, 1], 1.0, 0, random)
        evidence = from_scores(true, None, scores).evidence
        overall, measured = (
            score_intervals(evidence, OPTIONS, 0.95)[0],
            all_scores(evidence, OPTIONS),
        )
        values.append([measured[name].value for name in overall])
        widths.append([high - low for low, high in overall.values()])
    assert len(overall) == 13
    ratios = np.mean(widths, axis=0) / (2 * Z * np.std(values, axis=0))
    assert dict(zip(overall, ratios, strict=True)) == pytest.approx(
        dict.fromkeys(overall, 1), abs=0.15
    )


def test_a_mean_of_hits_and_misses_has_wilsons_interval():
    overall = found([0] * 13 + [2] * 7, [[0.6, 0.3, 0.1]] * 20, confidence=0.9).overall
    assert overall["top_k_accuracy"] == pytest.approx(
        binomtest(13, 20).proportion_ci(0.9, "wilson")
    )


def test_one_miss_of_the_top_k_does_not_rule_out_a_much_smaller_rate():
    # A Poisson count with a mean of −ln(0.95) is 1 or more in 5% of samples.
    overall = found([0] * 99 + [2], [[0.6, 0.3, 0.1]] * 100).overall
    assert 100 * (1 - overall["top_k_accuracy"][1]) == pytest.approx(-np.log(0.95), rel=1e-4)


def test_a_perfect_small_sample_is_not_certain():
    overall = found([0] * 10 + [1] * 10, [0.0] * 10 + [1.0] * 10).overall
    assert overall["roc_auc"] == pytest.approx((5 / (5 + Z**2), 1))
    size = 10 / (1 + 2 / 10)
    assert overall["average_precision"] == pytest.approx((size / (size + Z**2), 1))
    assert overall["brier"] == pytest.approx((0, Z**2 / (20 + Z**2)))
    assert overall["mse"] == pytest.approx((0, 2 * Z**2 / (20 + Z**2)))
    assert overall["log_loss"][1] > 0.5


@pytest.mark.parametrize("seed", range(20))
def test_every_interval_holds_its_own_value(seed):
    random = np.random.default_rng(seed)
    true = random.integers(3, size=random.integers(1, 12))
    scores = random.multinomial(2, [1 / 3] * 3, len(true)) / 2
    evidence = from_scores(true, None, scores).evidence
    measured = all_scores(evidence, OPTIONS)
    for name, (low, high) in score_intervals(evidence, OPTIONS, 0.95).overall.items():
        value = measured[name].value
        assert (low, high) == (0, 1) if value is None else low - 1e-12 <= value <= high + 1e-12


def test_an_absent_class_has_the_whole_range_and_takes_the_average_with_it():
    true, scores = [0, 1], [[0.6, 0.3, 0.1], [0.2, 0.7, 0.1]]
    seen, declared = (found(true, scores, Options(classes=x)) for x in ("seen", "declared"))
    assert [ends[2] for ends in seen.per_class["roc_auc"]] == [0, 1]
    assert "roc_auc_macro" in seen.overall
    assert "roc_auc_macro" not in declared.overall
    assert "roc_auc_weighted" in declared.overall


@pytest.mark.parametrize("short", [0, 1])
def test_mean_average_precision_needs_enough_rows_in_every_class(short):
    true = [0] * 50 + [1] * (FEWEST_FOR_MEAN_PRECISION - short)
    overall = found(true, np.random.default_rng(0).random(len(true))).overall
    assert ("average_precision_macro" in overall) == (not short)


def test_weights_a_lone_confidence_and_plain_labels_get_none():
    for evidence in (
        from_scores([0, 1], None, [0.1, 0.9], weights=[1, 2]).evidence,
        from_scores([0, 1, 2], [0, 1, 1], [0.9, 0.9, 0.9]).evidence,
        Evidence(Confusion.from_labels([0], [0])),
    ):
        assert score_intervals(evidence, OPTIONS, 0.95) == ({}, {}, "")


def test_the_trapezoids_interval_keeps_the_end_that_lies_towards_average_precision():
    # The positives rank 2nd, 4th, 6th and 8th, so each step's precision is ½. Just before the
    # steps it is 0, ⅓, ⅖ and 3/7.
    gap = ((0 + 1 / 3 + 2 / 5 + 3 / 7) / 4 - 1 / 2) / 2
    overall = found([0, 1] * 4, np.linspace(0.9, 0.2, 8)).overall
    low, high = overall["average_precision"]
    assert overall["pr_auc_trapezoid"] == pytest.approx((low + gap, high))
