"""Notice, unasked, that rows are not independent: they recur in folds, or their errors cluster."""

from collections.abc import Mapping

import numpy as np

from mlpaudit.counts.arrays import count_distinct, equal_rows
from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.evidence import Dependence
from mlpaudit.read.columns.suspects import kind_of, names_a_split
from mlpaudit.statistics.groups import FEWEST_GROUPS, clustering

FALSE_ALARM_RATE = 0.02
"""How often chance alone may raise the finding. It is shared among the columns that are tested."""
LEAST_DESIGN_EFFECT = 1.25
"""Weaker clustering widens an interval by under 12%, and is let pass."""


def dependence_of(suspects: Mapping[str, Array], true: Array, wrong: Mask) -> Dependence | None:
    """`suspects` has a number for each row's value in each column, or −1 where that is empty."""
    splits = tuple(name for name in suspects if names_a_split(name))
    if splits and (name := recurring(suspects, equal_rows([suspects[x] for x in splits]), true)):
        return Dependence(name, count_distinct(suspects[name]), len(true), splits)
    return clustered(suspects, wrong, true)


def clustered(suspects: Mapping[str, Array], outcome: Mask, stratum: Array) -> Dependence | None:
    """The column by which an outcome clusters the most, if that is beyond chance."""
    found = []
    for name, values in suspects.items():
        known = values >= 0
        distinct, group = np.unique(values[known], return_inverse=True)
        if FEWEST_GROUPS <= len(distinct) < len(group):
            effect, p_value = clustering(outcome[known], group, stratum[known])
            p_value *= len(suspects)  # Bonferroni's correction
            if effect >= LEAST_DESIGN_EFFECT and p_value <= FALSE_ALARM_RATE:
                splits = (name,) if names_a_split(name) else ()
                found.append(Dependence(name, len(distinct), len(group), splits, effect, p_value))
    return max(found, key=lambda dependence: dependence.design_effect, default=None)


def recurring(suspects: Mapping[str, Array], split: Array, true: Array) -> str | None:
    """A column of ids that recur: each stands once in a split, and always with one true class."""
    for name, values in suspects.items():
        if kind_of(name) in ("id", "group") and (values >= 0).all():
            ids = count_distinct(values)
            once_a_split = equal_rows([values, split]).max() + 1 == len(values)
            if ids < len(values) and once_a_split and equal_rows([values, true]).max() + 1 == ids:
                return name
    return None
