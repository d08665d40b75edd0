"""A measure over several runs or folds: its mean and spread, or why it has none."""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev

from mlpaudit.counts.evidence import Folds
from mlpaudit.measures.evaluate import Score, mean_of, score_of
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.results import Record
from mlpaudit.statistics.batches import in_batches


class Summary(Record, frozen=True, kw_only=True):
    mean: float | None
    """None if any run is undefined."""
    sd: float | None
    """The sample standard deviation over runs. None without a mean, or for one run."""
    undefined_runs: int
    undefined_for: tuple[str, ...] = ()
    """The classes whose own value is 0/0 in at least one run."""
    cause: str | None = None
    mean_of_defined: float | None = None
    """The mean of the defined runs, if only some are. It may be biased, as they are not random."""
    bounds: tuple[float, float] | None = None
    """The lowest and highest that the mean could be, whatever value each 0/0 is given."""


def summarise(scores: Sequence[Score]) -> Summary:
    values = [score.value for score in scores if score.value is not None]
    mean = mean_of(scores)
    return Summary(
        mean=mean.value,
        sd=stdev(values) if mean.value is not None and len(values) > 1 else None,
        undefined_runs=len(scores) - len(values),
        undefined_for=mean.undefined_for,
        cause=mean.cause,
        mean_of_defined=fmean(values) if values and mean.value is None else None,
        bounds=mean.bounds,
    )


def summarise_each(runs: Sequence[Mapping[str, Score]]) -> dict[str, Summary]:
    """Summarise every measure that all the runs have."""
    shared = [name for name in runs[0] if all(name in run for run in runs)]
    return {name: summarise([run[name] for run in runs]) for name in shared}


def fold_scores(reference: Reference, folds: Folds, options: Options) -> list[Score]:
    parts = folds.parts
    if reference.measure.reads_matrix and reference.measure.scope != "class":
        return in_batches(parts, options, lambda batch: batch.scores(reference))
    if reference.measure.scope == "class" and options.positive is not None:
        parts = tuple(part.with_label(options.positive) for part in parts)
    return [score_of(reference, part, options) for part in parts]
