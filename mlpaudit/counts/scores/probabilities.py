"""A classifier's scores for each row, and the cached summaries that measures are computed from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.scores.ranking import Ranking, rank, rank_under
from mlpaudit.counts.scores.scales import Scale, scale_of

Given = Literal["classes", "positive", "top"]
"""What the scores are: a column for each class, the positive class's score alone, or the confidence
in the predicted (top) class alone."""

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

    rankings: list[Ranking]


@dataclass(frozen=True, eq=False)
class Probabilities:
    """Scores whose labels are the same, and in the same order, as their confusion matrix's.

    Build one with `from_columns.from_scores`. The scores need not be true probabilities: `scale`
    says whether they are.
    """

    labels: tuple[str, ...]
    true: Array
    """Each row's true class, as an index into `labels`."""
    pred: Array
    """Each row's predicted class, or NO_CLASS."""
    scores: Array
    """(rows, columns) where `given` is "classes", and otherwise (rows,).

    Columns past the last label are those of ignored classes, which still compete for a row.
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
        return np.ones(len(self.true)) if self.weights is None else self.weights

    @cached_property
    def total(self) -> float:
        return float(self.sizes.sum())

    def summed(self, values: Array) -> float:
        """The weighted sum of `values`, which holds one value for each row."""
        return float((values if self.weights is None else values * self.weights).sum())

    @cached_property
    def of_truth(self) -> Array:
        """The score that each row gives its true class."""
        return np.asarray(self.matrix[np.arange(len(self.true)), self.true])

    @cached_property
    def squared_errors(self) -> Array:
        """Each row's squared distance from its one-hot truth: its term in the Brier score."""
        errors = self.matrix.copy()
        errors[np.arange(len(self.true)), self.true] -= 1
        return np.asarray(np.einsum("ij,ij->i", errors, errors))

    @cached_property
    def surprises(self) -> Array:
        """Each row's −ln(probability of its true class): its term in the log loss."""
        return np.asarray(0 - np.log(np.clip(self.of_truth, LEAST_PROBABILITY, 1)))

    def within_top(self, k: int) -> Array:
        """Each row's top-k credit: 1 if its true class is among the k highest, and 0 if not.

        A tie across the cut earns the chance of being inside if ties were broken at random.
        """
        ahead, tied = self._true_class_rank
        return np.asarray(np.clip((min(k, self.matrix.shape[1]) - ahead) / tied, 0, 1))

    @cached_property
    def forecasts(self) -> tuple[Array, Mask]:
        """The pairs that calibration compares: each row's confidence, and whether it came true.

        The forecast is of the positive class where only its score is given, and else of the top
        class.
        """
        if self.given != "classes":
            return self.scores, self.true == (self.pred if self.given == "top" else self.positive)
        rows, top = np.arange(len(self.true)), self.scores.argmax(axis=1)
        confidence = self.scores[rows, top]
        predicted_is_top = (self.pred >= 0) & (self.scores[rows, self.pred] == confidence)
        return confidence, self.true == np.where(predicted_is_top, self.pred, top)

    def bin_of(self, bins: int) -> Array:
        """Each row's calibration bin. Bins are [low, high) of equal width; the last includes 1."""
        return np.searchsorted(np.arange(1, bins) / bins, self.forecasts[0], "right")

    def binned(self, bins: int) -> Bins:
        if bins not in self._bins:
            index = self.bin_of(bins)
            sums = (np.bincount(index, x * self.sizes, bins) for x in (1, *self.forecasts))
            self._bins[bins] = Bins(*sums)
        return self._bins[bins]

    @property
    def rankings(self) -> list[Ranking]:
        """A one-vs-rest ranking for each class."""
        return self._rankings[0]

    @property
    def balanced_rankings(self) -> list[Ranking]:
        """One-vs-rest rankings with the rows reweighted so that every class has equal weight."""
        return self._rankings[1]

    def pooled(self, classes: Mask) -> Pool:
        """One ranking of all the (row, class) pairs of these classes, for a micro average."""
        key = classes.tobytes()
        if key not in self._pools:
            chosen, rows = np.flatnonzero(classes), self._weighted_rows
            sort_keys = self.sort_keys[rows]
            if self.given == "positive" and self.log_odds is None and self.scale != "margins":
                # Rounding makes 1 - 0.7 tie with another row's 0.3, which in floats it does not.
                sort_keys = self._two_columns(self.scores, np.round(1 - self.scores, 15))[rows]
            if len(chosen) < sort_keys.shape[1]:
                sort_keys = sort_keys[:, chosen]
            positive = self.true[rows, None] == chosen
            weights = None if self.weights is None else np.repeat(self.weights[rows], len(chosen))
            self._pools[key] = Pool([rank(sort_keys.ravel(), positive.ravel(), weights)])
        return self._pools[key]

    @cached_property
    def _rankings(self) -> tuple[list[Ranking], list[Ranking]]:
        rows = self._weighted_rows
        true, sizes = self.true[rows], self.sizes[rows]
        shares = sizes / np.bincount(true, sizes)[true]
        pairs = [
            rank_under(np.ascontiguousarray(self.sort_keys[rows, i]), true == i, sizes, shares)
            for i in range(len(self.labels))
        ]
        return [plain for plain, _ in pairs], [balanced for _, balanced in pairs]

    @cached_property
    def _true_class_rank(self) -> tuple[Array, Array]:
        """For each row, how many classes outscore the true one, and how many tie (itself too)."""
        own = self.sort_keys[np.arange(len(self.true)), self.true][:, None]
        return (self.sort_keys > own).sum(axis=1), (self.sort_keys == own).sum(axis=1)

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
