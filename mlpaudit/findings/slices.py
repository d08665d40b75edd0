"""Measure the slices of the --by columns, and flag those that are significantly worse."""

from collections.abc import Iterator, Sequence

import msgspec
import numpy as np

from mlpaudit.counts.evidence import Slice
from mlpaudit.documents import Record
from mlpaudit.findings.finding import Finding
from mlpaudit.findings.headline import SIGNIFICANCE
from mlpaudit.measures.evaluate import Score, all_scores, score_of
from mlpaudit.measures.names import resolve
from mlpaudit.measures.options import Options
from mlpaudit.statistics.proportions import proportion_interval
from mlpaudit.statistics.slices import slice_p_values
from mlpaudit.words import chance, counted, percent, quoted

WEAK_ERROR_RATIO = 1.25
"""A weak slice's error rate is at least this many times that of the other rows."""


class SliceResult(Record, frozen=True, kw_only=True):
    column: str
    value: str
    rows: int
    measures: dict[str, Score]
    balanced_accuracy: Score
    """Macro recall over the classes that have true rows in the slice."""
    p_value: float | None
    """Fisher's one-sided test of its error rate against the other rows', with Holm's correction."""
    weak: bool = False

    @property
    def share_right(self) -> Score:
        """Accuracy, or subset accuracy for multilabel rows."""
        return self.measures[_accuracy_id(self.measures)]


def measure_slices(
    slices: Sequence[Slice], options: Options, confidence: float
) -> tuple[SliceResult, ...]:
    """Column by column, and worst first within each."""
    results: list[SliceResult] = []
    for column in dict.fromkeys(part.column for part in slices):
        parts = [part for part in slices if part.column == column and part.evidence.tally.rows]
        p_values = slice_p_values([part.evidence for part in parts])
        measured = [
            _measured(part, p, options, confidence) for part, p in zip(parts, p_values, strict=True)
        ]
        rows, errors = sum(s.rows for s in measured), sum(map(_errors, measured))
        marked = [msgspec.structs.replace(s, weak=_is_weak(s, rows, errors)) for s in measured]
        results += sorted(marked, key=_sort_key)
    return tuple(results)


def weak_slices(slices: Sequence[SliceResult]) -> Iterator[Finding]:
    for column in dict.fromkeys(part.column for part in slices if part.weak):
        parts = [part for part in slices if part.column == column]
        worst, *others = (part for part in parts if part.weak)
        rest = [part for part in parts if part is not worst]
        elsewhere = 1 - sum(map(_errors, rest)) / sum(part.rows for part in rest)
        more = f" It is the worst of {len(others) + 1:,} weak slices." if others else ""
        yield Finding(
            code="weak-slice",
            severity="warning",
            classes=(),
            message=f"Where {quoted(column)} is {quoted(worst.value)}, "
            f"the model is right on {percent(worst.share_right.value)} of "
            f"{counted(worst.rows, 'row')}, "
            f"against {percent(elsewhere)} elsewhere ({chance(worst.p_value or 0)}).{more}",
            advice="Report it apart, and see whether its mix of classes explains the gap.",
        )


def _measured(
    part: Slice, p_value: float | None, options: Options, confidence: float
) -> SliceResult:
    tally = part.evidence.tally
    if options.positive not in tally.labels:
        options = msgspec.structs.replace(options, positive=None)
    measures = all_scores(part.evidence, options)
    name = _accuracy_id(measures)
    if not tally.weighted and (share := measures[name].value) is not None:
        rows = np.array([tally.rows], dtype=float)
        low, high = proportion_interval(np.round(share * rows), rows, confidence)
        measures[name] = Score(value=share, interval=(float(low[0]), float(high[0])))
    return SliceResult(
        column=part.column,
        value=part.value,
        rows=tally.rows,
        measures=measures,
        balanced_accuracy=score_of(resolve("balanced_accuracy"), part.evidence, options),
        p_value=p_value,
    )


def _sort_key(part: SliceResult) -> float:
    """Lowest accuracy first. A slice whose rows all weigh 0 has no accuracy, and comes last."""
    return 2 if part.share_right.value is None else part.share_right.value


def _accuracy_id(measures: dict[str, Score]) -> str:
    return "accuracy" if "accuracy" in measures else "subset_accuracy"


def _errors(part: SliceResult) -> int:
    return round(part.rows * (1 - (part.share_right.value or 0)))


def _is_weak(part: SliceResult, all_rows: int, all_errors: int) -> bool:
    """Whether its error rate is significantly, and WEAK_ERROR_RATIO times, above the rest's."""
    if part.p_value is None or part.p_value > SIGNIFICANCE:
        return False
    errors = _errors(part)
    return errors * (all_rows - part.rows) >= WEAK_ERROR_RATIO * (all_errors - errors) * part.rows
