"""Rank one class's rows against the rest by score. ROC and precision-recall curves follow."""

from typing import NamedTuple

import numpy as np

from mlpaudit.counts.blocks import CACHED_VALUES, blocks, large_blocks
from mlpaudit.counts.class_counts import Array, Mask

_SORTED_AT_ONCE = 1 << 22
_PLACED_AT_ONCE = 1 << 18


class Areas(NamedTuple):
    """The areas under a ranking's curves, each times the positives."""

    roc: float
    precision_steps: float
    precision_trapezoids: float
    """The curve starts at a precision of 1, with no rows."""
    positives: float
    negatives: float


class Ranking(NamedTuple):
    """The steps of a one-vs-rest curve: one for each distinct score of a positive, highest first.

    Each array has an entry for each step. Counts are integers, or else sums of weights.
    """

    levels: Array
    """The step's score."""
    hits: Array
    """The positives with exactly this score."""
    above: Array
    """The negatives with a higher score."""
    through: Array
    """The negatives with this score or a higher one."""
    negatives: float

    @property
    def positives(self) -> float:
        return float(self.hits.sum())

    @property
    def beaten(self) -> Array:
        """The share of negatives that each step outscores, with ties as half.

        Its mean over the positives is the ROC AUC.
        """
        return _beaten(self.above, self.through, self.negatives)

    @property
    def precision(self) -> Array:
        """The precision when the threshold is set at each step's score."""
        found = np.cumsum(self.hits)
        return np.asarray(found / (found + self.through))

    def areas(self) -> Areas:
        sums, found_before = np.zeros(3), 0.0
        for part in blocks(len(self.hits), CACHED_VALUES):
            hits, above, through = (x[part] for x in self[1:4])
            found = found_before + np.append(0, np.cumsum(hits))
            heights = step_heights(found[:-1], found[1:], above, through, self.negatives)
            sums += [(hits * height).sum() for height in heights]
            found_before = found[-1]
        roc, steps, trapezoids = sums
        return Areas(roc, steps, trapezoids, self.positives, self.negatives)


def step_heights(
    found_before: Array, found: Array, above: Array, through: Array, negatives: float | Array
) -> tuple[Array, Array, Array]:
    """What each positive of a step adds to the first three `Areas`.

    `found_before` and `found` are the positives above the step, and those through it.
    """
    before, after = _precision(found_before, above), _precision(found, through)
    return _beaten(above, through, negatives), after, (before + after) / 2


def _beaten(above: Array, through: Array, negatives: float | Array) -> Array:
    return np.asarray(1 - (above + through) / np.where(negatives > 0, 2 * negatives, 1))


def _precision(found: Array, alarms: Array) -> Array:
    """1 where no row is flagged."""
    flagged = found + alarms
    return np.asarray(np.divide(found, flagged, out=np.ones(flagged.shape), where=flagged > 0))


def rank(scores: Array, positive: Mask, weights: Array | None = None) -> Ranking:
    """The ranking of the `positive` scores against the others, in a column or a whole table.

    Any weights are one for each row, and must be above 0.
    """
    if weights is not None:
        return _weighted_rank(scores, positive, weights)
    levels, hits = _distinct(scores[positive])
    above, through = np.zeros((2, len(levels)), np.int32)  # MOST_SCORES fits, even twice
    for part in _blocks_of(scores, _SORTED_AT_ONCE):
        others = _sorted_negatives(scores[part], positive[part])
        for steps in blocks(len(levels), CACHED_VALUES):
            below, up_to = _counts_up_to(others, levels[steps])
            above[steps] += len(others) - up_to
            through[steps] += len(others) - below
    negatives = float(scores.size - hits.sum())
    return Ranking(levels[::-1], hits[::-1], above[::-1], through[::-1], negatives)


def places(levels: Array, scores: Array) -> Array:
    """Where each score stands among a ranking's levels, from the top.

    Its place is 2k + 1 if it equals level k, and 2k if it lies between levels k − 1 and k.
    """
    order, ascending = _sorted(scores)
    edges = np.zeros(2 * len(levels) + 2, np.int32)
    edges[1:-1:2], edges[2:-1:2] = _counts_up_to(ascending, levels[::-1])
    edges[-1] = len(scores)
    found = np.empty(len(scores), np.intp)
    found[order] = np.repeat(np.arange(2 * len(levels), -1, -1, dtype=np.int32), np.diff(edges))
    return found


def _sorted_negatives(scores: Array, positive: Mask) -> Array:
    """The positives are sorted to the end and cut off, which is faster than picking the others."""
    ascending, own = scores.flatten(), np.flatnonzero(positive)
    ascending[own] = np.inf
    ascending.sort()  # with no weights to carry along, this is several times faster than argsort
    return ascending[: len(ascending) - len(own)]


def _weighted_rank(scores: Array, positive: Mask, weights: Array) -> Ranking:
    levels = _distinct(scores[positive])[0][::-1]
    hits, others = np.zeros(len(levels)), np.zeros(2 * len(levels) + 1)
    for part in _blocks_of(scores, _PLACED_AT_ONCE):
        place, own = places(levels, scores[part].ravel()), np.flatnonzero(positive[part])
        amounts = np.repeat(weights[part], scores.shape[1]) if scores.ndim > 1 else weights[part]
        hits += np.bincount(place[own] // 2, amounts[own], len(hits))
        place[own] = len(others)  # a spare place, which is dropped
        others += np.bincount(place, amounts, len(others) + 1)[:-1]
    from_top = np.cumsum(others, out=others)
    return Ranking(levels, hits, from_top[:-1:2], from_top[1::2], from_top[-1])


def _blocks_of(scores: Array, least_scores: int) -> list[slice]:
    return large_blocks(len(scores), least_scores * len(scores) // max(scores.size, 1))


def _distinct(scores: Array) -> tuple[Array, Array]:
    """The distinct scores, lowest first, and how often each occurs. It sorts `scores` itself."""
    scores.sort()
    is_first = np.ones(len(scores) + 1, dtype=bool)
    is_first[1:-1] = scores[1:] != scores[:-1]
    return scores[is_first[:-1]], np.diff(np.flatnonzero(is_first).astype(np.int32))


def _sorted(scores: Array) -> tuple[Array, Array]:
    """The order that sorts the scores, and the scores in that order."""
    scores = np.ascontiguousarray(scores)
    if scores.dtype != np.float32:
        order = np.argsort(scores)
        return order, scores[order]
    # Sorting integers that hold a score's bits above its row is several times faster than argsort.
    # A negative float's other bits are flipped, as they grow while it falls.
    bits = scores.view(np.int32)
    packed = np.left_shift(bits ^ ((bits >> 31) & 0x7FFFFFFF), 32, dtype=np.int64)
    packed |= np.arange(len(scores), dtype=np.int32)
    packed.sort()
    packed &= 0xFFFFFFFF
    return packed, np.sort(scores)


def _counts_up_to(ascending: Array, levels: Array) -> tuple[Array, Array]:
    """How many values are below each level, and how many are at most that."""
    below = np.searchsorted(ascending, levels, "left")
    if not len(ascending):
        return below, below
    up_to, tied = below.copy(), np.flatnonzero(ascending.take(below, mode="clip") == levels)
    up_to[tied] = np.searchsorted(ascending, levels[tied], "right")
    return below, up_to
