import numpy as np
import pytest

from mlpaudit.commands.check.search.budget import Deadline
from mlpaudit.commands.check.verdicts.keras import keras_way_out
from tests.commands.check.oracle import claim, decide

# Of 300 rows 216 are right. 200 have an output over 0.5, and 169 of those are right.
KERAS = {"accuracy": "0.7200", "precision": "0.8450", "recall": "0.5633"}
EVEN = {"support": [100, 100, 100]}


def test_kerass_defaults_are_not_accused():
    result = decide(claim(KERAS, **EVEN))
    assert (result.verdict, result.cause) == ("undecided", "convention")
    assert "out of reach" in result.reason
    assert "But Keras's defaults can give precision = 0.8450 and recall = 0.5633" in result.reason


@pytest.mark.parametrize(
    ("scores", "shape"),
    [
        (KERAS, {"support": [150, 150]}),
        ({"accuracy": "0.7167", "recall_macro": "0.5633"}, EVEN),
        ({"accuracy": "0.7167", "recall": "0.7533"}, EVEN),  # more hits than rows right
        (KERAS | {"precision": "0.6213"}, EVEN),  # 272 − 169 sure rows are wrong, of 84 wrong
        (KERAS | {"recall": "0.5645"}, EVEN),  # no whole number of rows
        (KERAS | {"accuracy": "0.7215"}, EVEN),
        ({"accuracy": "0.7167", "precision": "0.7288", "recall": "0.7167", "f1": "0.7531"}, EVEN),
    ],
)
def test_other_conflicts_have_no_such_way_out(scores, shape):
    assert keras_way_out(claim(scores, **shape), Deadline(60)) is None


def test_a_recall_above_the_accuracy_is_still_impossible():
    assert decide(claim({"accuracy": "0.7167", "recall": "0.7533"}, **EVEN)).verdict == "impossible"


def test_any_softmax_has_the_way_out():
    random = np.random.default_rng(0)
    for _ in range(40):
        size, rows, places = (int(random.integers(*x)) for x in ((3, 8), (30, 3000), (2, 7)))
        truth = random.integers(size, size=rows)
        odds = np.exp(random.normal(size=(rows, size)) + random.uniform(1, 4) * np.eye(size)[truth])
        is_sure = odds / odds.sum(1, keepdims=True) > 0.5
        hits, sure = is_sure[np.arange(rows), truth].sum(), is_sure.sum()
        values = {"accuracy": np.mean(odds.argmax(1) == truth), "precision": hits / sure}
        values |= {"recall": hits / rows, "f1": 2 * hits / (sure + rows)}
        scores = {name: f"{np.float32(value):.{places}f}" for name, value in values.items()}
        for shape in ({"rows": rows}, {}, {"runs": 3}):
            assert keras_way_out(claim(scores, classes=size, **shape), Deadline(0)), scores


@pytest.mark.parametrize("shape", [EVEN, {"rows": 300}, {}, {"method_unknown": True}])
def test_counts_that_are_pooled_over_the_outputs_are_not_accused(shape):
    counts = {"tp": "169", "fp": "31", "fn": "131", "tn": "569"}
    result = decide(claim(KERAS | counts, **shape))
    assert result.verdict == "undecided"
    assert "as Keras's are" in result.reason


def test_counts_that_no_number_of_outputs_gives_are_still_impossible():
    counts = {"tp": "169", "fp": "31", "fn": "131", "tn": "570"}
    assert decide(claim(KERAS | counts)).verdict == "impossible"


def test_accuracy_shows_the_unsure_rows_where_a_macro_f_is_below_the_recall():
    scores = KERAS | {"f1": "0.5000"}
    way_out = keras_way_out(claim(scores, support=[240, 30, 30]), Deadline(60))
    assert "can give precision = 0.8450 and recall = 0.5633:" in way_out
