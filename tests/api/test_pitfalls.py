"""Small inputs on which metric code often goes wrong, through both the API and the command."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from mlpaudit import Confusion, InputError, audit

# Truth and predictions are a digit a row, and _ is an empty cell. A value of - is undefined.
LABELS = [
    ("000000 000000", {"labels": "01"}, "accuracy=1 precision[1]=- recall[1]=- fscore[1]=-"),
    ("110000 001110", {"undefined": "one"}, "precision[1]=0 recall[1]=0 fscore[1]=0"),
    # Precisions are 4/7, 1 and 0/0.
    ("00001122 00001000", {}, "precision[2]=- precision_macro=-"),
    ("00001122 00001000", {"undefined": "skip"}, "precision_macro=11/14"),
    ("00001122 00001000", {"undefined": "zero"}, "precision_macro=11/21"),
    # F is 4/5, 4/5, 1 and twice 0/0.
    ("000112 001112", {"labels": "01234"}, "fscore_macro=-"),
    ("000112 001112", {"labels": "01234", "undefined": "skip"}, "fscore_macro=13/15"),
    ("000112 001112", {"labels": "01234", "undefined": "zero"}, "fscore_macro=13/25"),
    ("000001 011111", {}, "fscore_macro=1/3 fscore_of_macro=3/5"),
    ("111100 100000", {}, "gmean_macro=1/2"),
    ("0000000112 0000000100", {}, "accuracy=4/5 recall_macro=1/2"),
    ("11000000 10110000", {"positive": "1"}, "precision=1/3 precision_macro=17/30"),
    ("1111000010 1111000001", {}, "recall[1]=4/5 accuracy=4/5"),
    ("11001100 10001111", {}, "precision[1]=3/5"),
    ("111110000 110001000", {}, "precision[1]=2/3 recall[1]=2/5 specificity[1]=3/4 fscore[1]=1/2"),
    ("11100000 10000001", {"positive": "1"}, "recall=1/3 specificity=4/5"),
    ("1111111 1111111", {"labels": "01"}, "accuracy=1 mcc=- kappa=-"),
    ("00222 00220", {"labels": "012"}, "recall[1]=- recall[2]=2/3"),
    ("0011122 0111022", {"labels": "12", "ignore": "0"}, "recall_macro=5/6 accuracy=4/5"),
    ("010101 0100__", {"missing": "wrong"}, "accuracy=1/2"),
    ("010101 0100__", {"missing": "drop"}, "accuracy=3/4"),
]


@pytest.fixture
def both(run):
    """The JSON of the same rows, as columns in Python and as a file on the command line."""

    def both(y_true, y_pred, **options):
        rows = "".join(f"{true},{pred}\n" for true, pred in zip(y_true, y_pred, strict=True))
        Path("rows.csv").write_text(f"true,pred\n{rows}")
        flags = [f"--{k}={','.join(v) if k == 'labels' else v}" for k, v in options.items()]
        ran = run("audit", "rows.csv", *flags, "--no-html", "--json", "-")
        labels = list(options.pop("labels", ""))
        return ran.json, json.loads(audit(y_true, y_pred, labels=labels, **options).to_json())

    return both


def assert_values(documents, expected):
    for document in documents:
        by_label = {row["label"]: row["measures"] for row in document["classes"]}
        for name, value in (pair.split("=") for pair in expected.split()):
            measure, _, label = name.rstrip("]").partition("[")
            found = (by_label[label] if label else document["measures"])[measure]["value"]
            assert found == (None if value == "-" else pytest.approx(float(Fraction(value)))), name


@pytest.mark.parametrize(("rows", "options", "expected"), LABELS)
def test_labels(both, rows, options, expected):
    y_true, y_pred = ([digit.strip("_") for digit in column] for column in rows.split())
    assert_values(both(y_true, y_pred, **options), expected)


@pytest.mark.parametrize(
    ("y_true", "y_pred", "expected"),
    [
        (np.uint8([2, 13, 15, 19]), np.uint8([2, 13, 15, 19]), "accuracy=1"),
        ([0, 1, 1, 2, 2], [0.0, 1.0, 2.0, 2.0, 2.0], "accuracy=4/5"),
        (["07", "7", "07", "12"], ["7", "07", "07", "12"], "accuracy=1/2"),
    ],
)
def test_types_of_label(both, y_true, y_pred, expected):
    assert_values(both(y_true, y_pred), expected)


def test_fifty_thousand_classes_need_no_square_matrix():
    y_true = np.arange(50_000)
    measures = audit(y_true, y_true + (y_true % 4 == 0)).measures
    assert (measures["accuracy"].value, measures["recall_macro"].value) == (0.75, 0.75)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([[60_000, 10_000], [10_000, 60_000]], "mcc=5/7 kappa=5/7"),
        ([[20_000_000, 1_000_000], [1_000_000, 3_000_000]], "accuracy=23/25"),
    ],
)
def test_large_counts_do_not_overflow(run, cells, expected):
    Path("matrix.csv").write_text(",a,b\na,{},{}\nb,{},{}\n".format(*cells[0], *cells[1]))
    ran = run("audit", "--matrix", "matrix.csv", "--no-html", "--json", "-")
    result = audit(Confusion.from_matrix(np.int32(cells)))
    assert_values([ran.json, json.loads(result.to_json())], expected)


def test_a_column_of_truth_is_not_broadcast():
    assert audit(np.array([[0], [0], [0], [1]]), [0, 0, 0, 1]).measures["accuracy"].value == 1


def test_rows_repeated_as_padding_count_once(run):
    Path("rows.csv").write_text("id,true,pred\n1,0,0\n2,1,1\n3,0,0\n4,1,0\n5,0,1\n1,0,0\n2,1,1\n")
    document = run("audit", "rows.csv", "--id", "id", "--no-html", "--json", "-").json
    assert_values([document], "accuracy=3/5")
    messages = {finding["code"]: finding["message"] for finding in document["findings"]}
    assert messages["duplicate-ids"].startswith("An earlier id comes again in 2 rows")


def test_a_missing_prediction_is_refused_until_a_rule_is_chosen(run):
    Path("rows.csv").write_text("true,pred\na,a\nb,\n")
    assert "--missing" in run("audit", "rows.csv").err
    with pytest.raises(InputError, match="missing"):
        audit(["a", "b"], ["a", None])


def test_multilabel_rows_are_not_flattened(both):
    documents = both(["a", "b|c", "a|b"], ["a", "b", "a|b|c"], multilabel="|")
    assert_values(documents, "subset_accuracy=1/3 average_accuracy=7/9")
