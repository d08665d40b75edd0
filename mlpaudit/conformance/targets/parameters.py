"""What the names of parameters suggest about a call. They only choose what is tried first."""

import re
from typing import Literal

from mlpaudit.conformance.settings import CLASSES, LABELS, Order
from mlpaudit.conformance.targets.calling import Interface

USUAL_KEYWORDS = {
    **dict.fromkeys(("num_classes", "n_classes", "nb_classes", "num_labels", "n_labels"), CLASSES),
    **dict.fromkeys(("labels", "classes", "class_names"), LABELS),
}
SAMPLE_WEIGHTS = ("sample_weight", "sample_weights")
MAYBE_SAMPLE_WEIGHTS = ("weights", "weight", "w")
"""These may also be class weights, or the weighting of kappa."""

_PREDICTIONS = re.compile(r"pred|out|input|logit|score|prob|hat|hyp|^p$")
_TRUTH = re.compile(r"true|truth|target|label|gold|ref|actual|^(gt|t|y)$")


def hinted_order(interface: Interface) -> Order | None:
    """The order that the first two parameters' names suggest, if they suggest one."""
    if len(interface.parameters) < 2:
        return None
    first, second = (
        1 if _PREDICTIONS.search(name) else -1 if _TRUTH.search(name) else 0
        for name in map(str.lower, interface.parameters[:2])
    )
    return None if first == second else "pred-first" if first > second else "truth-first"


def hinted_pred_as(interface: Interface) -> Literal["logits", "probabilities"] | None:
    names = " ".join(interface.parameters[:2]).lower()
    return "logits" if "logit" in names else "probabilities" if "prob" in names else None
