"""From margins back to a whole confusion matrix."""

from itertools import combinations

import numpy as np

from mlpaudit.claims.reported import Matrix
from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.feasibility.scenarios import Margins


def are_real(batch: Array) -> Mask:
    """Margins come from a matrix exactly when Σfp = Σfn = E and each class has fp + fn ≤ E."""
    hits = batch[..., 1, :]
    fn, fp = batch[..., 0, :] - hits, batch[..., 2, :] - hits
    errors = fn.sum(-1, keepdims=True)
    fitting = (hits >= 0) & (fn >= 0) & (fp >= 0) & (fp + fn <= errors)
    return np.asarray(fitting.all(-1) & (fp.sum(-1) == errors[..., 0]))


def matrix_of(margins: Margins) -> Matrix:
    """One matrix with these margins.

    Misses and false alarms are laid round a circle in class order, and the alarms are turned
    just far enough that no class's alarms lie on its own misses.
    """
    support, hits, predicted = (np.array(part, dtype=np.int64) for part in margins)
    matrix = np.diag(hits)
    misses, alarms = np.cumsum(support - hits), np.cumsum(predicted - hits)
    if errors := int(misses[-1]):
        turn = (misses - (alarms - (predicted - hits))).max()
        cuts = np.unique(np.concatenate([[0], misses, (alarms + turn) % errors]))
        true = np.searchsorted(misses, cuts[:-1], side="right")
        answered = np.searchsorted(alarms, (cuts[:-1] - turn) % errors, side="right")
        np.add.at(matrix, (true, answered), np.diff(cuts))
    return tuple(map(tuple, matrix.tolist()))


def is_alone(matrix: Matrix) -> bool:
    """Whether no other matrix has its margins.

    Any other is reached by swapping the answers of two errors, or by reversing a cycle of three.
    """
    errors = {(i, j) for i, row in enumerate(matrix) for j, n in enumerate(row) if n and i != j}
    return len(errors) <= 2 * len(matrix) and not any(
        not {i, j} & {k, m}
        or (j == k and i != m and (m, i) in errors)
        or (m == i and k != j and (j, k) in errors)
        for (i, j), (k, m) in combinations(errors, 2)
    )
