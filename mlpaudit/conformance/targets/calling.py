"""One call of the code under test: its arguments, and what came back."""

import inspect
import math
import re
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, Literal, NamedTuple

from mlpaudit.conformance.cases.case import Case
from mlpaudit.conformance.settings import CLASSES, LABELS, WEIGHTS, VerifySettings
from mlpaudit.words import quoted

Fault = Literal["raised", "type", "noise", "hung", "crashed"]
"""Why a call gave no value. `type` is a result that is no number, and `noise` is stray printing."""
Returned = float | list[float | None] | dict[str, float | None] | None

WHILE_IMPORTED = "while being imported"

_LONGEST_DETAIL = 400


class Answer(NamedTuple):
    value: Returned = None
    fault: Fault | None = None
    detail: str = ""
    """What went wrong, worded to follow "it", as in "raised ValueError"."""


def arguments(case: Case, settings: VerifySettings) -> tuple[dict[str, Any], dict[str, Any]]:
    """The positional arguments, by their usual names, and the keyword arguments."""
    if settings.takes == "matrix":
        return {"matrix": case.matrix()}, keywords(case, settings)
    true, pred = (c.tolist() if settings.takes == "lists" else c for c in case.columns())
    second = "y_score" if case.has_scores else "y_pred"
    return {"y_true": true, second: pred}, keywords(case, settings)


def keywords(case: Case, settings: VerifySettings) -> dict[str, Any]:
    """The user's keywords, with placeholders filled. Weights are left out where there are none."""
    fills: dict[str, Any] = {LABELS: list(case.labels), CLASSES: case.classes}
    if case.weighted:
        weights = case.column("weight")
        fills[WEIGHTS] = weights.tolist() if settings.takes == "lists" else weights
    placeholders = settings.placeholders
    fixed = {name: value for name, value in settings.kwargs.items() if name not in placeholders}
    return fixed | {name: fills[text] for name, text in placeholders.items() if text in fills}


def parameters_of(function: Callable[..., object]) -> list[str]:
    with suppress(TypeError, ValueError):
        return list(inspect.signature(function).parameters)
    return []


def call(function: Callable[..., object], case: Case, settings: VerifySettings) -> Answer:
    """Call a function in this process. An exception becomes an answer with a fault."""
    positional, named = arguments(case, settings)
    try:
        return answer_of(function(*positional.values(), **named))
    except SystemExit as stop:
        return Answer(fault="crashed", detail=f"exited with status {stop.code}")
    except Exception as error:
        return Answer(fault="raised", detail=f"raised {describe_exception(error)}")


def describe_exception(error: BaseException) -> str:
    return _one_line(" ".join(traceback.format_exception_only(error)))


def _one_line(text: str) -> str:
    """Shorten text to one line, and remove memory addresses, which differ from run to run."""
    return re.sub(r" at 0x[0-9a-f]+", "", " ".join(text.split()))[:_LONGEST_DETAIL]


def answer_of(result: Any) -> Answer:
    """Accept a number, None, or a sequence or mapping of those. Anything else is a `type` fault."""
    plain = result.tolist() if hasattr(result, "tolist") else result
    try:
        if isinstance(plain, Mapping):
            return Answer({str(label): _number(value) for label, value in plain.items()})
        if isinstance(plain, list | tuple):
            return Answer([_number(value) for value in plain])
        return Answer(_number(plain))
    except TypeError:
        found = f"the {type(result).__name__} {quoted(_one_line(str(result)))}"
        return Answer(fault="type", detail=f"returned {found}, where a number is needed")


def is_missing(value: Returned) -> bool:
    """None and NaN both say that a value is undefined."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def _number(value: Any) -> float | None:
    plain = value.tolist() if hasattr(value, "tolist") else value
    if plain is None or type(plain).__name__ == "NAType":  # pandas' own NaN
        return None
    if isinstance(plain, bool) or not isinstance(plain, Real | Decimal):
        raise TypeError
    try:
        return float(plain)
    except OverflowError:
        return math.inf
