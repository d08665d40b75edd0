"""Division that knows 0/0, on floats or exact numbers."""

from fractions import Fraction
from math import isqrt
from typing import Any, NamedTuple

import numpy as np

from mlpaudit.counts.class_counts import Array, Mask

ROOT_TOLERANCE = Fraction(1, 10**40)
"""In exact arithmetic a rational root is exact, and any other is within this of the truth."""


class Ratio(NamedTuple):
    """What a formula returns. It is undefined where `bottom` is 0."""

    top: Any
    bottom: Any
    root: bool = False
    """The value is the ratio's square root, with the sign of `top`."""

    def divide(self, *, exact: bool) -> tuple[Array, Mask]:
        """The values (0 where undefined), and where they are defined."""
        kind = object if exact else float
        top, bottom = np.asarray(self.top, kind), np.asarray(self.bottom, kind)
        if top.shape != bottom.shape:
            top, bottom = np.broadcast_arrays(top, bottom)
        defined = np.asarray(bottom != 0)
        if exact:
            return np.asarray(_divide_exactly(top, bottom, self.root), dtype=object), defined
        if all_true(defined):
            value = top / bottom
        else:
            value = np.divide(top, bottom, out=np.zeros_like(top), where=defined)
        return np.asarray(np.sign(value) * np.sqrt(np.abs(value)) if self.root else value), defined


def all_true(mask: Mask) -> bool:
    """`mask.all()`, in a third of the time for the few values that a mask usually has."""
    return bool(np.count_nonzero(mask) == mask.size)


def _quotient(top: Fraction, bottom: Fraction, root: bool) -> Fraction:
    value = Fraction(top) / Fraction(bottom) if bottom else Fraction(0)
    if not root:
        return value
    scale = ROOT_TOLERANCE.denominator
    size = Fraction(
        isqrt(abs(value.numerator) * value.denominator * scale**2), value.denominator * scale
    )
    return size if value >= 0 else -size


_divide_exactly = np.frompyfunc(_quotient, 3, 1)
