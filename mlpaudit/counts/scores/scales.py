"""What kind of numbers some scores are, and how logits become probabilities."""

from typing import Literal

import numpy as np

from mlpaudit.counts.class_counts import Array

Scale = Literal["probabilities", "outputs", "margins"]
"""Probabilities sum to 1 in each row. Outputs only lie between 0 and 1. Margins only rank."""

FLOAT_SLACK = 1e-6
"""How far single precision can carry a probability past 0 or 1."""

_ALWAYS_ROUNDING = 0.0100001  # a softmax in bfloat16 is off by up to 0.008
_NEVER_ROUNDING = 0.2
_LARGEST_LOGIT = 1e300


def scale_of(scores: Array) -> Scale:
    if scores.min(initial=0) < -FLOAT_SLACK or scores.max(initial=0) > 1 + FLOAT_SLACK:
        return "margins"
    return "probabilities" if scores.ndim == 1 or sums_to_one(scores) else "outputs"


def largest_excess(scores: Array) -> float:
    """How far from 1 any row's sum is."""
    return float(np.abs(np.einsum("ij->i", scores) - 1).max(initial=0))


def sums_to_one(scores: Array) -> bool:
    """Whether rounding, to the decimals that the scores have, explains every row's sum."""
    excess = largest_excess(scores)
    if not _ALWAYS_ROUNDING < excess <= _NEVER_ROUNDING:
        return excess <= _ALWAYS_ROUNDING
    return any(
        excess <= scores.shape[1] * 0.5 / 10**places + FLOAT_SLACK
        and np.abs(scores - scores.round(places)).max() < FLOAT_SLACK / 10
        for places in (1, 2, 3, 4)
    )


def log_odds_of(logits: Array) -> Array:
    """ln(p / (1 − p)) for each p of the softmax. A single column is that already."""
    logits = np.clip(logits, -_LARGEST_LOGIT, _LARGEST_LOGIT)
    if logits.ndim == 1:
        return logits
    top = np.arange(len(logits)), logits.argmax(axis=1)
    behind = logits - logits[top][:, None]
    behind[top] = -np.inf
    second = behind.max(axis=1, keepdims=True)
    # The others are summed apart from the top class, beside which they can round to nothing.
    others = second + np.log(np.exp(behind - second).sum(axis=1, keepdims=True))
    odds: Array = behind - np.log1p(np.exp(others) - np.exp(behind))
    odds[top] = -others[:, 0]
    return np.where(behind == 0, -others, odds)  # a class that ties with the top one stays tied


def probability_of(log_odds: Array) -> Array:
    """The sigmoid, without overflow."""
    lesser = np.exp(-np.abs(log_odds))
    return np.asarray(np.where(log_odds >= 0, 1, lesser) / (1 + lesser))
