"""Measure many parts of one input, such as its slices, with one call of each formula."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import compress
from typing import TypeVar

import numpy as np
from msgspec import structs

from mlpaudit.counts.blocks import CACHED_VALUES
from mlpaudit.counts.cells import NO_CLASS
from mlpaudit.counts.class_counts import ClassCounts
from mlpaudit.counts.confusion import MatrixCells
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.averaging import Evaluation, counts_for, evaluate
from mlpaudit.measures.evaluate import Score, applicable, as_score, one_class, reported, score_of
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure
from mlpaudit.statistics.estimates import Estimator
from mlpaudit.statistics.proportions import wilson_interval
from mlpaudit.statistics.score_batch import ScoreBatch

Found = TypeVar("Found")

_MOST_STACKED_CELLS = 500_000
"""Parts with many classes share few cells, so their table would be large and mostly zeros."""


@dataclass(frozen=True)
class Batch:
    """Parts whose arrays can be stacked. Each method gives a result for each part."""

    parts: Sequence[Evidence]
    options: Options
    """`options.positive` has the same place among each part's labels, or is None."""

    def all_scores(self) -> list[dict[str, Score]]:
        """Every measure that applies, by id."""
        measures = reported(self.parts[0], self.options)
        ids, columns = [x.id for x in measures], (self.scores(Reference(x)) for x in measures)
        return [dict(zip(ids, row, strict=True)) for row in zip(*columns, strict=True)]

    def scores(self, reference: Reference) -> list[Score]:
        """One measure. A per-class one is that of the positive class."""
        measure, options = reference.measure, reference.options(self.options)
        if measure.reads == "rows":  # parts of one size mostly have the same coverage
            keys = [part.coverage for part in self.parts]
            distinct = dict(zip(keys, self.parts, strict=True))
            found = {key: score_of(reference, part, options) for key, part in distinct.items()}
            return [found[key] for key in keys]
        if len(self.parts) == 1 or (stacked := self._stacked(measure)) is None:
            return [score_of(reference, part, options) for part in self.parts]
        part = None if measure.reads == "counts" else stacked
        each = evaluate(measure, self._counts, options, part)
        if measure.scope == "class":
            own_gap = each.gaps & (np.arange(each.gaps.shape[1]) == self._positive)
            each = replace(one_class(each, self._positive), gaps=own_gap)
        return self._as_scores(measure, each)

    def proportions(self, measure: Measure, estimator: Estimator) -> list[Score]:
        """A share of rows, such as accuracy or recall, with its interval."""
        first, reference = self.parts[0], Reference(measure)
        if estimator.withheld or first.tally.weighted:
            return self.scores(reference)
        if first.groups or measure.reads != "counts":
            estimator = replace(estimator, options=self.options)
            return [estimator.with_interval(reference, part) for part in self.parts]
        hits, rows, _ = measure.formula(counts_for(measure, self._counts))
        ends = np.array(wilson_interval(hits, rows, estimator.confidence))
        lows, highs = (ends[..., self._positive] if measure.scope == "class" else ends).tolist()
        return [
            score if score.cause else structs.replace(score, interval=(low, high))
            for score, low, high in zip(self.scores(reference), lows, highs, strict=True)
        ]

    def _as_scores(self, measure: Measure, each: Evaluation) -> list[Score]:
        values = np.clip(each.value, *measure.sure_range).tolist()
        scores = [Score(value=value) for value in values]
        for place in np.flatnonzero(~each.defined | (each.low != each.high)).tolist():
            single = Evaluation(*(array[place] for array in vars(each).values()))
            gaps = tuple(compress(self.parts[place].labels, single.gaps.tolist()))
            scores[place] = as_score(measure, single, gaps)
        return scores

    def _stacked(self, measure: Measure) -> ClassCounts | MatrixCells | ScoreBatch | None:
        """What the measure reads, with a first axis of parts. None if it cannot have one."""
        if not measure.applies_to(self.parts[0]):
            return None
        if measure.reads == "probabilities":
            return self._probabilities
        if measure.reads == "cells":
            return self._cells
        return self._counts if measure.reads == "counts" else None

    @cached_property
    def _positive(self) -> int:
        return self.parts[0].labels.index(str(self.options.positive))

    @cached_property
    def _counts(self) -> ClassCounts:
        each = [part.tally.class_counts() for part in self.parts]
        names = [x.name for x in fields(ClassCounts) if getattr(each[0], x.name) is not None]
        return ClassCounts(**{x: np.array([getattr(one, x) for one in each]) for x in names})

    @cached_property
    def _probabilities(self) -> ScoreBatch:
        return ScoreBatch.stacked([x.probabilities for x in self.parts if x.probabilities])

    @cached_property
    def _cells(self) -> MatrixCells | None:
        """Every cell that any part has. Weights are left out, as in a batch their rounding error
        could turn the 0/0 of a weighted kappa into a number."""
        tables = [part.confusion for part in self.parts if part.confusion]
        first, size = tables[0], len(tables[0].labels) + 1
        if first.weighted or any(table.labels != first.labels for table in tables):
            return None
        true, pred, rows = (
            np.concatenate([getattr(table, name) for table in tables])
            for name in ("true", "pred", "amounts")
        )
        _, kept, cell = np.unique(true * size + pred, return_index=True, return_inverse=True)
        if len(tables) * len(kept) > _MOST_STACKED_CELLS:
            return None
        amounts = np.zeros((len(tables), len(kept)))
        amounts[np.repeat(np.arange(len(tables)), [len(x.true) for x in tables]), cell] = rows
        return MatrixCells.over(first, true[kept], pred[kept], amounts)


def in_batches(
    parts: Sequence[Evidence], options: Options, work: Callable[[Batch], Iterable[Found]]
) -> list[Found]:
    """The results of `work`, in the order of the parts. A part may lack the positive class."""
    alike, found = defaultdict(list), dict[int, Found]()
    for place, part in enumerate(parts):
        alike[_kind(part, options.positive)].append(place)
    for places in alike.values():
        has_positive = options.positive in parts[places[0]].labels
        own = options if has_positive else structs.replace(options, positive=None)
        for some in _of_similar_size({place: _size(parts[place]) for place in places}):
            found.update(zip(some, work(Batch([parts[x] for x in some], own)), strict=True))
    return [found[place] for place in range(len(parts))]


def _kind(part: Evidence, positive: str | None) -> Hashable:
    """What decides the shapes of a part's arrays, and which measures apply to it."""
    tally, counts, confusion = part.tally, part.tally.class_counts(), part.confusion
    return (
        len(tally.labels),
        tally.labels.index(positive) if positive in tally.labels else None,
        tally.weighted,
        *(x is None for x in (counts.declared, counts.unearned, part.groups)),
        (confusion.no_answers, NO_CLASS in confusion.pred.tolist())
        if confusion
        else tuple(measure.id for measure in applicable(part)),
    )


def _size(part: Evidence) -> int:
    """About how many values a part adds to its batch."""
    if part.probabilities is not None:
        return len(part.probabilities.true) * len(part.labels)
    return len(part.labels) + (len(part.confusion.true) if part.confusion else 0)


def _of_similar_size(sizes: dict[int, int]) -> Iterator[list[int]]:
    """The keys in batches that fit the processor's cache when padded. A large part is alone."""
    batch: list[int] = []
    for place in sorted(sizes, key=sizes.__getitem__):
        if batch and (len(batch) + 1) * sizes[place] > CACHED_VALUES:
            yield batch
            batch = []
        batch.append(place)
    yield batch
