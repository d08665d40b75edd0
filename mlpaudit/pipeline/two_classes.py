"""With two classes, what matters is how well one of them is detected."""

from collections.abc import Sequence

from mlpaudit.documents import Record
from mlpaudit.findings.facts import Facts
from mlpaudit.measures.evaluate import Score
from mlpaudit.pipeline.classes import ClassResult

POSITIVE_CLASS_MEASURES = ("recall", "precision", "specificity", "roc_auc", "average_precision")


class TwoClasses(Record, frozen=True, kw_only=True):
    """The positive class's counts and measures."""

    positive: str
    assumed: bool = False
    """Nothing named a positive class. It is that of --at, --cost or --prevalence, or else the
    rarer one, or the second if they are equal."""
    found: int | float
    missed: int | float
    false_alarms: int | float
    measures: dict[str, Score]


def two_classes(
    facts: Facts, classes: Sequence[ClassResult], deployed: str | None = None
) -> TwoClasses | None:
    """None with more classes, or multilabel rows. `deployed` is the class of costs and the like."""
    evidence = facts.reading.evidence
    if len(classes) != 2 or evidence.confusion is None:
        return None
    named, scores = facts.options.positive, evidence.probabilities
    if named is None and scores is not None and scores.positive is not None:
        named = scores.labels[scores.positive]
    rarer = min(reversed(classes), key=lambda row: row.support)
    positive = next((row for row in classes if row.label == (named or deployed)), rarer)
    return TwoClasses(
        positive=positive.label,
        assumed=named is None,
        found=positive.right,
        missed=positive.support - positive.right,
        false_alarms=positive.predicted - positive.right,
        measures={
            name: positive.measures[name]
            for name in POSITIVE_CLASS_MEASURES
            if name in positive.measures
        },
    )
