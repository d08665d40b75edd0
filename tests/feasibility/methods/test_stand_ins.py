"""A figure of a complement gets the verdict that the usual measure would."""

from random import Random

import pytest

import mlpaudit
from mlpaudit import Confusion
from tests.feasibility import oracle
from tests.support.specs import FALSE_ALARMS, spec_of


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


@pytest.mark.parametrize(
    "sizes", [{"classes": 2}, {"classes": 2, "rows": 60}, {"support": [40, 9, 8]}]
)
@pytest.mark.parametrize("suffix", ["[1]", "_macro"])
def test_a_complement_gets_the_same_verdicts(specs, sizes, suffix):
    verdicts = set()
    for precision, recall, f in [(75, 67, 71), (75, 67, 85), (50, 89, 64), (50, 89, 77)]:
        rest = {f"recall{suffix}": f"0.{recall}", f"fscore{suffix}": f"0.{f}"}
        own = (
            {f"precision{suffix}": f"0.{precision}"},
            {f"false_alarms{suffix}": f"0.{100 - precision}"},
        )
        one, other = (mlpaudit.check(claims=x | rest, spec=specs, **sizes).verdict for x in own)
        assert one == other
        verdicts.add(one)
    assert {"possible", "impossible"} <= verdicts


def test_honest_figures_are_never_impossible_even_of_unused_classes(specs):
    random = Random(0)
    for _ in range(40):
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
        found = mlpaudit.check(claims=claims, spec=specs, time_limit=0.2, **sizes)
        assert found.verdict != "impossible", (claims, support)


@pytest.mark.parametrize(("kappa", "verdict"), [("0.70", "possible"), ("0.75", "impossible")])
def test_weighted_kappa_of_two_classes_is_kappa(kappa, verdict):
    """With equal classes, kappa is 2·accuracy − 1."""
    claims = {"accuracy": "0.85", "qwk": kappa}
    assert mlpaudit.check(claims=claims, support=[10, 10]).verdict == verdict
