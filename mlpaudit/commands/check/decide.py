"""The entry point: a claim in, a verdict with its reason out."""

from dataclasses import replace

from msgspec.structs import replace as amended

from mlpaudit.commands.check.claim import Claim
from mlpaudit.commands.check.proofs.rules import out_of_range, with_plain_kappa
from mlpaudit.commands.check.proofs.spreads import too_wide
from mlpaudit.commands.check.result import Cause, ClaimVerdict, condition
from mlpaudit.commands.check.search.budget import Deadline
from mlpaudit.commands.check.search.designs import settle_claim
from mlpaudit.commands.check.search.scenarios import meanings, scales
from mlpaudit.commands.check.search.unknown_sizes import (
    fitting_rows,
    is_told_by_digits,
    sized_by_counts,
    witness_of_unstated_size,
)
from mlpaudit.commands.check.verdicts import implications
from mlpaudit.commands.check.verdicts.common import excused, result_of, undecided
from mlpaudit.commands.check.verdicts.impossible import impossible, impossible_unless_lenient
from mlpaudit.commands.check.verdicts.possible import possible
from mlpaudit.commands.check.verdicts.printed_matrix import from_printed_matrix
from mlpaudit.commands.check.verdicts.undecided import left_open, with_hints
from mlpaudit.figures.reported import Reported, Stated
from mlpaudit.measures.registry import registry
from mlpaudit.words import joined

DEFAULT_TIME_LIMIT = 10.0

_SHARE_FOR_SEARCH = 0.85
"""The rest of the time limit is kept for working out what can be said."""
_MULTILABEL = "But that assumes one label a row, and a multilabel measure is among the figures."
_OTHER_GMEAN = "But G-mean also names the geometric mean of all recalls, which was not tried."
_SPREADS = "A ± is an sd, a standard error, two sd or half an interval, over the runs or folds."


def decide(reported: Reported, time_limit: float = DEFAULT_TIME_LIMIT) -> ClaimVerdict:
    """The verdict on one claim. The time limit, in seconds, covers finding and explaining it."""
    claim = with_plain_kappa(sized_by_counts(Claim.of(reported).unpadded()))
    deadline = Deadline(time_limit)
    result = _as_one_matrix(claim, time_limit)
    if result.verdict == "possible" and (again := _accuracy_again(claim, result)):
        result = _as_one_matrix(replace(claim, without_micro=True), deadline.remaining())
        if result.verdict != "possible":
            result = undecided(claim, result.cause or "convention", _only_as_micro(again, result))
    if result.verdict == "impossible" and (doubt := _doubt(claim, result)):
        result = excused(claim, result, doubt[0], *result.reason_parts, doubt[1])
    if not reported.matrix and meanings(claim) and (implied := implications.class_count(claim)):
        classes, sentence = implied
        result = amended(
            result,
            implied_classes=(float(classes.low), float(classes.high)),
            implications=(sentence, *result.implications),
        )
    return result


def _as_one_matrix(claim: Claim, time_limit: float) -> ClaimVerdict:
    if result := _without_a_matrix(claim):
        return result
    matrix = claim.reported.matrix
    return from_printed_matrix(claim, matrix) if matrix else _from_search(claim, time_limit)


def _accuracy_again(claim: Claim, result: ClaimVerdict) -> list[Stated]:
    """The bare names that were read as micro averages of two classes, which repeat accuracy."""
    if not claim.knows_classes or claim.size != 2:
        return []
    read_as = (registry().get(checked.measure or "") for checked in result.figures)
    return [
        stated
        for stated, measure in zip(claim.figures, read_as, strict=True)
        if measure and measure.scope == "micro" and claim.is_bare(stated)
    ]


def _only_as_micro(figures: list[Stated], without_micro: ClaimVerdict) -> str:
    hold = "hold" if without_micro.verdict == "impossible" else "were found to hold"
    return (
        f"The figures {hold} only with {joined([stated.name for stated in figures])} read as "
        f"{'a micro average' if len(figures) == 1 else 'micro averages'}. On two classes that is "
        "the accuracy again, and says nothing of the positive class. Ask for that class's own "
        "figures."
    )


def _doubt(claim: Claim, result: ClaimVerdict) -> tuple[Cause, str] | None:
    """Why a conflict may not be the figures' fault, as a cause and a sentence."""
    if any(stated.reference.measure.reads == "label_sets" for stated in claim.figures):
        return "not-one-matrix", _MULTILABEL
    if claim.reported.doubt:
        return "not-one-matrix", claim.reported.doubt
    if claim.size > 2 and any(
        checked.conflicts and stated.reference.measure.id == "gmean" and claim.is_bare(stated)
        for stated, checked in zip(claim.figures, result.figures, strict=True)
    ):
        return "convention", _OTHER_GMEAN
    return None


def _without_a_matrix(claim: Claim) -> ClaimVerdict | None:
    """A verdict from the sizes and ranges alone, if they give one."""
    if claim.rows not in (None, claim.total):
        reason = f"The classes' rows add up to {claim.total:,}, but the total is {claim.rows:,}."
        return result_of(claim, "impossible", reason)
    for stated in (stated for stated in claim.figures if not stated.is_from_matrix):
        found = [out_of_range(stated, f.low, f.high) for f in scales(stated.figure, claim)]
        if all(found) and (argument := found[0]):
            result = result_of(claim, "impossible", argument.sentence, conflict=argument.figures)
            return amended(result, conflict_is_smallest=True)
    if argument := next(filter(None, (too_wide(stated, claim) for stated in claim.figures)), None):
        reason_parts = argument.sentence, condition(argument.condition)
        result = result_of(claim, "impossible", *reason_parts, conflict=argument.figures)
        return amended(
            result, conflict_is_smallest=True, assumption=_SPREADS, escapes=("another-size",)
        )
    if not meanings(claim):
        reason = (
            "A confusion matrix determines none of these measures, so only ranges were checked."
        )
        return undecided(claim, "unchecked", reason)
    return None


def _from_search(claim: Claim, time_limit: float) -> ClaimVerdict:
    deadline, search = Deadline(time_limit), Deadline(_SHARE_FOR_SEARCH * time_limit)
    decision = settle_claim(claim, search)
    if decision.verdict == "impossible":
        if claim.without_micro and not claim.reported.method_unknown:
            return result_of(claim, "impossible", "")  # `decide` shows none of the explanation
        return impossible(claim, decision, deadline)
    if decision.lenient:
        ending = deadline if search.remaining() else search
        return impossible_unless_lenient(claim, decision, decision.lenient, ending)
    witness = decision.witness or witness_of_unstated_size(claim, search)
    ran_out_after = None if search.remaining() else time_limit
    survey = implications.Survey()
    if not witness or implications.may_imply_more(claim):
        fixing = claim.only(claim.cells) if witness and claim.cells else claim
        survey = implications.surveyed(fixing, deadline if witness else deadline.share(2))
    if witness:
        result = possible(claim, witness, survey)
    else:
        result = left_open(claim, decision, survey.scenarios, ran_out_after)
        result = with_hints(result, claim, decision, survey.scenarios, min(deadline.remaining(), 2))
    if witness and not claim.total and is_told_by_digits(claim, sum(map(sum, witness.matrix))):
        result = amended(
            result, fits_rows=fitting_rows([claim], Deadline(min(deadline.remaining(), 1)))
        )
    return amended(
        result,
        implications=tuple(implications.on_accuracy(claim, survey)),
        ranges=implications.unreported(claim, survey.ranges),
    )
