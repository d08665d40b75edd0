import pytest

from mlpaudit.counts import column_names
from mlpaudit.counts.column_names import column_named, label_columns
from mlpaudit.errors import InputError

MANY = [f"c{number}" for number in range(14)]
TWELVE = "The columns are " + ", ".join(f"'c{n}'" for n in range(12)) + " and 2 more."


def test_usual_names_are_found_in_any_case_and_order():
    columns = ["p_red", "Predicted Class", "id", "Y_TRUE"]
    assert label_columns(columns, "a") == ("Y_TRUE", "Predicted Class")


def test_a_named_column_is_no_candidate_for_the_other_role():
    with pytest.raises(InputError, match="both 'label' and 'gold' could be the true class"):
        label_columns(["label", "gold"], "a")
    assert label_columns(["label", "gold"], "a", pred="label") == ("gold", "label")


def test_an_exact_spelling_outranks_a_loose_one():
    columns = ["a b", "A_B", "a_b"]
    assert [column_named(name, columns, "a") for name in ("a_b", "A B")] == [2, 0]
    with pytest.raises(InputError, match="3 columns are named 'ab'"):
        column_named("ab", columns, "a")


def test_spellings_put_a_noun_on_either_side_of_a_stem():
    nouns = ["y", "label", "class", "value", "category", "target"]
    singular = {"a", "b", "c", "d"} | {s for n in nouns for x in "ab" for s in (x + n, n + x)}
    assert column_names._spellings("a b", "c d") == singular | {f"{name}s" for name in singular}


@pytest.mark.parametrize(
    ("name", "key"),
    [("Y_True", "ytrue"), ("\uff30red", "pred"), ("p_red", "p_red"), ("P red", "p_red")],
)
def test_a_key_has_no_case_or_punctuation_but_keeps_a_score_apart(name, key):
    assert column_names.name_key(name) == key


@pytest.mark.parametrize(
    ("name", "found"), [(" A_b", [0]), ("a_B", [0, 1]), ("ab", [2]), ("a b", [0, 1, 2]), ("?", [])]
)
def test_the_closest_kind_of_match_is_taken(name, found):
    assert column_names.matching(name, ["A_b", "a_b ", "ab", "!"]) == found


@pytest.mark.parametrize(
    ("columns", "true", "message"),
    [
        (["a", "a", "pred"], "a", "f: 2 columns are named 'a'. Rename one."),
        (MANY, "c0x", f"f: there is no column 'c0x'. {TWELVE} Did you mean 'c0'"),
        (["gold", "y", "pred"], None, "f: both 'gold' and 'y' could be the true class."),
        (["gold", "y", "gt"], None, "f: 'gold', 'y' and 'gt' could be the true class."),
        (
            MANY,
            "c0",
            f"f: no column has a usual name for the prediction. {TWELVE} Choose with --pred.",
        ),
    ],
)
def test_a_column_is_never_guessed(columns, true, message):
    with pytest.raises(InputError) as refusal:
        column_names.label_columns(columns, "f", true)
    assert str(refusal.value).startswith(message)
