"""Paired intervals for the difference b − a in measures of scores, such as ROC AUC.

The rows are split at random into groups, and the variance comes from how the difference varies
between them. With large classes each group is measured alone (the method of random groups). With
small ones a group might lack a class, so each group is left out in turn (the delete-a-group
jackknife).
"""

from collections.abc import Sequence

import numpy as np

from mlpaudit.counts.cells import summed
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.measures.evaluate import score_of
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure

GROUPS = 30
FEWEST_IN_A_CLASS = 10
ENOUGH_FOR_A_GROUP = 20 * GROUPS
"""With this many rows in every class, groups are measured alone: 1 pass over the rows, not 29."""
MOST_JACKKNIFED_SCORES = 500_000

_UNSTEADY = ("ece",)
"""No interval: ECE's bins make it jump as rows come and go, and small samples bias it upwards."""


def paired_score_intervals(
    measures: Sequence[Measure],
    a: Evidence,
    b: Evidence,
    options: Options,
    confidence: float,
    seed: int,
) -> dict[str, tuple[float, float]]:
    """A t interval for each difference. Empty if a class is too small, or it is too slow."""
    if a.probabilities is None or b.probabilities is None:
        return {}
    support = a.tally.class_counts().support
    smallest = support[support > 0].min()
    measure_alone = smallest >= ENOUGH_FOR_A_GROUP
    too_slow = not measure_alone and a.probabilities.scores.size > MOST_JACKKNIFED_SCORES
    if smallest < FEWEST_IN_A_CLASS or a.tally.rows < GROUPS or too_slow:
        return {}
    from scipy.special import stdtrit

    steady = [measure for measure in measures if measure.id not in _UNSTEADY]
    group = np.random.default_rng(seed).permutation(a.tally.rows) % GROUPS
    # Each replicate is one group's rows if `measure_alone`, and otherwise all the other rows.
    replicates = [
        _values(steady, _subset(b, b.probabilities, rows), options)
        - _values(steady, _subset(a, a.probabilities, rows), options)
        for rows in ((group == number) == measure_alone for number in range(GROUPS))
    ]
    variances = np.var(replicates, axis=0) * (1 / (GROUPS - 1) if measure_alone else GROUPS - 1)
    margins = stdtrit(GROUPS - 1, (1 + confidence) / 2) * np.sqrt(variances)
    values = _values(steady, b, options) - _values(steady, a, options)
    return {
        measure.id: (value - margin, value + margin)
        for measure, value, margin in zip(steady, values.tolist(), margins.tolist(), strict=True)
        if margin > 0  # not where undefined, or where no row differs
    }


def _values(measures: Sequence[Measure], evidence: Evidence, options: Options) -> Array:
    """The value of each measure, or NaN where it is undefined."""
    scores = (score_of(Reference(measure), evidence, options) for measure in measures)
    return np.array([score.value for score in scores], dtype=float)


def _subset(whole: Evidence, probabilities: Probabilities, rows: Array) -> Evidence:
    part = probabilities.take(rows)
    cells = summed(part.true, part.pred, np.ones(len(part.true), np.int64), len(part.labels))
    return Evidence(Confusion(part.labels, *cells, len(part.true), {}, whole.tally.declared), part)
