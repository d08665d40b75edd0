import io

import pandas as pd
import pytest

import mlpaudit

ROWS = "cat,cat\ndog,dog\ndog,cat\n" * 8


def test_a_second_header_is_skipped_in_a_file_and_refused_in_a_frame(desk):
    content = "true,pred\nActual class,Predicted class\n" + ROWS
    assert desk.read(content).evidence.tally.rows == 24
    with pytest.raises(mlpaudit.InputError, match="second header"):
        mlpaudit.audit(pd.read_csv(io.StringIO(content)))


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (ROWS + "Accuracy: 0.67, F1: 0.66\n" + ROWS, 26),
        ("cat,cat\ndog,dog\nacc = 67%,done\n", 4),
        (ROWS + "Exported by Ann,Monday\n", 26),
        ("Wahr,Vorhersage\n" + ROWS, 2),
        (ROWS + "Accuracy,0.67\n" + ROWS + "Accuracy,67%\n" + ROWS, 26),
        (ROWS + "Total,24\n" + ROWS, 26),
        ("0,0\n1,0\n" * 3 + "Wahr,Vorhersage\n" + "1,1\n" * 6, 8),
    ],
)
def test_a_summary_or_a_note_is_refused(desk, rows, line):
    assert f"line {line}:" in desk.refusal("true,pred\n" + rows)


@pytest.mark.parametrize(
    "rows",
    [
        ROWS + "owl,cat\n",
        ROWS + "owl,owl\n",
        "count,3\ncount,cat\n" + ROWS,
        "1,1\nnone,unsure\n2,3\n",
        "actual,estimate\nestimate,estimate\n",
    ],
)
def test_a_rare_class_or_one_named_like_a_column_is_kept(desk, rows):
    assert desk.read("true,pred\n" + rows).evidence.tally.rows == rows.count("\n")
