"""Findings on a classifier's scores. Their thresholds are in docs/findings.md."""

from collections.abc import Iterable, Iterator
from math import log, sqrt

import numpy as np

from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.scores.probabilities import LEAST_PROBABILITY, Probabilities
from mlpaudit.counts.scores.ranking import Ranking
from mlpaudit.findings.finding import Finding
from mlpaudit.measures.formulas import from_scores
from mlpaudit.measures.options import Options
from mlpaudit.words import counted, decimal, listed, percent, quoted

MISCALIBRATED_ECE = 0.05
WELL_RANKED_AUC = 0.8
BACKWARDS_AUC = 0.4
FALSE_ALARM_RATE = 0.01
"""The significance level of the tests here: how often chance alone may raise each finding."""


def score_findings(
    evidence: Evidence, options: Options, top_ks: Iterable[int] = ()
) -> list[Finding]:
    """The findings on the scores, if any. `top_ks` are the values of k in claims and gates."""
    p = evidence.probabilities
    if p is None or not p.total:
        return []
    findings = list(_top_k_covers_all(p, {options.top_k, *top_ks}))
    if _are_hard_labels(p):  # every other fault of such scores follows from this one
        return [_hard_labels(), *findings]
    if from_scores.can_rank(p):
        auc = from_scores.roc_auc(p).divide(exact=False)[0]
        significant = _beyond_chance(p, auc)
        never_predicted = evidence.tally.class_counts().predicted == 0
        findings += _ranked_backwards(p, auc, significant & (auc <= BACKWARDS_AUC))
        findings += _threshold_at_fault(
            p, auc, significant & never_predicted & (auc >= WELL_RANKED_AUC)
        )
    if from_scores.has_confidence(p):
        findings += _miscalibrated(p, options.bins)
    if from_scores.has_distribution(p):
        findings += _log_loss_floored(p)
    return findings


def _are_hard_labels(p: Probabilities) -> bool:
    if not from_scores.can_rank(p) or p.log_odds is not None:
        return False
    ones = p.scores == 1
    return any((ones | (p.scores == other)).all() for other in (0, -1))


def _hard_labels() -> Finding:
    return Finding(
        code="auc-from-hard-labels",
        severity="warning",
        classes=(),
        message=(
            "The scores only say yes or no, so they rank nothing: each ROC AUC is just the mean "
            "of recall and specificity."
        ),
        advice="Give the probabilities or margins from before the decision was made.",
    )


def _top_k_covers_all(p: Probabilities, ks: set[int]) -> Iterator[Finding]:
    if from_scores.has_runners_up(p) and max(ks) >= (classes := p.scores.shape[1]):
        yield Finding(
            code="top-k-covers-all",
            severity="warning",
            classes=(),
            message=f"Top-{max(ks)} accuracy over {classes:,} classes is 100% for any model.",
            advice=f"Use a k below {classes:,}.",
        )


def _beyond_chance(p: Probabilities, auc: Array) -> Mask:
    """The classes whose ROC AUC differs significantly from ½, by a Mann–Whitney test.

    For random scores the variance of the AUC is about (1/positives + 1/negatives) / 12. With
    weights, each count is Kish's effective sample size, (Σw)² / Σw².
    """
    sizes = p.sizes / p.sizes.max()
    amount, squares = (np.bincount(p.true, x, len(p.labels)) for x in (sizes, sizes**2))
    rest, rest_squares = amount.sum() - amount, squares.sum() - squares
    defined = (amount**2 > 0) & (rest > 0)
    variance = squares / np.where(defined, amount, 1) ** 2
    variance += rest_squares / np.where(defined, rest, 1) ** 2
    # The critical z², from the tail bound exp(−z²/2) with a Bonferroni correction for the classes.
    needed = 2 * log(len(p.labels) / FALSE_ALARM_RATE)
    return np.asarray(defined & ((auc - 0.5) ** 2 > needed * variance / 12))


def _ranked_backwards(p: Probabilities, auc: Array, which: Mask) -> Iterator[Finding]:
    if not which.any():
        return
    order = sorted(np.flatnonzero(which).tolist(), key=lambda i: auc[i])
    if p.positive is not None:
        order = [p.positive]
    classes = tuple(p.labels[i] for i in order)
    yield Finding(
        code="ranked-backwards",
        severity="warning",
        classes=classes,
        message=(
            f"The scores for {listed(classes, 3)} are lower on the class's own rows than on "
            f"others: ROC AUC is {'as low as ' if order[1:] else ''}{decimal(auc[order[0]], 3)}, "
            "where a guess has 0.5."
        ),
        advice=(
            "Check that each column of scores belongs to the class that it was matched with "
            "(--labels, --positive). If it does, the model is worse than a guess there."
        ),
    )


def _threshold_at_fault(p: Probabilities, auc: Array, which: Mask) -> Iterator[Finding]:
    if not which.any():
        return
    order = sorted(np.flatnonzero(which).tolist(), key=lambda i: -auc[i])
    classes = tuple(p.labels[i] for i in order)
    recall, precision = _best_threshold(p.rankings[order[0]])
    areas = dict.fromkeys(decimal(auc[i], 2) for i in (order[-1], order[0]))
    yield Finding(
        code="threshold-at-fault",
        severity="note",
        classes=classes,
        message=(
            f"{listed(classes, 3)} {'are' if order[1:] else 'is'} never predicted, yet ranked well "
            f"(ROC AUC {' to '.join(areas)}). A threshold of its own would find {percent(recall)} "
            f"of {quoted(classes[0])} at {percent(precision)} precision on these rows."
        ),
        advice="The decision rule loses what the model knows. Tune thresholds on other rows.",
    )


def _best_threshold(r: Ranking) -> tuple[float, float]:
    """Recall and precision at the threshold with the highest F1."""
    found = np.cumsum(r.hits)
    best = np.argmax(found / (found + r.through + r.positives))
    return float(found[best] / found[-1]), float(r.precision[best])


def _miscalibrated(p: Probabilities, bins: int) -> Iterator[Finding]:
    binned = p.binned(bins)
    error = float(from_scores.ece(p, bins=bins).divide(exact=False)[0])
    if error < MISCALIBRATED_ECE or error <= (chance := chance_ece(p, bins)):
        return
    worst = np.abs(binned.hits - binned.confidence).argmax()
    said, seen = (
        percent(x[worst] / binned.amount[worst]) for x in (binned.confidence, binned.hits)
    )
    classes = () if p.positive is None else (p.labels[p.positive],)
    gap = (
        f"Rows given about {said} for {listed(classes)} belong to it {seen} of the time."
        if classes
        else f"Answers given with about {said} confidence are right {seen} of the time."
    )
    yield Finding(
        code="miscalibrated",
        severity="warning",
        classes=classes,
        message=(
            f"The calibration error (ECE) is {percent(error)}, and chance explains at most "
            f"{percent(chance)}. {gap}"
        ),
        advice="Do not read these scores as probabilities until they are recalibrated.",
    )


def chance_ece(p: Probabilities, bins: int) -> float:
    """The ECE that sampling noise alone exceeds with a probability under FALSE_ALARM_RATE.

    Even perfectly calibrated scores have a positive ECE in a sample. Its mean is at most the sum of
    the bins' standard deviations, and Bernstein's inequality gives the margin above that.
    """
    shares, confidence = p.sizes / p.total, p.forecasts[0].clip(0, 1)
    variances = np.bincount(p.bin_of(bins), shares**2 * confidence * (1 - confidence))
    log_inverse_rate = -log(FALSE_ALARM_RATE)
    margin = sqrt(2 * log_inverse_rate * variances.sum()) + log_inverse_rate / 3 * shares.max()
    return float(np.sqrt(variances).sum() + margin)


def _log_loss_floored(p: Probabilities) -> Iterator[Finding]:
    floored = (p.of_truth < LEAST_PROBABILITY) & (p.sizes > 0)
    if floored.any():
        share = p.summed(p.surprises * floored) / p.summed(p.surprises)
        yield Finding(
            code="log-loss-floored",
            severity="note",
            classes=(),
            message=(
                f"In {counted(floored.sum(), 'row')} the true class has a probability of 0, or "
                f"next to it. Log loss takes that as 2^-52, which makes {percent(share)} of it."
            ),
            advice="Save the probabilities with more digits, or compare models by the Brier score.",
        )
