"""The result for figures that no matrix gives: the conflict, and what might explain it."""

from dataclasses import replace

from msgspec.structs import replace as amended

from mlpaudit.claims.reported import Reported
from mlpaudit.feasibility.deadline import Deadline
from mlpaudit.feasibility.document import ClaimVerdict, Escape
from mlpaudit.feasibility.explain import conflicts, wording
from mlpaudit.feasibility.leniency import settle_leniently
from mlpaudit.feasibility.means_over_runs import settle_runs
from mlpaudit.feasibility.results import result_of, undecided
from mlpaudit.feasibility.sizes import fitting_rows
from mlpaudit.feasibility.strategy import Decision

_LEAST_SECONDS = 2
"""What a conflict rests on is worked out even if the search used all the time."""


def impossible(claim: Reported, decision: Decision, deadline: Deadline) -> ClaimVerdict:
    """Or undecided, if the claim's method is unknown and another method might explain it."""
    extra = Deadline(max(deadline.remaining(), _LEAST_SECONDS))
    of_any_size = claim.unsized()
    of_any_mean = replace(of_any_size, runs=2)
    however_made = settle_leniently(of_any_mean, extra)
    escapes: list[Escape] = []
    if however_made.verdict != "impossible":
        escapes += ["means"] if claim.is_single else []
        sized = claim.total and (not claim.is_single or not _is_refuted(of_any_size, extra))
        escapes += ["another-size"] if sized else []
    fits = fitting_rows([claim], extra.share(2)) if escapes and claim.is_single else ()
    argued = claim
    if claim.method_unknown and not escapes and however_made.verdict == "impossible":
        argued, decision = of_any_mean, however_made
    conflict = conflicts.smallest_conflict(argued, decision, deadline.share(2))
    reason = wording.why_impossible(argued, conflict)
    if claim.method_unknown and escapes:
        reason += f" {wording.what_would_settle(claim, fits)}"
        result = undecided(claim, "unknown-method", reason)
        return amended(result, fits_rows=fits, escapes=tuple(escapes))
    others = list(conflicts.other_readings(claim, conflict.figures))
    readings = tuple(
        clause
        for place, (clause, other) in enumerate(others)
        if settle_runs(other, deadline.share(len(others) - place), conflicts.ROUNDS).witness
    )
    reason += f" {wording.what_it_rests_on(claim, escapes, fits)}"
    return amended(
        result_of(claim, "impossible", reason, conflict.figures),
        conflict_is_smallest=conflict.smallest,
        assumption=wording.assumption(argued),
        other_readings=readings,
        fits_rows=fits,
        escapes=tuple(escapes),
    )


def impossible_unless_lenient(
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
    result = undecided(claim, cause, f"{wording.why_impossible(claim, conflict)} {way_out}")
    return amended(result, fits_rows=fitting_rows([claim], deadline) if claim.is_single else ())


def _is_refuted(claim: Reported, deadline: Deadline) -> bool:
    return settle_leniently(claim, deadline).verdict == "impossible"
