"""How often 95% intervals cover the truth when rows come in groups, beside a bootstrap of groups.

python -m benchmarks.groups [SAMPLES]
"""

import sys
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.harness import print_table
from mlpaudit.counts.cells import summed
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.groups import Grouping
from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.measures.options import Options
from mlpaudit.statistics.intervals import intervals

MEASURES = ("accuracy", "recall_macro", "fscore_macro", "roc_auc_macro")
GROUPS = (20, 60, 200)
MEAN_ROWS = 15
RESAMPLES = 500
OPTIONS = Options(undefined="zero", classes="declared")


class Model(NamedTuple):
    """Two classes. A row's score lies `skill` towards its class, plus standard normal noise."""

    name: str
    skill: float
    spread: float = 0
    """The standard deviation of the skill between groups."""
    bad_groups: float = 0
    """The share of groups in which the model only guesses."""
    uneven: bool = False
    one_class_a_group: bool = False

    def skills(self, groups: int, random: np.random.Generator) -> Array:
        skills = random.normal(self.skill, self.spread, groups)
        return skills * (random.random(groups) >= self.bad_groups)

    def sample(self, groups: int, random: np.random.Generator) -> tuple[Array, Array, Array]:
        """Each row's group, true class and score. Uneven sizes are geometric."""
        sizes = random.geometric(1 / MEAN_ROWS, groups) if self.uneven else [MEAN_ROWS] * groups
        group = np.repeat(np.arange(groups), sizes)
        skill = self.skills(groups, random)
        draws = (
            random.random(groups)[group] if self.one_class_a_group else random.random(len(group))
        )
        true = (draws < 0.3).astype(np.intp)
        return group, true, (2 * true - 1) * skill[group] + random.normal(size=len(group))


MODELS = (
    Model("independent errors", 1.0),
    Model("errors cluster", 1.3, spread=0.9),
    Model("errors cluster, uneven groups", 1.3, spread=0.9, uneven=True),
    Model("the same, one class a group", 1.3, spread=0.9, uneven=True, one_class_a_group=True),
    Model("rare errors in a few uneven groups", 2.4, bad_groups=0.1, uneven=True),
)


def evidence_of(group: Array, true: Array, score: Array) -> Evidence:
    labels, pred = ("0", "1"), (score > 0).astype(np.intp)
    cells = summed(true, pred, np.ones(len(true), np.int64), 2)
    return Evidence(
        Confusion(labels, *cells, len(true), declared=frozenset(labels)),
        Probabilities(labels, true, pred, score, "positive", 1, whole_scale="margins"),
        Grouping.of_rows("group", group, true, pred),
    )


def count_measures(cells: Array) -> list[Array]:
    """Accuracy, macro recall and macro F from (tn, fp, fn, tp), with 0/0 as 0."""
    tn, fp, fn, tp = cells
    recall = tp / np.maximum(tp + fn, 1) + tn / np.maximum(tn + fp, 1)
    fscore = tp / np.maximum(2 * tp + fp + fn, 1) + tn / np.maximum(2 * tn + fp + fn, 1)
    return [(tp + tn) / cells.sum(axis=0), recall / 2, fscore]


def true_values(model: Model) -> Array:
    _, true, score = model.sample(200_000, np.random.default_rng(0))
    negatives = np.sort(score[true == 0])
    auc = np.searchsorted(negatives, score[true == 1]).mean() / len(negatives)
    return np.array([*count_measures(np.bincount(2 * true + (score > 0))), auc])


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
