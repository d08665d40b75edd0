import numpy as np
import pytest

import mlpaudit
from mlpaudit.statistics.rows_needed import rows_needed


def answers(right, rows):
    true = np.arange(rows) % 2
    return true, np.where(np.arange(rows) < right, true, 1 - true)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_textbook_size(sign):
    # A gap of one standard error needs (1.96 + 0.84)² = 7.85 times the rows.
    interval = sign * 0.01 - 0.0196, sign * 0.01 + 0.0196
    assert rows_needed(1000, sign * 0.01, 0, interval, 0.95) == 7900


@pytest.mark.parametrize("gap", [0, 0.002])
def test_a_gap_near_zero_gets_no_number(gap):
    assert rows_needed(1000, gap, 0, (gap - 0.0196, gap + 0.0196), 0.95) is None


def test_a_gate_that_only_lacks_rows():
    # (1.96·√(0.9·0.1) + 0.84·√(0.95·0.05))² / 0.05² = 238
    [gate] = mlpaudit.audit(*answers(95, 100), require="lower(accuracy)>=0.9").gates
    assert gate.rows_needed == pytest.approx(238, rel=0.2)
    assert f"about {gate.rows_needed} rows would pass 4 times in 5" in gate.message


@pytest.mark.parametrize("gate", ["lower(accuracy)>=0.96", "lower(accuracy)>=0.8", "accuracy>0.96"])
def test_a_gate_that_more_rows_would_not_change(gate):
    [found] = mlpaudit.audit(*answers(95, 100), require=gate).gates
    assert found.rows_needed is None
    assert "rows" not in found.message


def test_a_value_on_the_limit_is_said_to_be_out_of_reach():
    [gate] = mlpaudit.audit(*answers(95, 100), require="lower(accuracy)>=0.95").gates
    assert gate.rows_needed is None
    assert "over 10,000 rows" in gate.message


def test_under_a_hundred_rows_are_not_rounded_to_tens():
    # 7.85 × 8 = 62.8
    assert rows_needed(8, 0.01, 0, (0.01 - 0.0196, 0.01 + 0.0196), 0.95) == 63


@pytest.mark.parametrize(("rate", "needed"), [(1, 1400), (0.2, None)])
def test_the_rate_at_which_the_interval_shrinks_is_measured(rate, needed):
    # The gap must cover (1.96 + 0.84) × 0.005 = 0.0140, which is 1.387 times its size.
    def enlarged(times):
        return 0.0101 - 0.0098 / times**rate, 0.0101 + 0.0098 / times**rate

    assert rows_needed(1000, 0.0101, 0, enlarged(1), 0.95, enlarged) == needed
