"""Find the reading and the class share that explain most of a test set's rows.

Almost any row fits macro averages of enough classes. So a row is left out only if it misses by far
more than the others do, and they agree too well for chance. The constants were set on the tables of
benchmarks/tables.py.
"""

from collections.abc import Sequence
from functools import reduce
from math import log2
from typing import NamedTuple

from mlpaudit.commands.check.experiment.readings import (
    AVERAGES_OF_TWO,
    IDENTITIES,
    ONE_CLASS,
    TWO_CLASSES,
    TableReading,
)
from mlpaudit.commands.check.experiment.rows import ModelRow
from mlpaudit.commands.check.experiment.two_classes import FloatRange

_SLACKS = (0.0, 0.0005, 0.001, 0.002, 0.004)
"""Means over folds keep one class's nonlinear identities only roughly."""
_MISSES = tuple(0.001 * 2 ** (step / 2) for step in range(10))
_MISS_PER_SLACK = 2
_BITS_FOR_A_MISS = 3.0
_BITS_FOR_ANOTHER_SHARE = 4.0
_SPREAD_OF_SHARES = 0.4
_CHANCE_OF_BALANCE = 0.25
_ROUGH_EVIDENCE = 0.75
"""What agreement counts for under a reading that averages of many classes also come near to."""
_PLAIN_MISS = 0.01


class SharedReading(NamedTuple):
    reading: TableReading
    slack: float
    """What each figure was allowed beyond its printed digits."""
    agreeing: list[ModelRow]
    left_out: list[ModelRow]
    shares: list[FloatRange]
    """The positive class's shares that fit all the agreeing rows."""

    def fits(self, row: ModelRow, slack: float) -> bool:
        return bool(_common(self.reading.shares(row, slack), self.shares))

    @property
    def distinct(self) -> list[ModelRow]:
        """The agreeing rows, without those that repeat another's figures."""
        return list({tuple(x.value for x in row.scores): row for row in self.agreeing}.values())

    @property
    def is_one_share(self) -> bool:
        """Whether the rows agree on a share too well for chance, and so are of two classes."""
        needed = _BITS_FOR_ANOTHER_SHARE * (1 if self.reading is ONE_CLASS else 2)
        return _bits_for_one_share(self) >= needed


def agreement_of(rows: Sequence[ModelRow], *, may_be_two: bool = True) -> SharedReading | None:
    """A reading that surely leaves some rows out, or else one of two classes that fits them all."""
    test_set = rows[0].draft.claim.test_set
    has_more_classes = test_set.knows_classes and test_set.size > 2
    found = _of_two_classes(rows) if may_be_two and not has_more_classes else None
    if found and (found.left_out or not _is_short(found.reading, found.agreeing[0])):
        return found
    by_identity = (_under(identity, rows, 0, len(rows)) for identity in IDENTITIES)
    return next((x for x in by_identity if x and x.left_out and _is_sure(x)), found)


def _of_two_classes(rows: Sequence[ModelRow]) -> SharedReading | None:
    for slack in _SLACKS:
        best = None
        for reading in [ONE_CLASS] if slack else TWO_CLASSES:
            to_beat = len(best.left_out) if best else len(rows)
            best = _under(reading, rows, slack, to_beat - 1) or best
            if best and not best.left_out:
                return best
        if best and _is_sure(best):
            return best
    return None


def _under(
    reading: TableReading, rows: Sequence[ModelRow], slack: float, most_left_out: int
) -> SharedReading | None:
    """The most rows that fit one share. None if that leaves out too many, or over a third."""
    rows = [row for row in rows if reading.scores(row)]
    most_left_out = min(most_left_out, max(len(rows) // 3, len(rows) == 2))
    own: dict[ModelRow, list[FloatRange]] = {}
    agreeing, most = list[ModelRow](), 0
    for row in rows:
        own[row] = reading.shares(row, slack)
        if len(own) - most > most_left_out or row is rows[-1]:
            agreeing, most = _most(own)
            if len(own) - most > most_left_out:
                return None
    if not agreeing:
        return None
    shares = reduce(_common, (own[row] for row in agreeing))
    return SharedReading(reading, slack, agreeing, [x for x in rows if x not in agreeing], shares)


def _most(own: dict[ModelRow, list[FloatRange]]) -> tuple[list[ModelRow], int]:
    """The rows that are in every largest set with a share in common, and such a set's size."""
    ends = sorted(
        (end, is_high, at)
        for at, spans in enumerate(own.values())
        for span in spans
        for is_high, end in enumerate(span)
    )
    inside: set[int] = set()
    sets: list[set[int]] = [set()]
    for _, is_high, at in ends:
        if is_high:
            sets.append(set(inside))
            inside.discard(at)
        else:
            inside.add(at)
    most = max(map(len, sets))
    largest = [places for places in sets if len(places) == most]
    return [row for at, row in enumerate(own) if all(at in places for places in largest)], most


def _common(some: list[FloatRange], others: list[FloatRange]) -> list[FloatRange]:
    overlaps = ((max(a[0], b[0]), min(a[1], b[1])) for a in some for b in others)
    return [(low, high) for low, high in overlaps if low <= high]


def _is_sure(agreement: SharedReading) -> bool:
    """Whether each row that is left out misses widely, and the others agree beyond chance.

    A row that fits at another share may only be of other data, so the share itself must be sure.
    """
    reading, slack = agreement.reading, agreement.slack
    doubtful = [row for row in agreement.left_out if not has_accuracy_above_both(row)]
    miss = _telling_miss(agreement, doubtful)
    if miss is None or any(agreement.fits(row, miss) for row in agreement.left_out):
        return False
    elsewhere = sum(
        bool(reading.shares(row, slack)) or (reading in AVERAGES_OF_TWO and _is_short(reading, row))
        for row in doubtful
    )
    return not elsewhere or _bits_for_one_share(agreement) >= _BITS_FOR_ANOTHER_SHARE * elsewhere**2


def _is_short(reading: TableReading, row: ModelRow) -> bool:
    """Three figures nearly always fit some two-class matrix, so only their share tells anything."""
    return len(reading.scores(row)) <= 3


def _telling_miss(agreement: SharedReading, doubtful: Sequence[ModelRow]) -> float | None:
    """The least slack on every figure with which rows that still do not fit are surely apart."""
    misses = (x for x in _MISSES if x >= _MISSES[0] + _MISS_PER_SLACK * agreement.slack)
    if not doubtful:
        return next(misses, None)
    reaches, needed = _reaches(agreement, doubtful), _BITS_FOR_A_MISS * len(doubtful) ** 2
    return next((x for x in misses if _bits_against(x, reaches, agreement.reading) >= needed), None)


def _reaches(agreement: SharedReading, left_out: Sequence[ModelRow]) -> list[float]:
    """How closely each agreeing row fits.

    A model with few errors comes near to every reading, so its fit counts for less.
    """
    reading, reaches = agreement.reading, []
    errors = max(1 - reading.scores(row)[0].low for row in left_out)
    for row in agreement.distinct:
        scores = reading.scores(row)
        reach = sum(x.high - x.low for x in scores) / len(scores) / 2 + agreement.slack
        reaches.append(reach * max(1, errors / max(1 - scores[0].low, reach)))
    return reaches


def _bits_against(miss: float, reaches: Sequence[float], reading: TableReading) -> float:
    """−log₂ of the chance that the agreeing rows fit so closely, if such a miss were ordinary."""
    bits = [max(0, log2(miss / max(reach, 1e-5))) for reach in reaches]
    total = sum(bits) - (max(bits) / 2 if reading in TWO_CLASSES else 0)  # the share was free
    return total if reading is ONE_CLASS else total * _ROUGH_EVIDENCE


def _bits_for_one_share(agreement: SharedReading) -> float:
    """−log₂ of the chance that unrelated data sets agree so. Many of them are balanced."""
    own = (agreement.reading.shares(row, agreement.slack) for row in agreement.distinct)
    chances = sorted(sum(high - low for low, high in spans) / _SPREAD_OF_SHARES for spans in own)
    balance = _CHANCE_OF_BALANCE if _common(agreement.shares, [(0.5, 0.5)]) else 0
    return sum(-log2(min(chance + balance, 1)) for chance in chances[1:])


def has_accuracy_above_both(row: ModelRow) -> bool:
    """Accuracy lies between sensitivity and specificity. Averages seldom put it above both."""
    scores = row.all_of("accuracy", "recall", "specificity")
    return bool(scores) and scores[0].low > max(x.high for x in scores[1:]) + _PLAIN_MISS
