from fractions import Fraction

import pytest

from mlpaudit.commands.check.search.budget import Deadline
from mlpaudit.commands.check.search.unknown_sizes import (
    fitting_rows,
    sized_by_counts,
    witness_of_unstated_size,
)
from tests.commands.check.oracle import claim, decide


def test_a_long_figure_gives_away_the_size(monkeypatch):
    monkeypatch.setattr(Deadline, "remaining", lambda self: 60.0)  # the clock stands still
    result = decide(claim({"accuracy": "0.9105504587155964"}))
    assert (sum(map(sum, result.witness)), result.fits_rows[:3]) == (436, (436, 872, 1308))
    assert "The digits point to 436 rows, or a multiple." in result.reason


def test_long_figures_give_away_the_matrix():
    scores = {"accuracy": 434 / 500, "precision": 151 / 188, "recall": 151 / 180}
    result = decide(claim({name: repr(value) for name, value in scores.items()}, rows=500))
    assert result.witness == ((283, 37), (29, 151))


def test_the_size_that_fits_a_whole_table():
    table = [claim({"accuracy": f"{right / 631:.4f}"}, rows=700) for right in (562, 578, 520, 594)]
    assert fitting_rows(table, Deadline(60))[0] == 631
    fits = fitting_rows(table[:1], Deadline(60))
    assert 631 in fits
    assert all(f"{round(0.8906 * rows) / rows:.4f}" == "0.8906" for rows in fits)


def test_figures_that_conflict_at_any_size_fit_none():
    assert fitting_rows([claim({"accuracy": "0.90", "error_rate": "0.20"})], Deadline(60)) == ()


def test_unknown_classes_may_be_more_than_two():
    # Of two classes, macro specificity is macro recall.
    result = decide(claim({"recall_macro": "0.70", "specificity_macro": "0.85"}))
    assert len(result.witness) == 3


def test_four_counts_give_the_rows():
    counts = {"TP": "389", "false negatives": "1", "tn": "146", "fp": "88"}
    result = decide(claim(counts | {"accuracy": "0.8574"}))
    assert (result.witness, result.figures[0].value) == (((146, 88), (1, 389)), 389)
    assert decide(claim(counts | {"accuracy": "0.9006"})).verdict == "impossible"


def test_a_lone_long_f_score_has_a_matrix():
    (_, fp), (fn, tp) = decide(claim({"f1": repr(2 * 1307 / (2 * 1307 + 175))})).witness
    assert (tp, fp + fn) == (1307, 175)


def test_a_matrix_of_unstated_sizes_has_two_classes_where_it_can():
    assert all(map(any, decide(claim({"accuracy": "0.9105504587155964"})).witness))


def test_a_tolerance_does_not_make_a_long_accuracy_exact():
    scores = {"accuracy": repr(513 / 845), "f1": "0.6050857981600024"}
    witness = decide(claim(scores, tolerance=Fraction(1, 20_000))).witness
    right, rows = sum(row[i] for i, row in enumerate(witness)), sum(map(sum, witness))
    assert abs(right / rows - 513 / 845) <= 0.00005


def test_four_decimals_of_a_rare_class_get_a_matrix_without_sizes():
    tp, fp, fn, tn = 604, 44, 32, 4908
    scores = {"precision": tp / (tp + fp), "recall": tp / (tp + fn)}
    scores |= {"f1": 2 * tp / (2 * tp + fp + fn), "accuracy": (tp + tn) / (tp + fp + fn + tn)}
    printed = claim({name: f"{value:.4f}" for name, value in scores.items()})
    assert witness_of_unstated_size(printed, Deadline(60), efforts=(1,))


@pytest.mark.parametrize(
    ("label", "rows", "matrix"),
    [(1, 501, ((284, 37), (29, 151))), (1, 500, None), (0, None, ((151, 29), (37, 284)))],
)
def test_long_figures_of_either_class_give_a_matrix_only_of_the_stated_rows(label, rows, matrix):
    scores = {
        "accuracy": 435 / 501,
        f"precision[{label}]": 151 / 188,
        f"recall[{label}]": 151 / 180,
    }
    printed = claim({name: repr(value) for name, value in scores.items()}, rows=rows)
    witness = witness_of_unstated_size(printed, Deadline(60), efforts=())
    assert (witness and witness.matrix) == matrix


def test_the_counts_of_two_equal_classes_are_not_taken_for_those_of_many_outputs():
    counts = {"tp": "40", "fp": "5", "fn": "10", "tn": "45"}
    sized = sized_by_counts(claim(counts))
    assert (sized.total, sized.size, bool(sized.reported.doubt)) == (100, 2, False)
