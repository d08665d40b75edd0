"""The measures where the classes are more or less common than among the test rows.

Each class's rows are reweighted to its share. That assumes that the model treats each class there
as it does here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import isclose

import numpy as np
from msgspec import structs

from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.labels import label_text
from mlpaudit.errors import InputError
from mlpaudit.figures.printed_figure import parse_figure
from mlpaudit.measures.evaluate import Score, all_scores, class_index, score_of, with_class
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.statistics.estimates import Estimator
from mlpaudit.statistics.reweighting import Reweighting, rescaled
from mlpaudit.words import listed, percent, quoted

ROUNDING = 0.011
"""Shares of all the classes may miss 1 by this much, as 0.33 three times does."""

_WITHIN_CLASSES = ("recall", "fnr", "specificity", "fpr", "gmean", "roc_auc")


def parse_prevalence(text: str) -> dict[str | None, float]:
    """Shares by label. A bare number, which is the positive class's, has the key None."""
    shares: dict[str | None, float] = {}
    for item in text.split(",") if "=" in text else [text]:
        name, _, figure = item.rpartition("=")
        try:
            share = float(parse_figure(figure).value)
        except InputError:
            share = 0
        if not 0 < share < 1:
            raise InputError(
                f"--prevalence cannot be {quoted(item.strip())}. Give a share above 0 and below 1, "
                "such as 0.003 or 0.3%, or the classes' shares, such as 'cat=0.1,dog=0.3'."
            )
        if (label := label_text(name)) in shares or (label is None and "=" in text):
            raise InputError(
                f"--prevalence is {quoted(text)}. Name each class once, as LABEL=SHARE."
            )
        shares[label] = share
    return shares


def class_shares(
    given: Mapping[str | None, float], confusion: Confusion, options: Options
) -> Array:
    """Each class's share. Those that were not named divide the rest as they do the test rows."""
    labels, support = confusion.labels, confusion.class_counts().support
    if None in given and options.positive is None:
        raise InputError(
            "--prevalence does not say which class is that common. Name it with --positive, or "
            f"write LABEL=SHARE with {listed(labels, word='or')}."
        )
    shares = np.zeros(len(labels))
    for label, share in given.items():
        shares[class_index(Reference(registry()["recall"], label), labels, options)] = share
    if untested := [labels[i] for i in np.flatnonzero((shares > 0) & (support == 0))]:
        raise InputError(
            f"--prevalence gives a share to {listed(untested)}, but no row shows how the model "
            "does there. Add test rows, or leave that out."
        )
    if np.count_nonzero(support) == 1 and shares.sum() < 1 - ROUNDING:
        raise InputError(
            "--prevalence needs rows of two classes, and all are of "
            f"{listed([labels[support.argmax()]])}. Add test rows of another class."
        )
    rest, left = support * (shares == 0), 1 - shares.sum()
    if (left <= 1e-12) if rest.any() else (abs(left) > ROUNDING):
        unnamed = [labels[i] for i in np.flatnonzero(rest)]
        raise InputError(
            f"the shares in --prevalence add up to {percent(1 - left)}. "
            + (f"Leave some for {listed(unnamed)}." if unnamed else "Make that 100%.")
        )
    return np.asarray(shares + left * rest / rest.sum() if rest.any() else shares / shares.sum())


def measures_at(shares: Array, evidence: Evidence, estimator: Estimator) -> dict[str, Score]:
    """The measures of the confusion matrix, with intervals, where the classes have these shares."""
    evidence = replace(evidence, probabilities=None)
    scores = all_scores(_reweighted(shares, evidence), estimator.options)
    scores = {name: score for name, score in scores.items() if registry()[name].reads_matrix}
    return _with_intervals(scores, estimator.every_measure(evidence), shares, evidence, estimator)


def score_at(
    reference: Reference, shares: Array, evidence: Evidence, estimator: Estimator
) -> Score:
    """Any one measure, with its interval, where the classes have these shares."""
    reference = with_class(reference, evidence, estimator.options)
    usual, name = estimator.with_interval(reference, evidence), reference.measure.id
    if reference.measure.reads == "rows":
        return usual
    options = reference.options(estimator.options)
    if reference.measure.scope == "class":
        label = evidence.labels[class_index(reference, evidence.labels, options)]
        options = structs.replace(options, positive=label)
    score = score_of(reference, _reweighted(shares, evidence), options)
    estimator = replace(estimator, options=options, known=None)
    return _with_intervals({name: score}, {name: usual}, shares, evidence, estimator)[name]


@dataclass(frozen=True)
class EstimatorAtShares(Estimator):
    """Measures any rows, such as a slice's, as if their classes had these shares."""

    shares: Mapping[str, float] = field(default_factory=dict)

    def value(self, reference: Reference, evidence: Evidence) -> Score:
        return self._score(reference, evidence, withheld="Only the value is wanted.")

    def with_interval(self, reference: Reference, evidence: Evidence) -> Score:
        return self._score(reference, evidence, self.withheld)

    def _score(self, reference: Reference, evidence: Evidence, withheld: str) -> Score:
        plain = Estimator(self.options, self.confidence, self.seed, withheld, self.known)
        support = dict(zip(evidence.labels, evidence.tally.class_counts().support, strict=True))
        if not (absent := tuple(label for label in self.shares if not support.get(label))):
            shares = np.array([self.shares.get(label, 0) for label in evidence.labels])
            return score_at(reference, shares, evidence, plain)
        if _ignores_shares(reference.measure, len(self.shares)):
            return plain.with_interval(reference, evidence)
        return Score(value=None, undefined_for=absent, cause="a class has no rows to reweight")


def may_ignore_shares(measure: Measure) -> bool:
    """Whether the measure may not depend on prevalence, and so may keep its usual interval."""
    return measure.family in _WITHIN_CLASSES and measure.scope in ("class", "macro")


def _ignores_shares(measure: Measure, classes: int) -> bool:
    """Whether the measure is a share of one true class's rows, like recall, or about no class."""
    families = ("recall", "fnr") if classes > 2 else _WITHIN_CLASSES
    return measure.reads == "rows" or (measure.scope == "class" and measure.family in families)


def _reweighted(shares: Array, evidence: Evidence) -> Evidence:
    confusion, p = evidence.confusion, evidence.probabilities
    assert confusion is not None
    amounts = rescaled(confusion.amounts[:, None], confusion.true, shares * confusion.rows)[:, 0]
    if p is not None:
        p = replace(p, weights=rescaled(p.sizes[:, None], p.true, shares * confusion.rows)[:, 0])
    return Evidence(replace(confusion, amounts=amounts), p)


def _with_intervals(
    scores: Mapping[str, Score],
    usual: Mapping[str, Score],
    shares: Array,
    evidence: Evidence,
    estimator: Estimator,
) -> dict[str, Score]:
    """`usual` has the same measures on the rows as they are. Measures of scores get no interval
    unless the shares leave them as they are."""
    confusion, found = evidence.confusion, dict(scores)
    assert confusion is not None
    if all(score.interval is None for score in usual.values()):
        return found
    changed = {}
    for name, score in scores.items():
        measure, old = registry()[name], usual[name].value
        if score.value is None or (score.cause and measure.scope == "class"):
            continue
        if may_ignore_shares(measure) and old is not None and isclose(old, score.value):
            found[name] = usual[name]
        elif measure.reads_matrix:
            changed[name] = score.value
    ends = Reweighting(confusion, shares, estimator).intervals(changed, evidence.groups)
    return found | {name: structs.replace(found[name], interval=ends[name]) for name in ends}
