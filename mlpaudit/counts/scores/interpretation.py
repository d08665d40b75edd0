"""What some columns of scores stand for, and the predictions that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from typing import NamedTuple

import numpy as np

from mlpaudit.counts.arrays import Coded
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.labels import Labelling, sort_labels
from mlpaudit.counts.scores.columns import column_classes, named_classes, usual_positive
from mlpaudit.counts.scores.probabilities import Given
from mlpaudit.counts.scores.scales import log_odds_of, scale_of
from mlpaudit.errors import InputError
from mlpaudit.words import counted, listed, quoted


class ScoreMeaning(NamedTuple):
    given: Given
    columns: list[str]
    """Each column's class; or (other, positive) for a positive column; or none for the top's."""


@dataclass(frozen=True)
class ScoreTable:
    """Scores as they were given, with what is known of them."""

    values: Array
    """(rows, columns)."""
    names: Sequence[object] | None
    classes: set[str]
    """Those in the truth, the predictions or --labels."""
    labelling: Labelling
    logits: bool
    positive: str | None

    def layout(self, pred: Coded | None, given: Given | None) -> ScoreMeaning:
        width = self.values.shape[1]
        if width > 1:
            columns = column_classes(self.names, width, self.classes, self.labelling)
            return ScoreMeaning("classes", columns)
        named = self._own_class()
        if given == "top" or (given is None and named is None and self._is_confidence(pred)):
            return self._top(pred)
        if len(self.classes) > 2:
            raise InputError(
                f"one column of scores cannot stand for {len(self.classes):,} classes. Give a "
                "column for each class, or the predictions with the top class's confidence (in a "
                "column that is not named for a class)."
            )
        positive = self._checked(
            named or self.positive or self._scored_higher(pred) or usual_positive(self.classes)
        )
        other = next(iter(self.classes - {positive}), "0" if positive == "1" else f"not {positive}")
        return ScoreMeaning("positive", [other, positive])

    def decide(self, layout: ScoreMeaning, threshold: float | None) -> tuple[Coded, Array, str]:
        """The predictions, which rows tie, and the rule in words."""
        if layout.given == "classes" and threshold is None:
            best = self.values.argmax(axis=1)
            highest = self.values[np.arange(len(best)), best][:, None]
            rule = "the class with the highest score, and a tie goes to the first such column"
            return Coded(best, layout.columns), (self.values == highest).sum(axis=1) > 1, rule
        if len(layout.columns) != 2:
            raise InputError(
                f"a threshold chooses between two classes, and there are {len(layout.columns):,}. "
                "Leave it out to predict the class with the highest score."
            )
        other, positive = layout.columns
        column = self.values[:, 0]
        if layout.given == "classes":
            positive = self._checked(self.positive or usual_positive(set(layout.columns)), layout)
            (other,) = set(layout.columns) - {positive}
            values = log_odds_of(self.values) if self.logits else self.values
            column = values[:, layout.columns.index(positive)]
        cut = self._threshold(column, threshold)
        rule = (
            f"{quoted(positive)} where its {'logit' if self.logits else 'score'} is at least "
            f"{cut}, so a tie with the threshold is positive"
        )
        return Coded((column >= cut).astype(np.intp), [other, positive]), column == cut, rule

    def _threshold(self, column: Array, threshold: float | None) -> float:
        unit = not self.logits and scale_of(column[np.isfinite(column)]) != "margins"
        if threshold is None and not (unit or self.logits):
            raise InputError(
                "the scores do not lie between 0 and 1, so there is no usual point at which to "
                "cut them. Give --threshold, or --logits if that is what they are."
            )
        if threshold is None:
            return 0.5 if unit else 0
        if not isfinite(threshold) or (unit and not 0 <= threshold <= 1):
            raise InputError(
                f"the threshold cannot be {threshold}. Give a number on the scale of the scores"
                f"{', from 0 to 1' if unit else ''}."
            )
        return threshold

    def _top(self, pred: Coded | None) -> ScoreMeaning:
        if pred is None:
            raise InputError("the top class's confidence needs the predictions. Give them too.")
        if self.logits:
            raise InputError(
                "the top class's logit alone does not give its probability. Give a column of "
                "logits for each class, or the confidence itself without --logits."
            )
        return ScoreMeaning("top", [])

    def _own_class(self) -> str | None:
        """The class that a single column is named for."""
        if not self.names:
            return None
        name = named_classes(self.names[:1], self.classes, self.labelling)[0]
        return name if name in self.classes else None

    def _is_confidence(self, pred: Coded | None) -> bool:
        """The top one of m classes has at least 1/m, and that does not say which class it is."""
        if pred is None:
            return False
        column = self.values[:, 0]
        if len(self.classes) > 2:  # sigmoid outputs can be lower, so only --positive casts doubt
            return self.positive is None or not (column < 1 / len(self.classes)).any()
        if self.logits or (column < 0.5).any() or (column > 1).any():
            return False
        return self.positive is None or self.positive != self._scored_higher(pred)

    def _scored_higher(self, pred: Coded | None) -> str | None:
        """The class predicted above some threshold, if that is how the predictions were made."""
        if pred is None or len(self.classes) != 2:
            return None
        texts = np.array([self.labelling.text(value) for value in pred.values], dtype=object)
        column = self.values[:, 0]
        a, b = self.classes
        of_a, of_b = (column[(texts == x)[pred.codes] & ~np.isnan(column)] for x in (a, b))
        if not len(of_a) or not len(of_b):
            return None
        a_higher, b_higher = of_a.min() >= of_b.max(), of_b.min() >= of_a.max()
        return None if a_higher == b_higher else a if a_higher else b

    def _checked(self, positive: str | None, layout: ScoreMeaning | None = None) -> str:
        classes = sort_labels(layout.columns if layout else self.classes)
        if positive is None:
            raise InputError(
                f"it is not clear which of {counted(len(classes), 'class')} a high score stands "
                f"for. Name it with --positive: {listed(classes, word='or')}."
            )
        if len(classes) == 2 and positive not in classes:
            raise InputError(
                f"there is no class {quoted(positive)}. "
                f"Use --positive with {listed(classes, word='or')}."
            )
        return positive
