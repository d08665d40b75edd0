"""Speed and memory at size, beside peers in the same run: `python -m benchmarks.scale`."""

import sys
import tempfile
import warnings
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

import mlpaudit
from benchmarks.harness import best_seconds, print_table, process_cost

ACCURACY = 0.8

REPORT_ALONE = """
import sys, mlpaudit
from benchmarks.scale import labels
mlpaudit.audit(*labels(1_000_000, 100_000)).save_html(sys.argv[1])
"""


def labels(rows: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    y_true, guesses = random.integers(classes, size=(2, rows))
    return y_true, np.where(random.random(rows) < ACCURACY, y_true, guesses)


def ours(y_true: object, y_pred: object) -> float:
    return best_seconds(lambda: mlpaudit.scores(mlpaudit.Confusion.from_labels(y_true, y_pred)), 7)


def classification_report(y_true: object, y_pred: object) -> float:
    from sklearn import metrics

    with warnings.catch_warnings(action="ignore"):
        return best_seconds(lambda: metrics.classification_report(y_true, y_pred), 2)


def faster(work: str, own: float, peer: str, theirs: float, target: float) -> tuple[str, ...]:
    ratio = f"{theirs / own:.1f} × faster"
    return work, f"{own:.3f} s", f"{peer}, {theirs:.3f} s", ratio, f"at least {target:g} ×"


def integer_labels(classes: int) -> Iterator[tuple[str, ...]]:
    y, p = labels(10_000_000, classes)
    work, own = f"all scores, 10 million int labels, {classes:,} classes", ours(y, p)
    floor = best_seconds(lambda: np.bincount(y * classes + p), 7)
    ratio = f"{own / floor:.2f} × the time"
    yield work, f"{own:.3f} s", f"`np.bincount`, {floor:.3f} s", ratio, "at most 1.5 ×"
    yield faster("the same", own, "`classification_report`", classification_report(y, p), 60)


def string_labels() -> Iterator[tuple[str, ...]]:
    import pycm

    names = np.array([f"class {index}" for index in range(10)])
    arrays = [names[column] for column in labels(1_000_000, 10)]
    for form, (y, p) in {"lists": [a.tolist() for a in arrays], "arrays": arrays}.items():
        work, own = f"all scores, 1 million string labels in {form}", ours(y, p)
        yield faster(
            work, own, "PyCM", best_seconds(lambda y=y, p=p: pycm.ConfusionMatrix(y, p)), 3
        )
        yield faster("the same", own, "`classification_report`", classification_report(y, p), 20)


def many_classes(page: Path, megabytes: float) -> Iterator[tuple[str, ...]]:
    y, p = labels(1_000_000, 100_000)
    own = best_seconds(lambda: mlpaudit.audit(y, p).save_html(page))
    work = "full report, 1 million rows, 100,000 classes"
    yield faster(work, own, "`classification_report`", classification_report(y, p), 1)
    yield "the same, peak memory", f"{megabytes:.0f} MB", "", "", "under 500 MB"
    yield "the same, page", f"{page.stat().st_size / 1000:.0f} KB", "", "", "under 1 MB"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        # First, while this process is small, as a child's peak memory starts from it.
        alone = process_cost([sys.executable, "-c", REPORT_ALONE, page], repeats=1)
        rows = chain(
            integer_labels(10),
            integer_labels(1000),
            string_labels(),
            many_classes(page, alone.megabytes),
        )
        print_table(["work", "mlpaudit", "peer", "ratio", "target"], rows)


if __name__ == "__main__":
    main()
