"""Sampling intervals for the measures of scores, from how much each row moves them.

Each is Wilson's interval, on as many 0/1 rows as would vary as much as the measure does. A few
rows at the ends of the range are imagined beside the real ones, so that a perfect score on a small
sample does not get an interval of no width.
"""

from collections.abc import Callable, Iterator
from math import log
from typing import NamedTuple

import numpy as np

from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.counts.scores.ranking import Ranking
from mlpaudit.measures.formulas.from_scores import (
    can_rank,
    has_distribution,
    has_outputs,
    has_runners_up,
)
from mlpaudit.measures.options import Options
from mlpaudit.statistics.proportions import Ends, proportion_interval

FEWEST_FOR_MEAN_PRECISION = 20
"""With fewer true rows a class's average precision runs high, and a mean adds those biases up."""

METHOD = (
    "Measures of scores use Wilson's interval, scaled by how much the rows move them (DeLong's "
    "variance for ROC AUC). Micro averages of ranks, Hand–Till AUC and ECE have none."
)

_IMAGINED = 1.0
"""The spread of the imagined rows: that of two hits and two misses."""

_IMAGINED_RANKS = 0.25
"""Less for ROC AUC, which imagines rows on both sides. benchmarks/scores.py shows the coverage."""


class ScoreIntervals(NamedTuple):
    """Laid out as `Intervals` is. A measure that is missing here has no interval."""

    overall: dict[str, tuple[float, float]]
    per_class: dict[str, Ends]
    method: str


class _Estimate(NamedTuple):
    """One class's value, the 0/1 rows that it is worth, and each real row's pull on it."""

    value: float
    worth: float
    pulls: Array


def score_intervals(evidence: Evidence, options: Options, confidence: float) -> ScoreIntervals:
    """Intervals for unweighted, independent rows. The method is empty where there are none."""
    p = evidence.probabilities
    if p is None or p.weights is not None or not len(p.true) or not can_rank(p):
        return ScoreIntervals({}, {}, "")
    overall = dict(_means(p, options, confidence))
    counts = evidence.tally.class_counts()
    averaged = counts.averaged(options.classes)
    weightings: dict[str, Array] = {"macro": averaged * 1.0, "weighted": averaged * counts.support}
    families = {
        "roc_auc": _Family(_roc_auc, p, weightings, confidence),
        "average_precision": _Family(_average_precision, p, weightings, confidence),
    }
    for i, ranking in enumerate(p.rankings):
        reached = np.searchsorted(-ranking.levels, -p.merits[:, i])
        for family in families.values():
            family.add(i, reached)
    for name, family in families.items():
        fewest = FEWEST_FOR_MEAN_PRECISION if name == "average_precision" else 1
        usable = family.defined & (counts.support >= fewest)
        for scope, weights in weightings.items():
            if weights.any() and usable[weights > 0].all():
                overall[f"{name}_{scope}"] = family.average(scope)
        if options.positive in p.labels:
            index = p.labels.index(options.positive)
            overall[name] = float(family.low[index]), float(family.high[index])
    return ScoreIntervals(overall, {name: (f.low, f.high) for name, f in families.items()}, METHOD)


class _Family:
    """A per-class measure's intervals, taken a class at a time, and those of its averages."""

    def __init__(
        self,
        estimate: Callable[[Ranking, Array, Mask, Array], _Estimate | None],
        p: Probabilities,
        weightings: dict[str, Array],
        confidence: float,
    ) -> None:
        self.estimate, self.p, self.confidence = estimate, p, confidence
        self.shares = {scope: w / (w.sum() or 1) for scope, w in weightings.items()}
        self.pulls = {scope: np.zeros(len(p.true)) for scope in weightings}
        self.value, self.deviation, self.low = np.zeros((3, len(p.labels)))
        self.high, self.defined = np.ones(len(p.labels)), np.zeros(len(p.labels), dtype=bool)

    def add(self, i: int, reached: Array) -> None:
        """`reached` is, for each row, the first step of the ranking that is not above its score."""
        found = self.estimate(self.p.rankings[i], reached, self.p.true == i, self.p.merits[:, i])
        if found is None:
            return
        self.defined[i], self.value[i] = True, found.value
        self.low[i], self.high[i] = _wilson(found.value, found.worth, self.confidence)
        self.deviation[i] = _length(found.pulls)
        for scope, shares in self.shares.items():
            self.pulls[scope] += shares[i] * found.pulls

    def average(self, scope: str) -> tuple[float, float]:
        """The classes' margins, added as far as the same rows move them, or else as squares."""
        shares = self.shares[scope]
        mean = float(shares @ self.value)
        pulls = self.pulls[scope]
        if scope == "weighted":  # a row also adds to the weight of its class
            pulls = pulls + (self.value[self.p.true] - mean) / len(pulls)
        together = _length(pulls) / (shares @ self.deviation or 1)
        down, up = (
            max(together * margins.sum(), _length(margins))
            for margins in (shares * (self.value - self.low), shares * (self.high - self.value))
        )
        return max(float(mean - down), 0.0), min(float(mean + up), 1.0)


def _roc_auc(r: Ranking, reached: Array, own: Mask, scores: Array) -> _Estimate | None:
    if not r.positives or not r.negatives:
        return None
    value = min(float((r.hits * r.beaten).sum()) / r.positives, 1.0)
    tied = np.r_[r.levels, np.nan][reached] == scores
    beaten_by = np.r_[0, np.cumsum(r.hits)][reached] + tied * np.r_[r.hits / 2, 0][reached]
    pulls = (beaten_by / r.positives - value) * ~own
    of_positives = r.beaten[reached[own]] - value
    worth = 1 / sum(
        _dispersion(_length(gaps) ** 2, value, size, _IMAGINED_RANKS) / size
        for gaps, size in ((of_positives, r.positives), (pulls, r.negatives))
    )
    pulls /= r.negatives
    pulls[own] = of_positives / r.positives
    return _Estimate(value, worth, pulls)


def _average_precision(r: Ranking, reached: Array, own: Mask, _: Array) -> _Estimate | None:
    if not r.positives:
        return None
    precision, called = r.precision, np.cumsum(r.hits) + r.through
    value = min(float((r.hits * precision).sum()) / r.positives, 1.0)

    def from_here_down(change: Array) -> Array:
        """A row is among those called positive at its own step and at every lower one."""
        return np.append(np.cumsum((r.hits * change / called / r.positives)[::-1])[::-1], 0)

    pulls = from_here_down(-precision)[reached]
    steps = reached[own]
    pulls[own] = from_here_down(1 - precision)[steps] + (precision[steps] - value) / r.positives
    squares = (r.positives * _length(pulls)) ** 2
    return _Estimate(value, r.positives / _dispersion(squares, value, r.positives), pulls)


def _means(
    p: Probabilities, options: Options, confidence: float
) -> Iterator[tuple[str, tuple[float, float]]]:
    """The measures that are a mean over rows."""
    if has_outputs(p):
        low, high = _mean_interval(p.squared_errors, 2, confidence)
        yield "mse", (low, high)
        if has_distribution(p):
            halved = 2 if p.matrix.shape[1] == 2 else 1
            yield "brier", (low / halved, min(high / halved, 2.0))
    if has_distribution(p):  # a surprise as large as ln(rows) could well have gone unseen
        yield "log_loss", _mean_interval(p.surprises, 2 + log(len(p.true)), confidence)
    if has_runners_up(p):
        yield "top_k_accuracy", _mean_interval(p.within_top(options.top_k), 1, confidence)


def _mean_interval(values: Array, most: float, confidence: float) -> tuple[float, float]:
    """For values from 0 to `most`, or to the largest of them."""
    most = max(most, float(values.max()))
    mean = float(values.mean()) / most
    squares = _length(values / most - mean) ** 2
    worth = len(values) / _dispersion(squares, mean, len(values))
    low, high = _wilson(mean, worth, confidence)
    return low * most, high * most


def _dispersion(squares: float, mean: float, size: float, imagined: float = _IMAGINED) -> float:
    """A sum of squared deviations, over that of 0/1 rows with the same mean."""
    return (squares + imagined) / (size * mean * (1 - mean) + imagined)


def _wilson(share: float, worth: float, confidence: float) -> tuple[float, float]:
    low, high = proportion_interval(min(share, 1) * worth, worth, confidence)
    return float(low), float(high)


def _length(vector: Array) -> float:
    return float(np.sqrt(np.einsum("i,i", vector, vector)))
