import msgspec
import numpy as np
import pytest

from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.options import Options
from mlpaudit.read.scores.from_columns import from_scores
from mlpaudit.statistics.curves import (
    MOST_BINS,
    MOST_CLASSES_PLOTTED,
    MOST_POINTS,
    curves,
    shortest_threshold,
    thinned,
)

pytestmark = pytest.mark.filterwarnings("error")

TRUE, SCORES = [0, 0, 0, 0, 1, 1], [0.1, 0.2, 0.4, 0.7, 0.4, 0.9]


def drawn(true=TRUE, pred=None, scores=SCORES, options=None, **reading):
    return curves(from_scores(true, pred, scores, **reading).evidence, options or Options())


def points(line):
    return list(zip(line.x, line.y, strict=True))


def test_a_tie_is_a_slope_in_roc_and_precision_goes_in_steps():
    (only,) = drawn().classes
    assert (only.label, only.prevalence) == ("1", 1 / 3)
    assert points(only.roc) == [(0, 0), (0, 0.5), (0.25, 0.5), (0.5, 1), (1, 1)]
    assert points(only.precision_recall) == [(0, 1), (0.5, 1), (0.5, 0.5), (1, 0.5)]
    assert (only.roc_auc, only.average_precision) == ((4 + 2.5) / 8, (1 + 2 / 4) / 2)


def test_reliability_has_the_bins_that_hold_rows():
    reliability = drawn(options=Options(bins=4), weights=[1, 1, 3, 0, 1, 2]).reliability
    table = np.array([msgspec.structs.astuple(one)[:5] for one in reliability.bins])
    expected = [[0, 0.25, 2 / 8, 0.15, 0], [0.25, 0.5, 4 / 8, 0.4, 1 / 4], [0.75, 1, 2 / 8, 0.9, 1]]
    assert table == pytest.approx(np.array(expected))
    assert (reliability.label, reliability.ece) == ("1", pytest.approx((0.3 + 0.6 + 0.2) / 8))


def test_of_two_columns_only_a_positive_class_is_singled_out():
    both = np.column_stack([1 - np.array(SCORES), SCORES])
    assert [c.label for c in drawn(scores=both).classes] == ["1", "0"]
    assert [c.label for c in drawn(scores=both, options=Options(positive="0")).classes] == ["0"]


def test_each_form_of_scores_gets_what_it_can_show():
    top = drawn([0, 1, 2], [0, 1, 1], [0.9, 0.8, 0.7])
    assert (top.classes, top.reliability.label) == ((), None)
    margins = drawn([0, 1], None, [[2, -1, 0], [0, 3, 0]])
    assert ([c.label for c in margins.classes], margins.reliability) == (["0", "1"], None)
    assert drawn([1, 1], None, [-1, 3], threshold=0) is None
    assert drawn(weights=[0] * 6) is None
    assert curves(Evidence(Confusion.from_labels([0], [0])), Options()) is None


def test_any_input_gives_a_bounded_drawing_of_the_worst_classes():
    random = np.random.default_rng(0)
    true, logits = np.arange(6000) % 30, random.normal(size=(6000, 30))
    logits[np.arange(6000), true] += np.where(true >= 30 - MOST_CLASSES_PLOTTED, 1, 4)
    found = drawn(true, None, logits, Options(bins=10_000), logits=True)
    assert {int(c.label) for c in found.classes} == set(range(30 - MOST_CLASSES_PLOTTED, 30))
    assert found.classes_not_shown == 30 - MOST_CLASSES_PLOTTED
    assert len(found.reliability.bins) <= MOST_BINS
    for c in found.classes:
        assert max(len(c.roc.x), len(c.precision_recall.x)) <= MOST_POINTS
        assert np.trapezoid(c.roc.y, c.roc.x) == pytest.approx(c.roc_auc, abs=0.005)
        area = np.trapezoid(c.precision_recall.y, c.precision_recall.x)
        assert area == pytest.approx(c.average_precision, abs=0.005)


def test_thinning_keeps_a_lone_spike():
    x, y = np.linspace(0, 1, 1001), np.zeros(1001)
    y[300] = 1
    assert points(thinned(x, y, x)) == [(0, 0), (0.299, 0), (0.3, 1), (0.301, 0), (1, 0)]


def test_the_points_carry_their_thresholds():
    (only,) = drawn().classes
    assert only.roc.thresholds == (None, 0.9, None, 0.4, None)
    assert only.precision_recall.thresholds == (None, 0.9, None, 0.4)


@pytest.mark.parametrize("positive", ["0", "1"])
def test_each_threshold_of_a_long_curve_gives_its_point(positive):
    generator = np.random.default_rng(0)
    true = generator.integers(0, 2, 5000)
    scores = (generator.binomial(600, 0.3 + 0.04 * true) / 1024).astype(float)
    (only,) = drawn(true, None, scores, Options(positive=positive)).classes
    own = scores if positive == "1" else 1 - scores
    marked = [x for x in zip(only.roc.x, only.roc.y, only.roc.thresholds, strict=True) if x[2]]
    assert len(marked) >= 5
    for alarms, recall, threshold in marked:
        flagged = own >= threshold
        assert recall == pytest.approx(flagged[true == int(positive)].mean(), abs=5.1e-4)
        assert alarms == pytest.approx(flagged[true != int(positive)].mean(), abs=5.1e-4)


def test_a_bin_has_its_rows_and_an_interval_unless_they_are_weighted():
    def only_bin(**options):
        evidence = from_scores([1] * 50 + [0] * 50, None, [0.55] * 100, **options).evidence
        return curves(evidence, Options(), 0.95).reliability.bins[0]

    assert only_bin().rows == 100
    assert only_bin().interval == pytest.approx(
        (0.4038, 0.5962), abs=1e-4
    )  # ½ ± z / (2√(100 + z²))
    assert only_bin(weights=[2] * 100).interval is None


@pytest.mark.parametrize(
    ("below", "shown"), [(0.1, "0.456"), (0.456, "0.4567"), (0.4567, "0.45678"), (0.9, "0.456")]
)
def test_a_threshold_has_just_the_digits_that_flag_the_same_rows(below, shown):
    assert shortest_threshold(0.456789, np.array([below, 0.456789])) == shown
