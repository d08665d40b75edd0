"""Advice for a failed run: the options that describe the code, and the whole command with them.

Advice must never only hide a failure. So other labels are ruled out only where the failure is
about labels, and the command leaves that to the user unless the code itself refuses them.
"""

import shlex
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from mlpaudit.conformance.cases.groups import GROUPS, cases_of
from mlpaudit.conformance.document import MeasureVerdict
from mlpaudit.conformance.explain.calls import FITS, TWO_CLASSES, Change, better_call, changed
from mlpaudit.conformance.judge.matching import explains
from mlpaudit.conformance.judge.probing import form_for
from mlpaudit.conformance.judge.session import Session, StoppedError
from mlpaudit.conformance.judge.trial import judged
from mlpaudit.conformance.settings import keyword_text
from mlpaudit.errors import InputError
from mlpaudit.measures.names import Reference
from mlpaudit.measures.registry import registry
from mlpaudit.words import counted, joined, quoted

_ODD_LABELS = {"text_labels", "non_contiguous_labels", "mixed_number_types"}
_NARROWER = {
    "integer labels": {"accepts": "integers"},
    "classes numbered from 0": {"accepts": "indices"},
    "the classes 0 and 1": TWO_CLASSES,
}
_PADDING = (-100, -1, 255, 0)
_LEAVING_OUT = {"without", "ignore"}
"""Only its author can say whether code is meant to leave out a class, or rows."""
_READING = {"percent", "digits", "pick"}
_WORDS = {
    "lists": "takes lists, not arrays",
    "tensors": "takes tensors",
    "rows": "takes one row at a time",
    "matrix": "takes a confusion matrix",
    "pred-first": "takes the predictions first",
    "pair": "takes one pair of (predictions, truth)",
    "one-hot": "takes one-hot rows",
    "logits": "takes logits",
    "probabilities": "takes probabilities",
}


def with_remedy(
    result: MeasureVerdict, session: Session, reference: Reference | None
) -> MeasureVerdict:
    """Add to a failed verdict the options that describe the code, if there are any."""
    with suppress(StoppedError):
        is_misshapen = reference is not None and result.verdict == "unrecognised"
        if reference and (ignoring := _ignored_label(result, session, reference)):
            return _with_call(result, session, reference, ignoring, fits=True)
        if narrower := not is_misshapen and _narrower_labels(result, session, reference):
            return _with_narrower_labels(result, session, narrower)
        if attempt := better_call(session, reference):
            return _with_call(result, session, reference, attempt.change, attempt.reach == FITS)
    return _with_one_check(result) if result.verdict == "unrecognised" else result


def _with_one_check(result: MeasureVerdict) -> MeasureVerdict:
    """Code that was called or read wrongly fails every check, which says nothing about the code."""
    failed = [check for check in result.checks if check.status in ("failed", "error")]
    return replace(result, checks=tuple(failed[:1]), stopped=True)


def _failed_checks(result: MeasureVerdict) -> set[str]:
    return {check.name for check in result.checks if check.status in ("failed", "error")}


def _ignored_label(result: MeasureVerdict, session: Session, reference: Reference) -> Change | None:
    """A usual label for padding in the counterexample, if the code is right without its rows."""
    example, settings = result.counterexample, session.settings
    if not example or settings.ignore or settings.without or settings.labels:
        return None
    if settings.takes == "matrix" or settings.multilabel or reference.measure.scope == "class":
        return None
    failed = _failed_checks(result)
    labels = _PADDING if failed & {"generated", "non_contiguous_labels"} else ()
    changes = ({"ignore": (label,)} for label in labels if label in example.y_true)
    return next((one for one in changes if _passes(changed(session, one), reference)), None)


def _narrower_labels(
    result: MeasureVerdict, session: Session, reference: Reference | None
) -> str | None:
    """The labels on which the code conforms, if it is other labels that it fails on."""
    if reference is None and result.measure:
        reference = Reference(registry()[result.measure], result.label)
    example = result.counterexample
    # Many measures coincide on two classes. Limiting the labels would hide a wrong measure.
    if not (reference and example) or session.settings.labels or result.verdict == "other-measure":
        return None
    failed = _failed_checks(result)
    is_small = example.repeats is None or result.verdict == "unrecognised"
    for words, change in _NARROWER.items():
        about_labels = (
            "generated" in failed and is_small if "labels" in change else failed <= _ODD_LABELS
        )
        if about_labels and _passes(changed(session, change), reference):
            return words
    return None


def _passes(session: Session, reference: Reference) -> bool:
    """Whether the code conforms. Most guesses are wrong, so stop at the first failure."""
    try:
        form, variant = form_for(session, reference)
    except InputError:
        return False
    remaining = form.conventions(variant)
    for case in cases_of(GROUPS["generated"], form, variant):
        seen = session.observe(case, "generated")
        if not (remaining := [one for one in remaining if explains(one, seen)]):
            return False
    return judged(session, reference).verdict == "conforms"


def _with_narrower_labels(result: MeasureVerdict, session: Session, labels: str) -> MeasureVerdict:
    change = _NARROWER[labels]
    advice = f"If it is meant only for {labels}, say {_as_typed(change, session)}."
    if result.verdict == "unrecognised":
        return replace(result, cause=advice)
    return replace(
        result,
        message=f"It is right on {labels}, but not on all labels. {result.message}",
        cause=f"{result.cause or ''} {advice}".lstrip(),
        command=_command(change, session) if result.verdict == "error" else None,
    )


def _with_call(
    result: MeasureVerdict, session: Session, reference: Reference | None, call: Change, fits: bool
) -> MeasureVerdict:
    wide = {name: value for name, value in call.items() if name != "labels"}
    rerun, proviso = judged(changed(session, wide), reference), ""
    labels = "the classes 0 and 1" if "labels" in call else None
    if fits and rerun.verdict != "conforms":
        labels = labels or _narrower_labels(rerun, changed(session, wide), reference)
    if labels and rerun.verdict == "error":  # the code itself refuses the other labels
        wide |= _NARROWER[labels]
    elif labels:
        proviso = f" If it is meant only for {labels}, add {_as_typed(_NARROWER[labels], session)}."
    say = "If that is meant, say" if {*_LEAVING_OUT, "digits"} & wide.keys() else "Say"
    advice = f"It {joined(list(_described(wide)))}. {say} {_as_typed(wide, session)}.{proviso}"
    result = replace(result, cause=advice, command=_command(wide, session))
    leaves_out = _LEAVING_OUT & wide.keys()
    if result.verdict == "other-measure" and not leaves_out:
        return result
    if leaves_out or (result.verdict == "wrong" and "pick" in wide):
        result = replace(result, verdict="unrecognised")
    message, example = "It is written for another call than it was given.", result.counterexample
    if wide.keys() <= _READING:
        message = "Its result must be read in another way."
    elif wide.keys() <= _READING | _LEAVING_OUT:
        message = "It leaves out part of the data, which may be meant."
    if "pick" in wide or not wide.keys() <= _READING | _LEAVING_OUT:  # the test would misuse it
        example = example and replace(example, test=None)
    return replace(
        _with_one_check(result),
        verdict="unrecognised" if result.verdict == "unrecognised" else "error",
        message=message,
        convention=None,
        matches=(),
        untested=(),
        counterexample=example,
    )


def _described(change: Change) -> Iterator[str]:
    """What each setting says about the code, worded to follow "it"."""
    for name, value in change.items():
        if name in ("takes", "order", "pred_as"):
            yield _WORDS[value]
        elif name == "kwargs":
            yield f"needs {joined(list(value))}"
        elif name == "pick":
            yield f"returns the value under {quoted(value)}"
        elif name == "percent":
            yield "returns a percentage"
        elif name == "digits":
            yield f"rounds to {counted(value, 'decimal')}"
        elif name == "ignore":
            yield f"leaves out the rows whose true label is {value[0]}"
        elif name == "without":
            yield f"leaves class {value[0]} out of its average"


def _as_typed(change: Change, session: Session) -> str:
    """Settings as the user would type them: flags in a command, and keywords in a test suite."""
    if session.command is None:
        return ", ".join(f"{name}={value!r}" for name, value in change.items())
    return shlex.join(flags_of(change))


def flags_of(change: Change) -> Iterator[str]:
    """Settings as the words of a command line."""
    for name, value in change.items():
        flag = f"--{name.replace('_', '-')}"
        if name == "kwargs":
            yield from (word for pair in value.items() for word in (flag, keyword_text(*pair)))
        elif value is True:
            yield flag
        else:
            yield from (flag, ",".join(map(str, value)) if isinstance(value, tuple) else str(value))


def _command(change: Change, session: Session) -> str | None:
    return session.command and f"{session.command} {_as_typed(change, session)}"
