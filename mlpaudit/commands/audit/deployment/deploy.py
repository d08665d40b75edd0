"""What --at, --cost and --prevalence add to a report."""

from collections.abc import Mapping
from dataclasses import replace
from math import ceil, log10

from msgspec import Struct, structs

from mlpaudit.commands.audit.deployment.operating_points import (
    OperatingPoint,
    operating_points,
    parse_rule,
)
from mlpaudit.commands.audit.deployment.prevalence import (
    class_shares,
    measures_at,
    parse_prevalence,
)
from mlpaudit.counts.evidence import Evidence
from mlpaudit.errors import InputError
from mlpaudit.figures.gates import Gate
from mlpaudit.measures.evaluate import Score, positive_class
from mlpaudit.measures.options import Options
from mlpaudit.results import Record
from mlpaudit.statistics.estimates import Estimator
from mlpaudit.words import counted, quoted


class DeploymentSettings(Struct, frozen=True, kw_only=True):
    """The options of the same names. They are parsed on creation, so that a typo costs no work."""

    at: tuple[str, ...] = ()
    prevalence: str | None = None
    cost: str | None = None
    """Only for the record: the costs are in the measure `expected_cost`."""

    def __post_init__(self) -> None:
        _ = self.rules, self.shares

    @property
    def rules(self) -> list[Gate]:
        return list(map(parse_rule, self.at))

    @property
    def shares(self) -> dict[str | None, float]:
        return {} if self.prevalence is None else parse_prevalence(self.prevalence)


NOT_DEPLOYED = DeploymentSettings()


class AtPrevalence(Record, frozen=True, kw_only=True):
    """The model where the classes have other shares than among the test rows."""

    shares: dict[str, float]
    label: str | None
    """The class that `recall`, `precision` and the other measures of one class are about."""
    measures: dict[str, Score]
    operating_points: tuple[OperatingPoint, ...] = ()
    """With two classes, the thresholds chosen and measured at these shares."""
    message: str


def deploy(
    evidence: Evidence, settings: DeploymentSettings, estimator: Estimator
) -> tuple[tuple[OperatingPoint, ...], AtPrevalence | None]:
    """The operating points on the rows as they are, and the figures at another prevalence."""
    if settings == NOT_DEPLOYED:
        return (), None
    if evidence.confusion is None:
        raise InputError(
            "--at, --cost and --prevalence need one class a row. Leave out them or --multilabel."
        )
    rules, given = settings.rules, settings.shares
    positive = deployed_class(evidence, settings, estimator.options)
    options = structs.replace(estimator.options, positive=positive)
    estimator = replace(estimator, options=options)
    shares = class_shares(given, evidence.confusion, options) if given else None
    of_two = shares if len(evidence.labels) == 2 else None
    points, points_there = operating_points(evidence, rules, estimator, of_two)
    if shares is None:
        return points, None
    by_label = {
        x: share for x, share in zip(evidence.labels, shares.tolist(), strict=True) if share
    }
    measures = measures_at(shares, evidence, estimator)
    return points, AtPrevalence(
        shares=by_label,
        label=positive,
        measures=measures,
        operating_points=points_there,
        message=_in_words(by_label.get(positive or ""), positive, measures, evidence),
    )


def deployed_class(
    evidence: Evidence, settings: DeploymentSettings, options: Options
) -> str | None:
    """The positive class, or else the only one that --prevalence names."""
    named = list(settings.shares)
    only = named[0] if len(named) == 1 and named[0] in evidence.labels else None
    return positive_class(evidence, options) or only


def _in_words(
    share: float | None, label: str | None, measures: Mapping[str, Score], evidence: Evidence
) -> str:
    caveat = "This assumes that the model treats each class there as it does in these rows."
    if not share or label is None:
        return caveat
    rows = 10 ** max(4, ceil(2 - log10(share)))  # enough for a hundred rows of the class
    recall, alarms = (measures[name].value or 0 for name in ("recall", "fpr"))
    others = counted(round(rows * (1 - share) * alarms), "false alarm")
    if evidence.tally.unanswered:
        others += " or other rows unanswered"
    return (
        f"In {rows:,} rows, expect it to find {round(rows * share * recall):,} of the "
        f"{round(rows * share):,} of {quoted(label)}, with {others}. {caveat}"
    )
