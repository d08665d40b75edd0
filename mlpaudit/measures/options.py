"""The options that change a measure's value."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta

from mlpaudit.counts.class_counts import Classes
from mlpaudit.errors import InputError

Undefined = Literal["strict", "zero", "one", "skip"]
T = TypeVar("T")

UNDEFINED_RULES: tuple[Undefined, ...] = ("strict", "zero", "skip", "one")
CLASS_RULES: tuple[Classes, ...] = ("seen", "truth", "declared")


class Convention(msgspec.Struct, frozen=True):
    """What an undefined class counts as, and which classes are averaged."""

    undefined: Undefined = "strict"
    classes: Classes = "seen"


class Options(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A convention, with the parameters of the measures that have any."""

    undefined: Undefined = "strict"
    classes: Classes | None = None
    """None means `declared` where labels were declared, and otherwise `seen`."""
    beta: Annotated[float, Meta(ge=1e-6, le=1e6)] = 1.0
    positive: str | None = None
    top_k: Annotated[int, Meta(ge=1)] = 2
    bins: Annotated[int, Meta(ge=1, le=10_000)] = 10

    def under(self, convention: Convention) -> "Options":
        return msgspec.structs.replace(self, **msgspec.structs.asdict(convention))


def validated(kind: type[T], values: dict[str, object], where: str = "") -> T:
    """Typed settings from a user's values. Those that are None keep their default."""
    given = {name: _plain(value) for name, value in values.items() if value is not None}
    try:
        return msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, InputError):  # from the struct's own __post_init__
            raise error.__cause__ from None
        problem, _, path = str(error).partition(" - at `$.")
        name = path.partition("[")[0].rstrip("`")
        subject = f"{name.replace('_', '-')} cannot be {given[name]!r}: " if name in given else ""
        raise InputError(
            f"{where}{subject}{problem.replace('`', '')}. See `mlpaudit audit --help`."
        ) from error


def _plain(value: object) -> object:
    """NumPy's scalars as Python's."""
    return value.item() if hasattr(value, "item") and getattr(value, "ndim", 0) == 0 else value
