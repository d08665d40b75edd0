"""Classifiers whose errors cluster in groups, and whose true scores are known."""

from typing import NamedTuple

import numpy as np

from mlpaudit.counts.cells import summed
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.groups import Grouping
from mlpaudit.counts.labels import Declared
from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.measures.options import Options

MEASURES = ("accuracy", "recall_macro", "fscore_macro", "roc_auc_macro")
MEAN_ROWS = 15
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
        Confusion(labels, *cells, len(true), declared=Declared(labels)),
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
