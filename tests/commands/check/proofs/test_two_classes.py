from random import Random
from statistics import fmean

import pytest

from mlpaudit.commands.check.proofs.two_classes import two_class_rule
from mlpaudit.commands.check.search.budget import Deadline
from mlpaudit.commands.check.search.designs import settle_claim
from mlpaudit.commands.check.search.scenarios import scenarios_of
from tests.commands.check import oracle
from tests.commands.check.oracle import decide
from tests.commands.check.search.test_one_matrix import SAMPLES

LINEAR = ["accuracy", "recall[0]", "recall[1]", "specificity[1]", "fpr[0]", "balanced_accuracy"]
LINEAR += ["specificity_weighted", "specificity_micro", "fnr_macro", "average_accuracy"]


@pytest.mark.parametrize("runs", [1, 10])
def test_balanced_accuracy_is_the_mean_of_the_two_rates_at_any_size(runs):
    scores = {"balanced_accuracy": "0.99", "sensitivity": "0.60", "specificity": "0.60"}
    result = decide(oracle.claim(scores, classes=2, runs=runs))
    assert result.verdict == "impossible"
    assert "holds at any size, and for means" in result.reason


def test_accuracy_lies_between_the_two_rates_of_one_test_set_only():
    scores = {"accuracy": "0.90", "recall[1]": "0.80", "specificity[1]": "0.70"}
    result = decide(oracle.claim(scores, classes=2))
    assert (result.verdict, result.escapes) == ("impossible", ("means",))
    assert "put accuracy between 0.695 and 0.805, not at 0.90" in result.reason
    assert decide(oracle.claim(scores, classes=2, runs=2)).verdict == "undecided"


def test_honest_figures_of_any_sizes_are_never_refuted():
    random = Random(0)
    for _ in range(60 * SAMPLES):
        runs = random.choice([1, 1, 3])
        fewest = 0 if runs == 1 and random.random() < 0.5 else 1  # one test set may lack a class
        sizes = [random.sample([fewest and random.randint(1, 40), 9], 2) for _ in range(runs)]
        every = [oracle.counts_of(oracle.random_matrix(random, support)) for support in sizes]
        convention, scores = random.choice(oracle.CONVENTIONS), {}
        for name in random.sample(LINEAR, 4):
            if None not in (values := [oracle.value(name, one, *convention) for one in every]):
                scores[name] = f"{fmean(values):.3f}"
        claim = oracle.claim(scores or {"accuracy": "0.5"}, classes=2, runs=runs)
        assert not settle_claim(claim, Deadline(60)).exhausted, (scores, sizes)


@pytest.mark.parametrize(("accuracy", "is_refuted"), [("0.70", False), ("0.60", True)])
def test_rates_that_do_not_sum_to_one_may_be_of_a_single_class(accuracy, is_refuted):
    # With 7 of 10 rows right, and 0 for the absent class, the means are 0.7 / 2 and 0.3 / 2.
    scores = {"recall_macro": "0.35", "fnr_macro": "0.15", "accuracy": accuracy}
    scenario = next(scenarios_of(oracle.claim(scores, classes=2)))
    assert any(two_class_rule(scenario)) == is_refuted
