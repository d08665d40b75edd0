"""Tell whether scores are probabilities, and convert logits to probabilities."""

from functools import partial
from typing import Literal

import numpy as np

from mlpaudit.counts.blocks import by_blocks
from mlpaudit.counts.class_counts import Array

Scale = Literal["probabilities", "outputs", "margins"]
"""Probabilities lie in [0, 1] and sum to 1 in each row. Outputs lie in [0, 1] but do not sum to 1,
like independent sigmoids. Margins are any other numbers, and can only be ranked."""

FLOAT_SLACK = 1e-6
"""The error of float32 rounding."""

_OVERSHOOT = 1e-3
"""How far outside [0, 1] a probability may lie: one step of float16, or an added epsilon."""
_ALWAYS_ROUNDING = 0.0100001  # a softmax in bfloat16 is off by up to 0.008
_NEVER_ROUNDING = 0.2
_LARGEST_LOGIT = 1e300


def scale_of(scores: Array) -> Scale:
    lowest, highest = float(scores.min(initial=0)), float(scores.max(initial=0))
    if lowest < -max(FLOAT_SLACK, _OVERSHOOT * highest) or highest > 1 + _OVERSHOOT:
        return "margins"
    return "probabilities" if scores.ndim == 1 or sums_to_one(scores) else "outputs"


def largest_excess(scores: Array) -> float:
    """The largest distance of a row's sum from 1."""
    return float(by_blocks(_excess, scores).max(initial=0))


def _excess(scores: Array) -> Array:
    return np.asarray(np.abs(np.einsum("ij->i", scores.astype(float, copy=False)) - 1))


def sums_to_one(scores: Array) -> bool:
    """Whether every row sums to 1, apart from rounding.

    Up to 0.01 off is always accepted, and over 0.2 never. In between, the scores must have been
    rounded to d ≤ 4 decimals, which can move a sum by half of 10^−d for each column.
    """
    excess = largest_excess(scores)
    if not _ALWAYS_ROUNDING < excess <= _NEVER_ROUNDING:
        return excess <= _ALWAYS_ROUNDING
    return any(
        excess <= scores.shape[1] * 0.5 / 10**places + FLOAT_SLACK
        and by_blocks(partial(_is_rounded, places=places), scores).all()
        for places in (1, 2, 3, 4)
    )


def _is_rounded(scores: Array, places: int) -> Array:
    return np.asarray(np.abs(scores - scores.astype(float).round(places)) < FLOAT_SLACK / 10)


def log_odds_of(logits: Array) -> Array:
    """ln(p / (1 − p)) for each softmax probability p. A single column of logits is that already."""
    return by_blocks(_log_odds, logits)


def _log_odds(logits: Array) -> Array:
    logits = logits.astype(float, copy=False)
    logits = np.clip(logits, -_LARGEST_LOGIT, _LARGEST_LOGIT)
    if logits.ndim == 1:
        return logits
    top = np.arange(len(logits)), logits.argmax(axis=1)
    below_top = logits - logits[top][:, None]
    below_top[top] = -np.inf
    second = below_top.max(axis=1, keepdims=True)
    # Take the log-sum-exp of the other classes without the top one, which could swamp them.
    others = second + np.log(np.exp(below_top - second).sum(axis=1, keepdims=True))
    odds: Array = below_top - np.log1p(np.exp(others) - np.exp(below_top))
    odds[top] = -others[:, 0]
    return np.where(below_top == 0, -others, odds)  # a class that ties with the top one stays tied


def probability_of(log_odds: Array) -> Array:
    """The sigmoid, without overflow."""
    lesser = np.exp(-np.abs(log_odds))
    return np.asarray(np.where(log_odds >= 0, 1, lesser) / (1 + lesser))
