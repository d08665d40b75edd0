"""Rows that each have their truth, from several files, a truth file and an array of scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlpaudit.counts.class_counts import Mask
from mlpaudit.counts.column_names import Role, name_key
from mlpaudit.counts.evidence import RepeatedIds
from mlpaudit.documents import Source
from mlpaudit.errors import InputError
from mlpaudit.readers import choose_columns as choosing
from mlpaudit.readers.files.clean import (
    FileRows,
    headerless_scores,
    read_headerless_rows,
    read_table_rows,
)
from mlpaudit.readers.files.context import ReadContext
from mlpaudit.readers.files.detect import detect_format, open_file
from mlpaudit.readers.files.headerless import open_array
from mlpaudit.readers.files.table import FileTable, HeaderlessFile
from mlpaudit.readers.join import with_truth, without_repeats
from mlpaudit.readers.options import ReadOptions
from mlpaudit.readers.rows import EMPTY, PRED, SCORES, TRUE, Rows, stacked
from mlpaudit.words import counted, joined, listed, quoted

REPEATED = "repeated id"

_MOST_NOTES = 5


@dataclass(frozen=True)
class Gathered:
    rows: Rows
    files: list[FileRows]
    source: Source
    repeated_ids: RepeatedIds | None


def check_options(read_options: ReadOptions) -> None:
    if read_options.multilabel is not None and read_options.scores is not None:
        raise InputError("--scores is for rows with one label each. Leave out it or --multilabel.")
    if read_options.multilabel == "":
        raise InputError("--multilabel needs the separator of labels, as in --multilabel '|'.")


def gather(
    names: Sequence[str], read_options: ReadOptions, space: ReadContext, *, paired: bool = False
) -> Gathered:
    """The rows of some files as one. They are only counted, unless their order is needed."""
    truth = (
        _read_truth(read_options.truth_file, read_options, space)
        if read_options.truth_file
        else None
    )
    files = [_read_answers(name, truth, read_options, space, paired=paired) for name in names]
    rows = stacked(_alike(files))
    shown = joint_name([file.opened.name for file in files])
    if truth and (_is_lines(truth) or any(map(_is_lines, files))):
        rows, truth_rows = _without_blank_lines(rows, truth.rows, files[0], truth, read_options)
        truth = replace(truth, rows=truth_rows)
    elif _is_lines(files[0]):
        rows = rows.take(~_empty(rows))
    rows = _with_array_of_scores(rows, shown, read_options, space)
    read = int(rows.counts.sum())
    rows, repeated = without_repeats(rows, space)
    space.left_out[REPEATED] += repeated.extra_rows if repeated else 0
    columns = files[0].columns
    space.notes += [
        f"In {file.opened.name} the columns are {listed(list(file.columns.values()))}."
        for file in files
        if file.columns and file.columns != columns
    ][:_MOST_NOTES]
    if truth and read_options.truth_file:
        truth_rows, repeated_truth = without_repeats(truth.rows, space)
        rows = with_truth(rows, truth_rows, (shown, truth.opened.name), read_options.missing, space)
        repeated, columns = repeated or repeated_truth, truth.columns | columns
        read = len(rows) + space.left_out.total()
        space.notes.append(
            f"The truth is from {truth.opened.name} (sha256 "
            f"{space.sha256([read_options.truth_file])}), "
            f"paired by {quoted(read_options.id) if read_options.id else 'position'}."
        )
    if SCORES in rows.numbers:
        columns |= {SCORES: read_options.scores or shown}
    elif read_options.logits or read_options.threshold is not None:
        raise InputError("--logits and --threshold apply to scores. Name those with --scores.")
    notes, left_out = space.take_notes()
    sha256 = space.sha256(names)
    source = Source(
        name=shown, sha256=sha256, rows_read=read, left_out=left_out, columns=columns, notes=notes
    )
    return Gathered(rows, files, source, repeated)


def joint_name(names: Sequence[str]) -> str:
    if len(names) <= 3:
        return joined(names)
    return f"{names[0]} and {counted(len(names) - 1, 'other file')}"


def _read_truth(name: str, read_options: ReadOptions, space: ReadContext) -> FileRows:
    opened = open_file(name, choosing.wanted_names(read_options), read_options, space)
    if isinstance(opened, HeaderlessFile):
        return read_headerless_rows(opened, "true", read_options, space)
    choice = choosing.choose_truth(opened, read_options)
    choosing.add_likely_id(opened, choice)
    return read_table_rows(opened, choice, read_options, space, in_order=True)


def _read_answers(
    name: str,
    truth: FileRows | None,
    read_options: ReadOptions,
    space: ReadContext,
    *,
    paired: bool,
) -> FileRows:
    opened = open_file(name, choosing.wanted_names(read_options), read_options, space)
    elsewhere = {TRUE, *truth.choice.columns} if truth else set()
    if isinstance(opened, FileTable):
        choice = choosing.choose_predictions(opened, read_options, elsewhere)
        if paired or truth:
            choosing.add_likely_id(opened, choice)
        in_order = bool(paired or truth or read_options.id or read_options.scores)
        return read_table_rows(opened, choice, read_options, space, in_order=in_order)
    if lacking := [x for role, x in choosing.extras(read_options).items() if role not in elsewhere]:
        raise InputError(
            f"{opened.name} has no column {listed(lacking)}: it holds one value a row. "
            "Put that column in the truth file."
        )
    return read_headerless_rows(
        opened, _bare_role(name, opened, bool(truth), read_options), read_options, space
    )


def _bare_role(
    name: str, bare: HeaderlessFile, has_truth: bool, read_options: ReadOptions
) -> Role | None:
    """What a file of values alone holds. None is scores."""
    scores = read_options.scores
    named = scores is not None and (
        scores == name or name_key(scores) == name_key(bare.heading or "")
    )
    if not has_truth:
        if scores and not named and not choosing.names_columns(scores):
            return "true"
        raise InputError(
            f"{bare.name} holds one {'value' if bare.values.ndim == 1 else 'array'} a row, and "
            "both the truth and the prediction are needed. Give the truth with --truth-file, or "
            "a table with two columns, separated by commas, semicolons or tabs."
        )
    if named or (bare.values.ndim == 2 and read_options.multilabel is None and scores is None):
        return None
    if choosing.names_columns(scores):
        raise InputError(f"{bare.name} has no columns of scores. Give --scores an .npy file.")
    return "pred"


def _alike(files: list[FileRows]) -> list[Rows]:
    """Each file's rows, with its columns of scores in the first file's order."""
    first = files[0].rows
    parts = [first]
    for file in files[1:]:
        rows = file.rows
        if _shape(rows) != _shape(first):
            raise InputError(
                f"{file.opened.name} and {files[0].opened.name} do not have the same columns of "
                "predictions and scores. Write them alike."
            )
        if rows.score_names and first.score_names:
            place = {name: column for column, name in enumerate(rows.score_names)}
            order = [place[name] for name in first.score_names]
            rows = replace(rows, numbers=rows.numbers | {SCORES: rows.numbers[SCORES][:, order]})
        parts.append(rows)
    return parts


def _shape(rows: Rows) -> tuple[object, ...]:
    width = rows.numbers[SCORES].shape[1] if SCORES in rows.numbers else 0
    return PRED in rows.text, width, sorted(rows.score_names or ())


def _with_array_of_scores(
    rows: Rows, shown: str, read_options: ReadOptions, space: ReadContext
) -> Rows:
    if read_options.scores is None or SCORES in rows.numbers:
        return rows
    file = space.open(read_options.scores)
    if detect_format(file) != "npy":
        raise InputError(f"{file.name} is no NumPy array. Save the scores with np.save.")
    scores = headerless_scores(open_array(file))
    if len(scores) != len(rows):
        raise InputError(
            f"{file.name} has {counted(len(scores), 'row')} and {shown} has {len(rows):,}. "
            "Give a row of scores for each, in the same order."
        )
    space.notes.append(
        f"The scores are from {file.name} (sha256 {space.sha256([read_options.scores])})."
    )
    return replace(rows, numbers=rows.numbers | {SCORES: scores})


def _is_lines(file: FileRows) -> bool:
    return isinstance(file.opened, HeaderlessFile) and file.opened.has_blank_lines


def _without_blank_lines(
    answers: Rows,
    truth: Rows,
    answer_file: FileRows,
    truth_file: FileRows,
    read_options: ReadOptions,
) -> tuple[Rows, Rows]:
    """With one label a line, an empty line is a missing label if the other file has that row."""
    sides = answers, truth
    blank = [
        _empty(rows) & _is_lines(file)
        for rows, file in zip(sides, (answer_file, truth_file), strict=True)
    ]
    size = min(len(answers), len(truth))
    as_many = (~blank[0]).sum() == (~blank[1]).sum()
    inside = [(empty[:-1] & ~empty[1:]).any() for empty in blank]
    only_spacing = len(answers) != len(truth) or not (all(inside) or read_options.multilabel)
    if (as_many and only_spacing) or not all(empty[size:].all() for empty in blank):
        return answers.take(~blank[0]), truth.take(~blank[1])
    both = blank[0][:size] & blank[1][:size]
    kept = np.arange(size) if read_options.multilabel is not None else np.flatnonzero(~both)
    return answers.take(kept), truth.take(kept)


def _empty(rows: Rows) -> Mask:
    if not rows.label_roles:
        return np.zeros(len(rows), dtype=bool)
    return rows.holding(rows.label_roles[0], EMPTY)
