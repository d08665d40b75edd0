"""Rows become a Reading: the counts and scores of the whole, and of each slice."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import msgspec
import numpy as np

from mlpaudit.counts.cells import MissingLabelError
from mlpaudit.counts.classes import Array
from mlpaudit.counts.columns import count_pairs
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence, Reading, Slice
from mlpaudit.counts.label_sets import LabelSets
from mlpaudit.counts.labels import Labelling
from mlpaudit.counts.scored import from_scores
from mlpaudit.errors import InputError
from mlpaudit.readers.gather import Gathered
from mlpaudit.readers.kinds import in_the_same_terms
from mlpaudit.readers.layout import Layout
from mlpaudit.readers.multilabel import as_label_sets
from mlpaudit.readers.rows import (
    BY,
    COUNT,
    MARK,
    PRED,
    SCORES,
    TRUE,
    WEIGHT,
    Rows,
)
from mlpaudit.readers.slicing import slice_rows
from mlpaudit.readers.workspace import Workspace


@dataclass(frozen=True)
class Tally:
    rows: Rows
    """As they were counted, which may be in other words than the file's."""
    evidence: Evidence
    part: Callable[[Array], Evidence]
    notes: list[str]


def tally_of(gathered: Gathered, layout: Layout, space: Workspace) -> Tally:
    name = gathered.source.name
    try:
        tally = _tally(gathered.rows, layout, space)
    except InputError as error:
        files = [file.opened.name for file in gathered.files]
        if str(error).startswith((*files, layout.truth_file or name)):
            raise
        raise InputError(f"{name}: {error}") from error
    counts = tally.evidence.tally
    if not counts.rows:
        reasons = ", ".join(f"{why}: {rows:,}" for why, rows in counts.left_out.items())
        raise InputError(
            f"{name}: every row is left out ({reasons}). Check --ignore, --missing and the columns."
        )
    if not counts.labels:
        raise InputError(f"{name}: no row has a label. Check the columns.")
    if not (counts.amounts.sum() if isinstance(counts, Confusion) else counts.total):
        raise InputError(f"{name}: every weight is 0. Check the column, or leave out --weight.")
    return tally


def reading_of(gathered: Gathered, tally: Tally, notes: list[str]) -> Reading:
    source = gathered.source
    source = msgspec.structs.replace(
        source,
        left_out=dict(Counter(source.left_out) + Counter(tally.evidence.tally.left_out)),
        notes=(*source.notes, *tally.notes, *notes),
    )
    return Reading(tally.evidence, source, tuple(_slices(tally)), gathered.repeated_ids)


def _tally(rows: Rows, layout: Layout, space: Workspace) -> Tally:
    labelling = layout.labelling
    if layout.multilabel is not None:
        rows, labelling, notes = as_label_sets(rows, layout.multilabel, labelling)
    else:
        rows, notes = in_the_same_terms(rows, labelling)
    _refuse_missing(rows, labelling, layout.multilabel is not None, space)
    if SCORES in rows.numbers:
        scored = from_scores(
            rows.text[TRUE],
            rows.text.get(PRED),
            rows.numbers[SCORES],
            columns=_score_names(rows, labelling),
            weights=rows.numbers.get(WEIGHT),
            labelling=labelling,
            logits=layout.logits,
            threshold=layout.threshold,
            positive=layout.positive,
            place=lambda row: space.place(rows.numbers[MARK][[row]]),
        )
        return Tally(rows, scored.evidence, scored.subset, [*notes, *scored.notes])
    count = Confusion.from_cells if layout.multilabel is None else _label_sets
    whole = count(*_cells(rows), labelling)
    if isinstance(whole, Confusion):
        whole.refuse_continuous()
    return Tally(
        rows,
        Evidence(whole),
        lambda some: Evidence(count(*_cells(rows.take(some)), labelling)),
        notes,
    )


def _score_names(rows: Rows, labelling: Labelling) -> list[str] | None:
    """A header in capitals still names the classes, where case alone tells none apart."""
    if rows.score_names is None:
        return None
    labels = {labelling.text(x) or "" for role in rows.label_roles for x in rows.used(role)}
    spelling = {label.casefold(): label for label in labels}
    if len(spelling) < len(labels) or not labels.isdisjoint(rows.score_names):
        return list(rows.score_names)
    return [spelling.get(name.casefold(), name) for name in rows.score_names]


def _label_sets(
    true: list[object], pred: list[object], rows: Array, weights: Array | None, labelling: Labelling
) -> LabelSets:
    return LabelSets.from_rows(true, pred, rows=rows, weights=weights, labelling=labelling)


def _cells(rows: Rows) -> tuple[list[object], list[object], Array, Array | None]:
    """Pairs of raw labels, with the rows and the weight of each."""
    true, pred, weights = rows.text[TRUE], rows.text[PRED], rows.numbers.get(WEIGHT)
    row, column, counts = true.codes, pred.codes, rows.numbers.get(COUNT)
    if counts is None:
        row, column, counts, totals = count_pairs(true, pred, weights)
        weights = None if weights is None else totals
    true_labels = list(map(true.values.__getitem__, row.tolist()))
    return true_labels, list(map(pred.values.__getitem__, column.tolist())), counts, weights


def _refuse_missing(rows: Rows, labelling: Labelling, sets: bool, space: Workspace) -> None:
    """The counts would refuse these rows too, but could not say where they stand."""
    text = (lambda labels: labels) if sets else labelling.text
    if labelling.missing != "drop" and (empty := rows.where(TRUE, lambda x: text(x) is None)).any():
        error = MissingLabelError("true", int(rows.counts[empty].sum()), empty)
        raise error.at(space.place(rows.marks(TRUE)[empty]))
    if labelling.missing is None and PRED in rows.text:
        empty = rows.where(PRED, lambda x: text(x) is None)
        if (
            empty.any()
            and (empty := empty & ~rows.where(TRUE, lambda x: text(x) in labelling.ignored)).any()
        ):
            error = MissingLabelError("predicted", int(rows.counts[empty].sum()), empty)
            raise error.at(space.place(rows.marks(PRED)[empty]))


def _slices(tally: Tally) -> Iterator[Slice]:
    by = {
        role.removeprefix(BY): np.array(values, dtype=object)[codes]
        for role, (codes, values) in tally.rows.text.items()
        if role.startswith(BY)
    }
    for column, value, members in slice_rows(by, len(tally.rows)):
        if (part := tally.part(members)).tally.rows:
            yield Slice(column, value, part)
