"""A finding, and the order of severities."""

from collections.abc import Iterable
from typing import Literal

from mlpaudit.documents import Record

Severity = Literal["note", "warning", "critical"]
WORST_FIRST: tuple[Severity, ...] = ("critical", "warning", "note")


class Finding(Record, frozen=True, kw_only=True):
    """Something that a reader of the score should know."""

    code: str
    severity: Severity
    classes: tuple[str, ...]
    message: str
    """The evidence, with this input's numbers."""
    advice: str
    """What to do about it."""
    headline: str = ""
    """One plain sentence that can lead a report."""
    column: str | None = None
    """The input's column that it is about, if any."""
    value: str | None = None
    """For a slice, its value in that column."""
    measure: str | None = None
    """For a slice, what it is weak on, named as in a gate: `recall[1]`."""

    def is_at_least(self, severity: Severity) -> bool:
        return WORST_FIRST.index(self.severity) <= WORST_FIRST.index(severity)


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: WORST_FIRST.index(finding.severity)))
