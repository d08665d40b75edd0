"""Arithmetic as data: a worked example's `working`, or a formula in tp, fp, fn and tn.

Text is parsed into a tree, which is never run as code. `folded` walks it with a table of
operations, and so gives its value, its power or its linear form.
"""

import ast
import operator
import re
from collections.abc import Callable, Collection, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from functools import reduce
from typing import Any, TypeVar

import numpy as np

from mlpaudit.measures.ratio import Ratio
from mlpaudit.words import joined, quoted

LONGEST_TEXT = 500
LARGEST_NUMBER = 10**12
HIGHEST_POWER = 24
"""The most counts and numbers that one term may multiply or divide, so that floats hold it."""

T = TypeVar("T")
Operations = Mapping[str, Callable[..., Any]]
"""A function for each sign and function name, `negative`, and `number` for a literal."""

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_TYPESET = str.maketrans(
    {"^": "**", "²": "**2", "×": "*", "·": "*", "÷": "/", "−": "-", "√": "sqrt", "#": "$"}
)
_DIGITS = Context(prec=60)
_CANCELLED = 1e-4
_as_fractions = np.frompyfunc(Fraction, 1, 1)


class NotArithmeticError(ValueError):
    """The message says what is wrong with the text, and what is allowed."""


def parsed(text: str, names: Collection[str] = ()) -> ast.expr:
    """The tree of some arithmetic on these names, if it is within the limits."""
    plain = " ".join(text.lower().translate(_TYPESET).split())
    if len(text) > LONGEST_TEXT:
        raise NotArithmeticError(
            f"it has {len(text):,} characters, and the limit is {LONGEST_TEXT}"
        )
    try:
        # Python would warn of these, and `2fp` is likelier to be a product without its sign.
        if re.search(r"""['"]|[0-9.](?!e[-+]?[0-9])[a-z]""", plain):
            raise SyntaxError
        tree = ast.parse(plain, mode="eval").body
        power = folded(tree, _POWERS, dict.fromkeys(names, 1))
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise NotArithmeticError(
            f"{quoted(text)} is not arithmetic. Pair the brackets, and write * for each product"
        ) from error
    if power > HIGHEST_POWER:
        raise NotArithmeticError(
            f"a term reaches the power {power:,}, counting each factor, and the limit is "
            f"{HIGHEST_POWER}"
        )
    return tree


def folded(node: ast.expr, operations: Operations, names: Mapping[str, T]) -> T:
    """The result of applying the operations from the leaves up."""
    parts: list[ast.expr]
    literals: list[object] = []
    match node:
        case ast.Name(name) if name in names:
            return names[name]
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            if number and not 1 / LARGEST_NUMBER <= number <= LARGEST_NUMBER:
                raise NotArithmeticError("a number must be 0, or from 1e-12 to 1e12")
            key, parts, literals = "number", [], [Fraction(repr(number))]
        case ast.BinOp(base, ast.Pow(), ast.Constant(int() as exponent)):
            key, parts, literals = "^", [base], [exponent]
        case ast.BinOp(_, ast.Pow(), exponent_node):
            raise NotArithmeticError(
                f"the power {quoted(ast.unparse(exponent_node))} is not a plain whole number. "
                "Write a root as sqrt(…), and a negative power as a division"
            )
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            key, parts = _SIGNS[type(sign)], [left, right]
        case ast.UnaryOp(ast.USub(), operand):
            key, parts = "negative", [operand]
        case ast.Call(ast.Name("sqrt" | "ln" | "abs" as key), [_] as parts, []):
            pass
        case ast.Call(ast.Name("min" | "max" as key), [_, _, *_] as parts, []):
            pass
        case _:
            allowed = joined([*names, "numbers", "+ - * / ^", "sqrt", "ln", "abs", "min", "max"])
            raise NotArithmeticError(
                f"{quoted(ast.unparse(node))} is not arithmetic. Use {allowed}"
            )
    values = []
    for part in parts:  # a loop, as a comprehension would double the depth of the recursion
        values.append(folded(part, operations, names))
    result: T = operations[key](*values, *literals)
    return result


_POWERS: Operations = {
    **dict.fromkeys(["+", "-", "negative", "sqrt", "ln", "abs", "min", "max"], lambda *x: max(x)),
    "*": operator.add,
    "/": operator.add,
    "^": lambda power, exponent: power * max(exponent, 1),
    "number": lambda _: 1,
}


def evaluated(tree: ast.expr, names: Mapping[str, Any], *, exact: bool) -> Ratio:
    """The value, element by element, as a ratio whose bottom is 1, or 0 where it is undefined.

    It is undefined after a division by 0, or a root or logarithm out of its domain. The top is then
    0, or 1 if what came first was x/0, which is infinite. Floats that cancel are redone exactly.
    """
    calculation = _Calculation(exact)
    value = folded(tree, calculation.operations, names)
    shape = np.broadcast_shapes(*(counts.shape for counts in names.values()))
    defined = np.full(shape, calculation.defined, dtype=int)
    top = np.where(defined, value, np.asarray(calculation.infinite, dtype=int))
    if (cancelled := np.broadcast_to(calculation.cancelled, shape)).any():
        some = {name: _as_fractions(counts[cancelled]) for name, counts in names.items()}
        top[cancelled], defined[cancelled], _ = evaluated(tree, some, exact=True)
    return Ratio(top, defined)


def worked_out(working: str) -> Fraction | None:
    """The exact value of arithmetic on numbers alone, or None where it is undefined."""
    value, defined = evaluated(parsed(working), {}, exact=True).divide(exact=True)
    return Fraction(value.item()) if defined else None


class _Calculation:
    """Operations on arrays of floats or of exact numbers, which note what is undefined."""

    def __init__(self, exact: bool) -> None:
        self.exact = exact
        self.defined: Any = np.True_
        self.infinite: Any = np.False_
        self.cancelled: Any = np.False_
        """Where a subtraction lost so many digits that floats cannot be trusted."""

    @property
    def operations(self) -> Operations:
        return {
            "number": Fraction if self.exact else float,
            "+": self._sum,
            "-": lambda x, y: self._sum(x, -y),
            "*": operator.mul,
            "/": self._quotient,
            "^": operator.pow,
            "negative": operator.neg,
            "sqrt": lambda x: self._within(x >= 0, x, np.sqrt, _DIGITS.sqrt),
            "ln": lambda x: self._within(x > 0, x, np.log, _DIGITS.ln),
            "abs": abs,
            "min": lambda *values: reduce(np.minimum, values),
            "max": lambda *values: reduce(np.maximum, values),
        }

    def _sum(self, x: Any, y: Any) -> Any:
        total = x + y
        if not self.exact:
            self.cancelled = self.cancelled | ((total != 0) & (abs(total) < _CANCELLED * abs(x)))
        return total

    def _quotient(self, x: Any, y: Any) -> Any:
        value, defined = Ratio(x, y).divide(exact=self.exact)
        self.infinite = self.infinite | (self.defined & ~defined & (x != 0))
        self.defined = self.defined & defined
        return value[()]

    def _within(
        self, domain: Any, x: Any, of_floats: np.ufunc, of_decimal: Callable[[Decimal], Decimal]
    ) -> Any:
        self.defined = self.defined & domain
        x = np.where(domain, x, 1)
        return np.frompyfunc(_in_decimals(of_decimal), 1, 1)(x) if self.exact else of_floats(x)


def _in_decimals(function: Callable[[Decimal], Decimal]) -> Callable[[Fraction], Fraction]:
    """Adapt a Decimal function, such as a root, to fractions. It works to 60 digits."""

    def applied(x: Fraction) -> Fraction:
        result = Fraction(function(_DIGITS.divide(x.numerator, x.denominator)))
        simple = result.limit_denominator(10**15)  # so that the root of 1/9 is exactly 1/3
        return simple if abs(simple - result) < Fraction(1, 10**50) else result

    return applied
