"""The groups in a training table: those of --group, and those that a column's name suggests."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mlpaudit.counts.arrays import encode_values
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.evidence import Dependence
from mlpaudit.counts.labels import label_text
from mlpaudit.errors import InputError
from mlpaudit.readers.dependence import clustered
from mlpaudit.readers.suspects import kind_of
from mlpaudit.words import counted, quoted

FEWEST_SUSPECTED = 10
"""A column with fewer values is more likely a category to learn from, whatever its name."""


class GroupColumn(NamedTuple):
    name: str
    codes: Array
    """A number from 0 for each row's group."""


def group_column(name: str, cells: Sequence[str], where: Callable[[int], str]) -> GroupColumn:
    codes = _codes(cells)
    if (empty := codes < 0).any():
        raise InputError(
            f"{where(int(empty.argmax()))}: {quoted(name)} is empty in "
            f"{counted(empty.sum(), 'row')}. Give every row a group."
        )
    return GroupColumn(name, codes)


def suspected_groups(
    columns: Mapping[str, Sequence[str]], kept: Array, labels: Array
) -> Dependence | None:
    """A column that is named like a group, and whose rows share their class beyond chance.

    A split by row then lets the network recognise a test row's group, with or without that column.
    """
    named = (name for name in columns if kind_of(name) in ("id", "group"))
    codes = {name: _codes(columns[name])[kept] for name in named}
    suspects = {name: own for name, own in codes.items() if own.max() + 1 >= FEWEST_SUSPECTED}
    return clustered(suspects, labels == np.bincount(labels).argmax(), np.zeros_like(labels))


def _codes(cells: Sequence[str]) -> Array:
    """Cells are compared as labels are. An empty one is −1."""
    codes, values = encode_values(cells)
    labels = encode_values([None, *map(label_text, values)])
    return np.asarray(labels.codes[1:][codes] - 1)
