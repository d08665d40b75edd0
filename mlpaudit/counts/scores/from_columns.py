"""Columns of truth and scores become Evidence: a confusion matrix, and scores over its labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlpaudit.counts.arrays import Coded, checked_weights, count_pairs, encode
from mlpaudit.counts.cells import NO_CLASS, MissingLabelError, resolve, summed
from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.labels import Labelling, sort_labels
from mlpaudit.counts.scores.columns import no_column_error, refuse_too_many, score_table
from mlpaudit.counts.scores.interpretation import ScoreMeaning, ScoreTable
from mlpaudit.counts.scores.probabilities import Given, Probabilities
from mlpaudit.counts.scores.scales import (
    FLOAT_SLACK,
    largest_excess,
    log_odds_of,
    probability_of,
    scale_of,
)
from mlpaudit.errors import InputError
from mlpaudit.words import counted, listed, quoted

Place = Callable[[int], str]


@dataclass(frozen=True, eq=False)
class Scored:
    """Evidence with scores, and what was decided on the way."""

    evidence: Evidence
    notes: tuple[str, ...]
    kept: Mask
    """Which of the input's rows are counted."""

    def subset(self, rows: Array) -> Evidence:
        """The evidence in some of the input's rows, by index or mask, over the same labels."""
        whole, confusion = self.evidence.probabilities, self.evidence.confusion
        assert whole is not None
        assert confusion is not None
        part = whole.take(self._positions[rows][self.kept[rows]])
        amounts = np.ones(len(part.true), np.int64) if part.weights is None else part.weights
        cells = summed(part.true, part.pred, amounts, len(part.labels))
        tally = Confusion(part.labels, *cells, len(part.true), declared=confusion.declared)
        return Evidence(tally, part)

    @cached_property
    def _positions(self) -> Array:
        return np.cumsum(self.kept) - 1


def from_scores(
    y_true: object,
    y_pred: object,
    scores: object,
    *,
    columns: Sequence[object] | None = None,
    weights: object = None,
    labelling: Labelling | None = None,
    logits: bool = False,
    threshold: float | None = None,
    positive: object = None,
    given: Given | None = None,
    place: Place = "at index {}".format,
) -> Scored:
    """Evidence from a row of scores, or one score, for each true label.

    `y_pred` may be None, and either column of labels may be `Coded`. `columns` names the scores.
    `given` says what a single column is, where that should not be worked out from it. `place`
    names a row in an error.
    """
    labelling = labelling or Labelling()
    true, offered = _coded(y_true, "y_true"), None if y_pred is None else _coded(y_pred, "y_pred")
    values, names = score_table(scores)
    _refuse_uneven(len(true.codes), offered, len(values))
    sizes = None if weights is None else checked_weights(weights, len(values))
    classes = _classes(true, labelling) | _classes(offered, labelling) | labelling.declared
    names = names if columns is None else columns
    table = ScoreTable(values, names, classes, labelling, logits, labelling.text(positive))
    layout = table.layout(offered, given or (None if threshold is None else "positive"))
    if layout.given == "top" and threshold is not None:
        raise InputError("a threshold cannot be put on the top class's confidence. Leave it out.")
    if offered is None or threshold is not None:
        pred, ties, rule = table.decide(layout, threshold)
    else:
        pred, ties, rule = offered, None, ""

    answered = _answered(true, pred, labelling)
    unscored = _unscored(table, answered, place)
    confusion = _confusion(true, pred, sizes, ~unscored, layout, labelling, place)
    kept = answered & ~unscored
    rows = slice(None) if kept.all() else kept
    probabilities = _probabilities(
        replace(table, values=values[rows]),
        layout,
        confusion,
        _indexes(true, confusion.labels, labelling)[rows],
        _indexes(pred, confusion.labels, labelling)[rows],
        None if sizes is None else sizes[rows],
    )
    notes = list(_notes(probabilities, layout, predicted=ties is None))
    if ties is not None:
        instead = "The predictions in the input are not used. " if offered else ""
        notes.append(f"{instead}The prediction is {rule}: {counted(ties[rows].sum(), 'row')} tied.")
    return Scored(Evidence(confusion, probabilities), tuple(notes), kept)


def _coded(column: object, name: str) -> Coded:
    return column if isinstance(column, Coded) else encode(column, name)


def _refuse_uneven(rows: int, pred: Coded | None, scored: int) -> None:
    for what, found in (("predictions", len(pred.codes) if pred else rows), ("scores", scored)):
        if found != rows:
            raise InputError(
                f"there are true labels for {counted(rows, 'row')} and {what} for {found:,}. "
                "Give both for every row."
            )
    if not rows:
        raise InputError("there are no rows of scores. Give at least one.")


def _classes(column: Coded | None, labelling: Labelling) -> set[str]:
    if column is None:
        return set()
    used = np.flatnonzero(np.bincount(column.codes.astype(np.intp, copy=False))).tolist()
    texts = (labelling.text(column.values[code]) for code in used)
    return {text for text in texts if text} - labelling.ignored


def _indexes(column: Coded, labels: Sequence[str], labelling: Labelling) -> Array:
    index: dict[str | None, int] = {label: i for i, label in enumerate(labels)}
    found = [index.get(labelling.text(value), NO_CLASS) for value in column.values]
    return np.asarray(np.array(found, dtype=np.intp)[column.codes])


def _answered(true: Coded, pred: Coded, labelling: Labelling) -> Mask:
    """The rows that the rules for labels keep."""
    texts = map(labelling.text, true.values)
    kept: Mask = np.array([bool(x) and x not in labelling.ignored for x in texts])[true.codes]
    if labelling.missing == "drop":
        kept &= np.array([bool(labelling.text(value)) for value in pred.values])[pred.codes]
    return kept


def _unscored(table: ScoreTable, needed: Mask, place: Place) -> Mask:
    """The rows to leave out for want of a score."""
    if np.isfinite(table.values).all():
        return np.zeros(len(needed), dtype=bool)
    infinite = needed & np.isinf(table.values).any(axis=1)
    if infinite.any() and not table.logits:
        raise InputError(
            f"{place(int(infinite.argmax()))}: a score is infinite. Give finite scores, "
            "or --logits if these are logits or the logarithms of probabilities."
        )
    empty: Mask = needed & np.isnan(table.values).any(axis=1)
    if empty.any() and table.labelling.missing != "drop":
        raise InputError(
            f"{place(int(empty.argmax()))}: a score is empty or not a number in "
            f"{counted(empty.sum(), 'row')}. "
            "Use --missing drop to leave such rows out, or audit without the scores."
        )
    return empty


def _confusion(
    true: Coded,
    pred: Coded,
    sizes: Array | None,
    scored: Mask,
    layout: ScoreMeaning,
    labelling: Labelling,
    place: Place,
) -> Confusion:
    """The counts of the scored rows, over the columns' classes too, which are not declared."""
    row, column, rows, amounts = count_pairs(
        Coded(true.codes[scored], true.values),
        Coded(pred.codes[scored], pred.values),
        None if sizes is None else sizes[scored],
    )
    wider = replace(labelling, labels=[*labelling.labels, *layout.columns])
    try:
        cells = resolve(Coded(row, true.values), Coded(column, pred.values), rows, amounts, wider)
    except MissingLabelError as error:
        pair = (true.codes == row[error.first_pair]) & (pred.codes == column[error.first_pair])
        raise error.at(place(int(pair.argmax()))) from None
    if not scored.all():
        cells.left_out["score missing"] = int((~scored).sum())
    confusion = Confusion(*cells, labelling.declared)
    confusion.refuse_continuous()
    return confusion


def _probabilities(
    table: ScoreTable,
    layout: ScoreMeaning,
    confusion: Confusion,
    true: Array,
    pred: Array,
    weights: Array | None,
) -> Probabilities:
    labels, positive = confusion.labels, None
    scores = table.values if layout.given == "classes" else table.values[:, 0]
    if layout.given == "classes":
        scores = _in_label_order(table, layout.columns, labels, true, pred)
    elif layout.given == "positive":
        if set(labels) != set(layout.columns):
            raise InputError(
                f"one column of scores stands for {listed(layout.columns)}, so neither can be "
                "ignored. Leave out --ignore, or give a column for each class."
            )
        positive = labels.index(layout.columns[1])
    elif scale_of(scores) == "margins":
        raise InputError(
            f"the top class's confidence runs from {scores.min():g} to {scores.max():g}. "
            "Give it as a probability, from 0 to 1."
        )
    odds = log_odds_of(scores) if table.logits else None
    scores = scores if odds is None else probability_of(odds)
    return Probabilities(labels, true, pred, scores, layout.given, positive, weights, odds)


def _in_label_order(
    table: ScoreTable, columns: list[str], labels: tuple[str, ...], true: Array, pred: Array
) -> Array:
    """A column for each label and then the ignored ones. A class with none gets the least score."""
    order = [*labels, *(name for name in columns if name in table.labelling.ignored)]
    if order == columns:
        return table.values
    scale = None if table.logits else scale_of(table.values)
    truth, predicted = (
        {labels[i] for i in np.flatnonzero(np.bincount(side + 1)[1:])} for side in (true, pred)
    )
    lacking = (truth | predicted) - set(columns)
    spare = set(columns) - truth - table.labelling.ignored
    if lacking and (spare or scale != "probabilities"):  # a misspelt column, or a forgotten one
        raise no_column_error(lacking, columns)
    refuse_too_many(len(table.values) * len(order))
    least = -np.inf if scale in (None, "margins") else 0.0
    arranged = np.full((len(table.values), len(order)), least)
    index = {name: i for i, name in enumerate(order)}
    arranged[:, [index[name] for name in columns]] = table.values
    return arranged


def _notes(p: Probabilities, layout: ScoreMeaning, *, predicted: bool) -> Iterator[str]:
    if p.given == "top":
        yield "The scores are read as the confidence in each row's predicted class."
    elif p.given == "positive":
        yield f"The scores are read as those of the class {quoted(layout.columns[1])}."
    elif lacking := sort_labels(set(p.labels) - set(layout.columns)):
        yield f"There is no column for {listed(lacking)}, which scores least in every row."
    if p.log_odds is not None:
        yield f"The {'sigmoid' if p.scores.ndim == 1 else 'softmax'} made logits probabilities."
    if p.scale == "margins":
        yield (
            "The scores do not lie between 0 and 1, so they are only ranked: there is no log loss, "
            "Brier score or calibration error. If they are logits, say so with --logits."
        )
    elif p.scale == "outputs":
        yield "The scores of a row do not sum to 1, so there is no log loss or Brier score."
    elif p.given == "classes" and (excess := largest_excess(p.scores)) > FLOAT_SLACK:
        yield (
            f"The scores of a row sum to 1 only within {excess:.2g}. "
            "That is taken to be rounding, and they are used as they are."
        )
    if predicted and p.given == "classes":
        chosen = p.scores[np.arange(len(p.pred)), p.pred]
        if others := ((p.pred != NO_CLASS) & (chosen < p.forecasts[0])).sum():
            yield f"In {counted(others, 'row')} the predicted class does not score highest."
