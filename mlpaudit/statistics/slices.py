"""Is a slice really worse than the other rows, or just small?"""

from collections.abc import Sequence

from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.statistics.significance import holm, hypergeometric_tail


def slice_p_values(slices: Sequence[Evidence]) -> list[float | None]:
    """For each slice of one column, test whether its error rate is above that of the other rows.

    The test is Fisher's, one-sided, with Holm's correction for the number of slices. A multilabel
    row is an error unless its whole set is right. Weighted rows are not tested.
    """
    if any(part.tally.weighted for part in slices):
        return [None] * len(slices)
    tallies = [_errors_and_rows(part) for part in slices]
    all_errors, all_rows = sum(errors for errors, _ in tallies), sum(rows for _, rows in tallies)
    return [*holm([hypergeometric_tail(*tally, all_errors, all_rows) for tally in tallies])]


def _errors_and_rows(part: Evidence) -> tuple[int, int]:
    tally = part.tally
    if isinstance(tally, Confusion):
        return int(tally.amounts[tally.true != tally.pred].sum()), int(tally.amounts.sum())
    return int(tally.total - tally.all_right), int(tally.total)
