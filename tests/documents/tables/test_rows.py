from tests.support.documents import excerpts_of, figures_in


def drafts(text):
    return [draft for excerpt in excerpts_of(text, ".csv") for draft in excerpt.drafts]


def test_a_models_name_above_its_folds():
    text = """,Confusion matrix,Performance results (%)\nModel/fold,TP,ACC
    Oak,,\nFold-1,40,85.0\nFold-2,45,90.0\nTotal/average,85,87.5\nFir,,\nFold-1,41,86.0"""
    assert [(x.section, x.role, len(x.cells)) for x in drafts(text)] == [
        (("Oak",), "fold", 2),
        (("Oak",), "fold", 2),
        (("Oak",), "average", 2),
        (("Fir",), "fold", 2),
    ]


def test_models_that_come_again_under_another_title_may_be_of_other_data():
    found = drafts("Model,Acc\nIris,\nOak,0.9\nFir,0.8\nWine,\nOak,0.7\nFir,0.6")
    assert [x.claim.name for x in found] == ["Iris, Oak", "Iris, Fir", "Wine, Oak", "Wine, Fir"]
    assert all(x.may_be_other_rows for x in found)


def test_wordy_headings_over_several_lines():
    text = "Sorter,Recall after,Recall after\nused,running it,scaling\nOak,81.2,83.4"
    assert figures_in(text, ".csv") == [
        ("Oak, after running it", "recall = 81.2"),
        ("Oak, after scaling", "recall = 83.4"),
    ]


def test_words_after_a_measure_need_company():
    assert figures_in("Model,Recall Cat,Precision Cat\nA,0.9,0.8", ".csv") == [
        ("A, cat", "recall = 0.9; precision = 0.8")
    ]
    assert figures_in("Study,Sensitivity Analysis\nA,0.9", ".csv") == []


def test_numbered_classes_under_each_measure():
    text = ",Recall,Recall,F1,F1\n,1,2,1,2\nOak,0.93,0.82,0.88,0.86"
    assert figures_in(text, ".csv") == [
        ("Oak, 1", "recall = 0.93; f1 = 0.88"),
        ("Oak, 2", "recall = 0.82; f1 = 0.86"),
    ]


def test_short_forms_need_company_and_yield_to_full_names():
    assert [len(x.cells) for x in drafts("Model,Pr.,Re.,F1\nA,60.0,70.0,64.6")] == [3]
    assert [len(x.cells) for x in drafts("Model,Re,Acc\nA,60.0,70.0")] == [1]
    assert [len(x.cells) for x in drafts("Model,Sensitivity,SE,Specificity\nA,0.9,0.02,0.8")] == [2]


def test_a_split_holds_past_a_wrapped_name_and_in_any_column():
    text = "Model,Acc\nTraining set,\nLogistic,0.9\nregression,\nOak,0.8\nTest set,\nOak,0.7"
    assert [x.split for x in drafts(text)] == ["train", "train", "test"]
    text = "Acc,Model,F1\n,Training set,\n0.9,Oak,0.9\n,Test set,\n0.7,Oak,0.7"
    assert [x.split for x in drafts(text)] == ["train", "test"]


def test_a_first_row_that_cannot_be_read_is_listed_and_is_no_header():
    (excerpt,) = excerpts_of("Model,Acc\nOak,0.9 or 0.8\nFir,0.7", ".csv")
    assert [x.claim.name for x in excerpt.drafts] == ["Fir"]
    assert [x.text for x in excerpt.unread] == ["Acc: 0.9 or 0.8"]


def test_formulas_are_no_scores():
    text = "Metric,Formula\nAccuracy,(TP+TN)/N\nF1,2*P*R/(P+R)\nFPR,1 - Specificity"
    assert [x.status for x in excerpts_of(text, ".csv")] == ["no scores"]


def test_a_split_with_a_note_beside_it():
    text = "Model,Acc,Note\nTraining set,,seen\nOak,0.9,\nTest set,,new\nOak,0.7,"
    assert [x.split for x in drafts(text)] == ["train", "test"]


def test_a_first_row_without_figures_is_no_header():
    found = drafts("Study,Acc,F1\nAsh et al.,not given,–\nOurs,0.9,0.8")
    assert [(x.claim.name, len(x.cells)) for x in found] == [("Ours", 2)]


def test_a_setting_tells_apart_rows_whose_names_repeat():
    text = "LR,Fold,Acc\n0.1,Fold-1,0.91\n0.1,Fold-2,0.92\n0.01,Fold-1,0.93\n0.01,Fold-2,0.94"
    assert [x.section for x in drafts(text)] == [("LR 0.1",)] * 2 + [("LR 0.01",)] * 2


def test_a_row_may_be_named_second():
    assert [x.model for x in drafts("Run,Acc\nFirst,0.91\nSecond,0.92")] == ["First", "Second"]


def test_pairs_of_classes_are_tasks_and_not_classes():
    text = "Category,Accuracy,Recall\nOak vs fir,0.91,0.81\nOak vs elm,0.92,0.82"
    assert figures_in(text, ".csv") == [
        ("Oak vs fir", "accuracy = 0.91; recall = 0.81"),
        ("Oak vs elm", "accuracy = 0.92; recall = 0.82"),
    ]


def test_ticks_name_the_rows_of_an_ablation():
    text = "Model,Gate,Skip,F1\nOak,✓,,0.81\nOak,✓,✓,0.92"
    assert [name for name, _ in figures_in(text, ".csv")] == ["Oak, Gate", "Oak, Gate + Skip"]
