"""How measures of scores, such as ROC AUC, vary between blocks of the rows.

The rows are split at random into blocks, with each group's rows in one block. With large classes
each block is measured alone (the method of random groups). With small ones a block might lack a
class, so each block is left out in turn (the delete-a-group jackknife).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlpaudit.counts.cells import summed
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.evaluate import evaluate_on
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure

BLOCKS = 30
ENOUGH_FOR_A_BLOCK = 20 * BLOCKS
"""With this many rows in every class, blocks are measured alone: 1 pass over the rows, not 29."""
MOST_JACKKNIFED_SCORES = 500_000
MOST_JACKKNIFED_IN_GROUPS = 2_000_000
"""Higher, because a few large groups cannot be measured alone however many rows they have."""


@dataclass(frozen=True, eq=False)
class Replicates:
    block: Array
    """Each row's block."""
    blocks: int
    measure_alone: bool

    def left_out(
        self, measures: Sequence[Measure], evidence: Evidence, options: Options
    ) -> list[Array]:
        """Each measure with each block left out, along the first axis. NaN where undefined."""
        by_block = (
            score_values(measures, _subset(evidence, rows), options)
            for rows in ((self.block == i) == self.measure_alone for i in range(self.blocks))
        )
        values = [np.array(one) for one in zip(*by_block, strict=True)]
        if not self.measure_alone:
            return values
        rows = np.bincount(self.block)
        mean_of_others = (1 - np.eye(self.blocks)) * rows / (rows.sum() - rows)[:, None]
        return [mean_of_others @ alone for alone in values]


def replicates_of(evidence: Evidence, seed: int) -> Replicates | None:
    """How to split an input that has scores, or None where a jackknife would be too slow."""
    p, groups, support = (
        evidence.probabilities,
        evidence.groups,
        evidence.tally.class_counts().support,
    )
    assert p is not None
    alone = bool(support[support > 0].min() >= ENOUGH_FOR_A_BLOCK)
    if groups is None:
        block = np.random.default_rng(seed).permutation(len(p.true)) % BLOCKS
        too_slow = not alone and p.scores.size > MOST_JACKKNIFED_SCORES
        return None if too_slow else Replicates(block, BLOCKS, alone)
    block, blocks = groups.blocks(BLOCKS)
    alone = bool(
        alone
        and p.scores.size > MOST_JACKKNIFED_SCORES
        and groups.class_counts(len(support), BLOCKS).support[:, support > 0].all()
    )
    too_slow = not alone and p.scores.size > MOST_JACKKNIFED_IN_GROUPS
    return None if too_slow else Replicates(block, blocks, alone)


def score_values(measures: Sequence[Measure], evidence: Evidence, options: Options) -> list[Array]:
    """The value of each measure, or of each class for a per-class one. NaN where undefined."""
    found = (evaluate_on(measure, evidence, options) for measure in measures)
    return [np.where(one.defined, one.value, np.nan) for one in found]


def _subset(whole: Evidence, rows: Array) -> Evidence:
    assert whole.probabilities is not None
    part = whole.probabilities.take(rows)
    cells = summed(part.true, part.pred, np.ones(len(part.true), np.int64), len(part.labels))
    return Evidence(Confusion(part.labels, *cells, len(part.true), {}, whole.tally.declared), part)
