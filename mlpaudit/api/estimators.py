"""A fitted classifier's predictions and scores, by scikit-learn's conventions."""

from typing import Any

import numpy as np

from mlpaudit.counts.arrays import as_array
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.frame_groupby import is_frame
from mlpaudit.counts.scores.scales import scale_of
from mlpaudit.errors import InputError


def is_estimator(candidate: object) -> bool:
    """A frame may have a column named `predict`, and some engines' columns are callable."""
    return not is_frame(candidate) and callable(getattr(candidate, "predict", None))


def classes_of(estimator: object) -> list[object]:
    return list(getattr(estimator, "classes_", ()))


def class_scores(estimator: Any, features: object) -> dict[object, Array] | None:
    """Each class's probabilities, or else its decision values. None if there are neither.

    Between two classes there is one decision value, which is the second class's.
    """
    classes = classes_of(estimator)
    if not classes:
        return None
    if hasattr(estimator, "predict_proba"):
        scores = as_array(estimator.predict_proba(features))
    elif hasattr(estimator, "decision_function") and not _scores_pairs(estimator):
        scores = as_array(estimator.decision_function(features))
    else:
        return None
    if scores.ndim == 1 and len(classes) == 2:
        if not hasattr(estimator, "predict_proba") and scale_of(scores) != "margins":
            # All lie from 0 to 1 by chance. Alone, they would be read as probabilities.
            return {classes[0]: -scores, classes[1]: scores}
        return {classes[1]: scores}
    if scores.shape[1:] != (len(classes),):
        raise InputError(
            f"{type(estimator).__name__} has {len(classes):,} classes_, and its scores have the "
            f"shape {scores.shape}. Give y_true, y_pred and scores as columns instead."
        )
    return dict(zip(classes, np.transpose(scores), strict=True))


def _scores_pairs(estimator: Any) -> bool:
    """A one-against-one SVC has a decision value for each pair of classes, not for each class."""
    inner = getattr(estimator, "best_estimator_", estimator)
    settings = inner.get_params() if hasattr(inner, "get_params") else {}
    shapes = [value for name, value in settings.items() if name.endswith("decision_function_shape")]
    return "ovo" in shapes and len(classes_of(estimator)) > 2
