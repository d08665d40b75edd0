"""Each class against the rest: the four counts that every count measure is a function of."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Mask = NDArray[np.bool_]
Classes = Literal["seen", "truth", "declared"]


def default_classes(*, any_declared: bool) -> Classes:
    """The classes that averages run over unless the user chooses."""
    return "declared" if any_declared else "seen"


@dataclass(frozen=True, eq=False)
class ClassCounts:
    """Arrays whose last axis is the class; any axes before it are a batch.

    They hold float64, or Python integers and fractions (dtype object) for exact arithmetic.
    """

    tp: Array
    fp: Array
    fn: Array
    tn: Array
    declared: Mask | None = None
    """The classes that the user declared, where any were."""
    unearned: Array | None = None
    """The part of `tn` that is rows with no answer, where there are such rows."""

    @classmethod
    def from_margins(
        cls, tp: ArrayLike, support: ArrayLike, predicted: ArrayLike, *, exact: bool = False
    ) -> Self:
        """From the diagonal, row sums and column sums of confusion matrices."""
        hits, rows, columns = np.broadcast_arrays(
            *(np.asarray(x).astype(object if exact else float) for x in (tp, support, predicted))
        )
        total = rows.sum(axis=-1, keepdims=True)
        return cls(hits, columns - hits, rows - hits, total - rows - columns + hits)

    def with_unanswered(self, own: Array, is_class: Mask) -> Self:
        """For single-label rows. `own` is each true class's unanswered rows, shaped like `fn`."""
        others = (own.sum(-1, keepdims=True) - own) * is_class
        return replace(self, unearned=np.minimum(others, self.tn))

    def unanswered_as_errors(self) -> "ClassCounts":
        """The counts with each unanswered row as a false positive, and not a true negative."""
        if self.unearned is None:
            return self
        fp, tn = self.fp + self.unearned, self.tn - self.unearned
        return ClassCounts(self.tp, fp, self.fn, tn, self.declared)

    def unanswered_as_other_class(self) -> "ClassCounts":
        """With two true classes, the counts if every error were an answer of the other class.

        With more, any wrong answer is a true negative of the rest, so the counts stay as they are.
        """
        has_rows = self.support > 0
        if self.unearned is None or not (is_two := has_rows.sum(-1, keepdims=True) == 2).any():
            return self
        fp = np.where(is_two, (self.fn.sum(-1, keepdims=True) - self.fn) * has_rows, self.fp)
        tn = np.maximum(self.tn + self.fp - fp, 0)
        return ClassCounts(self.tp, fp, self.fn, tn, self.declared)

    @property
    def exact(self) -> bool:
        return self.tp.dtype.hasobject

    @property
    def support(self) -> Array:
        """Rows that truly belong to each class."""
        return np.asarray(self.tp + self.fn)

    @property
    def predicted(self) -> Array:
        """Rows predicted as each class."""
        return np.asarray(self.tp + self.fp)

    @property
    def unanswered(self) -> Array:
        """Rows whose prediction is missing or ignored: a miss that is no class's false alarm."""
        errors = self.fn.sum(-1)
        excess = errors - self.fp.sum(-1)
        crumbs = 0 if self.exact else errors * 1e-13  # weights, added up in two orders
        unanswered: Array = excess * (excess > crumbs)
        return unanswered

    def averaged(self, classes: Classes | None) -> Mask:
        """The classes that an average runs over. None stands for the default."""
        classes = classes or default_classes(any_declared=self.declared is not None)
        if classes == "truth":
            return np.asarray(self.support > 0)
        if classes == "declared" and self.declared is not None:
            is_batch = self.declared.shape != self.tp.shape
            return np.broadcast_to(self.declared, self.tp.shape) if is_batch else self.declared
        if classes == "declared":
            return np.ones(self.tp.shape, dtype=bool)
        return self._seen

    @cached_property
    def _seen(self) -> Mask:
        return np.asarray(self.support + self.fp > 0)

    def pooled(self, classes: Mask) -> "ClassCounts":
        """The given classes added into one, which is what micro averages measure."""

        def total(counts: Array) -> Array:
            return np.asarray((counts * classes).sum(axis=-1, keepdims=True))

        tp, fp, fn, tn = map(total, (self.tp, self.fp, self.fn, self.tn))
        unearned = None if self.unearned is None else total(self.unearned)
        return ClassCounts(tp, fp, fn, tn, None, unearned)
