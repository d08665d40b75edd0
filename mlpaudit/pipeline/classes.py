"""The table of classes."""

from collections.abc import Mapping

import numpy as np

from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.evidence import Evidence
from mlpaudit.documents import Record
from mlpaudit.measures.averaging import Evaluation
from mlpaudit.measures.evaluate import Score, applicable, evaluate_on
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure
from mlpaudit.statistics.proportions import Ends


class ClassResult(Record, frozen=True, kw_only=True):
    """Counts are sums of weights where the rows are weighted."""

    label: str
    support: int | float
    predicted: int | float
    right: int | float
    measures: dict[str, Score]


def measure_classes(
    evidence: Evidence, options: Options, intervals: Mapping[str, Ends]
) -> tuple[ClassResult, ...]:
    """Classes with equal counts share one table of scores, which keeps 100,000 of them cheap."""
    number = float if evidence.tally.weighted else int
    counts = evidence.tally.class_counts(exact=number is int)
    margins = (map(number, x.tolist()) for x in (counts.support, counts.predicted, counts.tp))
    keys = list(zip(*margins, strict=True))
    twins = keys if evidence.probabilities is None else range(len(keys))
    distinct = {twin: index for index, twin in enumerate(twins)}
    picked = np.array(list(distinct.values()), dtype=np.intp)
    columns = {
        m.name: _scores(m, evaluate_on(m, evidence, options), intervals.get(m.id), picked)
        for m in applicable(evidence)
        if m.scope == "class"
    }
    tables = {
        twin: dict(zip(columns, scores, strict=True))
        for twin, scores in zip(distinct, zip(*columns.values(), strict=True), strict=True)
    }
    return tuple(
        ClassResult(label=label, support=key[0], predicted=key[1], right=key[2], measures=tables[t])
        for label, key, t in zip(evidence.labels, keys, twins, strict=True)
    )


def _scores(measure: Measure, whole: Evaluation, ends: Ends | None, picked: Array) -> list[Score]:
    values = np.clip(whole.value[picked], *measure.spec.range).tolist()
    intervals = np.stack(ends, axis=-1)[picked].tolist() if ends else [None] * len(picked)
    parts = values, intervals, whole.gaps[picked].tolist(), whole.defined[picked].tolist()
    cause, bounds = measure.spec.undefined_when, measure.spec.range
    return [
        Score(value=value if defined else None, cause=cause, bounds=bounds)
        if gap
        else Score(value=value, interval=interval and tuple(interval))
        for value, interval, gap, defined in zip(*parts, strict=True)
    ]
