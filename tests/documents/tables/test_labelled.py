from pathlib import Path

import pytest

from mlpaudit.documents.tables.labelled import labelled_figures
from tests.support.documents import claims_in, figures_in, unread_in


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("AD vs. HC: 95.39% AD/MCI: 86%", {"AD vs. HC": "95.39%", "AD/MCI": "86%"}),
        ("Acc = 0.91 ± 0.02, F1 = .88", {"Acc": "0.91 ± 0.02", "F1": ".88"}),
        ("93% for multiclass and 97% for binary", {"multiclass": "93%", "binary": "97%"}),
        ("95.2% (SVM), 93% (RF)", {"SVM": "95.2%", "RF": "93%"}),
        ("LR-62.3%, MCC -0.12", {"LR": "62.3%", "MCC": "-0.12"}),
        ("Men (99.01) Women (98.5)", {"Men": "99.01", "Women": "98.5"}),
        ("95.00% in terms of F1 score", {"F1 score": "95.00%"}),
    ],
)
def test_each_figure_has_its_label(text, figures):
    assert labelled_figures(text) == figures


@pytest.mark.parametrize(
    "text",
    [
        "0.91",
        "0.91 0.88",
        "about 90%",
        "see Section 4.2",
        "up to 95.5%",
        "AlexNet 80-90%",
        "accuracy > 0.9",
        "improved by 3.1%",
        "SVM had 95% on faces",
        "recall 0.9, recall 0.8",
        "95% CI 0.81",
    ],
)
def test_a_bound_a_range_or_a_figure_of_unclear_name_is_left(text):
    assert labelled_figures(text) == {}


def test_under_a_measure_each_label_is_a_claim():
    text = "Study,Accuracy\nOak,cats: 90% dogs: 80%\nFir,70%"
    assert figures_in(text, ".csv") == [
        ("Oak, cats", "accuracy = 90%"),
        ("Oak, dogs", "accuracy = 80%"),
        ("Fir", "accuracy = 70%"),
    ]


@pytest.mark.parametrize("heading", ["Results", "Accuracy"])
def test_measures_named_in_a_cell_are_one_claim_with_a_doubt(heading):
    text = f"Study,{heading}\nOak,Recall: 90%; F1: 80%"
    assert figures_in(text, ".csv") == [("Oak", "recall = 90%; f1 = 80%")]
    assert "picked out" in claims_in(text, ".csv")[0].doubt


def test_a_setting_is_no_score():
    text = "Model,Settings,F1\nOak,dropout 0.5,0.80"
    assert [figures for _, figures in figures_in(text, ".csv")] == ["f1 = 0.80"]


def test_a_score_in_a_sentence_is_listed():
    text = "Study,Findings\nOak,The method had an accuracy of 91.5% on faces"
    assert unread_in(text, ".csv") == [
        ("Findings: The method had an accuracy of 91.5% on faces", "line 2")
    ]


def test_two_scores_under_one_measure_are_two_claims_with_a_doubt():
    text = "Model,Acc,F1\nOak,92.0 / 84.6,91.0 / 80.5"
    assert figures_in(text, ".csv") == [
        ("Oak, first figure", "accuracy = 92.0; f1 = 91.0"),
        ("Oak, second figure", "accuracy = 84.6; f1 = 80.5"),
    ]
    assert all(claim.doubt for claim in claims_in(text, ".csv"))


@pytest.mark.parametrize("cell", ["45/50", "0.92/0.01"])
def test_counts_and_spreads_are_no_second_score(cell):
    assert unread_in(f"Model,Acc\nOak,{cell}", ".csv") == [(f"Acc: {cell}", "line 2")]


def test_the_page_has_the_table_of_a_pair(run):
    Path("scores.csv").write_text("Model,Acc\nOak,92.0 / 84.6")
    (table,) = run("check", "scores.csv", "--json", "-").json["tables"]
    assert (table["rows"][1][1]["text"], table["claims"]) == ("92.0 / 84.6", [0, 1])
