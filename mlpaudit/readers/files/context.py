"""What one reading of files shares: scratch space, the engine, hashes, notes and rows' places."""

import gzip
import shutil
import sys
import tempfile
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import IO

import numpy as np

from mlpaudit.counts.class_counts import Array
from mlpaudit.errors import InputError
from mlpaudit.readers.files.duckdb_engine import Engine, Progress
from mlpaudit.readers.files.hashes import joint_sha256, start_hashing
from mlpaudit.readers.files.inputs import STANDARD_INPUT, InputFile, check_encoding

Finder = Callable[[Array], str]
"""Names the first of some rows of one file, as in `a.csv, line 12`."""

_LINES_A_STEP = 10_000
_MOST_OF_A_PASS = 0.95


class ReadContext:
    def __init__(self, exits: ExitStack, encoding: str | None, progress: Progress | None) -> None:
        self.notes: list[str] = []
        self.left_out: Counter[str] = Counter()
        self._exits, self._encoding, self._progress = exits, encoding, progress
        folder = tempfile.TemporaryDirectory(prefix="mlpaudit-", ignore_cleanup_errors=True)
        self._folder = Path(exits.enter_context(folder))
        self._inputs: dict[str, InputFile] = {}
        self._digests: dict[str, Future[str]] = {}
        self._scratch_names = count()
        self._starts = [0]
        self._finders: list[Finder] = []
        self.files, self._files_done, self._share_of_file = 1, 0, 0.0

    @cached_property
    def engine(self) -> Engine:
        engine = Engine(self.scratch())
        self._exits.callback(engine.close)
        return engine

    def scratch(self) -> Path:
        """A new path, which is gone when the reading ends."""
        return self._folder / str(next(self._scratch_names))

    def open(self, name: str) -> InputFile:
        """A file, a pipe or standard input, unzipped. Its hash is worked out meanwhile."""
        if name not in self._inputs:
            path = self._on_disk(name)
            shown = "standard input" if name == STANDARD_INPUT else _printable(name)
            with path.open("rb") as stream:
                zipped = stream.read(2) == b"\x1f\x8b"
            self._digests[name] = start_hashing(path)
            path = self._unzipped(path, shown) if zipped else path
            self._inputs[name] = InputFile(shown, path, self._encoding)
        return self._inputs[name]

    def sha256(self, names: Sequence[str]) -> str:
        return joint_sha256([self._digests[name].result() for name in names])

    def take_notes(self) -> tuple[tuple[str, ...], dict[str, int]]:
        """The notes, and the rows left out, since the last call."""
        taken = tuple(dict.fromkeys(self.notes)), dict(+self.left_out)
        self.notes, self.left_out = [], Counter()
        return taken

    def mark(self, rows: int, finder: Finder) -> Array:
        """A number for each of a file's rows, which `place` can name after any shuffling."""
        self._finders.append(finder)
        self._starts.append(self._starts[-1] + rows)
        return np.arange(*self._starts[-2:])

    def place(self, marks: Array) -> str:
        """Where the first of these rows stands."""
        file = bisect_right(self._starts, marks.min()) - 1
        start, end = self._starts[file : file + 2]
        return self._finders[file](np.sort(marks[marks < end]) - start)

    def new_pass(self, pace: float = 1) -> Progress:
        """Progress through the current file, over what its earlier passes left, times `pace`."""
        start = self._share_of_file
        return lambda share: self._advance(start + (1 - start) * min(pace * share, _MOST_OF_A_PASS))

    def lines_to_copy(self, file: InputFile) -> Iterator[str]:
        """A file's lines, with progress. Copying them takes far longer than reading the copy."""
        progress, size, done = self.new_pass(0.9), file.path.stat().st_size, 0
        for number, line in enumerate(file.lines(), 1):
            done += len(line)
            if not number % _LINES_A_STEP:
                progress(done / size)
            yield line

    def finish_file(self) -> None:
        self._advance(1)
        self._files_done, self._share_of_file = self._files_done + 1, 0.0

    def _advance(self, share: float) -> None:
        self._share_of_file = max(self._share_of_file, share)
        if self._progress:
            self._progress(min((self._files_done + self._share_of_file) / self.files, 1))

    def _on_disk(self, name: str) -> Path:
        if name == STANDARD_INPUT:
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("nothing is piped to standard input. Pipe a file, or name one.")
            return self._copied(sys.stdin.buffer)
        path = Path(name)
        if path.is_dir():
            raise InputError(
                f"{name} is a folder. Name its files, as in '{path / '*.csv'}' or "
                f"'{path / '*.parquet'}'."
            )
        # The engine takes these characters for a glob or a folder's end, so it gets a copy.
        full = str(path.resolve().as_posix())
        if path.is_file() and full.isprintable() and not set(full) & set("*?[\\"):
            return path.resolve()
        with path.open("rb") as stream:
            return self._copied(stream)

    def _unzipped(self, path: Path, name: str) -> Path:
        try:
            with gzip.open(path) as stream:
                return self._copied(stream)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{name} is a damaged gzip file ({error}). Copy it again.") from error

    def _copied(self, stream: IO[bytes] | gzip.GzipFile) -> Path:
        with (path := self.scratch()).open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        return path


@contextmanager
def read_context(
    encoding: str | None = None, progress: Progress | None = None
) -> Iterator[ReadContext]:
    check_encoding(encoding)
    try:
        with ExitStack() as exits:
            yield ReadContext(exits, encoding, progress)
    except FileNotFoundError as error:
        raise InputError(f"{error.filename} does not exist. Check the path.") from error
    except OSError as error:
        raise InputError(
            f"cannot read {error.filename or 'the input'}: {error.strerror or error}. Check its "
            "permissions, and that the temporary folder (TMPDIR) has space."
        ) from error


def _printable(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()
