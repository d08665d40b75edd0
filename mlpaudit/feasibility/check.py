"""The entry point: claims in, verdicts with their reasons out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from msgspec.structs import replace as amended

from mlpaudit.claims.reported import Matrix, Reported, Stated
from mlpaudit.documents import Source, overall
from mlpaudit.errors import InputError
from mlpaudit.feasibility.deadline import Deadline
from mlpaudit.feasibility.document import (
    OUTCOMES,
    Cause,
    Check,
    Checked,
    CheckSettings,
    ClaimVerdict,
    Verdict,
)
from mlpaudit.feasibility.explain import conflicts, implications, wording
from mlpaudit.feasibility.explain.implications import Survey
from mlpaudit.feasibility.given_matrix import gives_every_figure, rescored
from mlpaudit.feasibility.leniency import settle_leniently
from mlpaudit.feasibility.margins_to_matrix import is_alone
from mlpaudit.feasibility.means_over_runs import is_linear, settle_runs, summed
from mlpaudit.feasibility.methods.arguments import number
from mlpaudit.feasibility.methods.bounds import out_of_range
from mlpaudit.feasibility.scenarios import Term, meanings, scales
from mlpaudit.feasibility.strategy import Decision
from mlpaudit.feasibility.witness import Witness

DEFAULT_TIME_LIMIT = 10.0
LONGEST_TIME_LIMIT = 86_400
_TRIAL_ROWS = (100, 10_000, 1_000_000)


def check(
    claims: Sequence[Reported],
    source: Source,
    *,
    time_limit: float = DEFAULT_TIME_LIMIT,
    command: str | None = None,
    progress: Callable[[float], None] = lambda _share: None,
) -> Check:
    if not 0 <= time_limit <= LONGEST_TIME_LIMIT:
        raise InputError(f"--time-limit must be from 0 to {LONGEST_TIME_LIMIT:,} seconds.")
    results = []
    for claim in claims:
        results.append(decide(claim, time_limit))
        progress(len(results) / len(claims))
    return Check(
        outcome=overall(OUTCOMES[result.verdict] for result in results),
        settings=CheckSettings(time_limit=time_limit),
        input=source,
        command=command,
        claims=tuple(results),
    )


def decide(claim: Reported, time_limit: float = DEFAULT_TIME_LIMIT) -> ClaimVerdict:
    """The verdict on one claim. The time limit, in seconds, covers finding and explaining it."""
    result = _without_a_matrix(claim) or (
        _from_matrix(claim, claim.matrix) if claim.matrix else _from_search(claim, time_limit)
    )
    if result.verdict == "impossible" and (doubt := _doubt(claim)):
        result = _undecided(claim, "not-one-matrix", f"{result.reason} {doubt}")
    if result.verdict == "impossible" and _rests_on_bare_gmean(claim, result):
        result = _undecided(claim, "convention", f"{result.reason} {wording.OTHER_GMEAN}")
    if not claim.matrix and (implied := implications.class_count(claim)):
        classes, sentence = implied
        result = amended(
            result,
            implied_classes=(float(classes.low), float(classes.high)),
            implications=(sentence, *result.implications),
        )
    return result


def _result(
    claim: Reported, verdict: Verdict, reason: str, conflict: Sequence[Stated] = ()
) -> ClaimVerdict:
    ranged = [
        f"{stated} (only its range was checked)" for stated in claim.figures if not stated.counted
    ]
    conflicting = set(conflict)
    return ClaimVerdict(
        name=claim.name,
        verdict=verdict,
        reason=reason,
        witness=None,
        conflict=tuple(map(str, conflict)),
        unchecked=(*ranged, *claim.unread),
        test_set=wording.shape(claim),
        figures=tuple(
            Checked(name=stated.name, stated=stated.figure.text, conflicts=stated in conflicting)
            for stated in claim.figures
        ),
    )


def _undecided(claim: Reported, cause: Cause, reason: str) -> ClaimVerdict:
    return amended(_result(claim, "undecided", reason), cause=cause)


def _doubt(claim: Reported) -> str | None:
    """A sentence on why the figures may not come from one confusion matrix."""
    if any(stated.reference.measure.reads == "label_sets" for stated in claim.figures):
        return "But that assumes one label a row, and a multilabel measure is among the figures."
    return claim.doubt


def _rests_on_bare_gmean(claim: Reported, result: ClaimVerdict) -> bool:
    """Whether a conflicting `gmean` may mean the geometric mean of all recalls instead."""
    return claim.size > 2 and any(
        checked.conflicts
        and stated.reference.measure.id == "gmean"
        and wording.is_bare(stated, claim)
        for stated, checked in zip(claim.figures, result.figures, strict=True)
    )


def _without_a_matrix(claim: Reported) -> ClaimVerdict | None:
    """A verdict from the sizes and ranges alone, if they give one."""
    if claim.rows not in (None, claim.total):
        reason = f"The classes' rows add up to {claim.total:,}, but the total is {claim.rows:,}."
        return _result(claim, "impossible", reason)
    for stated in (stated for stated in claim.figures if not stated.counted):
        found = [out_of_range(stated, f.low, f.high) for f in scales(stated.figure, claim)]
        if all(found) and (argument := found[0]):
            result = _result(claim, "impossible", argument.sentence, argument.figures)
            return amended(result, conflict_is_smallest=True)
    if not meanings(claim):
        reason = (
            "A confusion matrix determines none of these measures, so only ranges were checked."
        )
        return _undecided(claim, "unchecked", reason)
    return None


def _from_matrix(claim: Reported, matrix: Matrix) -> ClaimVerdict:
    found = rescored(claim, matrix)
    if wrong := [stated for stated, again in found.items() if not again.agrees]:
        gives = [
            f"{'0/0' if (value := found[stated].value) is None else number(value, 6)} for {stated}"
            for stated in wrong[:4]
        ]
        more = f", and {len(wrong) - 4} more figures differ" if len(wrong) > 4 else ""
        reason = f"The printed matrix gives {', '.join(gives)}{more}."
        readings = tuple(
            clause
            for clause, other in conflicts.other_readings(claim, wrong)
            if gives_every_figure(other, other.matrix or matrix)
        )
        result = amended(_result(claim, "impossible", reason, wrong), other_readings=readings)
        leniently = rescored(replace(claim, lenient=True), matrix)
        if all(leniently[stated].agrees for stated in wrong):
            terms, values, _ = zip(*(leniently[stated] for stated in wrong), strict=True)
            cause, way_out = wording.way_out(Witness(matrix, None, terms, values), "it")
            result = _undecided(claim, cause, f"{reason} {way_out}")
    else:
        reason = f"The printed matrix gives every figure. {wording.NOT_PROOF}"
        right = sum(row[i] for i, row in enumerate(matrix)) / sum(map(sum, matrix))
        sentences = implications.on_accuracy(claim, Survey(ranges={"accuracy": (right, right)}))
        result = _result(claim, "possible", reason)
        result = amended(result, witness=matrix, labels=claim.names, implications=tuple(sentences))
    scored = {stated: (again.term, again.value) for stated, again in found.items()}
    return _with_values(result, claim, scored)


def _with_values(
    result: ClaimVerdict, claim: Reported, values: Mapping[Stated, tuple[Term, Fraction | None]]
) -> ClaimVerdict:
    figures = []
    for stated, checked in zip(claim.figures, result.figures, strict=True):
        if stated in values:
            term, value = values[stated]
            measure = wording.measure_of(term, claim)
            checked = amended(
                checked, measure=measure, value=None if value is None else float(value)
            )
        figures.append(checked)
    return amended(result, figures=tuple(figures))


def _from_search(claim: Reported, time_limit: float) -> ClaimVerdict:
    deadline = Deadline(time_limit)
    decision = settle_leniently(claim, deadline)
    if decision.verdict == "impossible":
        return _impossible(claim, decision, deadline)
    if decision.lenient:
        return _impossible_unless_lenient(claim, decision, decision.lenient, deadline)
    witness = decision.witness or _witness_of_any_size(claim, deadline)
    time_is_left = bool(deadline.remaining())
    survey = implications.surveyed(claim, Deadline(max(deadline.remaining(), 1)))
    if witness:
        result = _possible(claim, witness, survey)
    elif decision.exhausted:
        reason = (
            "A matrix misses the figures by less than floating-point error, and none meets them."
        )
        result = _undecided(claim, "rounding", reason)
    elif not time_is_left:
        result = _undecided(claim, *wording.why_time_ran_out(time_limit))
    elif claim.runs > 1 and not (summed(claim) and all(map(is_linear, claim.figures))):
        result = _undecided(claim, *wording.why_means_are_open(survey.scenarios, decision))
    elif not claim.total:
        reason = "The identities and bounds hold, but no matrix was found. Give rows or support."
        result = _undecided(claim, "unknown-rows", reason)
    else:
        result = _undecided(claim, "too-large", wording.TOO_LARGE)
    if not witness and (narrowed := wording.only_f_rule_left(survey.scenarios, decision)):
        result = amended(
            result, reason=f"{narrowed} {result.reason}" if claim.runs == 1 else narrowed
        )
    return amended(
        result,
        implications=tuple(implications.on_accuracy(claim, survey)),
        ranges=implications.unreported(claim, survey.ranges),
    )


def _witness_of_any_size(claim: Reported, deadline: Deadline) -> Witness | None:
    """Where the number of rows is unknown, look for a witness at a few sizes."""
    sizes = _TRIAL_ROWS if claim.runs == 1 and not claim.total else ()
    trials = (settle_runs(replace(claim, rows=rows), deadline, 1).witness for rows in sizes)
    return next(filter(None, trials), None)


def _possible(claim: Reported, witness: Witness, survey: Survey) -> ClaimVerdict:
    only: bool | None = None
    if len(survey.margins) > 1 or not is_alone(witness.matrix):
        only = False
    elif survey.complete:
        only = True
    result = amended(
        _result(claim, "possible", wording.why_possible(claim, witness, only)),
        witness=witness.matrix,
        labels=claim.names[: len(witness.matrix)],
        only_witness=only,
        convention=witness.convention,
    )
    pairs = zip(witness.terms, witness.values, strict=True)
    return _with_values(result, claim, {term.stated: (term, value) for term, value in pairs})


def _impossible_unless_lenient(
    claim: Reported, strict: Decision, lenient: Decision, deadline: Deadline
) -> ClaimVerdict:
    """Rounded figures under one convention are ruled out, but `audit` might pass these."""
    out_of_time = not deadline.remaining()
    conflict = conflicts.smallest_conflict(claim, strict, deadline.share(4), settle_runs)
    if lenient.witness:
        cause, way_out = wording.way_out(lenient.witness)
    elif out_of_time:
        cause, way_out = "time-limit", f"{wording.NOT_LENIENT} {wording.time_advice()}"
    else:
        cause, way_out = "rounding" if lenient.exhausted else "convention", wording.NOT_LENIENT
    return _undecided(claim, cause, f"{wording.why_impossible(claim, conflict)} {way_out}")


def _impossible(claim: Reported, decision: Decision, deadline: Deadline) -> ClaimVerdict:
    conflict = conflicts.smallest_conflict(claim, decision, deadline.share(2))
    others = list(conflicts.other_readings(claim, conflict.figures))
    readings = tuple(
        clause
        for place, (clause, other) in enumerate(others)
        if settle_runs(other, deadline.share(len(others) - place), conflicts.ROUNDS).witness
    )
    reason = wording.why_impossible(claim, conflict)
    if claim.runs > 1 and claim.total:
        unsized = replace(claim, support=None, rows=None, classes=claim.size)
        if settle_leniently(unsized, deadline).verdict != "impossible":
            reason += f" {wording.EQUAL_RUNS}"
    return amended(
        _result(claim, "impossible", reason, conflict.figures),
        conflict_is_smallest=conflict.smallest,
        assumption=wording.assumption(claim),
        other_readings=readings,
    )
