from math import comb

import numpy as np
import pytest

from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.multilabel import LabelSets
from mlpaudit.statistics.slices import slice_p_values


def part(errors, rows):
    return Evidence(Confusion.from_matrix([[rows - errors, errors], [0, 0]]))


def test_fishers_test_times_the_number_of_slices():
    worst, *others = slice_p_values([part(4, 4), part(0, 8), part(0, 8)])
    assert worst == pytest.approx(3 / comb(20, 4))
    assert others == [1, 1]


def test_a_single_slice_has_nothing_to_be_worse_than():
    assert slice_p_values([part(3, 4)]) == [1]


def test_noise_in_small_slices_is_seldom_flagged():
    generator = np.random.default_rng(0)
    sizes = [400, *[5] * 10, *[30] * 10]
    columns = (map(part, generator.binomial(sizes, 0.2), sizes) for _ in range(100))
    assert sum(min(slice_p_values(list(column))) <= 0.05 for column in columns) <= 5


def test_multilabel_rows_are_errors_unless_all_right():
    bad, good = (
        Evidence(LabelSets.from_rows([["a", "b"]] * 3, [p] * 3)) for p in (["a"], ["a", "b"])
    )
    assert slice_p_values([bad, good]) == pytest.approx([2 / comb(6, 3), 1])


def test_weighted_rows_are_not_tested():
    weighted = Evidence(Confusion.from_labels([0, 1], [0, 0], weights=[1, 2]))
    assert slice_p_values([weighted, weighted]) == [None, None]
