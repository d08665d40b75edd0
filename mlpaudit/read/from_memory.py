"""Columns in memory (lists, arrays, series, tensors, sparse matrices) become `Rows`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mlpaudit.counts.arrays import Coded, checked_weights, encode, encode_lists
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.column_names import matching
from mlpaudit.counts.evidence import Evidence, Reading
from mlpaudit.counts.labels import label_text
from mlpaudit.errors import InputError
from mlpaudit.read.columns.mark_columns import MarkTable
from mlpaudit.read.columns.side_columns import PANDAS_INDEX, SIDE, SideColumns, pandas_index
from mlpaudit.read.columns.suspects import FIRST_ROWS
from mlpaudit.read.count import sha256_of
from mlpaudit.read.distinct_rows import counted_rows
from mlpaudit.read.labels.indicator_tables import indicator_lists, indicators
from mlpaudit.read.model_outputs import unpacked
from mlpaudit.read.options import ReadOptions
from mlpaudit.read.rows.row_order import refuse_other_index
from mlpaudit.read.rows.rows import (
    BY,
    FOLD,
    GROUP,
    ID,
    MARK,
    PRED,
    SCORES,
    SUSPECT,
    TRUE,
    WEIGHT,
    Rows,
    SourceRows,
    as_labels,
    is_text,
    recoded,
)
from mlpaudit.read.rows.selection import WHERE, Selection
from mlpaudit.read.scores.columns import score_table
from mlpaudit.results import Source
from mlpaudit.words import counted, quoted

NAME = "labels in memory"

_ARGUMENTS = {TRUE: "y_true", PRED: "y_pred"}


@dataclass(frozen=True, eq=False)
class Columns:
    """One model's columns, with a value for each row."""

    y_true: object
    """None where the truth is in a file."""
    y_pred: object = None
    scores: object = None
    weights: object = None
    by: object = None
    """One column, or a mapping from names to columns."""
    id: object = None
    group: object = None
    fold: object = None
    """One column, or a mapping from names to columns."""

    def by_role(self) -> dict[str, object]:
        optional = {
            TRUE: self.y_true,
            PRED: self.y_pred,
            SCORES: self.scores,
            WEIGHT: self.weights,
            ID: self.id,
        }
        roles = {role: column for role, column in optional.items() if column is not None}
        if isinstance(self.group, Mapping) and len(self.group) != 1:
            raise InputError("group takes one column. Give the widest grouping.")
        for prefix, given, unnamed in (
            (BY, self.by, "group"),
            (GROUP, self.group, "group"),
            (FOLD, self.fold, "fold"),
        ):
            if isinstance(given, Mapping):
                roles |= {f"{prefix}{name}": column for name, column in given.items()}
            elif prefix == FOLD and isinstance(given, list | tuple) and np.ndim(given[:1]) == 2:
                roles |= {f"{FOLD}fold {i}": column for i, column in enumerate(given, 1)}
            elif given is not None:
                roles[f"{prefix}{getattr(given, 'name', None) or unnamed}"] = given
        return roles


def rows_of_columns(
    columns: Columns, options: ReadOptions, name: str | None, *, in_order: bool
) -> SourceRows:
    """Unless they are needed `in_order`, equal rows become one entry with a count."""
    held = unpacked(columns.y_true, columns.y_pred, options)
    own = {x: y for x in ("scores", "group") if (y := getattr(columns, x)) is not None}
    columns = replace(columns, **held | own)
    name, roles = name or NAME, columns.by_role()
    if PRED not in roles and SCORES not in roles:
        raise InputError("there are no predictions. Give y_pred or scores beside y_true.")
    if (TRUE in roles) == bool(options.truth_file):
        raise InputError("the truth is needed once. Give either y_true or --truth-file.")
    if options.id and ID not in roles:
        raise InputError("beside columns of labels, id takes a column of values. Give one a row.")
    refuse_other_index({_ARGUMENTS.get(x, _keyword_and_name(x)[0]): y for x, y in roles.items()})
    named = {_keyword_and_name(x)[1]: x for x in roles if x.startswith((BY, GROUP, FOLD))}
    where = Selection.parse(options.where).values
    aliases = {
        WHERE + column: named[list(named)[place]]
        for column in where
        for place in matching(column, list(named))[:1]
    }
    if len(aliases) < len(where) and not options.truth_file:
        raise InputError(
            "beside columns of labels, where can only name a column of by, group or fold. Give it "
            "as in by={'split': split}, or select the rows yourself."
        )
    roles = {role: list(x) if isinstance(x, Iterator) else x for role, x in roles.items()}
    with_where = roles | {role: roles[own] for role, own in aliases.items()}
    rows = rows_in_memory(with_where, options, name, in_order=in_order or columns.fold is not None)
    side = _side_columns(rows, roles, aliases, name)
    return SourceRows(rows, Source(name=name, sha256=""), side_columns=side)


class MemoryColumns:
    """Columns in memory, as `SideColumns` reads them."""

    def __init__(self, name: str, rows: int, columns: Mapping[str, Any]) -> None:
        self.name, self.rows, self.roles, self.columns = name, rows, list(columns), columns

    def cells(self, roles: Sequence[str], most: int | None) -> Mapping[str, Any]:
        """Some columns, whole or up to the first `most` rows."""
        columns = {role: self.columns[role] for role in roles}
        if most is None:
            return columns
        return {
            x: getattr(y, "iloc", y)[:most] if hasattr(y, "__getitem__") else list(y)[:most]
            for x, y in columns.items()
        }

    def head(self, rows: int) -> Rows:
        return self.read(self.roles, (), rows)

    def read(self, text: Sequence[str], keys: Sequence[str], most: int | None = None) -> Rows:
        coded = {x: encode(y, x).compacted() for x, y in self.cells([*text, *keys], most).items()}
        size = next((len(x.codes) for x in coded.values()), min(most or self.rows, self.rows))
        return Rows(coded, {MARK: np.arange(size)})

    def tally(self, text: Sequence[str]) -> Rows:
        return counted_rows(self.read(text, ()).text, None, partial(_at, self.name))


def _side_columns(
    rows: Rows, columns: Mapping[str, Any], aliases: Mapping[str, str], name: str
) -> SideColumns | None:
    used = {
        x: SIDE + _keyword_and_name(x)[1]
        for x in columns
        if x.startswith((BY, GROUP, FOLD)) or x == ID
    }
    side = {own: columns[role] for role, own in used.items()}
    if (index := pandas_index(columns.get(PRED, columns.get(SCORES)))) is not None:
        side[PANDAS_INDEX] = index if index.nlevels == 1 else index.map(str)
    if not side:
        return None
    for role in rows.label_roles:
        if (
            rows.indicator_labels is None
            and all(isinstance(x, str | None) for x in rows.text[role].values[:20])
            and not rows.marked_labels
        ):
            side[role] = columns[role]
    used |= {role: used[own] for role, own in aliases.items()}
    return SideColumns([MemoryColumns(name, int(rows.counts.sum()), side)], used, "memory")


def rows_in_memory(
    columns: Mapping[str, Any], options: ReadOptions, name: str, *, in_order: bool
) -> Rows:
    """Rows from a column of values for each role."""
    text, indicator_labels = _label_columns(columns, options, name)
    for role, column in columns.items():
        if is_text(role) and role not in text:
            text[role] = encode(column, _argument(role))
    ids = {role: _ids(columns[role]) for role in [ID] if role in columns}
    numbers, score_names = {role: column.codes for role, column in ids.items()}, None
    numbers |= {role: _suspect(x) for role, x in columns.items() if role.startswith(SUSPECT)}
    if SCORES in columns:
        numbers[SCORES], names = score_table(columns[SCORES])
        score_names = None if names is None else tuple(names)
    size = _common_length({role: column.codes for role, column in text.items()} | numbers, name)
    if WEIGHT in columns:
        numbers[WEIGHT] = checked_weights(columns[WEIGHT], size)
    in_order |= size <= FIRST_ROWS and options.multilabel is None  # for means over batches
    in_order |= indicator_labels is not None  # each row has a code of its own
    if in_order or numbers.keys() - {WEIGHT}:
        rows = Rows(text, numbers | {MARK: np.arange(size)}, place=lambda x: _at(name, x.min()))
    else:
        rows = counted_rows(text, numbers.get(WEIGHT), partial(_at, name))
    if ID in ids and "" in ids[ID].values:
        empty = ids[ID].codes == ids[ID].values.index("")
        raise InputError(
            f"{rows.where(empty)}: the id is empty. Give every row an id, or leave out --id."
        )
    rows = replace(
        rows,
        text={role: column.compacted() for role, column in rows.text.items()},
        score_names=score_names,
        indicator_labels=indicator_labels,
        marked_labels={r: tuple(x.labels) for r, x in columns.items() if isinstance(x, MarkTable)},
        id_texts={role: column.values for role, column in ids.items()},
    )
    return as_labels(rows, options)


def reading_of(evidence: Evidence, name: str) -> Reading:
    """The reading of counts that were made elsewhere, and have no rows."""
    tally = evidence.tally
    read = tally.rows + sum(tally.left_out.values())
    source = Source(name=name, sha256=sha256_of(evidence), rows_read=read, left_out=tally.left_out)
    return Reading(evidence, source)


def _keyword_and_name(role: str) -> tuple[str, str]:
    """("by", "site") for the role of `by={"site": …}`. A role such as ID is both."""
    for prefix, keyword in ((BY, "by"), (GROUP, "group"), (FOLD, "fold")):
        if role.startswith(prefix):
            return keyword, role.removeprefix(prefix)
    return role, role


def _argument(role: str) -> str:
    """What the caller called a role's column."""
    keyword, name = _keyword_and_name(role)
    return _ARGUMENTS.get(role, keyword) if name == keyword else f"{keyword} {quoted(name)}"


def _at(name: str, row: object) -> str:
    return f"{name} at index {row}"


def _ids(column: object) -> Coded:
    """Ids are compared as labels are, so 1, 1.0 and "1" are one id."""
    return recoded(encode(column, ID).compacted(), lambda value: label_text(value) or "")


def _suspect(column: object) -> Array:
    codes, values = encode(column, ID).compacted()
    is_empty = np.array([type(x) is not int and label_text(x) is None for x in values], dtype=bool)
    return np.where(is_empty[codes], -1, codes.astype(np.int64))


def _common_length(columns: Mapping[str, Array], name: str) -> int:
    (first, size), *others = ((role, len(column)) for role, column in columns.items())
    for role, length in others:
        if length != size:
            raise InputError(
                f"{_argument(first)} has {counted(size, 'value')} and {_argument(role)} has "
                f"{length:,}. Give one for each of the {size:,} rows."
            )
    if not size:
        raise InputError(f"{name}: there are no rows. Give at least one.")
    return size


def _label_columns(
    columns: Mapping[str, Any], options: ReadOptions, name: str
) -> tuple[dict[str, Coded], tuple[str, ...] | None]:
    """The truth and the predictions; and their labels, if they are tables of 0 and 1."""
    sides = {role: columns[role] for role in _ARGUMENTS if role in columns}
    multilabel = options.multilabel is not None

    def encoded(role: str, column: Any) -> Coded:
        if isinstance(column, MarkTable):
            return column.as_column(partial(_at, name), multilabel=multilabel)
        has_lists = multilabel or _is_list_of_lists(column)
        return (encode_lists if has_lists else encode)(column, _argument(role))

    if not multilabel or len(sides) < 2 or not all(map(_is_indicator_table, sides.values())):
        return {role: encoded(role, column) for role, column in sides.items()}, None
    true, pred = (indicators(x, _argument(role)) for role, x in sides.items())
    labelling = replace(options.labelling, labels=options.names or options.labels, ignore=())
    labels, *lists = indicator_lists(true, pred, labelling)
    return {role: Coded(np.arange(len(x)), x) for role, x in zip(sides, lists, strict=True)}, labels


def _is_list_of_lists(column: Any) -> bool:
    return isinstance(column, list) and bool(column) and all(isinstance(x, list) for x in column)


def _is_indicator_table(column: Any) -> bool:
    """A table, or lists of one length above 1 that hold only 0 and 1."""
    if hasattr(column, "shape"):
        return len(column.shape) == 2
    if not isinstance(column, list | tuple):
        return False
    if not all(isinstance(row, list | tuple | np.ndarray) for row in column):
        return False
    widths = {len(row) for row in column}
    return len(widths) == 1 and min(widths) > 1 and all(x in (0, 1) for row in column for x in row)
