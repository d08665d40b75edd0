import pandas as pd
import polars as pl
import pytest

from mlpaudit import InputError, compare

TRUTH, OLD, NEW = list("aaaaabbbbb"), list("bbbbbaaabb"), list("aaaaabbbbb")
IDS = list(range(10))


def test_files_frames_and_columns_give_the_same_comparison(tmp_path):
    old = pd.DataFrame({"id": IDS, "true": TRUTH, "pred": OLD})
    new = pl.DataFrame({"id": IDS, "true": TRUTH, "pred": NEW}).reverse()
    paths = [tmp_path / "old.csv", tmp_path / "new.csv"]
    old.to_csv(paths[0], index=False)
    new.write_csv(paths[1])
    for result, winner in [
        (compare(*paths, id="id"), str(paths[1])),
        (compare(paths, id="id"), str(paths[1])),
        (compare(old, new, id="id"), "model 2"),
        (compare({"old": paths[0], "new": new}, id="id"), "new"),
        (compare({"old": OLD, "new": NEW}, y_true=iter(TRUTH)), "new"),
        (compare(OLD, NEW, y_true=old["true"], id=IDS), "model 2"),
    ]:
        (pair,) = result.pairs
        assert (result.winner, result.rows) == (winner, 10)
        assert (pair.mcnemar.only_a, pair.mcnemar.only_b) == (0, 8)
        assert pair.mcnemar.p_value == pytest.approx(2 / 2**8)


def test_columns_take_weights_and_each_models_scores():
    result = compare(
        {"x": [0, 0, 1], "y": [0, 1, 1]},
        y_true=[0, 1, 1],
        weights=[1, 2, 1],
        scores={"x": [0.4, 0.1, 0.9], "y": [0.1, 0.8, 0.9]},
    )
    differences = result.pairs[0].differences
    assert differences["accuracy"].value == 2 / 4
    assert differences["roc_auc[1]"].value == pytest.approx(1 - 1 / 3)


@pytest.mark.parametrize(
    ("models", "keywords", "remedy"),
    [
        ([OLD, NEW], {}, "y_true=y_true"),
        ([{"only": OLD}], {"y_true": TRUTH}, "from 2 to"),
        (["a.csv", "b.csv"], {"y_true": TRUTH}, "use truth_file"),
        ([{"a": OLD, "b": NEW}], {"y_true": TRUTH, "scores": [0.5] * 10}, "Name 'a' and 'b'"),
        ([{"a": OLD, "b": NEW[1:]}], {"y_true": TRUTH}, "9"),
    ],
)
def test_bad_arguments(models, keywords, remedy):
    with pytest.raises(InputError, match=remedy):
        compare(*models, **keywords)
