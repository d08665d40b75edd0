"""A printed figure is an interval, set by its digits and by the ways in which people print."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Literal, NamedTuple

import numpy as np

from mlpaudit.counts.numerals import NUMBER
from mlpaudit.errors import InputError
from mlpaudit.measures.spec import SpecEntry
from mlpaudit.words import decimal, percent, quoted

LONGEST_FIGURE = 64

PLUS_MINUS = r"±|\+/?-|\+/−"
WITH_DECIMALS = r"[0-9]*\.[0-9]+"

_FIGURE = re.compile(rf"(?!.*e[+-]?[0-9]{{3}})({NUMBER.pattern})\s*(%?)")
"""An exponent of three digits is refused: as a fraction, 1e999999999 would fill the memory."""
_WITH_SPREAD = re.compile(
    rf"(?P<figure>[^(\[]+?)\s*[(\[]?\s*(?:{PLUS_MINUS}|\\pm|(?:sd|std|se)\b\s*[=:]?)"
    r"\s*(?P<spread>[^)\]]+?)\s*[)\]]?\s*(?P<sign>%?)"
    rf"|(?P<before>[^(\[]+?)\s*\(\s*(?P<bracketed>{WITH_DECIMALS}\s*%?)\s*\)"
)
_WITH_INTERVAL = re.compile(
    r"(?P<figure>[^(\[]+?)\s*[(\[]\s*(?:(?:[0-9]{2}\s*%\s*)?ci\s*[=:,]?\s*)?"
    rf"(?P<low>{NUMBER.pattern}\s*%?)\s*(?:[,;-]|--|to)\s*(?P<high>{NUMBER.pattern}\s*%?)\s*[)\]]"
)
_FLOAT32_DIGITS, _FLOAT64_DIGITS = 7, 15
_FLOAT32_NOISE = Fraction(1, 2**22)
"""Relative: a few roundings of float32 arithmetic."""
_FLOAT64_NOISE = Fraction(1, 10**14)
_SHORT_OF_NEXT = Fraction(1, 10**13)
_ROUNDED_TWICE = Fraction(11, 20)
"""In units of the last digit: 0.61445 becomes 0.6145, and then 0.615."""
_CLEAR_PADDING = 1_000
"""10³ for three last zeros, in one figure or across several: they seldom come by chance."""


class Printing(NamedTuple):
    """How a value came to be printed as a figure."""

    cut: Literal["rounded", "rounded twice", "truncated"]
    padded_from: str | None = None
    """The short decimal, if zeros or floating-point noise were added to it afterwards."""

    def __str__(self) -> str:
        """`rounded twice`, or `rounded to 0.85 and then padded`."""
        return f"{self.cut} to {self.padded_from} and then padded" if self.padded_from else self.cut


@dataclass(frozen=True)
class Figure:
    """`94%` stands for everything from 0.935 to 0.945. Ends are included, as ties go either way."""

    text: str
    value: Fraction
    step: Fraction
    """One unit of the last printed digit."""
    noise: Fraction = Fraction(0)
    """Floating-point error, allowed for where so many digits are printed that it would show."""
    percent: bool = False
    may_be_truncated: bool = False
    """It also stands for the values that begin with its digits: 0.94 for 0.9499."""
    may_be_rounded_twice: bool = False
    zeros_are_digits: bool = False
    """The figures around it, or the tool that printed it, show that it was not padded."""
    was_padded: bool = False
    """`value` and `step` are those of the short decimal that `text` equals. See `unpadded`."""
    spread: "Figure | None" = None
    """What followed ±, on the same scale. It may be an sd, a standard error or a half-width."""
    interval: "tuple[Figure, Figure] | None" = None
    """The ends of an interval that followed in brackets, on the same scale."""

    @cached_property
    def rounding(self) -> Fraction:
        """How far a value that rounds to the figure can be from it."""
        reach = _ROUNDED_TWICE if self.may_be_rounded_twice else Fraction(1, 2)
        return self.step * reach + self.noise

    @property
    def is_long(self) -> bool:
        """Whether it has so many digits that few matrices give it by chance."""
        return self.rounding < Fraction(1, 10**6)

    @cached_property
    def low(self) -> Fraction:
        return self.value - (self._outwards if self.value < 0 else self.rounding)

    @cached_property
    def high(self) -> Fraction:
        return self.value + (self.rounding if self.value < 0 else self._outwards)

    @property
    def _outwards(self) -> Fraction:
        """How far the figure reaches away from 0. Truncation stops short of the next figure."""
        if not self.may_be_truncated:
            return self.rounding
        return max(self.rounding, self.step - _SHORT_OF_NEXT)

    def or_truncated(self) -> "Figure":
        """Allow truncation, unless the figure is whole: 0 would then hold for any value below 1."""
        return replace(self, may_be_truncated=self.step < 1)

    def unpadded(self) -> "Figure":
        """The short decimal that it equals: 0.85 for `0.850000` or `0.8500000238418579`.

        A share keeps two decimals, and a larger number two digits, or `1.000` would hold for 0.6.
        """
        return self._short_decimal or self

    @cached_property
    def _short_decimal(self) -> "Figure | None":
        size = abs(self.value)
        step = Fraction(1, 100 if size <= 1 else 10 if size < 10 else 1)
        # Taking a score from 1 leaves an error rate with the score's floating-point error.
        noise = self.noise / size if 0 < size < 1 and self.noise > _FLOAT64_NOISE else self.noise
        while 0 < self.step < step and not self.zeros_are_digits:
            short = round(self.value / step) * step
            gap = abs(short - self.value)
            if gap <= (noise if short else 0) and gap + self.rounding <= step / 2:
                return replace(self, value=short, step=step, noise=Fraction(0), was_padded=True)
            step /= 10
        return None

    @property
    def is_clearly_padded(self) -> bool:
        """`0.850000` is. The zero of `0.850` may well be a digit."""
        return self._padding_below(self.unpadded().step) >= _CLEAR_PADDING

    def _padding_below(self, step: Fraction) -> Fraction:
        """10 for one digit that was printed past this step, 100 for two. Noise is no digit."""
        last_digit = max(self.step, self.noise / 4)  # `noise` allows for four roundings
        return max(step / last_digit, Fraction(1)) if self.step else Fraction(1)

    def is_share_of(self, rows: int) -> bool:
        """Whether a whole number of these rows can print as it. 91.3% is no share of 20."""
        return ceil(self.low * rows) <= self.high * rows

    def widest(self) -> "Figure":
        """Every value that it may honestly stand for: padded, rounded twice or truncated."""
        short = self.unpadded()
        wide = replace(short, may_be_rounded_twice=short.step < 1)
        return wide.or_truncated() if short is self or self.is_clearly_padded else wide

    def how_printed(self, value: float | Fraction, slack: float = 0) -> Printing | None:
        """The most usual way for the value to become this figure, or None outside `widest`.

        `slack` is the value's own floating-point error.
        """

        def holds(figure: Figure) -> bool:
            return figure.low - Fraction(slack) <= value <= figure.high + Fraction(slack)

        for figure in (self, self.unpadded()):
            short = figure.as_read if figure.was_padded and figure is not self else None
            if holds(figure):
                return Printing("rounded", short)
            if figure.step < 1 and holds(replace(figure, may_be_rounded_twice=True)):
                return Printing("rounded twice", short)
            if figure.or_truncated().matches(value) and self.widest().matches(value):
                return Printing("truncated", short)
        return None

    @property
    def as_read(self) -> str:
        """`value` to the digits of `step`, on the scale of the text."""
        scale = 100 if self.percent else 1
        places = len(str((self.step * scale).denominator)) - 1
        return f"{float(self.value * scale):.{places}f}{'%' if '%' in self.text else ''}"

    def matches(self, value: float | Fraction) -> bool:
        return self.low <= value <= self.high

    def like(self, value: float | None) -> str:
        """A value written as this figure is, with one digit more if a float is sure of it."""
        step = self.step * 100 if self.percent else self.step
        places = min(len(str(step.denominator)), _FLOAT64_DIGITS - 2 * self.percent)
        return percent(value, places) if self.percent else decimal(value, max(places, 3))

    def for_measure(self, spec: SpecEntry) -> "Figure":
        """A measure that stops at 1 and is printed as `94.0` is a percentage without its sign.

        So is an error of `1.5`, while a score of 1.5 is more likely just out of range.
        """
        size = abs(self.value)
        is_plausible = size > 1 if spec.better == "lower" else size >= 2
        in_range = spec.range[0] <= self.value <= 1
        if self.percent or spec.range[1] != 1 or size > 100 or in_range or not is_plausible:
            return self
        return self.as_percentage()

    def as_percentage(self) -> "Figure":
        """The figure, with its ± or interval, as if each had a percent sign."""
        if self.percent:
            return self
        low, high = self.interval or (None, None)
        return replace(
            self,
            value=self.value / 100,
            step=self.step / 100,
            noise=self.noise / 100,
            percent=True,
            spread=self.spread and self.spread.as_percentage(),
            interval=(low.as_percentage(), high.as_percentage()) if low and high else None,
        )


def without_clear_padding(figures: Sequence[Figure]) -> list[Figure]:
    """Figures that were printed together, as their short decimals where the padding is clear.

    `85.30%` is padded beside `91.20%` and `78.50%`. Beside `91.27%`, only `widest` shortens it.
    """
    shorts = [figure.unpadded() for figure in figures]
    finest = min((short.step for short in shorts if short.step), default=Fraction(0))
    shared = Fraction(1)
    for figure in figures:
        shared = min(shared * figure._padding_below(finest), Fraction(_CLEAR_PADDING))
    is_shared = shared == _CLEAR_PADDING
    return [
        short
        if figure.is_clearly_padded or (is_shared and figure._padding_below(finest) > 1)
        else figure
        for figure, short in zip(figures, shorts, strict=True)
    ]


def parse_with_spread(text: str) -> Figure:
    """A figure alone, or as in `0.82 ± 0.03`, `0.82 (+/- 0.03)` or `0.82 [0.79, 0.85]`.

    A percent sign on the figure also covers what follows. One at the very end covers a figure that
    is above 1, as in `82 ± 3%`.
    """
    tidy = _tidied(text) if len(text) <= 2 * LONGEST_FIGURE else ""
    try:
        if found := _WITH_INTERVAL.fullmatch(tidy):
            figure, low, last = (parse_figure(found[part]) for part in ("figure", "low", "high"))
            whole = replace(figure, interval=(low.as_percentage() if last.percent else low, last))
        elif found := _WITH_SPREAD.fullmatch(tidy):
            figure = parse_figure(found["figure"] or found["before"])
            last = parse_figure(found["bracketed"] or found["spread"] + found["sign"])
            whole = replace(figure, spread=last)
        else:
            return parse_figure(text)
    except InputError:
        raise _not_a_figure(text, "0.940, 94%, 0.82 ± 0.03 or 0.82 [0.79, 0.85]") from None
    if figure.percent:
        rest = replace(whole, percent=False).as_percentage()
        whole = replace(figure, spread=rest.spread, interval=rest.interval)
    elif last.percent and abs(figure.value) > 1:
        whole = whole.as_percentage()
    return replace(whole, text=text.strip())


def parse_figure(text: str) -> Figure:
    """Read `0.940`, `.94`, `94%`, `94,0 %` or `9.4e-1`."""
    found = _FIGURE.fullmatch(_tidied(text[:LONGEST_FIGURE]).replace(",", "."))
    if not found or len(text) > LONGEST_FIGURE:
        raise _not_a_figure(text, "0.940 or 94%")
    number = Decimal(found[1])
    _, digits, exponent = number.as_tuple()
    figure = Figure(text.strip(), Fraction(number), Fraction(10) ** int(exponent))
    if len(digits) >= _FLOAT32_DIGITS:
        figure = replace(figure, noise=_noise(figure, scaled=bool(found[2]) or abs(number) > 1))
    return figure.as_percentage() if found[2] else figure


def _tidied(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().lower().replace("−", "-").replace("–", "-")


def _not_a_figure(text: str, examples: str) -> InputError:
    advice = f"Write it as it was printed, such as {examples}."
    return InputError(f"{quoted(text)} is not a figure", advice)


def _noise(figure: Figure, *, scaled: bool) -> Fraction:
    """The floating-point error to allow for in a long figure.

    Digits such as 0.6666666865 are those of a float32, or of 100 times one if `scaled`, and get
    float32's error. Any others get float64's.
    """
    slack = abs(figure.value) * _FLOAT64_NOISE
    for scale in (1, 100) if scaled else (1,):
        nearest = np.float32(min(abs(figure.value), Fraction(10**30)) / scale)
        if abs(Fraction(float(nearest)) * scale - abs(figure.value)) <= figure.step / 2 + slack:
            return abs(figure.value) * _FLOAT32_NOISE
    return max(slack, _FLOAT64_NOISE)
