"""Candidates are scored by the registry: in floats to sift them, then exactly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from mlpaudit.claims.reported import Matrix
from mlpaudit.counts.class_counts import Array, ClassCounts, Mask
from mlpaudit.feasibility.scenarios import Margins, Scenario, Term
from mlpaudit.measures.averaging import Evaluation, evaluate
from mlpaudit.measures.conventions import CLASS_RULES, UNDEFINED_RULES
from mlpaudit.measures.options import Convention, Options
from mlpaudit.measures.ratio import ROOT_TOLERANCE

SIFTING_SLACK = 1e-11
"""Wider than float64's error, so that sifting loses no true match."""


def values_of(terms: Sequence[Term], counts: ClassCounts) -> Iterator[tuple[Array, Mask]]:
    """Each term's values, and where they are defined."""
    known: dict[tuple[str, Options], Evaluation] = {}
    for term in terms:
        key = term.measure.id, term.options
        if key not in known:
            known[key] = evaluate(term.measure, counts, term.options)
        place = (...,) if term.index is None else (..., term.index)
        yield known[key].value[place], known[key].defined[place]


def sifted(terms: Sequence[Term], batch: Array) -> Array:
    """The candidates that meet every term. A batch's axes are candidate, margin and class."""
    for term in terms:
        if not len(batch):
            break
        counts = ClassCounts.from_margins(batch[:, 1], batch[:, 0], batch[:, 2])
        value, defined = next(values_of([term], counts))
        low, high = float(term.low) - SIFTING_SLACK, float(term.high) + SIFTING_SLACK
        batch = batch[defined & (value >= low) & (value <= high)]
    return batch


def as_margins(candidate: Array) -> Margins:
    return Margins(*map(tuple, candidate.astype(np.int64).tolist()))


def margins_of(matrix: Matrix) -> Margins:
    diagonal = tuple(row[place] for place, row in enumerate(matrix))
    return Margins(tuple(map(sum, matrix)), diagonal, tuple(map(sum, zip(*matrix, strict=True))))


def exact_values(terms: Sequence[Term], margins: Margins) -> list[Fraction | None]:
    counts = ClassCounts.from_margins(margins.hits, margins.support, margins.predicted, exact=True)
    return [Fraction(v.item()) if defined else None for v, defined in values_of(terms, counts)]


def prints_as(term: Term, value: Fraction | None) -> bool:
    return value is not None and term.figure.matches(value)


def nearly_prints_as(term: Term, value: Fraction | None) -> bool:
    """Whether floating-point error could have made it print so."""
    return value is not None and term.low - ROOT_TOLERANCE <= value <= term.high + ROOT_TOLERANCE


@dataclass(frozen=True)
class Witness:
    """A matrix that gives every figure, in exact arithmetic."""

    matrix: Matrix
    convention: Convention
    terms: tuple[Term, ...]
    values: tuple[Fraction, ...]


def witness_of(scenario: Scenario, matrix: Matrix) -> Witness | None:
    """Score the matrix itself, under the plainest convention that gives the figures."""
    margins = margins_of(matrix)
    for loose, classes, undefined in product((False, True), CLASS_RULES, UNDEFINED_RULES):
        convention = Convention(undefined, classes)
        terms = tuple(term.under(convention) for term in scenario.terms)
        terms = tuple(term.loosened() for term in terms) if loose else terms
        values = exact_values(terms, margins)
        if all(map(prints_as, terms, values)):
            return Witness(
                matrix, convention, terms, tuple(value or Fraction() for value in values)
            )
    return None
