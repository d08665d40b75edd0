"""A pandas, Polars, PyArrow, DuckDB or PySpark frame, read as a file of predictions is."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.column_names import (
    label_columns,
    no_column,
    usual_column,
)
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence, Reading, Slice
from mlpaudit.counts.frame_groupby import WHERE, Frame, fetched
from mlpaudit.counts.multilabel import LabelSets
from mlpaudit.errors import InputError
from mlpaudit.readers.choose_scores import chosen_scores
from mlpaudit.readers.from_memory import read_columns, reading_of
from mlpaudit.readers.options import ReadOptions
from mlpaudit.readers.slices import slice_rows
from mlpaudit.words import joined

NAME = "data frame"

_ONLY_FOR_FILES = ("truth_file", "id", "encoding", "sheet", "rows_are")


def read_frame(native: object, read_options: ReadOptions) -> Reading:
    """Count in the frame's engine. Only for scores and lists of labels are the rows fetched."""
    if stray := [name for name in _ONLY_FOR_FILES if getattr(read_options, name) is not None]:
        raise InputError(f"{joined(stray)} can only be used with files. Leave that out.")
    if read_options.scores is None and (read_options.logits or read_options.threshold is not None):
        raise InputError("logits and threshold are about scores. Name their columns with scores=.")
    frame = Frame(native)
    scored = (
        {}
        if read_options.scores is None
        else chosen_scores(read_options.scores, frame.columns, WHERE)
    )
    roles = _roles(frame, read_options, scored)
    by = list(dict.fromkeys(map(frame.named, read_options.by)))
    if scored or frame.holds_lists(roles["true"]):
        return _fetched(frame, roles, by, scored, read_options)
    return _counted(frame, roles, by, read_options)


def _roles(frame: Frame, read_options: ReadOptions, scored: Collection[int]) -> dict[str, str]:
    """The column for each role. With scores, there need be no predictions."""
    others = [name for place, name in enumerate(frame.columns) if place not in scored]
    roles = {} if read_options.weight is None else {"weight": frame.named(read_options.weight)}
    if not scored or read_options.pred or usual_column("pred", others, WHERE) is not None:
        true, pred = label_columns(others, WHERE, read_options.true, read_options.pred)
        return {"true": true, "pred": pred} | roles
    if read_options.true is not None:
        return {"true": frame.named(read_options.true)} | roles
    if (usual := usual_column("true", others, WHERE)) is None:
        raise no_column("true", frame.columns, WHERE)
    return {"true": others[usual]} | roles


def _counted(
    frame: Frame, roles: dict[str, str], by: Sequence[str], read_options: ReadOptions
) -> Reading:
    keys, rows, weights = frame.groups([roles["true"], roles["pred"], *by], roles.get("weight"))
    labelling = read_options.labelling

    def evidence(cells: Array) -> Evidence:
        true, pred = ([column[cell] for cell in cells.tolist()] for column in keys[:2])
        sums = None if weights is None else weights[cells]
        if read_options.multilabel is None:
            return Evidence(Confusion.from_cells(true, pred, rows[cells], sums, labelling))
        sets = LabelSets.from_rows(
            true,
            pred,
            separator=read_options.multilabel,
            rows=rows[cells],
            weights=sums,
            labelling=labelling,
            place=lambda _: WHERE,
        )
        return Evidence(sets)

    whole = evidence(np.arange(len(rows)))
    if whole.confusion is not None:
        whole.confusion.refuse_continuous()
    parts = slice_rows(dict(zip(by, keys[2:], strict=True)), len(rows))
    slices = tuple(Slice(name, value, evidence(cells)) for name, value, cells in parts)
    return reading_of(whole, NAME, slices=slices, columns=roles)


def _fetched(
    frame: Frame,
    roles: dict[str, str],
    by: Sequence[str],
    scored: dict[int, str],
    read_options: ReadOptions,
) -> Reading:
    labels = {frame.columns[place]: label for place, label in scored.items()}
    names = dict.fromkeys([*roles.values(), *by, *labels])
    aliases = {f"column{place}": name for place, name in enumerate(names)}
    rows = {aliases[alias]: values for alias, values in fetched(frame.select(aliases)).items()}
    scores: object = {label: rows[name] for name, label in labels.items()} or None
    if len(labels) == 1 and frame.holds_lists(only := next(iter(labels))):
        scores = rows[only]
    if frame.holds_lists(roles["true"]):
        read_options = structs.replace(read_options, multilabel=read_options.multilabel or "|")
    true, pred, weights = (
        rows[roles[role]] if role in roles else None for role in ("true", "pred", "weight")
    )
    slices = {name: rows[name] for name in by}
    reading = read_columns(true, pred, read_options, scores=scores, weights=weights, by=slices)
    columns = roles | ({"scores": read_options.scores} if read_options.scores else {})
    return replace(reading, source=structs.replace(reading.source, name=NAME, columns=columns))
