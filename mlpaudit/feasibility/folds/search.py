"""Local search for a matrix for each fold whose means give the figures. It proves nothing.

Each step draws small changes to the matrices of a few folds. A mean is a sum over folds, so their
effects add exactly, and meeting in the middle picks the best change for each fold.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from mlpaudit.counts.class_counts import Array
from mlpaudit.feasibility.deadline import Deadline
from mlpaudit.feasibility.folds.foldings import Layout
from mlpaudit.feasibility.folds.means import counts_of
from mlpaudit.feasibility.methods.local_search import meet_in_the_middle
from mlpaudit.feasibility.scenarios import Term
from mlpaudit.feasibility.witness import values_of

MOST_CLASSES_FOLDED = 40
MOST_ROWS_FOLDED = 10**9
_FOLDS_PER_STEP = 8
_TRANSFERS = 4
"""A change moves rows between two cells of a matrix, up to this many times."""
_PATIENCE = 6
"""A walk ends after this many steps that get no nearer."""


def candidates(
    terms: Sequence[Term],
    layout: Layout,
    level: int,
    random: np.random.Generator,
    deadline: Deadline,
) -> Iterator[Array]:
    """Matrices that meet the terms in floats. A higher level tries more neighbours at each step."""
    walk, nearest, stalled = _Walk(terms, layout, random), np.inf, 0
    changes, draws = 500 * min(level + 1, 4), min(600 * 3**level, 30_000)
    while stalled < _PATIENCE + 2 * min(level, 4):
        deadline.check()
        distance = walk.step(changes, draws)
        if distance <= 1 + 1e-6:
            yield walk.matrices
        nearest, stalled = (distance, 0) if distance < 0.9 * nearest else (nearest, stalled + 1)


class _Walk:
    def __init__(self, terms: Sequence[Term], layout: Layout, random: np.random.Generator) -> None:
        self.terms, self.random, self.rows = terms, random, sum(map(sum, layout))
        self.middle = np.array([float(term.figure.value) for term in terms])
        self.half = np.array([max(float(term.figure.rounding), 1e-12) for term in terms])
        self.scale = self.half * len(layout)
        self.matrices = self._start(np.array(layout))
        self.offsets = self._offsets(self.matrices)

    def _start(self, layout: Array) -> Array:
        """Random matrices, about as good as the figures."""
        classes = layout.shape[1]
        worth = [
            value if term.measure.spec.better == "higher" else 1 - value
            for term, value in zip(self.terms, self.middle, strict=True)
        ]
        recalls = np.full(classes, np.median(worth))
        for term, value in zip(self.terms, self.middle, strict=True):
            if term.index is not None and term.measure.id == "recall":
                recalls[term.index] = value
        elsewhere = (layout.sum(0) + 1.0) * (1 - np.eye(classes))
        recalls = recalls.clip(0.01, 0.995)
        answers = np.diag(recalls) + (1 - recalls)[:, None] * elsewhere / elsewhere.sum(1)[:, None]
        return np.asarray(self.random.multinomial(layout, answers))

    def _offsets(self, matrices: Array) -> Array:
        """What each matrix adds to the means' distances from the figures, whose ends are at ±1."""
        values, defined = zip(*values_of(self.terms, counts_of(matrices)), strict=True)
        return np.asarray((np.transpose(values) - self.middle) * np.transpose(defined) / self.scale)

    def step(self, changes: int, draws: int) -> float:
        """Move to the best neighbour found, and give its largest distance from a figure."""
        residual = self.offsets.sum(0)
        moved = self.random.permutation(len(self.matrices))[:_FOLDS_PER_STEP]
        each = changes // len(moved)
        reach = abs(residual * self.half).max() * self.rows
        batch = self._changed(np.repeat(self.matrices[moved], each, axis=0), each, reach)
        offsets = self._offsets(batch).reshape(len(moved), each, -1)
        mix = self.random.random(len(residual)) * self.half
        distinct = [np.unique(own @ mix, return_index=True)[1] for own in offsets]
        effects = [own[kept] - own[0] for own, kept in zip(offsets, distinct, strict=True)]
        for pick in meet_in_the_middle(effects, residual, draws, self.random)[:2]:
            places = [kept[own] for kept, own in zip(distinct, pick, strict=True)]
            if any(places):
                self.matrices[moved] = batch[np.arange(len(moved)) * each + places]
                self.offsets[moved] = offsets[np.arange(len(moved)), places]
                break
        return float(abs(self.offsets.sum(0)).max())

    def _changed(self, batch: Array, each: int, reach: float) -> Array:
        """Move some rows of each matrix to other answers. Each fold's first matrix is kept."""
        random, (count, classes, _) = self.random, batch.shape
        places = np.arange(count)
        transfers = random.integers(1, _TRANSFERS + 1, count) * (places % each > 0)
        for turn in range(_TRANSFERS):
            true = random.integers(classes, size=count)
            source = (random.random((count, classes)) * (batch[places, true] > 0)).argmax(1)
            other = (source + random.integers(1, classes, count)) % classes
            target = np.where((source != true) & (random.random(count) < 0.5), true, other)
            rows = np.exp(random.random(count) * np.log(2.2 + reach)).astype(np.int64)
            rows = np.minimum(rows, batch[places, true, source]) * (turn < transfers)
            batch[places, true, source] -= rows
            batch[places, true, target] += rows
        return batch
