"""Each of the shared sign-off files gets its true conclusion, through the command."""

import pytest

FOLDS = ("--fold", "seed", "--fold", "fold")


@pytest.fixture
def report(run, shared, monkeypatch):
    """The JSON of a command that is run beside the files."""
    monkeypatch.chdir(shared / "cases/signoff")
    return lambda *arguments: run(*arguments, "--no-config", "--no-html", "--json", "-").json


def findings(document):
    return {finding["code"]: finding for finding in document["findings"]}


def test_rows_of_40_patients_tell_less_than_2000_rows(report):
    gate = ("--require", "lower(accuracy)>=0.8")
    unasked = report("audit", "grouped.csv", *gate)
    assert "--group 'patient_id'" in findings(unasked)["rows-not-independent"]["message"]
    assert unasked["outcome"] == "undecided"
    grouped = report("audit", "grouped.csv", "--group", "patient_id", *gate)
    assert grouped["outcome"] == "failed"
    assert (grouped["groups"]["column"], grouped["groups"]["count"]) == ("patient_id", 40)
    assert 40 < grouped["groups"]["effective_rows"] < 200


def test_training_on_visits_is_leakage_until_patients_are_kept_whole(report):
    train = ("audit", "--train", "visits.csv", "--target", "outcome", "--epochs", 200, "--jobs", 1)
    leaky = report(*train, "--drop", "patient_id", "--runs", 1, "--require", "lower(accuracy)>0.6")
    assert leaky["measures"]["accuracy"]["value"] > 0.75
    assert "rows-not-independent" in findings(leaky)
    assert leaky["outcome"] == "undecided"
    honest = report(*train, "--group", "patient_id", "--runs", 4)
    assert 0.3 < honest["measures"]["accuracy"]["value"] < 0.65
    assert "no-better-than-baseline" in findings(honest)
    assert not {"labels-renumbered", "rows-not-independent"} & findings(honest).keys()


def test_repeated_cross_validation_has_no_winner(report):
    files = ("compare", "repeated_cv_a.csv", "repeated_cv_b.csv")
    unasked = report(*files)
    assert unasked["winner"] is None
    assert "rows-not-independent" in findings(unasked)
    (pair,) = report(*files, *FOLDS, "--id", "patient")["pairs"]
    assert (pair["winner"], pair["test"]["name"]) == (None, "corrected resampled t-test")
    assert round(pair["test"]["p_value"], 2) == 0.21


def test_a_mean_over_folds_is_an_honest_claim(report):
    audit = ("audit", "folds.csv", "--claim", "f1_macro=0.5899")
    assert "mean over the folds" in report(*audit)["claims"][0]["message"]
    found = report(*audit, *FOLDS, "--id", "id")
    assert (found["outcome"], found["folds"]["count"]) == ("passed", 25)
    summary = found["folds"]["summary"]["fscore_macro"]
    assert (round(summary["mean"], 4), round(summary["sd"], 2)) == (0.5899, 0.05)


def test_the_site_that_misses_every_positive_is_the_weak_one(report):
    found = report("audit", "sites.csv", "--by", "site", "--require", "worst(recall[1],site)>=0.5")
    weak = findings(found)["weak-slice"]
    assert (weak["column"], weak["value"], weak["measure"]) == ("site", "B", "recall[1]")
    assert (found["outcome"], found["gates"][0]["value"]) == ("failed", 0)


def test_a_rare_class_is_ranked_well_and_needs_another_threshold(report):
    deployed = ("--at", "recall>=0.9", "--cost", "fn=50,fp=1", "--prevalence", "0.003")
    found = report("audit", "rare.csv", "--scores", "proba", *deployed)
    assert "threshold-at-fault" in findings(found)
    cost = found["measures"]["expected_cost"]["value"]
    assert cost == pytest.approx((50 * 91 + 1) / 6057)
    points = {point["rule"]: point for point in found["operating_points"]}
    assert points["recall>=0.9"]["threshold"] < 0.5
    assert points["recall>=0.9"]["measures"]["recall"]["value"] >= 0.9
    assert points["cheapest"]["measures"]["expected_cost"]["value"] < cost
    assert found["at_prevalence"]["measures"]["accuracy"]["value"] == pytest.approx(
        0.997 * 5965 / 5966
    )


def test_answers_that_are_no_class_are_named_with_the_option_that_settles_them(report):
    message = findings(report("audit", "llm_answers.csv"))["answers-outside-classes"]["message"]
    assert message.startswith("7 of 300 answers")
    assert "--labels negative,neutral,positive" in message
    settled = report("audit", "llm_answers.csv", "--labels", "negative,neutral,positive")
    assert round(settled["measures"]["fscore_macro"]["value"], 2) == 0.93


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("leaked_column.csv", "one-column-gives-the-class", "'treatment'"),
        ("conflicting_rows.csv", "conflicting-rows", "another class"),
    ],
)
def test_training_finds_what_is_wrong_with_the_table(report, name, code, words):
    found = report("audit", "--train", name, "--target", "y", "--runs", 1, "--epochs", 5)
    assert words in findings(found)[code]["message"]
    assert len({"one-column-gives-the-class", "conflicting-rows"} & findings(found).keys()) == 1
