"""A claim can be read in several ways. Each is a Case: plain bounds on definite measures.

The claim is possible if one case has a matrix, and impossible only if none has.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import product
from math import lcm
from typing import NamedTuple

import numpy as np

from mlpaudit.claims.figures import Figure
from mlpaudit.claims.reported import Reported, Stated
from mlpaudit.counts.class_counts import ClassCounts, Classes
from mlpaudit.measures.options import Convention, Options, Undefined
from mlpaudit.measures.registry import AVERAGES, Measure, registry

FLOAT_NOISE = Fraction(1, 2**21)
"""Float32 arithmetic can carry a value this far across a rounding boundary."""

AGREEMENTS = ("mcc", "kappa")

_ALWAYS_DEFINED = {"accuracy", "error_rate", "class_accuracy", "kappa", "fscore", "jaccard"}
_ALWAYS_DEFINED |= {"recall", "specificity", "fpr", "fnr", "gmean"}
"""The families with no 0/0 while every class has true rows."""


@dataclass(frozen=True, eq=False)
class Term:
    """One figure under one reading."""

    stated: Stated
    figure: Figure
    measure: Measure
    options: Options
    index: int | None = None
    """The class, for a per-class measure."""

    @cached_property
    def low(self) -> Fraction:
        return self.figure.low - self._noise

    @cached_property
    def high(self) -> Fraction:
        return self.figure.high + self._noise

    @property
    def _noise(self) -> Fraction:
        return FLOAT_NOISE if self.figure.step and not self.figure.noise else Fraction(0)

    @property
    def fill(self) -> int | None:
        """What 0/0 counts as."""
        return {"zero": 0, "one": 1}.get(self.options.undefined)

    def under(self, convention: Convention) -> "Term":
        return replace(self, options=self.stated.reference.options(Options().under(convention)))

    def loosened(self) -> "Term":
        """MCC and kappa take whichever fill suits them.

        Their 0/0 is no class's: scikit-learn's MCC is then 0, whatever `zero_division` says.
        """
        if self.measure.id not in AGREEMENTS:
            return self
        return self.under(Convention("one" if self.high >= 1 else "zero", "declared"))


@dataclass(frozen=True, eq=False)
class Scenario:
    """Terms that one matrix of `size` classes would have to meet together."""

    claim: Reported
    terms: tuple[Term, ...]
    size: int
    convention: Convention
    degenerate: bool = False
    """Only matrices with an empty row or column are left: another case covers the rest."""
    errors: tuple[int, int] = (0, 0)
    """The fewest and the most wrong rows, once the identities have been applied."""

    @property
    def rows(self) -> int:
        return self.claim.total or 0

    @property
    def support(self) -> tuple[int, ...] | None:
        return self.claim.support

    @property
    def averages_all(self) -> bool:
        return self.convention.classes == "declared"


class Margins(NamedTuple):
    """All that count measures read from a matrix: row sums, diagonal and column sums."""

    support: tuple[int, ...]
    hits: tuple[int, ...]
    predicted: tuple[int, ...]


def has_every_class(claim: Reported) -> bool:
    return claim.support is not None and min(claim.support) > 0


def scenarios_of(claim: Reported) -> Iterator[Scenario]:
    """Every reading under every usual convention, the likeliest first."""
    for terms in _readings(claim):
        for size, convention, degenerate in _frames(claim, terms):
            settled = tuple(_under(term, convention, claim) for term in terms)
            yield Scenario(claim, settled, size, convention, degenerate, (0, claim.total or 0))


def _under(term: Term, convention: Convention, claim: Reported) -> Term:
    term = term.under(convention)
    if term.measure.id in AGREEMENTS:
        return term.loosened()
    if has_every_class(claim) and term.options.classes != convention.classes:
        return replace(term, options=term.options.under(convention))  # the rules all agree
    return term


def _frames(claim: Reported, terms: Sequence[Term]) -> Iterator[tuple[int, Convention, bool]]:
    """`strict` is left out, as whatever it defines has the same value under `zero`."""
    fills: tuple[Undefined, ...] = ("zero", "skip", "one")
    rules: tuple[Classes, ...] = ("declared", "seen", "truth")
    if has_every_class(claim):
        rules = ("declared",)
        if all(t.measure.family in _ALWAYS_DEFINED or t.measure.scope == "micro" for t in terms):
            fills = ("zero",)
    fewest = claim.size
    if not claim.support and not claim.labels:
        fewest = max([2, *(term.index + 1 for term in terms if term.index is not None)])
    has_empty_row = claim.support is not None and not has_every_class(claim)
    for fill, rule in product(fills, rules):
        degenerate = (fill, rule) != ("zero", "declared") and not has_empty_row
        for size in range(claim.size, fewest - 1, -1) if rule == "declared" else [claim.size]:
            yield size, Convention(fill, rule), degenerate


def _readings(claim: Reported) -> Iterator[tuple[Term, ...]]:
    """Those that take every bare name the same way come first."""
    choices = meanings(claim)
    alike = dict.fromkeys(
        tuple(options[min(place, len(options) - 1)] for options in choices)
        for place in range(max(map(len, choices), default=1))
    )
    yield from alike
    yield from (terms for terms in product(*choices) if terms not in alike)


def meanings(claim: Reported) -> list[list[Term]]:
    """For each figure that a matrix determines, everything that it may mean."""
    return [
        [
            Term(stated, figure, measure, stated.reference.options(Options()), index)
            for figure in scales(stated.figure, claim)
            for measure, index in _measures(stated, claim)
        ]
        for stated in claim.figures
        if stated.counted
    ]


def scales(figure: Figure, claim: Reported) -> list[Figure]:
    """Beside `98.5`, the figure `0.8` may be a percentage too."""
    if figure.percent or not claim.has_unsigned_percentages:
        return [figure]
    value, step, noise = figure.value / 100, figure.step / 100, figure.noise / 100
    return [figure, Figure(figure.text, value, step, noise, percent=True)]


def _measures(stated: Stated, claim: Reported) -> list[tuple[Measure, int | None]]:
    reference, known = stated.reference, registry()
    measure, label = reference.measure, reference.label or claim.positive
    if measure.scope != "class":
        return [(measure, None), *[(known["fscore_of_macro"], None)] * reference.ambiguous]
    if label is not None:
        return [(measure, claim.places[label])]
    averages = [f"{measure.family}_{scope}" for scope in AVERAGES] + [f"{measure.family}_of_macro"]
    return [
        *((measure, index) for index in reversed(range(claim.size))),
        *((known[name], None) for name in averages if name in known),
    ]


@cache
def linear_form(measure: Measure, beta: float) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    """A per-class formula's top and bottom as whole multiples of tp, fp, fn and tn, if they are."""
    if measure.scope == "overall":
        return None
    probe = (2, 3, 5, 7)
    counts = np.column_stack([np.eye(4, dtype=int), probe]).astype(object)
    parameters = dict.fromkeys(measure.parameters, Fraction(str(beta)))
    ratio = measure.formula(ClassCounts(*counts), **parameters)
    if ratio.root or any(np.dot(side[:4], probe) != side[4] for side in ratio[:2]):
        return None
    scale = lcm(*(Fraction(x).denominator for side in ratio[:2] for x in side))
    top, bottom = (tuple(int(x * scale) for x in side[:4]) for side in ratio[:2])
    return top, bottom
