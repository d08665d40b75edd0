import pytest

from mlpaudit.measures import registry
from mlpaudit.measures.registry import Measure, overall, per_class


def formula(counts, *, beta):
    raise NotImplementedError


@pytest.fixture
def registered(monkeypatch):
    monkeypatch.setattr(registry, "_REGISTERED", {})
    return registry._REGISTERED


def measures(scopes, **traits):
    return {name: Measure(name, "x", scope, formula, ("beta",), **traits) for name, scope in scopes}


def test_a_formula_for_one_class_brings_its_averages(registered):
    assert per_class("x", reads="label_sets")(formula) is formula
    averages = [(f"x_{scope}", scope) for scope in ("micro", "macro", "weighted")]
    assert registered == measures([("x", "class"), *averages], reads="label_sets")


def test_the_averages_can_be_chosen_and_named(registered):
    per_class("x", averages={"macro": "mean_x"})(formula)
    assert registered == measures([("x", "class"), ("mean_x", "macro")])


def test_an_overall_formula_is_one_measure(registered):
    overall("x", single_label=True)(formula)
    assert registered == measures([("x", "overall")], single_label=True)


def test_eq_1_is_called_accuracy_within_a_class():
    assert registry.registry()["class_accuracy"].name == "accuracy"
