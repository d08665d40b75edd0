"""yardstick and caret leave a never-predicted class out of a mean F, where others count its 0.

That mean is the usual one over a smaller total. So each choice of never-predicted classes gives an
ordinary claim: the same figures, with mean F scaled down, and those classes held at no predictions.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from mlpaudit.claims.figures import Figure
from mlpaudit.claims.reported import Reported, Stated
from mlpaudit.feasibility.deadline import Deadline
from mlpaudit.feasibility.explain.conflicts import ROUNDS
from mlpaudit.feasibility.strategy import settle
from mlpaudit.measures.names import Reference
from mlpaudit.measures.registry import registry

EVERY_CHOICE_UP_TO = 6
"""With more classes, each single one is tried, and each group of the smallest."""

READING = "mean F leaves out the classes that are never predicted, as in yardstick and caret"

_MEAN_F = ("fscore_macro", "fscore_weighted")
_ZERO = Figure("0", Fraction(0), Fraction(0))


def could_explain(claim: Reported, deadline: Deadline) -> bool:
    """Whether some matrix gives one run's figures under that reading."""
    if claim.runs > 1 or not any(s.reference.measure.id in _MEAN_F for s in claim.figures):
        return False
    for sized, unpredicted in _choices(claim):
        if not deadline.remaining():
            break
        if settle(_with_unpredicted(sized, unpredicted), deadline.share(2), ROUNDS).witness:
            return True
    return False


def _choices(claim: Reported) -> Iterator[tuple[Reported, Sequence[int]]]:
    if not (support := claim.support):
        for size in [claim.size] if claim.labels else range(claim.size, 1, -1):
            sized = claim if claim.labels else replace(claim, classes=size)
            yield from ((sized, range(size - gone, size)) for gone in range(1, size))
        return
    smallest = sorted((i for i, rows in enumerate(support) if rows), key=support.__getitem__)
    for gone in range(1, len(smallest)):
        if gone == 1 or len(smallest) <= EVERY_CHOICE_UP_TO:
            yield from ((claim, chosen) for chosen in combinations(smallest, gone))
        else:
            yield claim, smallest[:gone]


def _with_unpredicted(claim: Reported, unpredicted: Sequence[int]) -> Reported:
    classes = sum(map(bool, claim.support)) if claim.support else claim.size
    shares = {"fscore_macro": 1 - Fraction(len(unpredicted), classes)}
    if claim.support:
        gone = sum(claim.support[index] for index in unpredicted)
        shares["fscore_weighted"] = 1 - Fraction(gone, sum(claim.support))
    figures = [
        _scaled(stated, share) if (share := shares.get(stated.reference.measure.id)) else stated
        for stated in claim.figures
        if claim.support or stated.reference.measure.id != "fscore_weighted"
    ]
    for index in unpredicted:
        for name in ("recall", "fpr"):
            figures.append(Stated(name, Reference(registry()[name], claim.names[index]), _ZERO))
    return claim.only(figures)


def _scaled(stated: Stated, share: Fraction) -> Stated:
    old = stated.figure
    figure = replace(old, value=old.value * share, step=old.step * share, noise=old.noise * share)
    return Stated(stated.name, replace(stated.reference, ambiguous=False), figure)
