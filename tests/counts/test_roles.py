import pytest

from mlpaudit import InputError
from mlpaudit.counts import roles

MANY = [f"c{number}" for number in range(14)]
TWELVE = "The columns are " + ", ".join(f"'c{n}'" for n in range(12)) + " and 2 more."


def test_spellings_put_a_noun_on_either_side_of_a_stem():
    nouns = ["y", "label", "class", "value", "category", "target"]
    singular = {"a", "b", "c", "d"} | {s for n in nouns for x in "ab" for s in (x + n, n + x)}
    assert roles._spellings("a b", "c d") == singular | {f"{name}s" for name in singular}


@pytest.mark.parametrize(
    ("name", "key"),
    [("Y_True", "ytrue"), ("\uff30red", "pred"), ("p_red", "p_red"), ("P red", "p_red")],
)
def test_a_key_has_no_case_or_punctuation_but_keeps_a_score_apart(name, key):
    assert roles.name_key(name) == key


@pytest.mark.parametrize(
    ("name", "found"), [(" A_b", [0]), ("a_B", [0, 1]), ("ab", [2]), ("a b", [0, 1, 2]), ("?", [])]
)
def test_an_exact_spelling_outranks_a_loose_one(name, found):
    assert roles.matching(name, ["A_b", "a_b ", "ab", "!"]) == found


def test_one_column_is_not_taken_for_both_roles():
    assert roles.label_columns(["label", "actual"], "f", pred="label") == ("actual", "label")


@pytest.mark.parametrize(
    ("columns", "true", "message"),
    [
        (["a", "a", "pred"], "a", "f: 2 columns are named 'a'. Rename one."),
        (MANY, "c1x", f"f: there is no column 'c1x'. {TWELVE} Did you mean 'c1'"),
        (["gold", "y", "pred"], None, "f: both 'gold' and 'y' could be the true class."),
        (["gold", "y", "gt"], None, "f: 'gold', 'y' and 'gt' could be the true class."),
        (
            MANY,
            "c0",
            f"f: no column has a usual name for the prediction. {TWELVE} "
            "Choose with --true and --pred.",
        ),
    ],
)
def test_a_column_is_never_guessed(columns, true, message):
    with pytest.raises(InputError) as refusal:
        roles.label_columns(columns, "f", true)
    assert str(refusal.value).startswith(message)
