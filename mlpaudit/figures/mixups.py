"""The table in spec/mixups.toml: how a figure comes to stand under another measure's name."""

from functools import cache
from typing import Literal

import msgspec

from mlpaudit.measures.names import Reference
from mlpaudit.measures.registry import Measure, Scope, cached_per_registry, registry
from mlpaudit.resources import SPEC
from mlpaudit.words import joined


class _Row(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The fields of each kind of row are explained in spec/mixups.toml."""


class Mixup(_Row, frozen=True, kw_only=True):
    """Something else that a figure under a name may be."""

    code: str
    meaning: str
    honest_if: Literal["always", "alias", "bare"] | None = None
    aliases: tuple[str, ...] = ()
    used_by: tuple[str, ...] = ()

    def is_honest(self, reference: Reference, *, bare: bool) -> bool:
        """Whether the name, as it was written, fairly means this too."""
        if self.honest_if != "alias":
            return self.honest_if == "always" or (self.honest_if == "bare" and bare)
        stems = {reference.alias, reference.alias.removesuffix(f"_{reference.measure.scope}")}
        return not stems.isdisjoint(self.aliases) if self.aliases else bool(reference.alias)

    def in_words(self, way: str = "") -> str:
        """Its meaning, with the way in which a slip was made, and who uses the name so."""
        users = f", as in {joined(self.used_by)}" if self.used_by else ""
        return self.meaning.replace("{}", way) + users


class Lookalike(Mixup, frozen=True, kw_only=True):
    """Another measure that often goes by the name."""

    named: str
    actual: str


class OtherAverage(_Row, frozen=True):
    """A kind of average that gets reported as another kind."""

    scope: Scope
    meaning: str
    headed: tuple[Scope, ...]


class Slip(Mixup, frozen=True, kw_only=True):
    """The named measure, computed in another way."""

    families: tuple[str, ...] = ()
    tries: tuple[float, ...] = ()
    long_shot: bool = False
    unsure: bool = False
    needs_scores: bool = False


class Mixups(_Row, frozen=True):
    usual: tuple[str, ...]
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


@cached_per_registry
def lookalikes(measure: Measure) -> list[Lookalike]:
    """Likeliest first: those of its id, its family's other averages, then those of its family."""
    scope = "one-class" if measure.scope == "class" else measure.scope
    averages = [
        Lookalike(
            named=measure.id, actual=actual, code=f"{other.scope}-as-{scope}", meaning=other.meaning
        )
        for other in mixups().average
        if (actual := f"{measure.family}_{other.scope}") != measure.id and actual in registry()
    ]
    of_id = listed_lookalikes(measure.id) if measure.id != measure.family else []
    of_family = (_in_scope(row, measure.scope) for row in listed_lookalikes(measure.family))
    return [*of_id, *averages, *filter(None, of_family)]


def other_meanings(reference: Reference, *, bare: bool = False) -> list[Lookalike]:
    """The other measures that a name fairly stands for, as it was written."""
    return [row for row in lookalikes(reference.measure) if row.is_honest(reference, bare=bare)]


def honest_slips(
    reference: Reference, *, bare: bool = False, with_scores: bool = False
) -> list[Slip]:
    """The other ways of computing a measure that its name fairly stands for.

    Those that count the rows anew from their scores are left out, unless `with_scores`.
    """
    return [
        slip
        for slip in mixups().slip
        if reference.measure.family in slip.families
        and slip.is_honest(reference, bare=bare)
        and (with_scores or not slip.needs_scores)
    ]


def _in_scope(row: Lookalike, scope: Scope) -> Lookalike | None:
    """Where one family stands for another, each average stands for the same average of that."""
    if scope == "class" or registry()[row.actual].scope != "class":
        return row
    actual = f"{row.actual}_{scope}"
    return msgspec.structs.replace(row, actual=actual) if actual in registry() else None
