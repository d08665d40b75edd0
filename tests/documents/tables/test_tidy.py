import pytest

from tests.support.documents import claims_in, figures_in


def read(text):
    return figures_in(text, ".csv")


@pytest.mark.parametrize(
    "text",
    [
        "Model,Acc,F1\nA,0.90,0.80\n,(+/- 0.01),(+/- 0.02)",
        "Model,Acc,F1\nA,0.90,0.80\nSD,0.01,0.02",
        "Model,Acc,SD,F1,F1 std\nA,0.90,0.01,0.80,0.02",
        "Model,Acc,,F1,\nA,0.90,± 0.01,0.80,± 0.02",
    ],
)
def test_a_deviation_in_its_own_row_or_column(text):
    assert read(text) == [("A", "accuracy = 0.90 ± 0.01; f1 = 0.80 ± 0.02")]


@pytest.mark.parametrize(
    "text",
    [
        "Model,F1 Score,95% Confidence Interval\nA,0.41,0.40 - 0.42",
        "Model,F1 (95% CI)\nA,0.41\n,(0.40–0.42)",
        "Metric,A,95% CI\nF1,0.41,0.40 to 0.42",
    ],
)
def test_an_interval_in_its_own_row_or_column(text):
    assert read(text) == [("A", "f1 = 0.41 [0.40, 0.42]")]


def test_another_measure_is_no_spread():
    text = "Model,Recall,F1 (mean ± SD)\nA,0.90,0.80"
    assert read(text) == [("A", "recall = 0.90; f1 = 0.80")]


@pytest.mark.parametrize(
    "text",
    [
        "Model,Acc,F1\n,Training set,\nA,0.99,0.98\n,Test set,\nA,0.90,0.80",
        "Model,Acc,F1\n,Training,set\nA,0.99,0.98\n,Test,set\nA,0.90,0.80",
        "Training set,,\nModel,Acc,F1\nA,0.99,0.98\nTest set,,\nModel,Acc,F1\nA,0.90,0.80",
        "Model,Acc (train / test),F1 (train / test)\nA,0.99 / 0.90,0.98 / 0.80",
    ],
)
def test_the_options_sizes_go_to_the_test_section_alone(text):
    claims = claims_in(text, ".csv", support=[15, 15])
    assert [(len(x.figures), x.test_set.total) for x in claims] == [(2, None), (2, 30)]


def test_a_headings_second_line_is_no_section():
    text = ",Accuracy,Macro\nModel,,F1\nA,0.90,0.80"
    assert read(text) == [("A", "accuracy = 0.90; f1_macro = 0.80")]


def test_a_wrapped_name_keeps_its_citation():
    text = "Study,Acc\nAsh and,0.92\nElm [12],\nOurs,0.90"
    assert [name for name, _ in read(text)] == ["Ash and Elm [12]", "Ours"]


def test_a_splits_title_beside_a_name_that_spans_rows():
    text = """<table><tr><td>Model<td>Acc<td>F1<tr><td rowspan=2>A<td>0.9<td>0.8
    <tr><td colspan=2>Training set<tr><td>A<td>1.0<td>1.0</table>"""
    assert [name for name, _ in figures_in(text, ".html")] == ["A", "Training set, A"]


def test_a_name_centred_on_its_rows_or_wrapped_over_them_is_the_name_of_each():
    rows = ["Oak,a", "(pruned,b", "twice),c", ",a", "Fir,b", ",c"]
    text = "Model,Data,F1\n" + "\n".join(f"{row},0.8{at}" for at, row in enumerate(rows))
    names = [f"{model}, {data}" for model in ("Oak (pruned twice)", "Fir") for data in "abc"]
    assert [name for name, _ in read(text)] == names


def test_two_names_in_one_group_of_rows_stay_apart():
    text = "Study,Model,F1\nOurs,SVM,0.81\nSmith,CNN,0.72\nLee,SVM,0.93\n,CNN,0.64"
    assert [name for name, _ in read(text)] == ["Ours, SVM", "Smith, CNN", "Lee, SVM", "Lee, CNN"]
