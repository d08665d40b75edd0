"""A claim can be read in several ways. Each way is a Scenario: an interval for definite measures.

For example, `recall = 0.87` may be any class's recall or any average, with 0/0 treated in any way.
The claim is possible if one scenario has a matrix, and impossible only if none has.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, product
from math import ceil, floor
from typing import NamedTuple

from mlpaudit.commands.check.claim import Claim
from mlpaudit.counts.class_counts import Classes
from mlpaudit.figures.mixups import Slip, honest_slips, other_meanings
from mlpaudit.figures.printed_figure import Figure
from mlpaudit.figures.reported import Stated
from mlpaudit.measures.averaging import FILLS
from mlpaudit.measures.conventions import conventions
from mlpaudit.measures.options import Convention, Options
from mlpaudit.measures.registry import AVERAGES, Measure, registry
from mlpaudit.measures.traits import (
    is_always_defined,
    is_defined_with_full_margins,
    is_undefined_as_a_whole,
)

ZERO, ONE = Fraction(0), Fraction(1)
FLOAT_NOISE = Fraction(1, 2**21)
"""Float32 arithmetic can carry a value this far across a rounding boundary."""

PLAIN = Convention("zero", "declared")
"""The simplest convention to solve under, as every class counts and every value is defined."""


class Bounds(NamedTuple):
    """A closed interval of exact numbers."""

    low: Fraction
    high: Fraction

    def meet(self, other: "Bounds") -> "Bounds":
        """The intersection."""
        return Bounds(max(self.low, other.low), min(self.high, other.high))

    @property
    def empty(self) -> bool:
        return self.low > self.high

    def counts(self, total: int) -> range:
        """The whole numbers whose share of `total` lies in the span."""
        return range(ceil(self.low * total), floor(self.high * total) + 1)


@dataclass(frozen=True, eq=False)
class Term:
    """One printed figure, taken as one definite measure under one convention."""

    stated: Stated
    figure: Figure
    measure: Measure
    options: Options
    index: int | None = None
    """The class, for a per-class measure."""

    @cached_property
    def low(self) -> Fraction:
        """The least value that could print as the figure, allowing for floating-point error."""
        return min(self.figure.low, self.figure.value - self.figure.rounding - self._noise)

    @cached_property
    def high(self) -> Fraction:
        return max(self.figure.high, self.figure.value + self.figure.rounding + self._noise)

    @cached_property
    def span(self) -> Bounds:
        """The values within the measure's range that print as the figure."""
        least, most = self.measure.sure_range
        low = Fraction(least) if self.low < least else self.low
        return Bounds(low, Fraction(most) if self.high > most else self.high)

    @property
    def places(self) -> int:
        """The decimal places for a sentence: one more than the figure was printed with."""
        return min(len(str(self.figure.step.denominator)), 16)

    @property
    def _noise(self) -> Fraction:
        return FLOAT_NOISE if self.figure.step and not self.figure.noise else Fraction(0)

    @property
    def fill(self) -> int | None:
        """What 0/0 counts as."""
        return FILLS.get(self.options.undefined)

    @property
    def may_be_fill(self) -> bool:
        """Whether the figure could be what the convention puts in place of 0/0."""
        return self.fill is not None and self.low <= self.fill <= self.high

    def within(self, slack: Fraction) -> "Term":
        """The term, met by any value within `slack` of the figure's interval."""
        return replace(self, figure=replace(self.figure, noise=slack))

    def under(self, convention: Convention) -> "Term":
        """The term under a convention, except for any rule that the figure's name fixes.

        For example, `balanced_accuracy` always averages over the classes that have true rows.
        """
        options = Options().under(self._applicable(convention))
        return replace(self, options=self.stated.reference.options(options))

    def exactly_under(self, convention: Convention) -> "Term":
        """The term under a convention, even where the figure's name fixes another rule."""
        return replace(self, options=self.options.under(self._applicable(convention)))

    def _applicable(self, convention: Convention) -> Convention:
        """Drop a rule for mean F from one class's figure: that class's own F still prints as 0."""
        is_one_class = self.index is not None
        return Convention(convention.undefined, convention.classes) if is_one_class else convention

    def with_fitting_fill(self) -> "Term":
        """With 0/0 counted as 1 if the figure could be 1, and otherwise as 0."""
        classes = self.options.convention().classes
        return self.exactly_under(Convention("one" if self.high >= 1 else "zero", classes))

    def with_own_fill(self) -> "Term":
        """MCC and kappa count their 0/0 as whichever fits, under any convention for classes.

        Their 0/0 belongs to no class: scikit-learn's MCC is then 0, whatever `zero_division` says.
        """
        if not is_undefined_as_a_whole(self.measure, self.options.beta):
            return self
        return self.exactly_under(PLAIN).with_fitting_fill()


@dataclass(frozen=True, eq=False)
class Scenario:
    """Terms that one matrix of `size` classes would have to meet together."""

    claim: Claim
    terms: tuple[Term, ...]
    size: int
    convention: Convention
    degenerate: bool = False
    """Only matrices with an empty row or column need be searched, but see `may_lack_only_hits`.

    On any other matrix all conventions agree, so the scenario under PLAIN covers it.
    """
    errors: tuple[int, int] = (0, 0)
    """The fewest and the most wrong rows, once the identities have been applied."""
    alternatives: tuple[tuple[Term, ...], ...] = ()
    """Further figures, each under several conventions, of which the matrix must meet one."""

    @property
    def rows(self) -> int:
        return self.claim.total or 0

    @property
    def support(self) -> tuple[int, ...] | None:
        return self.claim.support

    @property
    def figures(self) -> list[tuple[Term, ...]]:
        """For each figure, the terms of which a matrix must meet one."""
        return [*((term,) for term in self.terms), *self.alternatives]

    @property
    def may_lack_only_hits(self) -> bool:
        """Under caret's rule for F, a class with no hits is enough to make a matrix degenerate."""
        return any(term.options.f_needs == "hits" for term in chain(*self.figures))

    @property
    def averages_all(self) -> bool:
        return self.convention.classes == "declared"


def scenarios_of(claim: Claim) -> Iterator[Scenario]:
    """Every reading of the names, with all figures under one convention. The likeliest is first."""
    for terms in readings_of(claim):
        needs_empty_margin = conventions_need_empty_margin(claim, terms)
        for convention in conventions_for(claim, terms):
            # Where every class has true rows, the classes that a name fixes are all of them too.
            under = Term.exactly_under if claim.has_every_class else Term.under
            settled = tuple(under(term, convention).with_own_fill() for term in terms)
            degenerate = convention != PLAIN and needs_empty_margin
            # Other rules ignore a class with no rows, so the largest size covers the smaller ones.
            for size in (
                sizes_of(claim, terms) if convention.classes == "declared" else [claim.size]
            ):
                yield Scenario(claim, settled, size, convention, degenerate, (0, claim.total or 0))


def conventions_need_empty_margin(claim: Claim, terms: Sequence[Term]) -> bool:
    """Whether conventions can differ only through an empty row or column that is not yet known.

    For caret's rule, an empty cell of the diagonal counts as one.
    """
    has_empty_row = claim.support is not None and not claim.has_every_class
    return not has_empty_row and all(
        is_defined_with_full_margins(term.measure, term.options.beta)
        or is_undefined_as_a_whole(term.measure, term.options.beta)  # see `Term.with_own_fill`
        for term in terms
    )


def conventions_for(claim: Claim, terms: Sequence[Term]) -> list[Convention]:
    """The conventions that can differ on these terms, with PLAIN first.

    `strict` is left out, as any value that it defines is the same under `zero`.
    """
    classes: tuple[Classes, ...] = ("declared", "seen", "truth")
    averages = [term.measure for term in terms if term.index is None]
    listed = conventions(
        averages,
        undefined=("zero", "skip", "one"),
        classes=classes[:1] if claim.has_every_class else classes,
    )
    if claim.has_every_class and all(is_always_defined(t.measure, t.options.beta) for t in terms):
        return [rules for rules in listed if rules == PLAIN or rules.f_needs != PLAIN.f_needs]
    return sorted(
        listed, key=lambda rules: (rules.f_needs != PLAIN.f_needs, rules.undefined != "zero")
    )


def sizes_of(claim: Claim, terms: Sequence[Term]) -> range:
    """The numbers of classes to try, largest first. `classes = 4` alone means at most four."""
    fewest = claim.size
    if not claim.support and not claim.labels:
        fewest = max([2, *(term.index + 1 for term in terms if term.index is not None)])
    return range(claim.size, fewest - 1, -1)


def readings_of(claim: Claim) -> Iterator[tuple[Term, ...]]:
    """Each way to give every figure one of its meanings, the likeliest first.

    Bare names share one reading: all are of one class, or all are one kind of average. Beside
    averages, counts may be of any one class.
    """
    choices = meanings(claim)
    if claim.mixed_readings:
        yield from product(*choices)
        return
    bare = [options[0].stated for options in choices if claim.is_bare(options[0].stated)]
    classes = [(index, index) for index in _distinct_classes(claim)]
    counted = classes if any(stated.is_count for stated in bare) else classes[:1]
    averages = [(scope, index) for scope in _averages(claim) for index, _ in counted]
    if all(stated.is_count for stated in bare):
        shared: Sequence[tuple[int | str, int]] = counted
    else:
        shared = [*classes, *averages] if claim.size == 2 else [*averages, *classes]
    for of_scores, of_counts in sorted(shared, key=lambda pair: pair[0] != claim.likeliest):
        yield from product(
            *(
                _read_as(options, of_counts if options[0].stated.is_count else of_scores)
                if options[0].stated in bare
                else options
                for options in choices
            )
        )


def _averages(claim: Claim) -> tuple[str, ...]:
    """The kinds of average that a bare name may mean, the likeliest first."""
    return ("macro", "weighted") if claim.without_micro else ("macro", "weighted", "micro")


def _read_as(options: list[Term], reading: int | str) -> list[Term]:
    """The meanings that are of this class or average, or all if the measure has no such average."""
    scopes = ("macro", "overall") if reading == "macro" else (reading,)  # F has two macro forms
    return [t for t in options if t.index == reading or t.measure.scope in scopes] or options


def _distinct_classes(claim: Claim) -> list[int]:
    """One class from each set of those that nothing tells apart. Of two, class 1 comes first."""
    if claim.size == 2:
        return [1, 0]
    sizes = claim.fold_support or [claim.support or [0] * claim.size]
    kinds: dict[object, int] = {}
    for index, (name, *own) in enumerate(zip(claim.names, *sizes, strict=True)):
        kinds.setdefault(name if name in claim.named_classes else tuple(own), index)
    return sorted(kinds.values(), reverse=True)


@lru_cache(maxsize=16)
def meanings(claim: Claim) -> list[list[Term]]:
    """For each figure that a matrix determines, all that it may mean. Callers share the lists."""
    return [
        [
            Term(stated, figure, measure, stated.reference.options(Options()), index)
            for figure in _intervals(stated, claim)
            for measure, index in _measures(stated, claim)
        ]
        for stated in claim.figures
        if stated.is_from_matrix and (not stated.is_count or (claim.total and claim.is_single))
    ]


def _intervals(stated: Stated, claim: Claim) -> list[Figure]:
    """What the figure may stand for in this claim. A count becomes a share of the rows."""
    if stated.is_count and claim.total:
        share = stated.figure.value / claim.total
        return [replace(stated.figure, value=share, step=Fraction(1, claim.total))]
    figures = scales(stated.figure, claim)
    if claim.lenient and unsearched_meanings(stated, claim):
        return [replace(figure, noise=Fraction(1)) for figure in figures]
    return figures


def unsearched_meanings(stated: Stated, claim: Claim) -> list[Slip]:
    """What a name fairly stands for that is no measure of ours, so that it refutes nothing.

    With two classes, the geometric mean of the recalls is either class's own G-mean.
    """
    return honest_slips(stated.reference, bare=claim.is_bare(stated) and claim.size > 2)


def scales(figure: Figure, claim: Claim) -> list[Figure]:
    """The figure with the claim's tolerance, and as a percentage too where it may be one.

    That is so for 0.8 beside a figure such as `98.5`, and for the 0.8 of `0.8 ± 0.1%`.
    """
    is_unclear = not figure.percent and (claim.has_unsigned_percentages or "%" in figure.text)
    figures = [figure, figure.as_percentage()] if is_unclear else [figure]
    if claim.lenient:
        figures = [one.widest() for one in figures]
    if not claim.tolerance:
        return figures
    return [replace(one, noise=one.noise + claim.tolerance) for one in figures]


def _measures(stated: Stated, claim: Claim) -> list[tuple[Measure, int | None]]:
    """The measures that a figure's name may mean, each with its class if it has one."""
    reference, known = stated.reference, registry()
    measure, label = reference.measure, reference.label or claim.positive
    meant = [measure, *(known[row.actual] for row in other_meanings(reference))]
    if measure.scope != "class":
        return [(one, None) for one in meant]
    if label is not None:
        return [(one, claim.places[label]) for one in meant]
    scopes = [scope for scope in AVERAGES if scope in _averages(claim)]
    averages = [f"{one.family}_{scope}" for one in meant for scope in (*scopes, "of_macro")]
    return [
        *((one, index) for one in meant for index in reversed(range(claim.size))),
        *((known[name], None) for name in averages if name in known),
    ]
