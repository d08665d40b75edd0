"""The record of each measure, and the table from ids to records.

A `Measure` joins a formula to its entry in the spec. What follows from the formula itself is
derived in traits.py, and is not declared here.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, NamedTuple, ParamSpec, TypeVar, cast

from mlpaudit.counts.evidence import Evidence, Reads
from mlpaudit.errors import InputError
from mlpaudit.measures.ratio import Ratio
from mlpaudit.measures.spec import SpecEntry, entries

FORMULA_MODULES = [
    "mlpaudit.measures.formulas.counting",
    "mlpaudit.measures.formulas.ordinal",
    "mlpaudit.measures.formulas.from_scores",
    "mlpaudit.measures.formulas.multilabel",
    "mlpaudit.measures.formulas.coverage",
]

Scope = Literal["class", "micro", "macro", "weighted", "samples", "overall"]
Formula = TypeVar("Formula", bound=Callable[..., Ratio])
Function = TypeVar("Function", bound=Callable[..., object])
P = ParamSpec("P")
AVERAGES: tuple[Scope, ...] = ("micro", "macro", "weighted")

_REGISTERED: dict[str, "Measure"] = {}


class Promises(NamedTuple):
    """What a user's spec declares of a formula. `verify --spec` tries it."""

    range: tuple[float, float]
    laws: tuple[str, ...]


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
    """The formula gets `ClassCounts`, `MatrixCells`, `Probabilities`, `LabelSets` or `Coverage`."""
    single_label: bool = False
    """The measure has no meaning for multilabel rows."""
    when: Callable[[Any], bool] | None = None
    """Whether the measure applies to an input: log loss needs scores that sum to 1. This gets what
    the formula gets, except that a `Confusion` stands for its cells."""
    of: tuple[str, ...] = ()
    """The measures whose values the formula takes, in place of counts."""
    always_defined: bool = False
    """The formula is never 0/0 while every class has true rows. A linear one need not say so."""
    symmetric: bool = False
    """Both of two classes have the same value, as for ROC AUC, so no positive class is needed."""
    secondary: bool = False
    """Few users want this measure. It is not tried as the explanation of a wrong figure, and
    reports do not warn where it is undefined, as a likelihood ratio is for a flawless class."""
    entry: SpecEntry | None = field(default=None, compare=False, repr=False)
    """The spec entry of a measure that was added at run time."""
    promises: Promises | None = None
    """Only a measure from --spec has these."""
    proven_range: tuple[float, float] | None = None

    @property
    def sure_range(self) -> tuple[float, float]:
        """Limits that a verdict may rest on: our own range, but not one that a user declares."""
        return self.proven_range or self.spec.range

    @property
    def spec(self) -> SpecEntry:
        return self.entry or entries()[self.id]

    @property
    def name(self) -> str:
        """The name before `[LABEL]` and in a class's table: `class_accuracy` is `accuracy`."""
        short = self.id.removeprefix("class_")
        return short if short in registry() else self.id

    @property
    def reads_matrix(self) -> bool:
        """Whether a confusion matrix is all that the measure needs."""
        return self.reads in ("counts", "cells")

    def applies_to(self, evidence: Evidence) -> bool:
        part = evidence.confusion if self.reads == "cells" else evidence.part(self.reads)
        if part is None or (self.single_label and evidence.confusion is None):
            return False
        return self.when is None or self.when(part)


@dataclass(frozen=True, eq=False)
class Added:
    """The measures that one call added to ours, and the files that state them."""

    measures: Mapping[str, Measure]
    files: tuple[Path, ...] = ()


_NONE = Added({})
_ADDED = ContextVar("added measures", default=_NONE)


def cached_per_registry(function: Function) -> Function:
    """Cache a result that depends on which measures there are."""
    cached = lru_cache(maxsize=1 << 16)(lambda _added, *args: function(*args))
    return cast(Function, wraps(function)(lambda *args: cached(_ADDED.get(), *args)))


@cached_per_registry
def registry() -> Mapping[str, Measure]:
    """Every measure, by id, in the order in which reports list them."""
    for module in FORMULA_MODULES:
        import_module(module)
    order = sorted(
        _REGISTERED.values(),
        key=lambda m: (m.scope == "samples", FORMULA_MODULES.index(m.formula.__module__)),
    )
    return {**{measure.id: measure for measure in order}, **added().measures}


def added() -> Added:
    """The measures added in this scope. A result keeps them, to restore them with `scope`."""
    return _ADDED.get()


@contextmanager
def scope(start: Added | None = None) -> Iterator[None]:
    """What `add` registers in this block is gone after it, and no other thread sees it."""
    token = _ADDED.set(start or added())
    try:
        yield
    finally:
        _ADDED.reset(token)


def add(measures: Iterable[Measure], files: Iterable[Path] = ()) -> None:
    """Register measures, each with its `entry`, until the enclosing `scope` ends."""
    new, before = {measure.id: measure for measure in measures}, added()
    if taken := sorted(new.keys() & registry().keys()):
        raise InputError(f"there is already a measure {taken[0]}. Choose another id.")
    _ADDED.set(Added({**before.measures, **new}, tuple(dict.fromkeys([*before.files, *files]))))


def adds_once(function: Callable[P, None]) -> Callable[P, None]:
    """Decorates a function that calls `add`. A repeated call only restores what the first added.

    That is the same `Added`, so all that `cached_per_registry` keeps for it is reused too.
    """

    @cached_per_registry
    def added_by(*args: P.args, **kwargs: P.kwargs) -> Added:
        function(*args, **kwargs)
        return added()

    @wraps(function)
    def restore(*args: P.args, **kwargs: P.kwargs) -> None:
        _ADDED.set(added_by(*args, **kwargs))

    return restore


def measures_of(
    family: str,
    formula: Callable[..., Ratio],
    ids: Mapping[Scope, str] | None = None,
    **traits: Any,
) -> list[Measure]:
    """A formula's records, one for each scope in `ids`: by default a class and its averages."""
    if ids is None:
        ids = {"class": family, **{kind: f"{family}_{kind}" for kind in AVERAGES}}
    parameters = tuple(inspect.getfullargspec(formula).kwonlyargs)
    return [
        Measure(name, family, kind, formula, parameters, **traits) for kind, name in ids.items()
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
