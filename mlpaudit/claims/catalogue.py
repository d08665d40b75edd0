"""The catalogue of common test sets, in spec/test_sets.toml."""

import re
from functools import cache

import msgspec

from mlpaudit.errors import InputError
from mlpaudit.resources import SPEC
from mlpaudit.words import did_you_mean, quoted


class KnownTestSet(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The fields are explained at the top of spec/test_sets.toml."""

    name: str
    split: str
    aliases: tuple[str, ...] = ()
    support: tuple[int, ...]
    times: int = 1
    labels: tuple[str, ...] = ()
    source: str

    def __str__(self) -> str:
        return self.name if self.split == "all" else f"{self.name}:{self.split}"

    @property
    def class_sizes(self) -> tuple[int, ...]:
        return self.support * self.times


@cache
def catalogue() -> tuple[KnownTestSet, ...]:
    text = (SPEC / "test_sets.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, tuple[KnownTestSet, ...]])["test_set"]


def find_test_set(text: str) -> KnownTestSet | None:
    """From `cifar10`, `CIFAR-10:test` or `glue/mrpc:validation`. None if it is not listed."""
    name, _, split = text.partition(":")
    return next((known for known in _named(name) if _key(split) in ("", _key(known.split))), None)


def known_test_set(text: str) -> KnownTestSet:
    """As `find_test_set`, with an error that says what is listed."""
    if known := find_test_set(text):
        return known
    if splits := _named(text.partition(":")[0]):
        advice = f"Of that data set it has {', '.join(map(str, splits))}."
    else:
        names = sorted({known.name for known in catalogue()})
        advice = did_you_mean(text.lower(), names).strip() or f"It has {', '.join(names)}."
    raise InputError(
        f"the catalogue has no test set {quoted(text)}. {advice} For any other, give --support."
    )


def is_whole_data_set(name: str | None) -> bool:
    """Whether the catalogue has these sizes for all of a data set, and not for a split."""
    known = find_test_set(name) if name else None
    return known is not None and known.split == "all"


def _named(name: str) -> list[KnownTestSet]:
    return [known for known in catalogue() if _key(name) in map(_key, (known.name, *known.aliases))]


def _key(text: str) -> str:
    """Without case or punctuation, and with one word for a validation split."""
    key = re.sub(r"[\s_/-]", "", text.lower())
    return "validation" if key in ("val", "valid", "dev") else key
