"""The measures where the classes are more or less common than among the test rows.

Each class's rows are reweighted to its share. That assumes that the model treats each class there
as it does here.
"""

from collections.abc import Mapping
from dataclasses import replace
from math import isclose

import numpy as np
from msgspec import structs

from mlpaudit.claims.figures import parse_figure
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.labels import label_text
from mlpaudit.errors import InputError
from mlpaudit.measures.evaluate import Score, all_scores, class_index
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry
from mlpaudit.statistics.estimates import Estimator
from mlpaudit.statistics.reweighting import Reweighting, rescaled
from mlpaudit.words import listed, percent, quoted

ROUNDING = 0.011
"""Shares of all the classes may miss 1 by this much, as 0.33 three times does."""

_WITHIN_CLASSES = ("recall", "fnr", "specificity", "fpr", "gmean")
"""Families that the shares often leave as they are. They then keep their usual interval."""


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
    confusion = evidence.confusion
    assert confusion is not None
    amounts = rescaled(confusion.amounts[:, None], confusion.true, shares * confusion.rows)[:, 0]
    scores = all_scores(Evidence(replace(confusion, amounts=amounts)), estimator.options)
    usual = estimator.every_measure(replace(evidence, probabilities=None))
    if usual["accuracy"].interval is None:
        return scores
    defined = {
        name: score.value
        for name, score in scores.items()
        if score.value is not None and not (score.cause and registry()[name].scope == "class")
    }
    ends = Reweighting(confusion, shares, estimator).intervals(defined, evidence.groups)
    for name, value in defined.items():
        measure, old = registry()[name], usual[name].value
        may_stay = measure.family in _WITHIN_CLASSES and measure.scope in ("class", "macro")
        if may_stay and old is not None and isclose(old, value):
            scores[name] = usual[name]
        else:
            scores[name] = structs.replace(scores[name], interval=ends.get(name))
    return scores
