"""What a measure comes to when it is computed with one of the slips in spec/mixups.toml."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlpaudit.claims.mixups import Slip
from mlpaudit.counts.cells import NO_CLASS
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.evaluate import score_of
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Convention, Options
from mlpaudit.measures.registry import registry


def value_with(
    slip: Slip, reference: Reference, evidence: Evidence, options: Options
) -> float | None:
    """The measure as code that makes the slip would give it, or None where it cannot be made."""
    return _FUNCTIONS[slip.code](reference, evidence, options)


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


def _root_of_averages(reference: Reference, evidence: Evidence, options: Options) -> float | None:
    measure = reference.measure
    if measure.id not in ("gmean_macro", "gmean_weighted"):
        return None
    recall, specificity = (
        score_of(Reference(registry()[f"{rate}_{measure.scope}"]), evidence, _zero_filled(options))
        for rate in ("recall", "specificity")
    )
    return float(np.sqrt((recall.value or 0) * (specificity.value or 0)))


def _zero_filled(options: Options) -> Options:
    """Code that makes these slips does not leave a value undefined."""
    undefined = "zero" if options.undefined == "strict" else options.undefined
    return options.under(Convention(undefined, options.classes or "declared"))


_FUNCTIONS: dict[str, Callable[[Reference, Evidence, Options], float | None]] = {
    "answered-only": _answered_only,
    "swapped": _swapped,
    "ignored-class-as-zero": _ignored_as_zero,
    "root-of-averages": _root_of_averages,
}
