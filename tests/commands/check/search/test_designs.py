from mlpaudit.commands.check.search.budget import Deadline
from mlpaudit.commands.check.search.designs import settle_claim
from tests.commands.check.oracle import claim


def test_a_mean_over_runs_that_is_not_linear_is_searched_for_run_by_run():
    # Precisions of 2/3 and 1 have a mean of 0.833, which no sum of two such matrices has.
    found = settle_claim(claim({"precision[1]": "0.833"}, support=[1, 2], runs=2), Deadline(60))
    assert sorted(m[1][1] / (m[0][1] + m[1][1]) for m in found.witness.folds) == [2 / 3, 1]


def test_a_truncated_mean_over_folds_is_not_impossible_where_the_pooled_score_is():
    # Precisions of 1, 1 and 2/3 have a mean of 0.8889. Pooled, none lies between 6/7 and 1.
    shape = {"support": [3, 6], "folds": 3, "folding": "stratified"}
    verdicts = [
        settle_claim(claim({"precision[1]": text}, **shape), Deadline(60)).verdict
        for text in ("0.887", "0.888", "0.889")
    ]
    assert verdicts == ["impossible", "undecided", "possible"]
