"""Which of an audit's numbers a page shows, and in what order."""

import heapq
from collections.abc import Iterable, Mapping
from itertools import groupby, islice
from typing import NamedTuple

from mlpaudit.claims.explain import ClaimResult
from mlpaudit.findings.slices import SliceResult
from mlpaudit.measures.evaluate import Score
from mlpaudit.measures.names import resolve
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.pipeline.audit import Audit
from mlpaudit.pipeline.classes import ClassResult
from mlpaudit.words import quoted

MOST_CLASS_ROWS = 60
MOST_SLICE_ROWS = 30
MOST_CLAIM_MARKS = 2


class Mark(NamedTuple):
    """A point on the chart at the top of the report, whose axis runs from 0 to 1."""

    name: str
    value: float | None
    interval: tuple[float, float] | None = None
    shape: str = "measure"
    """`measure`, `claim` or `baseline`."""


def page_context(audit: Audit) -> dict[str, object]:
    """What the audit's templates are given."""
    return {
        "audit": audit,
        "marks": [*claim_marks(audit.claims), *headline_marks(audit)],
        "worst_classes": heapq.nsmallest(MOST_CLASS_ROWS, audit.classes, key=_worst_first),
        "slice_tables": slice_tables(audit.slices, MOST_SLICE_ROWS),
        "families": _families(audit.measures),
        "registry": registry(),
    }


def claim_marks(claims: Iterable[ClaimResult]) -> list[Mark]:
    """Marks for the first few claims that fit an axis from 0 to 1."""
    marks = (
        Mark(f"Claimed {claim.name}", claim.stated_value, shape="claim")
        for claim in claims
        if resolve(claim.measure).measure.spec.range == (0, 1) and 0 <= claim.stated_value <= 1
    )
    return list(islice(marks, MOST_CLAIM_MARKS))


def headline_marks(audit: Audit) -> list[Mark]:
    def mark(name: str, score: Score, shape: str = "measure") -> Mark:
        return Mark(name, score.value, score.interval, shape)

    marks = [mark("Eq. 14 (average accuracy)", audit.measures["average_accuracy"])]
    if audit.baseline:
        answer = f"Always {quoted(audit.baseline.label)}"
        marks.append(mark("Accuracy", audit.measures["accuracy"]))
        marks.append(mark(answer, audit.baseline.measures["accuracy"], "baseline"))
    else:
        marks.append(mark("Subset accuracy", audit.measures["subset_accuracy"]))
    return [*marks, mark("Macro recall", audit.balanced_accuracy)]


def _worst_first(result: ClassResult) -> tuple[float, float]:
    """Lowest recall first, then the largest class. Classes with no true rows come last."""
    return result.right / result.support if result.support else 2, -result.support


def slice_tables(
    slices: Iterable[SliceResult], most: int
) -> list[tuple[str, list[SliceResult], int]]:
    """(column, slices to show, number of slices) for each --by column.

    At most `most` slices are shown, in their original order. Those flagged as weak are kept first.
    """
    tables = []
    for column, group in groupby(slices, lambda part: part.column):
        parts = list(group)
        shown = set(sorted(range(len(parts)), key=lambda i: not parts[i].weak)[:most])
        tables.append((column, [parts[i] for i in sorted(shown)], len(parts)))
    return tables


def _families(measures: Mapping[str, Score]) -> list[tuple[Measure, dict[str, Score]]]:
    """Group the scores into table rows: one for each family, such as recall, keyed by average.

    A family with a single score gets a row under that measure's own name.
    """
    families = []
    for family, names in groupby(measures, lambda name: registry()[name].family):
        members = {registry()[name].scope: name for name in names}
        if len(members) == 1:
            (name,) = members.values()
            families.append((registry()[name], {"overall": measures[name]}))
        else:
            families.append((registry()[family], {s: measures[n] for s, n in members.items()}))
    return families
