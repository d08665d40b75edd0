"""Small tables whose rows come in groups or folds."""

from pathlib import Path

import numpy as np

RIGHT_OF_TEN = (10, 10, 9, 10, 2, 10, 9, 1, 10, 9)
"""Each patient's right rows. Their mean is 8, and their squared deviations add up to 108."""


def written(name, **columns):
    """Write a CSV file in the current folder, and return its name."""
    rows = [columns, *zip(*columns.values(), strict=True)]
    Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return name


def patients(right=RIGHT_OF_TEN):
    """Ten rows for each patient, half of each class, of which the first `right` are right."""
    true = [row % 2 for _ in right for row in range(10)]
    pred = [(row + (row >= hits)) % 2 for hits in right for row in range(10)]
    return {
        "patient": [f"p{i}" for i in range(len(right)) for _ in range(10)],
        "true": true,
        "pred": pred,
    }


def cross_validation(right, folds=5):
    """50 rows in folds of equal size. `right` has the right rows of each fold of each repeat."""
    size, columns = 50 // folds, {"id": [], "seed": [], "fold": [], "true": [], "pred": []}
    for split, hits in enumerate(right):
        seed, fold = divmod(split, folds)
        ids = np.random.default_rng(seed).permutation(50)[fold * size : (fold + 1) * size]
        for place, row in enumerate(ids.tolist()):
            values = row, seed, fold, row % 2, (row + (place >= hits)) % 2
            for column, value in zip(columns.values(), values, strict=True):
                column.append(value)
    return columns
