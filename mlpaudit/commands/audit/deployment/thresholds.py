"""Choose a threshold on one class's scores, on all the rows and by cross-validation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, isqrt
from typing import NamedTuple

import numpy as np

from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.confusion import MatrixCells
from mlpaudit.figures.gates import Gate
from mlpaudit.measures.averaging import evaluate
from mlpaudit.measures.costs import EXPECTED_COST
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.traits import linear_form
from mlpaudit.statistics.dirichlet import counts_of

FOLDS = 10


class Thresholds(NamedTuple):
    """The thresholds to try, from the highest, and the amounts of rows that each one flags.

    The first is infinity, which flags nothing. The others are the scores of the class's own rows:
    going lower adds false alarms and finds nothing.
    """

    levels: Array
    found: Array
    alarms: Array
    negatives: float


@dataclass(frozen=True, eq=False)
class Goal:
    """What a threshold is for: to meet a rule or, without one, a measure's best value."""

    reference: Reference
    rule: Gate | None
    labels: tuple[str, str]
    """The class that is flagged and the rest, in the order of labels."""
    options: Options
    """`options.positive` is the class that is flagged."""
    weights: tuple[float, float] = (1, 1)
    """At another prevalence, how much a row of the class counts, and how much another row does."""

    def choose(self, tried: Thresholds) -> float | None:
        """The best threshold, infinity to flag nothing, or None if no threshold meets the rule.

        Of those that meet a rule on misses, such as recall, the best has the fewest false alarms.
        For a rule on false alarms it finds the most, and else it has the best value.
        """
        contenders = self._contenders(tried)
        levels, found, alarms = (x[contenders] for x in tried[:3])
        values = self._along(tried, found, alarms)
        allowed = self._allows(values, levels)
        if not allowed.any():
            return None
        levels, merit = levels[allowed], self._merit(found, alarms, values)[allowed]
        if self._unread_error:
            return float(levels[merit == merit.max()][-1])
        return float(levels[np.isclose(merit, merit.max(), rtol=1e-12, atol=0)][0])

    def nearest(self, tried: Thresholds) -> float:
        """Of the values that the thresholds give, the nearest to the rule's."""
        assert self.rule is not None
        values = self._along(tried, tried.found[1:], tried.alarms[1:])
        return float(
            values[np.nan_to_num(abs(values - float(self.rule.threshold.value)), nan=inf).argmin()]
        )

    def _contenders(self, tried: Thresholds) -> Mask | slice:
        """The thresholds that may be the best, found by bounding the measure in runs of them.

        A run's counts lie in a box, from its first (found, alarms) to its last. A cost, or a
        proportion such as precision, is at its highest and lowest in the corners of that box.
        """
        measure, count = self.reference.measure, len(tried.levels)
        form = linear_form(measure, self.options.beta) if measure.scope == "class" else None
        if measure.id != EXPECTED_COST and not (form and form.is_weighted_proportion):
            return slice(None)
        first = np.arange(0, count, isqrt(count))
        last = np.append(first[1:], count) - 1
        found = tried.found[np.array([last, last, first, first])]
        alarms = tried.alarms[np.array([last, first, last, first])]
        values = self._along(tried, found.ravel(), alarms.ravel()).reshape(found.shape)
        merit = self._merit(found, alarms, values)
        # The first corner is the run's last threshold, so the best is at least as good as that.
        reached = merit[0][self._allows(values[0], tried.levels[last])].max(initial=-inf)
        may_win = merit.max(0) >= reached - 1e-9 * abs(reached)
        if self.rule is not None:
            may_win &= self.rule.holds_for(values).any(0)
        return np.repeat(may_win | np.isnan(values).any(0), last - first + 1)

    def _allows(self, values: Array, levels: Array) -> Mask:
        allowed: Mask = ~np.isnan(values)
        if self.rule is not None:
            allowed &= self.rule.holds_for(values) & (levels < inf)
        return allowed

    def _merit(self, found: Array, alarms: Array, values: Array) -> Array:
        """What the chosen threshold has the most of."""
        if self._unread_error:
            return -alarms.astype(float) if self._unread_error == "fp" else found.astype(float)
        return values if self.reference.measure.spec.better == "higher" else -values

    def _along(self, tried: Thresholds, found: Array, alarms: Array) -> Array:
        """The measure where so many of the rows are found, with so many false alarms."""
        (own, other), missed, cleared = (
            self.weights,
            tried.found[-1] - found,
            tried.negatives - alarms,
        )
        return self._values(own * found, other * alarms, own * missed, other * cleared)

    @cached_property
    def _unread_error(self) -> str | None:
        """`fp` if false alarms cannot change the rule's measure, or else `fn` if misses cannot."""
        for error in ("fp", "fn") if self.rule else ():
            counts = {"tp": [7, 7], "fp": [2, 2], "fn": [2, 2], "tn": [5, 5]} | {error: [2, 3]}
            before, after = self._values(*map(np.array, counts.values()))
            if before == after:
                return error
        return None

    def _values(self, tp: Array, fp: Array, fn: Array, tn: Array) -> Array:
        """The measure for each of several sets of counts, and NaN where it is undefined."""
        own = self.labels.index(str(self.options.positive))
        true, pred = (np.where(x, own, 1 - own) for x in ([1, 0, 1, 0], [1, 1, 0, 0]))
        amounts, measure = np.array([tp, fp, fn, tn], dtype=float), self.reference.measure
        counts = counts_of(true, pred, amounts, 2)
        cells = (
            MatrixCells(self.labels, true, pred, amounts.T) if measure.reads == "cells" else None
        )
        result = evaluate(measure, counts, self.options, cells)
        values = np.where(result.defined, result.value, np.nan)
        return values[:, own] if measure.scope == "class" else values


class ChosenThresholds(NamedTuple):
    """What `Goal.choose` gives on all the rows, and with each fold left out."""

    threshold: float | None
    without_fold: list[float | None]
    nearest: float
    """If no threshold meets the rule, the measure's value that comes nearest."""


@dataclass(frozen=True)
class ScoredRows:
    """One class against the rest."""

    scores: Array
    is_own: Mask
    weights: Array | None
    groups: Array | None
    seed: int

    def choices(self, goals: Sequence[Goal]) -> list[ChosenThresholds]:
        """The goals share the thresholds of each fold, which are too large to keep."""
        each, choices = self._thresholds(), []
        tried = next(each)
        for goal in goals:
            threshold = goal.choose(tried)
            choices.append(
                ChosenThresholds(threshold, [], goal.nearest(tried) if threshold is None else 0)
            )
        for tried in each:
            for goal, choice in zip(goals, choices, strict=True):
                if choice.threshold is not None:
                    choice.without_fold.append(goal.choose(tried))
        return choices

    def _thresholds(self) -> Iterator[Thresholds]:
        """Those of all the rows, and then those without each fold. The rows are sorted once."""
        own, others = self._sorted(self.is_own), self._sorted(~self.is_own)
        starts = np.flatnonzero(np.append(True, own.scores[1:] != own.scores[:-1]))
        levels = own.scores[starts]
        flagged = np.searchsorted(-others.scores, -levels, "right")
        levels, flagged = np.append(inf, levels), np.append(0, flagged)
        for fold in (None, *range(self.fold_count)):
            hits = np.append(0, np.add.reduceat(own.without(fold), starts, dtype=float))
            alarms = np.zeros(len(others.scores) + 1)
            np.cumsum(others.without(fold), out=alarms[1:])
            kept = np.append(0, np.flatnonzero(hits > 0))
            yield Thresholds(levels[kept], np.cumsum(hits[kept]), alarms[flagged[kept]], alarms[-1])

    @cached_property
    def folds(self) -> Array:
        """Each row's fold. No group is split, and every fold gets rows of the class."""
        has_own = self.is_own if self.weights is None else self.is_own & (self.weights > 0)
        if self.groups is not None:
            has_own = np.bincount(self.groups, has_own) > 0
        shuffled = np.random.default_rng(self.seed).permutation(len(has_own))
        order = shuffled[np.argsort(~has_own[shuffled], kind="stable")]
        fold = np.empty(len(order), dtype=np.int8)
        fold[order] = np.arange(len(order)) % min(FOLDS, int(np.count_nonzero(has_own)))
        return fold if self.groups is None else fold[self.groups]

    @cached_property
    def fold_count(self) -> int:
        """0 if the class has too few independent rows for two folds."""
        return int(self.folds.max()) + 1 if self.folds.any() else 0

    def _sorted(self, chosen: Mask) -> "_SortedRows":
        rows = np.flatnonzero(chosen)
        rows = rows[np.argsort(-self.scores[rows])]
        weights = None if self.weights is None else self.weights[rows]
        return _SortedRows(self.scores[rows], self.folds[rows], weights)


class _SortedRows(NamedTuple):
    """From the highest score."""

    scores: Array
    folds: Array
    weights: Array | None

    def without(self, fold: int | None) -> Array:
        """Each row's weight, which is 0 in the fold that is left out."""
        kept: Mask = self.folds != (-1 if fold is None else fold)
        return kept if self.weights is None else kept * self.weights
