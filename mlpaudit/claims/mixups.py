"""The known ways in which a figure comes to stand under another measure's name."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from mlpaudit.counts.cells import NO_CLASS
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.conventions import with_precision_and_recall
from mlpaudit.measures.evaluate import score_of
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Convention, Options
from mlpaudit.measures.registry import Measure, registry

OTHER_MACRO_F = "other-macro-f"
F_NEEDS_BOTH = "f-needs-precision-and-recall"
ONE_AGAINST_ONE = "one-against-one"
MOST_GRADES = 1_000
"""More classes than this are no ordinal scale."""


class Lookalike(NamedTuple):
    """Another measure that often goes by the name."""

    measure: str
    code: str
    meaning: str


class Slip(NamedTuple):
    """The named measure, computed in another way. `value` gives None where that cannot apply."""

    code: str
    meaning: str
    value: Callable[[Reference, Evidence, Options], float | None]
    legitimate: bool = False
    """A library's convention for undefined classes, and no mistake."""


_LOOKALIKES = {
    "accuracy": [
        Lookalike(
            "average_accuracy",
            "eq14-as-accuracy",
            "Eq. 14, the mean of one-against-rest accuracies, which counts true negatives",
        ),
        Lookalike("recall_macro", "macro-recall-as-accuracy", "the mean of the classes' recalls"),
    ],
    "average_accuracy": [
        Lookalike("recall_macro", "macro-recall-as-accuracy", "the mean of the classes' recalls"),
    ],
    "fscore_macro": [
        Lookalike("fscore_of_macro", OTHER_MACRO_F, "the F of macro precision and macro recall"),
    ],
    "fscore_of_macro": [Lookalike("fscore_macro", OTHER_MACRO_F, "the mean of per-class F")],
    "subset_accuracy": [
        Lookalike("average_accuracy", "flattened", "the share of right cells, not of right rows"),
    ],
}
_AVERAGES = {
    "weighted": "the average weighted by class size",
    "micro": "the average over pooled counts",
    "macro": "the plain mean over classes",
}


def lookalikes(measure: Measure) -> list[Lookalike]:
    """Likeliest first."""
    found = list(_LOOKALIKES.get(measure.id, []))
    scope = "one-class" if measure.scope == "class" else measure.scope
    for other, meaning in _AVERAGES.items():
        name = f"{measure.family}_{other}"
        if name != measure.id and name in registry():
            found.append(Lookalike(name, f"{other}-as-{scope}", meaning))
    if measure.family == "roc_auc":
        meaning = "the mean AUC over pairs of classes, one against one"
        found.append(Lookalike("roc_auc_hand_till", ONE_AGAINST_ONE, meaning))
        meaning = "what AUC becomes when it is computed from hard labels"
        found.append(Lookalike("recall_macro", "auc-from-labels", meaning))
    return found


def _swapped(reference: Reference, evidence: Evidence, options: Options) -> float | None:
    table = evidence.confusion
    if table is None or (table.pred == NO_CLASS).any():
        return None
    swapped = Evidence(replace(table, true=table.pred, pred=table.true))
    return score_of(reference, swapped, _zero_filled(options)).value


def _answered_only(reference: Reference, evidence: Evidence, options: Options) -> float | None:
    table = evidence.confusion
    if table is None or (kept := table.pred != NO_CLASS).all():
        return None
    answered = replace(
        table, true=table.true[kept], pred=table.pred[kept], amounts=table.amounts[kept]
    )
    return score_of(reference, Evidence(answered), _zero_filled(options)).value


def _ignored_as_zero(reference: Reference, evidence: Evidence, options: Options) -> float | None:
    table = evidence.confusion
    if table is None or reference.measure.scope != "macro" or (table.pred != NO_CLASS).all():
        return None
    value = score_of(reference, evidence, _zero_filled(options)).value
    classes = int(table.class_counts().averaged(options.classes).sum())
    return None if value is None else value * classes / (classes + 1)


def _f_needs_both(reference: Reference, evidence: Evidence, options: Options) -> float | None:
    if reference.measure.id not in ("fscore_macro", "fscore_weighted"):
        return None
    narrowed = with_precision_and_recall(evidence)
    skipping = options.under(Convention("skip", "declared"))
    return score_of(reference, narrowed, skipping).value if narrowed else None


def _root_of_averages(reference: Reference, evidence: Evidence, options: Options) -> float | None:
    measure = reference.measure
    if measure.id not in ("gmean_macro", "gmean_weighted"):
        return None
    recall, specificity = (
        score_of(Reference(registry()[f"{rate}_{measure.scope}"]), evidence, _zero_filled(options))
        for rate in ("recall", "specificity")
    )
    return float(np.sqrt((recall.value or 0) * (specificity.value or 0)))


def _weighted_kappa(
    power: int, reference: Reference, evidence: Evidence, _: Options
) -> float | None:
    """An error costs the distance between its classes, in sorted order, to this power."""
    table = evidence.confusion
    if reference.measure.id != "kappa" or table is None or len(table.labels) > MOST_GRADES:
        return None
    if (table.pred == NO_CLASS).any():
        return None
    counts, grades = table.class_counts(), np.arange(len(table.labels), dtype=float)
    cost = np.abs(grades[:, None] - grades) ** power
    by_chance = counts.support @ cost @ counts.predicted
    observed = (cost[table.true, table.pred] * table.amounts).sum() * counts.support.sum()
    return float(1 - observed / by_chance) if by_chance else None


def _zero_filled(options: Options) -> Options:
    """Code that makes these slips does not leave a value undefined."""
    undefined = "zero" if options.undefined == "strict" else options.undefined
    return options.under(Convention(undefined, options.classes or "declared"))


SLIPS = (
    Slip(
        F_NEEDS_BOTH,
        "with F undefined wherever precision or recall is",
        _f_needs_both,
        legitimate=True,
    ),
    Slip("answered-only", "leaving out the rows with no usable prediction", _answered_only),
    Slip("swapped", "with truth and prediction swapped", _swapped),
    Slip("ignored-class-as-zero", "with an ignored class counted as 0", _ignored_as_zero),
    Slip("root-of-averages", "with the root taken after averaging", _root_of_averages),
    Slip(
        "quadratic-kappa",
        "with quadratic weights, for ordered classes",
        partial(_weighted_kappa, 2),
    ),
    Slip("linear-kappa", "with linear weights, for ordered classes", partial(_weighted_kappa, 1)),
)
