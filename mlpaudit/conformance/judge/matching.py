"""Compare the function's answers with the values that the oracle expects."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from mlpaudit.conformance.cases.case import Case
from mlpaudit.conformance.oracle.expected import (
    Value,
    Values,
    Variant,
    expected,
    is_convention_free,
    is_undefined,
)
from mlpaudit.conformance.targets.calling import Answer, Returned, is_missing
from mlpaudit.counts.labels import label_text

TOLERANCE = 2e-5
"""Allows float32, and an ε of 1e-5 in F's denominators, but not 1/3 rounded to 0.3333."""
_LOG_EPSILON = 1e-6
_SLIGHT = 1e-3


class Observation(NamedTuple):
    """One call of the function: the case, its answer, and the challenge that asked."""

    case: Case
    answer: Answer
    challenge: str
    may_refuse: bool = False
    """Raising is as good as answering: only a wrong number counts against the function."""


def explains(variant: Variant, seen: Observation) -> bool:
    """Whether correct code for this variant could have given this answer.

    Where the expected value is undefined, None, NaN and an exception are all correct.
    """
    case, answer = seen.case, seen.answer
    if answer.fault and (answer.fault != "raised" or seen.may_refuse):
        return answer.fault == "raised"
    wanted = expected(variant, case)
    if answer.fault or (isinstance(wanted, dict) and is_missing(answer.value)):
        return is_undefined(wanted)
    if isinstance(wanted, dict):
        return _each_is_close(wanted, answer.value, case)
    if wanted is None and variant.options.undefined == "skip" and unwrap_single(answer.value) == 0:
        return variant.measure.scope != "class"  # no class was left to average
    return is_close(wanted, unwrap_single(answer.value), _log_loss_slack(variant, case))


def _log_loss_slack(variant: Variant, case: Case) -> float:
    """Extra tolerance for code that computes log(p + ε), which moves a row's loss by about ε/p."""
    if variant.id != "log_loss":
        return 0
    shares = [row.times * (row.weight or 1) for row in case.rows]
    return fmean(
        [_LOG_EPSILON / max(row.pred[row.true], _LOG_EPSILON) for row in case.rows], shares
    )


def first_explaining(variants: Iterable[Variant], seen: Sequence[Observation]) -> Variant | None:
    """The first variant that explains every observation, if there is one."""
    return next((r for r in variants if all(explains(r, one) for one in seen)), None)


def is_error(variant: Variant, seen: Observation) -> bool:
    """Whether a failing answer is an error (no number, or the wrong shape), not a wrong value."""
    value = seen.answer.value
    if seen.answer.fault or value is None:
        return True
    if variant.measure.scope == "class" and variant.label is None:
        return isinstance(value, float)
    return isinstance(unwrap_single(value), list | dict)


def is_near_miss(variant: Variant, seen: Observation) -> bool:
    """Whether a wrong number is so close that a reader would take the gap for rounding."""
    wanted, found = expected(variant, seen.case), unwrap_single(seen.answer.value)
    if wanted is None or isinstance(wanted, dict) or not isinstance(found, float):
        return False
    return abs(found - float(wanted)) < _SLIGHT


def convention_free(variant: Variant, seen: Iterable[Observation]) -> list[Observation]:
    """The observations that have an answer, on cases where all conventions give the same value."""
    return [one for one in seen if not one.answer.fault and is_convention_free(variant, one.case)]


def unwrap_single(value: Returned) -> Returned:
    """Unwrap a list of one element. Any other value is returned as it is."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def value_of_class(value: Returned, case: Case, label: int) -> float | None:
    """Pick one class's value out of a per-class answer, or None if it is not there."""
    if isinstance(value, dict):
        return _by_text(value).get(label_text(case.labels[label]))
    return value[label] if isinstance(value, list) and len(value) == case.classes else None


def is_close(wanted: Value, found: Returned, slack: float = 0) -> bool:
    if wanted is None or not isinstance(found, float):
        return wanted is None and is_missing(found)
    return abs(found - float(wanted)) <= slack + TOLERANCE * max(1, abs(float(wanted)))


def _each_is_close(wanted: Values, found: Returned, case: Case) -> bool:
    if isinstance(found, list):
        return len(found) == len(wanted) and all(map(is_close, wanted.values(), found))
    if not isinstance(found, dict):
        return False
    named = {label_text(case.labels[label]): value for label, value in wanted.items()}
    given = _by_text(found)  # an undefined class may be left out
    return set(given) <= set(named) and all(is_close(v, given.get(k)) for k, v in named.items())


def _by_text(values: dict[str, float | None]) -> dict[str | None, float | None]:
    """Key a per-class answer by normalised label, so that 1, 1.0 and True are the same class."""
    truths = {"False": "0", "True": "1"}
    return {label_text(truths.get(label, label)): value for label, value in values.items()}
