"""Scores and a matrix that are printed directly beside a report are about the same predictions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mlpaudit.claims.reported import Matrix
from mlpaudit.readers.claims.drafts import Draft, Excerpt
from mlpaudit.readers.claims.layout import PlacedLine

_NEUTRAL = re.compile(
    r"(?i)(?:[\W\d]|classification|report|confusion|matrix|detailed|test|set|array)*+"
)
"""A line that starts no new result."""


class Found(NamedTuple):
    """An excerpt, with the indexes of its first and last lines."""

    first: int
    last: int
    excerpt: Excerpt


def join_neighbours(
    found: Sequence[Found], matrices: Sequence[tuple[range, Matrix]], lines: Sequence[PlacedLine]
) -> None:
    """Move figures and matrices into the claims beside them. Between two, they go to neither."""
    touching = [
        (above, below)
        for above, below in pairwise(found)
        if _nothing_between(above.last, below.first, lines)
    ]
    reports: dict[int, list[Found]] = {}
    for pair in touching:
        for report, other in (pair, pair[::-1]):
            if _is_report(report.excerpt) and _joining(other.excerpt):
                reports.setdefault(id(other), []).append(report)
    for each in found:
        if len(beside := reports.get(id(each), [])) == 1 and (draft := _joining(each.excerpt)):
            each.excerpt.drafts.remove(draft)
            whole = beside[0].excerpt.drafts[0]
            whole.claim = replace(whole.claim, figures=whole.claim.figures + draft.claim.figures)
            whole.cells |= draft.cells
    _add_matrices([each for each in found if len(each.excerpt.drafts) == 1], matrices, lines)


def _add_matrices(
    found: Sequence[Found], matrices: Sequence[tuple[range, Matrix]], lines: Sequence[PlacedLine]
) -> None:
    """Only where there is one matrix and one claim, as the order of printing is not known."""
    if len(found) == len(matrices) == 1:
        (first, last, excerpt), (span, matrix) = found[0], matrices[0]
        gap = (last, span[0]) if last < span[0] else (span[-1], first)
        if _nothing_between(*gap, lines) and not excerpt.drafts[0].claim.matrix:
            excerpt.drafts[0].add_matrix(matrix)


def _nothing_between(above: int, below: int, lines: Sequence[PlacedLine]) -> bool:
    return all(_NEUTRAL.fullmatch(lines[at].text) for at in range(above + 1, below))


def _is_report(excerpt: Excerpt) -> bool:
    is_printed = not excerpt.grid or excerpt.grid.name
    return bool(is_printed and len(excerpt.drafts) == 1 and excerpt.drafts[0].claim.support)


def _joining(excerpt: Excerpt) -> Draft | None:
    """The one claim of `name: value` lines that nothing marks as of another split or model."""
    if not excerpt.grid or excerpt.grid.is_table:
        return None
    plain = [
        draft
        for draft in excerpt.drafts
        if draft.split in ("", "test")
        and not (
            draft.is_qualified or draft.may_be_means or draft.claim.total or draft.claim.labels
        )
    ]
    return plain[0] if len(plain) == 1 else None
