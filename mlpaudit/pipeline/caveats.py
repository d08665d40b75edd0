"""What the rest of a report means for its gates and claims."""

from math import isclose

from msgspec import structs

from mlpaudit.claims.explain import ClaimResult
from mlpaudit.claims.gates import Gate, GateResult
from mlpaudit.counts.evidence import Dependence
from mlpaudit.deployment.deploy import AtPrevalence
from mlpaudit.findings.independence import options_for
from mlpaudit.words import decimal, quoted


def gate_with_caveats(
    gate: Gate, result: GateResult, dependence: Dependence | None, there: AtPrevalence | None
) -> GateResult:
    """A gate is undecided where its outcome rests on an interval that is known to be too narrow."""
    if dependence and result.outcome == _outcome_that_widening_can_undo(gate, result):
        result = structs.replace(
            result,
            outcome="undecided",
            message=f"{result.message} But {quoted(dependence.column)} shows that the rows are not "
            f"independent, so that interval is too narrow. Add {options_for(dependence)}.",
        )
    if there and (caveat := _at_prevalence(gate, result, there)):
        result = structs.replace(result, message=f"{result.message} {caveat}")
    return result


def _outcome_that_widening_can_undo(gate: Gate, result: GateResult) -> str | None:
    if gate.end is None or result.interval is None:
        return None
    return "passed" if (gate.end == "lower") == gate.operator.startswith(">") else "failed"


def _at_prevalence(gate: Gate, result: GateResult, there: AtPrevalence) -> str:
    """Nothing is said of a measure such as recall, which is the same at any prevalence."""
    caveat, reference = "This gate judges the test rows as they are", gate.reference
    score = there.measures.get(reference.measure.id)
    is_other = reference.fixed or reference.label not in (None, there.label) or gate.column
    if is_other or score is None or score.value is None or result.value is None:
        return f"{caveat}, not at --prevalence."
    if isclose(gate.judged(score) or 0, result.value):
        return ""
    return f"{caveat}: at --prevalence the measure is {decimal(score.value)}."


def claim_with_caveat(claim: ClaimResult, dependence: Dependence | None) -> ClaimResult:
    """A figure that the pooled rows do not give may be the mean over folds that nobody named."""
    if claim.passed or not (dependence and dependence.fold_columns):
        return claim
    hint = f"It may be a mean over the folds: to check that, add {options_for(dependence)}."
    return structs.replace(claim, message=f"{claim.message} {hint}")
