from random import Random

import pytest

import mlpaudit
from mlpaudit import Confusion
from mlpaudit.commands.check.proofs.rules import argument_against
from mlpaudit.commands.check.search.scenarios import scenarios_of
from tests.commands.check import oracle
from tests.commands.check.oracle import claim, decide
from tests.support.specs import FALSE_ALARMS, spec_of


@pytest.mark.parametrize(
    ("scores", "sentence"),
    [
        ({"accuracy": "1.2"}, "accuracy = 1.2 is out of range: this measure is never above 1."),
        ({"accuracy": "0.875"}, "87 gives 0.87000 and 88 gives 0.88000"),
        ({"accuracy": "0.87", "f1_micro": "0.85"}, "accuracy between 0.845 and 0.855"),
        ({"average_accuracy": "0.10"}, "which is below 0"),
        ({"accuracy": "0.80", "average_accuracy": "0.9000"}, "but there are 3 classes"),
        ({"recall[2]": "0.77"}, "out of 20 gives recall[2] = 0.77: 15 gives 0.7500"),
        ({"specificity[0]": "0.95"}, "47 gives 0.9400 and 48 gives 0.9600"),
        (
            {"precision_macro": "0.900", "recall_macro": "0.700", "fscore_macro": "0.820"},
            "which is 0.7875. A mean of F-scores never does",
        ),
        (
            {"precision[0]": "0.90", "recall[0]": "0.54", "f1[0]": "0.64"},
            "f1[0] = 0.64 is not the F-score of precision[0] = 0.90 and recall[0] = 0.54",
        ),
        (
            {"recall[0]": "0.90", "recall[1]": "0.80", "recall[2]": "0.70", "recall_macro": "0.75"},
            "is not the macro average of",
        ),
        ({"accuracy": "0.99", "recall_macro": "0.80"}, "between 0.983 and 0.994 wherever"),
        ({"kappa": "0.80", "mcc": "0.78"}, "kappa = 0.80 exceeds mcc = 0.78"),
        ({"kappa": "0.82", "accuracy": "0.80"}, "kappa = 0.82 exceeds accuracy = 0.80"),
    ],
)
def test_an_argument_comes_as_a_sentence(scores, sentence):
    result = decide(claim(scores, support=[50, 30, 20]), 0)
    assert result.verdict == "impossible"
    assert sentence in result.reason


def test_accuracy_follows_from_sensitivity_and_specificity():
    scores = {"accuracy": "0.90", "sensitivity": "0.80", "specificity": "0.86"}
    result = decide(claim(scores, support=[50, 30], positive="1"), 0)
    assert "is not the weighted average of sensitivity = 0.80 and specificity" in result.reason


@pytest.fixture
def specs(tmp_path):
    texts = [FALSE_ALARMS, spec_of("(fp + fn) / (2*tp + fp + fn)", name="dice_loss")]
    for place, text in enumerate(texts):
        (tmp_path / f"{place}.toml").write_text(text)
    return sorted(tmp_path.glob("*.toml"))


@pytest.mark.parametrize("name", ["false_alarms", "fdr"])
def test_the_f_score_rule_needs_no_class_sizes(specs, name):
    claims = {f"{name}[1]": "0.30", "recall[1]": "0.50", "f1[1]": "0.80"}
    (claim,) = mlpaudit.check(claims=claims, classes=3, spec=specs).claims
    assert claim.verdict == "impossible"
    assert f"not the F-score of 1 − {name}[1] = 0.70 and recall[1] = 0.50" in claim.reason
    assert f"{name}[1] = 0.30" in claim.conflict


@pytest.mark.parametrize("sizes", [{"classes": 2}, {"classes": 2, "rows": 14}, {"support": [8, 6]}])
@pytest.mark.parametrize(
    ("suffix", "figures"),
    [
        ("[1]", (4 / 5, 4 / 6, 8 / 11)),
        ("_macro", ((7 / 9 + 4 / 5) / 2, 37 / 48, (14 / 17 + 8 / 11) / 2)),
    ],
)
def test_a_complement_gets_the_same_verdicts(specs, sizes, suffix, figures):
    """The figures are those of [[7, 1], [2, 4]], and then with a higher F."""
    precision, recall, f = figures
    verdicts = []
    for stated_f in (f, f + 0.03):
        rest = {f"recall{suffix}": f"{recall:.3f}", f"fscore{suffix}": f"{stated_f:.3f}"}
        one, other = (
            mlpaudit.check(claims={name + suffix: f"{x:.3f}"} | rest, spec=specs, **sizes).verdict
            for name, x in (("precision", precision), ("false_alarms", 1 - precision))
        )
        assert one == other
        verdicts.append(one)
    assert verdicts[0] != "impossible"
    assert verdicts[1] != "possible"


def test_honest_figures_are_never_impossible_even_of_unused_classes(specs):
    random = Random(0)
    for _ in range(25):
        support = [random.choice([1, 3]), random.choice([0, 0, 2]), random.choice([0, 4])]
        matrix = Confusion.from_matrix(oracle.random_matrix(random, support))
        suffix, claims = random.choice(["[1]", "_macro", "_weighted"]), {}
        for pair in (("precision", "false_alarms"), ("recall", "fnr"), ("fscore", "dice_loss")):
            name, fill = random.choice(pair) + suffix, random.choice(["zero", "one"])
            value = mlpaudit.score(
                name, matrix, undefined=fill, classes="declared", spec=specs
            ).value
            claims[name] = f"{value:.3f}"
        sizes = random.choice([{"support": support}, {"classes": 3}])
        found = mlpaudit.check(claims=claims, spec=specs, time_limit=0.05, **sizes)
        assert found.verdict != "impossible", (claims, support)


@pytest.mark.parametrize(("kappa", "verdict"), [("0.70", "possible"), ("0.75", "impossible")])
def test_weighted_kappa_of_two_classes_is_kappa(kappa, verdict):
    """With equal classes, kappa is 2·accuracy − 1."""
    claims = {"accuracy": "0.85", "qwk": kappa}
    assert mlpaudit.check(claims=claims, support=[10, 10]).verdict == verdict


@pytest.mark.parametrize("suffix", ["[1]", "_micro"])
def test_complements_must_sum_to_one_under_every_convention(suffix):
    figures = claim({f"specificity{suffix}": "0.90", f"fpr{suffix}": "0.20"}, classes=3)
    arguments = [argument_against(scenario) for scenario in scenarios_of(figures)]
    assert all(arguments)
    sentence = f"specificity{suffix} = 0.90 and fpr{suffix} = 0.20 must sum to 1."
    assert sentence in [argument.sentence for argument in arguments]


def test_an_unused_class_may_have_zero_for_its_precision_its_recall_and_the_complement_of_f(specs):
    claims = dict.fromkeys(("precision[2]", "recall[2]", "dice_loss[2]"), "0.00")
    assert mlpaudit.check(claims=claims, support=[3, 3, 0], spec=specs).verdict == "possible"


def test_a_figure_under_its_range_is_said_to_be_below_it():
    argument = argument_against(next(scenarios_of(claim({"mcc": "-1.20"}, classes=2))))
    assert argument.sentence.endswith("this measure is never below -1.")
