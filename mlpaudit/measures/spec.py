"""The declarations in spec/measures/, typed."""

from functools import cache
from typing import Literal

import msgspec

from mlpaudit.measures.options import Options
from mlpaudit.resources import SPEC


class Example(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A worked example. Its classes are 0, 1, …"""

    name: str
    matrix: list[list[int]] | None = None
    """Rows are the truth."""
    label: int | None = None
    """The class meant, for a per-class measure."""
    options: Options = Options()
    working: str
    """Arithmetic with + - * / ^ and sqrt, which divides by zero where the value is undefined."""
    value: str
    """A fraction, a decimal of 12 places where the value is irrational, or "undefined"."""


class Entry(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What one measure means."""

    title: str
    source: str
    formula: str
    range: tuple[float, float]
    better: Literal["higher", "lower"]
    aliases: tuple[str, ...] = ()
    """Other names. Those of a family also take _micro, _macro and _weighted."""
    fixed_aliases: dict[str, dict[str, str | int]] = {}
    """Other names that also fix an option."""
    undefined_when: str
    note: str = ""
    examples: tuple[Example, ...]


@cache
def entries() -> dict[str, Entry]:
    """Every declared measure, by id."""
    return {
        name: entry
        for path in sorted((SPEC / "measures").glob("*.toml"))
        for name, entry in msgspec.toml.decode(path.read_bytes(), type=dict[str, Entry]).items()
    }
