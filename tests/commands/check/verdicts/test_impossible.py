from fractions import Fraction

import pytest

from tests.commands.check.oracle import claim, decide

MEANS_OF_TEN = {"accuracy": "0.8599", "precision": "0.7543", "recall": "0.6617", "f1": "0.7029"}
CHEST = {"sensitivity": "0.9974", "specificity": "0.6239"}


def test_a_conflict_that_averaging_might_explain_says_so():
    result = decide(claim(MEANS_OF_TEN, classes=2, positive="1"))
    assert (result.verdict, result.escapes) == ("impossible", ("means",))
    assert "give --runs or --folds" in result.reason


def test_figures_of_unknown_method_need_a_conflict_that_survives_averaging():
    result = decide(claim(MEANS_OF_TEN, classes=2, positive="1", method_unknown=True))
    assert (result.verdict, result.cause, result.conflict) == ("undecided", "unknown-method", ())
    anyhow = decide(claim({"accuracy": "0.90", "error_rate": "0.20"}, method_unknown=True))
    assert (anyhow.verdict, anyhow.escapes) == ("impossible", ())


def test_the_reason_is_arithmetic_that_the_authors_can_redo():
    result = decide(claim(CHEST | {"accuracy": "0.9006"}, support=[234, 390], positive="1"))
    assert (
        "sensitivity = 0.9974 means 389 of 390, and specificity = 0.6239 means 146 of 234, so "
        "accuracy would be 0.85737 (535 of 624), not 0.9006."
    ) in result.reason


def test_the_miss_is_the_tolerance_at_which_the_nearest_matrix_fits():
    result = decide(claim({"accuracy": "0.875"}, support=[60, 40]))
    assert result.miss == 0.0045  # 0.88 is that far beyond 0.8755
    assert result.nearest[0][0] + result.nearest[1][1] in (87, 88)
    wider = claim({"accuracy": "0.875"}, support=[60, 40], tolerance=Fraction("0.0045"))
    assert decide(wider).verdict == "possible"


def test_a_slip_in_the_last_digit_is_not_worded_as_a_gross_error():
    result = decide(claim(CHEST | {"accuracy": "0.8575"}, support=[234, 390], positive="1"))
    assert (result.verdict, "last-digit" in result.escapes) == ("impossible", True)
    assert "within the last printed digit" in result.reason


def test_float_error_in_a_long_figure_is_no_accusation():
    result = decide(claim({"accuracy": "0.9105509587155964"}, support=[200, 236]))  # 397/436 + 5e-7
    assert (result.verdict, result.cause) == ("undecided", "rounding")
    assert result.miss == pytest.approx(5e-7, rel=0.05)


def test_swapped_columns_are_a_slip():
    scores = {"accuracy": "0.89", "precision[1]": "0.8750", "recall[1]": "0.8537"}
    result = decide(claim(scores, support=[60, 40]))
    assert "precision[1] and recall[1] were swapped" in result.other_readings


def test_bare_names_that_need_different_readings_are_a_slip():
    scores = {"accuracy": "0.8574", "sensitivity": "0.9974", "specificity": "0.8574"}
    result = decide(claim(scores, support=[234, 390]))
    assert result.verdict == "impossible"
    assert any("not all of one class or average" in clause for clause in result.other_readings)


def test_a_test_set_of_one_class_does_not_make_a_gross_error_a_slip():
    scores = {"balanced_accuracy": "0.99", "sensitivity": "0.60", "specificity": "0.60"}
    result = decide(claim(scores, classes=2))
    assert (result.verdict, result.escapes) == ("impossible", ())
    assert "between 0.297 and 0.803, not at 0.99" in result.reason  # (0.60 + 0 or 1) / 2


def test_a_conflict_with_a_whole_data_set_says_that_a_part_may_have_been_tested():
    result = decide(claim({"accuracy": "0.9778"}, support=[50, 50, 50], known_as="iris"))  # 44/45
    assert "all of iris, not a held-out part of it" in result.reason


def test_the_sizes_that_fit_name_their_common_factor():
    result = decide(claim({"accuracy": repr(111 / 114)}, support=[212, 357]))  # 37/38
    assert "They fit 532, 570 or 608 rows, among other multiples of 38." in result.reason


def test_the_working_of_a_long_figure_has_only_true_digits():
    scores = {"accuracy": repr(349 / 408), "f1[1]": "0.897393304347826"}
    # 516/575 = 0.89739130434782608…
    assert "would be 0.897391304347826 or" in decide(claim(scores, support=[129, 279])).reason


def test_figures_that_may_count_spans_get_no_other_excuse():
    doubt = "But they may count spans."
    result = decide(claim({"accuracy": "0.875"}, support=[50, 50], doubt=doubt))
    assert result.verdict == "undecided"
    assert result.reason.endswith(doubt)
    assert "--folds" not in result.reason


def test_a_figure_with_a_spread_is_settled_by_its_runs():
    result = decide(claim({"accuracy": "0.619 ± 0.010"}, support=[50, 33], method_unknown=True))
    assert result.cause == "unknown-method"  # 51/83 is 0.614, and 52/83 is 0.627
    assert "give the number of runs with --runs" in result.reason


def test_a_conflict_that_needs_rows_of_two_classes_says_so():
    scores = {"balanced_accuracy": "0.99", "recall[0]": "0.60", "recall[1]": "0.60"}
    reason = decide(claim(scores, classes=2)).reason
    assert reason.endswith("or folds too, if each has rows of two classes or more.")


def test_stratified_folds_are_assumed_beside_the_rest():
    # Three folds of 3 rows have a mean accuracy in ninths.
    result = decide(claim({"accuracy": "0.50"}, support=[3, 6], folds=3, folding="stratified"))
    assert result.assumption.startswith("Each row has one label")
    assert result.assumption.endswith("or all pooled. The folds are stratified.")
