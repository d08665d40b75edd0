"""DuckDB, set up to read local files and nothing else, with progress and Ctrl-C."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from mlpaudit.counts.class_counts import Array
from mlpaudit.errors import InputError

Progress = Callable[[float], None]

_POLL_SECONDS = 0.1


class UnreadableError(Exception):
    """The engine could not parse a file. Whoever knows the format explains why."""


def sql_string(text: object) -> str:
    """Text as an SQL string. Parameters would do, but they make DuckDB import pandas."""
    return "'" + str(text).replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def sql_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Engine:
    def __init__(self, spill_to: Path) -> None:
        import duckdb

        self._connection = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "temp_directory": str(spill_to),
            }
        )
        self._connection.execute(
            "SET enable_progress_bar = true; SET enable_progress_bar_print = false;"
            "SET progress_bar_time = 0; SET enable_external_file_cache = false"
        )
        self._worker = ThreadPoolExecutor(1)
        self._tables = count()

    def close(self) -> None:
        self._connection.interrupt()
        self._worker.shutdown()
        self._connection.close()

    def run(self, sql: str) -> list[tuple[Any, ...]]:
        return list(self._waited(lambda: self._connection.execute(sql).fetchall()))

    def array(self, sql: str) -> Array:
        """The one column of a query, which must hold no NULL."""
        (column,) = self._waited(lambda: self._connection.execute(sql).fetchnumpy()).values()
        return np.asarray(column)

    def fields(self, sql: str) -> list[tuple[str, Any]]:
        """The name and type of each column of a query."""
        relation = self._waited(lambda: self._connection.sql(sql))
        return list(zip(relation.columns, relation.types, strict=True))

    def table(self, sql: str, progress: Progress | None = None) -> str:
        """Keep a query's result, under the name that is returned."""
        name = f"table{next(self._tables)}"
        create = f"CREATE TEMP TABLE {name} AS {sql}"
        self._waited(lambda: self._connection.execute(create), progress)
        return name

    def scan(self, sql: str, progress: Progress, *, in_order: bool = False) -> str:
        """A table made from a file. `in_order` makes sums of floats repeatable, on one thread."""
        if not in_order:
            return self.table(sql, progress)
        self.run("SET threads = 1")
        name = self.table(sql, progress)
        self.run("RESET threads")
        return name

    def _waited(self, query: Callable[[], Any], progress: Progress | None = None) -> Any:
        import duckdb

        running = self._worker.submit(query)
        while not wait([running], _POLL_SECONDS).done:
            if progress and (percent := self._connection.query_progress()) >= 0:
                progress(percent / 100)
        try:
            return running.result()
        except duckdb.OutOfMemoryException as error:
            raise InputError(
                "there is not enough memory or temporary space (TMPDIR) for this input. Leave out "
                "--id and --scores, which keep every row."
            ) from error
        except (duckdb.Error, UnicodeDecodeError) as error:
            raise UnreadableError(str(error).partition("\n")[0]) from error
