"""Counts for multilabel rows."""

from dataclasses import dataclass, field

import numpy as np

from mlpaudit.counts.classes import Array, ClassCounts


@dataclass(frozen=True, eq=False)
class LabelSets:
    """Per-label counts, with the rows whose whole set was right."""

    labels: tuple[str, ...]
    tp: Array
    fp: Array
    fn: Array
    all_right: float
    total: float
    rows: int
    weighted: bool = False
    left_out: dict[str, int] = field(default_factory=dict)
    declared: frozenset[str] = frozenset()

    def class_counts(self, *, exact: bool = False) -> ClassCounts:
        tn = self.total - self.tp - self.fp - self.fn
        tp, fp, fn, tn = (
            counts.astype(object if exact else float) for counts in (self.tp, self.fp, self.fn, tn)
        )
        declared = np.array([x in self.declared for x in self.labels]) if self.declared else None
        return ClassCounts(tp, fp, fn, tn, declared)
