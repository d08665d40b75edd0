import pytest

from mlpaudit import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.conventions import libraries, with_precision_and_recall
from mlpaudit.measures.names import resolve
from mlpaudit.measures.options import Options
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
        ("Weka", "precision_weighted", (4 * 4 / 7 + 2) / 8),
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
    assert with_precision_and_recall(evidence).tally.declared == {"a"}
