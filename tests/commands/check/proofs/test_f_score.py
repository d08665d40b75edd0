from mlpaudit.commands.check.proofs.f_score import f_score_rule
from mlpaudit.commands.check.search.budget import Deadline
from mlpaudit.commands.check.search.designs import settle_claim
from mlpaudit.commands.check.search.scenarios import scenarios_of
from tests.commands.check.oracle import claim


def verdict(f_score):
    scores = {"precision_macro": "0.80", "recall_macro": "0.70", "f1_macro": f_score}
    return settle_claim(claim(scores, support=[100] * 5), Deadline(60), 0).verdict


def test_leaving_a_class_out_raises_mean_f_only_so_far():
    # Without one class the others' recall is 0.875, and its 100 rows cost one of them half its
    # precision, which leaves (3 + 1/2)/4 = 0.875.
    assert (verdict("0.90"), verdict("0.87")) == ("impossible", "undecided")


def test_a_left_out_class_may_cost_the_largest_class_next_to_nothing():
    # A class of 10 rows is always taken for that of 1,000. Precision is (0 + 1 + 100/101) / 3,
    # and F without the first class is (1 + 200/201) / 2.
    scores = {"precision_macro": "0.663", "recall_macro": "0.667", "fscore_macro": "0.998"}
    found = settle_claim(claim(scores, support=[10, 10, 1000]), Deadline(60), 0)
    assert found.verdict == "undecided"


def test_accuracy_stands_for_the_weighted_recall():
    scores = {"accuracy": "0.70", "precision_weighted": "0.80", "fscore_weighted": "0.78"}
    [argument] = f_score_rule(next(scenarios_of(claim(scores, classes=3))))
    assert "and accuracy = 0.70, which is 0.7467." in argument.sentence  # 2 × 0.56 / 1.5
