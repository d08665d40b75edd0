import numpy as np
import pytest

from mlpaudit.statistics.clustering import clustering


def test_wholly_alike_groups_have_their_size_as_design_effect():
    group = np.repeat(np.arange(20), 5)
    effect, p_value = clustering(group % 2 == 0, group, 0 * group)
    assert effect == pytest.approx(5)
    assert p_value < 1e-6


def test_a_group_is_not_blamed_for_holding_a_hard_class():
    group = np.repeat(np.arange(20), 10)
    hard = group % 2
    wrong = (hard == 1) & (np.arange(200) % 10 < 6)
    assert clustering(wrong, group, hard) == (1, 1)
    assert clustering(wrong, group, 0 * hard).p_value < 1e-4


@pytest.mark.parametrize(("groups", "size", "chance"), [(5, 60, 0.3), (100, 3, 0.02)])
def test_independent_rows_pass_at_the_stated_level(groups, size, chance):
    group, random = np.repeat(np.arange(groups), size), np.random.default_rng(0)
    found = [clustering(random.random(300) < chance, group, 0 * group) for _ in range(1000)]
    assert np.mean([x.p_value <= 0.02 for x in found]) < 0.04
