from xml.etree import ElementTree

import pytest

import mlpaudit
from mlpaudit.commands.check.coverage import is_refuted
from mlpaudit.commands.check.search.budget import Deadline
from tests.commands.check.oracle import claim

ONE_FIGURE = "| Model | Accuracy |\n|---|---|\n| Alder | 0.90 |\n| Birch | 0.85 |\n"
# 162 of 180 and 292 of 320 are 454 of 500.
THREE_RATES = "| Model | Accuracy | Sens. | Spec. | AUC |\n|---|---|---|---|---|\n"
THREE_RATES += "| Alder | 90.8 | 90.0 | 91.3 | 95.1 |\n"


@pytest.fixture
def checked(tmp_path):
    def check(text, **options):
        (path := tmp_path / "results.md").write_text(text)
        return mlpaudit.check(path, **options)

    return check


def said_to_be_tested(result):
    return [figure.name for claim in result.claims for figure in claim.figures if figure.tested]


def test_a_document_in_which_nothing_could_fail_is_undecided(checked, tmp_path):
    result = checked(ONE_FIGURE)
    assert [claim.verdict for claim in result.claims] == ["possible", "possible"]
    assert result.outcome == "undecided"
    assert result.judgement.headline == (
        "Read 1 of 1 table, and tested 0 of 2 figures. Nothing could have failed."
    )
    result.save_html(tmp_path / "page.html")
    assert "badge passed" not in (tmp_path / "page.html").read_text("utf-8")


def test_junit_says_that_nothing_was_tested(run, tmp_path):
    (path := tmp_path / "results.md").write_text(ONE_FIGURE)
    ran = run("check", path, "--junit", "-")
    assert (ran.code, ElementTree.fromstring(ran.out).get("skipped")) == (3, "1")


def test_typed_figures_pass_but_say_how_few_were_tested():
    result = mlpaudit.check(claims={"accuracy": "0.90"})
    assert (result.outcome, result.coverage.figures_tested) == ("passed", 0)
    assert "0 of 1 figure" in result.judgement.lead


def test_whole_rows_test_a_lone_figure_only_where_the_error_falls_between_them(checked):
    # Of 20 rows, 0.87 and 0.93 are no whole number. Of 100 rows, they are.
    assert checked(ONE_FIGURE, support=[10, 10]).coverage.figures_tested == 2
    assert checked(ONE_FIGURE, support=[50, 50]).coverage.figures_tested == 0


def test_a_pass_that_tested_under_half_of_the_figures_is_not_green(checked):
    # Of 20 rows, only accuracy can be tested.
    text = "| Model | Accuracy | AUC | AUPRC |\n|---|---|---|---|\n| Alder | 0.90 | 0.95 | 0.93 |\n"
    result = checked(text, support=[10, 10])
    assert (result.outcome, result.judgement.tone) == ("passed", "note")


def test_a_row_s_own_counts_test_its_scores(checked):
    text = "| Model | TP | FP | FN | TN | Recall | Accuracy |\n" + "|---" * 7 + "|\n"
    result = checked(text + "| Alder | 80 | 10 | 20 | 90 | 0.80 | 0.85 |\n")
    assert (result.coverage.figures, result.coverage.figures_tested) == (2, 2)


def test_a_conflict_does_not_make_the_figures_beside_it_tested(checked):
    text = (
        "| Model | Accuracy | Error rate | Kappa |\n|---|---|---|---|\n| A | 0.90 | 0.20 | 0.5 |\n"
    )
    assert said_to_be_tested(checked(text)) == ["accuracy", "error_rate"]


def test_all_is_said_only_of_all(checked):
    result = checked(THREE_RATES, support=[320, 180])
    assert (result.outcome, said_to_be_tested(result)) == ("passed", ["accuracy", "sens", "spec"])
    assert (result.coverage.figures, result.coverage.figures_tested) == (4, 3)
    assert "all these figures" not in str(result)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("90.8", "87.8"), ("90.8", "93.8"), ("90.0", "87.0"), ("90.0", "93.0"), ("91.3", "94.3")],
)
def test_an_error_in_a_tested_figure_is_reported(checked, right, wrong):
    assert checked(THREE_RATES.replace(right, wrong), support=[320, 180]).outcome == "failed"


def test_a_reading_that_would_explain_an_error_leaves_the_figure_untested():
    # A lower F is a macro average's, so only named figures are tied in both directions.
    bare = {"precision": "0.800", "recall": "0.600", "f1": "0.686"}
    assert said_to_be_tested(mlpaudit.check(claims=bare)) == []
    named = {f"{name}[1]": text for name, text in bare.items()}
    assert said_to_be_tested(mlpaudit.check(claims=named)) == list(named)


def test_a_large_test_set_ties_the_figures_without_whole_rows():
    # 32,400 of 36,000 and 58,400 of 64,000. Any 3 digits are some whole number of these rows.
    figures = {"recall[1]": "0.900", "specificity[1]": "0.913"}
    assert said_to_be_tested(mlpaudit.check(claims=figures, support=[64_000, 36_000])) == []
    figures["accuracy"] = "0.908"
    assert len(said_to_be_tested(mlpaudit.check(claims=figures, support=[64_000, 36_000]))) == 3


def test_a_warning_is_marked_asked_about_and_undecided(checked):
    result = checked(THREE_RATES + "| Birch | 94.0 | 85.0 | 89.7 | 93.0 |\n")
    (finding,) = (finding for finding in result.findings if finding.is_warning)
    assert (result.outcome, finding.claims) == ("undecided", (1,))
    assert "94.0" in [cell.text for cell in result.tables[0].rows[-1] if cell.questioned]
    assert f"{finding.message} {finding.question}" in result.review
    assert "cannot" not in result.review.replace(finding.message, "")
    assert finding.code in result.to_markdown()


def test_an_impossible_figure_is_argued_from_the_nearest_reading(checked):
    result = checked(
        "| Model | Acc. | Sens. |\n|-|-|-|\n| A | 96.00 | 85.72 |\n", support=[70, 230]
    )
    assert "85.714% (60 of 70)" in result.claims[0].reason
    assert "the figures do not quite agree" in result.review


@pytest.mark.parametrize(("rows", "is_tested"), [(5, True), (50, False)])
def test_a_mean_over_folds_is_tested_only_if_few_values_are_near_it(rows, is_tested):
    # The mean moves in steps of 1 / (2 × rows), and 0.77 and 0.83 are multiples only of 1/100.
    mean = claim({"accuracy": "0.80"}, support=[rows, rows], folds=5, folding="stratified")
    assert is_refuted(mean, mean.figures[0], Deadline(60)) == is_tested


def test_a_figure_is_not_tested_if_only_a_higher_one_would_be_refuted():
    high = claim({"accuracy": "0.99"}, support=[50, 50])
    assert not is_refuted(high, high.figures[0], Deadline(60))
