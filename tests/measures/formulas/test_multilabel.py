import json
from fractions import Fraction

import numpy as np
import pytest
from sklearn import metrics

from mlpaudit import InputError, audit
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.multilabel import LabelSets
from mlpaudit.measures.evaluate import all_scores, exact_value
from mlpaudit.measures.names import resolve
from mlpaudit.measures.options import Options


def test_flattening_the_rows_gives_another_measure():
    true, pred = [[1, 0, 0], [0, 1, 1], [1, 1, 0]], [[1, 0, 0], [0, 1, 0], [1, 1, 1]]
    evidence = Evidence(LabelSets.from_indicators(true, pred))
    expected = {"subset_accuracy": "1/3", "average_accuracy": "7/9", "hamming_loss": "2/9"}
    for name, value in expected.items():
        assert exact_value(resolve(name), evidence, Options()) == Fraction(value)
    assert not {"accuracy", "mcc", "kappa"} & set(all_scores(evidence, Options()))


def test_micro_precision_and_recall_part_ways():
    found = all_scores(Evidence(LabelSets.from_rows([["a"]], [["a", "b"]])), Options())
    assert (found["precision_micro"].value, found["recall_micro"].value) == (1 / 2, 1)


@pytest.mark.parametrize("seed", range(12))
def test_generated_rows_agree_with_sets_and_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    true, pred = random.random((2, random.integers(1, 30), random.integers(2, 6))) < random.random()
    weights = random.random(len(true)) if seed % 2 else None
    sets = [[set(np.flatnonzero(row).tolist()) for row in side] for side in (true, pred)]
    wrong = np.array([len(a ^ b) for a, b in zip(*sets, strict=True)])
    found = all_scores(
        Evidence(LabelSets.from_indicators(true, pred, weights=weights)), Options(undefined="zero")
    )
    from_lists = LabelSets.from_rows(*sets, weights=weights)
    assert from_lists.all_right / from_lists.total == pytest.approx(found["subset_accuracy"].value)
    naive = {"subset_accuracy": wrong == 0, "hamming_loss": wrong / true.shape[1]}
    for name, by_row in naive.items():
        assert found[name].value == pytest.approx(np.average(by_row, weights=weights))
    peer = {
        "subset_accuracy": metrics.accuracy_score(true, pred, sample_weight=weights),
        "hamming_loss": metrics.hamming_loss(true, pred, sample_weight=weights),
    }
    for average in ("micro", "macro"):
        three = metrics.precision_recall_fscore_support(
            true, pred, average=average, sample_weight=weights, zero_division=0
        )[:3]
        peer |= zip(
            [f"{m}_{average}" for m in ("precision", "recall", "fscore")], three, strict=True
        )
    assert {name: found[name].value for name in peer} == pytest.approx(peer)


@pytest.mark.parametrize(("undefined", "fill"), [("zero", 0), ("one", 1), ("skip", np.nan)])
@pytest.mark.parametrize("weighted", [False, True])
def test_means_over_rows_agree_with_scikit_learn(undefined, fill, weighted):
    random = np.random.default_rng(0)
    true, pred = random.random((2, 200, 4)) < 0.3
    weights = random.random(200) if weighted else None
    ours = audit(true, pred, multilabel=True, weights=weights, undefined=undefined, beta=2).measures
    same = {"average": "samples", "sample_weight": weights, "zero_division": fill}
    theirs = metrics.precision_recall_fscore_support(true, pred, beta=2, **same)[:3]
    found = [ours[f"{family}_samples"] for family in ("precision", "recall", "fscore")]
    assert [score.value for score in found] == pytest.approx(theirs)
    assert weighted or all(s.interval[0] < s.value < s.interval[1] for s in found)


def test_a_row_with_no_predicted_label_leaves_mean_precision_between_bounds():
    found = audit([["a", "b"], ["b"]], [["a"], []], multilabel=True).measures
    assert (found["samples precision"].value, found["precision_samples"].bounds) == (None, (0.5, 1))
    assert found["f1_samples"].value == pytest.approx((2 / 3 + 0) / 2)


def test_means_over_rows_survive_saving_and_merging(tmp_path):
    paths = [tmp_path / "a.json", tmp_path / "b.json"]
    audit([["a", "b"], ["b"]], [["a"], ["b"]], multilabel=True).save_counts(paths[0])
    audit([["c"], ["a"]], [["a", "b", "c"], ["a"]], multilabel=True).save_counts(paths[1])
    assert audit(paths).measures["iou_samples"].value == pytest.approx((1 / 2 + 1 + 1 / 3 + 1) / 4)
    saved = json.loads(paths[0].read_text())
    saved["counts"]["overlaps"][0][0] += 1
    paths[0].write_text(json.dumps(saved))
    with pytest.raises(InputError, match="`overlaps` do not fit"):
        audit(paths)
    del saved["counts"]["overlaps"]  # as the first release saved them
    paths[0].write_text(json.dumps(saved))
    assert "jaccard_samples" not in audit(paths).measures
