"""Read the files of --spec, which state a user's own measures. See docs/reference/spec.md."""

import re
import tomllib
from codecs import getreader
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import IO, Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, structs

from mlpaudit.errors import InputError
from mlpaudit.measures.arithmetic import LARGEST_NUMBER, NotArithmeticError, parsed
from mlpaudit.measures.costs import EXPECTED_COST
from mlpaudit.measures.examples import disagreements
from mlpaudit.measures.names import claimed_by
from mlpaudit.measures.registry import (
    AVERAGES,
    Measure,
    Promises,
    add,
    added,
    adds_once,
    measures_of,
    registry,
)
from mlpaudit.measures.spec import Example, SpecEntry
from mlpaudit.measures.stated_formula import COUNTS, StatedFormula
from mlpaudit.resources import SPEC
from mlpaudit.words import did_you_mean, joined, quoted

VERSION = 1
LARGEST_FILE = 1_000_000
MOST_ENTRIES = 100

T = TypeVar("T", bound=msgspec.Struct)
Opener = Callable[[str], AbstractContextManager[IO[bytes]]]
"""`open_bytes` of read/files/inputs.py, which is a layer above this one."""
_NAME = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*", re.IGNORECASE | re.ASCII)
_VALUE = re.compile(r"undefined|[-+]?[0-9]{1,60}(?:\.[0-9]{1,60}|/[1-9][0-9]{0,60})?")
_AVERAGED = {
    "micro": "{}, with each count summed over classes",
    "macro": "mean over classes of {}",
    "weighted": "mean over classes of {}, weighted by true rows",
}


class _Entry(msgspec.Struct, frozen=True, kw_only=True):
    """One family of measures, as a user writes it."""

    title: Annotated[str, Meta(pattern=r"\S")]
    formula: str
    range: tuple[float, float]
    better: Literal["higher", "lower"]
    examples: Annotated[tuple[dict[str, Any], ...], Meta(min_length=1)]
    laws: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    source: str = ""
    undefined_when: str = "its formula has no value for a class, as at 0/0"
    note: str = ""


def add_specs(paths: Sequence[Path], open_bytes: Opener, *, on_trial: bool = False) -> None:
    """Register the measures of each file, until the enclosing `registry.scope` ends.

    A measure that disagrees with its worked examples is refused, unless it is `on_trial`: `verify`
    reports such faults itself.
    """
    for path in paths:
        if not any(path.resolve() == earlier.resolve() for earlier in added().files):
            _add_spec(path, _text(path, open_bytes), on_trial)


@adds_once
def _add_spec(path: Path, text: str, on_trial: bool) -> None:
    for name, table in _tables(path, text).items():
        _add_family(name, table, path)
        if not on_trial:
            _check_examples(registry()[name], f"{path}: {name}")


@contextmanager
def _at(where: str) -> Iterator[None]:
    """Put a fault's place in front of its message, as in `own.toml: cost.examples[1].value: …`."""
    try:
        yield
    except NotArithmeticError as error:
        raise InputError(f"{where}: {error}.") from error
    except InputError as error:
        raise InputError(f"{where}: {error}") from error


def _unreadable(path: Path, reason: object) -> InputError:
    return InputError(f"{path}: {reason}. --spec takes a TOML file, in UTF-8.")


def _text(path: Path, open_bytes: Opener) -> str:
    try:
        with open_bytes(str(path)) as stream:
            text = getreader("utf-8-sig")(stream).read(LARGEST_FILE + 1, LARGEST_FILE + 1)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise _unreadable(path, error.strerror if isinstance(error, OSError) else error) from error
    if len(text) > LARGEST_FILE:
        raise _unreadable(path, f"it is over the limit of {LARGEST_FILE:,} characters")
    return text


def _tables(path: Path, text: str) -> dict[str, Any]:
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _unreadable(path, error) from error
    version = tables.pop("version", None)
    if type(version) is int and version > VERSION:
        raise InputError(f"{path}: version: this is a spec of version {version}. Upgrade mlpaudit.")
    if type(version) is not int or version != VERSION:
        raise InputError(f"{path}: version: start the file with `version = {VERSION}`.")
    if not 1 <= len(tables) <= MOST_ENTRIES:
        raise InputError(
            f"{path} has {len(tables):,} measures. Give from 1 to {MOST_ENTRIES}, each as a table "
            "such as [triage_cost]."
        )
    return tables


def _add_family(name: str, table: object, path: Path) -> None:
    where = f"{path}: {name}"
    entry = _converted(table, _Entry, where)
    with _at(where):
        _check_name(name)
    with _at(f"{where}.aliases"):
        for alias in entry.aliases:
            _check_name(alias)
    with _at(f"{where}.formula"):
        parsed(entry.formula, COUNTS)
    low, high = entry.range
    if not low < high or any(isfinite(x) and abs(x) > LARGEST_NUMBER for x in entry.range):
        raise InputError(
            f"{where}.range: write [lowest, highest], each within ±1e12, or inf for no limit."
        )
    with _at(f"{where}.laws"):
        _check_laws(entry.laws)
    examples = [
        _example({"name": f"example {place}", **given}, f"{where}.examples[{place}]")
        for place, given in enumerate(entry.examples, 1)
    ]
    with _at(where):
        add(_measures(name, entry, examples, path), files=[path])


def _check_examples(measure: Measure, where: str) -> None:
    for place, example in enumerate(measure.spec.examples, 1):
        with _at(f"{where}.examples[{place}]"):
            if fault := next(disagreements(measure, example), None):
                raise InputError(f"{fault} Correct whichever is wrong.")


def _converted(table: Any, kind: type[T], where: str) -> T:
    """A table as a struct."""
    if not isinstance(table, dict):
        raise InputError(
            f"{where}: only `version` stands outside the tables. Put this under its [measure]."
        )
    fields = structs.fields(kind)
    keys = [field.name for field in fields]
    for key in (key for key in table if key not in keys):
        advice = did_you_mean(key, keys) or f" The keys are {joined(keys)}."
        raise InputError(f"{where}: there is no key {quoted(key)}.{advice}")
    for field in (f for f in fields if f.required and table.get(f.name, []) == []):
        what = "a worked example" if field.name == "examples" else "it"
        raise InputError(f"{where}.{field.name}: it is missing. Add {what}.")
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        fault, _, key = str(error).replace("`", "").partition(" - at $")
        advice = ' Write "higher" or "lower".' if key == ".better" else ""
        raise InputError(f"{where}{key}: {fault[0].lower()}{fault[1:]}.{advice}") from error


def _check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"{quoted(name)} is no id. Use letters, digits and _, as in triage_cost.")
    if name.lower() in COUNTS:
        raise InputError(f"{quoted(name)} already names a count. Choose another id.")
    if name.lower() == EXPECTED_COST:
        raise InputError(f"{quoted(name)} already names the measure of --cost. Choose another id.")
    for used in (name, *(f"{name}_{scope}" for scope in AVERAGES), name.removeprefix("class_")):
        if owner := claimed_by(used):
            raise InputError(
                f"{quoted(used)} already names the measure {owner.id}. Choose another id."
            )


def _check_laws(names: Sequence[str]) -> None:
    if not names:
        return
    laws = tomllib.loads((SPEC / "laws.toml").read_text("utf-8"))
    known = [n for n, law in laws.items() if "labels" in law["inputs"] and "identity" not in law]
    for name in (name for name in names if name not in known):
        raise InputError(f"a formula has no law {quoted(name)}. Use {joined(known, 'or')}.")


def _example(given: dict[str, Any], where: str) -> Example:
    for key in ("value", "working"):
        if type(given.get(key)) in (int, float):
            given[key] = str(given[key])
    example = _converted(given, Example, where)
    with _at(f"{where}.working"):
        parsed(example.working)
    example = structs.replace(example, value=example.value.replace(" ", "").replace("−", "-"))
    with _at(f"{where}.value"):
        if not _VALUE.fullmatch(example.value):
            raise InputError('write a fraction such as "13/5", up to 12 decimals, or "undefined".')
    with _at(f"{where}.matrix"):
        if example.matrix is None:
            raise InputError("it is missing. Add a confusion matrix, with the truth in rows.")
        classes = len(example.evidence().labels)
    if example.label not in range(classes):
        raise InputError(f"{where}.label: name the class that is meant, from 0 to {classes - 1}.")
    return example


def _measures(name: str, entry: _Entry, examples: Sequence[Example], path: Path) -> list[Measure]:
    """The family's four measures. An end of the range that is seen to be wrong is not used."""
    formula, note = StatedFormula(entry.formula), entry.note
    ends = zip(entry.range, formula.sure_range, formula.breaches(*entry.range), strict=True)
    low, high = (sure if breach else declared for declared, sure, breach in ends)
    if (low, high) != entry.range:
        note += " Its declared range is wrong, and was widened: `mlpaudit verify --spec` says why."
    own = SpecEntry(
        title=" ".join(entry.title.split()),
        source=entry.source or path.name,
        formula=entry.formula,
        range=(low, high),
        better=entry.better,
        aliases=entry.aliases,
        undefined_when=entry.undefined_when,
        note=note.strip(),
        examples=tuple(examples),
    )
    promises = Promises(entry.range, entry.laws)
    return [
        replace(measure, entry=_entry_of(own, measure.scope), promises=promises)
        for measure in measures_of(name, formula, proven_range=formula.sure_range)
    ]


def _entry_of(own: SpecEntry, scope: str) -> SpecEntry:
    if scope == "class":
        return own
    title, formula = f"{own.title}, {scope} average", _AVERAGED[scope].format(own.formula)
    return structs.replace(own, title=title, formula=formula, aliases=(), examples=())
