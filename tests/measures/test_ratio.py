from fractions import Fraction

import numpy as np
import pytest

from mlpaudit.measures.ratio import Ratio


@pytest.mark.parametrize(("top", "root"), [(4, Fraction(2, 3)), (-4, Fraction(-2, 3)), (0, 0)])
def test_a_rational_root_is_exact_and_has_the_sign_of_the_top(top, root):
    value, defined = Ratio(top, 9, root=True).divide(exact=True)
    assert (value.item(), defined) == (root, True)


def test_each_kind_of_arithmetic_takes_any_numbers():
    value, _ = Ratio([Fraction(1, 2)], [2]).divide(exact=False)
    assert (value.dtype, value[0]) == (float, 0.25)
    value, _ = Ratio([2**63 + 1, -1], [np.int8(1), 1]).divide(exact=True)
    assert value[0] == 2**63 + 1
