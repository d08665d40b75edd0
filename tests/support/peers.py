"""Other libraries' metric functions, set up for `verify`, and a check of the spec's record."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from mlpaudit.conformance.document import MeasureVerdict
from mlpaudit.conformance.settings import settings_of
from mlpaudit.conformance.targets.adapters import Function
from mlpaudit.conformance.verify import verify
from mlpaudit.measures.conventions import libraries
from mlpaudit.measures.names import resolve


class Peer(NamedTuple):
    call: str
    function: Callable[..., object]
    measure: str
    """What its name promises."""
    options: dict[str, Any] = {}  # noqa: RUF012

    def verified(self) -> MeasureVerdict:
        settings = settings_of(self.options)
        return verify(Function(self.function), [resolve(self.measure)], settings).results[0]


def _called(function: Any, measure: str, **keywords: object) -> Peer:
    written = ", ".join(f"{name}={value!r}" for name, value in keywords.items())
    return Peer(f"{function.__name__}({written})", function, measure, {"kwargs": keywords})


def scikit_learn() -> Iterator[Peer]:
    from sklearn import metrics

    families = {"precision": "precision", "recall": "recall", "f1": "fscore"}
    for average in ("macro", "weighted"):
        for name, family in families.items():
            yield _called(getattr(metrics, f"{name}_score"), f"{family}_{average}", average=average)
    yield _called(metrics.precision_score, "precision")
    yield _called(metrics.accuracy_score, "accuracy")
    yield _called(metrics.balanced_accuracy_score, "balanced_accuracy")
    yield _called(metrics.matthews_corrcoef, "mcc")
    yield _called(metrics.cohen_kappa_score, "kappa")
    yield _called(metrics.roc_auc_score, "roc_auc")
    yield _called(metrics.roc_auc_score, "roc_auc_macro", multi_class="ovr")
    yield _called(metrics.average_precision_score, "average_precision")
    yield _called(metrics.log_loss, "log_loss")
    yield _called(metrics.brier_score_loss, "brier")
    yield _called(metrics.top_k_accuracy_score, "top_k_accuracy")
    yield _called(metrics.hamming_loss, "hamming_loss")


def imbalanced_learn() -> Iterator[Peer]:
    from imblearn import metrics

    yield _called(metrics.sensitivity_score, "recall_macro", average="macro")
    yield _called(metrics.specificity_score, "specificity_macro", average="macro")
    unweighted = {"average": "macro", "sample_weight": None}
    yield _called(metrics.specificity_score, "specificity_macro", **unweighted)
    yield _called(metrics.geometric_mean_score, "gmean_macro", **unweighted)


def pycm() -> Iterator[Peer]:
    from pycm import ConfusionMatrix

    def of_labels(name: str, y_true: Any, y_pred: Any) -> object:
        value = getattr(ConfusionMatrix(y_true, y_pred), name)
        return None if value == "None" else value

    def of_matrix(matrix: Any) -> object:
        return ConfusionMatrix(matrix=matrix.tolist()).ACC_Macro

    measures = {
        "PPV_Macro": "precision_macro",
        "TPR_Macro": "recall_macro",
        "TNR_Macro": "specificity_macro",
        "F1_Macro": "fscore_macro",
        "Overall_ACC": "accuracy",
    }
    for name, measure in measures.items():
        yield Peer(name, partial(of_labels, name), measure, {"takes": "lists"})
    yield Peer("ACC_Macro", of_matrix, "accuracy", {"takes": "matrix"})


def torchmetrics() -> Iterator[Peer]:
    import torch
    from torchmetrics import classification

    def computed(name: str, y_true: Any, y_pred: Any, **keywords: object) -> object:
        metric = getattr(classification, name)(**keywords)
        return metric(torch.as_tensor(y_pred), torch.as_tensor(y_true))

    def peer(name: str, measure: str, **keywords: object) -> Peer:
        written = ", ".join(f"{key}={value!r}" for key, value in keywords.items())
        told = {"num_classes": "{classes}"} if name.startswith("Multiclass") else {}
        return Peer(
            f"{name}({written})", partial(computed, name), measure, {"kwargs": keywords | told}
        )

    names = {"Precision": "precision", "Recall": "recall", "Specificity": "specificity"}
    for name, family in (names | {"F1Score": "fscore"}).items():
        yield peer(f"Multiclass{name}", f"{family}_macro")
        yield peer(f"Multiclass{name}", f"{family}_weighted", average="weighted")
    yield peer("MulticlassAccuracy", "accuracy")
    yield peer("MulticlassMatthewsCorrCoef", "mcc")
    yield peer("MulticlassCohenKappa", "kappa")
    yield peer("MulticlassAUROC", "roc_auc_macro")
    yield peer("MulticlassCalibrationError", "ece", n_bins=15)


LIBRARIES = {
    "scikit-learn": ("sklearn", scikit_learn),
    "imbalanced-learn": ("imblearn", imbalanced_learn),
    "PyCM": ("pycm", pycm),
    "torchmetrics": ("torchmetrics", torchmetrics),
}


def disagreement(library: str, peer: Peer, result: MeasureVerdict) -> str | None:
    """How a finding differs from what spec/conventions.toml says of the library."""
    declared = libraries().get(library)
    if declared is None:
        return None
    if result.verdict == "other-measure":
        found, expected = result.matches[0].measure, declared.names.get(peer.measure)
        return None if found == expected else f"{peer.call} computes {found}, not {expected}"
    if peer.measure not in declared.offers:
        return None
    followed = [result.convention, *result.equivalent_conventions]
    if (declared.undefined, declared.classes) in [(c.undefined, c.classes) for c in followed if c]:
        return None
    return f"{peer.call} follows {result.convention}, not {declared.convention}"
