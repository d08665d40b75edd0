from mlpaudit import Confusion, audit


def test_the_positive_class_is_counted():
    two = audit(Confusion.from_matrix([[7, 3], [1, 4]]), positive=0).two_classes
    assert (two.positive, two.assumed) == ("0", False)
    assert (two.found, two.missed, two.false_alarms) == (7, 3, 1)
    assert two.measures["precision"].value == 7 / 8


def test_without_a_positive_class_the_rarer_is_assumed():
    two = audit(Confusion.from_matrix([[1, 4], [7, 3]])).two_classes
    assert (two.positive, two.assumed) == ("0", True)


def test_one_column_of_scores_names_the_positive_class():
    two = audit([0, 1, 1, 1], None, scores=[0.6, 0.4, 0.7, 0.9]).two_classes
    assert (two.positive, two.assumed, two.measures["roc_auc"].value) == ("1", False, 2 / 3)


def test_three_classes_have_no_such_view():
    assert audit([0, 1, 2], [0, 1, 1]).two_classes is None
