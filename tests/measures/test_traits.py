import pytest

from mlpaudit.measures import traits
from mlpaudit.measures.registry import registry


def having(trait):
    return {m.id for m in registry().values() if m.reads == "counts" and trait(m, 1.0)}


def form(name, beta=1.0):
    return traits.linear_form(registry()[name], beta)


def test_linear_forms_are_read_from_the_formulas(added):
    assert form("fscore", 0.5) == ((5, 0, 0, 0), (5, 4, 1, 0))  # 1.25tp/(1.25tp + fp + 0.25fn)
    assert form("cost_macro") == ((0, 1, 5, 0), (1, 1, 1, 1))


@pytest.mark.parametrize("name", ["gmean", "overlap", "alarms_per_hit", "mcc", "roc_auc"])
def test_a_root_a_minimum_or_a_division_of_more_than_0_by_0_has_no_form(added, name):
    assert form(name) is None


def test_the_proportions():
    families = [m.id for m in registry().values() if m.scope == "class" and form(m.id)]
    assert {name for name in families if not form(name).is_proportion} == {"fscore"}
    assert form("fscore").is_weighted_proportion
    fixed = {name for name in families if form(name).has_fixed_bottom}
    assert fixed == {"class_accuracy", "recall", "fnr", "specificity", "fpr"}


def test_what_accuracy_fixes_besides_the_micro_averages():
    found = {name for name in having(traits.follows_accuracy) if not name.endswith("_micro")}
    assert found == {
        "accuracy",
        "error_rate",
        "average_accuracy",
        "recall_weighted",
        "fnr_weighted",
    }
    signs = {n: traits.accuracy_sign(registry()[n], 1.0) for n in having(traits.accuracy_sign)}
    assert signs == {"accuracy": 1, "error_rate": -1}


@pytest.mark.parametrize(
    ("name", "complement"),
    [
        ("accuracy", "error_rate"),
        ("recall_macro", "fnr_macro"),
        ("fpr", "specificity"),
        ("fdr_weighted", "precision_weighted"),
        ("dice_loss", "fscore"),
        ("jaccard", None),
        ("kappa", None),
    ],
)
def test_complements(added, name, complement):
    found = having(lambda other, beta: traits.are_complements(registry()[name], other, beta))
    assert found == {complement} - {None}


def test_what_can_be_undefined_though_every_class_has_true_rows():
    others = having(lambda *_: True) - having(traits.is_always_defined)
    means = {f"{f}{s}" for f in ("precision", "npv", "fdr") for s in ("", "_macro", "_weighted")}
    ratios = {name for name in registry() if name.startswith(("lr_", "dor"))}
    assert others == means | ratios | {"fscore_of_macro", "mcc"}
    assert having(traits.is_undefined_as_a_whole) == {"mcc", "kappa"}


def test_a_formula_can_be_undefined_with_no_empty_row_or_column(added):
    others = having(lambda *_: True) - having(traits.is_defined_with_full_margins)
    families = {registry()[name].family for name in others}
    assert families - {"lr_positive", "lr_negative", "dor"} == {
        "alarm_share",
        "alarms_per_hit",
        "overlap",
        "mcc",
        "scotts_pi",
    }
