"""Suggest options, such as `--takes lists`, under which a failing function would pass.

Correct code fails if `verify` calls it in the wrong way. We rerun it with each likely option, and
suggest only those with which it really conforms.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import structs

from mlpaudit.conformance.cases.groups import GROUPS, cases_of
from mlpaudit.conformance.document import MeasureVerdict
from mlpaudit.conformance.judge.examination import Examination
from mlpaudit.conformance.judge.matching import explains
from mlpaudit.conformance.judge.probing import form_for, identify
from mlpaudit.conformance.judge.session import Session, StoppedError
from mlpaudit.conformance.judge.verdicts import Judgement
from mlpaudit.conformance.settings import CLASSES, LABELS
from mlpaudit.conformance.targets.adapters import Function, Program
from mlpaudit.errors import InputError
from mlpaudit.measures.names import Reference
from mlpaudit.words import joined


class Change(NamedTuple):
    """Settings that the user could add, with words that describe a function that needs them."""

    settings: dict[str, Any]
    words: str


_NO_CHANGE = Change({}, "")
_NARROWER_LABELS = (
    Change({"accepts": "integers"}, "integer labels"),
    Change({"accepts": "indices"}, "classes numbered from 0"),
    Change({"labels": (0, 1)}, "the classes 0 and 1"),
)
_USUAL_KEYWORDS = {
    **dict.fromkeys(("num_classes", "n_classes", "nb_classes", "num_labels", "n_labels"), CLASSES),
    **dict.fromkeys(("labels", "classes", "class_names"), LABELS),
}
_ORDINARY = "generated"


def with_remedy(
    result: MeasureVerdict, session: Session, reference: Reference | None
) -> MeasureVerdict:
    """Add to a failed verdict the options that would make it pass, if there are any."""
    if reference and _wants_prediction_first(session.target.parameters):
        return _with_order_advice(result, session.target.parameters)
    try:
        found = next(_changes_that_pass(result, session, reference), None)
    except StoppedError:
        return result
    if found is None:
        return result
    call, labels = found
    options = _as_typed(call.settings | labels.settings, session)
    if call is _NO_CHANGE:
        return structs.replace(
            result,
            message=f"It is right on {labels.words}, but not on all labels. {result.message}",
            cause=f"{result.cause or ''} If it is meant only for {labels.words}, "
            f"say {options}.".lstrip(),
        )
    advice = f"It {call.words}. Say {options}."
    if result.verdict == "other-measure":
        return structs.replace(result, cause=advice)
    only = f", and right on {labels.words}" if labels.words else ""
    return structs.replace(
        result,
        verdict="error",
        message=f"It is written for another call than it was given{only}.",
        cause=advice,
        convention=None,
        matches=(),
        counterexample=result.counterexample and structs.replace(result.counterexample, test=None),
    )


def _wants_prediction_first(parameters: tuple[str, ...]) -> bool:
    return len(parameters) > 1 and "pred" in parameters[0] and "pred" not in parameters[1]


def _with_order_advice(result: MeasureVerdict, parameters: tuple[str, ...]) -> MeasureVerdict:
    first, second = parameters[:2]
    order = (
        f"Its parameters are ({first}, {second}), and it is called with the truth first. "
        "If that order is meant, verify a function that swaps them."
    )
    return structs.replace(result, cause=f"{order} {result.cause or ''}".rstrip())


def _changes_that_pass(
    result: MeasureVerdict, session: Session, reference: Reference | None
) -> Iterator[tuple[Change, Change]]:
    """Pairs of (a change to the call, a limit on the labels) that pass, the smallest first."""
    settings = session.settings
    # Many measures coincide on two classes. Limiting the labels would hide a wrong measure.
    may_narrow = not settings.labels and reference and result.verdict != "other-measure"
    narrower = _NARROWER_LABELS if may_narrow else ()
    is_sound = any(c.name == _ORDINARY and c.status == "passed" for c in result.checks)
    for call in (_NO_CHANGE, *(() if is_sound else _other_calls(session, reference))):
        asked = session if call is _NO_CHANGE else replace(session, _answers={})
        for labels in narrower if call is _NO_CHANGE else (_NO_CHANGE, *narrower):
            changed = call.settings | labels.settings
            changed["kwargs"] = settings.kwargs | changed.get("kwargs", {})
            if _passes(replace(asked, settings=structs.replace(settings, **changed)), reference):
                yield call, labels


def _other_calls(session: Session, reference: Reference | None) -> Iterator[Change]:
    """Other ways to call the function: with a usual keyword, with lists, or with a matrix."""
    settings, target = session.settings, session.target
    usual = dict(_USUAL_KEYWORDS)
    if reference and reference.measure.scope in ("micro", "macro", "weighted"):
        usual["average"] = reference.measure.scope
    unset = [name for name in target.parameters[2:] if name not in settings.kwargs]
    calls = [Change({"kwargs": {n: usual[n]}}, f"needs {n}") for n in unset if n in usual]
    yield from calls
    if settings.takes == "arrays" and not isinstance(target, Program):
        for call in (_NO_CHANGE, *calls):
            words = joined(["takes lists, not arrays", *filter(None, [call.words])])
            yield Change({"takes": "lists"} | call.settings, words)
    if settings.takes != "matrix" and not settings.multilabel:
        yield Change({"takes": "matrix"}, "takes a confusion matrix")


def _passes(session: Session, reference: Reference | None) -> bool:
    """Whether the function conforms. Most guesses are wrong, so stop at the first failure."""
    if reference is None:
        return identify(session)[1] is not None
    try:
        form, variant = form_for(session, reference)
    except InputError:
        return False
    remaining = form.conventions(variant)
    for group in (group for group in GROUPS.values() if not group.large):
        for case in cases_of(group, form, variant):
            if case.dtypes and not session.target.has_number_types:
                continue
            seen = session.observe(case, group.name, may_refuse=group.may_refuse)
            if not (remaining := [one for one in remaining if explains(one, seen)]):
                return False
    return Judgement(Examination(session, form, variant).run()).verdict == "conforms"


def _as_typed(settings: dict[str, Any], session: Session) -> str:
    """Settings as the user would type them: keywords in a test suite, and flags otherwise."""
    if isinstance(session.target, Function):
        return ", ".join(f"{name}={value!r}" for name, value in settings.items())
    flags = []
    for name, value in settings.items():
        if name == "kwargs":
            flags += [f"--kwargs '{keyword}={text}'" for keyword, text in value.items()]
        else:
            flags.append(f"--{name} {','.join(map(str, value)) if name == 'labels' else value}")
    return " ".join(flags)
