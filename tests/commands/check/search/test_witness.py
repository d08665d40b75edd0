from collections import Counter
from itertools import product

import numpy as np
import pytest

from mlpaudit.commands.check.search.witness import (
    are_real,
    counts_of,
    is_alone,
    margins_of,
    matrix_of,
)
from tests.commands.check import oracle


@pytest.mark.parametrize("support", [(3, 4), (3, 0, 2), (2, 3, 2), (2, 1, 1, 2)])
def test_margins_against_every_matrix(support):
    sharing = Counter(map(margins_of, oracle.matrices(support)))
    for margins, times in sharing.items():
        matrix = matrix_of(margins)
        assert margins_of(matrix) == margins
        assert is_alone(matrix) == (times == 1)
    every = product(
        [support],
        product(*(range(size + 1) for size in support)),
        oracle.compositions(sum(support), len(support)),
    )
    batch = np.array(list(every))
    assert {tuple(map(tuple, x)) for x in batch[are_real(batch)].tolist()} == set(sharing)


def test_exact_counts_keep_the_digits_that_a_float_loses():
    counts = counts_of(np.array([[2**53 + 1, 0], [0, 1]]), exact=True)
    assert counts.tp.tolist() == [2**53 + 1, 1]
