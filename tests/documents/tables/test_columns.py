import pytest

from tests.support.documents import claims_in, figures_in

TABLE = "\n\n| Model | Params (M) | MNIST | SVHN |\n|-|-|-|-|\n| A | 1.5 | 99.1 | 91.2 |\n"


@pytest.mark.parametrize(
    ("caption", "name"),
    [
        ("Test accuracy (%) of each model", "accuracy"),
        ("Balanced accuracies for all models. The best is bold.", "balanced_accuracy"),
        ("Macro-F1 scores", "f1_macro"),
    ],
)
def test_the_caption_names_the_measure(caption, name):
    assert figures_in(f"Table 1: {caption}{TABLE}", ".md") == [
        ("A, MNIST", f"{name} = 99.1"),
        ("A, SVHN", f"{name} = 91.2"),
    ]


@pytest.mark.parametrize(
    "caption", ["Accuracy and F1", "Drop in accuracy", "Accuracy and time", "Accuracy by class"]
)
def test_a_caption_that_names_more_is_not_guessed_at(caption):
    assert figures_in(f"Table 1: {caption}{TABLE}", ".md") == []


def test_a_lone_measure_heads_the_columns_that_it_is_centred_on():
    text = ",,,Accuracy,\nModel,Depth,North,South,East\nA,3,0.91,0.82,0.76"
    assert [figures for _, figures in figures_in(text, ".csv")] == [
        f"accuracy = {figure}" for figure in ("0.91", "0.82", "0.76")
    ]


def test_a_whole_hundred_among_scores_is_a_score():
    text = "Table 1: Accuracy\n\n|Model|Cats|\n|-|-|\n|Oak|91.5|\n|Fir|100|\n|Elm|80.5|"
    figures = [figures for _, figures in figures_in(text, ".md")]
    assert figures == ["accuracy = 91.5", "accuracy = 100", "accuracy = 80.5"]


def test_a_varied_setting_names_the_rows():
    assert figures_in("Batch size,Accuracy\n16,0.91\n32,0.92", ".csv") == [
        ("Batch size 16", "accuracy = 0.91"),
        ("Batch size 32", "accuracy = 0.92"),
    ]


def test_a_name_over_most_of_a_run_of_measures_is_over_all_of_it():
    text = ",Old,Old,Old,,New,New\nModel,Acc,Sens,Spec,Acc,Sens,Spec\nOak,.1,.2,.4,.5,.7,.8"
    assert figures_in(text, ".csv") == [
        ("Oak, Old", "accuracy = .1; sens = .2; spec = .4"),
        ("Oak, New", "accuracy = .5; sens = .7; spec = .8"),
    ]


def test_parameters_above_a_measure_do_not_hide_it():
    text = ",Parameters,Parameters\nModel,Accuracy,F1\nOak,0.91,0.81"
    assert figures_in(text, ".csv") == [("Oak", "accuracy = 0.91; f1 = 0.81")]


def test_titles_between_rows_of_measures_name_their_claims():
    text = "Measure,Oak,Fir\nCats,,\nRecall,.9,.8\nF1,.7,.6\nDogs,,\nRecall,.5,.4\nF1,.3,.2"
    assert dict(figures_in(text, ".csv"))["Fir, Dogs"] == "recall = .4; f1 = .2"


def test_a_detection_rate_is_recall_with_a_doubt_unless_recall_is_beside_it():
    (alone,) = claims_in("Model,Detection rate\nOak,0.91", ".csv")
    assert (str(alone.figures[0]), "taken as recall" in alone.doubt) == ("recall = 0.91", True)
    beside = figures_in("Model,Recall,Detection rate\nOak,0.91,0.45", ".csv")
    assert beside == [("Oak", "recall = 0.91")]


def test_a_title_is_not_carried_over_measures_that_other_titles_lack():
    text = "Measure,Oak\nClass 1,\nRecall,.60\nMacro average,\nRecall,.77\nSpecificity,.93"
    assert not any("specificity_macro" in figures for _, figures in figures_in(text, ".csv"))
