"""A classifier's scores, row by row, beside the truth, and the summaries that measures read."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.scores.ranking import Ranking, rank, rank_under
from mlpaudit.counts.scores.scales import Scale, scale_of

Given = Literal["classes", "positive", "top"]

LEAST_PROBABILITY = 2.0**-52
"""Log loss takes a smaller probability as this one, so that one row cannot make it infinite."""


class Bins(NamedTuple):
    """For each bin of confidence: its rows (or weight), and their confidence and hits, summed."""

    amount: Array
    confidence: Array
    hits: Array


class Pool(NamedTuple):
    """Every (row, class) pair ranked as one list, which is what micro averages measure."""

    rankings: list[Ranking]


@dataclass(frozen=True, eq=False)
class Probabilities:
    """Scores over the same labels, in the same order, as the confusion matrix they go with.

    Build one with `counts.scored.from_scores`. Every summary is worked out once and kept.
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
    """The class that a single column belongs to, out of two."""
    weights: Array | None = None
    log_odds: Array | None = None
    """The same scores from logits, where sure rows have not all been rounded to 1."""
    whole_scale: Scale | None = None
    """The scale of the input that these rows were taken from."""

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
        """A column for each class. The other class of two has the rest of the probability."""
        if self.given != "positive":
            return self.scores
        return self._both(self.scores, -self.scores if self.scale == "margins" else 1 - self.scores)

    @cached_property
    def sizes(self) -> Array:
        """Each row's weight, which is 1 where there are none."""
        return np.ones(len(self.true)) if self.weights is None else self.weights

    @cached_property
    def total(self) -> float:
        return float(self.sizes.sum())

    def summed(self, values: Array) -> float:
        """The weighted sum of one value a row."""
        return float((values if self.weights is None else values * self.weights).sum())

    @cached_property
    def of_truth(self) -> Array:
        """The score that each row gives its true class."""
        return np.asarray(self.matrix[np.arange(len(self.true)), self.true])

    @cached_property
    def squared_errors(self) -> Array:
        """Each row's squared distance from 1 for its true class and 0 for the others."""
        errors = self.matrix.copy()
        errors[np.arange(len(self.true)), self.true] -= 1
        return np.asarray(np.einsum("ij,ij->i", errors, errors))

    @cached_property
    def surprises(self) -> Array:
        """Each row's −ln of the probability of its true class."""
        return np.asarray(0 - np.log(np.clip(self.of_truth, LEAST_PROBABILITY, 1)))

    def within_top(self, k: int) -> Array:
        """Whether each true class is among the k highest. Tied classes share the last places."""
        ahead, tied = self._places
        return np.asarray(np.clip((min(k, self.matrix.shape[1]) - ahead) / tied, 0, 1))

    @cached_property
    def forecasts(self) -> tuple[Array, Mask]:
        """Each row's confidence, and whether what it was confident of came true."""
        if self.given != "classes":
            return self.scores, self.true == (self.pred if self.given == "top" else self.positive)
        rows, top = np.arange(len(self.true)), self.scores.argmax(axis=1)
        confidence = self.scores[rows, top]
        predicted_is_top = (self.pred >= 0) & (self.scores[rows, self.pred] == confidence)
        return confidence, self.true == np.where(predicted_is_top, self.pred, top)

    def bin_of(self, bins: int) -> Array:
        """Each row's bin. Bins are of equal width and hold their lower edge, the last also 1."""
        return np.searchsorted(np.arange(1, bins) / bins, self.forecasts[0], "right")

    def binned(self, bins: int) -> Bins:
        if bins not in self._bins:
            index = self.bin_of(bins)
            sums = (np.bincount(index, x * self.sizes, bins) for x in (1, *self.forecasts))
            self._bins[bins] = Bins(*sums)
        return self._bins[bins]

    @property
    def rankings(self) -> list[Ranking]:
        """Each class against the rest."""
        return self._rankings[0]

    @property
    def balanced_rankings(self) -> list[Ranking]:
        """The same, with the rows weighted as if all classes were of one size."""
        return self._rankings[1]

    def pooled(self, classes: Mask) -> Pool:
        key = classes.tobytes()
        if key not in self._pools:
            chosen, rows = np.flatnonzero(classes), self._weighty
            merits = self.merits[rows]
            if self.given == "positive" and self.log_odds is None and self.scale != "margins":
                merits = self._both(self.scores, np.round(1 - self.scores, 15))[rows]  # 1 - .7 = .3
            if len(chosen) < merits.shape[1]:
                merits = merits[:, chosen]
            positive = self.true[rows, None] == chosen
            weights = None if self.weights is None else np.repeat(self.weights[rows], len(chosen))
            self._pools[key] = Pool([rank(merits.ravel(), positive.ravel(), weights)])
        return self._pools[key]

    @cached_property
    def _rankings(self) -> tuple[list[Ranking], list[Ranking]]:
        rows = self._weighty
        true, sizes = self.true[rows], self.sizes[rows]
        shares = sizes / np.bincount(true, sizes)[true]
        pairs = [
            rank_under(np.ascontiguousarray(self.merits[rows, i]), true == i, sizes, shares)
            for i in range(len(self.labels))
        ]
        return [plain for plain, _ in pairs], [balanced for _, balanced in pairs]

    @cached_property
    def _places(self) -> tuple[Array, Array]:
        """How many classes outscore each row's true class, and how many, with it, tie."""
        own = self.merits[np.arange(len(self.true)), self.true][:, None]
        return (self.merits > own).sum(axis=1), (self.merits == own).sum(axis=1)

    @cached_property
    def merits(self) -> Array:
        """A column for each class that orders rows as its scores do, with nothing rounded away."""
        merits = self.scores if self.log_odds is None else self.log_odds
        return self._both(merits, -merits) if self.given == "positive" else merits

    @cached_property
    def _weighty(self) -> slice | Mask:
        """The rows that have any weight."""
        return slice(None) if self.weights is None or self.weights.all() else self.weights > 0

    @cached_property
    def _pools(self) -> dict[bytes, Pool]:
        return {}

    @cached_property
    def _bins(self) -> dict[int, Bins]:
        return {}

    def _both(self, positive: Array, other: Array) -> Array:
        return np.column_stack([other, positive] if self.positive else [positive, other])
