"""Guess the likely cause of a failure.

One clue is where the function fails, such as only on text labels. The other is to simulate known
mistakes, such as dropping the last batch. One is named only if it gives the function's own numbers.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from statistics import fmean

import numpy as np
from msgspec.structs import replace

from mlpaudit.claims.mixups import Slip, lookalikes, mixups
from mlpaudit.claims.slips import value_with
from mlpaudit.conformance.cases.case import Case, Row
from mlpaudit.conformance.cases.groups import GROUPS
from mlpaudit.conformance.judge.matching import (
    Observation,
    convention_free,
    is_close,
    is_near_miss,
    unwrap_single,
)
from mlpaudit.conformance.oracle.expected import Variant, evidence_of, expected, is_convention_free
from mlpaudit.conformance.targets.calling import WHILE_IMPORTED, Answer
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Convention

FaultyFormula = Callable[[Variant, Case], float | None]
"""What code that makes the mistake returns, or None where it cannot be made."""

_BATCHES = (2, 4, 8, 10, 16, 32, 64, 100, 128, 256, 512, 1000, 1024)
_MOST_COMPARED = 6
_MOST_ROWS_COMPARED = 3000

_TIES = "It fails only on tied scores, which it settles in the truth's favour or not at all."
_ADVICE = {
    "hung": "It is stuck, or needs a longer --timeout.",
    "noise": "Standard output must stay clean. Remove the print, or send it to standard error.",
    "crashed": "It must answer and keep running. Where it has no value, return null or NaN.",
    "import": "Its module must load, with all that it imports, in the Python that runs mlpaudit, "
    'and leave any script under `if __name__ == "__main__":`.',
    "type": "Return the number itself, or verify a function that picks it out.",
    "raised": "It must not raise on input that it is meant for. If it is meant for other input, "
    "describe that with --takes, --kwargs, --accepts or --labels.",
}
_BY_CHALLENGE = [
    (
        {"sample_weights", "weights_are_repeats"},
        "It fails only with sample weights: a count or a total is not weighted.",
    ),
    ({"tied_scores"}, _TIES),
    ({"certain_scores", "perfect", "worst"}, "It fails only on scores of exactly 0 or 1."),
    (
        {"mixed_number_types"},
        "It takes the labels 1 and 1.0, or 1 and True, for different classes.",
    ),
    ({"narrow_integers"}, "It computes in the labels' own integer type, which overflows."),
    ({"text_labels"}, "It fails only on text labels."),
    ({"text_labels", "non_contiguous_labels"}, "It takes labels for positions."),
    (
        {"large_counts", "huge_counts"},
        "It fails only on many rows: a count overflows or stalls, or rows are dropped.",
    ),
    (
        {"many_classes", "very_many_classes", "narrow_integers"},
        "It fails only on many classes: an index overflows, or a table grows with their square.",
    ),
]
"""(challenges, cause): the cause applies if every failure is in one of those challenges."""


def mistaken_for(named: Variant, found: Variant) -> str | None:
    """Explain how code meant to compute `named` could come to compute `found`."""
    meant, actual = named.measure, found.measure
    for lookalike in lookalikes(meant):
        if lookalike.actual == found.id:
            return f"It computes {lookalike.meaning}."
    if mixups().transposed.get(meant.family) == actual.family and named.label == found.label:
        return (
            "False positives and false negatives have changed places: a missed positive is counted "
            "as a false positive, or the arguments are swapped, or the matrix is transposed."
        )
    if None not in (named.label, found.label) and named.label != found.label:
        return "It takes another class as the positive one."
    if named.id == found.id:
        return "It uses another parameter. If that is meant, say so with --beta, --top-k or --bins."
    if named.label is None and found.label is not None:
        return "It measures one class only. If it is meant to, leave the average out of --measure."
    return None


def likely_cause(
    variant: Variant, seen: Sequence[Observation], failures: Sequence[Observation]
) -> str | None:
    """The first explanation that fits all the failures, or None."""
    challenges = {failure.challenge for failure in failures}
    for where, cause in _BY_CHALLENGE:
        if challenges <= where and challenges & GROUPS.keys():
            return _ignores_weights(variant, failures) or cause
    if known := _known_mistake(variant, seen, failures):
        return known
    if all(is_near_miss(variant, failure) for failure in failures):
        return "It is never out by as much as 0.001: an ε is too large, or a step is rounded."
    if variant.measure.family == "fscore" and all(_has_zero_rates(f.case) for f in failures):
        return "Where precision and recall are both 0, F is 0. It takes that for 0/0."
    ranks = variant.measure.family.startswith(("roc_auc", "average_precision"))
    if ranks and all(_has_ties(failure.case) for failure in failures):
        return _TIES
    if not any(is_convention_free(variant, failure.case) for failure in failures):
        return "It fails only where a class is absent or has 0/0, as no convention allows."
    return None


def advice_on(answer: Answer) -> str:
    """What to do about a call that gave no number, or gave the wrong shape."""
    if answer.fault:
        return _ADVICE["import" if answer.detail.endswith(WHILE_IMPORTED) else answer.fault]
    if answer.value is None:
        return "The value is defined here, so None will not do. Is a return missing?"
    if isinstance(answer.value, float):
        return "On other input it returns a value for each class. It must do so here too."
    return (
        "It returns several values where one is meant. Verify a function that picks that one out. "
        "If they are one for each class, name a measure with no average, such as recall."
    )


def _has_ties(case: Case) -> bool:
    """Whether rows of different classes share a score for some class."""
    scored = {(row.true, *score) for row in case.rows for score in enumerate(row.pred)}
    return len({one[1:] for one in scored}) < len(scored)


def _has_zero_rates(case: Case) -> bool:
    """Whether some class occurs but has no true positives."""
    counts = evidence_of(case).tally.class_counts()
    return bool(((counts.tp == 0) & (counts.support + counts.predicted > 0)).any())


def _ignores_weights(variant: Variant, failures: Sequence[Observation]) -> str | None:
    weighted = _most_varied(variant, [failure for failure in failures if failure.case.weighted])
    unweighted = _on_rows(lambda rows: tuple(replace(row, weight=None) for row in rows))
    return "It ignores sample weights." if _gives(unweighted, variant, weighted) else None


def _known_mistake(
    variant: Variant, seen: Sequence[Observation], failures: Sequence[Observation]
) -> str | None:
    """The first simulated mistake that reproduces both failing and ordinary answers."""
    telling = _most_varied(variant, failures)
    if len(telling) < 2:
        return None
    telling += _most_varied(variant, seen)
    if len({unwrap_single(one.answer.value) for one in telling}) == 1:
        return None  # a constant fits a mistake by chance
    return next((text for text, way in _mistakes() if _gives(way, variant, telling)), None)


def _most_varied(variant: Variant, seen: Sequence[Observation]) -> list[Observation]:
    """The ordinary cases with the most different rows, on which a coincidence is least likely."""
    usable = [
        one
        for one in convention_free(variant, seen)
        if one.case.size <= _MOST_ROWS_COMPARED
        and isinstance(unwrap_single(one.answer.value), float)
    ]
    return sorted(usable, key=lambda one: -len(one.case.rows))[:_MOST_COMPARED]


def _gives(mistake: FaultyFormula, variant: Variant, seen: Sequence[Observation]) -> bool:
    """Whether the mistake gives the function's own numbers."""
    return bool(seen) and all(
        (value := mistake(variant, one.case)) is not None
        and is_close(value, unwrap_single(one.answer.value))
        for one in sorted(seen, key=lambda one: one.case.size)
    )


def _mistakes() -> Iterator[tuple[str, FaultyFormula]]:
    yield "It returns a percentage, where a share is meant.", _changed(lambda v: 100 * v)
    yield "It returns 1 minus the measure.", _changed(lambda v: 1 - v)
    yield "It has the wrong sign.", _changed(lambda v: -v)
    for places in range(1, 5):
        yield f"It rounds to {places} decimals.", _changed(lambda v, n=places: round(v, n))
    for slip in mixups().slip:
        yield f"It computes the measure {slip.meaning}.", _slipped(slip)
    yield "It leaves out the last row.", _on_rows(lambda rows: rows[:-1])
    yield "It leaves out the first row.", _on_rows(lambda rows: rows[1:])
    yield (
        "It compares every row with every other: a column is broadcast against a row.",
        _broadcast_accuracy,
    )
    yield "It turns the scores into hard labels first.", _from_hard_labels
    yield "It joins the points of the precision–recall curve by lines, not by steps.", _trapezoids
    yield "It takes the plain mean of the bins, not weighted by their rows.", _equal_bins
    for size in _BATCHES:
        yield f"It averages the values of batches of {size} rows.", _batched(size)
        yield (
            f"It repeats rows to fill the last batch of {size}.",
            _on_rows(lambda rows, n=size: (rows * n)[: -(-len(rows) // n) * n]),
        )
        yield (
            f"It drops the last, short batch of {size} rows.",
            _on_rows(lambda rows, n=size: rows[: len(rows) // n * n]),
        )


def _value(variant: Variant, case: Case) -> float | None:
    """The measure with 0/0 counted as 0, as most hand-written code has it."""
    if not case.rows:
        return 0.0
    value = expected(variant.under(Convention("zero", variant.convention.classes)), case)
    return float(value) if isinstance(value, Fraction | float) else None


def _changed(change: Callable[..., float]) -> FaultyFormula:
    """A mistake that alters the right value."""
    return lambda variant, case: None if (v := _value(variant, case)) is None else change(v)


def _on_rows(change: Callable[..., tuple[Row, ...]]) -> FaultyFormula:
    """A mistake that computes the right measure on altered rows."""
    return lambda variant, case: _value(variant, case.with_rows(change(case.one_by_one().rows)))


def _slipped(slip: Slip) -> FaultyFormula:
    def value(variant: Variant, case: Case) -> float | None:
        if case.kind != "labels":
            return None
        reference = Reference(
            variant.measure, None if variant.label is None else str(variant.label)
        )
        return value_with(slip, reference, evidence_of(case), variant.options)

    return value


def _batched(size: int) -> FaultyFormula:
    """The mistake of averaging the measure over batches of `size` rows."""

    def value(variant: Variant, case: Case) -> float | None:
        rows = case.one_by_one().rows
        batches = (case.with_rows(rows[i : i + size]) for i in range(0, len(rows), size))
        return fmean(_value(variant, batch) or 0 for batch in batches)

    return value


def _broadcast_accuracy(variant: Variant, case: Case) -> float | None:
    """What `(y_true[:, None] == y_pred).mean()` gives, which is the agreement by chance."""
    counts = evidence_of(case).tally.class_counts()
    return float(counts.support @ counts.predicted / counts.support.sum() ** 2)


def _from_hard_labels(variant: Variant, case: Case) -> float | None:
    if not case.has_scores:
        return None
    rows = (replace(r, pred=tuple(float(s == max(r.pred)) for s in r.pred)) for r in case.rows)
    return _value(variant, case.with_rows(rows))


def _trapezoids(variant: Variant, case: Case) -> float | None:
    if variant.id != "average_precision" or variant.label is None:
        return None
    scores, positive = case.column("pred")[:, variant.label], case.column("true") == variant.label
    above = scores >= np.unique(scores)[::-1, None]
    hits = (above & positive).sum(axis=1)
    return float(np.trapezoid([1, *hits / above.sum(axis=1)], [0, *hits / positive.sum()]))


def _equal_bins(variant: Variant, case: Case) -> float | None:
    probabilities = evidence_of(case).probabilities
    if variant.id != "ece" or probabilities is None:
        return None
    rows, confidence, hits = probabilities.binned(variant.options.bins)
    return float((np.abs(hits - confidence)[rows > 0] / rows[rows > 0]).mean())
