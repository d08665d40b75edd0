"""Whether `check`'s count of tested figures is true.

    python -m benchmarks.check_coverage [--documents 20] [--seed 0]

Some figures of each honest document are really moved by 3 points, down and then up, and the
document is checked again. The error is reported if both times there is a new conflict.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import numpy as np

import mlpaudit
from benchmarks.check import scores_of
from benchmarks.harness import print_table
from mlpaudit.commands.check.judgement import EXCUSES

MOVED_IN_EACH = 4
FAMILIES = ("precision", "recall", "f1")


class Document(NamedTuple):
    text: str
    """With `{}` for each figure, in the order in which they are read."""
    figures: list[Decimal]
    options: dict[str, object]


def matrix_of(random: np.random.Generator, support: np.ndarray) -> np.ndarray:
    recalls = np.clip(random.uniform(0.65, 0.93) + random.normal(0, 0.05, len(support)), 0, 1)
    guesses = random.dirichlet(np.ones(len(support)), len(support))
    answers = np.diag(recalls) + (1 - recalls)[:, None] * guesses
    return np.array([random.multinomial(n, row) for n, row in zip(support, answers, strict=True)])


def support_of(random: np.random.Generator, classes: int) -> np.ndarray:
    rows = round(100 * 50 ** random.random())
    return 10 + random.multinomial(rows, random.dirichlet(np.full(classes, 4)))


def printed(values: list[float], places: int) -> list[Decimal]:
    return [Decimal(f"{value:.{places}f}") for value in values]


def table(random: np.random.Generator, classes: int, *, is_sized: bool) -> Document:
    support, rows = support_of(random, classes), int(random.integers(3, 7))
    suffix = "[1]" if classes == 2 else f"_{random.choice(['macro', 'weighted'])}"
    names = ["accuracy", *(family + suffix for family in FAMILIES)]
    each = [scores_of(matrix_of(random, support)) for _ in range(rows)]
    lines = [f"| Model {chr(65 + at)} | {{}} | {{}} | {{}} | {{}} |" for at in range(rows)]
    text = "\n".join(["| Model | Accuracy | Precision | Recall | F1 |", "|---" * 5 + "|", *lines])
    figures = printed([own[x] for own in each for x in names], int(random.integers(2, 5)))
    return Document(text, figures, {"support": support.tolist()} if is_sized else {})


def report(random: np.random.Generator) -> Document:
    """As scikit-learn's `classification_report` prints it."""
    support = support_of(random, int(random.integers(2, 6)))
    scores, total = scores_of(matrix_of(random, support)), support.sum()
    lines = [f"{'':12}  precision    recall  f1-score   support", ""]
    lines += [f"{at:>12}  {{:>9}} {{:>9}} {{:>9}} {rows:>9}" for at, rows in enumerate(support)]
    lines += ["", f"{'accuracy':>12}  {'':19} {{:>9}} {total:>9}"]
    lines += [
        f"{x + ' avg':>12}  {{:>9}} {{:>9}} {{:>9}} {total:>9}" for x in ("macro", "weighted")
    ]
    names = [f"{family}[{at}]" for at in range(len(support)) for family in FAMILIES]
    names += ["accuracy", *(f"{f}_{x}" for x in ("macro", "weighted") for f in FAMILIES)]
    figures = printed([scores[name] for name in names], int(random.choice([2, 2, 4])))
    return Document("\n".join(lines), figures, {})


KINDS: dict[str, Callable[[np.random.Generator], Document]] = {
    "two classes, no sizes": lambda random: table(random, 2, is_sized=False),
    "more classes, no sizes": lambda random: table(random, random.integers(3, 7), is_sized=False),
    "two classes, `--support`": lambda random: table(random, 2, is_sized=True),
    "more classes, `--support`": lambda random: table(random, random.integers(3, 7), is_sized=True),
    "scikit-learn's report": report,
}


def checked(document: Document, figures: list[Decimal], path: Path) -> mlpaudit.CheckResult:
    path.write_text(document.text.format(*map(str, figures)) + "\n")
    return mlpaudit.check(path, time_limit=2, **document.options)


def has_conflict(result: mlpaudit.CheckResult) -> bool:
    by_verdict = any(x.verdict == "impossible" or x.cause in EXCUSES for x in result.claims)
    return by_verdict or any(finding.is_warning for finding in result.findings)


def trials(document: Document, random: np.random.Generator, path: Path) -> Iterator[tuple]:
    """For some figures: whether each is said to be tested, and whether it really is."""
    honest = checked(document, document.figures, path)
    read = [figure for claim in honest.claims for figure in claim.figures]
    assert [Decimal(figure.stated) for figure in read] == document.figures
    for at in () if has_conflict(honest) else random.choice(len(read), MOVED_IN_EACH, False):
        moved = (
            [x + error if place == at else x for place, x in enumerate(document.figures)]
            for error in (Decimal("-0.03"), Decimal("0.03"))
        )
        yield read[at].tested, all(has_conflict(checked(document, x, path)) for x in moved)


def truth_of_coverage(documents: int, seed: int, path: Path) -> Iterator[list]:
    for kind, make in KINDS.items():
        random = np.random.default_rng(seed)
        tally = Counter(x for _ in range(documents) for x in trials(make(random), random, path))
        said, not_said = (tally[x, True] + tally[x, False] for x in (True, False))
        yield [kind, said, tally[True, True], not_said, tally[False, True]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=20, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            ["document", "said to be tested", "reported", "not said to be", "reported"],
            truth_of_coverage(given.documents, given.seed, Path(folder) / "results.md"),
        )


if __name__ == "__main__":
    main()
