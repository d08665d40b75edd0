import pytest

ROWS = "id,true,pred\n1,1,1\n2,1,0\n3,1,1\n4,0,1\n5,0,0\n"


@pytest.mark.parametrize(
    "row", ["Total,3,3", "Grand Total,,", "SUM:,3,", ",3,3", "Average,0.6,0.6"]
)
def test_a_totals_row_is_named(desk, row):
    assert "a.csv, line 7: " in (message := desk.refusal(ROWS + row + "\n", missing="drop"))
    assert "totals row" in message


@pytest.mark.parametrize(
    "content",
    [
        "true,pred\ntotal,date\ndate,date\ntotal,total\n",
        "true,pred\ndate,date\nname,date\ntotal,date\n",
        "word,true,pred\nthe,a,a\nend,b,b\ntotal,a,b\n",
        "true,pred\n1,1\n2,2\n3,3\n",
    ],
)
def test_a_class_or_a_word_may_be_called_total(desk, content):
    assert desk.read(content).evidence.tally.rows == 3


def test_declaring_the_class_lets_a_lone_total_through(desk):
    assert ("Total", "Total") in desk.cells("true,pred\na,a\nTotal,Total\n", labels=("a", "Total"))


def test_a_row_without_labels_is_not_blank_if_it_has_other_cells(desk):
    assert "line 3: the true class is empty" in desk.refusal("id,true,pred\n1,a,a\n2,,\n3,a,a\n")


def test_a_very_long_label_is_refused(desk):
    assert "line 3: a label is over 10,000" in desk.refusal(f"true,pred\na,a\na,{'x' * 10_001}\n")
