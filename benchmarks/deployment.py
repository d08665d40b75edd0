"""How often `weak-slice` fires, and how often the intervals of deployment cover the truth.

python -m benchmarks.deployment [SAMPLES]
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from benchmarks.harness import print_table
from mlpaudit.commands.audit.deployment.operating_points import operating_points, parse_rule
from mlpaudit.commands.audit.deployment.prevalence import measures_at
from mlpaudit.commands.audit.findings.slices import is_weak
from mlpaudit.commands.compare.unpaired import every_pair
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.groups import Grouping
from mlpaudit.measures.costs import OutcomeCosts, expected_cost
from mlpaudit.measures.names import resolve
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import add, registry, scope
from mlpaudit.read.from_memory import reading_of
from mlpaudit.read.scores.from_columns import from_scores
from mlpaudit.statistics.estimates import Estimator
from mlpaudit.statistics.proportions import Intervals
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
    def weak_rates(case: tuple, fault: float) -> Array:
        """How often any slice is weak, and how often the first is."""
        generator, found = np.random.default_rng(0), []
        is_slow = case[0] > 5000 or case[3] > 1
        for _ in range(samples // 4 if is_slow else samples):
            gaps, tests = slice_gaps(*sliced(case, generator, fault), "1")
            weak = [any(is_weak(gap, tests) for gap in own) for own in gaps]
            found.append([any(weak), weak[0]])
        return np.mean(found, axis=0)

    def lines() -> Iterator[list[object]]:
        for name, case in SLICED.items():
            yield [name, f"{weak_rates(case, 0)[0]:.1%}", f"{weak_rates(case, 0.5)[1]:.0%}"]

    print_table(["slices", "false alarms (target: 5%)", "finds a recall of 50%"], lines())


DEPLOYED = {  # rows, the share of positives, rows in a group
    "300 rows, 10% positive": (300, 0.1, 1),
    "2,000 rows, 2% positive": (2000, 0.02, 1),
    "2,000 rows, 30% positive": (2000, 0.3, 1),
    "40 groups of 50 rows": (2000, 0.2, 50),
}
SEPARATION, CUT, PREVALENCE, MISS_COST = 2.5, 2.2, 0.003, 50
"""Scores are standard normal, and higher by SEPARATION for positives. The model cuts at CUT."""


def scored(case: tuple, generator: np.random.Generator) -> Evidence:
    """In groups, 30% of a score's variance is its group's."""
    rows, share, size = case
    true, group = (generator.random(rows) < share).astype(int), np.arange(rows) // size
    true[:2] = 0, 1
    own, shared = generator.normal(size=rows), generator.normal(size=rows)[group]
    noise = 0.7**0.5 * own + 0.3**0.5 * shared * (1 - 2 * true)
    evidence = from_scores(true, None, noise + SEPARATION * true, threshold=CUT).evidence
    p = evidence.probabilities
    return replace(
        evidence, groups=Grouping.of_rows("g", group, p.true, p.pred) if size > 1 else None
    )


def true_measures(threshold: float, share: float) -> dict[str, float]:
    recall, alarms = (
        NormalDist(SEPARATION).cdf(2 * SEPARATION - threshold),
        NormalDist().cdf(-threshold),
    )
    tp, fn, fp = share * recall, share * (1 - recall), (1 - share) * alarms
    return {
        "recall": recall,
        "precision": tp / (tp + fp),
        "fscore": 2 * tp / (2 * tp + fp + fn),
        "expected_cost": MISS_COST * fn + fp,
    }


class FewIntervals(Estimator):
    """Works out only the intervals that are looked at, which are the same as ever."""

    def intervals(self, evidence: Evidence, options: Options, only: set | None = None) -> Intervals:
        return super().intervals(evidence, options, only or {"accuracy", *true_measures(0, 0.5)})


def coverage(samples: int) -> None:
    estimator, rule = FewIntervals(Options(positive="1")), parse_rule("recall>=0.9")

    def trial(case: tuple, generator: np.random.Generator) -> Iterator[tuple[str, bool]]:
        evidence, share = scored(case, generator), case[1]
        (point, cheapest), _ = operating_points(evidence, [rule], estimator, None)
        cost = estimator.with_interval(resolve("expected_cost"), evidence)
        elsewhere = measures_at(np.array([1 - PREVALENCE, PREVALENCE]), evidence, estimator)
        there = true_measures(point.threshold, share)
        least = true_measures(cheapest.threshold or 9, share)
        for title, scores, truth, names in (
            ("{}", {"expected_cost": cost}, true_measures(CUT, share), ["expected_cost"]),
            ("{} at 0.3%", elsewhere, true_measures(CUT, PREVALENCE), list(there)[1:]),
            ("{} at recall>=0.9, cross-validated", point.cross_validated, there, list(there)[:2]),
            ("{} at recall>=0.9, on these rows", point.measures, there, list(there)[:2]),
            ("least {}, cross-validated", cheapest.cross_validated, least, ["expected_cost"]),
            ("least {}, on these rows", cheapest.measures, least, ["expected_cost"]),
        ):
            for name in names:
                low, high = scores[name].interval
                yield title.format(name), low <= truth[name] <= high

    columns = []
    for case in DEPLOYED.values():
        generator = np.random.default_rng(0)
        trials = [dict(trial(case, generator)) for _ in range(samples)]
        columns.append({name: np.mean([x[name] for x in trials]) for name in trials[0]})
    lines = ([name, *(f"{column[name]:.1%}" for column in columns)] for name in columns[0])
    print_table(["coverage of 95% intervals", *DEPLOYED], lines)


def unpaired(samples: int) -> None:
    """Two samples of three classes. The second has 2,000 rows."""
    recalls, level = np.array([0.95, 0.8, 0.6]), 0.05
    cases = {  # the first's rows, the second's shares, and the second's gain in each recall
        "equal models, 200 rows": (200, [6, 3, 1], 0),
        "equal models, 2,000 rows": (2000, [6, 3, 1], 0),
        "equal models, an easier mix": (2000, [8, 1, 1], 0),
        "3 points better, 2,000 rows": (2000, [6, 3, 1], 0.03),
    }

    def trial(rows: int, shares: list, gain: float, generator: np.random.Generator) -> list[bool]:
        readings = []
        for size, mix, recall in ((rows, [6, 3, 1], recalls), (2000, shares, recalls + gain)):
            cells = np.diag(recall) + np.roll(np.diag(1 - recall), 1, axis=1)
            counts = generator.multinomial(size, (cells * np.c_[mix] / 10).ravel()).reshape(3, 3)
            readings.append(reading_of(Evidence(Confusion.from_matrix(counts)), "counts"))
        (pair,) = every_pair(readings, 0.95)
        low, high = pair.intervals([registry()["recall_macro"]], Options(), 0)["recall_macro"]
        return [pair.accuracy_test()[1] <= level, low <= gain <= high]

    def lines() -> Iterator[list[object]]:
        for name, case in cases.items():
            generator = np.random.default_rng(0)
            rates = np.mean([trial(*case, generator) for _ in range(samples)], axis=0)
            yield [name, *(f"{rate:.1%}" for rate in rates)]

    print_table(["counts compared", "names a winner", "covers macro recall's change"], lines())


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 800
    slices(count)
    unpaired(count // 4)
    cost = expected_cost(OutcomeCosts("1", fn=MISS_COST, fp=1))
    with scope():
        add([cost])
        coverage(count // 5)
