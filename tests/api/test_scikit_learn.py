import math
import pickle

import numpy as np
import pytest
from sklearn import config_context
from sklearn.dummy import DummyClassifier
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV, cross_validate

from mlpaudit import InputError, scorer
from tests.support.specs import TRIAGE

X, Y = np.zeros((40, 1)), np.array(["a", "a", "a", "b"] * 10)


def test_cross_validate_gets_each_folds_value_with_errors_negated():
    names = ["accuracy", "recall_macro", "error_rate", "log_loss", "roc_auc[b]"]
    scoring = {name: pickle.loads(pickle.dumps(scorer(name))) for name in names}
    folds = cross_validate(DummyClassifier(), X, Y, cv=2, scoring=scoring, error_score="raise")
    entropy = -(0.75 * math.log(0.75) + 0.25 * math.log(0.25))
    for name, value in zip(names, [0.75, 0.5, -0.25, -entropy, 0.5], strict=True):
        assert folds[f"test_{name}"] == pytest.approx([value, value])


def test_grid_search_picks_the_best_and_passes_weights_on():
    search = GridSearchCV(
        DummyClassifier(strategy="constant"), {"constant": ["a", "b"]}, scoring=scorer("acc"), cv=2
    )
    assert search.fit(X, Y).best_params_ == {"constant": "a"}
    assert search.fit(X, Y, sample_weight=np.where(Y == "b", 9, 1)).best_params_ == {
        "constant": "b"
    }


def test_an_undefined_value_is_nan_until_a_convention_is_chosen():
    model = DummyClassifier().fit(X, Y)
    assert math.isnan(scorer("precision_macro")(model, X, Y))
    assert scorer("precision_macro", undefined="zero")(model, X, Y) == 0.375


@pytest.mark.parametrize("name", ["nonsense", "recall", "hamming_loss"])
def test_a_bad_name_is_refused_before_any_fitting(name):
    with pytest.raises(InputError):
        scorer(name)


class Margins:
    classes_ = np.array(["x", "y"])

    def decision_function(self, features):
        return np.array(features, dtype=float)


def test_an_estimator_with_no_probabilities_is_ranked_by_its_margins():
    auc = scorer("roc_auc", positive="y")
    assert auc(Margins(), [-2, 1.5, -1, 3], list("xxyy")) == 0.75  # 3 of 4 pairs are in order
    with pytest.raises(InputError, match="no predict_proba or decision_function"):
        auc(object(), [0], ["x"])


LINE = np.arange(8.0)[:, None]


def tuned(labels, scoring, **fit):
    """With a threshold between each two rows of LINE, and one below them all."""
    model = LogisticRegression().fit(LINE, labels)
    cuts = np.sort(model.predict_proba(np.vstack([LINE - 0.5, [[7.5]]]))[:, 1])
    tuner = TunedThresholdClassifierCV(model, scoring=scoring, cv="prefit", refit=False)
    return pickle.loads(pickle.dumps(tuner.set_params(thresholds=cuts).fit(LINE, labels, **fit)))


@pytest.mark.parametrize("names", [(0, 1), ("no", "yes"), ("z", "a"), (False, True)])
def test_a_threshold_is_tuned_for_either_class(names):
    labels = np.array(names)[[0, 0, 0, 0, 0, 1, 0, 1]]
    rare = names[1]
    # (tp, fp, fn, tn) is (2, 1, 0, 5) if the last three rows are called rare; (1, 0, 1, 6) if one.
    for scoring, best, called in [
        (scorer("mcc"), 10 / math.sqrt(3 * 2 * 6 * 5), 3),
        (scorer("f1", positive=rare), 4 / 5, 3),
        (scorer("precision", positive=rare), 1, 1),
        (scorer("f1", positive=names[0]), 12 / 13, 1),
    ]:
        tuner = tuned(labels, scoring)
        assert tuner.best_score_ == pytest.approx(best)
        assert (tuner.predict(LINE) == rare).sum() == called


def test_tuning_negates_an_error_and_refuses_a_measure_of_scores():
    labels = np.array([0, 0, 0, 0, 0, 1, 0, 1])
    assert tuned(labels, scorer("error_rate")).best_score_ == pytest.approx(-1 / 8)
    with pytest.raises(InputError, match="no threshold changes"):
        tuned(labels, scorer("log_loss"))


def test_weights_are_routed_only_where_they_are_requested():
    weights = {"sample_weight": np.where(Y == "b", 9, 1)}
    with config_context(enable_metadata_routing=True):
        model = DummyClassifier().set_fit_request(sample_weight=False)
        scoring = {
            str(asked): scorer("accuracy").set_score_request(sample_weight=asked)
            for asked in (True, False)
        }
        folds = cross_validate(model, X, Y, cv=2, scoring=scoring, params=weights)
        assert (folds["test_True"][0], folds["test_False"][0]) == (3 / 12, 3 / 4)
        assert cross_validate(model, X, Y, cv=2, scoring=scorer("acc"))["test_score"][0] == 3 / 4
        with pytest.raises(ValueError, match="not explicitly set"):
            cross_validate(model, X, Y, cv=2, scoring=scorer("accuracy"), params=weights)


def test_tuning_takes_routed_weights():
    labels = np.array([0, 0, 0, 0, 0, 1, 0, 1])
    with config_context(enable_metadata_routing=True):
        model = LogisticRegression().fit(LINE, labels).set_fit_request(sample_weight=False)
        scoring = scorer("accuracy").set_score_request(sample_weight=True)
        tuner = TunedThresholdClassifierCV(model, scoring=scoring, cv="prefit", refit=False)
        tuner.fit(LINE, labels, sample_weight=np.array([1, 1, 1, 1, 1, 2, 3, 1]))
    assert tuner.best_score_ == pytest.approx(9 / 11)


def test_permutation_importance_finds_the_one_useful_column():
    features = np.column_stack([Y == "b", np.zeros(40)]) * 10.0
    model = LogisticRegression().fit(features, Y)
    found = permutation_importance(model, features, Y, scoring=scorer("mcc"), random_state=0)
    assert found.importances_mean[0] > 0.5
    assert found.importances_mean[1] == 0


def test_a_users_measure_travels_with_the_scorer(tmp_path):
    (path := tmp_path / "own.toml").write_text(TRIAGE)
    cost = pickle.loads(pickle.dumps(scorer("triage_cost[b]", spec=path)))
    path.unlink()
    folds = cross_validate(DummyClassifier(), X, Y, cv=2, scoring=cost, error_score="raise")
    assert folds["test_score"] == pytest.approx([-50 / 4] * 2)  # every b is missed
    with pytest.raises(InputError, match="no measure"):
        scorer("triage_cost[b]")
