from math import comb
from statistics import NormalDist

import numpy as np
import pytest

from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.groups import Grouping
from mlpaudit.counts.multilabel import LabelSets
from mlpaudit.statistics.slices import slice_gaps

pytestmark = pytest.mark.filterwarnings("error")


def gaps_of(*matrices, positive="1"):
    parts = [Confusion.from_matrix(matrix) for matrix in matrices]
    gaps, tests = slice_gaps(Evidence(sum(parts)), list(map(Evidence, parts)), positive)
    return [{(gap.family, gap.label): gap for gap in own} for own in gaps], tests


def test_a_class_s_misses_get_fishers_test():
    (worst, other), tests = gaps_of([[9, 0], [4, 0]], [[5, 0], [0, 16]])
    assert worst["recall", "1"][2:] == (4, 4, 0, pytest.approx(1 / comb(20, 4)))
    assert other == {}
    assert tests == 4  # accuracy and recall in each slice: there is no false alarm to test


def test_a_single_slice_has_nothing_to_be_worse_than():
    assert gaps_of([[3, 4], [1, 2]]) == ([{}], 0)


def test_a_slice_full_of_a_hard_class_has_no_gap():
    """Each class has the same rates in both, yet accuracy is 54% in one and 86% in the other."""
    gaps, _ = gaps_of([[90, 10], [450, 450]], [[810, 90], [50, 50]])
    assert all(gap.p_value > 0.5 and gap.excess < 1e-12 for own in gaps for gap in own.values())


def test_false_alarms_are_compared_within_each_true_class():
    """Only class 1 is taken for 2, half of the time, and the first slice has more of class 1."""
    first, second = (
        [[100, 0, 0], [0, 400, 400], [0, 0, 50]],
        [[800, 0, 0], [0, 50, 50], [0, 0, 50]],
    )
    assert gaps_of(first, second)[0] == [{}, {}]
    first[1] = [0, 200, 600]
    gap = gaps_of(first, second)[0][0]["fpr", "2"]
    assert (gap.errors, gap.rows, gap.elsewhere) == (600, 900, pytest.approx(400 / 900))


def test_false_alarms_are_not_held_against_rows_that_never_find_the_class():
    finds, blind = [[760, 40], [40, 160]], [[960, 0], [40, 0]]
    assert [set(own) for own in gaps_of(finds, blind)[0]] == [
        set(),
        {("recall", "1"), ("accuracy", None)},
    ]
    as_good = [[960, 0], [8, 32]]
    assert ("fpr", "1") in gaps_of(finds, as_good)[0][0]


def test_multilabel_rows_are_tested_as_a_whole_and_on_each_label():
    true, pred = [["a", "b"]] * 6, [["a"]] * 3 + [["a", "b"]] * 3
    whole, bad, good = (
        Evidence(LabelSets.from_rows(true[rows], pred[rows])) for rows in np.s_[:, :3, 3:]
    )
    (found, none), tests = slice_gaps(whole, [bad, good], None)
    assert [gap[:2] for gap in found] == [("accuracy", None), ("recall", "b")]
    assert [gap.p_value for gap in found] == pytest.approx([1 / comb(6, 3)] * 2)
    assert (none, tests) == ([], 4)


def grouped_p_value(bad_groups, size):
    """40 groups, half in each slice. In the first slice, some groups are wholly wrong."""
    group = np.repeat(np.arange(40), size)
    true, labels = np.zeros_like(group), ("0", "1")
    pred = (group < bad_groups).astype(int)
    groups = Grouping.of_rows("patient", group, true, pred)
    whole, *parts = (
        Evidence.of_rows(labels, true[rows], pred[rows], None, groups.take(rows))
        for rows in (group >= 0, group < 20, group >= 20)
    )
    return slice_gaps(whole, parts, "1")[0][0][0].p_value


@pytest.mark.parametrize("size", [10, 100])
def test_a_group_of_equal_rows_counts_as_one_row(size):
    """With 4 bad groups, the excess is 2 and its variance 40 × 0.1 × 0.9 / 4."""
    assert grouped_p_value(4, size) == pytest.approx(NormalDist().cdf(-2 / 0.9**0.5))
    assert grouped_p_value(15, size) < 1e-5


@pytest.mark.parametrize(
    ("others", "is_excused"),
    [([[960, 0], [40, 0]], True), ([[960, 0], [1, 0]], True), ([[960, 0], [160, 240]], False)],
    ids=["miss all", "miss their only row", "miss under half"],
)
def test_false_alarms_are_excused_only_beside_rows_that_miss_most(others, is_excused):
    gaps, _ = gaps_of([[760, 40], [10, 190]], others)
    assert (("fpr", "1") not in gaps[0]) == is_excused


def test_too_many_false_alarms_are_not_the_price_of_finding():
    # The slice misses 70 points less of the class, but has 40 points more of false alarms.
    assert ("fpr", "1") in gaps_of([[480, 320], [60, 140]], [[960, 0], [40, 0]])[0][0]


def test_with_three_classes_the_price_is_that_of_the_same_class():
    finds, blind = [[760, 0, 40], [0, 99, 0], [0, 40, 160]], [[960, 0, 0], [0, 99, 0], [0, 40, 0]]
    assert ("fpr", "2") not in gaps_of(finds, blind)[0][0]


def test_groups_of_one_row_leave_a_class_s_misses_fishers_test():
    # Of 200 rows of the class, 100 are missed: 70 in the slice, which has half of those rows.
    first, rows = np.arange(400) < 200, np.arange(400) % 200
    true = (rows < 100).astype(int)
    pred = true * (rows >= np.where(first, 70, 30))
    groups = Grouping.of_rows("patient", np.arange(400), true, pred)
    whole, part = (
        Evidence.of_rows(("0", "1"), true[which], pred[which], None, groups.take(which))
        for which in (rows >= 0, first)
    )
    [gaps], _ = slice_gaps(whole, [part], "1")
    [gap] = (gap for gap in gaps if gap.family == "recall")
    ways = sum(comb(100, missed) ** 2 for missed in range(70, 101))
    assert gap.p_value == pytest.approx(ways / comb(200, 100))


def test_misses_are_not_held_against_rows_that_flag_everything():
    careful, eager = [[760, 40], [40, 160]], [[0, 960], [0, 40]]
    assert ("recall", "1") not in gaps_of(careful, eager)[0][0]


def test_a_slice_with_one_row_of_a_class_is_held_to_the_others_rate():
    gap = gaps_of([[9, 0], [1, 0]], [[5, 0], [2, 18]])[0][0]["recall", "1"]
    assert gap[2:] == (1, 1, pytest.approx(2 / 20), pytest.approx(3 / 21))
