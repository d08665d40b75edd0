"""The table from measure ids to formulas."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, Literal, TypeVar

from mlpaudit.counts.evidence import Evidence, Reads
from mlpaudit.measures.ratio import Ratio
from mlpaudit.measures.spec import SpecEntry, entries

FORMULA_MODULES = [
    "mlpaudit.measures.formulas.counting",
    "mlpaudit.measures.formulas.from_scores",
    "mlpaudit.measures.formulas.multilabel",
]

Scope = Literal["class", "micro", "macro", "weighted", "overall"]
Formula = TypeVar("Formula", bound=Callable[..., Ratio])
AVERAGES: tuple[Scope, ...] = ("micro", "macro", "weighted")

_REGISTERED: dict[str, "Measure"] = {}


@dataclass(frozen=True)
class Measure:
    """One id: a formula, and how classes are combined."""

    id: str
    family: str
    scope: Scope
    formula: Callable[..., Ratio]
    parameters: tuple[str, ...]
    """The formula's keyword-only arguments, which are filled from the options."""
    reads: Reads = "counts"
    single_label: bool = False
    """It has no meaning for multilabel rows."""
    when: Callable[[Any], bool] | None = None
    """Whether the part that it reads says enough."""
    of: tuple[str, ...] = ()
    """The measures that it is a function of, where it does not read counts itself."""

    @property
    def spec(self) -> SpecEntry:
        return entries()[self.id]

    @property
    def name(self) -> str:
        """Its name before `[LABEL]` and in a class's table: Eq. 1 is `accuracy` there."""
        return self.id.removeprefix("class_")

    def applies_to(self, evidence: Evidence) -> bool:
        part = evidence.part(self.reads)
        if part is None or (self.single_label and evidence.confusion is None):
            return False
        return self.when is None or self.when(part)


@cache
def registry() -> Mapping[str, Measure]:
    """Every measure, by id, in the order in which reports list them."""
    for module in FORMULA_MODULES:
        import_module(module)
    order = sorted(_REGISTERED.values(), key=lambda m: FORMULA_MODULES.index(m.formula.__module__))
    return {measure.id: measure for measure in order}


def per_class(
    family: str, *, averages: Mapping[Scope, str] | None = None, **traits: Any
) -> Callable[[Formula], Formula]:
    """Register a formula for one class against the rest, and with it its averages."""
    if averages is None:
        averages = {scope: f"{family}_{scope}" for scope in AVERAGES}
    return _registering(family, {"class": family, **averages}, traits)


def overall(name: str, **traits: Any) -> Callable[[Formula], Formula]:
    """Register a formula over all classes at once."""
    return _registering(name, {"overall": name}, traits)


def _registering(
    family: str, ids: Mapping[Scope, str], traits: Mapping[str, Any]
) -> Callable[[Formula], Formula]:
    def register(formula: Formula) -> Formula:
        parameters = tuple(inspect.getfullargspec(formula).kwonlyargs)
        for scope, name in ids.items():
            _REGISTERED[name] = Measure(name, family, scope, formula, parameters, **traits)
        return formula

    return register
