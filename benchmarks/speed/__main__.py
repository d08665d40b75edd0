"""Time every feature at three sizes, and list the worst gaps first.

python -m benchmarks.speed [-k TEXT] [--small]

A command is timed as a whole process, up to its written page. A Python call is timed alone, in a
process that has loaded its input and made the call once. Memory is always the process's peak.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import MLPAUDIT, Cost, print_table, process_cost
from benchmarks.speed.features import FEATURES, Feature, Work
from benchmarks.speed.inputs import Input

MOST_GROWTH = 12
"""In time and in memory, for ten times the size."""
INTERFACES = ("command", "Python")

_CALL = """
import time, pathlib
seconds = []
while len(seconds) < 2 or (sum(seconds[1:]) < 1 and len(seconds) < 50):
    start = time.perf_counter()
    {python}
    seconds.append(time.perf_counter() - start)
    if seconds[0] > 10:
        break
pathlib.Path("seconds").write_text(str(min(seconds)))
"""


class Timing(NamedTuple):
    feature: Feature
    interface: str
    size: int
    own: Cost
    other: Cost | None
    growth: tuple[float, float] | None
    """Of time and memory, since the usual size."""

    @property
    def ratio(self) -> float:
        return self.own.seconds / self.other.seconds if self.other else 0

    @property
    def gap(self) -> float:
        """The worst of its ratios, as a multiple of its limit. Above 1 is a miss."""
        most = self.feature.most.get(self.size)
        return max(self.ratio / most if most else 0, max(self.growth or [0]) / MOST_GROWTH)


def cost_of(work: Work, interface: str, load: str) -> Cost | None:
    start = f"import warnings; warnings.simplefilter('ignore'); {work.imports}\n{load}\n"
    if interface == "Python":
        if not work.python:
            return None
        script = start + _CALL.format(python=work.python)
        process = process_cost([sys.executable, "-c", script], repeats=1)
        return process._replace(seconds=float(Path("seconds").read_text()))
    script = [sys.executable, "-c", start + (work.python or "")]
    words = [*MLPAUDIT, *work.command.split()] if work.command else script
    costs: list[Cost] = []
    while len(costs) < 3 and sum(cost.seconds for cost in costs) < 4:
        costs.append(process_cost(words, repeats=1, exit_codes=(0, 1, 3)))
        Path("mlpaudit.toml").unlink(missing_ok=True)  # which `init` writes
    return min(costs)


def write(given: Input, size: int) -> None:
    """In another process, as a child's peak memory starts from its parent's."""
    child = get_context("fork").Process(target=given.write, args=(size,))
    child.start()
    child.join()
    assert child.exitcode == 0


def timings_of(feature: Feature, sizes: tuple[int, ...]) -> Iterator[Timing]:
    usual: dict[str, Cost] = {}
    for at, size in enumerate(sizes):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            write(feature.input, size)
            for interface, code in zip(INTERFACES, feature.work[1:3], strict=True):
                if not code or not (own := cost_of(feature.work, interface, feature.input.load)):
                    continue
                other = feature.against and cost_of(feature.against, interface, feature.input.load)
                before, usual[interface] = usual.get(interface) if at == 2 else None, own
                growth = before and (own.seconds / before.seconds, own.megabytes / before.megabytes)
                yield Timing(feature, interface, size, own, other, growth)


def row_of(timing: Timing) -> list[str]:
    feature, interface, size, own, other, growth = timing
    most = feature.most.get(size)
    return [
        feature.work.name,
        f"{size:,} {feature.input.unit}",
        interface,
        f"{own.seconds:.2g} s, {own.megabytes:.0f} MB",
        f"{feature.against.name}, {other.seconds:.2g} s" if feature.against and other else "",
        (f"{timing.ratio:.2f}" if other else "")
        + (f" (at most {most:.2g})" if most and other else ""),
        "{:.1f}, {:.1f}".format(*growth) if growth else "",
        "missed" if timing.gap > 1 else "",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", action="append", help="only the features with this in their name")
    parser.add_argument("--small", action="store_true", help="only the small inputs")
    given = parser.parse_args()
    timings = []
    with tempfile.TemporaryDirectory() as bytecode:
        # As when installed, every process runs from compiled bytecode, which its first run writes.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        sys.path.insert(0, str(Path.cwd()))
        for feature in FEATURES:
            if any(text in feature.work.name for text in given.k or [""]):
                for timing in timings_of(feature, feature.sizes[: 1 if given.small else None]):
                    print(*row_of(timing), sep=" | ", file=sys.stderr)
                    timings.append(timing)
    timings.sort(key=lambda timing: (timing.gap, timing.ratio), reverse=True)
    header = ["work", "size", "through", "takes", "against", "ratio", "growth of time, memory", ""]
    print_table(header, map(row_of, timings))
    return any(timing.gap > 1 for timing in timings)


if __name__ == "__main__":
    sys.exit(main())
