"""The record of each measure, and the table from ids to records.

A `Measure` joins a formula to its entry in the spec. What follows from the formula itself is
derived in traits.py, and is not declared here.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib import import_module
from typing import Any, Literal, TypeVar, cast

from mlpaudit.counts.evidence import Evidence, Reads
from mlpaudit.errors import InputError
from mlpaudit.measures.ratio import Ratio
from mlpaudit.measures.spec import SpecEntry, entries

FORMULA_MODULES = [
    "mlpaudit.measures.formulas.counting",
    "mlpaudit.measures.formulas.ordinal",
    "mlpaudit.measures.formulas.from_scores",
    "mlpaudit.measures.formulas.multilabel",
]

Scope = Literal["class", "micro", "macro", "weighted", "samples", "overall"]
Formula = TypeVar("Formula", bound=Callable[..., Ratio])
Function = TypeVar("Function", bound=Callable[..., object])
AVERAGES: tuple[Scope, ...] = ("micro", "macro", "weighted")

_REGISTERED: dict[str, "Measure"] = {}
_ADDED: dict[str, "Measure"] = {}
_CACHE_CLEARERS: list[Callable[[], None]] = []


@dataclass(frozen=True)
class Measure:
    """One id: a formula, and how classes are combined."""

    id: str
    family: str
    """The id of the formula: `recall` for `recall`, `recall_macro` and the other averages."""
    scope: Scope
    formula: Callable[..., Ratio]
    parameters: tuple[str, ...]
    """The formula's keyword-only arguments, which are filled from the options."""
    reads: Reads = "counts"
    """What the formula is given: `ClassCounts`, `MatrixCells`, `Probabilities` or `LabelSets`."""
    single_label: bool = False
    """It has no meaning for multilabel rows."""
    when: Callable[[Any], bool] | None = None
    """A further test of what it reads: log loss needs scores that sum to 1."""
    of: tuple[str, ...] = ()
    """The measures that it is a function of, where it does not read counts itself."""
    always_defined: bool = False
    """It is never 0/0 while every class has true rows. A linear formula need not declare this."""
    secondary: bool = False
    """Few users look for it. So it is not tried as the meaning of another measure's figure, and a
    report does not dwell on its being undefined, as a likelihood ratio is for a flawless class."""
    entry: SpecEntry | None = field(default=None, compare=False, repr=False)
    """The spec entry of a measure that was added at run time."""

    @property
    def spec(self) -> SpecEntry:
        return self.entry or entries()[self.id]

    @property
    def name(self) -> str:
        """Its name before `[LABEL]` and in a class's table: `class_accuracy` is `accuracy`."""
        short = self.id.removeprefix("class_")
        return short if short in registry() else self.id

    @property
    def reads_matrix(self) -> bool:
        """A confusion matrix is all that it needs."""
        return self.reads in ("counts", "cells")

    def applies_to(self, evidence: Evidence) -> bool:
        part = evidence.part(self.reads)
        if part is None or (self.single_label and evidence.confusion is None):
            return False
        return self.when is None or self.when(part)


def cached_per_registry(function: Function) -> Function:
    """Cache a result that depends on which measures there are, until those change."""
    cached = lru_cache(maxsize=1 << 16)(function)
    _CACHE_CLEARERS.append(cached.cache_clear)
    return cast(Function, cached)


@cached_per_registry
def registry() -> Mapping[str, Measure]:
    """Every measure, by id, in the order in which reports list them."""
    for module in FORMULA_MODULES:
        import_module(module)
    order = sorted(
        _REGISTERED.values(),
        key=lambda m: (m.scope == "samples", FORMULA_MODULES.index(m.formula.__module__)),
    )
    return {measure.id: measure for measure in order} | _ADDED


@contextmanager
def extended(measures: Iterable[Measure], spec: Mapping[str, SpecEntry]) -> Iterator[None]:
    """Add measures, with their spec entries, to this process's registry for a `with` block."""
    added = {measure.id: replace(measure, entry=spec[measure.id]) for measure in measures}
    if taken := sorted(added.keys() & registry().keys()):
        raise InputError(f"there is already a measure {taken[0]}. Choose another id.")
    _ADDED.update(added)
    _clear_caches()
    try:
        yield
    finally:
        for name in added:
            del _ADDED[name]
        _clear_caches()


def _clear_caches() -> None:
    for clear in _CACHE_CLEARERS:
        clear()


def measures_of(
    family: str,
    formula: Callable[..., Ratio],
    ids: Mapping[Scope, str] | None = None,
    **traits: Any,
) -> list[Measure]:
    """A formula's records, one for each scope in `ids`: by default a class and its averages."""
    if ids is None:
        ids = {"class": family, **{scope: f"{family}_{scope}" for scope in AVERAGES}}
    parameters = tuple(inspect.getfullargspec(formula).kwonlyargs)
    return [
        Measure(name, family, scope, formula, parameters, **traits) for scope, name in ids.items()
    ]


def per_class(
    family: str, *, averages: Mapping[Scope, str] | None = None, **traits: Any
) -> Callable[[Formula], Formula]:
    """Register a formula for one class against the rest, and with it its averages."""
    return _registering(family, None if averages is None else {"class": family, **averages}, traits)


def overall(name: str, **traits: Any) -> Callable[[Formula], Formula]:
    """Register a formula over all classes at once."""
    return _registering(name, {"overall": name}, traits)


def per_row(family: str, formula: Callable[..., Ratio], **traits: Any) -> None:
    """Register the mean over multilabel rows of a family's formula, on each row's own labels."""
    ids: dict[Scope, str] = {"samples": f"{family}_samples"}
    _registering(family, ids, {"reads": "label_sets", **traits})(formula)


def _registering(
    family: str, ids: Mapping[Scope, str] | None, traits: Mapping[str, Any]
) -> Callable[[Formula], Formula]:
    def register(formula: Formula) -> Formula:
        _REGISTERED.update({m.id: m for m in measures_of(family, formula, ids, **traits)})
        return formula

    return register
