"""Weighted kappa, and the order of the classes that it depends on."""

import pickle

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from mlpaudit import Confusion, InputError, audit, compare, score

GRADES = ["low", "medium", "high"]
TRUE, PRED = ["low", "low", "medium", "high"], ["low", "high", "medium", "high"]
# One error in 4 rows. In order it is 2 grades off, and over all 16 pairs of a truth and a
# prediction the squared distances sum to 26. By alphabet it is 1 off, and they sum to 20.
IN_ORDER, BY_ALPHABET = 1 - (4 / 4) / (26 / 16), 1 - (1 / 4) / (20 / 16)


def quadratic(confusion):
    return pytest.approx(score("qwk", confusion).value)


def test_declared_labels_give_the_order():
    declared = Confusion.from_labels(TRUE, PRED, labels=GRADES)
    assert quadratic(declared) == IN_ORDER
    assert quadratic(pickle.loads(pickle.dumps(declared))) == IN_ORDER
    assert quadratic(Confusion.from_labels(TRUE, PRED)) == BY_ALPHABET
    first, rest = (Confusion.from_labels(TRUE[x], PRED[x], labels=GRADES) for x in np.s_[:2, 2:])
    assert quadratic(first + rest) == IN_ORDER


def test_a_matrix_gives_the_order_of_its_text_labels():
    assert quadratic(Confusion.from_matrix([[1, 0, 1], [0, 1, 0], [0, 0, 1]], GRADES)) == IN_ORDER
    by_text = Confusion.from_matrix([[1, 1, 0], [0, 1, 0], [0, 0, 1]], ["1", "10", "2"])
    assert quadratic(by_text) == IN_ORDER


def test_the_order_survives_files_slices_and_saved_counts(run, tmp_path):
    rows = "".join(f"{t},{p},x\n" for t, p in zip(TRUE, PRED, strict=True))
    (tmp_path / "rows.csv").write_text("true,pred,site\n" + rows)
    (tmp_path / "matrix.csv").write_text(",low,medium,high\nlow,1,0,1\nmedium,0,1,0\nhigh,0,0,1\n")
    labels = "--labels", ",".join(GRADES)
    for arguments, expected in [
        (("rows.csv", "--save-counts", "plain.json"), BY_ALPHABET),
        (("plain.json", *labels), IN_ORDER),
        (("rows.csv", *labels, "--by", "site", "--save-counts", "graded.json"), IN_ORDER),
        (("graded.json",), IN_ORDER),
        (("--matrix", "matrix.csv", "--save-counts", "matrix.json"), IN_ORDER),
        (("matrix.json",), IN_ORDER),
    ]:
        found = run("audit", *arguments, "--json", "-").json
        for part in (found, *found["slices"]):
            assert part["measures"]["kappa_quadratic"]["value"] == pytest.approx(expected)


def test_compare_and_scores_keep_the_order():
    pair = compare({"a": PRED, "b": TRUE}, y_true=TRUE, labels=GRADES).pairs[0]
    assert pair.differences["kappa_quadratic"].value == pytest.approx(1 - IN_ORDER)
    scored = audit(TRUE, PRED, scores=[0.9, 0.8, 0.7, 0.6], labels=GRADES)
    assert scored.measures["qwk"].value == pytest.approx(IN_ORDER)


@pytest.mark.parametrize("weights", ["linear", "quadratic"])
def test_agrees_with_scikit_learn_on_weighted_rows_and_an_unused_grade(weights):
    random = np.random.default_rng(0)
    true, pred = random.choice([1, 2, 4, 10], (2, 200))
    same = {"labels": [1, 2, 3, 4, 10]}
    sizes = random.random(200)
    ours = score(f"kappa_{weights}", Confusion.from_labels(true, pred, weights=sizes, **same))
    theirs = cohen_kappa_score(true, pred, weights=weights, sample_weight=sizes, **same)
    assert ours.value == pytest.approx(theirs)


@pytest.mark.parametrize("name", ["kappa_linear", "kappa_quadratic"])
def test_where_it_is_undefined_or_refused(name):
    unanswered = Confusion.from_labels([0, 1, 2], [0, 1, None], missing="wrong")
    one_grade = Confusion.from_labels([7] * 3, [7] * 3, weights=[0.1, 0.2, 0.7], labels=range(9))
    assert score(name, unanswered).value is score(name, one_grade).value is None
    with pytest.raises(InputError, match="at most 200 classes"):
        score(name, Confusion.from_labels(range(201), range(201)))


@pytest.mark.parametrize("name", ["kappa_linear", "kappa_quadratic"])
def test_it_keeps_its_digits_under_extreme_skew(name):
    confusion = Confusion.from_matrix([[0, 0, 0], [0, 1, 1], [0, 1, 10**12]])
    assert score(name, confusion).value == pytest.approx((10**12 - 1) / (2 * 10**12 + 2), rel=1e-3)
