"""Paired intervals for the difference b − a in measures of scores, such as ROC AUC."""

from collections.abc import Sequence

from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.evaluate import class_index
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure
from mlpaudit.statistics.groups import jackknife_spread
from mlpaudit.statistics.replicates import BLOCKS, replicates_of, score_values

FEWEST_IN_A_CLASS = 10

UNSTEADY = ("ece",)
"""No interval: ECE's bins make it jump as rows come and go, and small samples bias it upwards."""


def paired_score_intervals(
    measures: Sequence[Measure],
    a: Evidence,
    b: Evidence,
    options: Options,
    confidence: float,
    seed: int,
) -> dict[str, tuple[float, float]]:
    """A t interval for each difference, from its spread over `replicates`.

    Empty if a class is too small, or it is too slow.
    """
    if a.probabilities is None or b.probabilities is None:
        return {}
    support = a.tally.class_counts().support
    if support[support > 0].min() < FEWEST_IN_A_CLASS or a.tally.rows < BLOCKS:
        return {}
    if (replicates := replicates_of(a, seed)) is None:
        return {}
    steady = [measure for measure in measures if measure.id not in UNSTEADY]
    sides = [
        (side, score_values(steady, side, options), replicates.left_out(steady, side, options))
        for side in (a, b)
    ]
    found = {}
    for place, measure in enumerate(steady):
        (of_a, rest_of_a), (of_b, rest_of_b) = (
            (values[place][which], left_out[place][:, *which])
            for side, values, left_out in sides
            for which in [_positive_class(measure, side, options)]
        )
        spread = jackknife_spread(rest_of_b - rest_of_a)
        if a.groups is None:
            spread = spread._replace(freedom=BLOCKS - 1)
        if (margin := float(spread.margin(confidence))) > 0:  # not if undefined, or no row differs
            found[measure.id] = float(of_b - of_a) - margin, float(of_b - of_a) + margin
    return found


def _positive_class(measure: Measure, evidence: Evidence, options: Options) -> tuple[int, ...]:
    """The index that picks the one value which is compared."""
    if measure.scope != "class":
        return ()
    return (class_index(Reference(measure), evidence.labels, options),)
