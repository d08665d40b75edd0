import math
from fractions import Fraction

import pytest

from mlpaudit.measures.arithmetic import NotArithmeticError, worked_out
from mlpaudit.measures.examples import agrees


@pytest.mark.parametrize(
    ("working", "value"),
    [
        ("(5/7 + 3/4 + 4/5) / 3", Fraction(317, 420)),
        ("2*3^2 - -1", 19),
        ("0.1 + 0.2", Fraction(3, 10)),
        ("sqrt(1/9)", Fraction(1, 3)),
        ("abs(1 - 3) + min(1, 2) + max(1, 2)", 5),
        ("1/2 + 0/0", None),
    ],
)
def test_arithmetic_is_exact(working, value):
    assert worked_out(working) == value


def test_roots_and_logarithms_are_far_finer_than_the_printed_places():
    assert abs(worked_out("sqrt(2)^2") - 2) < Fraction(1, 10**50)
    assert float(worked_out("-ln(0.5)")) == math.log(2)


@pytest.mark.parametrize("working", ["x", "exp(1)", "'1'", "(1).real", "1 // 2"])
def test_only_arithmetic_is_evaluated(working):
    with pytest.raises(ValueError, match="not arithmetic"):
        worked_out(working)


def test_a_fraction_must_be_met_exactly_and_a_decimal_to_its_places():
    near = Fraction(1, 3) + Fraction(1, 10**20)
    assert not agrees("1/3", near)
    assert agrees("0.333333333333", near)
    assert not agrees("0.333333333343", near)
    assert agrees("1/3", 1 / 3)
    assert agrees("undefined", None)
    assert not agrees("undefined", 0.0)
    assert not agrees("0", None)


@pytest.mark.parametrize(
    ("working", "message"),
    [
        ("1+" * 250 + "1", "501 characters, and the limit is 500"),
        ("2^25", "power 25, counting each factor, and the limit is 24"),
        ("((2^3)^3)^3", "power 27"),
        ("2^0.5", "Write a root as sqrt"),
        ("2^-1", "a negative power as a division"),
        ("1e13", "from 1e-12 to 1e12"),
        ("(" * 240 + "1" + ")" * 240, "not arithmetic"),
        ("1 # + 2", "not arithmetic"),
        ("", "not arithmetic"),
        ("1\0", "not arithmetic"),
    ],
)
def test_limits(working, message):
    with pytest.raises(NotArithmeticError, match=message):
        worked_out(working)


def test_the_deepest_text_within_the_limits_is_evaluated():
    assert worked_out("-" * 499 + "1") == -1
