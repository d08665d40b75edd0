"""Split the rows into a training set and a test set, stratified or not."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from mlpaudit.errors import InputError
from mlpaudit.mlp.settings import Split
from mlpaudit.words import counted

Indices = NDArray[np.intp]


def held_out(rows: int, test_size: float) -> int:
    """The number of test rows: floor(test_size × rows), as in the paper's tables.

    It uses fractions because in floats 0.29 × 100 is just under 29.
    """
    held = math.floor(Fraction(str(test_size)) * rows)
    if held == 0:
        raise InputError(
            f"--test-size {test_size} of {counted(rows, 'row')} leaves none to test on. "
            "Use more rows, or a larger --test-size."
        )
    return held


def split_rows(
    labels: Indices, test_size: float, split: Split, random: np.random.Generator
) -> tuple[Indices, Indices]:
    """The training rows and the test rows, each in the table's order."""
    held = held_out(len(labels), test_size)
    order = random.permutation(len(labels))
    is_test = np.zeros(len(labels), bool)
    if split == "shuffled":
        is_test[order[:held]] = True
    else:
        sizes = np.bincount(labels)
        grouped = order[np.argsort(labels[order], kind="stable")]
        rank_in_class = np.arange(len(labels)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        is_test[grouped] = rank_in_class < np.repeat(_quotas(sizes, held, random), sizes)
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


def _quotas(sizes: Indices, held: int, random: np.random.Generator) -> Indices:
    """Share the test rows among classes by the largest remainder method, with random tie-breaks.

    Every class keeps at least one row to train on.
    """
    spare = np.maximum(sizes - 1, 0)
    if held > spare.sum():
        raise InputError(
            f"holding out {counted(held, 'row')} of {sizes.sum():,} would leave a class with "
            "nothing to train on. Use a smaller --test-size, or --split shuffled."
        )
    quotas, remainders = np.divmod(sizes * held, sizes.sum())
    turns = np.lexsort((random.random(len(sizes)), -remainders))
    while short := held - quotas.sum():
        quotas[turns[quotas[turns] < spare[turns]][:short]] += 1
    return np.asarray(quotas)
