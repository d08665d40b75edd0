import pytest

from mlpaudit import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.conventions import conventions, departures, libraries
from mlpaudit.measures.names import resolve
from mlpaudit.measures.options import Convention, Options
from mlpaudit.measures.registry import registry

# F is 8/11, 2/3, 0 (never predicted) and 0/0 (unused); precision is 4/7, 1, 0/0 and 0/0.
EVIDENCE = Evidence(Confusion.from_labels(list("aaaabbcc"), list("aaaabaaa"), labels=list("abcd")))


@pytest.mark.parametrize(
    ("library", "name", "value"),
    [
        ("scikit-learn", "precision_macro", (4 / 7 + 1) / 3),
        ("PyCM", "precision_macro", None),
        ("Keras", "fscore_macro", (8 / 11 + 2 / 3) / 4),
        ("yardstick", "precision_macro", (4 / 7 + 1) / 2),
        ("yardstick", "recall_macro", (1 + 1 / 2 + 0) / 3),
        ("yardstick", "fscore_macro", (8 / 11 + 2 / 3) / 2),
        ("Weka", "precision_weighted", None),
        ("Weka 3.6", "precision_weighted", (4 * 4 / 7 + 2) / 8),
    ],
)
def test_what_a_library_prints(library, name, value):
    assert libraries()[library].prints(resolve(name), EVIDENCE, Options()) == pytest.approx(value)


def test_yardstick_has_no_f_where_no_class_is_both_true_and_predicted():
    disjoint = Evidence(Confusion.from_labels(["a"], ["b"]))
    assert libraries()["yardstick"].prints(resolve("f1_macro"), disjoint, Options()) is None


def test_libraries_name_registered_measures():
    for library in libraries().values():
        assert {*library.offers, *library.names, *library.names.values()} <= registry().keys()


def test_one_row_is_enough_for_a_class_to_have_precision_and_recall():
    evidence = Evidence(Confusion.from_labels(["a", "b"], ["a", "a"]))
    assert libraries()["yardstick"].prints(resolve("f1_macro"), evidence, Options()) == 2 / 3


def test_the_rule_for_f_is_listed_only_for_an_f_whose_0_over_0_gets_no_number():
    usual = conventions([registry()["precision_macro"], registry()["fscore_micro"]])
    assert len(set(usual)) == 4 * 3
    more = conventions([registry()["fscore_macro"]])
    assert more[:12] == usual
    assert sorted(rule.undefined for rule in more[12:]) == ["skip"] * 6 + ["strict"] * 6


def test_every_library_follows_a_listed_convention():
    listed = conventions(registry().values())
    assert all(library.convention in listed for library in libraries().values())


def test_only_the_rules_that_differ_are_put_in_words():
    usual = Convention("strict", "seen")
    assert departures(usual, usual) == []
    assert departures(Convention("zero", "truth"), usual, "clause") == [
        "0/0 counts as 0",
        "averages run over the classes in the truth",
    ]
