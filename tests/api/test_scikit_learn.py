import math
import pickle

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, cross_validate

from mlpaudit import InputError, scorer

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
