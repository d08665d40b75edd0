"""How often a wrong figure is explained, and what trying costs.

python -m benchmarks.explanations [MODELS]
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.files import LABELS, TRUE, audit, in_turn, made
from benchmarks.harness import print_table
from tests.support.wrong_figures import judged_wrong_figures

SCORED = (
    f"({TRUE}) % 2 AS y_true, 0.3 * (({TRUE}) % 2) + 0.7 * (hash(i, 1) % 99991) / 99991 AS score"
)
WRONG_CLAIMS = {
    "10 classes": (LABELS, [], ["accuracy", "f1"]),
    "2 classes with scores": (SCORED, ["--scores", "score"], ["f1", "auc", "log_loss"]),
}


def rates(inputs: int) -> Iterator[list[str]]:
    for within in (0.01, 0.05, 0.2):
        results = list(judged_wrong_figures(inputs, 25, within))
        matched = [result for result in results if result.matches]
        confident = sum(not result.coincidence_likely for result in matched)
        shares = (f"{count / len(results):.1%}" for count in (len(matched), confident))
        yield [f"{within:g}", f"{len(results):,}", *shares]


def costs(folder: Path) -> Iterator[list[str]]:
    for shape, (columns, options, names) in WRONG_CLAIMS.items():
        plain = [*audit(made(folder / "rows.csv", columns, 1_000_000)), *options]
        claims = [f"--claim={name}=0.123456" for name in names]
        failing = ["sh", "-c", '"$@"; test $? = 1', "-", *plain, *claims]
        without, tried = in_turn(plain, failing)
        seconds = (f"{cost.seconds:.2f} s" for cost in (without, tried))
        yield [shape, ", ".join(names), *seconds, f"{tried.seconds / without.seconds:.2f} ×"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            ["a million rows", "wrong claims", "without", "with", "time"], costs(Path(folder))
        )
    header = ["wrong by up to", "figures", "explained", "and not marked as a likely coincidence"]
    print_table(header, rates(int(sys.argv[1]) if len(sys.argv) > 1 else 400))


if __name__ == "__main__":
    main()
