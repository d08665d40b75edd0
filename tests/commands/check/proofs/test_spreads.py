import pytest

from mlpaudit.commands.check.folds.strategy import FoldSearch
from mlpaudit.commands.check.proofs.spreads import too_narrow, too_wide
from mlpaudit.commands.check.search.budget import Deadline
from mlpaudit.commands.check.search.designs import settle_claim
from mlpaudit.commands.check.search.scenarios import scenarios_of
from tests.commands.check.oracle import claim, decide


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("0.99000 ± 0.0224", "possible"),
        ("0.99000 ± 0.0447", "possible"),
        ("0.99001 ± 0.0501", "impossible"),
    ],
)
def test_a_spread_too_wide_for_its_mean(text, verdict):
    # 1, 1, 1, 1 and 0.95 have sd 0.0224, and a 99% interval of ± 4.604 × 0.0224/√5 = 0.046.
    assert decide(claim({"accuracy": text}, support=[50, 50], folds=5)).verdict == verdict


@pytest.mark.parametrize("sizes", [{"runs": 5}, {"folds": 5, "repeats": 1}])
@pytest.mark.parametrize(("spread", "verdict"), [("0.0000", "impossible"), ("0.0022", "possible")])
def test_a_spread_too_narrow_for_the_rows(sizes, spread, verdict):
    # Three of 0.87 and two of 0.88 have a standard error of √(0.004 × 0.006/5) = 0.0022.
    support = [50, 50] if "runs" in sizes else [250, 250]
    found = settle_claim(
        claim({"accuracy": f"0.874 ± {spread}"}, support=support, **sizes), Deadline(60)
    )
    # A pooled score of 437/500 has no spread over folds to contradict.
    assert found.verdict == (verdict if "runs" in sizes else "possible")
    assert "runs" in sizes or bool(found.witness.folds) == (verdict == "possible")


def test_a_spread_may_be_of_the_runs_that_were_not_skipped():
    # Precision is 1 in 22 runs, 0 in 4 and undefined in 4: mean 0.846, and two sd are 0.736.
    skipping = claim({"precision": "0.846 ± 0.736"}, classes=2, runs=30)
    assert too_wide(skipping.figures[0], skipping) is None


def test_another_name_for_accuracy_does_not_excuse_its_spread():
    result = decide(claim({"accuracy": "0.874 ± 0.000"}, support=[50, 50], runs=5))
    assert (result.verdict, result.other_readings) == ("impossible", ())


def test_a_spread_that_is_too_wide_rests_on_the_number_of_folds():
    result = decide(claim({"accuracy": "0.99 ± 0.20"}, support=[50, 50], folds=5))
    assert (result.verdict, result.escapes) == ("impossible", ("another-size",))


@pytest.mark.parametrize(
    ("text", "is_refuted"), [("87.40 ± 0.002", False), ("87.40% ± 0.002", True)]
)
def test_a_tiny_spread_beside_an_unsigned_percentage_may_be_a_share(text, is_refuted):
    # Three of 0.87 and two of 0.88 have a standard error of 0.0022, which is 0.22 points.
    scenario = next(scenarios_of(claim({"accuracy": text}, support=[50, 50], runs=5)))
    assert bool(too_narrow(scenario.terms[0], [100], 5)) == is_refuted


@pytest.mark.parametrize(("repeats", "is_refuted"), [(1, True), (2, False)])
def test_a_recall_cannot_be_steady_over_folds_but_may_be_over_repeats(repeats, is_refuted):
    # No fold's 10 rows of the class give 0.85, but every repeat may find 17 of 20.
    shape = {"support": [20, 20], "folds": 2, "folding": "stratified", "repeats": repeats}
    means = FoldSearch(claim({"recall[1]": "0.850 ± 0.000"}, **shape), Deadline(60))
    means.advance(0)
    assert means.decision.exhausted == bool(means.decision.arguments) == is_refuted
