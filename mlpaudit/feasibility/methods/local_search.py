"""Local search for a witness. It can find one, but never shows that there is none.

From a fitted start, classes are split in two groups. Thousands of small changes are drawn for
each, and a k-d tree finds the pairs whose effects cancel what is still wrong: millions of
neighbours for the price of thousands. That works as the measures are nearly sums over classes.
"""

from collections.abc import Iterator

import numpy as np

from mlpaudit.counts.class_counts import Array
from mlpaudit.feasibility.deadline import Deadline, GaveUpError
from mlpaudit.feasibility.margins_to_matrix import are_real
from mlpaudit.feasibility.methods.local_search_start import Shape, Targets, fitted, read_off
from mlpaudit.feasibility.scenarios import Margins, Scenario
from mlpaudit.feasibility.witness import as_margins, sifted

MOST_CLASSES_SEARCHED = 1_100
_CHANGES = 128
"""Drawn for each class in a step."""
_MOVED = 10
"""Classes that change in a step."""
_PAIRS = 400
"""Scored by the registry in a step."""


def candidates(scenario: Scenario, level: int, deadline: Deadline) -> Iterator[Margins]:
    """Each level makes more starts, with wider neighbourhoods."""
    if scenario.size > MOST_CLASSES_SEARCHED:
        raise GaveUpError
    random, targets = np.random.default_rng(level), Targets(scenario)
    draws = min(1_000 * 3**level, 30_000)
    for shape, start in _starts(targets, level, random, deadline):
        walk = _Walk(targets, shape, np.round(start), random)
        for _ in range(4 + level + min(scenario.size // 3, 50)):
            deadline.check()
            batch = walk.step(draws)
            yield from map(as_margins, sifted(scenario.terms, batch[:20]))
    raise GaveUpError


def _starts(
    targets: Targets, level: int, random: np.random.Generator, deadline: Deadline
) -> Iterator[tuple[Shape, Array]]:
    scenario = targets.scenario
    if not scenario.degenerate and (start := read_off(scenario)) is not None:
        shape = Shape(scenario, random)
        shape.answered[:] = 1
        yield shape, start
    for _ in range(1 + level if scenario.degenerate else 2 + 2 * level):
        shape = Shape(scenario, random)
        start, worst = fitted(targets, shape, deadline)
        if worst < 3:
            yield shape, start


class _Walk:
    def __init__(
        self, targets: Targets, shape: Shape, start: Array, random: np.random.Generator
    ) -> None:
        self.targets, self.scenario, self.random = targets, targets.scenario, random
        self.shape, self.here = shape, start
        self.owners = np.array([-1 if t.index is None else t.index for t in targets.terms] + [-1])

    def step(self, draws: int) -> Array:
        """Move to the best neighbour found, and give those that seem to meet every figure."""
        offsets = self.targets.offsets(self.here[None])[0]
        urgency = self.random.random(self.scenario.size)
        urgency[self.owners[(abs(offsets) > 1) & (self.owners >= 0)]] -= 1
        moved = self.random.permutation(np.argsort(urgency)[:_MOVED])
        changes, effects = self._changes(moved, offsets)
        wrong = np.concatenate([offsets[self.owners < 0], self._imbalance(self.here[None])[0]])
        picks = _cancelling(effects, wrong, draws, self.random)[: 40_000 // self.scenario.size]
        batch = np.repeat(self.here[None], len(picks), axis=0)
        for place, options, pick in zip(moved, changes, picks.T, strict=True):
            batch[:, :, place] = options[pick]
        excess = np.maximum(abs(self.targets.offsets(batch)) - 1, 0).sum(1)
        real = are_real(batch) & (batch[:, 0].sum(-1) == self.scenario.rows)
        cost = excess + abs(self._imbalance(batch)).sum(1) + 20 * ~real
        self.here = batch[cost.argmin()]
        return np.asarray(batch[cost == 0])

    def _imbalance(self, batch: Array) -> Array:
        """Sums that are 0 for a real matrix, weighted to outrank the figures."""
        sums = [batch[:, side].sum(-1) - self.scenario.rows for side in (0, 2)]
        if self.scenario.size == 2:  # one class's false alarms are the other's misses
            sums.append(batch[:, 2, 0] - batch[:, 1, 0] - batch[:, 0, 1] + batch[:, 1, 1])
        return np.asarray(np.column_stack(sums) * 30)

    def _changes(self, moved: Array, offsets: Array) -> tuple[list[Array], list[Array]]:
        """For each class, new margins that suit its own figures, and their effects on the rest."""
        drawn = [self._nearby(place) for place in moved]
        batch = np.repeat(self.here[None], sum(map(len, drawn)), axis=0)
        places = np.repeat(moved, [len(options) for options in drawn])
        batch[np.arange(len(batch)), :, places] = np.concatenate(drawn)
        after = self.targets.offsets(batch)
        own = (np.maximum(abs(after) - 1, 0) * (self.owners == places[:, None])).sum(1)
        shifts = after - offsets
        for column, term in enumerate(self.targets.terms):
            if term.measure.id in ("kappa", "mcc"):
                shift = self._agreement_shift(term.measure.id, self.targets.middle[column], batch)
                shifts[:, column] = shift / self.targets.half[column]
        imbalance = self._imbalance(batch) - self._imbalance(self.here[None])
        effects = np.column_stack([shifts[:, self.owners < 0], imbalance])
        kept = [(places == place) & (own == own[places == place].min()) for place in moved]
        return (
            [batch[keep, :, place] for keep, place in zip(kept, moved, strict=True)],
            [effects[keep] for keep in kept],
        )

    def _agreement_shift(self, measure: str, target: float, batch: Array) -> Array:
        """Kappa and MCC are not sums over classes, but top − target·bottom is, or very nearly."""
        support, tp, predicted = np.concatenate([self.here[None], batch]).transpose(1, 0, 2)
        rows = self.scenario.rows
        top = (rows * tp - support * predicted).sum(-1)
        if measure == "kappa":
            bottom = (support * (rows - predicted)).sum(-1)
        else:
            spreads = [np.maximum((x * (rows - x)).sum(-1), 1) for x in (support, predicted)]
            growth = sum(spread / spread[0] for spread in spreads) / 2
            bottom = np.sqrt(spreads[0][0] * spreads[1][0]) * growth
        excess = (top - target * bottom) / max(bottom[0], 1)
        return np.asarray(excess[1:] - excess[0])

    def _nearby(self, place: int) -> Array:
        support, tp, predicted = self.here[:, place]
        errors = max(self.scenario.errors[1], 1)
        reach = np.exp(self.random.uniform(-0.4, 1.5)) * np.clip(
            errors / self.scenario.size / 12, 1, 2
        )
        reach *= (4 / min(self.scenario.size, _MOVED)) ** 0.5
        noise = np.round(
            self.random.normal(0, reach, (3, _CHANGES if self.scenario.size < 200 else 30))
        )
        noise[:, 0] = 0
        free = 0 if self.scenario.support else self.shape.present[place]
        supports = np.clip(support + noise[0] * free, 0, self.scenario.rows)
        answered = self.shape.answered[place]
        hits = np.clip(tp + noise[1], 0, supports) * answered
        alarms = np.clip(predicted - tp + noise[2], 0, self.scenario.rows - supports) * answered
        _, first = np.unique(
            ((supports - support) * 999 + hits - tp) * 999 + alarms, return_index=True
        )
        return np.column_stack([supports, hits, hits + alarms])[first]


def _cancelling(
    effects: list[Array], wrong: Array, draws: int, random: np.random.Generator
) -> Array:
    """Choices of one effect a class whose sums come nearest to −wrong."""
    from scipy.spatial import KDTree

    middle = len(effects) // 2
    (left_picks, left), (right_picks, right) = (
        _sums(group, draws, random) for group in (effects[:middle], effects[middle:])
    )
    tree, wanted = KDTree(left, balanced_tree=False, compact_nodes=False), -wrong - right
    sample, _ = tree.query(wanted[:: len(wanted) // 24 + 1], p=np.inf)
    bound = max(np.min(sample) * 1.001, 1.5)
    distances, nearest = map(np.asarray, tree.query(wanted, p=np.inf, distance_upper_bound=bound))
    best = np.argsort(distances)[: min(_PAIRS, np.isfinite(distances).sum())]
    return np.column_stack([left_picks[nearest[best]], right_picks[best]])


def _sums(effects: list[Array], draws: int, random: np.random.Generator) -> tuple[Array, Array]:
    sizes = [len(options) for options in effects]
    if np.prod(sizes, dtype=float) <= draws:
        picks = np.indices(sizes).reshape(len(sizes), -1)
    else:
        picks = np.array([random.integers(size, size=draws) for size in sizes])
    return picks.T, np.asarray(sum(e[pick] for e, pick in zip(effects, picks, strict=True)))
