"""Search for a matrix whose averages match long figures, such as 0.9372781065088758.

Nearness is no guide at sixteen digits. But a macro or weighted average is a sum over the classes,
so this is a subset-sum problem. The likeliest counts for each half of the classes are listed, and
sorting finds the pairs whose sums match. It never proves that there is none.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np

from mlpaudit.counts.class_counts import Array, ClassCounts
from mlpaudit.feasibility.deadline import Deadline, GaveUpError
from mlpaudit.feasibility.methods import identities
from mlpaudit.feasibility.methods.local_search_start import SmoothMatrix, Targets, fitted
from mlpaudit.feasibility.methods.rate_forms import rate_form
from mlpaudit.feasibility.scenarios import Margins, Scenario, Term, has_every_class
from mlpaudit.feasibility.witness import as_margins, sifted
from mlpaudit.measures.averaging import evaluate

_MOST_CLASSES = 24
_MOST_ERRORS = 20_000
_LIST_LENGTHS = (20_000, 300_000, 2_000_000, 6_000_000)
"""How many sums each half may list, in each round."""
_MOST_OPTIONS = 400_000
_MOST_MATCHES = 20_000
_MOST_RECALLS = 30
_PER_MISS, _PER_ALARM = np.pi / 1000, np.e / 1000
"""Weights that fold the totals of misses and false alarms into the one sum that is matched."""


class _Options(NamedTuple):
    """Counts that one class may have, the likeliest first. A cost is −log of a probability."""

    misses: Array
    alarms: Array
    costs: Array


def long_averages(scenario: Scenario) -> list[Term]:
    """The long figures that say more than the number of wrong rows."""
    in_error_count = identities.bound_by_errors(scenario)
    return [t for t in scenario.terms if t.figure.is_long and t not in in_error_count]


def candidates(scenario: Scenario, level: int, deadline: Deadline) -> Iterator[Margins]:
    """Margins that meet the terms in floats. It needs the support, and an accuracy."""
    sums = [t for t in long_averages(scenario) if t.measure.scope in ("macro", "weighted")]
    errors = scenario.errors[1]
    if not (
        sums
        and has_every_class(scenario.claim)
        and scenario.errors[0] == errors <= _MOST_ERRORS
        and 2 < scenario.size <= _MOST_CLASSES
        and level < len(_LIST_LENGTHS) - 2 * scenario.degenerate
    ):
        raise GaveUpError
    search = _Search(scenario, _LIST_LENGTHS[level], deadline)
    forms = {term: rate_form(term, scenario.size) for term in sums}
    recalls = [term for term, form in forms.items() if form and not any(form.alarms)]
    misses, alarms = search.prior_costs()
    attempts: list[Sequence[_Options]] = []
    fix_the_misses = bool(recalls) and len(set(scenario.support or ())) > 1
    if fix_the_misses:
        alone = [_options(own, np.zeros(1), search.length) for own in misses]
        found = search.matches(recalls, alone, alarms_count=False)[:_MOST_RECALLS]
        search.length //= int(np.sqrt(len(found)) + 0.5) or 1
        for own in found[:, 0]:
            fixed = [np.where(np.arange(errors + 1) == n, 0, np.inf) for n in own]
            attempts.append(
                [_options(*two, search.length) for two in zip(fixed, alarms, strict=True)]
            )
    if not fix_the_misses or len(attempts) == _MOST_RECALLS:
        for costs in ((misses, alarms), search.costs_near_a_fit(level)):
            attempts.append([_options(*two, search.length) for two in zip(*costs, strict=True)])
    for options in attempts:
        yield from map(as_margins, sifted(scenario, search.margins(search.matches(sums, options))))
    raise GaveUpError


def _options(misses: Array, alarms: Array, most: int) -> _Options:
    """From the cost of each number of misses, and of each number of false alarms."""
    orders = [np.argsort(costs)[: np.isfinite(costs).sum()] for costs in (misses, alarms)]
    left, right = _cheapest_pairs(misses[orders[0]], alarms[orders[1]], min(most, _MOST_OPTIONS))
    missed, alarmed = orders[0][left], orders[1][right]
    order = np.argsort(costs := misses[missed] + alarms[alarmed])
    return _Options(missed[order], alarmed[order], costs[order])


def _cheapest_pairs(left: Array, right: Array, most: int) -> tuple[Array, Array]:
    """The places of about `most` pairs with the lowest summed costs. `right` is sorted."""
    low, high, step = left.min() + right[0], left.max() + right[-1], len(left) // 5_000 + 1
    for _ in range(14 if len(left) * len(right) > most else 0):
        middle = (low + high) / 2
        is_too_many = np.searchsorted(right, middle - left[::step], "right").sum() * step > most
        low, high = (low, middle) if is_too_many else (middle, high)
    counts = np.searchsorted(right, high + 1e-9 - left, "right")
    firsts = np.repeat(np.arange(len(left), dtype=np.int32), counts)[: 2 * most]
    return firsts, np.arange(len(firsts)) - (np.cumsum(counts) - counts)[firsts]


class _Search:
    def __init__(self, scenario: Scenario, length: int, deadline: Deadline) -> None:
        self.scenario, self.length, self.deadline = scenario, length, deadline
        self.support, self.errors = np.array(scenario.support), scenario.errors[1]
        self.counts = np.arange(self.errors + 1)

    def prior_costs(self) -> tuple[Array, Array]:
        """Beta-binomial misses and negative binomial alarms: broad, as classes differ."""
        from scipy.special import betaln, gammaln

        rows, size, count = self.scenario.rows, self.support[:, None], self.counts
        wrong, hits = (self.errors + 0.5) / (rows + 1), np.maximum(size - count, 0)
        misses = betaln(count + 1, hits + 1) - betaln(count + 8 * wrong, hits + 8 * (1 - wrong))
        expected = (self.errors + 0.5) * (size / rows + 1 / len(size)) / 2
        alarms = gammaln(count + 1) - gammaln(count + 2) + count * np.log1p(2 / expected)
        return np.where(count <= size, misses, np.inf), np.where(
            count <= rows - size, alarms, np.inf
        )

    def costs_near_a_fit(self, seed: int) -> tuple[Array, Array]:
        """Where many matrices give the figures, those close to a smooth fit are densest."""
        terms = (
            replace(t, figure=replace(t.figure, noise=Fraction(1, 10**4)))
            for t in self.scenario.terms
        )
        rough = replace(self.scenario, terms=tuple(terms))
        smooth = SmoothMatrix(rough, np.random.default_rng(seed))
        (support, hits, predicted), _ = fitted(Targets(rough), smooth, self.deadline)
        misses, alarms = (
            (self.counts - (own - hits)[:, None]) ** 2 for own in (support, predicted)
        )
        limits = map(np.isfinite, self.prior_costs())
        return np.where(next(limits), misses, np.inf), np.where(next(limits), alarms, np.inf)

    def margins(self, found: Array) -> Array:
        hits = self.support - found[:, 0]
        return np.stack([0 * hits + self.support, hits, hits + found[:, 1]], axis=1).astype(float)

    def matches(
        self, terms: Sequence[Term], options: Sequence[_Options], *, alarms_count: bool = True
    ) -> Array:
        """Choices, as (choice, misses or alarms, class), whose sums seem to be the figures."""
        mix = 1 / np.sqrt(np.arange(len(terms)) + 1)
        keys = [self._keys(terms, mix, place, own) for place, own in enumerate(options)]
        target = mix @ [float(term.figure.value) for term in terms]
        target += self.errors * (_PER_MISS + _PER_ALARM * alarms_count)
        width = float(mix @ [float(term.figure.rounding) for term in terms] + 4e-16 * target)
        halves: tuple[list[int], list[int]] = [], []
        for place in np.argsort(-self.support):
            min(halves, key=lambda half: np.log(self.support[half] + 3).sum()).append(int(place))
        (left, left_steps), (right, right_steps) = (self._sums(h, keys, options) for h in halves)
        self.deadline.check()
        listed, wanted = np.sort(left), np.sort(target - right)
        nearest = listed[np.searchsorted(listed, wanted - width).clip(max=len(listed) - 1)]
        met = np.unique(wanted[abs(nearest - wanted) <= width])[:_MOST_MATCHES]
        rights, lefts = _places_near(target - right, met, 0), _places_near(left, met, width)
        pairs = (
            (one, other)
            for other in rights
            for one in lefts[abs(left[lefts] + right[other] - target) <= 2 * width]
        )
        ends = np.array(list(islice(pairs, _MOST_MATCHES)), dtype=int).reshape(-1, 2)
        found = np.zeros((len(ends), 2, len(options)), dtype=int)
        for half, steps, places in zip(halves, (left_steps, right_steps), ends.T, strict=True):
            chosen = places
            for label, (earlier, own) in zip(half[::-1], steps[::-1], strict=True):
                found[:, :, label] = np.column_stack([x[own[chosen]] for x in options[label][:2]])
                chosen = earlier[chosen]
        return np.asarray(found[found[:, 0].sum(1) == self.errors])

    def _keys(self, terms: Sequence[Term], mix: Array, place: int, own: _Options) -> Array:
        """What each of a class's options adds to the one sum that stands for all the figures."""
        size, rows = self.support[place], self.scenario.rows
        parts = (size - own.misses, own.alarms, own.misses, rows - size - own.alarms)
        counts = ClassCounts(*(part[:, None].astype(float) for part in parts))
        keys = own.misses * _PER_MISS + own.alarms * _PER_ALARM
        for term, factor in zip(terms, mix, strict=True):
            weight = size / rows if term.measure.scope == "weighted" else 1 / len(self.support)
            values = evaluate(replace(term.measure, scope="class"), counts, term.options).value
            keys = keys + factor * weight * values[:, 0]
        return np.asarray(keys)

    def _sums(
        self, half: Sequence[int], keys: Sequence[Array], options: Sequence[_Options]
    ) -> tuple[Array, list[tuple[Array, Array]]]:
        """The likeliest sums over these classes, and for each class the steps that made them."""
        sums, costs, steps = np.zeros(1), np.zeros(1), []
        for label in half:
            self.deadline.check()
            most = self.length if label == half[-1] else self.length // 4
            earlier, own = _cheapest_pairs(costs, options[label].costs, most)
            sums = sums[earlier] + keys[label][own]
            costs = costs if label == half[-1] else costs[earlier] + options[label].costs[own]
            steps.append((earlier, own))
        return sums, steps


def _places_near(values: Array, wanted: Array, width: float) -> Array:
    """The places of the first few values that are within `width` of one of these sorted numbers."""
    if not len(wanted):
        return np.zeros(0, dtype=int)
    nearest = wanted[np.searchsorted(wanted, values - width).clip(max=len(wanted) - 1)]
    return np.flatnonzero(abs(nearest - values) <= width)[:2_000]
