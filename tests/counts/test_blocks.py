import json

import numpy as np
import pytest

import mlpaudit
from mlpaudit.counts import blocks
from mlpaudit.counts.scores import ranking
from mlpaudit.statistics import score_intervals
from tests.support.simulated_scores import calibrated


def test_blocks_cover_every_row_once():
    assert [list(range(5)[part]) for part in blocks.blocks(5, 2)] == [[0, 1], [2, 3], [4]]
    assert len(blocks.blocks(0, 2)) == 1
    assert len(blocks.large_blocks(1001, 2)) == 8


def test_threads_keep_the_order_and_numpy_s_settings():
    with np.errstate(divide="ignore"):
        found = blocks.in_parallel(lambda x: np.float64(1) / x, [0, 2, 4], 10**9)
    assert found == [np.inf, 0.5, 0.25]


def report(true, scores, **options):
    text = mlpaudit.audit(true, scores=scores, **options).to_json()
    return json.loads(text, parse_float=lambda x: pytest.approx(float(x), rel=1e-9)), text


@pytest.mark.parametrize("options", [{}, {"logits": True}, {"weights": np.arange(300) % 4}])
def test_float32_in_small_blocks_gives_the_report_of_float64_in_one(monkeypatch, options):
    true, scores = calibrated(300, [2, 1, 1], 1.5, 0, np.random.default_rng(0))
    scores = scores.round(2).astype(np.float32)
    expected, _ = report(true, scores.astype(float), **options)
    for module, size in (
        (blocks, "CACHED_VALUES"),
        (blocks, "FEWEST_FOR_THREADS"),
        (ranking, "CACHED_VALUES"),
        (ranking, "_SORTED_AT_ONCE"),
        (ranking, "_PLACED_AT_ONCE"),
        (score_intervals, "FEWEST_FOR_THREADS"),
        (score_intervals, "_ROWS_AT_ONCE"),
    ):
        monkeypatch.setattr(module, size, 40)
    assert json.loads(report(true, scores, **options)[1]) == expected
