"""A sheet's chosen columns become Rows: counted in the engine, or fetched one by one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlpaudit.counts.arrays import LARGEST_COUNT, Coded
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.labels import MOST_CLASSES
from mlpaudit.counts.scores.columns import refuse_too_many
from mlpaudit.errors import InputError
from mlpaudit.readers.choose_columns import Choice
from mlpaudit.readers.files.context import ReadContext
from mlpaudit.readers.files.duckdb_engine import Engine, UnreadableError
from mlpaudit.readers.files.table import FileTable
from mlpaudit.readers.options import MOST_SLICES
from mlpaudit.readers.rows import (
    BY,
    COUNT,
    ID,
    INDEX,
    LIKELY_ID,
    MARK,
    PRED,
    SCORES,
    TRUE,
    WEIGHT,
    Rows,
)
from mlpaudit.words import quoted

MOST_LABEL_SETS = 10_000_000
BLANK = "blank"
NO_ID = 0
"""The code of an empty id."""

_GROUPS_SOUGHT = 10_000
_SPACES = "' ' || chr(9) || chr(10) || chr(13) || chr(160)"


@dataclass(frozen=True)
class RowQuery:
    """One pass over a sheet. In SQL a text column is t0, t1, … in the order of `_texts`."""

    sheet: FileTable
    choice: Choice
    context: ReadContext
    multilabel: bool
    mark_blanks: bool = False
    """Whether to work out which rows are blank, which takes reading every column."""

    def counted(self) -> Rows:
        """The distinct rows with their counts, in memory that does not grow with the file."""
        weight = self.choice.columns.get(WEIGHT)
        used = sorted(set(self._texts.values()))

        def query() -> str:
            cells = f"SELECT {self._text_sql()}"
            if weight is None and not self.mark_blanks:
                return f"{cells}, {self._flags()}, n FROM {self.sheet.counted(used)}"
            amount = "0" if weight is None else self.sheet.number(weight)
            groups = (
                f"SELECT {', '.join(f'c{column}' for column in used)}, {self._flags()}, "
                f"count(*) AS n, sum({amount}) AS w FROM {self._relation()} GROUP BY ALL"
            )
            sums = "CASE WHEN sound THEN w END AS w"
            return f"{cells}, blank, sound, n, {sums} FROM ({groups})"

        table = self._scan(query, counting=True)
        if weight is not None:  # so that the sums are added up in one order
            table = self._engine.table(f"FROM {table} ORDER BY ALL")
        text = self._coded_columns(table)
        numbers = self._numbers(table) | {COUNT: self._engine.array(f"SELECT n FROM {table}")}
        marks = self.context.mark(
            len(numbers[COUNT]), lambda groups: self._first_row(table, groups)
        )
        return Rows(text, numbers | {MARK: marks})

    def in_order(self) -> Rows:
        """Every row, as the file has them."""
        columns, scores = self.choice.columns, self.choice.scores
        cells = [self._text_sql(), self._flags()]
        if self.choice.score_names:
            cells.append(f"{self.sheet.number_row(scores)} AS s")
        elif scores:
            cells.append(f"{self.sheet.numbers(scores[0])} AS s")
        if WEIGHT in columns:
            cells.append(f"{self.sheet.number(columns[WEIGHT])} AS w")
        id_role = next((role for role in (ID, LIKELY_ID, INDEX) if role in columns), None)
        if id_role:
            cells.append(f"{_id_sql(self.sheet.text(columns[id_role]))} AS id")
        table = self._scan(lambda: f"SELECT {', '.join(cells)} FROM {self._relation()}")
        ((size,),) = self._engine.run(f"SELECT count(*) FROM {table}")
        text, numbers = self._coded_columns(table), self._numbers(table)
        if id_role:
            numbers[id_role] = _id_codes(self._engine, table)
        if scores:
            numbers[SCORES] = self._scores(table, size)
        self._engine.run(f"DROP TABLE {table}")
        marks = self.context.mark(size, lambda rows: self.sheet.place(int(rows[0])))
        return Rows(text, numbers | {MARK: marks}, self.choice.score_names)

    @property
    def _engine(self) -> Engine:
        return self.context.engine

    @property
    def _texts(self) -> dict[str, int]:
        columns = self.choice.columns.items()
        return {role: i for role, i in columns if role in (TRUE, PRED) or role.startswith(BY)}

    def _relation(self) -> str:
        return self.sheet.relation([*self.choice.columns.values(), *self.choice.scores])

    def _text_sql(self) -> str:
        """Where an empty cell is all that a format can say, it is an empty set of labels."""
        wrap = "coalesce({}, '')" if self.multilabel and self.sheet.blank() else "{}"
        cells = [wrap.format(self.sheet.text(column)) for column in self._texts.values()]
        return ", ".join(f"{cell} AS t{place}" for place, cell in enumerate(cells)) or "NULL AS t"

    def _flags(self) -> str:
        weight, sound = self.choice.columns.get(WEIGHT), "true"
        if weight is not None:
            sound = f"coalesce({self.sheet.number(weight)} BETWEEN 0 AND {LARGEST_COUNT}, false)"
        return f"{self.sheet.blank() if self.mark_blanks else 'false'} AS blank, {sound} AS sound"

    def _scan(self, query: Callable[[], str], *, counting: bool = False) -> str:
        in_order = counting and WEIGHT in self.choice.columns
        while True:
            try:
                sql = query()
                progress = self.context.new_pass(self.sheet.counting_pace if counting else 1)
                return self._engine.scan(sql, progress, in_order=in_order)
            except UnreadableError as error:
                self.sheet.recover(str(error))

    def _numbers(self, table: str) -> dict[str, Array]:
        numbers = {WEIGHT: self._floats("w", table)} if WEIGHT in self.choice.columns else {}
        if self.mark_blanks:
            numbers[BLANK] = self._engine.array(f"SELECT blank FROM {table}")
        return numbers

    def _floats(self, cell: str, table: str) -> Array:
        return self._engine.array(f"SELECT coalesce({cell}, 'nan'::DOUBLE) FROM {table}")

    def _coded_columns(self, table: str) -> dict[str, Coded]:
        return {role: self._coded(table, f"t{i}", role) for i, role in enumerate(self._texts)}

    def _coded(self, table: str, cell: str, role: str) -> Coded:
        values = self._engine.table(f"SELECT DISTINCT {cell} AS value FROM {table} ORDER BY 1")
        ((size,),) = self._engine.run(f"SELECT count(*) FROM {values}")
        most = MOST_LABEL_SETS if self.multilabel else MOST_CLASSES
        most, noun = (MOST_SLICES, "groups") if role.startswith(BY) else (most, "classes")
        if size > most:
            raise InputError(
                f"{self.sheet.name}: the column {quoted(self.sheet.columns[self._texts[role]])} "
                f"has {size:,} different values, and the limit is {most:,}. "
                f"Check that it holds {noun}, and not ids or scores."
            )
        ((raw,),) = self._engine.run(f"SELECT list(value ORDER BY rowid) FROM {values}")
        return Coded(_codes(self._engine, table, cell, values), raw or [])

    def _scores(self, table: str, size: int) -> Array:
        lengths = self._engine.array(
            f"SELECT CASE WHEN list_count(s) > 0 THEN len(s) ELSE 0 END FROM {table}"
        )
        width = int(lengths[np.argmax(lengths > 0)]) if lengths.any() else len(self.choice.scores)
        if (odd := (lengths > 0) & (lengths != width)).any():
            raise InputError(
                f"{self.sheet.place(int(odd.argmax()))}: there are {lengths[odd][0]} scores, and "
                f"{width} in the rows before. Give one for each class in every row."
            )
        refuse_too_many(size * width)
        cells = f"(SELECT unnest(list_resize(coalesce(s, []), {width})) AS s FROM {table})"
        return self._floats("s", cells).reshape(size, width)

    def _first_row(self, table: str, groups: Array) -> str:
        """Counting forgets the rows' places, so a message finds its row in a second pass."""
        keys = [*(f"t{place}" for place in range(len(self._texts))), "blank", "sound"]
        same = " AND ".join(f"r.{key} IS NOT DISTINCT FROM g.{key}" for key in keys)
        wanted = ", ".join(map(str, groups[:_GROUPS_SOUGHT].tolist()))
        ((row,),) = self._engine.run(
            f"SELECT min(n) - 1 FROM (SELECT row_number() OVER () AS n, {self._text_sql()}, "
            f"{self._flags()} FROM {self._relation()}) AS r "
            f"SEMI JOIN (FROM {table} WHERE rowid IN ({wanted})) AS g ON {same}"
        )
        return self.sheet.place(row)


def id_texts(engine: Engine, codes: Array) -> list[str]:
    """The ids that a few codes stand for."""
    return [engine.run(f"SELECT value FROM ids WHERE rowid = {code}")[0][0] for code in codes]


def _id_sql(text: str) -> str:
    """Ids are compared as labels are: trimmed, normalised, and with 1.0 the same as 1."""
    plain = f"trim(nfc_normalize({text}), {_SPACES})"
    whole = rf"regexp_replace({plain}, '^(-?[0-9]+)\.0+$', '\1')"
    return f"coalesce(CASE WHEN contains({text}, '.0') THEN {whole} ELSE {plain} END, '')"


def _id_codes(engine: Engine, table: str) -> Array:
    """Numbers for ids, which hold across all the files read. The ids stay in the engine."""
    engine.run(
        "CREATE TEMP TABLE IF NOT EXISTS ids AS SELECT '' AS value;"
        f"INSERT INTO ids SELECT DISTINCT id FROM {table} ANTI JOIN ids ON id = value"
    )
    return _codes(engine, table, "id", "ids")


def _codes(engine: Engine, table: str, cell: str, values: str) -> Array:
    """Each row's place in a table of values. A join shuffles rows, so each carries its own."""
    pairs = engine.array(
        f"SELECT (r.rowid << 32) + v.rowid FROM {table} AS r "
        f"JOIN {values} AS v ON r.{cell} IS NOT DISTINCT FROM v.value"
    )
    codes = np.empty(len(pairs), dtype=np.intp)
    codes[pairs >> 32] = pairs & 0xFFFFFFFF
    return codes
