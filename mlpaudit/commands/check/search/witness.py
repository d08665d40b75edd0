"""Check candidate matrices against the figures: many at once in floats, then one exactly.

A matrix that gives every figure is a witness: it proves that the claim is possible.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, combinations, product
from typing import NamedTuple

import numpy as np

from mlpaudit.commands.check.claim import Claim
from mlpaudit.commands.check.search.scenarios import Scenario, Term, meanings
from mlpaudit.counts.class_counts import Array, ClassCounts, Mask
from mlpaudit.figures.reported import CountMatrix, Stated
from mlpaudit.measures.averaging import Evaluation, evaluate
from mlpaudit.measures.conventions import conventions
from mlpaudit.measures.options import Convention, Options
from mlpaudit.measures.ratio import ROOT_TOLERANCE

SIFTING_SLACK = 1e-11
"""Wider than float64's error, so that sifting loses no true match."""


class Margins(NamedTuple):
    """A matrix's row sums, diagonal and column sums. The measures read nothing else."""

    support: tuple[int, ...]
    hits: tuple[int, ...]
    predicted: tuple[int, ...]


def values_of(terms: Sequence[Term], counts: ClassCounts) -> Iterator[tuple[Array, Mask]]:
    """Each term's values, and where they are defined."""
    known: dict[tuple[str, Options], Evaluation] = {}
    for term in terms:
        key = term.measure.id, term.options
        if key not in known:
            known[key] = evaluate(term.measure, counts, term.options)
        place = (...,) if term.index is None else (..., term.index)
        yield known[key].value[place], known[key].defined[place]


def sifted(scenario: Scenario, batch: Array) -> Array:
    """The candidates that meet every figure. A batch's axes are candidate, margin and class."""
    for terms in scenario.figures:
        if not len(batch):
            break
        meets = np.zeros(len(batch), dtype=bool)
        for term, (value, defined) in zip(terms, values_of(terms, counts_in(batch)), strict=True):
            slack = SIFTING_SLACK * max(1, abs(float(term.high)))
            low, high = float(term.low) - slack, float(term.high) + slack
            meets |= defined & (value >= low) & (value <= high)
        batch = batch[meets]
    return batch


def counts_in(batch: Array) -> ClassCounts:
    """The counts of candidate margins, whose last two axes are margin and class."""
    return ClassCounts.from_margins(batch[..., 1, :], batch[..., 0, :], batch[..., 2, :])


def as_margins(candidate: Array) -> Margins:
    return Margins(*map(tuple, candidate.astype(np.int64).tolist()))


def margins_of(matrix: CountMatrix) -> Margins:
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

    matrix: CountMatrix
    convention: Convention | None
    """None where the figures need different ones."""
    terms: tuple[Term, ...]
    values: tuple[Fraction, ...]
    folds: tuple[CountMatrix, ...] = ()
    """Where the values are means over these matrices. `matrix` is then their sum."""

    @property
    def scored(self) -> list[tuple[Term, Fraction]]:
        return list(zip(self.terms, self.values, strict=True))

    @property
    def has_one_class(self) -> bool:
        """Whether all its true rows are of one class. Its 0/0s can then give almost anything."""
        return sum(map(any, self.matrix)) == 1


def _under_each(
    terms: Sequence[Term], shared: Sequence[Convention]
) -> Iterator[tuple[Convention | None, tuple[Term, ...]]]:
    """The terms under each convention, and then again with MCC's and kappa's own fill for 0/0."""
    for own_fills, convention in product((False, True), shared):
        each = (term.under(convention) for term in terms)
        yield convention, tuple(term.with_own_fill() if own_fills else term for term in each)


def witness_of(terms: Sequence[Term], matrix: CountMatrix) -> Witness | None:
    """Score the matrix itself, under the most usual convention that gives all the figures.

    Failing that, each term keeps the convention that it came with.
    """
    margins = margins_of(matrix)
    shared = _under_each(terms, conventions(term.measure for term in terms))
    for convention, read_as in chain(shared, [(None, tuple(terms))]):
        values = exact_values(read_as, margins)
        if all(map(prints_as, read_as, values)):
            return Witness(matrix, convention, read_as, tuple(v or Fraction() for v in values))
    return None


def are_real(batch: Array) -> Mask:
    """Which of the candidate margins some confusion matrix has.

    With E wrong rows, one does exactly when Σfp = Σfn = E and each class has fp + fn ≤ E, as no
    row can be both a class's false negative and its false positive.
    """
    hits = batch[..., 1, :]
    fn, fp = batch[..., 0, :] - hits, batch[..., 2, :] - hits
    errors = fn.sum(-1, keepdims=True)
    fitting = (hits >= 0) & (fn >= 0) & (fp >= 0) & (fp + fn <= errors)
    return np.asarray(fitting.all(-1) & (fp.sum(-1) == errors[..., 0]))


def matrix_of(margins: Margins) -> CountMatrix:
    """One matrix with these margins.

    Each of the E wrong rows pairs a false negative (its true class) with a false positive (its
    answer). Both are listed in class order, and the second list is rotated just far enough that no
    class is paired with itself. For example, a a b c against a b b c becomes a a b c against
    b c a b.
    """
    support, hits, predicted = (np.array(part, dtype=np.int64) for part in margins)
    matrix = np.diag(hits)
    misses, alarms = np.cumsum(support - hits), np.cumsum(predicted - hits)
    if errors := int(misses[-1]):
        turn = (misses - (alarms - (predicted - hits))).max()
        cuts = np.unique(np.concatenate([[0], misses, (alarms + turn) % errors]))
        true = np.searchsorted(misses, cuts[:-1], side="right")
        answered = np.searchsorted(alarms, (cuts[:-1] - turn) % errors, side="right")
        np.add.at(matrix, (true, answered), np.diff(cuts))
    return tuple(map(tuple, matrix.tolist()))


def is_alone(matrix: CountMatrix) -> bool:
    """Whether no other matrix has its margins.

    If there is another, one of two moves leads to it: two errors swap their answers (a→b and c→d
    become a→d and c→b), or a cycle of three errors (a→b, b→c, c→a) is reversed.
    """
    errors = {(i, j) for i, row in enumerate(matrix) for j, n in enumerate(row) if n and i != j}
    return len(errors) <= 2 * len(matrix) and not any(
        not {i, j} & {k, m}
        or (j == k and i != m and (m, i) in errors)
        or (m == i and k != j and (j, k) in errors)
        for (i, j), (k, m) in combinations(errors, 2)
    )


class Rescored(NamedTuple):
    """A figure's value on the matrix, under the first meaning that agrees, or else the plainest."""

    term: Term
    value: Fraction | None
    agrees: bool


def rescored(claim: Claim, matrix: CountMatrix) -> dict[Stated, Rescored]:
    """Each figure may have its own convention: Weka takes 0/0 as 1 in kappa and 0 elsewhere.

    The tools that print matrices work in float64, so there is no allowance for float32's error.
    """
    margins, found = margins_of(matrix), dict[Stated, Rescored]()
    left = [term for options in meanings(claim) for term in options]
    under = Term.exactly_under if claim.lenient else Term.under
    for convention in conventions(term.measure for term in left):
        terms = [under(term, convention) for term in left]
        for term, value in zip(terms, exact_values(terms, margins), strict=True):
            agrees = prints_as(term, value)
            if term.stated not in found or agrees > found[term.stated].agrees:
                found[term.stated] = Rescored(term, value, agrees)
        left = [term for term in left if not found[term.stated].agrees]
    return found


def gives_every_figure(claim: Claim, matrix: CountMatrix) -> bool:
    return all(figure.agrees for figure in rescored(claim, matrix).values())


def counts_of(matrices: Array, *, exact: bool = False) -> ClassCounts:
    hits = matrices.diagonal(axis1=-2, axis2=-1)
    return ClassCounts.from_margins(hits, matrices.sum(-1), matrices.sum(-2), exact=exact)


def witness_of_means(terms: Sequence[Term], matrices: Array) -> Witness | None:
    """Under the most usual convention whose means give all the figures.

    A mean leaves out the folds in which its measure is undefined.
    """
    rough = counts_of(matrices.astype(np.int64))
    usual_first = conventions(
        (t.measure for t in terms), undefined=("zero", "skip", "one", "strict")
    )
    for shared, read_as in _under_each(terms, usual_first):
        if all(
            defined.any() and term.low - 1e-9 <= value[defined].mean() <= term.high + 1e-9
            for term, (value, defined) in zip(read_as, values_of(read_as, rough), strict=True)
        ) and (witness := witness_as_read(read_as, matrices)):
            if rough.support.all() and rough.predicted.all():
                usual = conventions()[0]
                named = tuple(term.under(usual) for term in terms)
                return replace(witness, convention=usual, terms=named)
            return replace(witness, convention=shared)
    return None


def terms_that_skip_folds(witness: Witness) -> list[Term]:
    """The terms that are undefined in some fold, which their means therefore leave out."""
    values = values_of(witness.terms, counts_of(np.array(witness.folds)))
    return [term for term, (_, ok) in zip(witness.terms, values, strict=True) if not ok.all()]


def witness_as_read(terms: Sequence[Term], matrices: Array) -> Witness | None:
    """With each figure under the convention that its term has."""
    matrices = matrices.astype(np.int64)
    values = values_of(terms, counts_of(matrices, exact=True))
    means = [Fraction(v[ok].sum()) / int(ok.sum()) for v, ok in values if ok.any()]
    if len(means) < len(terms) or not all(map(prints_as, terms, means)):
        return None
    total, *folds = (tuple(map(tuple, m.tolist())) for m in (matrices.sum(0), *matrices))
    return Witness(total, None, tuple(terms), tuple(means), tuple(folds))
