"""A pandas, Polars, PyArrow, DuckDB or PySpark frame, read as a file of predictions is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from mlpaudit.counts.classes import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence, Reading, Slice
from mlpaudit.counts.frames import WHERE, Frame, Groups, fetched
from mlpaudit.counts.label_sets import LabelSets
from mlpaudit.counts.labels import label_text, sort_labels
from mlpaudit.counts.roles import (
    PRED,
    TRUE,
    column_named,
    label_columns,
    name_key,
    no_column,
    usual_column,
)
from mlpaudit.errors import InputError
from mlpaudit.readers.layout import MOST_SLICES, Layout
from mlpaudit.readers.memory import read_columns, reading_of
from mlpaudit.readers.rows import labelling_of
from mlpaudit.words import joined, listed, quoted

NAME = "data frame"

_ONLY_FOR_FILES = ("truth_file", "id", "encoding", "sheet", "rows_are")


def read_frame(native: object, layout: Layout) -> Reading:
    """Count in the frame's engine. Only for scores and lists of labels are the rows fetched."""
    if stray := [name for name in _ONLY_FOR_FILES if getattr(layout, name) is not None]:
        raise InputError(f"{joined(stray)} can only be used with files. Leave that out.")
    if layout.scores is None and (layout.logits or layout.threshold is not None):
        raise InputError("logits and threshold are about scores. Name their columns with scores=.")
    frame = Frame(native)
    roles = _roles(frame, layout)
    by = list(dict.fromkeys(map(frame.named, layout.by)))
    if layout.scores is None and not frame.holds_lists(roles["true"]):
        return _counted(frame, roles, by, layout)
    return _fetched(frame, roles, by, layout)


def _roles(frame: Frame, layout: Layout) -> dict[str, str]:
    """The column for each role. With scores, there need be no predictions."""
    columns = frame.columns
    roles = {} if layout.weight is None else {"weight": frame.named(layout.weight)}
    if layout.scores is None or layout.pred is not None:
        true, pred = label_columns(columns, WHERE, layout.true, layout.pred)
        return {"true": true, "pred": pred} | roles
    taken = [columns.index(name) for name in _score_columns(frame, layout.scores).values()]
    if layout.true is not None:
        truth = column_named(layout.true, columns, WHERE)
    elif (usual := usual_column("true", columns, WHERE, taken)) is not None:
        truth = usual
    else:
        raise no_column("true", columns, WHERE)
    answer = usual_column("pred", columns, WHERE, [truth, *taken])
    return {"true": columns[truth]} | ({} if answer is None else {"pred": columns[answer]}) | roles


def _counted(frame: Frame, roles: dict[str, str], by: Sequence[str], layout: Layout) -> Reading:
    groups = frame.groups([roles["true"], roles["pred"], *by], roles.get("weight"))
    labelling = labelling_of(layout)

    def evidence(cells: Array) -> Evidence:
        true, pred = ([column[cell] for cell in cells.tolist()] for column in groups.keys[:2])
        rows, weights = (
            groups.rows[cells],
            None if groups.weights is None else groups.weights[cells],
        )
        if layout.multilabel is None:
            return Evidence(Confusion.from_cells(true, pred, rows, weights, labelling))
        return Evidence(
            LabelSets.from_rows(
                true,
                pred,
                separator=layout.multilabel,
                rows=rows,
                weights=weights,
                labelling=labelling,
                place=lambda _: WHERE,
            )
        )

    whole = evidence(np.arange(len(groups.rows)))
    if whole.confusion is not None:
        whole.confusion.refuse_continuous()
    slices = tuple(Slice(name, text, evidence(cells)) for name, text, cells in _slices(groups, by))
    return reading_of(whole, NAME, slices=slices, columns=roles)


def _slices(groups: Groups, by: Sequence[str]) -> Iterator[tuple[str, str, Array]]:
    """Each slice's column, value and cells."""
    for name, values in zip(by, groups.keys[2:], strict=True):
        cells = defaultdict(list)
        for cell, value in enumerate(values):
            cells[label_text(value) or ""].append(cell)
        if len(cells) > MOST_SLICES:
            raise InputError(
                f"{WHERE}: the column {quoted(name)} has {len(cells):,} different values, and the "
                f"limit is {MOST_SLICES:,} slices. Group its values first."
            )
        yield from ((name, text, np.array(cells[text])) for text in sort_labels(cells))


def _fetched(frame: Frame, roles: dict[str, str], by: Sequence[str], layout: Layout) -> Reading:
    scored = {} if layout.scores is None else _score_columns(frame, layout.scores)
    names = list(dict.fromkeys([*roles.values(), *by, *scored.values()]))
    aliases = {f"column{place}": name for place, name in enumerate(names)}
    rows = {aliases[alias]: values for alias, values in fetched(frame.select(aliases)).items()}
    scores: object = {label: rows[name] for label, name in scored.items()} or None
    if len(scored) == 1 and frame.holds_lists(only := next(iter(scored.values()))):
        scores = rows[only]
    if frame.holds_lists(roles["true"]):
        layout = structs.replace(layout, multilabel=layout.multilabel or "|")
    true, pred, weights = (
        rows[roles[role]] if role in roles else None for role in ("true", "pred", "weight")
    )
    slices = {name: rows[name] for name in by}
    reading = read_columns(true, pred, layout, scores=scores, weights=weights, by=slices)
    columns = roles | ({"scores": layout.scores} if layout.scores else {})
    return replace(reading, source=structs.replace(reading.source, name=NAME, columns=columns))


def _score_columns(frame: Frame, given: str) -> dict[str, str]:
    """The columns that a comma list or a glob names, by what names their class."""
    if given in frame.columns:
        return {given: given}
    if "*" not in given:
        return {name: name for name in map(frame.named, given.split(","))}
    before, _, after = given.partition("*")
    others = (name for name in frame.columns if name_key(name) not in TRUE | PRED)
    found = [x for x in others if x.startswith(before) and x[len(before) :].endswith(after)]
    if not found:
        raise InputError(
            f"{WHERE}: no column matches {quoted(given)}. "
            f"The columns are {listed(frame.columns, 12)}."
        )
    return {name.removeprefix(before).removesuffix(after): name for name in found}
