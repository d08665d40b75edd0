"""Timing and tables for the benchmarks."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

MLPAUDIT = (sys.executable, "-m", "mlpaudit")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several timings, which is the one least disturbed."""
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        timings.append(time.perf_counter() - start)
    return min(timings)


def process_cost(
    command: Sequence[object], repeats: int = 3, exit_codes: Sequence[int] = (0,)
) -> Cost:
    """The best wall time and the peak memory of a whole process, which must end with such a code.

    On Linux a child's peak starts from its parent's, so make large inputs in another process.
    """
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        child = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in exit_codes:
            raise subprocess.CalledProcessError(child.returncode, child.args)
        costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss / 1024))
    return Cost(min(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A Markdown table, ready for docs/, printed as its rows arrive."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
