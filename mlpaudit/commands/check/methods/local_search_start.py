"""A start for the local search: a matrix with real-valued counts, fitted by least squares."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from mlpaudit.commands.check.proofs.accuracy import bound_by_errors
from mlpaudit.commands.check.search.budget import Deadline
from mlpaudit.commands.check.search.scenarios import Scenario, Term
from mlpaudit.commands.check.search.witness import Margins, as_margins, values_of
from mlpaudit.counts.class_counts import Array, ClassCounts

_DIFFERENCE_STEP = 1e-6
_DAMPINGS = 10.0 ** np.arange(-3, 7, 0.75)
_STEPS = 40
_MOST_DIRECTIONS = 300


class Targets:
    """The figures as targets. An offset is a distance from one, scaled so that its ends are ±1.

    Figures that only fix the number of wrong rows are replaced by one target for that number.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        in_error_count = bound_by_errors(scenario) if scenario.averages_all else []
        self.terms: Sequence[Term] = [term for term in scenario.terms if term not in in_error_count]
        lows = [max(float(t.low), t.measure.spec.range[0]) for t in self.terms]
        highs = [min(float(t.high), t.measure.spec.range[1]) for t in self.terms]
        lows.append(scenario.errors[0] - 0.4)
        highs.append(scenario.errors[1] + 0.4)
        self.middle = (np.array(highs) + lows) / 2
        self.half = np.maximum((np.array(highs) - lows) / 2, 1e-9)

    def offsets(self, batch: Array) -> Array:
        """One column for each term, and a last for the wrong rows. A 0/0 counts as far off."""
        support, tp, predicted = batch[:, 0], batch[:, 1], batch[:, 2]
        tn = self.scenario.rows - support - predicted + tp
        counts = ClassCounts(tp, predicted - tp, support - tp, tn)
        values = [np.where(defined, value, 9) for value, defined in values_of(self.terms, counts)]
        return np.asarray((np.column_stack([*values, counts.fn.sum(-1)]) - self.middle) / self.half)


class SmoothMatrix:
    """A family of real-valued confusion matrices, so that the fit needs no constraints.

    Each class has three parameters on a log scale: the odds that its rows are right, how strongly
    it attracts other classes' errors, and its size, unless that is given. `answered` and `present`
    are 0 for the classes, chosen at random, that are never predicted or have no true rows.
    """

    def __init__(self, scenario: Scenario, random: np.random.Generator) -> None:
        self.scenario, self.random = scenario, random
        self.answered, self.present = np.ones((2, scenario.size))
        if scenario.degenerate:
            emptied = [self.answered, *([] if scenario.support else [self.present] * 2)]
            sizes = np.array(scenario.support or self.present) ** -2.0
            for place in random.choice(scenario.size, random.geometric(0.6), p=sizes / sizes.sum()):
                emptied[random.integers(len(emptied))][place] = 0
        elif random.random() < 0.15 or not all(scenario.support or [1]):
            self.answered = (random.random(scenario.size) < 0.8).astype(float)
        for mask in (self.answered, self.present):
            mask[random.integers(scenario.size)] += not mask.any()
        for term in scenario.terms:
            if term.index is not None and term.measure.id == "recall" and 0 < term.low < 0.99:
                self.answered[term.index] = self.present[term.index] = 1

    def start(self) -> Array:
        """Random parameters, near the accuracy that the figures imply."""
        scenario = self.scenario
        wrong = np.clip(sum(scenario.errors) / 2 / scenario.rows, 0.01, 0.99)
        parameters = self.random.normal(0, 0.6, (2 if scenario.support else 3, scenario.size))
        parameters[0] += np.log((1 - wrong) / wrong)
        parameters[1] += np.log(np.add(scenario.support or 0, 1)) / 2
        return parameters.ravel()

    def margins(self, parameters: Array) -> Array:
        """(batch, margin, class). A class's errors go to the others in proportion to attraction."""
        odds = np.exp(np.clip(parameters, -14, 14)).reshape(len(parameters), -1, self.scenario.size)
        if self.scenario.support:
            support = np.broadcast_to(
                np.array(self.scenario.support, dtype=float), odds[:, 0].shape
            )
        else:
            sizes = odds[:, 2] * self.present
            support = self.scenario.rows * sizes / sizes.sum(-1, keepdims=True)
        tp = support * self.answered * odds[:, 0] / (1 + odds[:, 0])
        attraction = odds[:, 1] * self.answered
        elsewhere = attraction.sum(-1, keepdims=True) - attraction
        tp = np.where(elsewhere > 0, tp, support)
        spread = (support - tp) / np.maximum(elsewhere, 1e-12)
        fp = attraction * (spread.sum(-1, keepdims=True) - spread)
        return np.stack([support, tp, tp + fp], axis=1)


def _directions(point: Array, smooth: SmoothMatrix) -> Array:
    """The directions in which the fit may move the parameters.

    Each parameter moves alone, unless there are too many. Then classes are ranked by each parameter
    and by size, and each eighth of a ranking moves together.
    """
    if len(point) <= _MOST_DIRECTIONS:
        return np.eye(len(point))
    groups, size = 8, smooth.scenario.size
    by_role = point.reshape(-1, size)
    keys = np.array([*by_role, *filter(None, [smooth.scenario.support])])
    ranks = keys.argsort(-1).argsort(-1) * groups // size
    members = (ranks[:, None] == np.arange(groups)[:, None]).reshape(-1, size)
    return np.kron(np.eye(len(by_role)), members)


def from_class_figures(scenario: Scenario) -> Array | None:
    """Margins straight from the figures, where each class's recall and precision are printed."""
    own = {(t.measure.id, t.index): float(t.figure.value) for t in scenario.terms}
    try:
        recall, precision = (
            np.array([own[family, index] for index in range(scenario.size)])
            for family in ("recall", "precision")
        )
    except KeyError:
        return None
    if scenario.support is None:
        return None
    tp = np.round(recall.clip(0, 1) * scenario.support)
    return np.array([scenario.support, tp, np.minimum(tp / precision.clip(1e-3, 1), scenario.rows)])


def fitted(targets: Targets, smooth: SmoothMatrix, deadline: Deadline) -> tuple[Array, float]:
    """Levenberg–Marquardt from a random start. Gives margins, and their largest offset."""

    def residuals(parameters: Array) -> Array:
        """Quadratic near 0 and linear far off, so a figure that is already met pulls little."""
        offsets = targets.offsets(smooth.margins(parameters))
        return np.asarray(offsets * abs(offsets) / np.sqrt(1 + offsets**2))

    point = smooth.start()
    here = residuals(point[None])[0]
    directions = _directions(point, smooth)
    for _ in range(_STEPS):
        deadline.check()
        if abs(here).max() < 0.25:
            break
        slopes = (residuals(point + _DIFFERENCE_STEP * directions) - here) / _DIFFERENCE_STEP
        left, sizes, right = np.linalg.svd(slopes, full_matrices=False)
        damping = _DAMPINGS[:, None] * np.linalg.norm(here)
        steps = (sizes / (sizes**2 + damping) * (right @ here)) @ left.T @ directions
        trials = point - np.clip(steps, -2, 2)
        results = residuals(trials)
        best = (results**2).sum(1).argmin()
        if (results[best] ** 2).sum() > 0.98 * (here**2).sum():
            break
        point, here = trials[best], results[best]
    return smooth.margins(point[None])[0], float(abs(here).max())


def rough_margins(
    scenario: Scenario, slack: Fraction, random: np.random.Generator, deadline: Deadline
) -> tuple[Margins, bool]:
    """A fit in whole rows, and whether it comes within about `slack` of the figures."""
    rough = replace(scenario, terms=tuple(term.within(slack) for term in scenario.terms))
    margins, worst = fitted(Targets(rough), SmoothMatrix(rough, random), deadline)
    return as_margins(np.diff(np.rint(margins.cumsum(1)), prepend=0)), worst < 3
