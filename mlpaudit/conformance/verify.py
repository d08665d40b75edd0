"""The entry point: test a function as a given measure, or find out which one it computes."""

from collections.abc import Sequence

from msgspec.structs import replace

from mlpaudit.conformance.document import Challenge, MeasureVerdict, Verification
from mlpaudit.conformance.explain.causes import advice_on
from mlpaudit.conformance.explain.counterexample import write_up
from mlpaudit.conformance.explain.remedies import with_remedy
from mlpaudit.conformance.explain.wording import mishap
from mlpaudit.conformance.judge.examination import Examination
from mlpaudit.conformance.judge.matching import Observation, unwrap_single
from mlpaudit.conformance.judge.probing import PROBE_CHALLENGE, form_for, identify
from mlpaudit.conformance.judge.session import Session, StoppedError
from mlpaudit.conformance.judge.verdicts import Judgement
from mlpaudit.conformance.oracle.expected import Variant
from mlpaudit.conformance.settings import WEIGHTS, VerifySettings
from mlpaudit.conformance.targets.adapters import Target
from mlpaudit.documents import Source
from mlpaudit.measures.names import Reference
from mlpaudit.measures.registry import registry

_WEIGHT_NAMES = ("sample_weight", "sample_weights")


def verify(
    target: Target, references: Sequence[Reference], settings: VerifySettings
) -> Verification:
    """Give a verdict for each named measure or, if none is named, for the one that fits."""
    source, settings = target.source, _with_weights(target, settings)
    asked: Sequence[Reference | None] = references or [None]
    results = [_verify_measure(target, reference, settings) for reference in asked]
    return verification(source, settings, results)


def verification(
    source: Source, settings: VerifySettings, results: Sequence[MeasureVerdict]
) -> Verification:
    passed = all(result.verdict == "conforms" for result in results)
    outcome = "passed" if passed else "failed"
    return Verification(outcome=outcome, settings=settings, input=source, results=tuple(results))  # type: ignore[arg-type]


def _with_weights(target: Target, settings: VerifySettings) -> VerifySettings:
    """Test sample weights if the function has a parameter for them that `kwargs` does not set."""
    if settings.takes == "matrix" or settings.stands_for(WEIGHTS):
        return settings
    offered = {name: WEIGHTS for name in target.parameters if name in _WEIGHT_NAMES}
    return replace(settings, kwargs=offered | settings.kwargs)


def _verify_measure(
    target: Target, reference: Reference | None, settings: VerifySettings
) -> MeasureVerdict:
    """Judge the function and, if it fails, look for options under which it would pass."""
    session = Session(target, settings, reference.measure.id if reference else None)
    result = _judged(session, reference)
    if result.verdict == "conforms" or (result.stopped and session.has_stopped):
        return result
    if reference is None and result.measure:
        reference = Reference(registry()[result.measure], result.label)
    return with_remedy(result, session, reference)


def _judged(session: Session, reference: Reference | None) -> MeasureVerdict:
    try:
        if reference is None:
            return _identified(session)
        form, variant = form_for(session, reference)
    except StoppedError as stop:
        return _unexplained(session, stop.seen)
    return Judgement(Examination(session, form, variant).run()).result()


def _identified(session: Session) -> MeasureVerdict:
    """Guess the measure from a few calls, and then examine the function as that measure."""
    form, variant, seen = identify(session)
    if variant is None:
        return _unexplained(session, next((one for one in seen if one.answer.fault), seen[0]))
    judgement = Judgement(Examination(session, form, variant).run())
    if judgement.verdict == "other-measure":  # the first few cases could not tell the two apart
        rival = judgement.rivals[0]
        options = replace(rival.options, undefined="strict", classes=None)
        judgement = Judgement(
            Examination(session, form, Variant(rival.id, options, rival.label)).run()
        )
    return judgement.result(identifying=True)


def _unexplained(session: Session, seen: Observation) -> MeasureVerdict:
    """The verdict when the probing calls failed or fit no measure, so no value is expected."""
    is_error = bool(seen.answer.fault) or seen.answer.value is None
    message = "It computes no measure of the spec. Name the one it is meant to be with --measure."
    if is_error:
        message = mishap(seen.answer)
    needs_advice = is_error or isinstance(unwrap_single(seen.answer.value), list | dict)
    challenge = Challenge(
        name=PROBE_CHALLENGE, status="error" if is_error else "failed", cases=1, message=message
    )
    return MeasureVerdict(
        measure=session.measure,
        verdict="error" if is_error else "wrong",
        message=message,
        cause=advice_on(seen.answer) if needs_advice else None,
        counterexample=write_up(session, None, seen),
        checks=(challenge,),
        stopped=True,
    )
