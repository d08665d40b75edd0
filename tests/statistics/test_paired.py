from dataclasses import replace

import numpy as np
import pytest

from mlpaudit.counts.confusion import Confusion
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry
from mlpaudit.statistics import dirichlet
from mlpaudit.statistics.paired import Joint, paired_intervals

NAMES = ("accuracy", "recall_macro", "fscore_macro", "mcc", "fnr_macro", "recall")


def joint(cells):
    true, a, b, amounts = np.array(cells).T
    return Joint(("0", "1", "2"), true, np.array([a, b]), amounts).merged()


def ends(cells):
    measures = [registry()[name] for name in NAMES]
    return paired_intervals(measures, joint(cells), Options(positive="1"), 0.95, 0)[0, 1]


@pytest.fixture(params=["drawn", "analytic"])
def _either_way(request, monkeypatch):
    if request.param == "analytic":
        monkeypatch.setattr(dirichlet, "MOST_CLASSES_DRAWN", 0)


def test_cells_merge_and_give_each_models_matrix():
    both = joint([(0, 0, -1, 2), (1, 0, 1, 3), (0, 0, -1, 5)])
    assert list(both.confusions[0].cells()) == [("0", "0", 7), ("1", "0", 3)]
    assert list(both.confusions[1].cells()) == [("0", None, 7), ("1", "1", 3)]


@pytest.mark.usefixtures("_either_way")
def test_large_samples_give_the_normal_interval_of_paired_rows():
    agreed = [(k, k, k, 6000) for k in range(3)] + [
        (k, (k + 1) % 3, (k + 1) % 3, 3000) for k in range(3)
    ]
    found = ends([*agreed, (0, 0, 1, 1000), (1, 2, 1, 1000), (2, 0, 2, 1000)])
    gap = (2000 - 1000) / 30_000
    reach = 1.96 * np.sqrt((3000 / 30_000 - gap**2) / 30_000)
    assert found["accuracy"] == pytest.approx((gap - reach, gap + reach), abs=reach / 8)
    reach = 1.96 * np.sqrt(3 * 0.1 * 0.9 / 10_000) / 3
    assert found["recall_macro"] == pytest.approx((gap - reach, gap + reach), abs=reach / 8)
    assert found["fnr_macro"] == pytest.approx((-gap - reach, -gap + reach), abs=reach / 8)
    reach = 1.96 * np.sqrt(0.1 * 0.9 / 10_000)
    assert found["recall"] == pytest.approx((0.1 - reach, 0.1 + reach), abs=reach / 8)


@pytest.mark.usefixtures("_either_way")
def test_models_that_agree_on_few_rows_could_still_differ():
    for low, high in ends([(k, k, k, 10) for k in range(3)]).values():
        assert low < -0.05
        assert high > 0.05


@pytest.mark.usefixtures("_either_way")
def test_an_undefined_class_spans_both_ranges():
    low, high = ends([(0, 0, 0, 9000), (1, 1, 1, 9000), (1, 2, 2, 1000)])["recall_macro"]
    assert (low, high) == pytest.approx((-1 / 3, 1 / 3), abs=0.002)


@pytest.mark.parametrize("most_cells", [100, 1], ids=["all at once", "pair by pair"])
def test_each_pair_of_three_models_has_its_own_difference(monkeypatch, most_cells):
    # With two classes of equal size, kappa is the sum of the recalls less 1.
    monkeypatch.setattr(dirichlet, "MOST_SHARED_CELLS", most_cells)
    cells = [(0, 0, 0, 0, 10_000), (1, 1, 1, 1, 7000), (1, 0, 1, 1, 1000), (1, 0, 0, 1, 2000)]
    true, *answers, amounts = np.array(cells).T
    three = Joint(("0", "1"), true, np.array(answers), amounts).merged()
    measures = [registry()[name] for name in ("recall", "kappa_linear")]
    found = paired_intervals(measures, three, Options(positive="1"), 0.95, 0, [(0, 2), (1, 2)])
    for pair, gap in {(0, 2): 0.3, (1, 2): 0.2}.items():
        reach = 1.96 * np.sqrt(gap * (1 - gap) / 10_000)
        for ends in (found[pair]["recall"], found[pair]["kappa_linear"]):
            assert ends == pytest.approx((gap - reach, gap + reach), abs=reach / 6)


def test_merging_drops_only_the_cells_without_rows():
    both = joint([(0, 0, 0, 1), (1, 0, 1, 0), (2, 2, 2, 4)])
    assert list(both.confusions[0].cells()) == [("0", "0", 1), ("2", "2", 4)]


def test_a_declared_class_without_rows_spans_both_ranges():
    declared = Confusion.from_labels([0], [0], labels=[0, 1, 2]).declared
    both = replace(joint([(0, 0, 0, 9000), (1, 1, 1, 9000)]), declared=declared)
    found = paired_intervals([registry()["recall_macro"]], both, Options(), 0.95, 0)[0, 1]
    assert found["recall_macro"] == pytest.approx((-1 / 3, 1 / 3), abs=0.002)
