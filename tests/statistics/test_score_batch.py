import numpy as np
import pytest

from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.measures.averaging import evaluate
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry
from mlpaudit.statistics.score_batch import ScoreBatch

pytestmark = pytest.mark.filterwarnings("error")

TRUE, SCORES = np.array([1, 0, 1, 0, 0]), np.array([0.9, 0.6, 0.6, 0.3, 0.7])
ROWS = Probabilities(("0", "1"), TRUE, (SCORES > 0.5).astype(int), SCORES, "positive", 1)
PARTS = np.array([[1, 1, 1, 1, 1], [0, 1, 1, 1, 0], [0, 0, 0, 1, 1]], dtype=bool)


@pytest.mark.parametrize(
    "batch",
    [
        ScoreBatch.reweighted(ROWS, PARTS * 1.0),
        ScoreBatch.stacked([ROWS.take(rows) for rows in PARTS]),
    ],
    ids=["shared rows", "rows of their own"],
)
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("roc_auc", [(3 + 1.5) / 6, 1.5 / 2, np.nan]),
        ("average_precision", [(1 + 2 / 4) / 2, 1 / 2, np.nan]),
        ("pr_auc_trapezoid", [(1 + (1 / 2 + 2 / 4) / 2) / 2, (1 + 1 / 2) / 2, np.nan]),
        ("brier", [(1 + 36 + 16 + 9 + 49) / 500, (36 + 16 + 9) / 300, (9 + 49) / 200]),
        # The true classes score 0.9, 0.7, 0.6, 0.4 and 0.3, and the others 1 minus that.
        ("roc_auc_micro", [(5 + 4.5 + 3.5 + 2.5 + 1.5) / 25, (3 + 2.5 + 1.5) / 9, 2 / 4]),
    ],
)
def test_each_part_has_the_value_of_its_own_rows(batch, name, expected):
    measure = registry()[name]
    found = evaluate(measure, batch.class_counts(None), Options(), batch)
    values = np.where(found.defined, found.value, np.nan)
    own = values[:, 1] if measure.scope == "class" else values
    assert own == pytest.approx(expected, nan_ok=True)
