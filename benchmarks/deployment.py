"""How often `weak-slice` fires, and how often the intervals of deployment cover the truth.

python -m benchmarks.deployment [SAMPLES]
"""

import sys
from collections.abc import Iterator

import numpy as np

from benchmarks.harness import print_table
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.groups import Grouping
from mlpaudit.findings.headline import SIGNIFICANCE
from mlpaudit.statistics.slices import slice_gaps

SLICED = {  # rows, classes, each slice's share, rows in a group
    "2 classes, 2 slices": (2000, 2, [1, 1], 1),
    "2 classes, 20 uneven slices": (2000, 2, 1 / np.arange(1, 21), 1),
    "2 classes, 4 slices, 200 rows": (200, 2, [1] * 4, 1),
    "10 classes, 5 slices": (5000, 10, [1] * 5, 1),
    "10 classes, 5 slices, 50,000 rows": (50_000, 10, [1] * 5, 1),
    "100 groups, 4 slices": (2000, 2, [1] * 4, 20),
    "200 groups, slices of 10% and 90%": (4000, 2, [1, 9], 20),
}


def sliced(case: tuple, generator: np.random.Generator, fault: float) -> tuple[Evidence, list]:
    """Classes differ in their recall, and slices in their mix. Slice 0 misses `fault` of class 1.

    A tenth of the groups are hard, and a group lies in one slice.
    """
    rows, classes, shares, size = case
    group = np.arange(rows) // size
    place = generator.choice(len(shares), rows // size, p=np.divide(shares, sum(shares)))[group]
    mixes = generator.dirichlet(np.full(classes, 3), len(shares)).cumsum(axis=1)
    true = (generator.random((rows, 1)) > mixes[place, :-1]).sum(axis=1)
    miss = np.linspace(0.05, 0.3, classes)[true]
    if size > 1:
        miss = np.where(generator.random(rows // size)[group] < 0.1, 0.9, miss / 3)
    miss = np.where((place == 0) & (true == 1), np.maximum(miss, fault), miss)
    other = (true + generator.integers(1, min(classes, 3), rows)) % classes
    pred = np.where(generator.random(rows) < miss, other, true)

    def evidence(which: Array) -> Evidence:
        groups = Grouping.of_rows("group", group, true, pred).take(which) if size > 1 else None
        return Evidence.of_rows(
            tuple("0123456789"[:classes]), true[which], pred[which], None, groups
        )

    return evidence(place >= 0), [evidence(place == x) for x in np.unique(place)]


def slices(samples: int) -> None:
    def significant(case: tuple, fault: float) -> Array:
        """How often any slice is, and how often the first is. A finding needs a large gap too."""
        generator, found = np.random.default_rng(0), []
        for _ in range(samples):
            gaps, tests = slice_gaps(*sliced(case, generator, fault), "1")
            weak = [any(gap.p_value * tests <= SIGNIFICANCE for gap in own) for own in gaps]
            found.append([any(weak), weak[0]])
        return np.mean(found, axis=0)

    def lines() -> Iterator[list[object]]:
        for name, case in SLICED.items():
            yield [name, f"{significant(case, 0)[0]:.1%}", f"{significant(case, 0.6)[1]:.0%}"]

    print_table(["slices", "false alarms (target: 5%)", "finds a recall of 40%"], lines())


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    slices(count)
