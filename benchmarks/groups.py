"""How often 95% intervals cover the truth when rows come in groups, beside a bootstrap of groups.

python -m benchmarks.groups [SAMPLES]
"""

import sys
from collections.abc import Iterator

import numpy as np

from benchmarks.harness import print_table
from mlpaudit.counts.class_counts import Array
from mlpaudit.statistics.intervals import intervals
from tests.support.simulated_groups import (
    MEASURES,
    MODELS,
    OPTIONS,
    Model,
    count_measures,
    evidence_of,
    true_values,
)

GROUPS = (20, 60, 200)
RESAMPLES = 500


def bootstrap(group: Array, true: Array, score: Array, random: np.random.Generator) -> Array:
    """Percentile intervals from resampling whole groups, of shape (measures, 2)."""
    groups = group.max() + 1
    times = random.multinomial(groups, [1 / groups] * groups, RESAMPLES).astype(float)
    cells = np.bincount(4 * group + 2 * true + (score > 0), minlength=4 * groups).reshape(-1, 4)
    order = np.argsort(score)
    negatives_below = np.cumsum(np.eye(groups)[group[order]] * (1 - true[order, None]), axis=0)
    wins = np.zeros((groups, groups))  # of each group's positives over each group's negatives
    np.add.at(wins, group[order][true[order] == 1], negatives_below[true[order] == 1])
    totals = (times @ cells).T
    pairs = np.maximum(totals[:2].sum(axis=0) * totals[2:].sum(axis=0), 1)
    auc = ((times @ wins) * times).sum(axis=1) / pairs
    return np.quantile([*count_measures(totals), auc], [0.025, 0.975], axis=1).T


def trial(model: Model, groups: int, samples: int, truth: Array) -> tuple[Array, Array]:
    """Coverage and mean width, each of shape (ours or the bootstrap's, measures)."""
    random, ends = np.random.default_rng([groups, MODELS.index(model)]), []
    for _ in range(samples):
        rows = model.sample(groups, random)
        ours = intervals(evidence_of(*rows), OPTIONS, 0.95, 0, only=MEASURES).overall
        withheld = (np.nan, np.nan)  # which counts as a miss
        ends.append([[ours.get(name, withheld) for name in MEASURES], bootstrap(*rows, random)])
    low, high = np.moveaxis(np.array(ends), -1, 0)
    return ((low <= truth) & (truth <= high)).mean(axis=0), np.nanmean(high - low, axis=0)


def table_rows(samples: int, ratios: list[float]) -> Iterator[list[object]]:
    for model in MODELS:
        truth = true_values(model)
        for groups in GROUPS:
            (ours, theirs), widths = trial(model, groups, samples, truth)
            ratio = widths[0] / widths[1]
            ratios += ratio[theirs >= 0.9].tolist()
            cells = zip(ours, theirs, ratio, strict=True)
            yield [model.name, groups, *(f"{a:.1%} ({b:.0%}), {x:.2f} ×" for a, b, x in cells)]


def main() -> None:
    ratios: list[float] = []
    samples = int(sys.argv[1]) if len(sys.argv) > 1 else 600
    print_table(["model", "groups", *MEASURES], table_rows(samples, ratios))
    print(
        f"In the {len(ratios)} cases where the bootstrap covers 90%, our intervals are "
        f"{np.mean(ratios):.2f} times as wide on average, and {max(ratios):.2f} times at most."
    )


if __name__ == "__main__":
    main()
