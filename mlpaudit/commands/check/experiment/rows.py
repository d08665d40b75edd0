"""A table's figures as intervals, and which of its rows should share a test set."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from typing import NamedTuple

from mlpaudit.commands.check.claim import Claim
from mlpaudit.commands.check.experiment.two_classes import FloatRange, can_bound
from mlpaudit.commands.check.rule import TESTED_ERROR
from mlpaudit.commands.check.search.scenarios import scales
from mlpaudit.documents.drafts import Draft, Excerpt
from mlpaudit.figures.reported import Stated
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure
from mlpaudit.words import MOST_NAMED, counted, joined

_AMBIGUOUS = {"average_accuracy"}
"""People use the name for three different measures."""
_GUESS = re.compile(
    r"(?i)majority|dummy|zero ?r\b|constant|most.frequent|chance|always|random(?!.?(for|tree|sub))"
)
_MOST_LIMITS = 10
"""The polytope's corners take time as the cube of this."""
_MOST_TOGETHER = 24
"""A longer table is taken in even parts, so that the time grows only as its length."""
_LEAST_REACH = 1e-6
"""Figures are often computed in float32."""


class PrintedScore(NamedTuple):
    """A printed figure, and every value that may have been rounded or truncated to it."""

    stated: Stated
    low: float
    high: float
    beta: float

    @property
    def measure(self) -> Measure:
        return self.stated.reference.measure

    @property
    def value(self) -> float:
        return (self.low + self.high) / 2

    def like(self, value: float) -> str:
        """A value written as the figure is, with one digit more, and a percent sign if it has."""
        figure = self.stated.figure
        return figure.like(value) if "%" in figure.text else figure.like(value).rstrip("%")

    def widened(self, slack: float) -> "PrintedScore":
        return PrintedScore(self.stated, self.low - slack, self.high + slack, self.beta)


@dataclass(frozen=True, eq=False)
class ModelRow:
    """One model's figures."""

    draft: Draft
    scores: tuple[PrintedScore, ...]
    solved: dict[object, list[FloatRange]] = field(default_factory=dict)
    """The class shares that were found for it, by reading and slack."""

    @property
    def name(self) -> str:
        return self.draft.claim.name

    @property
    def is_baseline(self) -> bool:
        """Whether its name says that it is a constant or random guess."""
        return bool(_GUESS.search(self.name))

    @cached_property
    def for_two_classes(self) -> tuple[PrintedScore, ...]:
        """The figures that bound a two-class matrix. It takes three to bound its share."""
        usable = tuple(
            score
            for score in self.scores
            if not score.stated.reference.label
            and can_bound(score.measure, score.beta)
            and (score.low > 0 or score.measure.id != "kappa")
        )
        return usable[:_MOST_LIMITS] if len(usable) > 2 else ()

    def score(self, measure_id: str) -> PrintedScore | None:
        """Its figure of this measure, unless that is of a named class."""
        return self._first_by_id.get(measure_id)

    @cached_property
    def _first_by_id(self) -> dict[str, PrintedScore]:
        return {x.measure.id: x for x in reversed(self.scores) if not x.stated.reference.label}

    @cached_property
    def scopes(self) -> list[str]:
        """The scope of each figure in `for_two_classes`."""
        return [score.measure.scope for score in self.for_two_classes]

    def all_of(self, *measure_ids: str) -> list[PrintedScore]:
        """Its figures of these measures, or none if it lacks any."""
        found = [score for name in measure_ids if (score := self.score(name))]
        return found if len(found) == len(measure_ids) else []

    def with_errors_in(self, score: PrintedScore) -> Iterator["ModelRow"]:
        """The row with the figure 3 points up, and 3 points down, where that is in its range."""
        least, most = score.measure.sure_range
        for by in (TESTED_ERROR, -TESTED_ERROR):
            if least <= score.stated.figure.value + by <= most:
                moved = score._replace(low=score.low + by, high=score.high + by)
                yield ModelRow(self.draft, tuple(moved if x is score else x for x in self.scores))


def as_rows(names: Sequence[str]) -> str:
    """`Alder and Birch`, or `12 rows` where their names would swamp a headline."""
    return joined(names) if len(names) <= MOST_NAMED else counted(len(names), "row")


def rows_of(excerpt: Excerpt) -> list[ModelRow]:
    """Its rows, unless a multilabel measure shows that they are of no confusion matrix."""
    figures = [stated for draft in excerpt.drafts for stated in draft.claim.figures]
    in_percent = {stated.reference.measure.id for stated in figures if stated.figure.percent}
    return [
        ModelRow(draft, tuple(_scores(draft, in_percent)))
        for draft in excerpt.drafts
        if all(s.reference.measure.reads != "label_sets" for s in draft.claim.figures)
    ]


def _scores(draft: Draft, in_percent: set[str]) -> Iterator[PrintedScore]:
    """Beside `98.5`, an MCC of `0.8` is as it stands, but an error rate of `0.8` is left out."""
    claim = Claim.of(draft.claim)
    for stated in claim.figures:
        measure = stated.reference.measure
        if not stated.is_from_matrix or stated.is_count or measure.id in _AMBIGUOUS:
            continue
        figure, *as_percentage = scales(stated.figure, claim)
        if as_percentage and (measure.id in in_percent or measure.spec.better == "lower"):
            continue
        wide = figure.widest()
        if measure.sure_range[0] <= figure.value <= measure.sure_range[1]:
            beta = stated.reference.options(Options()).beta
            yield PrintedScore(stated, float(wide.low), float(wide.high), beta).widened(
                _LEAST_REACH
            )


def experiments(rows: Sequence[ModelRow]) -> list[list[ModelRow]]:
    """The rows of each test set. Those that are cited, or of one fold or epoch, are in none."""
    groups: dict[object, list[ModelRow]] = defaultdict(list)
    for row in rows:
        draft = row.draft
        is_apart = draft.is_doubted or draft.role != "result" or draft.split == "fold"
        if draft.test_set_key is not None and not is_apart:
            groups[draft.test_set_key, draft.split, draft.claim.test_set.total].append(row)
    parts = [(group, ceil(len(group) / _MOST_TOGETHER)) for group in groups.values()]
    return [
        group[len(group) * at // count : len(group) * (at + 1) // count]
        for group, count in parts
        for at in range(count)
    ]
