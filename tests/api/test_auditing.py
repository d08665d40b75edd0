import html
import json

import numpy as np
import pandas as pd
import pytest

from mlpaudit import Confusion, InputError, audit

ROWS = {
    "true": ["a", "a", "b", "b"],
    "pred": ["a", "b", "b", "b"],
    "site": ["x", "y", "y", "x"],
    "w": [1, 3, 1, 1],
    "p_a": [0.9, 0.4, 0.45, 0.2],
    "p_b": [0.1, 0.6, 0.55, 0.8],
}


def test_columns_a_frame_and_a_file_give_the_same_audit(tmp_path):
    frame = pd.DataFrame(ROWS)
    frame.to_csv(tmp_path / "rows.csv", index=False)
    by_name = {"weights": "w", "by": "site", "scores": ["p_a", "p_b"]}
    results = [
        audit(
            frame["true"],
            frame["pred"],
            weights=frame.w,
            by=frame.site,
            scores=frame[["p_a", "p_b"]],
        ),
        audit(
            ROWS["true"],
            weights=ROWS["w"],
            by={"site": ROWS["site"]},
            scores={"a": ROWS["p_a"], "b": ROWS["p_b"]},
        ),
        audit(frame, **by_name),
        audit(tmp_path / "rows.csv", **by_name),
        audit([tmp_path / "rows.csv"], **by_name),
    ]
    for result in results:
        assert result.measures["accuracy"].value == 3 / 6
        assert result.measures["roc_auc_macro"].value == pytest.approx(5 / 8)
        assert [(s.column, s.value, s.share_right.value) for s in result.slices] == [
            ("site", "y", 1 / 4),
            ("site", "x", 1),
        ]


@pytest.mark.parametrize(
    ("y_true", "y_pred", "multilabel"),
    [
        (["0", "1|2", "0|1"], ["0", "1", "0|1|2"], "|"),
        ([[0], [1, 2], [0, 1]], [[0], [1], [0, 1, 2]], True),
        ([[1, 0, 0], [0, 1, 1], [1, 1, 0]], [[1, 0, 0], [0, 1, 0], [1, 1, 1]], True),
        (
            np.array([[1, 0, 0], [0, 1, 1], [1, 1, 0]]),
            np.array([[1, 0, 0], [0, 1, 0], [1, 1, 1]]),
            True,
        ),
    ],
)
def test_each_form_of_multilabel_rows(y_true, y_pred, multilabel):
    result = audit(y_true, y_pred, multilabel=multilabel, by=["x", "y", "y"])
    assert result.measures["subset_accuracy"].value == 1 / 3
    assert result.measures["hamming_loss"].value == 2 / 9
    assert [part.share_right.value for part in result.slices] == [0, 1]


def test_the_hash_follows_the_counts():
    def digest(*columns):
        return json.loads(audit(*columns).to_json())["input"]["sha256"]

    assert digest([0, 1], [0, 0]) == digest(["1", "0"], [0.0, 0.0]) != digest([0, 1], [1, 1])


def test_saved_counts_merge_and_never_overwrite_their_source(tmp_path):
    paths = [tmp_path / "a.json", tmp_path / "b.json"]
    audit(["a", "b"], ["a", "a"]).save_counts(paths[0])
    audit(Confusion.from_matrix([[1, 0], [0, 3]], ["b", "c"])).save_counts(paths[1])
    merged = audit(paths)
    assert (merged.rows, merged.measures["accuracy"].value) == (6, 5 / 6)
    with pytest.raises(InputError, match="is an input"):
        merged.save_html(paths[0])


def test_a_notebook_shows_the_report_in_a_frame(tmp_path):
    result = audit(ROWS["true"], ROWS["pred"])
    result.save_html(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f'srcdoc="{html.escape(page)}"' in result._repr_html_()


def test_a_slice_column_of_another_length_is_refused():
    with pytest.raises(InputError, match="one for each of the 4 rows"):
        audit(ROWS["true"], ROWS["pred"], by=["x"])
