"""What a reader or the trainer hands to the pipeline."""

from dataclasses import dataclass
from typing import Literal

from mlpaudit.counts.class_counts import ClassCounts
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.matrix_cells import MatrixCells
from mlpaudit.counts.multilabel import LabelSets
from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.documents import Source

Reads = Literal["counts", "cells", "probabilities", "label_sets"]


@dataclass(frozen=True)
class Evidence:
    """Everything that measures are computed from."""

    tally: Confusion | LabelSets
    probabilities: Probabilities | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return self.tally.labels

    @property
    def confusion(self) -> Confusion | None:
        """The confusion matrix, which multilabel rows do not have."""
        return self.tally if isinstance(self.tally, Confusion) else None

    def part(
        self, reads: Reads, *, exact: bool = False
    ) -> ClassCounts | MatrixCells | Probabilities | LabelSets | None:
        """The part that a measure reads, or None where this input does not have it."""
        if reads == "counts":
            return self.tally.class_counts(exact=exact)
        if reads == "cells":
            return MatrixCells.of(self.confusion, exact=exact) if self.confusion else None
        if reads == "probabilities":
            return self.probabilities
        return self.tally if isinstance(self.tally, LabelSets) else None


@dataclass(frozen=True)
class Slice:
    """The rows that share one value of a --by column."""

    column: str
    value: str
    evidence: Evidence


@dataclass(frozen=True)
class RepeatedIds:
    """Ids that stand on more than one row. Such rows agree, and are counted once."""

    ids: int
    extra_rows: int
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    """The evidence in one input, with where it came from."""

    evidence: Evidence
    source: Source
    slices: tuple[Slice, ...] = ()
    repeated_ids: RepeatedIds | None = None
