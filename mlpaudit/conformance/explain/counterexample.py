"""Write up a failure as a counterexample: its input, the arithmetic, and a test to paste."""

import json
import math
import re
import shlex
from typing import Any

from mlpaudit.conformance.cases.case import Case
from mlpaudit.conformance.document import Counterexample
from mlpaudit.conformance.explain.wording import (
    MOST_ROWS_WRITTEN,
    behaviour,
    convention_text,
    input_lines,
    value_text,
    written_out,
)
from mlpaudit.conformance.judge.matching import TOLERANCE, Observation
from mlpaudit.conformance.judge.session import Session
from mlpaudit.conformance.oracle.expected import (
    Value,
    Values,
    Variant,
    evidence_of,
    expected,
    is_convention_free,
)
from mlpaudit.conformance.settings import WEIGHTS
from mlpaudit.conformance.targets.adapters import Program, request
from mlpaudit.conformance.targets.calling import WHILE_IMPORTED, keywords
from mlpaudit.measures.options import Convention
from mlpaudit.measures.registry import registry

_MOST_CLASSES_WORKED = 6
_MOST_ENTRIES_PASTED = 400


def write_up(session: Session, variant: Variant | None, seen: Observation) -> Counterexample:
    """`variant` is None if no measure was identified, and then no value is expected."""
    case, settings = written_out(seen.case), session.settings
    unrepeated = case.without_repeats()
    true, second = (column.tolist() for column in unrepeated.columns())
    wanted = expected(variant, seen.case) if variant else None
    return Counterexample(
        y_true=true,
        y_pred=None if case.has_scores else second,
        y_score=second if case.has_scores else None,
        repeats=None if unrepeated == case else [row.times for row in case.rows],
        sample_weight=unrepeated.column("weight").tolist() if case.weighted else None,
        dtypes=case.dtypes,
        matrix=case.matrix().tolist() if settings.takes == "matrix" else None,
        expected=_in_floats(list(wanted.values()) if isinstance(wanted, dict) else wanted),
        actual=_in_floats(seen.answer.value),
        inputs=tuple(input_lines(case, settings)),
        expectation=expectation(variant, seen.case) if variant else "a known measure's value",
        behaviour=behaviour(seen.answer),
        working=tuple(_working(variant, seen.case)) if variant else (),
        test=_test(session, variant, seen, wanted) if variant else None,
    )


def expectation(variant: Variant, case: Case) -> str:
    """The expected value in words, with the convention named if it affects the value."""
    wanted = expected(variant, case)
    text = value_text(wanted)
    if "/" in text and not isinstance(wanted, dict):
        text += f" = {float(wanted or 0):.6g}"
    if isinstance(wanted, dict) and len(wanted) <= _MOST_CLASSES_WORKED:
        text += f" for the classes {[case.labels[label] for label in wanted]}"
    others = (
        expected(variant.with_rules(undefined=fill, classes="seen"), case)
        for fill in ("strict", "zero")
    )
    if is_convention_free(variant, case) or all(other == wanted for other in others):
        return text
    return f"{text}, where {convention_text(variant)}"


def _in_floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {label: _in_floats(each) for label, each in value.items()}
    if isinstance(value, list):
        return [_in_floats(each) for each in value]
    return None if value is None or not math.isfinite(value) else float(value)


def _working(variant: Variant, case: Case) -> list[str]:
    """The steps to the expected value: each class's counts and value, and then the formula."""
    measure, counts = variant.measure, evidence_of(case).tally.class_counts(exact=True)
    parts = [registry()[name].family for name in measure.of]
    parts += [measure.family] if measure.scope in ("macro", "weighted") else []
    shown = range(min(case.classes, _MOST_CLASSES_WORKED))
    lines = []
    for label in shown if variant.label is None else [variant.label]:
        four = (f"{n} {value_text(getattr(counts, n)[label])}" for n in ("tp", "fp", "fn", "tn"))
        facts = [] if case.has_scores else [", ".join(four)]
        for part in (part for part in parts if part in registry() and part != measure.id):
            own = Variant(part, variant.options.under(Convention("strict", "seen")), label)
            facts.append(f"{own.measure.name} {value_text(expected(own, case))}")
        lines += [f"class {case.labels[label]!r}: {'; '.join(facts)}"] if facts else []
    if variant.label is None and case.classes > len(shown) and lines:
        lines.append(f"and {case.classes - len(shown):,} more classes")
    return [*lines, f"{measure.spec.formula} = {value_text(expected(variant, case))}"]


def _test(
    session: Session, variant: Variant, seen: Observation, wanted: Value | Values
) -> str | None:
    """A failing test: Python for a function, or shell for a program. None if it is too long."""
    case, settings, target = written_out(seen.case), session.settings, session.target
    if seen.answer.fault == "noise" or seen.answer.detail.endswith(WHILE_IMPORTED):
        return None  # the value is not what is at fault
    if isinstance(target, Program):
        if case.size > MOST_ROWS_WRITTEN and settings.takes != "matrix":
            return None
        line = shlex.quote(json.dumps(request(case, settings, session.measure)))
        return f"# The value must be {value_text(wanted)}.\nprintf '%s\\n' {line} | {target.name}"
    if len(case.rows) > _MOST_ENTRIES_PASTED:
        return None
    loading, function = _import_line(target.name)
    lines = input_lines(case, settings, arrays=True)
    given = [line.partition(" =")[0] for line in lines if not line.startswith("weights")]
    for name, value in keywords(case, settings).items():
        is_weights = settings.placeholders.get(name) == WEIGHTS
        given.append(f"{name}={'weights' if is_weights else _code(value)}")
    result = _expected_code(wanted, case, isinstance(seen.answer.value, dict))
    lines += [
        f"found = {function}({', '.join(given)})",
        f"assert found == pytest.approx({result}, abs={TOLERANCE:g}"
        f"{', nan_ok=True' * ('nan' in result)})",
    ]
    if wanted is None:
        lines[-1] = "assert found is None or np.isnan(found)"
    body = "".join(f"    {line}\n" for line in lines)
    imports = "import numpy as np\n" * ("np." in body) + "import pytest\n" * ("pytest." in body)
    return f"{imports}\n{loading}\n\n\ndef test_{variant.id}():\n{body}"


def _import_line(target: str) -> tuple[str, str]:
    """The Python that imports the target, and the name to call it by."""
    place, _, path = target.rpartition(":")
    first = path.partition(".")[0]
    if not re.fullmatch(r"[\w.]+", path):
        return "function = ...  # the one that was verified", "function"
    if place.endswith(".py"):
        return f"from runpy import run_path\n\n{first} = run_path({place!r})[{first!r}]", path
    return f"from {place} import {first}", path


def _expected_code(wanted: Value | Values, case: Case, by_label: bool) -> str:
    if not isinstance(wanted, dict):
        return "np.nan" if wanted is None else value_text(wanted).replace("/", " / ")
    each = {case.labels[i]: _expected_code(value, case, False) for i, value in wanted.items()}
    if by_label:
        return "{" + ", ".join(f"{label!r}: {code}" for label, code in each.items()) + "}"
    return f"[{', '.join(each.values())}]"


def _code(value: object) -> str:
    return "np.nan" if isinstance(value, float) and math.isnan(value) else repr(value)
