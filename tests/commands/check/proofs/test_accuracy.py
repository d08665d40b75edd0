from fractions import Fraction

import pytest

import mlpaudit
from mlpaudit.commands.check.proofs.accuracy import (
    class_count_argument,
    macro_recall_span,
    may_be_one_class,
)
from mlpaudit.commands.check.search.scenarios import Bounds, scenarios_of
from tests.commands.check.oracle import claim
from tests.support.specs import spec_of


def test_macro_recall_depends_on_where_the_errors_fall():
    # 25 errors: all 20 of the smallest class and 5 of 30, or else 25 of 50.
    span = macro_recall_span((50, 30, 20), Bounds(Fraction(1, 4), Fraction(1, 4)))
    assert span == ((1 + Fraction(25, 30)) / 3, Fraction(5, 6))


@pytest.mark.parametrize(
    ("average", "shape", "ending"),
    [
        ("0.8000", {"support": [50, 30, 20, 0]}, "but there are at least 3 classes."),
        ("0.9000", {"classes": 3}, "but there are at most 3 classes."),
    ],
)
def test_figures_may_need_more_classes_than_there_are_or_fewer(average, shape, ending):
    # Average accuracy is 1 − 2 × 0.2 / m, which is 0.8 for two classes and 0.9 for four.
    scenario = next(scenarios_of(claim({"accuracy": "0.80", "average_accuracy": average}, **shape)))
    assert class_count_argument(scenario).sentence.endswith(ending)


@pytest.mark.parametrize(
    ("shape", "may_be"),
    [
        ({"support": [9, 0]}, True),
        ({"support": [5, 4, 0]}, False),
        ({"classes": 2, "runs": 3}, False),
    ],
)
def test_only_one_test_set_whose_sizes_allow_it_may_hold_a_single_class(shape, may_be):
    # Without a negative row specificity is 0/0, which may be printed as 0.
    figures = claim({"accuracy": "1.00", "specificity_micro": "0.00"}, **shape)
    assert any(map(may_be_one_class, scenarios_of(figures))) == may_be


def test_a_figure_within_its_range_may_need_an_accuracy_above_one(tmp_path):
    # Pooled, this is (1 + accuracy) / 4.
    (spec := tmp_path / "own.toml").write_text(spec_of("(2*tp + fp) / (4*tp + fp + 3*fn)"))
    (found,) = mlpaudit.check(claims={"own_micro": "0.80"}, support=[5, 5], spec=spec).claims
    assert found.verdict == "impossible"
    assert "between 2.180 and 2.220, which is above 1." in found.reason
