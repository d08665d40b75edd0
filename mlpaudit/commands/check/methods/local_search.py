"""Local search for a matrix that gives the figures. It never proves that there is none.

It starts from a rounded fit (local_search_start.py). Each step changes the counts of a few classes.
The measures are nearly sums over classes, so the effects of those changes nearly add, and choosing
one change for each class is a subset-sum problem. That is solved by meeting in the middle, which
tries millions of neighbours for the price of thousands.
"""

from collections.abc import Iterator

import numpy as np

from mlpaudit.commands.check.methods.local_search_start import (
    SmoothMatrix,
    Targets,
    fitted,
    from_class_figures,
)
from mlpaudit.commands.check.search.budget import Deadline, GaveUpError
from mlpaudit.commands.check.search.scenarios import Scenario
from mlpaudit.commands.check.search.witness import Margins, are_real, as_margins, sifted
from mlpaudit.counts.class_counts import Array

MOST_CLASSES_SEARCHED = 1_100
_CHANGES_PER_CLASS = 128
_CLASSES_PER_STEP = 10
_SCORED_PER_STEP = 400


def candidates(scenario: Scenario, level: int, deadline: Deadline) -> Iterator[Margins]:
    """Margins that meet the terms in floats. A higher level tries more starts and neighbours."""
    if scenario.size > MOST_CLASSES_SEARCHED:
        raise GaveUpError
    random, targets = np.random.default_rng(level), Targets(scenario)
    draws = min(1_000 * 3**level, 30_000)
    for smooth, start in _starts(targets, level, random, deadline):
        walk = _Walk(targets, smooth, np.round(start), random)
        for _ in range(4 + level + min(scenario.size // 3, 50)):
            deadline.check()
            batch = walk.step(draws)
            yield from map(as_margins, sifted(scenario, batch[:20]))
    raise GaveUpError


def _starts(
    targets: Targets, level: int, random: np.random.Generator, deadline: Deadline
) -> Iterator[tuple[SmoothMatrix, Array]]:
    """Real-valued margins to start from. A fit that ends far from the figures is dropped."""
    scenario = targets.scenario
    if not scenario.degenerate and (start := from_class_figures(scenario)) is not None:
        smooth = SmoothMatrix(scenario, random)
        smooth.answered[:] = 1
        yield smooth, start
    for _ in range(1 + level if scenario.degenerate else 2 + 2 * level):
        smooth = SmoothMatrix(scenario, random)
        start, worst = fitted(targets, smooth, deadline)
        if worst < 3:
            yield smooth, start


class _Walk:
    """A walk through integer margins. `here` has rows of support, hits and predicted."""

    def __init__(
        self, targets: Targets, smooth: SmoothMatrix, start: Array, random: np.random.Generator
    ) -> None:
        self.targets, self.scenario, self.random = targets, targets.scenario, random
        self.smooth, self.here = smooth, start
        # The class that each column of the offsets is about, or −1 for the whole matrix.
        self.class_of_column = np.array(
            [-1 if t.index is None else t.index for t in targets.terms] + [-1]
        )

    def step(self, draws: int) -> Array:
        """Move to the best neighbour found, and give those that seem to meet every figure."""
        offsets = self.targets.offsets(self.here[None])[0]
        # Classes whose own figures are not yet met are moved first.
        priority = self.random.random(self.scenario.size)
        priority[self.class_of_column[(abs(offsets) > 1) & (self.class_of_column >= 0)]] -= 1
        moved = self.random.permutation(np.argsort(priority)[:_CLASSES_PER_STEP])
        changes, effects = self._changes(moved, offsets)
        residual = np.concatenate(
            [offsets[self.class_of_column < 0], self._imbalance(self.here[None])[0]]
        )
        picks = meet_in_the_middle(effects, residual, draws, self.random)[
            : 40_000 // self.scenario.size
        ]
        batch = np.repeat(self.here[None], len(picks), axis=0)
        for place, options, pick in zip(moved, changes, picks.T, strict=True):
            batch[:, :, place] = options[pick]
        excess = np.maximum(abs(self.targets.offsets(batch)) - 1, 0).sum(1)
        real = are_real(batch) & (batch[:, 0].sum(-1) == self.scenario.rows)
        cost = excess + abs(self._imbalance(batch)).sum(1) + 20 * ~real
        self.here = batch[cost.argmin()]
        return np.asarray(batch[cost == 0])

    def _imbalance(self, batch: Array) -> Array:
        """How far the margins are from those of any matrix: each must sum to the number of rows.

        It is scaled up so that it counts for more than missing a figure.
        """
        sums = [batch[:, side].sum(-1) - self.scenario.rows for side in (0, 2)]
        if self.scenario.size == 2:  # one class's false alarms are the other's misses
            sums.append(batch[:, 2, 0] - batch[:, 1, 0] - batch[:, 0, 1] + batch[:, 1, 1])
        return np.asarray(np.column_stack(sums) * 30)

    def _changes(self, moved: Array, offsets: Array) -> tuple[list[Array], list[Array]]:
        """Candidate margins for each moved class, and the effect of each on the overall figures.

        Only the candidates that best meet the class's own figures are kept.
        """
        drawn = [self._nearby(place) for place in moved]
        batch = np.repeat(self.here[None], sum(map(len, drawn)), axis=0)
        places = np.repeat(moved, [len(options) for options in drawn])
        batch[np.arange(len(batch)), :, places] = np.concatenate(drawn)
        after = self.targets.offsets(batch)
        own = (np.maximum(abs(after) - 1, 0) * (self.class_of_column == places[:, None])).sum(1)
        shifts = after - offsets
        for column, term in enumerate(self.targets.terms):
            if term.measure.id in ("kappa", "mcc"):
                shift = self._kappa_or_mcc_effect(
                    term.measure.id, self.targets.middle[column], batch
                )
                shifts[:, column] = shift / self.targets.half[column]
        imbalance = self._imbalance(batch) - self._imbalance(self.here[None])
        effects = np.column_stack([shifts[:, self.class_of_column < 0], imbalance])
        kept = [(places == place) & (own == own[places == place].min()) for place in moved]
        return (
            [batch[keep, :, place] for keep, place in zip(kept, moved, strict=True)],
            [effects[keep] for keep in kept],
        )

    def _kappa_or_mcc_effect(self, measure: str, target: float, batch: Array) -> Array:
        """Each change's effect on kappa or MCC, in a form that adds over classes.

        The ratio top/bottom does not add, but top − target·bottom does, and is 0 at the target.
        MCC's bottom is a square root, which is replaced by its first-order expansion.
        """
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
        """Random (support, hits, predicted) for one class near its own, which are among them."""
        support, tp, predicted = self.here[:, place]
        errors = max(self.scenario.errors[1], 1)
        reach = np.exp(self.random.uniform(-0.4, 1.5)) * np.clip(
            errors / self.scenario.size / 12, 1, 2
        )
        reach *= (4 / min(self.scenario.size, _CLASSES_PER_STEP)) ** 0.5
        noise = np.round(
            self.random.normal(
                0, reach, (3, _CHANGES_PER_CLASS if self.scenario.size < 200 else 30)
            )
        )
        noise[:, 0] = 0
        free = 0 if self.scenario.support else self.smooth.present[place]
        supports = np.clip(support + noise[0] * free, 0, self.scenario.rows)
        answered = self.smooth.answered[place]
        hits = np.clip(tp + noise[1], 0, supports) * answered
        alarms = np.clip(predicted - tp + noise[2], 0, self.scenario.rows - supports) * answered
        _, first = np.unique(  # drop repeats, by packing the three changes into one number
            ((supports - support) * 999 + hits - tp) * 999 + alarms, return_index=True
        )
        return np.column_stack([supports, hits, hits + alarms])[first]


def meet_in_the_middle(
    effects: list[Array], residual: Array, draws: int, random: np.random.Generator
) -> Array:
    """Pick one change for each class so that their effects nearly cancel the residual.

    The classes are split in two halves, and sums of effects are sampled for each. A k-d tree then
    finds the pairs with left + right + residual closest to 0. A row of the result is one such pair,
    as the index of the change picked for each class.
    """
    from scipy.spatial import KDTree

    middle = len(effects) // 2
    (left_picks, left), (right_picks, right) = (
        _sampled_sums(group, draws, random) for group in (effects[:middle], effects[middle:])
    )
    tree, wanted = KDTree(left, balanced_tree=False, compact_nodes=False), -residual - right
    sample, _ = tree.query(wanted[:: len(wanted) // 24 + 1], p=np.inf)
    bound = max(np.min(sample) * 1.001, 1.5)
    distances, nearest = map(np.asarray, tree.query(wanted, p=np.inf, distance_upper_bound=bound))
    best = np.argsort(distances)[: min(_SCORED_PER_STEP, np.isfinite(distances).sum())]
    return np.column_stack([left_picks[nearest[best]], right_picks[best]])


def _sampled_sums(
    effects: list[Array], draws: int, random: np.random.Generator
) -> tuple[Array, Array]:
    """Ways to pick one effect for each class, and their sums: all ways, or `draws` at random."""
    sizes = [len(options) for options in effects]
    if np.prod(sizes, dtype=float) <= draws:
        picks = np.indices(sizes).reshape(len(sizes), -1)
    else:
        picks = np.array([random.integers(size, size=draws) for size in sizes])
    return picks.T, np.asarray(sum(e[pick] for e, pick in zip(effects, picks, strict=True)))
