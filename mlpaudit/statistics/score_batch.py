"""The scores of many parts of an input, which a formula measures in one call.

Each part is a row of a table of weights, so every summary of `Probabilities` gains a first axis.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from mlpaudit.counts.cells import NO_CLASS, sums_by_part
from mlpaudit.counts.class_counts import Array, ClassCounts, Mask
from mlpaudit.counts.scores.probabilities import Bins, Pool, Probabilities
from mlpaudit.counts.scores.ranking import Areas, step_heights

_BY_ROW = ("true", "pred", "scores", "log_odds")


@dataclass(frozen=True, eq=False)
class ScoreBatch(Probabilities):
    """The parts either share one list of rows, or each has its own, one list after another."""

    amounts: Array = field(kw_only=True)
    """(parts, rows of a list): each row's weight in each part. A row of weight 0 is not in it."""
    curves: dict[str, "_Curves"] = field(default_factory=dict, kw_only=True)
    """The sorted scores, which a copy with other `amounts` shares."""

    @classmethod
    def reweighted(cls, p: Probabilities, amounts: Array) -> Self:
        """Parts that share these rows, which are then sorted only once."""
        given = {x.name: getattr(p, x.name) for x in fields(p)}
        given.update(weights=None, whole_scale=p.scale)
        return cls(**given, amounts=amounts)

    @classmethod
    def stacked(cls, parts: Sequence[Probabilities]) -> Self:
        """Parts with rows of their own. The shorter lists are padded with rows of weight 0."""

        def joined(name: str) -> Array:
            return np.concatenate([getattr(part, name) for part in parts])

        first, lengths = parts[0], np.array([len(part.true) for part in parts])
        is_real = np.arange(lengths.max()) < lengths[:, None]
        rows = np.cumsum(is_real) - 1
        weights = 1.0 if first.weights is None else joined("weights")[rows].reshape(is_real.shape)
        own: dict[str, Any] = {x: joined(x)[rows] for x in _BY_ROW if getattr(first, x) is not None}
        return cls.reweighted(replace(first, **own, whole_scale=first.scale), is_real * weights)

    def class_counts(self, declared: Mask | None) -> ClassCounts:
        """Each part's counts, which say what a measure of scores is averaged over."""
        size = len(self.labels)
        true, pred = self._in_lists(self.true), self._in_lists(self.pred)
        hits, support, predicted = (  # NO_CLASS, which is −1, falls in the extra first place
            sums_by_part(side + 1, self.amounts, size + 1)[:, 1:]
            for side in (np.where(true == pred, true, NO_CLASS), true, pred)
        )
        return replace(ClassCounts.from_margins(hits, support, predicted), declared=declared)

    @cached_property
    def total(self) -> Any:
        return self.amounts.sum(-1)

    def summed(self, values: Array) -> Any:
        return (self.amounts * self._in_lists(values)).sum(-1)

    def binned(self, bins: int) -> Bins:
        index, values = self._in_lists(self.bin_of(bins)), map(self._in_lists, self.forecasts)
        return Bins(*(sums_by_part(index, self.amounts * x, bins) for x in (1, *values)))

    @cached_property
    def areas(self) -> list[Areas]:
        return self._sorted("by class").areas(self.amounts)

    @cached_property
    def balanced_areas(self) -> list[Areas]:
        if len(self.labels) == 2:  # the rest is one class, whose weight changes no ROC AUC
            return self.areas
        true = self._in_lists(self.true)
        support = sums_by_part(true, self.amounts, len(self.labels))
        shares = np.take_along_axis(np.where(support > 0, support, 1), true, -1)
        return self._sorted("by class").areas(self.amounts / shares)

    def pooled(self, classes: Mask) -> Pool:
        """`classes` has a row for each part, or one for all."""
        key = classes.tobytes()
        if key not in self._pools:
            amounts = classes[..., None] * self.amounts[:, None]
            self._pools[key] = Pool(self._sorted("pooled").areas(amounts))
        return self._pools[key]

    def _sorted(self, kind: Literal["by class", "pooled"]) -> "_Curves":
        if kind not in self.curves:
            classes = np.arange(len(self.labels))
            keys = self._in_lists(self._pooled_keys if kind == "pooled" else self.sort_keys)
            keys = keys[..., : len(classes)].swapaxes(1, 2)
            is_own = self._in_lists(self.true)[:, None] == classes[:, None]
            shape = (len(keys), 1, -1) if kind == "pooled" else keys.shape
            self.curves[kind] = _Curves(keys.reshape(shape), is_own.reshape(shape))
        return self.curves[kind]

    def _in_lists(self, values: Array) -> Array:
        return values.reshape(-1, self.amounts.shape[1], *values.shape[1:])


class _Curves:
    """Scores of the shape (lists, curves, rows), sorted once for any weights of the rows.

    Each positive row is a step, which spans the rows that tie with it.
    """

    def __init__(self, keys: Array, positive: Mask) -> None:
        lists, _, rows = keys.shape
        order = np.argsort(-keys)
        keys, self.positive = (np.take_along_axis(x, order, -1) for x in (keys, positive))
        self.order = order + rows * np.arange(lists)[:, None, None]
        is_first = np.ones(keys.shape, dtype=bool)
        is_first[..., 1:] = keys[..., 1:] != keys[..., :-1]
        # Steps and ties are places in the flattened table.
        self.steps = np.flatnonzero(self.positive)
        self.curve = self.steps // rows
        edges, tie = np.flatnonzero(np.append(is_first, True)), np.cumsum(is_first)[self.steps]
        # Each curve's running totals begin with a 0, which shifts the later curves by one place.
        self.start, self.stop = edges[tie - 1] + self.curve, edges[tie] + self.curve

    def areas(self, amounts: Array) -> list[Areas]:
        """Each curve's areas, as arrays over the parts. `amounts` is as in `ScoreBatch`."""
        lists, curves, rows = self.order.shape
        # (parts that share the rows, lists, curves, rows). One of the first two axes has length 1.
        amounts = amounts.reshape(-1, lists * rows).take(self.order, 1)
        own = amounts * self.positive
        found, alarms = np.zeros((2, *amounts.shape[:-1], rows + 1))
        np.cumsum(own, -1, out=found[..., 1:])
        np.cumsum(amounts - own, -1, out=alarms[..., 1:])

        def at(values: Array, places: Array) -> Array:
            return values.reshape(len(values), -1).take(places, 1)

        hits, negatives = at(own, self.steps), alarms[..., -1]
        higher, reached = at(found, self.start), at(found, self.stop)
        above, through = at(alarms, self.start), at(alarms, self.stop)
        heights = step_heights(higher, reached, above, through, at(negatives, self.curve))
        sums = [sums_by_part(self.curve, hits * x, lists * curves) for x in (*heights, 1)]
        table = np.array([x.reshape(-1, curves) for x in (*sums, negatives)])
        return [Areas(*table[..., curve]) for curve in range(curves)]
