"""Evaluate a worked example's arithmetic, such as `2 / (2 + 1)`, without the measures' code."""

import ast
import operator
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction

PRINTED_PRECISION = Fraction(1, 10**12)
"""The spec writes irrational values to 12 decimal places."""

_DIGITS = Context(prec=60)


def worked_out(working: str) -> Fraction | None:
    """The value of `+ - * / ^` and a few functions, or None where it divides by zero."""
    text = working.replace("^", "**")
    try:
        return _value(ast.parse(text, mode="eval").body)
    except ZeroDivisionError:
        return None


def stated(value: str) -> Fraction | None:
    """An example's `value` as a number, or None where it is "undefined"."""
    return None if value == "undefined" else Fraction(value)


def agrees(value: str, found: Fraction | float | None) -> bool:
    """Whether a result equals an example's `value`: exactly, or to 12 places if one is rounded."""
    expected = stated(value)
    if expected is None or found is None:
        return expected is found
    rounded = "." in value or isinstance(found, float)
    return abs(expected - Fraction(found)) <= (PRINTED_PRECISION if rounded else 0)


def _in_decimals(function: Callable[[Decimal], Decimal]) -> Callable[[Fraction], Fraction]:
    """Adapt a Decimal function, such as a root, to fractions. It works to 60 digits."""

    def applied(x: Fraction) -> Fraction:
        result = Fraction(function(_DIGITS.divide(x.numerator, x.denominator)))
        simple = result.limit_denominator(10**15)  # so that the root of 1/9 is exactly 1/3
        return simple if abs(simple - result) < Fraction(1, 10**50) else result

    return applied


_OPERATORS: dict[type, Callable[..., Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
}
_FUNCTIONS: dict[str, Callable[..., Fraction]] = {
    "sqrt": _in_decimals(_DIGITS.sqrt),
    "ln": _in_decimals(_DIGITS.ln),
    "log": _in_decimals(_DIGITS.ln),
    "abs": abs,
    "min": min,
    "max": max,
}


def _value(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(int() | float() as number):
            return Fraction(repr(number))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left), _value(right))
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(operand))
        case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*map(_value, arguments))
    raise ValueError(f"{ast.unparse(node)!r} is not arithmetic")
