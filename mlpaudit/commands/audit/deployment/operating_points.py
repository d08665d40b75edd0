"""The threshold that meets a rule, or costs least, and how the model does there."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import inf

import numpy as np
from msgspec import structs

from mlpaudit.commands.audit.deployment.prevalence import measures_at
from mlpaudit.commands.audit.deployment.thresholds import ChosenThresholds, Goal, ScoredRows
from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.errors import InputError
from mlpaudit.figures.gates import Gate, parse_gate
from mlpaudit.measures.costs import EXPECTED_COST, prices_one_class
from mlpaudit.measures.evaluate import Score, class_index
from mlpaudit.measures.formulas.from_scores import can_rank
from mlpaudit.measures.names import Reference
from mlpaudit.measures.ratio import Ratio
from mlpaudit.measures.registry import registry
from mlpaudit.results import Record
from mlpaudit.statistics.curves import shortest_threshold
from mlpaudit.statistics.estimates import Estimator
from mlpaudit.statistics.groups import hull
from mlpaudit.words import amount, counted, decimal, listed, quoted

CHEAPEST = "cheapest"


class OperatingPoint(Record, frozen=True, kw_only=True):
    rule: str
    """As --at has it, or `cheapest` for the threshold with the least expected cost."""
    label: str
    """The class that is flagged. The measures are of this class against all the others."""
    threshold: float | None
    """The lowest score that is flagged: a logit, if the scores are logits.

    None if no threshold meets the rule, or if it is cheapest to flag nothing.
    """
    measures: dict[str, Score]
    """On the rows that chose the threshold, which flatters it. Empty if none meets the rule."""
    cross_validated: dict[str, Score]
    """Each row judged by a threshold that was chosen without its fold. Empty with too few rows."""
    message: str


def parse_rule(text: str) -> Gate:
    """A rule of --at, which is written as a plain gate is."""
    example = "such as 'recall>=0.9' or 'precision[cat]>=0.8', in quotes"
    if not {"<", ">", "≥", "≤"} & set(text):
        raise InputError(
            f"--at cannot be {quoted(text)}. Give a rule {example}. To use a threshold that you "
            "have already, give --threshold."
        )
    rule = parse_gate(text)
    rule.refuse_out_of_range()
    if rule.end or rule.column:
        raise InputError(
            f"--at cannot be {quoted(text)}. Give a rule on a plain measure, {example}."
        )
    if not rule.reference.measure.reads_matrix:
        raise InputError(
            f"no threshold changes {rule.reference}, so --at cannot be {quoted(text)}. "
            f"Give a rule {example}."
        )
    return rule


def operating_points(
    evidence: Evidence, rules: Sequence[Gate], estimator: Estimator, shares: Array | None
) -> tuple[tuple[OperatingPoint, ...], tuple[OperatingPoint, ...]]:
    """One for each rule and, with costs, the cheapest: on the rows as they are, and then at
    `shares`, the prevalence of each of two classes."""
    goals = list(_goals(evidence, rules, estimator))
    asked: dict[Goal, Array | None] = dict.fromkeys(goals)
    if shares is not None:
        asked |= {_at_shares(goal, shares, evidence): shares for goal in goals}
    found = {}
    for label in dict.fromkeys(goal.options.positive for goal in goals):
        rows = _scored_rows(evidence, str(label), estimator.seed)
        own = [goal for goal in asked if goal.options.positive == label]
        for goal, choice in zip(own, rows.choices(own), strict=True):
            found[goal] = _operating_point(evidence, rows, goal, choice, estimator, asked[goal])
    points = tuple(found[goal] for goal in asked)
    return points[: len(goals)], points[len(goals) :]


def _goals(evidence: Evidence, rules: Sequence[Gate], estimator: Estimator) -> Iterator[Goal]:
    scores, positive = evidence.probabilities, estimator.options.positive
    if scores is None or not can_rank(scores):
        if rules:
            raise InputError(
                "--at needs each row's score for the class, and this input has "
                f"{'only the confidence in its answer' if scores else 'none'}. "
                "Give them with --scores COLUMNS."
            )
        return
    for rule in rules:
        yield _goal(rule.reference, rule, scores, estimator)
    cost = registry().get(EXPECTED_COST)
    if cost and (len(scores.labels) == 2 or prices_one_class(cost)):
        options = structs.replace(estimator.options, positive=positive or scores.labels[1])
        yield _goal(Reference(cost), None, scores, replace(estimator, options=options))


def _goal(
    reference: Reference, rule: Gate | None, scores: Probabilities, estimator: Estimator
) -> Goal:
    labels, options = scores.labels, reference.options(estimator.options)
    if reference.label is None and options.positive is None:
        raise InputError(
            f"--at {quoted(str(rule))} does not say which class to flag. Name it with --positive, "
            f"or as in recall[LABEL]: {listed(labels, word='or')}."
        )
    label = labels[class_index(reference, labels, options)]
    options = structs.replace(options, positive=label, classes="seen")
    if len(labels) == 2:
        return Goal(reference, rule, (labels[0], labels[1]), options)
    if reference.measure.scope != "class" and not prices_one_class(reference.measure):
        raise InputError(
            f"a threshold on one of {len(labels):,} classes does not settle {reference}. "
            "Give --at a measure of that class, such as recall[LABEL]."
        )
    return Goal(reference, rule, (label, f"not {label}"), options)


def _at_shares(goal: Goal, shares: Array, evidence: Evidence) -> Goal:
    own = goal.labels.index(str(goal.options.positive))
    weights = Ratio(shares, evidence.tally.class_counts().support).divide(exact=False)[0]
    return replace(goal, weights=(weights[own], weights[1 - own]))


def _scored_rows(evidence: Evidence, label: str, seed: int) -> ScoredRows:
    p, groups = evidence.probabilities, evidence.groups
    assert p is not None
    index, support = p.labels.index(label), evidence.tally.class_counts().support
    if not 0 < support[index] < support.sum():
        raise InputError(
            f"a threshold needs rows of {quoted(label)} and rows of another class. Add test rows."
        )
    scores = p.thresholds(index, p.sort_keys[:, index]).astype(float)
    return ScoredRows(scores, p.true == index, p.weights, groups.dense if groups else None, seed)


def _operating_point(
    evidence: Evidence,
    rows: ScoredRows,
    goal: Goal,
    choice: ChosenThresholds,
    estimator: Estimator,
    shares: Array | None,
) -> OperatingPoint:
    p, label, threshold = evidence.probabilities, str(goal.options.positive), choice.threshold
    assert p is not None
    point = OperatingPoint(
        rule=str(goal.rule or CHEAPEST),
        label=label,
        threshold=None if threshold == inf else threshold,
        measures={},
        cross_validated={},
        message="",
    )
    if threshold is None:
        nearest = decimal(choice.nearest, 3)
        return structs.replace(point, message=f"No threshold meets it: the nearest is {nearest}.")
    held_out, caveat = _cross_validated(rows, choice.without_fold)
    measure = _measurer(evidence, rows, goal, estimator, shares)
    measures = measure(rows.scores >= threshold)
    return structs.replace(
        point,
        measures=measures,
        cross_validated={} if held_out is None else _widened(measure(held_out), measures),
        message=_in_words(p, rows, label, threshold, shares) + caveat,
    )


def _widened(held_out: dict[str, Score], chosen: dict[str, Score]) -> dict[str, Score]:
    """Stretch each cross-validated interval over that of the final threshold.

    With few rows of the class, the folds' thresholds differ a lot from the one that will be used.
    """

    def widened(score: Score, other: Score) -> Score:
        if score.interval is None or other.interval is None:
            return score
        low, high = hull(score.interval, other.interval)
        return structs.replace(score, interval=(float(low), float(high)))

    return {name: widened(score, chosen[name]) for name, score in held_out.items()}


def _cross_validated(rows: ScoredRows, chosen: Sequence[float | None]) -> tuple[Mask | None, str]:
    """The rows that thresholds chosen on the other folds flag, and a sentence on any trouble."""
    if not chosen:
        return None, " The class has too few independent rows to cross-validate that."
    unmet, count = chosen.count(None), len(chosen)
    flagged = rows.scores >= np.array([inf if x is None else x for x in chosen])[rows.folds]
    caveat = f" In {unmet} of {count} folds no threshold met the rule, and nothing is flagged."
    return flagged, caveat if unmet else ""


def _measurer(
    evidence: Evidence, rows: ScoredRows, goal: Goal, estimator: Estimator, shares: Array | None
) -> Callable[[Mask], dict[str, Score]]:
    """From the rows that are flagged to their measures."""
    own = goal.labels.index(str(goal.options.positive))
    weights = evidence.probabilities.weights if evidence.probabilities else None
    is_binary = goal.labels == evidence.labels
    prices_it = goal.options.positive == estimator.options.positive
    estimator = replace(estimator, options=goal.options)

    def is_kept(name: str) -> bool:
        measure = registry()[name]
        is_own = measure.scope == "class" or (prices_it and prices_one_class(measure))
        return measure.reads_matrix and (is_binary or is_own)

    def measure(flagged: Mask) -> dict[str, Score]:
        true, pred = ((x if own else ~x).astype(np.intp) for x in (rows.is_own, flagged))
        decided = Evidence.of_rows(goal.labels, true, pred, weights, evidence.groups)
        if shares is None:
            scores = estimator.every_measure(decided)
        else:
            scores = measures_at(shares, decided, estimator)
        return {name: score for name, score in scores.items() if is_kept(name)}

    return measure


def _in_words(
    p: Probabilities, rows: ScoredRows, label: str, threshold: float, shares: Array | None
) -> str:
    if threshold == inf:
        return f"It is cheapest to flag no row as {quoted(label)}."
    flagged, unit = rows.scores >= threshold, "row" if p.weights is None else "weighted row"
    found, alarms = p.summed(flagged & rows.is_own), p.summed(flagged & ~rows.is_own)
    where = "" if shares is None else " among the test rows"
    return (
        f"Flagging {quoted(label)} at a {'score' if p.log_odds is None else 'logit'} of "
        f"{shortest_threshold(threshold, rows.scores)} or more finds {amount(found)} of its "
        f"{counted(p.summed(rows.is_own), unit)}, with {counted(alarms, 'false alarm')}{where}."
    )
