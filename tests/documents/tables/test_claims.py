import pytest

from tests.support.documents import claims_in, figures_in, unread_in

TWO = [("A", "accuracy = 0.90; f1 = 0.80"), ("B", "accuracy = 0.70; f1 = 0.60")]


def read(text, **options):
    return figures_in(text, ".csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        "Model,Acc,F1,Loss,Params\nA,0.90,0.80,0.31,1.2M\nB,0.70,0.60,0.52,3M",
        ",A,B\nAcc,0.90,0.70\nLoss,0.31,0.52\nF1,0.80,0.60",
        "Our results,,\n,,\nModel,Test accuracy,F1\nA,0.90,0.80\n\nB,0.70,0.60",
        ",Values,\nModel,Acc,F1\nA,\uff10.90,0.80\nB,0.70,0.60\nTotal,,",
        "Model,Acc,F1\nA,0.90,0.80\nModel,Acc,F1\nB,0.70,0.60",
    ],
)
def test_layouts_of_the_same_results(text):
    assert (read(text), unread_in(text, ".csv")) == (TWO, [])


def test_one_measure_to_a_row_under_a_name_that_is_printed_once():
    text = (
        "Model,Metric,Value,Stderr\nA,acc,0.90,0.01\n,f1,0.80,0.02\nB,acc,0.70,0.01\n,f1,0.60,0.02"
    )
    assert read(text) == TWO


@pytest.mark.parametrize(
    "text",
    [
        ",A,,B,\nModel,Acc,F1,Acc,F1\nM,0.90,0.80,0.70,0.60",
        ",Acc,,F1,\nModel,A,B,A,B\nM,0.90,0.70,0.80,0.60",
    ],
)
def test_a_header_of_two_rows(text):
    assert read(text) == [(f"M, {name}", figures) for name, figures in TWO]


def test_splits_are_claims_apart():
    assert read("epoch,acc,val_acc,val_f1\n1,0.99,0.90,0.80") == [
        ("epoch 1, train", "accuracy = 0.99"),
        ("epoch 1, validation", "accuracy = 0.90; f1 = 0.80"),
    ]


def test_a_repeated_measure_is_never_put_in_one_claim_twice():
    assert [figures for _, figures in read("Model,Acc,F1,Acc\nM,0.9,0.8,0.7")] == [
        "accuracy = 0.9",
        "f1 = 0.8",
        "accuracy = 0.7",
    ]


def test_a_percent_sign_in_the_heading_covers_small_figures():
    (claim,) = claims_in("Model,Acc (%),FPR (%)\nA,98.5,0.4", ".csv")
    assert [float(stated.figure.value) for stated in claim.figures] == [0.985, 0.004]


def test_abbreviations_need_company():
    assert read("Model,Acc,SE,P\nA,0.90,0.02,0.04") == [("A", "accuracy = 0.90")]
    assert read("Model,P,R,F\nA,0.5,0.5,0.5") == [("A", "precision = 0.5; recall = 0.5; f = 0.5")]


def test_differences_spreads_and_unknown_names_are_listed_as_unread():
    text = "Model,Acc,BLEU\nA,0.90,0.31\nGain,0.20,\nB-A,-0.10,\nTotal,0.01,"
    assert read(text) == [("A", "accuracy = 0.90")]
    assert unread_in(text, ".csv") == [
        ("BLEU: 0.31", "line 2"),
        ("Acc: 0.20, -0.10, 0.01", "line 3"),
    ]


def test_a_table_with_no_measure_in_its_headings_is_listed():
    text = "Model,MNIST,CIFAR\nA,0.99,0.91\nB,0.98,0.88"
    assert unread_in(text, ".csv") == [("0.99, 0.91, 0.98, 0.88", "line 2")]


def test_columns_of_the_users_classes():
    text = "Model,Acc,Cat recall\nA,0.90,0.80"
    assert read(text, labels=["cat", "dog"]) == [("A", "accuracy = 0.90; recall[cat] = 0.80")]


def test_a_rough_figure_is_not_taken_for_a_header():
    assert figures_in("Model,Accuracy\nA,~0.91\nB,0.89", ".csv") == [("B", "accuracy = 0.89")]


@pytest.mark.parametrize(
    "text", ["Model,Accuracy,LR\nLR,0.91,0.01", "Metric,LR\nAccuracy,0.91", "LR accuracy\n0.91"]
)
def test_lr_may_be_logistic_regression(text):
    assert [figures for _, figures in figures_in(text, ".csv")] == ["accuracy = 0.91"]


def test_a_column_that_is_printed_twice_counts_once():
    text = "Model,Acc,F1,Accuracy\nA,0.90,0.80,0.90\nB,0.70,0.60,0.70\nC,0.50,0.40,0.50"
    assert read(text) == [*TWO, ("C", "accuracy = 0.50; f1 = 0.40")]


def test_figures_that_a_caption_calls_means_are_not_held_to_one_run():
    table = "\n\n|Model|Accuracy|\n|-|-|\n|Oak|91.3|"
    for caption, is_a_mean in {"averaged over 5 runs": True, "on tweets": False}.items():
        (claim,) = claims_in(f"Table 1: Results, {caption}.{table}", ".md", rows=100)
        assert claim.method_unknown == is_a_mean
