"""Hold a measure to a worked example."""

from collections.abc import Iterator
from fractions import Fraction

from mlpaudit.measures.arithmetic import worked_out
from mlpaudit.measures.evaluate import exact_value, score_of
from mlpaudit.measures.names import Reference
from mlpaudit.measures.ratio import ROOT_TOLERANCE
from mlpaudit.measures.registry import Measure
from mlpaudit.measures.spec import Example

PRINTED_PRECISION = Fraction(1, 10**12)
"""The spec writes irrational values to 12 decimal places."""


def disagreements(measure: Measure, example: Example) -> Iterator[str]:
    """Compute an example in three ways, and describe each that differs from its stated value."""
    reference = Reference(measure, None if example.label is None else str(example.label))
    evidence = example.evidence()
    exact = exact_value(reference, evidence, example.options)
    only_floats = exact is not None and measure.reads == "probabilities"
    results: dict[str, Fraction | float | None] = {
        "its working": worked_out(example.working),
        "the formula": float(exact or 0) if only_floats else exact,
        "the formula in floats": score_of(reference, evidence, example.options).value,
    }
    for way, result in results.items():
        if not agrees(example.value, result):
            yield (
                f"The example '{example.name}' states {example.value}, "
                f"and {way} gives {written(result)}."
            )


def stated(value: str) -> Fraction | None:
    """An example's `value` as a number, or None where it is "undefined"."""
    return None if value == "undefined" else Fraction(value)


def written(value: Fraction | float | None) -> str:
    """A number as an example's `value`."""
    if isinstance(value, Fraction) and value.denominator < 10**12:
        return str(value)
    return "undefined" if value is None else f"{float(value):.12f}"


def agrees(value: str, found: Fraction | float | None) -> bool:
    """Whether a result equals an example's `value`: exactly, or to 12 places if one is rounded."""
    expected = stated(value)
    if expected is None or found is None:
        return expected is found
    if isinstance(found, float):
        return abs(expected - Fraction(found)) <= PRINTED_PRECISION * max(
            Fraction(1), abs(expected)
        )
    return abs(expected - found) <= (PRINTED_PRECISION if "." in value else ROOT_TOLERANCE)
