"""Sampling intervals for the count measures: how far each might move on other rows like these."""

from dataclasses import dataclass

import numpy as np

from mlpaudit.counts.classes import ClassCounts
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.label_sets import LabelSets
from mlpaudit.measures.averaging import evaluate
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.statistics.draws import drawn_intervals, draws_for
from mlpaudit.statistics.proportions import Ends, class_interval, proportion_interval

__all__ = ["Intervals", "intervals", "proportion_interval"]

MOST_DRAWN_CELLS = 1_000
MOST_DRAWN_CLASSES = 50


@dataclass(frozen=True)
class Intervals:
    """A measure that is missing here has no interval."""

    overall: dict[str, tuple[float, float]]
    per_class: dict[str, Ends]
    """Low and high arrays in the order of the labels. An undefined class has the whole range."""
    method: str
    """How they were made, or why they are withheld."""


def intervals(evidence: Evidence, options: Options, confidence: float, seed: int) -> Intervals:
    """Intervals for every count measure of an input."""
    tally = evidence.tally
    if tally.weighted:
        return Intervals({}, {}, "Intervals are withheld: the rows are weighted.")
    counts = tally.class_counts()
    measures = [m for m in registry().values() if m.reads == "counts"]
    per_class = {
        m.id: class_interval(m, counts, options, confidence) for m in measures if m.scope == "class"
    }
    if isinstance(tally, LabelSets) or len(tally.labels) > MOST_DRAWN_CLASSES:
        return Intervals({}, per_class, "Wilson's intervals for each class.")
    overall = drawn_intervals(
        [m for m in measures if m.scope != "class"], tally, options, confidence, seed
    )
    return Intervals(overall, per_class, "Wilson's intervals for each class; Dirichlet draws.")
