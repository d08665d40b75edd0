"""Replicate variances for measures of scores, such as ROC AUC, and paired intervals from them.

The rows are split at random into blocks, with each group's rows in one block. With large classes
each block is measured alone (the method of random groups). With small ones a block might lack a
class, so each block is left out in turn (the delete-a-group jackknife).
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlpaudit.counts.blocks import CACHED_VALUES, blocks
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.groups import Grouping
from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.measures.averaging import Evaluation, evaluate
from mlpaudit.measures.evaluate import class_index, evaluate_on
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure
from mlpaudit.statistics.groups import jackknife_variance
from mlpaudit.statistics.paired import Places
from mlpaudit.statistics.proportions import IntervalsById
from mlpaudit.statistics.score_batch import ScoreBatch

BLOCKS = 30
ENOUGH_FOR_A_BLOCK = 20 * BLOCKS
"""With this many rows in every class, blocks are measured alone: 1 pass over the rows, not 29."""
MOST_JACKKNIFED_SCORES = 500_000
MOST_JACKKNIFED_IN_GROUPS = 2_000_000
"""Higher, because a few large groups cannot be measured alone however many rows they have."""
FEWEST_IN_A_CLASS = 10
UNSTEADY = ("ece",)
"""No interval: ECE's bins make it jump as rows come and go, and small samples bias it upwards."""
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
"""2⁶⁴ over the golden ratio, as in Fibonacci hashing."""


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
        assert evidence.probabilities is not None
        declared, by_batch = evidence.tally.class_counts().declared, []
        for batch in self._batches(evidence.probabilities):
            counts = batch.class_counts(declared)
            by_batch.append([_or_nan(evaluate(x, counts, options, batch)) for x in measures])
        values = [np.concatenate(one) for one in zip(*by_batch, strict=True)]
        if not self.measure_alone:
            return values
        rows = np.bincount(self.block)
        mean_of_others = (1 - np.eye(self.blocks)) * rows / (rows.sum() - rows)[:, None]
        return [mean_of_others @ alone for alone in values]

    def _batches(self, p: Probabilities) -> Iterator[ScoreBatch]:
        """The blocks, or all the rows without each block, as many at a time as fit the cache."""
        numbers, size = np.arange(self.blocks), len(p.true) * len(p.labels)
        if self.measure_alone:
            for some in blocks(self.blocks, CACHED_VALUES * self.blocks // size):
                yield ScoreBatch.stacked([p.take(self.block == x) for x in numbers[some]])
            return
        whole = ScoreBatch.reweighted(p, p.sizes[None])
        for some in blocks(self.blocks, CACHED_VALUES // size):
            yield replace(whole, amounts=p.sizes * (self.block != numbers[some, None]))


def replicates_of(evidence: Evidence, seed: int) -> Replicates | None:
    """How to split an input that has scores, or None where a jackknife would be too slow."""
    p, groups = evidence.probabilities, evidence.groups
    support = evidence.tally.class_counts().support
    assert p is not None
    alone = bool(support[support > 0].min() >= ENOUGH_FOR_A_BLOCK)
    if groups is None:
        block = np.random.default_rng(seed).permutation(len(p.true)) % BLOCKS
        too_slow = not alone and p.scores.size > MOST_JACKKNIFED_SCORES
        return None if too_slow else Replicates(block, BLOCKS, alone)
    block, count = groups.blocks(BLOCKS)
    alone = bool(
        alone
        and p.scores.size > MOST_JACKKNIFED_SCORES
        and groups.class_counts(len(support), BLOCKS).support[:, support > 0].all()
    )
    too_slow = not alone and p.scores.size > MOST_JACKKNIFED_IN_GROUPS
    return None if too_slow else Replicates(block, count, alone)


def score_values(measures: Sequence[Measure], evidence: Evidence, options: Options) -> list[Array]:
    """The value of each measure, or of each class for a per-class one. NaN where undefined."""
    return [_or_nan(evaluate_on(measure, evidence, options)) for measure in measures]


def _or_nan(evaluation: Evaluation) -> Array:
    return np.where(evaluation.defined, evaluation.value, np.nan)


def paired_score_intervals(
    measures: Sequence[Measure],
    models: Sequence[Evidence],
    options: Options,
    confidence: float,
    seed: int,
    pairs: Sequence[Places] = ((0, 1),),
) -> dict[Places, IntervalsById]:
    """A t interval for each difference b − a, from its variance over blocks that all share.

    Empty if a class is too small, or the jackknife would be too slow.
    """
    found: dict[Places, IntervalsById] = {pair: {} for pair in pairs}
    scored = {place: x for place, x in enumerate(models) if x.probabilities is not None}
    if not measures or len(scored) < 2:
        return found
    tally, groups = models[0].tally, models[0].groups
    support = tally.class_counts().support
    if support[support > 0].min() < FEWEST_IN_A_CLASS or tally.rows < BLOCKS:
        return found
    if (replicates := _shared_replicates(list(scored.values()), seed)) is None:
        return found
    steady = [measure for measure in measures if measure.id not in UNSTEADY]

    def compared(side: Evidence) -> Iterator[tuple[str, Array]]:
        """For each measure: its value, and then its value with each block left out."""
        own = [measure for measure in steady if measure.applies_to(side)]
        whole = score_values(own, side, options)
        left_out = replicates.left_out(own, side, options)
        for measure, value, rest in zip(own, whole, left_out, strict=True):
            values = np.concatenate([value[None], rest])
            if measure.scope == "class":
                values = values[:, class_index(Reference(measure), side.labels, options)]
            yield measure.id, values

    values = {place: dict(compared(side)) for place, side in scored.items()}
    both = [(a, b, x) for a, b in pairs for x in values.get(a, {}) if x in values.get(b, {})]
    if not both:
        return found
    gaps = np.array([values[b][name] - values[a][name] for a, b, name in both]).T
    spread = jackknife_variance(gaps[1:])
    if groups is None:  # random blocks of rows are alike, so none stands out
        spread = spread._replace(freedom=np.array(BLOCKS - 1))
    margins = spread.margin(confidence).tolist()
    for (a, b, name), gap, margin in zip(both, gaps[0].tolist(), margins, strict=True):
        if margin > 0:  # defined, and some row differs
            found[a, b][name] = gap - margin, gap + margin
    return found


def _shared_replicates(models: Sequence[Evidence], seed: int) -> Replicates | None:
    """The same blocks in any order of the models, and in whatever order a file has the rows."""
    keyed = [
        (row_keys([p.true, p.pred, *np.atleast_2d(p.scores.T)]), side)
        for side in models
        if (p := side.probabilities) is not None
    ]
    keyed.sort(key=lambda one: int(one[0].sum()))
    keys, first = row_keys(own for own, _ in keyed), keyed[0][1]
    if first.groups is not None:
        return replicates_of(replace(first, groups=renumbered(first.groups, keys)), seed)
    found = replicates_of(first, seed)
    return found and replace(found, block=found.block[_ranks(keys)])


def row_keys(columns: Iterable[Array]) -> Array:
    """A 64-bit hash of each row's values, by which a random split can ignore the rows' order."""
    keys = np.ones(1, np.uint64)
    for column in columns:
        bits = column if column.dtype == np.uint64 else column.astype(float).view(np.uint64)
        keys = (keys ^ bits ^ (bits >> np.uint64(32))) * _MULTIPLIER
        keys ^= keys >> np.uint64(32)
    return keys


def renumbered(groups: Grouping, keys: Array) -> Grouping:
    """Number groups of ids by their rows' keys, and not by one file's order of the ids."""
    if groups.origin != "ids":
        return groups
    sums = np.zeros(groups.count, np.uint64)
    np.add.at(sums, groups.dense, keys)
    return replace(groups, group=_ranks(sums)[groups.dense])


def _ranks(keys: Array) -> Array:
    """Each key's place, from 0, when they are sorted."""
    places = np.empty(len(keys), np.intp)
    places[np.argsort(keys)] = np.arange(len(keys))
    return places
