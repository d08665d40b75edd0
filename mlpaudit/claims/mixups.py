"""The table in spec/mixups.toml: how a figure comes to stand under another measure's name."""

from functools import cache
from typing import Literal

import msgspec

from mlpaudit.measures.names import Reference
from mlpaudit.measures.registry import Measure, Scope, registry
from mlpaudit.resources import SPEC


class _Row(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The fields of each kind of row are explained in spec/mixups.toml."""


class Lookalike(_Row, frozen=True):
    """Another measure that often goes by the name."""

    named: str
    actual: str
    code: str
    meaning: str
    honest_if: Literal["ambiguous", "bare"] | None = None

    def is_honest(self, reference: Reference, *, bare: bool) -> bool:
        """Whether the name, as it was written, fairly means this measure too."""
        return {"ambiguous": reference.ambiguous, "bare": bare, None: False}[self.honest_if]


class OtherAverage(_Row, frozen=True):
    """A kind of average that gets reported as another kind."""

    scope: Scope
    meaning: str
    headed: tuple[Scope, ...]


class Slip(_Row, frozen=True):
    """The named measure, computed in another way."""

    code: str
    meaning: str


class Mixups(_Row, frozen=True):
    lookalike: tuple[Lookalike, ...]
    average: tuple[OtherAverage, ...]
    slip: tuple[Slip, ...]
    transposed: dict[str, str]


@cache
def mixups() -> Mixups:
    return msgspec.toml.decode((SPEC / "mixups.toml").read_bytes(), type=Mixups)


def listed_lookalikes(name: str) -> list[Lookalike]:
    """The table's rows for one id or family."""
    return [row for row in mixups().lookalike if row.named == name]


def lookalikes(measure: Measure) -> list[Lookalike]:
    """Likeliest first: those of its id, its family's other averages, then those of its family."""
    scope = "one-class" if measure.scope == "class" else measure.scope
    averages = [
        Lookalike(measure.id, actual, f"{other.scope}-as-{scope}", other.meaning)
        for other in mixups().average
        if (actual := f"{measure.family}_{other.scope}") != measure.id and actual in registry()
    ]
    of_id = listed_lookalikes(measure.id) if measure.id != measure.family else []
    return [*of_id, *averages, *listed_lookalikes(measure.family)]
