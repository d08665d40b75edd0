from fractions import Fraction

import numpy as np
import pytest

from mlpaudit.commands.audit.deployment.operating_points import parse_rule
from mlpaudit.commands.audit.deployment.thresholds import Goal, ScoredRows
from mlpaudit.measures.costs import EXPECTED_COST
from mlpaudit.measures.names import resolve
from mlpaudit.measures.options import Options

pytestmark = pytest.mark.filterwarnings("error")


def goal_of(text, weights=(1, 1)):
    rule = parse_rule(text) if text else None
    reference = rule.reference if rule else resolve(EXPECTED_COST)
    return Goal(reference, rule, ("0", "1"), Options(positive="1", classes="seen"), weights)


@pytest.mark.usefixtures("a_miss_costs_3")
@pytest.mark.parametrize(
    ("rule", "is_met", "merit"),
    [
        ("recall>=0.8", lambda tp, fp, fn: 5 * tp >= 4 * (tp + fn), lambda tp, fp, _: (-fp, tp)),
        ("precision>=0.6", lambda tp, fp, _: 5 * tp >= 3 * (tp + fp), lambda tp, *_: tp),
        ("f1>=0.1", lambda *_: True, lambda tp, fp, fn: Fraction(2 * tp, 2 * tp + fp + fn)),
        ("", lambda *_: True, lambda _, fp, fn: -3 * fn - fp),
    ],
)
def test_each_fold_gets_the_best_of_every_threshold_on_the_other_rows(rule, is_met, merit):
    generator = np.random.default_rng(0)
    is_own, weights = generator.random(600) < 0.4, generator.integers(3, size=600)
    scores = np.round(generator.normal(is_own), 2)
    rows = ScoredRows(scores, is_own, weights * 1.0, None, 0)

    def best(amounts):
        own, others = amounts * is_own, amounts * ~is_own
        flagged = {level: scores >= level for level in np.unique(scores[own > 0])[::-1]}
        counts = {x: [int(own @ y), int(others @ y), int(own @ ~y)] for x, y in flagged.items()}
        return max((x for x in counts if is_met(*counts[x])), key=lambda x: merit(*counts[x]))

    (choice,) = rows.choices([goal_of(rule)])
    assert choice.threshold == best(weights)
    assert choice.without_fold == [best(weights * (rows.folds != fold)) for fold in range(10)]


def test_a_recall_that_is_met_exactly_is_met_at_any_prevalence():
    """The top 18,063 of 20,070 rows are 90%. A running sum of their weights would miss that."""
    scores = -np.arange(2 * 20_070.0)
    rows = ScoredRows(scores, scores % 2 == 0, None, None, 0)
    (choice,) = rows.choices([goal_of("recall>=0.9", (0.01 / 20_070, 0.99 / 20_070))])
    assert choice.threshold == -2 * (18_063 - 1)
