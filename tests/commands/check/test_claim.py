from tests.commands.check.oracle import claim


def test_a_part_remembers_that_it_stood_among_percentages():
    both = claim({"error_rate": "0.5", "accuracy": "99.5"}, classes=2)
    assert both.only(both.figures[:1]).has_unsigned_percentages
    assert not claim({"error_rate": "0.5"}, classes=2).has_unsigned_percentages


def test_a_part_keeps_the_classes_that_the_other_figures_name():
    both = claim({"recall[cat]": "0.5", "recall[dog]": "0.7"})
    assert both.only(both.figures[:1]).with_classes(3).names == ("cat", "dog", "other 1")


def test_counts_are_the_cells_of_a_matrix_only_if_all_four_are_of_two_classes():
    three = {"tp": "4", "fp": "1", "fn": "2"}
    four = three | {"tn": "3"}
    found = [claim(x, classes=classes).cells for x, classes in [(four, 2), (three, 2), (four, 3)]]
    assert list(map(len, found)) == [4, 0, 0]
