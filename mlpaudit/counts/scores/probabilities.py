"""A classifier's scores for each row, and the cached summaries that measures are computed from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from mlpaudit.counts.blocks import by_blocks, in_parallel
from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.scores.ranking import Areas, Ranking, rank
from mlpaudit.counts.scores.scales import Scale, scale_of

Given = Literal["classes", "positive", "top"]
"""What the scores are: a column for each class, the positive class's score alone, or the confidence
in the predicted (top) class alone."""

Summary = TypeVar("Summary")

LEAST_PROBABILITY = 2.0**-52
"""Log loss clips probabilities to at least this, so that one row cannot make it infinite."""


class Bins(NamedTuple):
    """Calibration bins: each one's total weight, summed confidence and weight of correct
    forecasts."""

    amount: Array
    confidence: Array
    hits: Array


class Pool(NamedTuple):
    """Every (row, class) pair ranked as one list, which is what micro averages measure."""

    areas: list[Areas]


@dataclass(frozen=True, eq=False)
class Probabilities:
    """Scores whose labels are the same, and in the same order, as their confusion matrix's.

    The scores need not be true probabilities: `scale` says whether they are.
    """

    labels: tuple[str, ...]
    true: Array
    """Each row's true class, as an index into `labels`."""
    pred: Array
    """Each row's predicted class, or NO_CLASS."""
    scores: Array
    """(rows, columns) where `given` is "classes", and otherwise (rows,).

    Columns past the last label are those of ignored classes, which still compete for a row.
    With three or more classes they may be float32, so widen them before any arithmetic.
    """
    given: Given = "classes"
    positive: int | None = None
    """Where `given` is "positive", the index (0 or 1) of the class that the scores are for."""
    weights: Array | None = None
    log_odds: Array | None = None
    """Kept where logits were given, since confident rows' probabilities round to 1 and then tie."""
    whole_scale: Scale | None = None
    """In a slice, the scale of the whole input, so that every slice is treated alike."""
    headings: tuple[str, ...] = ()
    """The names of the columns of scores, less what a pattern such as p_* has in common."""

    def take(self, rows: Array) -> "Probabilities":
        """Some of the rows, by index or mask."""
        return replace(
            self,
            true=self.true[rows],
            pred=self.pred[rows],
            scores=self.scores[rows],
            weights=None if self.weights is None else self.weights[rows],
            log_odds=None if self.log_odds is None else self.log_odds[rows],
            whole_scale=self.scale,
        )

    @cached_property
    def scale(self) -> Scale:
        return self.whole_scale or scale_of(self.scores)

    @cached_property
    def matrix(self) -> Array:
        """The scores with a column for each class. A single p gives the negative class 1 − p."""
        if self.given != "positive":
            return self.scores
        return self._two_columns(
            self.scores, -self.scores if self.scale == "margins" else 1 - self.scores
        )

    @cached_property
    def sizes(self) -> Array:
        """Each row's weight, or 1 if the rows are not weighted."""
        return np.broadcast_to(1.0, len(self.true)) if self.weights is None else self.weights

    @cached_property
    def total(self) -> float:
        return float(self.sizes.sum())

    def summed(self, values: Array) -> float:
        """The weighted sum of `values`, which holds one value for each row."""
        return float((values if self.weights is None else values * self.weights).sum())

    @property
    def of_truth(self) -> Array:
        """The score that each row gives its true class."""
        return by_blocks(lambda *part: score_of(*part).astype(float), self.matrix, self.true)

    @cached_property
    def total_squared_error(self) -> float:
        return self.summed(self.squared_errors)

    @property
    def squared_errors(self) -> Array:
        """Each row's squared distance from its one-hot truth: its term in the Brier score."""
        return by_blocks(_squared_errors, self.matrix, self.true)

    @property
    def surprises(self) -> Array:
        """Each row's −ln(probability of its true class): its term in the log loss."""
        return by_blocks(lambda x: 0 - np.log(np.clip(x, LEAST_PROBABILITY, 1)), self.of_truth)

    def within_top(self, k: int) -> Array:
        """Each row's top-k credit: 1 if its true class is among the k highest, and 0 if not.

        A tie across the cut earns the chance of being inside if ties were broken at random.
        """
        k = min(k, self.matrix.shape[1])
        return by_blocks(lambda x: np.clip((k - x[:, 0]) / x[:, 1], 0, 1), self._true_class_rank)

    @cached_property
    def forecasts(self) -> tuple[Array, Mask]:
        """The pairs that calibration compares: each row's confidence, and whether it came true.

        The forecast is of the positive class where only its score is given, and else of the top
        class.
        """
        if self.given != "classes":
            return self.scores, self.true == (self.pred if self.given == "top" else self.positive)
        top = by_blocks(_top_class, self.scores, self.pred)
        return by_blocks(score_of, self.scores, top).astype(float, copy=False), self.true == top

    def bin_of(self, bins: int) -> Array:
        """Each row's calibration bin. Bins are [low, high) of equal width; the last includes 1."""
        return np.searchsorted(np.arange(1, bins) / bins, self.forecasts[0], "right")

    def binned(self, bins: int) -> Bins:
        if bins not in self._bins:
            index = self.bin_of(bins)
            weighted = (x if self.weights is None else x * self.weights for x in self.forecasts)
            sums = (np.bincount(index, x, bins) for x in chain([self.sizes], weighted))
            self._bins[bins] = Bins(*sums)
        return self._bins[bins]

    @cached_property
    def rankings(self) -> list[Ranking]:
        """A one-vs-rest ranking for each class."""
        return self._for_each_class(lambda ranking: ranking, self.weights)

    @cached_property
    def areas(self) -> list[Areas]:
        return [ranking.areas() for ranking in self.rankings]

    @cached_property
    def balanced_areas(self) -> list[Areas]:
        """Each class's areas for its ROC AUC against the other classes, given equal weights."""
        support = np.bincount(self.true, self.weights)
        sizes = support[support > 0]
        if len(sizes) <= 2 or (sizes == sizes[0]).all():  # the other classes already weigh alike
            return self.areas
        shares = np.where(support > 0, support, 1.0)[self.true]
        return self._for_each_class(Ranking.areas, np.divide(self.sizes, shares, out=shares))

    def pooled(self, classes: Mask) -> Pool:
        """What a micro average over these classes measures. The large ranking is not kept."""
        key = classes.tobytes()
        if key not in self._pools:
            self._pools[key] = Pool([self.pooled_ranking(classes).areas()])
        return self._pools[key]

    def pooled_ranking(self, classes: Mask) -> Ranking:
        """One ranking of all the (row, class) pairs of these classes."""
        chosen, rows = np.flatnonzero(classes), self._weighted_rows
        sort_keys = self._pooled_keys[rows]
        if len(chosen) < sort_keys.shape[1]:
            sort_keys = sort_keys[:, chosen]
        weights = None if self.weights is None else self.weights[rows]
        return rank(sort_keys, self.true[rows, None] == chosen, weights)

    @property
    def _pooled_keys(self) -> Array:
        """`sort_keys` on one scale for all the classes."""
        if self.given == "positive" and self.log_odds is None and self.scale != "margins":
            # Rounding makes 1 - 0.7 tie with another row's 0.3, which in floats it does not.
            return self._two_columns(self.scores, np.round(1 - self.scores, 15))
        return self.sort_keys

    def _for_each_class(
        self, summarise: Callable[[Ranking], Summary], weights: Array | None
    ) -> list[Summary]:
        rows, sort_keys = self._weighted_rows, self.sort_keys
        true, weights = self.true[rows], None if weights is None else weights[rows]

        def of_class(i: int) -> Summary:
            return summarise(rank(np.ascontiguousarray(sort_keys[rows, i]), true == i, weights))

        return in_parallel(of_class, range(len(self.labels)), sort_keys.size)

    @cached_property
    def _true_class_rank(self) -> Array:
        """For each row, how many classes outscore the true one, and how many tie (itself too)."""
        return by_blocks(_ahead_and_tied, self.sort_keys, self.true)

    @cached_property
    def sort_keys(self) -> Array:
        """The (rows, classes) values to rank by: log odds if kept, as they lose no precision.

        The negative class of a single column gets −score, which orders the rows as 1 − p does.
        """
        sort_keys = self.scores if self.log_odds is None else self.log_odds
        return self._two_columns(sort_keys, -sort_keys) if self.given == "positive" else sort_keys

    def thresholds(self, index: int, sort_keys: Array) -> Array:
        """Some of a class's sort keys as its own scores, or as its logits if those were given."""
        is_complement = self.given == "positive" and index != self.positive
        if is_complement and self.log_odds is None and self.scale != "margins":
            return 1 + sort_keys
        return sort_keys

    @cached_property
    def _weighted_rows(self) -> slice | Mask:
        """The rows whose weight is above 0."""
        return slice(None) if self.weights is None or self.weights.all() else self.weights > 0

    @cached_property
    def _pools(self) -> dict[bytes, Pool]:
        return {}

    @cached_property
    def _bins(self) -> dict[int, Bins]:
        return {}

    def _two_columns(self, positive: Array, other: Array) -> Array:
        return np.column_stack([other, positive] if self.positive else [positive, other])


def score_of(scores: Array, classes: Array) -> Array:
    """Each row's score in the column that `classes` gives for it."""
    return np.asarray(scores[np.arange(len(scores)), classes])


def _squared_errors(scores: Array, true: Array) -> Array:
    errors = scores.astype(float, order="C")
    errors[np.arange(len(true)), true] -= 1
    return np.asarray(np.einsum("ij,ij->i", errors, errors))


def _top_class(scores: Array, pred: Array) -> Array:
    """Each row's class with the highest score. A tie goes to the predicted class."""
    top = scores.argmax(axis=1)
    return np.where((pred >= 0) & (score_of(scores, pred) == score_of(scores, top)), pred, top)


def _ahead_and_tied(scores: Array, true: Array) -> Array:
    own, counter = score_of(scores, true)[:, None], np.min_scalar_type(-scores.shape[1] - 1)
    sides = (scores > own, scores == own)
    return np.column_stack([np.einsum("ij->i", side, dtype=counter) for side in sides])
