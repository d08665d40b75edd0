from fractions import Fraction

import pytest

from mlpaudit.feasibility.methods.identities import IDENTITIES, Span, macro_recall_span
from tests.feasibility import oracle

MATRIX = [[5, 1, 0, 2], [2, 3, 1, 0], [0, 2, 4, 0], [0, 0, 0, 0]]  # 8 of 20 rows are wrong


@pytest.mark.parametrize("name", IDENTITIES)
def test_each_identity_gives_the_share_of_wrong_rows(name):
    def errors(classes, count):
        value = oracle.value(name, oracle.counts_of(MATRIX), "zero", classes)
        return IDENTITIES[name].error(Fraction(value), count)

    assert errors("declared", 4) == pytest.approx(0.4)
    assert (errors("truth", 3) == pytest.approx(0.4)) == IDENTITIES[name].always


def test_macro_recall_depends_on_where_the_errors_fall():
    # 25 errors: all 20 of the smallest class and 5 of 30, or else 25 of 50.
    span = macro_recall_span((50, 30, 20), Span(Fraction(1, 4), Fraction(1, 4)))
    assert span == ((1 + Fraction(25, 30)) / 3, Fraction(5, 6))
