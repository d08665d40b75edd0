"""Rows become a Reading: the counts and scores of the whole, and of each slice."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import cast

import msgspec
import numpy as np

from mlpaudit.counts.arrays import Coded, count_pairs
from mlpaudit.counts.cells import MissingLabelError, resolve
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence, Reading, Slice
from mlpaudit.counts.labels import Labelling
from mlpaudit.counts.multilabel import LabelSets
from mlpaudit.counts.scores.from_columns import from_scores
from mlpaudit.errors import InputError
from mlpaudit.readers.files.context import ReadContext
from mlpaudit.readers.from_files import Gathered
from mlpaudit.readers.label_checks import in_the_same_terms
from mlpaudit.readers.label_lists import as_label_sets
from mlpaudit.readers.options import ReadOptions
from mlpaudit.readers.rows import BY, COUNT, MARK, PRED, SCORES, TRUE, WEIGHT, Rows
from mlpaudit.readers.slices import slice_rows


@dataclass(frozen=True)
class Tally:
    rows: Rows
    """As they were counted, which may be in other words than the file's."""
    evidence: Evidence
    part: Callable[[Array], Evidence]
    notes: list[str]


class _Settled(Labelling):
    """For values that are labels already, and need not be worked out again."""

    def text(self, value: object) -> str | None:
        return cast("str | None", value)


def tally_of(gathered: Gathered, read_options: ReadOptions, space: ReadContext) -> Tally:
    name = gathered.source.name
    try:
        tally = _tally(gathered.rows, read_options, space)
    except InputError as error:
        files = [file.opened.name for file in gathered.files]
        if str(error).startswith((*files, read_options.truth_file or name)):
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


def _tally(rows: Rows, read_options: ReadOptions, space: ReadContext) -> Tally:
    labelling = read_options.labelling
    if read_options.multilabel is not None:
        rows, labelling, notes = as_label_sets(rows, read_options.multilabel, labelling)
    else:
        rows, notes = in_the_same_terms(rows, labelling)
    _refuse_missing(rows, labelling, space)
    if SCORES in rows.numbers:
        scored = from_scores(
            rows.text[TRUE],
            rows.text.get(PRED),
            rows.numbers[SCORES],
            columns=_score_names(rows),
            weights=rows.numbers.get(WEIGHT),
            labelling=labelling,
            logits=read_options.logits,
            threshold=read_options.threshold,
            positive=read_options.positive,
            place=lambda row: space.place(rows.numbers[MARK][[row]]),
        )
        return Tally(rows, scored.evidence, scored.subset, [*notes, *scored.notes])
    count = _confusion if read_options.multilabel is None else _label_sets
    whole = count(rows, labelling)
    if isinstance(whole, Confusion):
        whole.refuse_continuous()
    return Tally(rows, Evidence(whole), lambda x: Evidence(count(rows.take(x), labelling)), notes)


def _score_names(rows: Rows) -> list[str] | None:
    """A header in capitals still names the classes, where case alone tells none apart."""
    if rows.score_names is None:
        return None
    labels = {label for role in rows.label_roles for label in rows.labels(role)}
    spelling = {label.casefold(): label for label in labels}
    if len(spelling) < len(labels) or not labels.isdisjoint(rows.score_names):
        return list(rows.score_names)
    return [spelling.get(name.casefold(), name) for name in rows.score_names]


def _confusion(rows: Rows, labelling: Labelling) -> Confusion:
    true, pred, counts, weights = _cells(rows)
    amounts = counts if weights is None else weights
    declared, ignored = list(labelling.declared), list(labelling.ignored)
    settled = _Settled(labels=declared, ignore=ignored, missing=labelling.missing)
    return Confusion(*resolve(true, pred, counts, amounts, settled), labelling.declared)


def _label_sets(rows: Rows, labelling: Labelling) -> LabelSets:
    *columns, counts, weights = _cells(rows)
    true, pred = ([values[code] for code in codes.tolist()] for codes, values in columns)
    return LabelSets.from_rows(true, pred, rows=counts, weights=weights, labelling=labelling)


def _cells(rows: Rows) -> tuple[Coded, Coded, Array, Array | None]:
    """Pairs of labels, with the rows and the weight of each."""
    true, pred, weights = rows.text[TRUE], rows.text[PRED], rows.numbers.get(WEIGHT)
    if COUNT in rows.numbers:
        return true, pred, rows.counts, weights
    row, column, counts, totals = count_pairs(true, pred, weights)
    true, pred = Coded(row, true.values), Coded(column, pred.values)
    return true, pred, counts, None if weights is None else totals


def _refuse_missing(rows: Rows, labelling: Labelling, space: ReadContext) -> None:
    """The counts would refuse these rows too, but could not say where they stand."""
    if labelling.missing != "drop" and (empty := rows.holding(TRUE, {None})).any():
        error = MissingLabelError("true", int(rows.counts[empty].sum()), empty)
        raise error.at(space.place(rows.marks(TRUE)[empty]))
    if labelling.missing is None and PRED in rows.text:
        empty = rows.holding(PRED, {None}) & ~rows.holding(TRUE, labelling.ignored)
        if empty.any():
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
