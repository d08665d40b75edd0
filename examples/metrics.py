"""A team's own metric code, for `mlpaudit verify`. One function is right, and one is not."""

from collections import Counter


def macro_f1(y_true, y_pred):
    hits = Counter(t for t, p in zip(y_true, y_pred, strict=True) if t == p)
    true, predicted = Counter(y_true), Counter(y_pred)
    scores = [2 * hits[label] / (true[label] + predicted[label]) for label in true | predicted]
    return sum(scores) / len(scores)


def precision(y_true, y_pred):
    true_positives = false_positives = 0
    for truth, answer in zip(y_true, y_pred, strict=True):
        if truth == 1 and answer == 1:
            true_positives += 1
        elif truth == 1:
            false_positives += 1
    return true_positives / (true_positives + false_positives)
