"""Decide whether figures can be means over folds, in rounds of rising effort.

The proofs allow truncation and a convention for each figure from the start, so they need no second
look. A witness has rounded figures under one convention.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice

import numpy as np

from mlpaudit.claims.reported import Reported
from mlpaudit.counts.class_counts import Array
from mlpaudit.feasibility.deadline import Deadline, GaveUpError
from mlpaudit.feasibility.folds import exhaustive, linear, search
from mlpaudit.feasibility.folds.foldings import Foldings, Layout, Sizes, families, spread_evenly
from mlpaudit.feasibility.folds.means import witness_of_means
from mlpaudit.feasibility.leniency import settle_leniently
from mlpaudit.feasibility.methods.enumeration import Allowance
from mlpaudit.feasibility.methods.local_search_start import SmoothMatrix, Targets, fitted
from mlpaudit.feasibility.methods.rate_forms import is_accuracy, rate_form
from mlpaudit.feasibility.methods.spreads import too_narrow
from mlpaudit.feasibility.scenarios import PLAIN, Scenario, Term, readings_of
from mlpaudit.feasibility.sizes import with_classes
from mlpaudit.feasibility.strategy import Decision, nodes_at
from mlpaudit.measures.conventions import conventions
from mlpaudit.measures.options import Convention

_MOST_READINGS = 200
_ROUGHLY = Fraction(1, 200)
"""How near a pooled matrix should come to the means, to suggest the class sizes."""
_LIKELIEST = Convention("zero", "seen")
"""What scikit-learn's scorers do in a fold that lacks a class."""


class FoldSearch:
    """The search for one claim. Each call of `advance` gives it one more round."""

    def __init__(self, claim: Reported, deadline: Deadline) -> None:
        self.decision, self.deadline = Decision(), deadline
        # The short arguments take each run to hold two classes, unless their number is left open.
        any_mean = replace(claim.unsized(), runs=2)
        argued = settle_leniently(replace(any_mean, classes=None, labels=None), deadline)
        if argued.verdict == "impossible":
            self.decision, self.readings = argued, list[_Reading]()
            return
        self.with_two_classes = settle_leniently(any_mean, deadline)
        self.is_provable = bool(claim.support or (claim.total and claim.size == 2))
        claim = with_classes(claim, 2)
        pairs = zip(readings_of(claim), readings_of(replace(claim, lenient=True)), strict=True)
        self.readings = [_Reading(claim, *pair, self) for pair in islice(pairs, _MOST_READINGS)]
        self.is_provable &= len(self.readings) < _MOST_READINGS
        if claim.size > search.MOST_CLASSES_FOLDED or (claim.total or 0) >= search.MOST_ROWS_FOLDED:
            self.readings, self.is_provable = [], False

    def advance(self, level: int) -> None:
        for reading in list(self.readings):
            if self.is_provable and reading.is_ruled_out(level):
                self.readings.remove(reading)
                self.decision.exhausted = not self.readings
            elif not self.decision.witness:
                reading.search(level)
            if self.decision.witness:
                return


class _Reading:
    """One meaning for each figure, with the foldings that are still open to it."""

    def __init__(
        self, claim: Reported, rounded: Sequence[Term], lenient: Sequence[Term], owner: FoldSearch
    ) -> None:
        self.claim, self.rounded, self.lenient = claim, rounded, lenient
        self.decision, self.deadline = owner.decision, owner.deadline
        self.with_two_classes = owner.with_two_classes
        self.pools = exhaustive.Pools(claim, lenient)
        self.ruled_out: set[Foldings] = set()
        self.within_reach: set[Foldings] = set()
        self.by_linear: dict[frozenset[object], bool] = {}

    def is_ruled_out(self, level: int) -> bool:
        """Whether no folding is left. With two classes of unknown sizes, each split is tried."""
        rows, is_left = self.claim.total or 0, False
        splits = ((own, rows - own) for own in range(rows + 1))
        for support in [self.claim.support] if self.claim.support else splits:
            for family in families(self.claim, support):
                self.deadline.check()
                if family in self.ruled_out or (family.is_unshuffled and is_left):
                    continue
                with suppress(GaveUpError):
                    if self._rules_out(family, level, Allowance(nodes_at(level), self.deadline)):
                        self.ruled_out.add(family)
                is_left |= family not in self.ruled_out
                if self.decision.witness or (is_left and not (level and self.claim.support)):
                    return False
        return not is_left

    def _rules_out(self, family: Foldings, level: int, allowance: Allowance) -> bool:
        if self.with_two_classes.verdict == "impossible" and not family.may_hold_one_class:
            self.decision.arguments = self.with_two_classes.arguments
            return True
        if self._fails_linear(linear.strata_of_family(family), family, allowance):
            return True
        if family.is_unshuffled:
            self.decision.unshuffled_left |= not self._fails_in_layout(family, allowance)
            return True
        if level and family not in self.within_reach:
            with suppress(GaveUpError):
                if exhaustive.is_out_of_reach(self.pools, family, replace(allowance)):
                    self.decision.methods.add("bounds on the means")
                    return True
                self.within_reach.add(family)
        near_miss = False
        for layout in family.layouts(allowance):
            if self._fails_linear(linear.strata_of_layout(layout), family, allowance):
                continue
            if not level:
                return False
            for matrices in exhaustive.candidates(self.pools, layout, self.rounded, allowance):
                near_miss = True
                if matrices is not None and self._accept(matrices):
                    return False
        self.decision.methods.add("enumeration")
        self.decision.near_miss |= near_miss
        return True

    def _fails_in_layout(self, family: Foldings, allowance: Allowance) -> bool:
        """For a family of one layout, which gets one attempt at a fixed effort."""
        allowance = Allowance(nodes_at(2), allowance.deadline)
        with suppress(GaveUpError):
            layout = next(family.layouts(allowance))
            return exhaustive.is_out_of_reach(self.pools, family, allowance) or not any(
                True for _ in exhaustive.candidates(self.pools, layout, self.rounded, allowance)
            )
        return False

    def _fails_linear(self, strata: linear.Strata, family: Foldings, allowance: Allowance) -> bool:
        if (key := frozenset(strata.items())) not in self.by_linear:
            allowance.spend(2_000)
            fails, own = (
                self._is_too_steady(strata, family),
                replace(allowance, nodes=allowance.nodes // 2),
            )
            try:
                found = linear.solutions(self.lenient, strata, self.claim.size, own)
                self.by_linear[key] = fails or next(found, None) is None
            except GaveUpError:
                return False
            finally:
                allowance.nodes = (allowance.nodes + 1) // 2 + max(own.nodes, 0)
        if self.by_linear[key]:
            self.decision.methods.add("enumeration")
        return self.by_linear[key]

    def _is_too_steady(self, strata: linear.Strata, family: Foldings) -> bool:
        """Whether a ± is too narrow for these folds. With repeats, it may be their means'."""
        count = family.folds * family.repeats
        for term in self.lenient if self.claim.repeats == 1 else ():
            if not (term.figure.spread and (form := rate_form(term, self.claim.size))):
                continue
            slopes = {label: abs(slope) for label, slope in enumerate(form.misses) if slope}
            is_recall = list(slopes.values()) == [1] and not (form.errors or any(form.alarms))
            sizes = set[int]()
            if is_accuracy(term):
                sizes = {
                    size for stratum in strata for size in range(stratum.fewest, stratum.most + 1)
                }
            elif (
                is_recall and form.constant in (0, 1) and all(stratum.is_full for stratum in strata)
            ):
                sizes = {stratum.own for stratum in strata if stratum.label in slopes}
            if sizes and (argument := too_narrow(term, sizes, count)):
                scenario = Scenario(self.claim, (term,), self.claim.size, PLAIN)
                self.decision.arguments = [(scenario, argument)]
                return True
        return False

    def search(self, level: int) -> None:
        """Try a few layouts and conventions, the likeliest most often."""
        random = np.random.default_rng(level)
        others = conventions(term.measure for term in self.rounded)
        for attempt in range(2 + 2 * min(level, 3)):
            every = families(self.claim, self._support(random, attempt + level))
            if not (left := [f for f in every if f not in self.ruled_out and not f.is_unshuffled]):
                continue
            family = left[attempt % min(len(left), 2 if attempt < 4 else len(left))]
            layout = family.drawn(random)
            if self._is_too_steady(linear.strata_of_layout(layout), family):
                continue
            rules = others[random.integers(len(others))] if attempt % 3 == 2 else _LIKELIEST
            terms = [term.under(rules) for term in self.rounded]
            walk = search.candidates(terms, layout, level, random, self.deadline)
            if any(map(self._accept, chain(self._from_linear(layout, level), walk))):
                return

    def _from_linear(self, layout: Layout, level: int) -> Iterator[Array]:
        """Where the misses fix every figure, matrices straight from the whole-number problem."""
        forms = [rate_form(term, self.claim.size) for term in self.rounded]
        if all(form and not any(form.alarms) for form in forms):
            strata, allowance = (
                linear.strata_of_layout(layout),
                Allowance(nodes_at(level), self.deadline),
            )
            with suppress(GaveUpError):
                for batch in islice(
                    linear.solutions(self.rounded, strata, len(layout[0]), allowance), 1
                ):
                    yield linear.matrices_of(layout, batch[len(batch) // 2])

    def _support(self, random: np.random.Generator, attempt: int) -> Sizes:
        """The stated class sizes. Or else equal ones at first, and then a fit to the figures."""
        claim = self.claim
        rows = claim.total or 200 * claim.size * (claim.folds or 1)
        if claim.support or not attempt:
            return claim.support or spread_evenly(rows, claim.size)
        pooled = replace(claim.unsized(), rows=rows)
        rough = [replace(t, figure=replace(t.figure, noise=_ROUGHLY)) for t in self.rounded]
        terms = tuple(term.exactly_under(PLAIN) for term in rough)
        scenario = Scenario(pooled, terms, claim.size, PLAIN, errors=(0, rows))
        margins, _ = fitted(Targets(scenario), SmoothMatrix(scenario, random), self.deadline)
        return tuple(np.diff(np.rint(np.cumsum([0, *margins[0]]))).astype(int).tolist())

    def _accept(self, matrices: Array) -> bool:
        self.decision.witness = witness_of_means(self.rounded, matrices)
        return self.decision.witness is not None
