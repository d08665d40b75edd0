import pytest

import mlpaudit


@pytest.fixture
def check(tmp_path):
    def check(text, **options):
        (path := tmp_path / "results.csv").write_text(text)
        return mlpaudit.check(path, **options)

    return check


def test_the_cells_that_conflict_are_marked(check):
    # B's recalls are 3 of 6 and 2 of 4, so its accuracy is 0.50.
    text = "Model,Acc,Sens,Spec\nA,0.70,0.50,0.83\nB,0.90,0.50,0.50"
    (table,) = check(text, support=[6, 4], positive=1).tables
    assert [cell.verdict for cell in table.rows[1]] == [None, "possible", "possible", "possible"]
    assert (table.rows[2][1].conflicts, table.rows[1][1].conflicts) == (True, False)


def test_a_size_that_fits_the_whole_table(check):
    text = "Model,Acc\n" + "".join(f"M,{right / 97:.4f}\n" for right in (80, 85, 91))
    result = check(text, classes=2, rows=100)
    assert (result.verdict, result.fits_rows[0]) == ("impossible", 97)
    assert str(result).count("Doubt the size") == 1


@pytest.mark.parametrize(("f1", "verdict"), [("0.67", "undecided"), ("0.77", "impossible")])
def test_a_table_that_may_lack_classes_is_accused_only_within_one(check, f1, verdict):
    # These are spans: 8 are predicted as `a`, of 6 in all. F of 0.50 and 1.00 is 2/3.
    text = f"Class,Precision,Recall,F1,Support\na,0.50,1.00,{f1},4\nb,1.00,1.00,1.00,2"
    assert check(text).verdict == verdict


def test_a_micro_average_that_leaves_out_a_class_is_not_accused(check):
    assert check("Model,Accuracy,Micro F1\nA,0.92,0.62").verdict == "undecided"
