"""Signs that a row was misread. Its claim is then dropped, or is never called impossible."""

from collections.abc import Sequence
from itertools import pairwise

from mlpaudit.documents.drafts import Draft
from mlpaudit.documents.layout import GridCell
from mlpaudit.documents.tables.columns import GridSection
from mlpaudit.documents.tables.groups import ColumnGroup
from mlpaudit.documents.tables.rows import RowSubject
from mlpaudit.documents.tables.values import value_in

_BEST_OF_MANY = "But each figure may be the best of several runs or epochs."
_PICKED_OUT = (
    "But its figures were picked out of cells that hold more, which may change their meaning."
)
_NAMELESS = "But its row has no name, unlike the others, so it may not be a row of results."
_NAME_IS_GUESSED = "But its heading does not plainly name the measure, so it may be of another."
_DETECTION_RATE = "But its detection rate was taken as recall, and may be another measure."
_BY_CAPTION = "But only the caption names its measure, and this column may hold something else."
_MIXED_SCALES = "But the row mixes percentages with figures that may be shares or percentages."


def are_ticks(cells: Sequence[GridCell], fewest: int = 4, *, from_zero: bool = False) -> bool:
    """Whether the figures are round and evenly spaced, as along the axis of a plot."""
    numbers = [value.number for cell in cells if (value := value_in(cell.text))]
    steps = {round(after - before, 9) for before, after in pairwise(numbers)}
    if len(numbers) < fewest or len(steps) > 1 or not (step := steps.pop()):
        return False
    first = round(numbers[0] / step, 6)
    return first in (0, 1) if from_zero else first.is_integer()


def doubt_about(
    draft: Draft, section: GridSection, row: RowSubject, group: ColumnGroup
) -> str | None:
    if "best" in group.qualifier.split():
        return _BEST_OF_MANY
    if any(row.cells[at].is_picked_out for at in group.names):
        return _PICKED_OUT
    if row.lacks_name:
        return _NAMELESS
    if any((heading := section.columns[at].heading) and heading.is_guessed for at in group.names):
        return _DETECTION_RATE
    if section.has_unclear_caption:
        return _BY_CAPTION
    scores = [stated for stated in draft.claim.figures if not stated.is_count]
    is_guessed = group.qualifier or section.is_named_by_caption
    if is_guessed and any(x.figure.low > x.reference.measure.spec.range[1] for x in scores):
        return _NAME_IS_GUESSED
    # Beside 98.5, an F1 of 0.98 is a share, but an error of 0.4 or a recall of 1.5 may be either.
    has_percentages = any(x.figure.percent and "%" not in x.figure.text for x in scores)
    may_be_either = any(
        0 < x.figure.value <= 1 if x.reference.measure.spec.better == "lower" else x.figure.low > 1
        for x in scores
        if x.is_from_matrix and not x.figure.percent and x.reference.measure.spec.range[1] == 1
    )
    shares = [x for x in scores if x.is_from_matrix and not x.figure.percent and x.figure.low <= 1]
    is_settled = any(x.reference.measure.spec.better == "higher" for x in shares)
    return _MIXED_SCALES if has_percentages and may_be_either and not is_settled else None
