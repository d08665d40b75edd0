"""Classes with equal counts, taken together. 100,000 small classes are a few thousand kinds."""

from dataclasses import dataclass
from math import prod

import numpy as np

from mlpaudit.counts.class_counts import Array, ClassCounts, Mask
from mlpaudit.measures.options import Options


@dataclass(frozen=True)
class Kinds:
    counts: ClassCounts
    """The counts of one class of each kind."""
    averaged: Mask
    sizes: Array
    """How many classes are of each kind."""
    of_class: Array
    """Each class's kind."""

    def of_answer(self, classes: Array) -> Array:
        """The kinds of predicted classes, with NO_CLASS as one more kind after the rest."""
        return np.asarray(np.append(self.of_class, len(self.sizes))[classes])


def kinds_of(counts: ClassCounts, options: Options) -> Kinds:
    averaged = counts.averaged(options.classes)
    parts = counts.tp, counts.fp, counts.fn, averaged
    ranges = [int(part.max(initial=0)) + 1 for part in parts]
    if prod(ranges) < 2**62:
        keys = np.ravel_multi_index([part.astype(np.int64) for part in parts], ranges)
    else:
        keys = np.arange(len(averaged))
    _, of_class, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    one = np.empty(len(sizes), dtype=np.intp)
    one[of_class] = np.arange(len(of_class))
    distinct = ClassCounts(counts.tp[one], counts.fp[one], counts.fn[one], counts.tn[one])
    return Kinds(distinct, averaged[one], sizes, of_class)
