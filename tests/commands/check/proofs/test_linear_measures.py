from fractions import Fraction

import pytest

from mlpaudit.commands.check.proofs.linear_measures import rate_form
from mlpaudit.commands.check.search.scenarios import meanings
from tests.commands.check.oracle import claim


@pytest.mark.parametrize(("classes", "slope"), [(2, -2), (3, Fraction(-3, 2))])
def test_a_micro_average_of_both_rates_is_linear_in_the_errors(classes, slope):
    # Pooled over m classes, recall is 1 − errors and the FPR is errors / (m − 1).
    [[term]] = meanings(claim({"informedness_micro": "0.5"}, classes=classes))
    assert rate_form(term, classes) == (1, (0,) * classes, (0,) * classes, slope)
