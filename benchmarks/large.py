"""Whole `mlpaudit audit` processes on large scores, large multilabel rows and many small files.

python -m benchmarks.large [--share 0.1] [--release FOLDER]

FOLDER is a checkout of an earlier release, which the last two lines are then set against.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks.files import LABELS, made
from benchmarks.harness import MLPAUDIT, print_table, process_cost

MEGABYTE = 2**20
FILES, ROWS_A_FILE = 1000, 100

INDICATORS = """
import sys, time, numpy as np, mlpaudit
random = np.random.default_rng(0)
true = (random.random((int(sys.argv[1]), 50)) < 0.1).astype(np.int8)
pred, seconds = true ^ (random.random(true.shape) < 0.02), []
for _ in range(5):
    start = time.perf_counter()
    mlpaudit.audit(true, pred, multilabel=True)
    seconds.append(time.perf_counter() - start)
print(min(seconds))
"""


def save_scores(folder: str, rows: int, classes: int) -> None:
    """The softmax of normal noise, in which the true class is two standard deviations ahead."""
    random = np.random.default_rng(0)
    true = random.permutation(rows) % classes
    scores = random.standard_normal((rows, classes), np.float32)
    scores[np.arange(rows), true] += 2
    np.exp(2 * scores, out=scores)
    np.save(Path(folder, "true.npy"), true)
    np.save(Path(folder, "scores.npy"), scores / scores.sum(axis=1, keepdims=True))


def scikit_learn_seconds(folder: str) -> float:
    """The values alone, from arrays in memory, without the import."""
    from sklearn import metrics

    true, scores = (np.load(Path(folder, name)) for name in ("true.npy", "scores.npy"))
    start = time.perf_counter()
    metrics.roc_auc_score(true, scores, multi_class="ovr")
    metrics.average_precision_score(true, scores)
    metrics.log_loss(true, scores)
    metrics.classification_report(true, scores.argmax(axis=1), zero_division=0)
    return time.perf_counter() - start


def elsewhere(call: str) -> str:
    """In another process, as a child's peak memory starts from its parent's."""
    code = f"from benchmarks.large import *; print({call})"
    return subprocess.check_output([sys.executable, "-c", code], text=True)


def scores(folder: Path, rows: int, classes: int, target: float | None) -> Iterator[list[str]]:
    elsewhere(f"save_scores({str(folder)!r}, {rows}, {classes})")
    work, table = f"{rows:,} × {classes:,} float32 scores", folder / "scores.npy"
    inputs = [table, "--truth-file", folder / "true.npy", "--html", folder / "report.html"]
    ours = process_cost([*MLPAUDIT, "audit", *inputs], repeats=3 if target else 1)
    if target:
        peer = float(elsewhere(f"scikit_learn_seconds({str(folder)!r})"))
        against, ratio = f"scikit-learn, {peer:.1f} s", f"{peer / ours.seconds:.1f} × faster"
        yield [work, f"{ours.seconds:.1f} s", against, ratio, f"at least {target:g} ×"]
    size = table.stat().st_size / MEGABYTE
    against, ratio = f"the scores, {size:.0f} MB", f"{ours.megabytes / size:.1f} × the size"
    limit = f"3 × and 150 MB: {3 * size + 150:,.0f} MB"
    yield [f"{work}, peak memory", f"{ours.megabytes:,.0f} MB", against, ratio, limit]


def multilabel(folder: Path, rows: int) -> Iterator[list[str]]:
    """One to five labels a row, of which a fifth are predicted wrongly."""

    def labels(wrong: str) -> str:
        label = f"'label_' || hash(i, j, {wrong}) % 1000"
        return f"array_to_string([{label} FOR j IN range(1 + (hash(i) % 5)::INT)], '|')"

    columns = f"{labels('0')} AS y_true, {labels('(hash(j, i, 7) % 5 = 0)::INT')} AS y_pred"
    path = made(folder / "sets.csv", columns, rows)
    peak = process_cost([*MLPAUDIT, "audit", path, "--multilabel", "|"], repeats=1).megabytes
    size = path.stat().st_size / MEGABYTE
    work, against = f"{rows:,} rows of 1,000 labels, peak memory", f"the CSV, {size:.0f} MB"
    yield [work, f"{peak:.0f} MB", against, f"{peak / size:.1f} × the size", "under 500 MB"]


def against_release(folder: Path, share: float, release: Path | None) -> Iterator[list[str]]:
    files, rows = round(FILES * share), round(200_000 * share)
    header, *lines = made(folder / "all.csv", LABELS, files * ROWS_A_FILE).read_text().splitlines()
    for part in range(files):
        (folder / f"part-{part}.csv").write_text("\n".join([header, *lines[part::files], ""]))

    def seconds(checkout: Path) -> tuple[float, float]:
        python = ["env", f"PYTHONPATH={checkout}", sys.executable, "-P"]
        audit = [*python, "-m", "mlpaudit", "audit"]
        process_cost([*audit, folder / "part-0.csv"], repeats=1)  # this compiles the bytecode
        return (
            process_cost([*audit, folder / "part-*.csv"], repeats=1).seconds,
            float(subprocess.check_output([*python, "-c", INDICATORS, str(rows)])),
        )

    works = f"{files:,} CSV files of {ROWS_A_FILE} rows", f"{rows:,} × 50 marks, in memory"
    theirs = seconds(release.resolve()) if release else (None, None)
    for work, own, old, target in zip(works, seconds(Path.cwd()), theirs, (0.25, 1), strict=True):
        against = [f"the release, {old:.2f} s", f"{own / old:.2f} × the time"] if old else ["", ""]
        yield [work, f"{own:.2f} s", *against, f"at most {target:g} ×"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of the full number of rows")
    parser.add_argument("--release", type=Path)
    arguments = parser.parse_args()
    million = round(1_000_000 * arguments.share)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # As when installed, every process runs from compiled bytecode, which its first run writes.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
        rows = chain(
            scores(folder, million, 10, 2.5),
            scores(folder, max(million // 20, 1000), 1000, 4),
            scores(folder, 10 * million, 10, None),
            multilabel(folder, million),
            against_release(folder, arguments.share, arguments.release),
        )
        print_table(["work", "mlpaudit", "against", "ratio", "target"], rows)


if __name__ == "__main__":
    main()
