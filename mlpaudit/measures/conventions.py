"""What other libraries would print, by the defaults in spec/conventions.toml."""

from dataclasses import replace
from functools import cache
from itertools import compress
from typing import Literal

import msgspec

from mlpaudit.counts.class_counts import Classes
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.evaluate import score_of
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Convention, Options, Undefined
from mlpaudit.resources import SPEC


class Library(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The fields are explained at the top of spec/conventions.toml."""

    version: str
    checked: Literal["run", "read"]
    undefined: Undefined
    classes: Classes
    positive: str
    offers: tuple[str, ...]
    f_needs_both: bool = False
    names: dict[str, str] = {}
    note: str

    @property
    def convention(self) -> Convention:
        return Convention(self.undefined, self.classes)

    def prints(self, reference: Reference, evidence: Evidence, options: Options) -> float | None:
        """The library's value of a measure that it offers, or None where it prints no number."""
        if self.f_needs_both and reference.measure.family == "fscore":
            narrowed = with_precision_and_recall(evidence)
            if narrowed is None:
                return None
            evidence = narrowed
        return score_of(reference, evidence, options.under(self.convention)).value


@cache
def libraries() -> dict[str, Library]:
    return msgspec.toml.decode((SPEC / "conventions.toml").read_bytes(), type=dict[str, Library])


def with_precision_and_recall(evidence: Evidence) -> Evidence | None:
    """The same rows, declaring only the classes that are both true and predicted, if any are."""
    counts = evidence.tally.class_counts()
    declared = frozenset(compress(evidence.labels, (counts.support > 0) & (counts.predicted > 0)))
    return Evidence(replace(evidence.tally, declared=declared)) if declared else None
