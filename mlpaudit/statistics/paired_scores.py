"""Intervals for the difference b − a in measures of scores, from random groups of the same rows."""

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
"""With this many rows in every class, each group is measured alone: one pass, and not 29."""
MOST_JACKKNIFED_SCORES = 500_000

_UNSTEADY = ("ece",)
"""Its bins make it jump as rows come and go, and it runs high in small samples."""


def paired_score_intervals(
    measures: Sequence[Measure],
    a: Evidence,
    b: Evidence,
    options: Options,
    confidence: float,
    seed: int,
) -> dict[str, tuple[float, float]]:
    """Student's interval from the spread between groups. None where a class is too small for it."""
    if a.probabilities is None or b.probabilities is None:
        return {}
    support = a.tally.class_counts().support
    smallest = support[support > 0].min()
    alone = smallest >= ENOUGH_FOR_A_GROUP
    too_slow = not alone and a.probabilities.scores.size > MOST_JACKKNIFED_SCORES
    if smallest < FEWEST_IN_A_CLASS or a.tally.rows < GROUPS or too_slow:
        return {}
    from scipy.special import stdtrit

    steady = [measure for measure in measures if measure.id not in _UNSTEADY]
    group = np.random.default_rng(seed).permutation(a.tally.rows) % GROUPS
    parts = [
        _values(steady, _part(b, b.probabilities, rows), options)
        - _values(steady, _part(a, a.probabilities, rows), options)
        for rows in ((group == number) == alone for number in range(GROUPS))
    ]
    variances = np.var(parts, axis=0) * (1 / (GROUPS - 1) if alone else GROUPS - 1)
    reaches = stdtrit(GROUPS - 1, (1 + confidence) / 2) * np.sqrt(variances)
    values = _values(steady, b, options) - _values(steady, a, options)
    return {
        measure.id: (value - reach, value + reach)
        for measure, value, reach in zip(steady, values.tolist(), reaches.tolist(), strict=True)
        if reach > 0  # not where undefined, or where no row differs
    }


def _values(measures: Sequence[Measure], evidence: Evidence, options: Options) -> Array:
    """NaN where undefined."""
    scores = (score_of(Reference(measure), evidence, options) for measure in measures)
    return np.array([score.value for score in scores], dtype=float)


def _part(whole: Evidence, probabilities: Probabilities, rows: Array) -> Evidence:
    part = probabilities.take(rows)
    cells = summed(part.true, part.pred, np.ones(len(part.true), np.int64), len(part.labels))
    return Evidence(Confusion(part.labels, *cells, len(part.true), {}, whole.tally.declared), part)
