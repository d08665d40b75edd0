"""Correct metric code, in many styles and conventions. `verify` must accuse none of it."""

import math
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from statistics import mean
from typing import NamedTuple

import numpy as np


class Sound(NamedTuple):
    function: object
    measure: str
    convention: str
    options: dict


SOUND = {}


def sound(measure, convention="strict seen", **options):
    def register(function):
        SOUND[function.__name__] = Sound(function, measure, convention, options)
        return function

    return register


def table(y_true, y_pred, weights=None):
    labels, codes = np.unique(np.concatenate([y_true, y_pred]), return_inverse=True)
    cells = codes[: len(y_true)] * len(labels) + codes[len(y_true) :]
    return np.bincount(cells, weights, len(labels) ** 2).reshape(len(labels), -1).astype(float)


def four(matrix):
    tp = np.diag(matrix)
    fp, fn = matrix.sum(0) - tp, matrix.sum(1) - tp
    return tp, fp, fn, matrix.sum() - tp - fp - fn


def counters(y_true, y_pred):
    hits = Counter(t for t, p in zip(y_true, y_pred, strict=True) if t == p)
    return hits, Counter(y_true), Counter(y_pred)


def binary(y_true, y_pred):
    return tuple(float(np.sum((y_true == t) & (y_pred == p))) for t, p in ((1, 1), (0, 1), (1, 0)))


@sound("accuracy")
def one_liner(y_true, y_pred):
    return np.mean(y_true == y_pred)


@sound("accuracy", takes="lists")
def in_decimals(y_true, y_pred):
    return Decimal(sum(map(lambda t, p: t == p, y_true, y_pred))) / len(y_true)


@sound("precision_macro", "zero seen", takes="lists")
def zero_filled(y_true, y_pred):
    hits, true, predicted = counters(y_true, y_pred)
    return mean(hits[c] / predicted[c] if predicted[c] else 0 for c in true | predicted)


@sound("precision_macro", "one seen")
def one_filled(y_true, y_pred):
    tp, fp, _, _ = four(table(y_true, y_pred))
    return np.divide(tp, tp + fp, out=np.ones_like(tp), where=tp + fp > 0).mean()


@sound("precision_macro", "skip seen")
def nan_mean(y_true, y_pred):
    tp, fp, _, _ = four(table(y_true, y_pred))
    return np.nanmean(tp / (tp + fp))


@sound("precision_macro")
def gives_nan(y_true, y_pred):
    tp, fp, _, _ = four(table(y_true, y_pred))
    return np.mean(tp / (tp + fp))


@sound("precision_macro", takes="lists")
def divides_by_zero(y_true, y_pred):
    hits, true, predicted = counters(y_true, y_pred)
    return mean(Fraction(hits[c], predicted[c]) for c in true | predicted)


@sound("recall_macro", takes="lists")
def gives_none(y_true, y_pred):
    hits, true, predicted = counters(y_true, y_pred)
    return None if set(predicted) - set(true) else mean(hits[c] / true[c] for c in true)


@sound("f1_macro", "strict truth", takes="lists")
def over_the_truth(y_true, y_pred):
    hits, true, predicted = counters(y_true, y_pred)
    return mean(2 * hits[c] / (true[c] + predicted[c]) for c in true)


@sound("f1_macro", "zero declared", kwargs={"classes": "{classes}"})
def keras_style(y_true, y_pred, classes):
    true, pred = (np.eye(classes, dtype=np.float32)[y.astype(int)] for y in (y_true, y_pred))
    tp = (true * pred).sum(0)
    precision, recall = tp / (pred.sum(0) + 1e-7), tp / (true.sum(0) + 1e-7)
    return (2 * precision * recall / (precision + recall + 1e-7)).mean()


@sound("f1_macro", "skip seen needing both", takes="lists")
def yardstick_style(y_true, y_pred):
    hits, true, predicted = counters(y_true, y_pred)
    return mean(2 * hits[c] / (true[c] + predicted[c]) for c in true.keys() & predicted)


@sound("f2_weighted")
def with_weights(y_true, y_pred, sample_weight=None):
    tp, fp, fn, _ = four(table(y_true, y_pred, sample_weight))
    return np.average(5 * tp / (5 * tp + 4 * fn + fp), weights=tp + fn)


@sound("recall_macro", "zero declared", accepts="indices")
def up_to_the_largest_label(y_true, y_pred):
    size = int(max(y_true.max(), y_pred.max())) + 1
    hits = np.bincount(y_true[y_true == y_pred], minlength=size)
    return np.mean(hits / np.maximum(np.bincount(y_true, minlength=size), 1))


@sound("recall_macro", "zero declared", labels=["cat", "dog", "bird"])
def three_fixed_classes(y_true, y_pred):
    animals = ("cat", "dog", "bird")
    return mean(
        np.sum((y_true == a) & (y_pred == a)) / max(np.sum(y_true == a), 1) for a in animals
    )


@sound("mcc", "zero seen", takes="matrix")
def matthews(matrix):
    true, predicted, n = (
        matrix.sum(1).astype(float),
        matrix.sum(0).astype(float),
        float(matrix.sum()),
    )
    spread = math.sqrt((n * n - true @ true) * (n * n - predicted @ predicted))
    return (n * np.trace(matrix) - true @ predicted) / spread if spread else 0


@sound("kappa", takes="matrix")
def kappa_in_float32(matrix):
    shares = (matrix / matrix.sum()).astype(np.float32)
    chance = shares.sum(0) @ shares.sum(1)
    return (np.trace(shares) - chance) / (1 - chance)


@sound("precision", "zero seen")
def of_the_positive_class(y_true, y_pred):
    tp, fp, _ = binary(y_true, y_pred)
    return tp / (tp + fp) if tp + fp else 0.0


@sound("recall[spam]")
def of_a_named_class(y_true, y_pred):
    return np.mean(y_pred[y_true == "spam"] == "spam")


@sound("specificity")
def as_an_array(y_true, y_pred):
    _, fp, _, tn = four(table(y_true, y_pred))
    return tn / (tn + fp)


@sound("recall", takes="lists")
def as_a_mapping(y_true, y_pred):
    hits, true, _ = counters(y_true, y_pred)
    return {label: hits[label] / rows for label, rows in true.items()}


@sound("roc_auc")
def by_ranks(y_true, y_score):
    negatives, positives = np.sort(y_score[y_true == 0]), y_score[y_true == 1]
    below = np.searchsorted(negatives, positives) + np.searchsorted(negatives, positives, "right")
    return below.sum() / (2 * len(positives) * len(negatives))


@sound("roc_auc", positive="spam")
def by_all_pairs(y_true, y_score):
    return np.mean(np.sign(y_score[y_true == "spam", None] - y_score[y_true != "spam"]) + 1) / 2


@sound("log_loss")
def clipped(y_true, y_score):
    return -np.log(np.clip(y_score[np.arange(len(y_true)), y_true], 1e-7, 1 - 1e-7)).mean()


@sound("brier")
def of_two_classes(y_true, y_score):
    return np.mean((y_score - y_true) ** 2)


@sound("ece", bins=15)
def right_closed_bins(y_true, y_score):
    confidence, right = y_score.max(1), y_score.argmax(1) == y_true
    gaps = np.bincount(np.ceil(confidence * 15).astype(int), right - confidence)
    return np.abs(gaps).sum() / len(y_true)


@sound("top_2_accuracy")
def ties_by_position(y_true, y_score):
    return (np.argsort(-y_score, axis=1)[:, :2] == y_true[:, None]).any(1).mean()


@sound("hamming_loss")
def of_indicators(y_true, y_pred):
    return np.mean(y_true != y_pred)


@sound("precision_micro", multilabel=True)
def pooled_labels(y_true, y_pred):
    return (y_true & y_pred).sum() / y_pred.sum()
