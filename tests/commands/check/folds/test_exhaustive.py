import numpy as np
import pytest

from mlpaudit.commands.check.folds.exhaustive import _picks
from mlpaudit.commands.check.search.budget import Allowance, Deadline


@pytest.mark.parametrize(
    ("folds", "expected"), [("ab", [[0, 1], [1, 0], [1, 1]]), ("aa", [[0, 1], [1, 1]])]
)
def test_only_like_folds_are_spared_the_other_order_of_their_matrices(folds, expected):
    slack = np.array([[-1.0], [1.0]])
    batches = _picks([slack, slack], folds, Allowance(10_000, Deadline(60)))
    assert sorted(np.concatenate(list(batches)).tolist()) == expected
