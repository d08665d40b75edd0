"""One file's rows, without those that are no data: blank rows, repeated headers and totals."""

import re
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from mlpaudit.counts.arrays import LARGEST_COUNT, Coded, encode
from mlpaudit.counts.cells import refuse_continuous
from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.column_names import Role, name_key
from mlpaudit.counts.labels import is_fractional, label_text
from mlpaudit.errors import InputError
from mlpaudit.readers.choose_columns import Choice
from mlpaudit.readers.files.context import ReadContext
from mlpaudit.readers.files.query import BLANK, NO_ID, RowQuery
from mlpaudit.readers.files.table import SAMPLE_ROWS, FileTable, HeaderlessFile, no_rows_error
from mlpaudit.readers.files.totals_row import refuse_totals
from mlpaudit.readers.options import ReadOptions
from mlpaudit.readers.rows import EMPTY, ID, MARK, PRED, SCORES, TRUE, WEIGHT, Rows, recoded
from mlpaudit.words import counted, quoted

LONGEST_LABEL = 10_000

_WHOLE_NUMBER = re.compile(r"-?[0-9](?:[.,][0-9]+)?[eE]\+[0-9]{2}|-?(?:0|[1-9][0-9]*),0+")
_MISREAD = re.compile('\n|\0(?: *"|\ufeff)')


@dataclass(frozen=True)
class FileRows:
    opened: FileTable | HeaderlessFile
    choice: Choice
    rows: Rows

    @property
    def columns(self) -> dict[str, str]:
        if isinstance(self.opened, FileTable):
            return self.choice.names(self.opened)
        heading = self.opened.heading
        return dict.fromkeys(self.rows.text, heading) if heading else {}


def read_table_rows(
    sheet: FileTable,
    choice: Choice,
    read_options: ReadOptions,
    context: ReadContext,
    *,
    in_order: bool,
) -> FileRows:
    _refuse_scores_as_labels(sheet, choice, read_options)
    fetch = RowQuery(sheet, choice, context, read_options.multilabel is not None)
    method = RowQuery.in_order if in_order else RowQuery.counted
    rows = method(fetch)
    if _may_be_misread(rows) and sheet.read_again():
        rows = method(fetch)
    rows = _as_labels(rows, read_options, decimal_comma=sheet.decimal_comma)
    if sheet.blank() and _unlabelled(rows).any():
        rows = method(replace(fetch, mark_blanks=True))
        rows = _as_labels(rows, read_options, decimal_comma=sheet.decimal_comma)
        rows = _without_blank_rows(rows, fetch)
    rows = _without_repeated_headers(rows, sheet, choice, context)
    if not len(rows):
        raise no_rows_error(sheet.name)
    refuse_totals(rows, sheet, choice, read_options.labelling, context)
    if read_options.multilabel is None:
        _refuse_long_labels(rows, context)
    _refuse_bad_numbers(rows, choice.names(sheet), context)
    context.finish_file()
    return FileRows(sheet, choice, rows)


def read_headerless_rows(
    bare: HeaderlessFile, role: Role | None, read_options: ReadOptions, context: ReadContext
) -> FileRows:
    """A file without column names, which holds the labels of one role, or else scores."""
    for option, name in (("id", read_options.id), (role, role and getattr(read_options, role))):
        if name and name_key(name) != name_key(bare.heading or ""):
            raise InputError(
                f"{bare.name} has no column {quoted(name)}: it holds one value a row. "
                f"Leave out --{option}."
            )
    values = bare.values
    marks = {MARK: context.mark(len(values), lambda rows: bare.place(int(rows[0])))}
    if role is None:
        rows = Rows({}, marks | {SCORES: headerless_scores(bare)})
    elif values.ndim == 1:
        codes, raw = encode(values, bare.name)
        if values.dtype == bool:  # as every other format spells them
            raw = ["true" if value else "false" for value in raw]
        rows = Rows({role: Coded(codes.astype(np.intp), raw)}, marks)
    elif read_options.multilabel is not None:
        distinct, codes = np.unique(_indicators(bare), axis=0, return_inverse=True)
        rows = Rows({role: Coded(codes.ravel(), list(map(str, distinct.tolist())))}, marks)
    else:
        rows = Rows({role: _one_hot(bare, read_options)}, marks)
        context.notes.append(f"The rows of {bare.name} are one-hot, and mark their class's column.")
    rows = _as_labels(rows, read_options)
    if read_options.multilabel is None:
        _refuse_long_labels(rows, context)
    context.finish_file()
    return FileRows(bare, Choice(), rows)


def headerless_scores(bare: HeaderlessFile) -> Array:
    try:
        return bare.values.astype(float).reshape(len(bare.values), -1)
    except ValueError as error:
        raise InputError(f"{bare.name} must hold only numbers, to be scores: {error}.") from error


def _indicators(bare: HeaderlessFile) -> Array:
    odd = ((bare.values != 0) & (bare.values != 1)).any(axis=1)
    if odd.any():
        raise InputError(
            f"{bare.place(int(odd.argmax()))}: a row of labels may hold only 0 and 1. "
            "Give one label a row, or cut scores at a threshold first."
        )
    return bare.values.astype(np.uint8)


def _one_hot(bare: HeaderlessFile, read_options: ReadOptions) -> Coded:
    table = _indicators(bare)
    if (odd := table.sum(axis=1) != 1).any():
        raise InputError(
            f"{bare.place(int(odd.argmax()))}: the row marks no class, or several. "
            "If that is meant, add --multilabel '|'."
        )
    width = table.shape[1]
    return Coded(
        table.argmax(axis=1),
        read_options.labels if len(read_options.labels) == width else range(width),
    )


def _refuse_scores_as_labels(sheet: FileTable, choice: Choice, read_options: ReadOptions) -> None:
    """Where the first rows show it, before millions of different numbers are counted."""
    if read_options.labels or read_options.multilabel or not {TRUE, PRED} <= choice.columns.keys():
        return
    true, pred = ({row[choice.columns[x]].strip() for row in sheet.sample} for x in (TRUE, PRED))
    if len(pred) > SAMPLE_ROWS / 10 and not any(map(is_fractional, true)):
        try:
            refuse_continuous(true, pred)
        except InputError as error:
            raise InputError(f"{sheet.name}: {error}") from error


def _may_be_misread(rows: Rows) -> bool:
    """A line break or a quote in a label may be the engine's misreading of the line."""
    cells = (filter(None, column.values) for column in rows.text.values())
    return any(_MISREAD.search("\0" + "\0".join(map(str, column))) for column in cells)


def _as_labels(rows: Rows, read_options: ReadOptions, *, decimal_comma: bool = False) -> Rows:
    """Each distinct cell becomes its label here, once. All that follows compares labels."""
    labelling = read_options.labelling

    def plain(cell: object) -> object:
        """Whole numbers as np.savetxt and spreadsheets write them: 1.000e+00, or 1,0 beside `;`."""
        if not isinstance(cell, str) or not ("+" in cell or "," in cell):
            return cell
        if not _WHOLE_NUMBER.fullmatch(cell.strip()) or ("," in cell and not decimal_comma):
            return cell
        number = float(cell.replace(",", "."))
        return int(number) if number.is_integer() and abs(number) < 1e15 else cell

    label = cache(lambda cell: labelling.text(plain(cell)))
    text = dict(rows.text)
    for role, column in rows.text.items():
        if role not in (TRUE, PRED):
            text[role] = recoded(column, lambda cell: label_text(plain(cell)))
        elif read_options.multilabel is None:
            text[role] = recoded(column, label)
        else:
            text[role] = recoded(column, lambda cell: cell if cell is None else str(cell).strip())
    return replace(rows, text=text)


def _unlabelled(rows: Rows) -> Mask:
    empty = np.ones(len(rows), dtype=bool)
    for role in rows.label_roles:
        empty &= rows.holding(role, EMPTY)
    if SCORES in rows.numbers:
        empty &= np.isnan(rows.numbers[SCORES][:, 0])
    return empty


def _without_blank_rows(rows: Rows, fetch: RowQuery) -> Rows:
    blank, sheet = rows.numbers.pop(BLANK), fetch.sheet
    if not blank.any():
        return rows
    many = counted(rows.counts[blank].sum(), "row")
    if fetch.multilabel and len(sheet.columns) == len(rows.label_roles):
        fetch.context.notes.append(
            f"In {sheet.name}, {many} with only empty cells count as no labels."
        )
        return rows
    fetch.context.notes.append(f"Skipped {many} with only empty cells in {sheet.name}.")
    return rows.take(~blank)


def _without_repeated_headers(
    rows: Rows, sheet: FileTable, choice: Choice, context: ReadContext
) -> Rows:
    """Files that were joined end to end keep their headers. One cell alone is no proof of that."""
    roles = rows.label_roles
    if not roles or not sheet.blank():
        return rows
    in_place = np.logical_and.reduce(
        [_heads(rows, role, sheet.columns[choice.columns[role]]) for role in roles]
    )
    if len(roles) == 1:
        numbers = rows.numbers.get(SCORES)
        in_place &= False if numbers is None else np.isnan(numbers).all(axis=1)
    else:
        _refuse_swapped_header(rows, sheet, choice, context)
    if not in_place.any():
        return rows
    many = counted(rows.counts[in_place].sum(), "repeat")
    context.notes.append(f"Skipped {many} of the header in {sheet.name}.")
    return rows.take(~in_place)


def _refuse_swapped_header(
    rows: Rows, sheet: FileTable, choice: Choice, context: ReadContext
) -> None:
    true, pred = (sheet.columns[choice.columns[role]] for role in (TRUE, PRED))
    if (swapped := _heads(rows, TRUE, pred) & _heads(rows, PRED, true)).any():
        raise InputError(
            f"{context.place(rows.numbers[MARK][swapped])}: a second header has the columns in "
            "another order. Give the parts as separate files."
        )


def _heads(rows: Rows, role: str, name: str) -> Mask:
    """The rows that hold a column's name, in any case."""
    key = name.casefold()
    return rows.holding(role, {x for x in rows.text[role].values if x and str(x).casefold() == key})


def _refuse_long_labels(rows: Rows, context: ReadContext) -> None:
    for role, (_, values) in rows.text.items():
        labels = {x for x in values if isinstance(x, str) and len(x) > LONGEST_LABEL}
        if labels and (long := rows.holding(role, labels)).any():
            raise InputError(
                f"{context.place(rows.numbers[MARK][long])}: a label is over {LONGEST_LABEL:,} "
                "characters, the limit. Check the column, and look for a stray quote."
            )


def _refuse_bad_numbers(rows: Rows, names: dict[str, str], context: ReadContext) -> None:
    marks = rows.numbers[MARK]
    if ID in rows.numbers and (empty := rows.numbers[ID] == NO_ID).any():
        raise InputError(
            f"{context.place(marks[empty])}: the id in {quoted(names[ID])} is empty. "
            "Give every row an id, or leave out --id."
        )
    if WEIGHT in rows.numbers:
        weights = rows.numbers[WEIGHT]
        sound = (weights >= 0) & (weights / rows.counts <= LARGEST_COUNT)
        if not sound.all():
            raise InputError(
                f"{context.place(marks[~sound])}: the weight in {quoted(names[WEIGHT])} is empty, "
                f"negative or not a finite number. Give one from 0 to {LARGEST_COUNT:g}, without "
                "thousands separators."
            )
