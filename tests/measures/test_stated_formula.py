from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import inf

import numpy as np
import pytest

from mlpaudit.counts.class_counts import ClassCounts
from mlpaudit.measures import traits
from mlpaudit.measures.registry import registry
from mlpaudit.measures.stated_formula import StatedFormula

TABLES = np.array(list(product([0, 1, 3, 10, 1000], repeat=4))).T
FAMILIES = [m for m in registry().values() if m.scope == "class" and m.reads == "counts"]


def values(formula, *, exact, **parameters):
    counts = ClassCounts(*TABLES.astype(object if exact else float))
    value, defined = formula(counts, **parameters).divide(exact=exact)
    return np.where(defined, value.astype(float), np.nan)


def as_measure(text):
    return replace(registry()["recall"], formula=StatedFormula(text))


@pytest.mark.parametrize("measure", FAMILIES, ids=lambda measure: measure.id)
@pytest.mark.parametrize("exact", [False, True])
def test_each_formula_in_our_spec_is_its_registered_function(measure, exact):
    stated = StatedFormula(measure.spec.formula.replace("β", "3"))
    registered = values(measure.formula, exact=exact, **dict.fromkeys(measure.parameters, 3))
    assert values(stated, exact=exact) == pytest.approx(registered, nan_ok=True, rel=1e-12)
    assert traits.linear_form(
        replace(measure, formula=stated, parameters=()), 3.0
    ) == traits.linear_form(measure, 3.0)


@pytest.mark.parametrize(
    "text",
    [
        "1 / (tp/(tp + fn) + tn/(tn + fp) - 1)",
        "sqrt(1 - tp/(tp + fp + fn) - fp/(tp + fp + fn) - fn/(tp + fp + fn))",
        "ln(tp*tn) - ln(fp*fn)",
        "sqrt(tp - fp) + min(fn, tn, 2)",
        "1 / (1 / tp)",
        "3",
        "tp / 0",
    ],
)
@pytest.mark.filterwarnings("error")
def test_floats_and_fractions_agree_on_what_is_undefined(text):
    exact = values(StatedFormula(text), exact=True)
    assert values(StatedFormula(text), exact=False) == pytest.approx(exact, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("1 - tp/(tp + fp)", ((0, 1, 0, 0), (1, 1, 0, 0))),
        ("100 * tp/(tp + fn)", ((100, 0, 0, 0), (1, 0, 1, 0))),
        ("0.5*fn/(fn + tp) - tp/(tp + fn)", ((-2, 0, 1, 0), (2, 0, 2, 0))),
    ],
)
def test_a_linear_formula_is_known_however_it_is_written(text, form):
    assert traits.linear_form(as_measure(text), 1.0) == form


@pytest.mark.parametrize(
    "text",
    [
        "min(tp, 1e11 + 1e11*fn) / (tp + fn)",  # the kinks lie beyond any probe
        "(1e11 - sqrt((tp - 1e11)^2)) / (tp + fn)",
        "(tp + max(0, 1 - abs(tp - 77))) / (tp + fn)",
        "(tp + (tp/1e12)^8 * 0) / (tp + fn)",
        "tp / (tp + fn) + 0 / (fp - 77)",  # recall, but for one more way to be undefined
        "2 / ((tp + fp)/tp + (tp + fn)/tp)",  # F, but undefined with no hits
        "tp / (tp + fn + 1e-9)",
        "tp / (tp - fn)",
    ],
)
def test_nothing_else_is_taken_as_linear(text):
    assert traits.linear_form(as_measure(text), 1.0) is None
    assert not traits.is_always_defined(as_measure(text), 1.0)


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("(50*fn + fp) / (tp + fp + fn + tn)", (0, 50)),
        ("(tp - 2.5*fp) / (tp + fp)", (-3, 1)),
        ("fp / tp", (0, inf)),
        ("sqrt(tp / (tp + fn))", (-inf, inf)),
    ],
)
def test_the_sure_range(text, ends):
    assert StatedFormula(text).sure_range == ends


def test_exact_numbers_stay_exact():
    counts = ClassCounts(*np.array([[10**20 + 1], [10**20], [4], [9]], dtype=object))
    value, _ = StatedFormula("(tp - fp) * sqrt(fn / tn) / 0.3")(counts).divide(exact=True)
    assert value.tolist() == [Fraction(20, 9)]
