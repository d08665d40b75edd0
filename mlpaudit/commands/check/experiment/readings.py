"""The usual readings of a table's names, and what each demands of a row.

A reading of two classes ties a row's figures to the positive class's share of the test set. For
any number of classes there are only identities, such as that weighted recall is accuracy.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from mlpaudit.commands.check.experiment.rows import ModelRow, PrintedScore
from mlpaudit.commands.check.experiment.two_classes import (
    ANY_SHARE,
    FloatRange,
    Limit,
    matrices_within,
)
from mlpaudit.measures.registry import registry

_SHARES_FOR_AVERAGES = (0.01, 0.5)
"""Averages do not tell the classes apart, and boxes are too coarse to rule out a rarer class."""


@dataclass(frozen=True, eq=False)
class TwoClassReading:
    """There are two classes, and bare names such as `recall` are all of one kind."""

    words: str
    suffixes: tuple[str, ...] = ()
    """What makes a bare name an average's id. The first that exists is taken."""

    def scores(self, row: ModelRow) -> Sequence[PrintedScore]:
        """The figures that it ties together. Averages say too little without accuracy.

        Beside a named average, one bare name does not show that there are two classes.
        """
        scores, scopes = row.for_two_classes, row.scopes
        has_average = not {"class", "overall"}.issuperset(scopes)
        is_of_a_class = scopes.count("class") >= (2 if has_average else 1)
        return scores if (row.score("accuracy") if self.suffixes else is_of_a_class) else ()

    def limit(self, score: PrintedScore) -> Limit:
        measure, known = score.measure, registry()
        if measure.scope == "class":
            names = (measure.id + suffix for suffix in self.suffixes)
            measure = next((known[name] for name in names if name in known), measure)
        elif measure.id == "fscore_macro" and "_of_macro" in self.suffixes:
            measure = known["fscore_of_macro"]
        return Limit(measure, score.beta, score.low, score.high)

    def shares(self, row: ModelRow, slack: float) -> list[FloatRange]:
        """The positive class's shares at which the row fits, with this slack on each figure."""
        if (self, slack) not in row.solved:
            limits = [self.limit(score.widened(slack)) for score in self.scores(row)]
            within = _SHARES_FOR_AVERAGES if self.suffixes else ANY_SHARE
            row.solved[self, slack] = matrices_within(limits, within).shares
        return row.solved[self, slack]


@dataclass(frozen=True, eq=False)
class Identity:
    """The last of these measures equals the first, or is the F-score of the first two."""

    words: str
    measures: tuple[str, ...]

    def scores(self, row: ModelRow) -> Sequence[PrintedScore]:
        return row.all_of(*self.measures)

    def shares(self, row: ModelRow, slack: float) -> list[FloatRange]:
        """Every share, or none."""
        if (self, slack) not in row.solved:
            *given, last = (score.widened(slack) for score in self.scores(row))
            low, high = (
                (given[0].low, given[0].high)
                if len(given) == 1
                else f_span(given[0], given[1], last.beta)
            )
            row.solved[self, slack] = [ANY_SHARE] if last.low <= high and low <= last.high else []
        return row.solved[self, slack]


TableReading = TwoClassReading | Identity


def f_span(precision: PrintedScore, recall: PrintedScore, beta: float) -> FloatRange:
    """The least and the most that the F-score of two figures can be."""
    ends = (max(precision.low, 0), max(recall.low, 0)), (precision.high, recall.high)
    least, most = (registry()["fscore_of_macro"].formula(*end, beta=beta) for end in ends)
    return least.top / least.bottom, most.top / most.bottom


ONE_CLASS = TwoClassReading("the positive class's figures")
AVERAGES_OF_TWO = (
    TwoClassReading("weighted averages", ("_weighted",)),
    TwoClassReading("macro averages", ("_macro",)),
    TwoClassReading(
        "macro averages with F from the mean precision and recall", ("_of_macro", "_macro")
    ),
)
TWO_CLASSES = (ONE_CLASS, *AVERAGES_OF_TWO)
IDENTITIES = (
    Identity("recall equals accuracy, as a weighted or micro average does", ("accuracy", "recall")),
    Identity(
        "specificity equals sensitivity, as their means over two classes do",
        ("recall", "specificity"),
    ),
    Identity("F is the harmonic mean of precision and recall", ("precision", "recall", "fscore")),
)
