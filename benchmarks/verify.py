"""Verifying one pure-Python function, against the time to import scikit-learn's metrics."""

import sys
from pathlib import Path

from benchmarks.harness import MLPAUDIT, print_table, process_cost

FUNCTION = f"{Path(__file__).parent.parent / 'examples/metrics.py'}:macro_f1"
GOAL = 1
REPEATS = 5

COMMANDS = {
    "`verify`, a named measure": ["verify", FUNCTION, "--measure", "f1_macro"],
    "`verify`, identifying the measure": ["verify", FUNCTION],
}


def main() -> int:
    peer = process_cost([sys.executable, "-c", "import sklearn.metrics"], REPEATS).seconds
    ours = {
        name: process_cost([*MLPAUDIT, *words], REPEATS).seconds for name, words in COMMANDS.items()
    }
    timings = {"`import sklearn.metrics`": peer} | ours
    rows = [(name, f"{seconds:.2f}", f"{seconds / peer:.2f}") for name, seconds in timings.items()]
    print_table(["whole process", "seconds", "ratio"], rows)
    return 0 if max(ours.values()) <= GOAL * peer else 1


if __name__ == "__main__":
    sys.exit(main())
