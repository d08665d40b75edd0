"""A measure as a scikit-learn scorer. Nothing here imports scikit-learn."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mlpaudit.api.measuring import options_from
from mlpaudit.counts.class_counts import Classes
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.labels import Labelling
from mlpaudit.counts.scores.from_columns import from_scores
from mlpaudit.errors import InputError
from mlpaudit.measures.evaluate import require_class, score_of
from mlpaudit.measures.names import resolve
from mlpaudit.measures.options import Options, Undefined


def scorer(
    measure: str,
    *,
    undefined: Undefined = "strict",
    classes: Classes | None = None,
    beta: float = 1.0,
    positive: object = None,
) -> Callable[..., float]:
    """For `scoring=` in cross_validate and grid search.

    As scikit-learn expects, higher is always better, so an error measure is negated, and an
    undefined value is NaN. The estimator's classes are the declared ones.
    """
    options = options_from(positive, undefined=undefined, classes=classes or "seen", beta=beta)
    reference = resolve(measure)
    if reference.measure.reads == "label_sets":
        raise InputError(f"a scorer takes one label a row, and {reference} is for multilabel rows.")
    if reference.measure.scope == "class":
        require_class(reference, options)
    return _Scorer(measure, options)


def _scores_of(estimator: Any, features: object) -> Any:
    """Probabilities, or else margins, of which two classes have only the second one's."""
    for method in ("predict_proba", "decision_function"):
        if hasattr(estimator, method):
            return getattr(estimator, method)(features)
    raise InputError(
        f"{type(estimator).__name__} has no predict_proba or decision_function, so it gives no "
        "scores. Use a measure of labels, such as recall_macro."
    )


@dataclass(frozen=True)
class _Scorer:
    """A class rather than a closure, so that it pickles for n_jobs."""

    measure: str
    options: Options

    def __call__(
        self, estimator: Any, features: object, y_true: object, sample_weight: object = None
    ) -> float:
        reference = resolve(self.measure)
        known = list(getattr(estimator, "classes_", ()))
        if reference.measure.reads == "probabilities":
            scores = _scores_of(estimator, features)
            evidence = from_scores(
                y_true,
                None,
                scores,
                columns=known if scores.ndim > 1 else known[1:],
                threshold=None if scores.ndim > 1 else 0,
                weights=sample_weight,
                labelling=Labelling(labels=known),
            ).evidence
        else:
            y_pred = estimator.predict(features)
            evidence = Evidence(
                Confusion.from_labels(y_true, y_pred, weights=sample_weight, labels=known)
            )
        value = score_of(reference, evidence, self.options).value
        if value is None:
            return math.nan
        return value if reference.measure.spec.better == "higher" else -value

    def _accept_sample_weight(self) -> bool:
        """Grid search asks this before it passes weights on."""
        return True
