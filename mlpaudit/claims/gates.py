"""Gates such as `recall_macro>=0.8`."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mlpaudit.claims.figures import Figure, parse_figure
from mlpaudit.counts.evidence import Evidence
from mlpaudit.documents import Outcome, Record
from mlpaudit.errors import InputError
from mlpaudit.measures.evaluate import Score, mean_score
from mlpaudit.measures.names import Reference, resolve
from mlpaudit.measures.options import Options
from mlpaudit.words import decimal, listed, quoted

FLOAT_ERROR = 1e-13
"""A value this close to a threshold is on it: 0.7 + 0.1 must pass `>=0.8`."""

_OPERATORS: dict[str, Callable[[float, float], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_LAST_OPERATOR = re.compile(r"(.*[^=])([<>]=?|[≥≤])([^<>=\]]*)", re.DOTALL)


class GateResult(Record, frozen=True, kw_only=True):
    gate: str
    measure: str
    outcome: Outcome
    value: float | None
    bounds: tuple[float, float] | None = None
    message: str


@dataclass(frozen=True)
class Gate:
    reference: Reference
    operator: str
    threshold: Figure
    name: str
    """The measure as the user wrote it."""

    def __str__(self) -> str:
        return f"{self.name}{self.operator}{self.threshold.text}"

    def holds(self, value: float) -> bool:
        gap = value - float(self.threshold.value)
        return _OPERATORS[self.operator](0 if abs(gap) < FLOAT_ERROR else gap, 0)

    def decide(self, score: Score, subject: str = "") -> GateResult:
        """Judge a value, or an undefined one by its bounds. `subject` names it in the message."""
        subject = subject or str(self.reference)
        if score.value is not None:
            answers = {self.holds(score.value)}
            message = f"{subject} is {self._shown(score.value)}."
        else:
            answers = set(map(self.holds, score.bounds)) if score.bounds else {True, False}
            message = f"{subject} is {describe_undefined(score)}."
        if len(answers) > 1:
            message += " To decide the gate, give 0/0 a value with --undefined zero or one."
        return GateResult(
            gate=str(self),
            measure=str(self.reference),
            outcome="undecided" if len(answers) > 1 else "passed" if True in answers else "failed",
            value=score.value,
            bounds=score.bounds,
            message=message,
        )

    def _shown(self, value: float) -> str:
        """With enough digits that the printed value is on the same side of the threshold."""
        same_side = (p for p in range(4, 15) if self.holds(round(value, p)) == self.holds(value))
        return decimal(value, next(same_side, 15))


def parse_gate(text: str) -> Gate:
    found = _LAST_OPERATOR.fullmatch(text)
    if not found:
        raise InputError(
            f"{quoted(text)} is not a gate. Write it like 'recall_macro>=0.8', with >=, <=, > "
            "or <, and in quotes so that the shell leaves it whole. To check a printed "
            "figure, use --claim."
        )
    sign = {"≥": ">=", "≤": "<="}.get(found[2], found[2])
    return Gate(resolve(found[1]), sign, parse_figure(found[3]), found[1].strip())


def apply_gate(gate: Gate, runs: Sequence[Evidence], options: Options) -> GateResult:
    """Judge one input, or the mean over several runs."""
    lowest, highest = gate.reference.measure.spec.range
    if not lowest <= gate.threshold.value <= highest:
        raise InputError(
            f"the gate {quoted(str(gate))} is outside the measure's range of {lowest:g} to "
            f"{highest:g}. Write a percentage with its % sign."
        )
    subject = spoken_name(gate.reference, gate.name, options)
    return gate.decide(mean_score(gate.reference, runs, options), subject)


def spoken_name(reference: Reference, written: str, options: Options) -> str:
    """The id, unless the written name (`f2_macro`, `top5`) differs from what the id means here."""
    return str(reference) if reference.options(options) == options else written


def describe_undefined(score: Score) -> str:
    """`undefined, as a class is never predicted ('c'), and could be from 0.6490 to 0.9820`."""
    text = "undefined"
    if score.cause:
        text += f", as {score.cause}"
    if score.undefined_for:
        text += f" ({listed(score.undefined_for)})"
    if score.bounds:
        text += f", and could be from {decimal(score.bounds[0])} to {decimal(score.bounds[1])}"
    return text
