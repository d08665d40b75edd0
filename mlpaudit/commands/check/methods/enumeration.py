"""Exhaustive search, for problems that are small enough: two classes, or a small test set.

The unknowns are each class's misses and false alarms, and its support if that is not given. For
most measures, low ≤ top/bottom ≤ high is a pair of linear inequalities in them. A depth-first
search lists the integer points that meet all those inequalities, and the real formulas then score
each point. So a measure that is not linear prunes nothing, but is still checked.
"""

from collections.abc import Iterator

import numpy as np

from mlpaudit.commands.check.search.budget import Allowance, GaveUpError
from mlpaudit.commands.check.search.scenarios import Scenario, Term
from mlpaudit.commands.check.search.witness import Margins, as_margins, sifted
from mlpaudit.counts.class_counts import Array
from mlpaudit.measures.traits import linear_form

MOST_CLASSES_ENUMERATED = 30
_CHUNK = 16_384
_SLACK = 1e-12
"""Each inequality is loosened by this share of its size. That is far above float64's rounding
error, so pruning never drops a true solution."""


def candidates(scenario: Scenario, allowance: Allowance) -> Iterator[Margins]:
    """The margins in `batches`, one by one. If it ends without GaveUpError, there are no others."""
    for batch in batches(scenario, allowance):
        yield from map(as_margins, batch)


def batches(scenario: Scenario, allowance: Allowance) -> Iterator[Array]:
    """All margins that meet the terms in floats, as (candidate, margin, class). Some may repeat."""
    if scenario.size > MOST_CLASSES_ENUMERATED:
        raise GaveUpError
    forms = _AffineCounts(scenario)
    rows = forms.inequalities()
    may_be_empty = [*forms.predicted, *([] if scenario.support else forms.support)]
    if scenario.may_lack_only_hits:
        may_be_empty = list(forms.tp)
    margins = np.concatenate([forms.support, forms.tp, forms.predicted])
    # A degenerate scenario needs an empty row or column, so each is set to zero in turn.
    for system in [[*rows, -form] for form in may_be_empty] if scenario.degenerate else [rows]:
        for leaves in SearchTree(np.array(system), scenario.rows, allowance).leaves():
            batch = leaves @ margins[:, 1:].T + margins[:, 0]
            yield sifted(scenario, batch.reshape(len(leaves), 3, scenario.size))


class _AffineCounts:
    """Each count as an affine function of the unknowns x.

    The vector (c, a₁, a₂, …) stands for c + a₁x₁ + a₂x₂ + …, so counts add and scale as vectors do.
    """

    def __init__(self, scenario: Scenario) -> None:
        size, self.scenario = scenario.size, scenario
        sizes, alarms = 0 if scenario.support else size - 1, size - 1 if size > 2 else 0
        self.one, *unknowns = np.eye(1 + sizes + size + alarms)
        self.total = scenario.rows * self.one
        if scenario.support:
            self.support = np.outer(scenario.support, self.one)
        else:
            self.support = _summing_to(unknowns[:sizes], self.total)
        self.fn = np.array(unknowns[sizes : sizes + size])
        self.errors = self.fn.sum(0)
        self.fp = _summing_to(unknowns[-alarms:], self.errors) if alarms else self.fn[::-1]
        self.tp = self.support - self.fn
        self.tn = self.total - self.support - self.fp
        self.predicted = self.tp + self.fp

    def inequalities(self) -> list[Array]:
        """The affine functions that are at least 0 for any matrix that gives the figures."""
        fewest, most = self.scenario.errors
        rows = [self.errors - fewest * self.one, most * self.one - self.errors]
        # Counts are not negative, and an error touches a class at most once: fp + fn ≤ errors.
        rows += [*self.tp, *self.fp, *self.tn, *(self.errors - self.fp - self.fn)]
        rows += [*(most * self.one - self.fp - self.fn)]
        for term in self.scenario.terms:
            if (ratio := self._ratio(term)) is not None:
                top, bottom = ratio
                margin = _SLACK * (abs(top) + abs(bottom)).sum() * self.one
                rows.append(top - float(term.low) * bottom + margin)
                rows.append(float(term.high) * bottom - top + margin)
        return rows

    def _ratio(self, term: Term) -> tuple[Array, Array] | None:
        """The term's top and bottom as affine functions, or None if they are not.

        A 0/0 meets both low·bottom ≤ top and top ≤ high·bottom, so it is never pruned.
        """
        known = np.array(self.scenario.support or (), dtype=float)
        if term.measure.id == "kappa" and len(known):
            rows, chance = self.scenario.rows, known @ self.predicted
            return rows * self.tp.sum(0) - chance, rows * self.total - chance
        if (form := linear_form(term.measure, term.options.beta)) is None:
            return None
        counts = np.array([self.tp, self.fp, self.fn, self.tn])
        top, bottom = np.tensordot(np.array(form, dtype=float), counts, 1)
        if term.index is not None:
            return top[term.index], bottom[term.index]
        if (weights := self._weights(term, known)) is None:
            return None
        if term.measure.scope == "micro":
            return weights @ top, weights @ bottom
        if bottom[:, 1:].any() or not bottom[weights > 0, 0].all():
            return None
        return weights / np.maximum(bottom[:, 0], 1) @ top, weights.sum() * self.one

    def _weights(self, term: Term, known: Array) -> Array | None:
        """Each class's weight in the average, if the unknowns do not change it."""
        if term.measure.scope == "weighted":
            return known if len(known) else None
        if term.options.classes == "declared":
            return np.ones(self.scenario.size)
        return np.sign(known) if term.options.classes == "truth" and len(known) else None


def _summing_to(free: list[Array], total: Array) -> Array:
    """The free parts, and a last part that makes up the total."""
    return np.array([*free, total - np.sum(free, axis=0)])


class SearchTree:
    """The integer points x for which constants + slopes·x ≥ 0.

    Each level of the tree fixes one unknown, and many nodes of a level are expanded at once.
    """

    def __init__(self, system: Array, largest: int, allowance: Allowance) -> None:
        self.slopes, self.allowance = system[:, 1:], allowance
        self.constants = system[:, 0] + _SLACK * (abs(self.slopes).sum(1) * largest + 1)
        self.low, self.high = np.zeros(len(self.slopes.T)), np.full(len(self.slopes.T), largest)

    def leaves(self) -> Iterator[Array]:
        if self._propagate_bounds():
            yield from self._leaves_below(np.zeros((1, 0)))

    def _largest_contributions(self) -> Array:
        """The most that each unknown can add to each inequality, within its range."""
        return np.asarray(np.maximum(self.slopes * self.low, self.slopes * self.high))

    def _propagate_bounds(self) -> bool:
        """Tighten each unknown's range from the others', and say whether any point is left."""
        for _ in range(20):
            best = self._largest_contributions()
            spare = self.constants + best.sum(1)
            if (spare < 0).any() or (self.low > self.high).any():
                return False
            low, high = _limits((spare[:, None] - best).T, self.slopes.T)
            if (low <= self.low).all() and (high >= self.high).all():
                break
            self.low, self.high = np.maximum(low, self.low), np.minimum(high, self.high)
        return True

    def _leaves_below(self, nodes: Array) -> Iterator[Array]:
        """Complete these partial points, trying each value of the next unknown that may fit."""
        level = nodes.shape[1]
        if level == len(self.low):
            yield nodes
            return
        rows = self.slopes[:, level] != 0
        rest = self.constants + self._largest_contributions()[:, level + 1 :].sum(1)
        spare = nodes @ self.slopes[rows, :level].T + rest[rows]
        low, high = _limits(spare, self.slopes[rows, level])
        low, high = np.maximum(low, self.low[level]), np.minimum(high, self.high[level])
        ends = np.cumsum(np.maximum(high - low + 1, 0))
        self.allowance.spend(ends[-1] + 200)
        for start in range(0, int(ends[-1]), _CHUNK):
            self.allowance.deadline.check()
            places = np.arange(start, min(start + _CHUNK, ends[-1]))
            parents = np.searchsorted(ends, places, side="right")
            values = high[parents] - (ends[parents] - 1 - places)
            yield from self._leaves_below(np.column_stack([nodes[parents], values]))


def _limits(spare: Array, slopes: Array) -> tuple[Array, Array]:
    """The least and greatest integer x with spare + slope·x ≥ 0 all along the last axis."""
    edge = -spare / np.where(slopes == 0, 1, slopes)
    low = edge.max(-1, where=slopes > 0, initial=-np.inf)
    high = edge.min(-1, where=slopes < 0, initial=np.inf)
    return np.ceil(low), np.floor(high)
