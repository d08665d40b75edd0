"""Score a matrix for each fold, and check the means against the figures in exact arithmetic."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

import numpy as np

from mlpaudit.counts.class_counts import Array, ClassCounts
from mlpaudit.feasibility.scenarios import Term
from mlpaudit.feasibility.witness import Witness, prints_as, values_of
from mlpaudit.measures.conventions import conventions


def counts_of(matrices: Array, *, exact: bool = False) -> ClassCounts:
    hits = matrices.diagonal(axis1=-2, axis2=-1)
    return ClassCounts.from_margins(hits, matrices.sum(-1), matrices.sum(-2), exact=exact)


def witness_of_means(terms: Sequence[Term], matrices: Array) -> Witness | None:
    """Under the most usual convention whose means give all the figures.

    A mean leaves out the folds in which its measure is undefined.
    """
    matrices = matrices.astype(np.int64)
    rough, exact = counts_of(matrices), counts_of(matrices, exact=True)
    usual_first = conventions(
        (t.measure for t in terms), undefined=("zero", "skip", "one", "strict")
    )
    for own_fills, shared in product((False, True), usual_first):
        each = (term.under(shared) for term in terms)
        read_as = tuple(term.with_own_fill() if own_fills else term for term in each)
        if all(
            defined.any() and term.low - 1e-9 <= value[defined].mean() <= term.high + 1e-9
            for term, (value, defined) in zip(read_as, values_of(read_as, rough), strict=True)
        ):
            means = [Fraction(v[ok].sum()) / int(ok.sum()) for v, ok in values_of(read_as, exact)]
            if all(map(prints_as, read_as, means)):
                has_gaps = not (rough.support.all() and rough.predicted.all())
                convention = shared if has_gaps else conventions()[0]
                named = read_as if has_gaps else tuple(t.under(convention) for t in terms)
                total, *folds = (
                    tuple(map(tuple, m.tolist())) for m in (matrices.sum(0), *matrices)
                )
                return Witness(total, convention, named, tuple(means), tuple(folds))
    return None
