from pathlib import Path

import pytest

from mlpaudit import Confusion, InputError, audit, compare

TWO = Confusion.from_matrix([[90, 10], [4, 96]])
THREE = Confusion.from_matrix([[5, 1, 0], [0, 5, 2], [3, 0, 4]], ["a", "b", "c"])


@pytest.mark.parametrize(
    ("confusion", "options", "expected"),
    [
        (TWO, {"cost": "fn=50,fp=1"}, (4 * 50 + 10) / 200),
        (TWO, {"cost": " FP = 1; FN = 50 ", "positive": 0}, (10 * 50 + 4) / 200),
        (TWO, {"cost": {"fn": 50, "fp": 2, "tp": 0.5}}, (4 * 50 + 10 * 2 + 96 / 2) / 200),
        (THREE, {"cost": "fn=10,fp=1", "positive": "c"}, (3 * 10 + 2) / 20),
    ],
)
def test_costs_of_misses_and_false_alarms(confusion, options, expected):
    cost = audit(confusion, **options).measures["expected_cost"]
    assert cost.value == pytest.approx(expected)
    assert cost.interval[0] < expected < cost.interval[1]
    assert "expected_cost" not in audit(confusion).measures


@pytest.mark.parametrize(
    "matrix",
    [
        ",a,b,c\na,0,1,2\nb,3,0,4\nc,5,6,0\n",
        "true;c;b;a\nc;0;6;5\na;2;1;0\nb;4;0;3\n",
        "predicted\\true,a,b,c\na,0,3,5\nb,1,0,6\nc,2,4,0\n",
    ],
)
def test_a_matrix_is_matched_by_name(matrix, tmp_path):
    (path := tmp_path / "costs.csv").write_text(matrix)
    assert audit(THREE, cost=path).measures["expected_cost"].value == (1 + 2 * 4 + 3 * 5) / 20


def test_an_answer_without_a_cost_is_as_dear_as_any_and_a_class_without_one_is_refused(tmp_path):
    (path := tmp_path / "costs.csv").write_text(",a,b\na,0,7\nb,2,0\n")
    result = audit(["a", "a", "b", "b"], ["a", "Sorry!", None, "b"], missing="wrong", cost=path)
    assert result.measures["expected_cost"].value == (7 + 2) / 4
    with pytest.raises(InputError, match="has no costs for 'c'"):
        audit(THREE, cost=path)


def test_the_file_of_costs_is_never_overwritten(run):
    Path("m.csv").write_text(",a,b\na,5,1\nb,2,5\n")
    Path("costs.csv").write_text(costs := ",a,b\na,0,7\nb,2,0\n")
    assert run("audit", "--matrix", "m.csv", "--cost", "costs.csv", "--json", "costs.csv").code == 2
    assert Path("costs.csv").read_text() == costs


def test_a_comparison_gates_on_the_change_in_cost():
    models = {"old": [0, 0, 0, 0], "new": [0, 1, 1, 1]}
    result = compare(models, y_true=[0, 0, 1, 1], cost="fn=5,fp=1", require="expected_cost<=0")
    assert (result.outcome, result.pairs[0].gates[0].value) == ("passed", (1 - 10) / 4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cost": "fn=50"}, "a miss and of a false alarm"),
        ({"cost": "fn=1,fp=1,fn=2"}, "a miss and of a false alarm"),
        ({"cost": "fn=-1,fp=1"}, "fn cannot be '-1'"),
        ({"cost": "fn=inf,fp=1"}, "fn cannot be 'inf'"),
        ({"cost": "fn=0,fp=0"}, "is 0"),
        ({"cost": "absent.csv"}, "does not exist"),
        ({"cost": "fn=5,fp=1"}, "which class's misses"),
        ({"require": "expected_cost<1"}, "needs the cost of each error"),
    ],
)
def test_a_bad_cost_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        audit(THREE, **options)


def test_multilabel_rows_have_no_cost():
    with pytest.raises(InputError, match="one class a row"):
        audit([["a"], ["b"]], [["a"], []], multilabel=True, cost="fn=5,fp=1")
