"""For an impossible claim: the fewest figures that conflict, and readings that would save it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations, islice
from typing import NamedTuple

from mlpaudit.claims.figures import Figure
from mlpaudit.claims.reported import MOST_CLASSES_CLAIMED, Reported, Stated
from mlpaudit.feasibility.deadline import Deadline
from mlpaudit.feasibility.means_over_runs import settle_runs
from mlpaudit.feasibility.strategy import Decision
from mlpaudit.measures.registry import registry

ROUNDS = 3
"""The effort for each part or variant of a claim."""
_MOST_SUBSETS = 200


class Conflict(NamedTuple):
    figures: tuple[Stated, ...]
    outcome: Decision
    """Of those figures alone."""
    smallest: bool = False
    """Every smaller set was shown to have a matrix."""


def smallest_conflict(claim: Reported, outcome: Decision, deadline: Deadline) -> Conflict:
    """Drop figures while the rest stay impossible, then try every set that is smaller still."""
    figures = tuple(stated for stated in claim.figures if stated.counted)
    tried: dict[tuple[Stated, ...], Decision] = {}
    best = Conflict(figures, outcome)

    def verdict(subset: tuple[Stated, ...]) -> str:
        nonlocal best
        if subset not in tried:
            tried[subset] = settle_runs(claim.only(subset), deadline, ROUNDS)
        if tried[subset].verdict == "impossible":
            best = Conflict(subset, tried[subset])
        return tried[subset].verdict

    argued = {stated for _, argument in outcome.arguments for stated in argument.figures}
    if argued and not outcome.methods:
        verdict(tuple(stated for stated in figures if stated in argued))
    for stated in reversed(best.figures):
        if len(best.figures) > 1 and deadline.remaining():
            verdict(tuple(other for other in best.figures if other is not stated))
    smaller = chain.from_iterable(combinations(figures, n) for n in range(1, len(best.figures)))
    certain = True
    for subset in islice(smaller, _MOST_SUBSETS):
        if not deadline.remaining():
            return best
        if (found := verdict(subset)) == "impossible":
            return best._replace(smallest=certain)
        certain &= found == "possible"
    return best._replace(smallest=certain and next(smaller, None) is None)


def other_readings(claim: Reported, conflict: Sequence[Stated]) -> Iterator[tuple[str, Reported]]:
    """Honest slips, each as a clause after "if", with the claim as it would then be."""
    yield "the figures were truncated, not rounded", _redrawn(claim, _truncated)
    yield "the figures were rounded twice", _redrawn(claim, _rounded_twice)
    for stated in conflict[:8]:
        if twin := _CONFUSED.get(stated.reference.measure.id):
            yield f"{stated.name} means {twin}", _renamed(claim, {stated: twin})
    for was, meant in (("macro", "weighted"), ("weighted", "macro"), ("macro", "micro")):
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
    elif claim.size < MOST_CLASSES_CLAIMED:
        yield "one more class was predicted but has no true rows", _with_extra_class(claim)


_CONFUSED = {
    "fscore_macro": "fscore_of_macro",
    "fscore_of_macro": "fscore_macro",
    "accuracy": "average_accuracy",
    "average_accuracy": "accuracy",
}


def _renamed(claim: Reported, others: dict[Stated, str]) -> Reported:
    return claim.only(
        replace(s, reference=replace(s.reference, measure=registry()[others[s]], ambiguous=False))
        if s in others
        else s
        for s in claim.figures
    )


def _redrawn(claim: Reported, change: Callable[[Figure], Figure]) -> Reported:
    return claim.only(replace(stated, figure=change(stated.figure)) for stated in claim.figures)


def _truncated(figure: Figure) -> Figure:
    step = figure.step * (1 - Fraction(1, 10**9))  # the far end prints as the next figure
    return replace(figure, value=figure.value + step / (-2 if figure.value < 0 else 2), step=step)


def _rounded_twice(figure: Figure) -> Figure:
    return replace(figure, step=figure.step * Fraction(11, 10))


def _with_extra_class(claim: Reported) -> Reported:
    return replace(
        claim,
        support=claim.support and (*claim.support, 0),
        labels=claim.labels and (*claim.labels, max(claim.labels, key=len) + "+"),
        classes=claim.size + 1,
    )
