"""One measure of one input, as a value that can say why it is undefined."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from statistics import fmean

import numpy as np

from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.labels import sort_labels, usual_positive
from mlpaudit.errors import InputError
from mlpaudit.measures.averaging import Evaluation, evaluate, finite
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.results import NumericRecord
from mlpaudit.words import listed, quoted

_NEEDS = {
    "counts": "one label a row. For multilabel rows use subset_accuracy or hamming_loss",
    "cells": "one label a row, and for weighted kappa at most 200 classes",
    "probabilities": "scores of a kind that this input does not have (`mlpaudit measures` says "
    "which). Give them with --scores",
    "label_sets": "multilabel rows. Give them with --multilabel, and not as counts that an "
    "earlier release saved. For one label a row use accuracy or error_rate",
}


class Score(NumericRecord, frozen=True, kw_only=True):
    """A measure's value, which is None where it is undefined."""

    interval: tuple[float, float] | None = None
    """Sampling uncertainty. Only an audit fills it in."""
    undefined_for: tuple[str, ...] = ()
    """The classes whose own value is 0/0, even where a convention then filled or skipped them."""
    cause: str | None = None
    bounds: tuple[float, float] | None = None
    """The least and the most that the value could be, whatever each 0/0 is taken to be."""


def score_of(reference: Reference, evidence: Evidence, options: Options) -> Score:
    """The named measure, in floats."""
    evaluation = evaluation_of(reference, evidence, options)
    gaps = np.flatnonzero(evaluation.gaps).tolist()
    return as_score(reference.measure, evaluation, tuple(evidence.labels[i] for i in gaps))


def mean_score(reference: Reference, runs: Sequence[Evidence], options: Options) -> Score:
    return mean_of([score_of(reference, run, options) for run in runs])


def mean_of(scores: Sequence[Score]) -> Score:
    """The mean over runs, which is undefined if any run's value is."""
    if len(scores) == 1:
        return scores[0]
    values = [score.value for score in scores if score.value is not None]
    ends = [score.bounds or (score.value, score.value) for score in scores]
    low, high = np.array(ends, dtype=float).mean(axis=0).tolist()
    cause = next((score.cause for score in scores if score.cause), None)
    if cause:  # what "never" happened in one run may well have happened in another
        cause = f"in at least one run {cause.replace('is never predicted', 'gets no predictions')}"
    return Score(
        value=fmean(values) if len(values) == len(scores) else None,
        undefined_for=sort_labels({label for score in scores for label in score.undefined_for}),
        cause=cause,
        bounds=finite((low, high)) if cause else None,
    )


def exact_value(reference: Reference, evidence: Evidence, options: Options) -> Fraction | None:
    """The named measure in exact arithmetic, or None where it is undefined."""
    evaluation = evaluation_of(reference, evidence, options, exact=True)
    return Fraction(evaluation.value.item()) if evaluation.defined else None


def all_scores(evidence: Evidence, options: Options) -> dict[str, Score]:
    """Every measure that applies, by id. A per-class one is given for the positive class only."""
    return {x.id: score_of(Reference(x), evidence, options) for x in reported(evidence, options)}


def reported(evidence: Evidence, options: Options) -> list[Measure]:
    """The measures that apply, less the per-class ones if there is no positive class."""
    return [
        measure
        for measure in applicable(evidence)
        if measure.scope != "class" or (options.positive is not None and measure.name == measure.id)
    ]


def applicable(evidence: Evidence) -> list[Measure]:
    """The measures that this input has the data for."""
    return [measure for measure in registry().values() if measure.applies_to(evidence)]


def evaluate_on(
    measure: Measure, evidence: Evidence, options: Options, *, exact: bool = False
) -> Evaluation:
    """A measure over all the input's classes. Measures of probabilities are always floats."""
    if not measure.applies_to(evidence):
        raise InputError(f"{measure.id} needs {_NEEDS[measure.reads]}.")
    counts = evidence.tally.class_counts(exact=exact and measure.reads != "probabilities")
    part = None if measure.reads == "counts" else evidence.part(measure.reads, exact=exact)
    return evaluate(measure, counts, options, part)


def evaluation_of(
    reference: Reference, evidence: Evidence, options: Options, *, exact: bool = False
) -> Evaluation:
    """A single value, with the class picked out where the measure is per class."""
    whole = evaluate_on(reference.measure, evidence, reference.options(options), exact=exact)
    if reference.measure.scope != "class":
        return whole
    index = class_index(with_class(reference, evidence, options), evidence.labels, options)
    own_gap = whole.gaps & (np.arange(len(whole.gaps)) == index)
    return replace(one_class(whole, index), gaps=own_gap)


def one_class(whole: Evaluation, index: int) -> Evaluation:
    return Evaluation(*(array[..., index] for array in vars(whole).values()))


def require_class(reference: Reference, options: Options) -> str:
    """Which class a per-class reference means: the one in brackets, or else the positive one."""
    label = options.positive if reference.label is None else reference.label
    if label is None:
        name = reference.measure.name
        raise InputError(
            f"{name} has a value for each class. Name one, as in {name}[LABEL] or with "
            f"--positive LABEL, or use an average such as {name}_macro."
        )
    return label


def positive_class(evidence: Evidence, options: Options) -> str | None:
    """--positive, or else the usual one of two classes, or that of a single column of scores.

    The usual one is 1, true, yes or positive. How many rows each class has never decides.
    """
    if options.positive is not None:
        return options.positive
    scores, classes = evidence.probabilities, _two_classes(evidence)
    if (usual := usual_positive(set(classes))) in classes:
        return usual
    return usual if scores is None or scores.positive is None else scores.labels[scores.positive]


def with_class(reference: Reference, evidence: Evidence, options: Options) -> Reference:
    """A bare name such as `recall`, with the positive class filled in where the input has one."""
    if reference.measure.scope != "class" or reference.label is not None:
        return reference
    return with_class_among(reference, _two_classes(evidence), positive_class(evidence, options))


def with_class_among(
    reference: Reference, classes: Sequence[str], positive: str | None
) -> Reference:
    """`with_class` from the classes alone. A symmetric measure may take either of two classes."""
    if reference.measure.scope != "class" or reference.label is not None:
        return reference
    if positive is None and len(classes) == 2:
        either = classes[1] if reference.measure.symmetric else None
        positive = usual_positive(set(classes)) or either
    return replace(reference, label=positive)


def _two_classes(evidence: Evidence) -> list[str]:
    """The classes of single-label rows, if there are at most two. A refusal is no class."""
    confusion = evidence.confusion
    if confusion is None or np.count_nonzero(is_class := confusion.is_answer[:-1]) > 2:
        return []
    return [confusion.labels[index] for index in np.flatnonzero(is_class)]


def class_index(reference: Reference, labels: tuple[str, ...], options: Options) -> int:
    label = require_class(reference, options)
    if label not in labels and label.casefold() in labels:  # as --ignore-case leaves them
        label = label.casefold()
    if label not in labels:
        raise InputError(
            f"there is no class {quoted(label)}. Use one of {listed(labels, 10, 'or')}."
        )
    return labels.index(label)


def as_score(measure: Measure, single: Evaluation, undefined_for: tuple[str, ...] = ()) -> Score:
    """A Score from an evaluation of one value, with its bounds where a 0/0 enters it."""
    worst, best = measure.sure_range
    value, low, high = (  # rounding must not carry a value out of its range
        min(max(float(x), worst), best) for x in (single.value, single.low, single.high)
    )
    if single.defined and low == high:
        return Score(value=value)
    return Score(
        value=value if single.defined else None,
        undefined_for=undefined_for,
        cause=measure.spec.undefined_when,
        bounds=finite((low, high)),
    )
