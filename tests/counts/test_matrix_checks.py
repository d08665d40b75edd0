import numpy as np
import pytest

from mlpaudit import InputError
from mlpaudit.counts.arrays import LARGEST_COUNT
from mlpaudit.counts.matrix_checks import checked_matrix, widened


def test_a_masked_cell_is_not_read_as_the_number_beneath():
    with pytest.raises(InputError, match="other than numbers"):
        checked_matrix(np.ma.array([[1, 2], [3, 4]], mask=[[0, 1], [0, 0]]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "matrix", [[[float("nan")]], np.array([[np.inf]], np.float32), [[LARGEST_COUNT]]]
)
def test_a_count_out_of_range_is_refused_without_a_warning(matrix):
    with pytest.raises(InputError, match="row 1, column 1"):
        checked_matrix(matrix)


@pytest.mark.parametrize(
    ("counts", "dtype"), [([2**61], np.int64), ([2**61] * 2, object), ([2**62] * 2, object)]
)
def test_counts_become_python_integers_before_their_sum_can_wrap(counts, dtype):
    assert widened(np.array(counts)).dtype == dtype
