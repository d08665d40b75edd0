"""Whole `mlpaudit audit` processes on files, against a bare DuckDB group-by and against an import.

python -m benchmarks.files [ROWS]
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from benchmarks.harness import MLPAUDIT, Cost, print_table, process_cost

REPEATS = 5
TRUE = "hash(i) % 10"
PRED = f"CASE WHEN hash(i, 1) % 10 < 9 THEN {TRUE} ELSE hash(i, 2) % 10 END"
LABELS = f"'class_' || ({TRUE}) AS y_true, 'class_' || ({PRED}) AS y_pred"
SHAPES = {
    "truth, prediction": LABELS,
    "id, truth, prediction, confidence": f"i AS id, {LABELS}, hash(i, 3) % 997 / 997 AS confidence",
}


def duckdb(sql: str) -> list[str]:
    return [sys.executable, "-c", f"import duckdb; duckdb.sql({sql!r} + '; SELECT 1').fetchall()"]


def made(path: Path, columns: str, rows: int) -> Path:
    """In another process, as a child's peak memory starts from its parent's."""
    sql = f"COPY (SELECT {columns} FROM range({rows}) AS t(i)) TO '{path}'"
    subprocess.run(duckdb(sql), check=True, stdout=subprocess.DEVNULL)
    return path


def audit(path: Path) -> list[object]:
    return [*MLPAUDIT, "audit", path, "--html", path.with_suffix(".html")]


def group_by(path: Path) -> list[object]:
    sql = f"SELECT y_true, y_pred, count(*) FROM '{path}' GROUP BY ALL"
    return [sys.executable, "-c", f"import duckdb; print(duckdb.sql({sql!r}).fetchall())"]


def in_turn(*commands: list[object]) -> list[Cost]:
    """Each command's best time and highest peak, after a warm-up. Taking turns shares the noise."""
    for command in commands:
        process_cost(command, repeats=1)
    rounds = [[process_cost(command, repeats=1) for command in commands] for _ in range(REPEATS)]
    return [
        Cost(min(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def compared(work: str, ours: Cost, against: str, peer: Cost) -> list[str]:
    costs = (f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in (ours, peer))
    ratios = (f"{a / b:.2f} ×" for a, b in zip(ours, peer, strict=True))
    return [work, next(costs), against, next(costs), *ratios]


def measurements(folder: Path, rows: int) -> Iterator[list[str]]:
    ours, peer = in_turn(
        audit(made(folder / "small.csv", LABELS, 1000)),
        [sys.executable, "-c", "import sklearn.metrics"],
    )
    yield compared("CSV, 1,000 rows", ours, "`import sklearn.metrics`", peer)
    for shape, columns in SHAPES.items():
        path = made(folder / "large.csv", columns, rows)
        ours, peer = in_turn(audit(path), group_by(path))
        yield compared(f"CSV, {rows:,} rows ({shape})", ours, "a bare DuckDB group-by", peer)
    ours, peer = in_turn(
        *(audit(made(folder / f"{size}.parquet", LABELS, size)) for size in (10 * rows, rows))
    )
    yield compared(f"Parquet, {10 * rows:,} rows", ours, f"the same, {rows:,} rows", peer)


def grouped(folder: Path, rows: int) -> Iterator[list[str]]:
    """With a group for every ten rows, against the same file read with --id alone."""
    columns = f"i AS id, 'p' || hash(i, 4) % {rows // 10} AS patient, {LABELS}"
    by_id = [*audit(made(folder / "grouped.csv", columns, rows)), "--id", "id"]
    by_group = [*by_id[:-2], "--group", "patient"]
    peer, *ours = in_turn(by_id, by_group, [*by_id, "--group", "patient"])
    for options, cost in zip(("`--group`", "`--id` and `--group`"), ours, strict=True):
        work = f"CSV, {rows:,} rows in {rows // 10:,} groups, {options}"
        yield compared(work, cost, "`--id` alone", peer)


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000
    with tempfile.TemporaryDirectory() as folder:
        # As when installed, every process runs from compiled bytecode, which its first run writes.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder) / "bytecode")
        header = ["`mlpaudit audit` on", "takes", "against", "which takes", "time", "memory"]
        print_table(
            header, chain(measurements(Path(folder), rows), grouped(Path(folder), rows // 10))
        )


if __name__ == "__main__":
    main()
