from fractions import Fraction

from mlpaudit.commands.check.search.scenarios import meanings, scenarios_of
from tests.commands.check.oracle import claim


def conventions(scores, **shape):
    found = scenarios_of(claim(scores, **shape))
    return [(c.size, c.convention.undefined, c.convention.classes) for c in found]


def test_conventions_are_tried_only_where_they_can_differ():
    assert conventions({"recall_macro": "0.5"}, support=[4, 5]) == [(2, "zero", "declared")]
    assert len(conventions({"precision_macro": "0.5"}, support=[4, 5])) == 3
    assert len(conventions({"recall_macro": "0.5"}, support=[4, 5, 0])) == 9


def test_at_most_some_classes_covers_fewer_but_keeps_those_named():
    assert {size for size, *_ in conventions({"accuracy": "0.5"}, classes=4)} == {2, 3, 4}
    assert {size for size, *_ in conventions({"recall[2]": "0.5"}, classes=4)} == {3, 4}


def test_what_a_name_may_mean():
    def meant(name, **shape):
        (terms,) = meanings(claim({name: "0.5"}, support=[4, 5], **shape))
        return [(term.measure.id, term.index) for term in terms]

    assert meant("fscore_macro") == [("fscore_macro", None)]
    assert meant("f1_macro") == [("fscore_macro", None), ("fscore_of_macro", None)]
    assert meant("sensitivity", positive="0") == [("recall", 0)]
    assert len(meant("sensitivity")) == 2 + 3


def test_with_an_empty_class_every_rule_for_zero_over_zero_meets_every_choice_of_classes():
    assert set(conventions({"recall_macro": "0.5"}, support=[4, 5, 0])) == {
        (3, undefined, classes)
        for undefined in ("zero", "one", "skip")
        for classes in ("declared", "seen", "truth")
    }


def test_float_error_widens_both_ends_of_a_figure():
    [[term]] = meanings(claim({"accuracy": "0.75"}, classes=2))
    reach = Fraction(5, 1000) + Fraction(1, 2**21)
    assert (term.low, term.high) == (Fraction(3, 4) - reach, Fraction(3, 4) + reach)
