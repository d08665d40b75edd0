"""Is a slice really worse than the other rows, or just small, or full of hard classes?

A slice is tested on three kinds of error: any error, the misses of each class, and the false alarms
of each class. Its rows are only ever held against other rows of the same true class, as in the
Cochran–Mantel–Haenszel test, so its mix of classes cannot make it look weak.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import erfc, sqrt
from typing import NamedTuple

import numpy as np

from mlpaudit.counts.blocks import CACHED_VALUES, blocks
from mlpaudit.counts.cells import NO_CLASS, sums_by_part
from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.groups import Grouping
from mlpaudit.counts.multilabel import LabelSets
from mlpaudit.statistics.significance import stratified_tail

MOST_GAPS = 6
"""Only this many of a slice's largest excesses of errors get a p-value. All count as tests."""
CLEAR_Z = 3
WORTH_TESTING_GROUPS = 0.05
"""Allowing for groups only raises a p-value, so one above this is set to 1 and not retested."""


class SliceGap(NamedTuple):
    """A kind of error that a slice makes more often than the other rows."""

    family: str
    """`accuracy` for any error, `recall` for misses or `fpr` for false alarms."""
    label: str | None
    errors: int
    rows: int
    """The slice's rows in which this error could be made."""
    elsewhere: float
    """The other rows' rate of it, if they had the slice's mix of classes."""
    p_value: float
    """One-sided, and not corrected for the number of tests."""

    @property
    def excess(self) -> float:
        return self.errors / self.rows - self.elsewhere


class _Errors(NamedTuple):
    """The counts that `_Tests` needs, with a first axis of slices."""

    of_pool: Array
    """The rows in each pool."""
    of_stratum: Array
    """The errors in each stratum."""
    of_test: Array
    """The rows in which each test's error could be made."""


@dataclass(frozen=True)
class _Tests:
    """The tests over m labels. Test 0 is of any error, 1 + c of misses, 1 + m + c of false alarms.

    A pool is a set of rows that are alike: those of one true class. A stratum is one test's errors
    within one pool. Multilabel rows have no one class, so there each test has a pool of its own.
    """

    whole: Evidence

    @cached_property
    def size(self) -> int:
        return len(self.whole.labels)

    @cached_property
    def strata(self) -> tuple[Array, Array]:
        """Each stratum's test, and its pool."""
        if self.whole.confusion is None:
            return np.arange(1 + 2 * self.size), np.arange(1 + 2 * self.size)
        classes, (true, pred) = np.arange(self.size), np.divmod(self._alarm_cells, self.size)
        return np.r_[0 * classes, 1 + classes, 1 + self.size + pred], np.r_[classes, classes, true]

    @cached_property
    def everywhere(self) -> _Errors:
        return self.count([self.whole])

    def count(self, parts: Sequence[Evidence]) -> _Errors:
        tallies = [part.tally for part in parts]
        counts, sizes = [x.class_counts() for x in tallies], [len(x.labels) for x in tallies]
        # For each label of each slice: the slice's number, and the label's place in the whole.
        owner = np.repeat(np.arange(len(parts)), sizes)
        place = np.array([self._index[x] for tally in tallies for x in tally.labels], np.intp)
        tp, misses, alarms = by_label = np.zeros((3, len(parts), self.size))
        by_label[:, owner, place] = [_joined(counts, name) for name in ("tp", "fn", "fp")]
        support, all_rows = tp + misses, np.array([[tally.rows] for tally in tallies], dtype=float)
        rows = np.hstack([all_rows, support, all_rows - support])
        if self.whole.confusion is None:
            wrong = [[x.total - x.all_right] for x in tallies if isinstance(x, LabelSets)]
            return _Errors(rows, np.hstack([wrong, misses, alarms]), rows)
        tables = [part.confusion for part in parts if part.confusion]
        true, pred, amounts = (_joined(tables, name) for name in ("true", "pred", "amounts"))
        first_label = np.repeat(np.cumsum(sizes) - sizes, [len(x.true) for x in tables])
        is_alarm = _false_alarms(true, pred)
        true, pred = ((first_label + side)[is_alarm] for side in (true, pred))
        cells = np.searchsorted(self._alarm_cells, place[true] * self.size + place[pred])
        by_cell = np.zeros((len(parts), len(self._alarm_cells)))
        np.add.at(by_cell, (owner[true], cells), amounts[is_alarm].astype(float))
        return _Errors(support, np.hstack([misses, misses, by_cell]), rows)

    def summed(self, by_stratum: Array) -> Array:
        return sums_by_part(self.strata[0], by_stratum, 1 + 2 * self.size)

    def name(self, test: int) -> tuple[str, str | None]:
        kind, index = divmod(test - 1, self.size)
        return (("recall", "fpr")[kind], self.whole.labels[index]) if test else ("accuracy", None)

    def asked(self, positive: str | None, skipped: Collection[str]) -> Mask:
        """The tests to make. Of two classes, one's false alarms are the other's misses."""
        misses = np.array([label not in skipped for label in self.whole.labels])
        alarms = misses
        if self.whole.confusion and misses.sum() == 2:
            alarms = np.array([label == positive for label in self.whole.labels])
            misses = alarms if alarms.any() else misses
        if (
            self.whole.groups and not self.whole.confusion
        ):  # multilabel groups keep no label's errors
            misses = alarms = np.zeros_like(misses)
        return np.asarray(np.r_[True, misses, alarms])

    def is_error(self, test: int, entries: Grouping) -> Mask:
        kind, index = divmod(test - 1, self.size)
        wrong: Mask = entries.true != entries.pred
        return wrong & ((entries.pred if kind else entries.true) == index) if test else wrong

    @cached_property
    def _index(self) -> dict[str, int]:
        return {label: index for index, label in enumerate(self.whole.labels)}

    @cached_property
    def _alarm_cells(self) -> Array:
        confusion = self.whole.confusion
        assert confusion is not None
        wrong = _false_alarms(confusion.true, confusion.pred)
        return np.sort(confusion.true[wrong] * self.size + confusion.pred[wrong])


def _false_alarms(true: Array, pred: Array) -> Mask:
    return np.asarray((true != pred) & (pred != NO_CLASS))


def _joined(each: Sequence[object], name: str) -> Array:
    return np.concatenate([getattr(one, name) for one in each])


def slice_gaps(
    whole: Evidence, slices: Sequence[Evidence], positive: str | None, skipped: Collection[str] = ()
) -> tuple[list[list[SliceGap]], int]:
    """Each slice's gaps, and the number of tests made in all. The rows must not be weighted.

    `skipped` are labels that are no class, and are not tested.
    """
    tests = _Tests(whole)
    asked = tests.asked(positive, skipped)
    batches = blocks(len(slices), CACHED_VALUES // len(tests.strata[0]))
    found = [_gaps(tests, slices[batch], asked) for batch in batches]
    return [own for gaps, _ in found for own in gaps], sum(made for _, made in found)


def _gaps(
    tests: _Tests, parts: Sequence[Evidence], asked: Mask
) -> tuple[list[list[SliceGap]], int]:
    (test_of, pool_of), own, everywhere = tests.strata, tests.count(parts), tests.everywhere
    errors, rows = own.of_stratum, own.of_pool[:, pool_of]
    all_errors, all_rows = everywhere.of_stratum[0], everywhere.of_pool[0, pool_of]
    rate, others = all_errors / np.maximum(all_rows, 1), all_rows - rows
    variance = tests.summed(rows * rate * (1 - rate) * others / np.maximum(all_rows - 1, 1))
    z = tests.summed(errors - rows * rate) / np.sqrt(np.where(variance > 0, variance, np.inf))
    rate_of_others = np.where(others > 0, (all_errors - errors) / np.maximum(others, 1), rate)
    observed, expected = tests.summed(errors), tests.summed(rows * rate_of_others)
    here, elsewhere = np.array([observed, expected]) / np.maximum(own.of_test, 1)
    is_worse = asked & (z > 0) & ~_is_price_of_finding(z, here, elsewhere)
    largest = np.argsort(np.where(is_worse, -z, 0), kind="stable")[:, :MOST_GAPS]
    gaps: list[list[SliceGap]] = [[] for _ in parts]
    for place, rank in np.argwhere(np.take_along_axis(is_worse, largest, -1)).tolist():
        test, part = int(largest[place, rank]), parts[place]
        strata = test_of == test
        table = (x[strata] for x in (errors[place], rows[place], all_errors, all_rows))
        p_value = stratified_tail(*table)
        if part.groups is not None and p_value < WORTH_TESTING_GROUPS:
            p_value = max(p_value, _grouped_tail(tests, test, part))
        elif part.groups is not None:
            p_value = 1.0
        counts = int(observed[place, test]), int(own.of_test[place, test])
        rate_elsewhere = float(elsewhere[place, test])
        gaps[place].append(SliceGap(*tests.name(test), *counts, rate_elsewhere, p_value))
    return gaps, int((asked & (variance > 0)).sum())


def _grouped_tail(tests: _Tests, test: int, part: Evidence) -> float:
    """The same test for grouped rows: a score test, with the larger of two variances.

    The sandwich (cluster-robust) variance sums the groups' squared scores, and is too small where
    one side happens to lack a bad group. The other assumes an exchangeable correlation: the same
    between any two rows of a group.
    """
    whole, own = tests.whole.groups, part.groups
    assert whole is not None
    assert own is not None
    if part.confusion:
        own = own.relabelled(part.labels, tests.whole.labels)
    rows = np.maximum(np.bincount(whole.true, whole.rows), 1)
    rate = np.bincount(whole.true, whole.rows * tests.is_error(test, whole)) / rows
    share = np.bincount(own.true, own.rows, len(rows)) / rows
    deviation, size = np.sqrt(rate * (1 - rate)), int(whole.group.max()) + 1

    def by_group(entries: Grouping, values: Array) -> Array:
        return np.bincount(entries.group, entries.rows * values, size)

    residual, own_residual = (tests.is_error(test, x) - rate[x.true] for x in (whole, own))
    scores = by_group(own, own_residual) - by_group(whole, residual * share[whole.true])
    alone = rows @ deviation**2
    of_pairs = (by_group(whole, deviation[whole.true]) ** 2).sum() - alone
    correlation = np.clip(
        ((by_group(whole, residual) ** 2).sum() - alone) / max(of_pairs, 1e-9), 0, 1
    )
    together = by_group(own, deviation[own.true]) - by_group(whole, (deviation * share)[whole.true])
    apart = (rows * share * (1 - share)) @ deviation**2
    variance = max(scores @ scores, (1 - correlation) * apart + correlation * together @ together)
    return erfc(scores.sum() / sqrt(2 * variance)) / 2 if variance > 0 else 1.0


def _is_price_of_finding(z: Array, here: Array, elsewhere: Array) -> Mask:
    """The tests on which a slice looks worse only because the other rows fail the opposite test.

    Rows in which a class is never predicted have no false alarms of it, and are no standard for a
    slice that finds it. So a slice's false alarms are excused where the other rows miss most of the
    class, and the slice's miss rate is clearly lower, by over twice its excess of false alarms.
    Misses are excused in the same way.
    """

    def opposite(values: Array) -> Array:
        return np.roll(values[:, 1:], values.shape[1] // 2, axis=1)

    excess = here - elsewhere
    others_fail = (opposite(elsewhere) > 0.5) & (opposite(z) < -CLEAR_Z)
    is_excused = others_fail & (-opposite(excess) > 2 * excess[:, 1:])
    return np.pad(is_excused, [(0, 0), (1, 0)])  # the test of any error has no opposite
