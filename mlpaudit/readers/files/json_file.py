"""JSON Lines, which DuckDB streams, and whole JSON documents, which Python parses."""

import json
import math
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from mlpaudit.counts.column_names import USUAL, USUAL_NAMES, name_key
from mlpaudit.errors import InputError
from mlpaudit.readers.files.context import ReadContext
from mlpaudit.readers.files.csv_file import CsvTable, write_temporary_csv
from mlpaudit.readers.files.csv_header import Header
from mlpaudit.readers.files.duckdb_engine import sql_string
from mlpaudit.readers.files.inputs import LONGEST_LINE, InputFile
from mlpaudit.readers.files.table import (
    SAMPLE_ROWS,
    FileTable,
    HeaderlessFile,
    no_rows_error,
    refuse_too_wide,
)
from mlpaudit.words import listed, quoted

MOST_NESTING = 64
LARGEST_DOCUMENT = 256 << 20

KeyPath = tuple[str, ...]
"""The keys that lead to a nested value: ("a", "b") in {"a": {"b": 1}}."""


class JsonLinesTable(FileTable):
    """A file with one JSON object on each line.

    The columns are the keys found in the first rows. A nested key has a name such as `model.pred`.
    """

    def __init__(self, file: InputFile, context: ReadContext) -> None:
        self.name, self._file, self._context = file.name, file, context
        head = [_flattened(record) for record in islice(self._records(file.lines()), SAMPLE_ROWS)]
        self._keys = list(dict.fromkeys(chain.from_iterable(head)))
        refuse_too_wide(self.name, len(self._keys))
        self.columns = _column_names(self._keys)
        self.sample = [[_cell_text(record.get(keys)) for keys in self._keys] for record in head]
        self._path = file.path
        with file.path.open("rb") as stream:
            if file.encoding or stream.read(1) != b"{":
                self._write_clean_copy()

    def relation(self, used: Iterable[int]) -> str:
        columns = sorted(set(used))
        paths = ", ".join(sql_string(_json_pointer(self._keys[column])) for column in columns)
        cells = ", ".join(f"v[{place}] AS c{column}" for place, column in enumerate(columns, 1))
        source = (
            f"read_ndjson_objects({sql_string(self._path)}, compression = 'uncompressed', "
            "hive_partitioning = false)"
        )
        return f"(SELECT {cells} FROM (SELECT json_extract(json, [{paths}]) AS v FROM {source}))"

    def text(self, column: int) -> str:
        return f"CASE WHEN c{column}::VARCHAR <> 'NaN' THEN c{column} ->> '$' END"

    def place(self, row: int) -> str:
        return next(islice(self._located_lines(self._file.lines()), row, None), (self.name,))[0]

    def locator(self, rows: int) -> Callable[[int], str]:
        lines = array("q", (n for n, line in enumerate(self._file.lines(), 1) if line.strip()))
        return lambda row: f"{self.name}, line {lines[row]:,}" if row < len(lines) else self.name

    def places(self) -> list[str]:
        return [where for where, _ in self._located_lines(self._file.lines())]

    def recover(self, reason: str) -> None:
        if self._path != self._file.path:
            super().recover(reason)
        self._write_clean_copy()

    def _write_clean_copy(self) -> None:
        self._path = self._context.scratch()
        with self._path.open("w", encoding="utf-8", errors="replace") as copy:
            rows = self._records(self._context.lines_to_copy(self._file))
            copy.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)

    def _located_lines(self, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each line that is not blank, after its place, as in `a.jsonl, line 12`."""
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield f"{self.name}, line {number:,}", line.strip()

    def _records(self, lines: Iterable[str]) -> Iterator[dict[str, Any]]:
        for where, line in self._located_lines(lines):
            record = parse_json(line, where)
            if not isinstance(record, dict):
                raise InputError(
                    f'{where}: this is no JSON object. Write each row as {{"true": …, "pred": …}}.'
                )
            yield record


def is_json_lines(file: InputFile) -> bool:
    """Whether the extension says JSON Lines, or the first line is an object and another follows."""
    with file.text() as stream:
        start = stream.read(1 << 22).lstrip("\ufeff \t\r\n").replace("\r", "\n")
    first, _, rest = start.partition("\n")
    whole = first.startswith("{") and first.rstrip().endswith("}")
    named = file.suffix in (".jsonl", ".ndjson") and start[:1] != "[" and first.strip() != "{"
    return named or (whole and rest.lstrip().startswith("{"))


def load_document(file: InputFile) -> Any:
    if file.path.stat().st_size > LARGEST_DOCUMENT:
        raise InputError(
            f"{file.name} is over {LARGEST_DOCUMENT >> 20} MB, the limit for one JSON document. "
            "Write it as JSON Lines, which has no limit."
        )
    with file.text() as stream:
        return parse_json(stream.read().removeprefix("\ufeff"), file.name)


def parse_json(text: str, where: str) -> Any:
    """Parse JSON, refusing repeated keys and deep nesting. `where` starts any error message."""
    try:
        value = json.loads(text, object_pairs_hook=_dict_without_repeated_keys)
        if text.count("{") + text.count("[") > MOST_NESTING and _depth(value) > MOST_NESTING:
            raise RecursionError
    except RecursionError as error:
        raise InputError(
            f"{where}: JSON may be nested {MOST_NESTING} levels deep at most. Flatten the rows."
        ) from error
    except json.JSONDecodeError as error:
        line = f"line {error.lineno:,}, " if "\n" in text else ""
        raise InputError(
            f"{where}: this is not valid JSON ({error.msg}: {line}column {error.colno:,}). "
            "Correct it, or check that the file was written in full."
        ) from error
    except ValueError as error:
        raise InputError(f"{where}: {str(error).partition(';')[0]}. Correct it.") from error
    return value


def open_document(
    file: InputFile, chosen: str | None, context: ReadContext
) -> FileTable | HeaderlessFile:
    """Open a list of rows or labels, an object of columns, or what pandas' to_json writes."""
    rows = _rows(load_document(file), file.name, chosen, context)
    if not rows:
        raise no_rows_error(file.name)
    if not any(isinstance(row, dict) for row in rows):
        values = np.array([_cell_text(row) for row in rows], dtype=object)
        return HeaderlessFile(file.name, values, lambda row: f"{file.name}, item {row + 1:,}")
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict):
            raise InputError(f"{file.name}, item {number:,}: this is no JSON object. Delete it.")
    flat = [_flattened(row) for row in rows]
    keys = list(dict.fromkeys(chain.from_iterable(flat))) or [("",)]
    refuse_too_wide(file.name, len(keys))
    names = _column_names(keys)
    cells = (_row_cells(row, keys, f"{file.name}, item {n:,}") for n, row in enumerate(flat, 1))
    copy = write_temporary_csv(file.name, chain([names], cells), context)
    header = Header(",", names, 1, 0, len(names))
    return CsvTable(copy, header, context, "item {:,}".format, has_blank_rows=False)


def _row_cells(row: dict[KeyPath, Any], keys: Sequence[KeyPath], where: str) -> list[str]:
    cells = [_cell_text(row.get(key)) for key in keys]
    if sum(map(len, cells)) >= LONGEST_LINE:
        raise InputError(
            f"{where}: the limit is {LONGEST_LINE:,} characters a row. Leave out the long key."
        )
    return cells


def _rows(document: Any, name: str, chosen: str | None, context: ReadContext) -> list[Any]:
    """A document's rows, whatever its shape. Each is an object, or else a bare label."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        raise InputError(f"{name} holds one JSON value. Give a list of rows.")
    if _is_pandas_split(document):
        return [dict(zip(map(_cell_text, document["columns"]), row)) for row in document["data"]]  # noqa: B905
    if (key := _key_of_rows(lists := _lists_of_objects(document, chosen), name, chosen)) is None:
        return _object_rows(document, name, context)
    context.notes.append(f"The rows of {name} are those under {quoted(key)}.")
    return lists[key]


def _lists_of_objects(document: dict[str, Any], chosen: str | None) -> dict[str, list[Any]]:
    """The lists that may be the rows, by their keys joined with dots.

    Deeper lists count only where --sheet names one, or nothing else looks like rows or columns.
    """
    cells = _flattened(document)
    lists = {k: v for k, v in cells.items() if isinstance(v, list) and v and isinstance(v[0], dict)}
    every = dict(zip(_column_names(list(lists)), lists.values(), strict=True))
    top = {keys[0]: rows for keys, rows in lists.items() if len(keys) == 1}
    if chosen in every:
        return every
    has_columns = bool(_usual_column_names({key for keys in cells for key in keys[:2]}))
    are_rows = len({keys[1:] for keys in lists}) == 1 and len(lists) == len(document) > 10
    return top if top or has_columns or are_rows else every


def _key_of_rows(lists: dict[str, list[Any]], name: str, chosen: str | None) -> str | None:
    """The list that --sheet names, or else the only one, or the only one with usual names."""
    if chosen in lists or len(lists) < 2:
        return chosen if chosen in lists else next(iter(lists), None)
    usual = [key for key, rows in lists.items() if _usual_column_names(rows[0])]
    if len(usual) == 1 and chosen is None:
        return usual[0]
    keys = sorted(lists, key=lambda key: (key not in usual, -len(lists[key])))
    raise InputError(
        f"{name}: {listed(keys)} could each be the rows. "
        f"Choose one, as in --sheet {quoted(keys[0])}."
    )


def _object_rows(document: dict[str, Any], name: str, context: ReadContext) -> list[Any]:
    """The rows of an object whose keys are either column names or row ids.

    The shapes, in the order tried, are {column: [values]}, {column: {id: value}}, {id: {column:
    value}}, a single row, and {id: label}.
    """
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    objects = {key: value for key, value in document.items() if isinstance(value, dict)}
    named = _usual_column_names(document)
    if lists and (not named or set(named) & set(lists)):
        return _rows_from_lists(lists, named, name)
    if len(objects) == len(document) and _are_columns(objects, named):
        ids = dict.fromkeys(chain.from_iterable(objects.values()))
        index = "index" if "id" in objects else "id"
        return [
            {index: row} | {key: cells.get(row) for key, cells in objects.items()} for row in ids
        ]
    if len(objects) == len(document):
        return [{"id": key} | row for key, row in objects.items()]
    if named:
        return [document]
    return [{"id": key, "label": label} for key, label in document.items()]


def _are_columns(objects: dict[str, dict[str, Any]], named: list[str]) -> bool:
    """Whether an object of objects is {column: {id: value}} rather than {id: {column: value}}."""
    inner = next(iter(objects.values()), {})
    return len(named) > len(_usual_column_names(inner)) or all(key.isdigit() for key in inner)


def _usual_column_names(keys: Iterable[str]) -> list[str]:
    return [key for key in keys if name_key(key) in USUAL_NAMES]


def _rows_from_lists(lists: dict[str, list[Any]], named: list[str], name: str) -> list[Any]:
    """The rows of {column: [values]}.

    A list whose length differs from the labels', such as the names of the classes, is no column and
    is skipped.
    """
    labels = [key for key in named if key in lists and name_key(key) != "classes"] or list(lists)
    size = max(len(lists[key]) for key in labels)
    columns = {key: cells for key, cells in lists.items() if len(cells) == size}
    for role, names in USUAL.items():
        own = [key for key in labels if name_key(key) in names]
        if own and not set(own) & set(columns):
            raise InputError(
                f"{name}: {quoted(own[0])} has {len(lists[own[0]]):,} values and "
                f"{quoted(next(iter(columns)))} has {size:,}. Give a {role} value for every row."
            )
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _is_pandas_split(document: dict[str, Any]) -> bool:
    """Whether this is {"columns": […], "data": [[…], …]}, as `to_json(orient="split")` writes."""
    names, rows = document.get("columns"), document.get("data")
    return (
        isinstance(names, list)
        and isinstance(rows, list)
        and all(isinstance(row, list) and len(row) == len(names) for row in rows)
    )


def _dict_without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"an object has the key {quoted(key)} twice")
    return found


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [x for x in level if isinstance(x, dict | list)]:
        depth += 1
        level = list(chain.from_iterable(x.values() if isinstance(x, dict) else x for x in level))
    return depth


def _flattened(record: dict[str, Any], above: KeyPath = ()) -> dict[KeyPath, Any]:
    cells: dict[KeyPath, Any] = {}
    for key, value in record.items():
        keys = (*above, key)
        cells |= _flattened(value, keys) if isinstance(value, dict) else {keys: value}
    return cells


def _column_names(keys: Sequence[KeyPath]) -> list[str]:
    return [".".join(key).strip().encode(errors="replace").decode() for key in keys]


def _json_pointer(keys: KeyPath) -> str:
    pointer = "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys)
    return pointer.encode(errors="replace").decode()


def _cell_text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")
