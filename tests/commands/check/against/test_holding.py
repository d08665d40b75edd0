import pytest

from tests.support.predictions import (
    FAIR,
    GOOD,
    POOR,
    checked,
    pairs,
    table,
    verdicts,
    write_models,
    write_rows,
    wrong_cells,
)


def test_a_column_has_one_reading_for_all_its_rows():
    """0.785 is POOR's recall of class 0, 471/600, where the other rows give class 1's."""
    write_models(svm=GOOD, knn=FAIR, tree=POOR)
    result = checked(table("SVM | 0.870", "KNN | 0.758", "Tree | 0.785", columns="Recall"))
    assert wrong_cells(result) == [("Tree", "0.785", "0.615")]


def test_a_rounded_figure_settles_the_reading_before_a_truncated_one():
    """0.791 is class 1's precision. 0.8120 is the macro recall, 0.81208, cut short."""
    write_models(knn=FAIR)
    text = table("KNN | 0.791 | 0.8120", columns="Precision | Recall")
    assert wrong_cells(checked(text)) == [("KNN", "0.8120", "0.7575")]


def test_columns_may_differ_in_their_reading():
    """Macro recall is (0.94 + 0.87) / 2 and (0.8667 + 0.7575) / 2, beside class 1's precision."""
    write_models(svm=GOOD, knn=FAIR)
    text = table("SVM | 0.906 | 0.905", "KNN | 0.791 | 0.812", columns="Precision | Recall")
    assert checked(text).verdict == "reproduced"


def test_a_wrong_figure_gets_audits_explanation_and_its_line():
    write_rows("results/svm.csv", pairs(GOOD))
    text = "# Results\n\n" + table("SVM | 0.8700 | 0.9062", columns="Precision | Recall")
    (claim,) = checked(text, positive=1).claims
    precision = claim.figures[0]
    assert (precision.holds, precision.value) == (False, 348 / 384)
    assert (precision.file, precision.line) == ("README.md", 5)
    assert "swapped" in precision.message


def test_a_table_by_class_is_held_to_numbered_classes_only_in_an_order_that_fits():
    write_models(svm=GOOD)
    head = "| Class | Precision | Recall | F1 |\n|-|-|-|-|\n"
    ham, spam = "| ham | 0.916 | 0.940 | 0.928 |\n", "| spam | 0.906 | 0.870 | 0.888 |\n"
    assert checked(head + ham + spam).verdict == "reproduced"
    assert wrong_cells(checked(head + ham + spam.replace("0.870", "0.890")))[0][2] == "0.870"
    assert checked(head + spam + ham).verdict == "undecided"
    assert checked(head + spam + ham, names=["ham", "spam"]).verdict == "reproduced"


def test_scores_are_found_where_a_figure_needs_them():
    """Of the 2 × 2 pairs of a positive and a negative row, 3 are in order: an AUC of 0.75."""
    rows = [(0, 0, 0.1), (0, 1, 0.6), (1, 0, 0.4), (1, 1, 0.9)] * 5
    write_rows("results/svm.csv", rows, "true,pred,prob")
    write_models(knn=GOOD)
    text = table("SVM | 0.500 | 0.800", "KNN | 0.912 | 0.950", columns="Accuracy | ROC AUC")
    result = checked(text)
    assert wrong_cells(result) == [("SVM", "0.800", "0.750")]
    assert [figure.holds for figure in result.claims[1].figures] == [True, None]
    assert checked(table("SVM | 0.750", columns="ROC AUC")).verdict == "reproduced"


def test_a_tolerance_is_slack_beyond_the_digits():
    write_models(svm=GOOD)
    text = table("SVM | 0.915", columns="Accuracy")
    assert [checked(text, tolerance=x).verdict for x in (0.001, 0.003)] == [
        "mismatch",
        "reproduced",
    ]


def test_a_matrix_that_may_be_turned_does_not_refute():
    write_models(svm=GOOD)
    text = table("SVM | 0.9120 | 0.8700 | 0.9062")
    assert checked(text, positive=1).outcome == "undecided"
    assert checked(text, positive=1, rows_are="true").verdict == "mismatch"
    assert checked(text, positive=1, rows_are="predicted").verdict == "reproduced"


def in_folders():
    for seed, matrix in enumerate([GOOD, FAIR, POOR], 1):
        write_rows(f"results/svm/fold_{seed}/preds.csv", pairs(matrix))


def in_a_column():
    rows = [(n, *row) for n, x in enumerate([GOOD, FAIR, POOR], 1) for row in pairs(x)]
    write_rows("results/svm.csv", rows, "fold,true,pred")


@pytest.mark.parametrize("layout", [in_folders, in_a_column])
def test_a_mean_is_held_to_all_its_runs(layout):
    """The accuracies 0.912, 0.823 and 0.717 have the mean 0.8173 and the deviation 0.0976."""
    layout()

    def held(cell, caption=""):
        return checked(caption + table(f"SVM | {cell}", columns="Accuracy"))

    assert held("81.7 ± 9.8").verdict == "reproduced"
    assert wrong_cells(held("84.7 ± 9.8")) == [("SVM", "84.7 ± 9.8", "81.7 ± 9.8")]
    assert wrong_cells(held("81.7 ± 1.2")) == [("SVM", "81.7 ± 1.2", "81.7 ± 9.8")]
    assert held("84.7 ± 9.8", "## Means over 5 folds\n\n").verdict == "undecided"
    rows = "Fold 1: good", "Fold 2 | 0.853 | 0.791 | 0.758", "Fold 3: poor"
    assert wrong_cells(checked(table(*rows))) == [("Fold 2", "0.853", "0.823")]


def test_folds_that_are_numbered_from_another_start_are_not_refuted():
    in_folders()
    result = checked(table("Fold 0: good", "Fold 1: fair", "Fold 2: poor"))
    assert [claim.verdict for claim in result.claims] == ["reproduced"] * 3


def test_numbered_files_may_confirm_a_mean():
    write_models(svm_0=GOOD, svm_1=FAIR, svm_2=POOR)
    texts = (table(f"SVM | {mean} ± 9.8", columns="Accuracy") for mean in ("81.7", "84.7"))
    assert [checked(text).verdict for text in texts] == ["reproduced", "undecided"]


def test_one_run_never_refutes_a_mean():
    write_models(svm=GOOD)
    (claim,) = checked(
        table("SVM | 0.85 ± 0.01", columns="Accuracy"), "SVM=results/svm.json"
    ).claims
    assert claim.verdict == "possible"
    assert "one run cannot refute" in claim.reason


def test_a_row_without_predictions_is_checked_on_its_tables_test_set():
    """Recall 0.900 and precision 0.900 on 400 of 1,000 rows leave 80 wrong: an accuracy of 0.92."""
    write_models(svm=GOOD)
    odd = "| 0.960 | 0.900 | 0.900"
    found = verdicts(checked(table("SVM: good", f"KNN {odd}", f"Li et al. (2021) {odd}")))
    assert list(found.values())[1:] == ["impossible", "possible"]
    assert verdicts(checked(table("SVM: stale", f"KNN {odd}")))["KNN"] == "undecided"
    elsewhere = table("SVM: good") + "\n## Another\n\n" + table(f"KNN {odd}")
    assert verdicts(checked(elsewhere))["KNN"] == "possible"


def test_training_figures_do_not_get_the_sizes_of_the_test():
    write_models(svm=GOOD)
    train, test = '{"accuracy": 0.93333, "recall": 0.9}', '{"accuracy": 0.912, "recall": 0.87}'
    result = checked(f'{{"svm": {{"train": {train}, "test": {test}}}}}', name="a.json")
    assert [claim.verdict for claim in result.claims] == ["possible", "reproduced"]


def test_a_reading_that_no_figure_shows_is_one_that_the_sizes_allow_and_is_called_a_guess():
    """0.87 is no recall of 20 rows, though class 1's 0.85 is nearer to it than class 0's 0.95."""
    write_rows("results/svm.csv", pairs([[95, 5], [3, 17]]))
    (claim,) = checked(table("SVM | 0.870", columns="Recall")).claims
    assert claim.figures[0].value != 0.85
    assert "No figure shows which class or average is meant" in claim.reason
    assert claim.evidence.column == "y_pred"


@pytest.mark.parametrize(("count", "wrong"), [(348, []), (564, [("SVM", "564", "348")])])
def test_a_count_is_held_to_that_of_the_positive_class(count, wrong):
    write_models(svm=GOOD)
    result = checked(table(f"SVM | 0.912 | {count}", columns="Accuracy | TP"), positive=1)
    assert wrong_cells(result) == wrong
    assert result.claims[0].test_set == "1,000 rows"
    assert "No figure shows" not in result.claims[0].reason
