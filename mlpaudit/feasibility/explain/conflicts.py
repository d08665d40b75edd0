"""For an impossible claim: the fewest figures that conflict, and readings that would save it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations, islice
from typing import NamedTuple

from mlpaudit.claims.mixups import listed_lookalikes, mixups
from mlpaudit.claims.reported import MOST_CLASSES_CLAIMED, Reported, Stated
from mlpaudit.feasibility.deadline import Deadline
from mlpaudit.feasibility.leniency import settle_leniently
from mlpaudit.feasibility.strategy import Decision
from mlpaudit.measures.registry import registry

ROUNDS = 3
"""The rounds of search for each subset of the figures, and for each other reading."""
_MOST_SUBSETS = 200


class Conflict(NamedTuple):
    """Figures that cannot all be true."""

    figures: tuple[Stated, ...]
    decision: Decision
    """The search that ruled out those figures alone."""
    smallest: bool = False
    """Every smaller set was shown to have a matrix."""


def smallest_conflict(
    claim: Reported,
    decision: Decision,
    deadline: Deadline,
    settle: Callable[[Reported, Deadline, int], Decision] = settle_leniently,
) -> Conflict:
    """A smallest set of the figures that is impossible by itself.

    A deletion filter drops each figure that the conflict can do without. Then every set of fewer
    figures is tried, as one of them may hold a different conflict.
    """
    figures = tuple(stated for stated in claim.figures if stated.counted)
    tried: dict[tuple[Stated, ...], Decision] = {}
    best = Conflict(figures, decision)

    def verdict(subset: tuple[Stated, ...]) -> str:
        nonlocal best
        if subset not in tried:
            tried[subset] = settle(claim.only(subset), deadline, ROUNDS)
        if tried[subset].verdict == "impossible":
            best = Conflict(subset, tried[subset])
        return tried[subset].verdict

    argued = {stated for _, argument in decision.arguments for stated in argument.figures}
    if argued and not decision.methods:
        verdict(tuple(stated for stated in figures if stated in argued))
    for stated in reversed(best.figures):
        if len(best.figures) > 1 and deadline.remaining():
            verdict(tuple(other for other in best.figures if other is not stated))
    smaller = chain.from_iterable(combinations(figures, n) for n in range(1, len(best.figures)))
    certain = True
    for subset in islice(smaller, _MOST_SUBSETS):
        if not deadline.remaining():
            return best
        if verdict(subset) == "impossible":
            return best._replace(smallest=certain)
        certain &= bool((tried[subset].lenient or tried[subset]).witness)
    return best._replace(smallest=certain and next(smaller, None) is None)


def other_readings(claim: Reported, conflict: Sequence[Stated]) -> Iterator[tuple[str, Reported]]:
    """Mix-ups to try, each as words that can follow "if", with the claim as it would then be."""
    yield "the figures were rounded twice", _rounded_twice(claim)
    for stated in conflict[:8]:
        for row in listed_lookalikes(stated.reference.measure.id):
            if stated.counted and registry()[row.actual].reads == "counts":
                yield f"{stated.name} means {row.actual}", _renamed(claim, {stated: row.actual})
    for was, meant in ((was, row.scope) for row in mixups().average for was in row.headed):
        others = {
            stated: other
            for stated in claim.figures
            if stated.reference.measure.scope == was
            and (other := f"{stated.reference.measure.family}_{meant}") in registry()
        }
        if set(others) & set(conflict):
            yield f"{was} stands for {meant} throughout", _renamed(claim, others)
    if claim.matrix:
        flipped = tuple(zip(*claim.matrix, strict=True))
        turned = replace(claim, matrix=flipped, support=tuple(map(sum, flipped)))
        yield "the matrix's rows and columns are swapped", turned
    elif claim.knows_classes and claim.size < MOST_CLASSES_CLAIMED:
        yield "one more class was predicted but has no true rows", _with_extra_class(claim)


def _renamed(claim: Reported, others: dict[Stated, str]) -> Reported:
    return claim.only(
        replace(s, reference=replace(s.reference, measure=registry()[others[s]], ambiguous=False))
        if s in others
        else s
        for s in claim.figures
    )


def _rounded_twice(claim: Reported) -> Reported:
    """0.4545 becomes 0.455 and then 0.46, so each figure's interval is a tenth wider."""
    return claim.only(
        replace(s, figure=replace(s.figure, step=s.figure.step * Fraction(11, 10)))
        for s in claim.figures
    )


def _with_extra_class(claim: Reported) -> Reported:
    return replace(
        claim,
        support=claim.support and (*claim.support, 0),
        fold_support=claim.fold_support and tuple((*fold, 0) for fold in claim.fold_support),
        labels=claim.labels and (*claim.labels, max(claim.labels, key=len) + "+"),
        classes=claim.size + 1,
    )
