"""Findings that the input may not hold what it was read as: classes, and counts of rows."""

from collections.abc import Iterator

import numpy as np

from mlpaudit.counts.evidence import Evidence, Reading
from mlpaudit.counts.labels import MISSING_IN_R_OR_PYTHON, is_placeholder
from mlpaudit.findings.facts import Facts
from mlpaudit.findings.finding import Finding
from mlpaudit.words import brief, counted, listed, quoted


def doubtful_input(facts: Facts) -> Iterator[Finding]:
    return doubts(facts.reading)


def doubts(reading: Reading) -> Iterator[Finding]:
    yield from _placeholder_truth(reading.evidence)
    yield from _missing_as_class(reading.evidence)
    if reading.is_matrix:
        yield from _matrix_of_percentages(reading.evidence)


def _placeholder_truth(evidence: Evidence) -> Iterator[Finding]:
    """One true class only, named like a placeholder, which the model never predicts."""
    counts = evidence.tally.class_counts()
    truth = tuple(evidence.labels[index] for index in np.flatnonzero(counts.support)[:2])
    if is_placeholder(truth) and not counts.tp.any():
        yield Finding(
            code="placeholder-truth",
            severity="critical",
            classes=truth,
            headline=f"Every true label is {brief(truth[0])}, a placeholder, so no score here "
            "means anything.",
            message=f"Every true label is {listed(truth)}, the placeholder of an unlabelled test "
            "split. The measures compare the predictions with nothing.",
            advice="Score the validation split, or send these predictions to whoever holds the "
            "test labels.",
        )


def _missing_as_class(evidence: Evidence) -> Iterator[Finding]:
    """`NA` may be R's missing value, and may be North America. Only the user knows."""
    undeclared = MISSING_IN_R_OR_PYTHON.intersection(evidence.labels) - evidence.tally.declared
    for label in sorted(undeclared):
        yield Finding(
            code="missing-as-class",
            severity="warning",
            classes=(label,),
            headline=f"{brief(label)} is scored as a class, but may stand for a missing value.",
            message=f"{quoted(label)} counts as a class, as only an empty cell is missing. R, "
            "Python and spreadsheets write it for a missing value.",
            advice=f"If it is no class, use --ignore {quoted(label)}. If it is one, declare the "
            "classes with --labels.",
        )


def _matrix_of_percentages(evidence: Evidence) -> Iterator[Finding]:
    """Whole percentages look the same as the counts of a test set with 100 rows a class."""
    counts = evidence.tally.class_counts()
    for side, sums in (("true", counts.support), ("predicted", counts.predicted)):
        totals = sums[sums > 0]
        if len(totals) > 1 and (abs(totals - 100) <= min(len(totals) // 2, 3)).all():
            yield Finding(
                code="matrix-of-percentages",
                severity="note" if evidence.tally.declared else "warning",
                classes=(),
                headline="This matrix may hold percentages. If it does, these scores are wrong.",
                message=f"Every {side} class sums to {'' if (totals == 100).all() else 'about '}"
                f"100, so these may be percentages and not {counted(totals.sum(), 'row')}. "
                "Percentages lose the sizes of the classes, which most measures and all the "
                "intervals need.",
                advice="Give the counts. If these are counts, declaring the classes with --labels "
                "makes this a note.",
            )
            return
