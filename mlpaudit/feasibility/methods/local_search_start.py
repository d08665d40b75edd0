"""A start for the search: a matrix of fractions of rows, fitted to the figures."""

from collections.abc import Sequence

import numpy as np

from mlpaudit.counts.class_counts import Array, ClassCounts
from mlpaudit.feasibility.deadline import Deadline
from mlpaudit.feasibility.methods import identities
from mlpaudit.feasibility.scenarios import Scenario, Term
from mlpaudit.feasibility.witness import values_of

_NUDGE = 1e-6
_DAMPINGS = 10.0 ** np.arange(-3, 7, 0.75)
_STEPS = 40
_MOST_DIRECTIONS = 300


class Targets:
    """Distances from the figures, in units that put each figure's ends at −1 and 1."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        settled = identities.bound_by_errors(scenario) if scenario.averages_all else []
        self.terms: Sequence[Term] = [term for term in scenario.terms if term not in settled]
        lows = [max(float(t.low), t.measure.spec.range[0]) for t in self.terms]
        highs = [min(float(t.high), t.measure.spec.range[1]) for t in self.terms]
        lows.append(scenario.errors[0] - 0.4)
        highs.append(scenario.errors[1] + 0.4)
        self.middle = (np.array(highs) + lows) / 2
        self.half = np.maximum((np.array(highs) - lows) / 2, 1e-9)

    def offsets(self, batch: Array) -> Array:
        """One column for each term, and a last one for the number of wrong rows."""
        support, tp, predicted = batch[:, 0], batch[:, 1], batch[:, 2]
        tn = self.scenario.rows - support - predicted + tp
        counts = ClassCounts(tp, predicted - tp, support - tp, tn)
        values = [np.where(defined, value, 9) for value, defined in values_of(self.terms, counts)]
        return np.asarray((np.column_stack([*values, counts.fn.sum(-1)]) - self.middle) / self.half)


class Shape:
    """Real margins from free parameters: each class's recall, pull on errors and size."""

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
        scenario = self.scenario
        wrong = np.clip(sum(scenario.errors) / 2 / scenario.rows, 0.01, 0.99)
        parameters = self.random.normal(0, 0.6, (2 if scenario.support else 3, scenario.size))
        parameters[0] += np.log((1 - wrong) / wrong)
        parameters[1] += np.log(np.add(scenario.support or 0, 1)) / 2
        return parameters.ravel()

    def margins(self, parameters: Array) -> Array:
        odds = np.exp(np.clip(parameters, -14, 14)).reshape(len(parameters), -1, self.scenario.size)
        if self.scenario.support:
            support = np.broadcast_to(
                np.array(self.scenario.support, dtype=float), odds[:, 0].shape
            )
        else:
            sizes = odds[:, 2] * self.present
            support = self.scenario.rows * sizes / sizes.sum(-1, keepdims=True)
        tp = support * self.answered * odds[:, 0] / (1 + odds[:, 0])
        pull = odds[:, 1] * self.answered
        elsewhere = pull.sum(-1, keepdims=True) - pull
        tp = np.where(elsewhere > 0, tp, support)
        spread = (support - tp) / np.maximum(elsewhere, 1e-12)
        fp = pull * (spread.sum(-1, keepdims=True) - spread)
        return np.stack([support, tp, tp + fp], axis=1)


def _directions(point: Array, shape: Shape) -> Array:
    """Each parameter by itself, or with many classes, groups of alike ones together."""
    if len(point) <= _MOST_DIRECTIONS:
        return np.eye(len(point))
    groups, size = 8, shape.scenario.size
    kinds = point.reshape(-1, size)
    keys = np.array([*kinds, *filter(None, [shape.scenario.support])])
    ranks = keys.argsort(-1).argsort(-1) * groups // size
    members = (ranks[:, None] == np.arange(groups)[:, None]).reshape(-1, size)
    return np.kron(np.eye(len(kinds)), members)


def read_off(scenario: Scenario) -> Array | None:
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


def fitted(targets: Targets, shape: Shape, deadline: Deadline) -> tuple[Array, float]:
    """Levenberg–Marquardt from a random start. Gives margins, and their largest offset."""

    def residuals(parameters: Array) -> Array:
        offsets = targets.offsets(shape.margins(parameters))
        return np.asarray(offsets * abs(offsets) / np.sqrt(1 + offsets**2))  # flat in the middle

    point = shape.start()
    here = residuals(point[None])[0]
    directions = _directions(point, shape)
    for _ in range(_STEPS):
        deadline.check()
        if abs(here).max() < 0.25:
            break
        slopes = (residuals(point + _NUDGE * directions) - here) / _NUDGE
        left, sizes, right = np.linalg.svd(slopes, full_matrices=False)
        damping = _DAMPINGS[:, None] * np.linalg.norm(here)
        steps = (sizes / (sizes**2 + damping) * (right @ here)) @ left.T @ directions
        trials = point - np.clip(steps, -2, 2)
        results = residuals(trials)
        best = (results**2).sum(1).argmin()
        if (results[best] ** 2).sum() > 0.98 * (here**2).sum():
            break
        point, here = trials[best], results[best]
    return shape.margins(point[None])[0], float(abs(here).max())
