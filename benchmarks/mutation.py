"""Mutation testing of one area against its own tests: `make mutation`, on Linux or macOS.

    python -m benchmarks.mutation AREA [--sample N] [--seed S] [--seconds S] [--tests TEST ...]

mutmut makes the mutants. They are run here, by forking one pytest session that has collected its
tests, which is several times faster than a session for each. A later run in the same folder tries
only new mutants and survivors, so delete it after weakening a test. It writes the survivors to
build/mutation/AREA/survivors.txt, and exits 1 if fewer than 95% are killed.
"""

import argparse
import gc
import importlib
import json
import math
import os
import resource
import signal
import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.harness import print_table
from benchmarks.mutants import AREAS, Mutant, prepare

GOAL = 0.95
_MEMORY = 3 << 30
_CPU_SECONDS_FOR_A_TEST = 60
_IMPORTED_ONCE = ("mlpaudit", "numpy", "scipy", "ortools")
"""Imported before forking, if the tests use them. None starts a thread on import."""


def forked(work: Callable[[], object]) -> object:
    """What `work` returns in a copy of this process, or "died" if it hangs or crashes there."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
            with os.fdopen(writing, "w") as pipe:
                json.dump(work(), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        text = pipe.read()
    os.waitpid(child, 0)
    return json.loads(text) if text else "died"


def passes(test: pytest.Item, seconds: float = _CPU_SECONDS_FOR_A_TEST) -> bool:
    signal.setitimer(signal.ITIMER_PROF, seconds)
    with warnings.catch_warnings(action="ignore"):  # mutants divide by zero a great deal
        if any(mark.args == ("error",) for mark in test.iter_markers("filterwarnings")):
            warnings.simplefilter("error")
        return not any(report.failed for report in runtestprotocol(test, log=False))


class Runner:
    """A pytest plugin that runs, for each mutant, the tests that reach its statement."""

    def __init__(self, mutants: list[Mutant], killed: Path, allowance: float) -> None:
        self.mutants, self.killed, self.allowance = mutants, killed, allowance
        self.survivors: dict[Mutant, str] = {}

    @pytest.hookimpl(trylast=True)
    def pytest_sessionstart(self) -> None:
        settings.register_profile("quick", settings(), phases=["explicit", "generate"])
        settings.load_profile("quick")  # a failure need not be shrunk

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        assert not session.testsfailed, "the tests cannot be collected"
        self.tests = session.items
        given(st.integers(), st.text())(lambda number, text: None)()  # Hypothesis sets itself up
        survey = forked(self._survey)
        assert isinstance(survey, list), "the tests must pass before anything is mutated"
        reached, self.seconds, modules = survey
        for module in modules:
            importlib.import_module(module)
        gc.freeze()
        with self.killed.open("a", buffering=1) as record:
            for mutant in self.mutants:
                reaching = reached.get(mutant.key, [])
                tests = self._affordable(mutant, reaching)
                if tests and forked(partial(self._fails, mutant, tests)):
                    print(mutant.key, file=record)
                else:
                    self.survivors[mutant] = f"{len(tests)} of {len(reaching)} tests run"
                    print(f"{mutant.name} survives", file=sys.stderr, flush=True)
        return True

    def _affordable(self, mutant: Mutant, tests: list[int]) -> list[int]:
        """The tests that fit in the allowance: the quickest, favouring the module's own file."""
        own_file = f"test_{mutant.module.rpartition('.')[2]}.py"

        def cost(test: int) -> float:
            return self.seconds[test] * (1 if self.tests[test].path.name == own_file else 5)

        chosen, left = [], self.allowance
        for test in sorted(tests, key=cost):
            if self.seconds[test] <= left:
                chosen.append(test)
                left -= self.seconds[test]
        return chosen

    def _fails(self, mutant: Mutant, tests: list[int]) -> bool:
        from mutmut.mutation.trampoline import set_mutant_under_test

        set_mutant_under_test(mutant.name)
        return not all(passes(self.tests[test], 10 + 3 * self.seconds[test]) for test in tests)

    def _survey(self) -> list[object] | None:
        """The tests that reach each mutant, the time that each test takes, and what they import."""
        hits = importlib.import_module("reached").KEYS
        modules = map(importlib.import_module, {mutant.module for mutant in self.mutants})
        caches = [f for m in modules for f in vars(m).values() if hasattr(f, "cache_clear")]
        reached, seconds = defaultdict(list), []
        for place, test in enumerate(self.tests):
            hits.clear()
            for cache in caches:
                cache.cache_clear()
            start = time.process_time()
            if not passes(test):
                print(f"{test.nodeid} fails", file=sys.stderr, flush=True)
                return None
            seconds.append(time.process_time() - start)
            for key in hits:
                reached[key].append(place)
        return [reached, seconds, [m for m in sys.modules if m.split(".")[0] in _IMPORTED_ONCE]]


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Mutation testing of one area.")
    add = parser.add_argument
    add("area", choices=AREAS)
    add("--sample", type=int, help="how many mutants to draw at random (all)")
    add("--seed", type=int, default=0, help="which sample to draw (0)")
    add("--seconds", type=float, default=math.inf, help="CPU seconds of tests for each mutant")
    add("--tests", nargs="+", help="try the survivors on these tests, not the area's")
    add("--folder", type=Path, default=Path("build/mutation"), help="where the copy goes")
    return parser.parse_args()


def main() -> int:
    asked = _arguments()
    area, folder = AREAS[asked.area], asked.folder.resolve() / asked.area
    mutants, total = prepare(folder, area, asked.sample, asked.seed)
    killed = folder / "killed.txt"
    killed.touch()
    dead = set(killed.read_text().split())
    runner = Runner([mutant for mutant in mutants if mutant.key not in dead], killed, asked.seconds)

    os.chdir(folder)
    sys.path.insert(0, str(folder))
    sys.setrecursionlimit(3 * sys.getrecursionlimit())  # mutmut's switch adds two frames to a call
    os.environ |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["-qs", "--tb=no", "--assert=plain", *(asked.tests or area.tests)]
    if pytest.main(options, plugins=[runner]):
        return 2

    listing = "".join(f"{m.name} ({note})\n{m.change}\n" for m, note in runner.survivors.items())
    (folder / "survivors.txt").write_text(listing, "utf-8")
    kills = len(mutants) - len(runner.survivors)
    row = (asked.area, total, len(mutants), kills, f"{kills / len(mutants):.1%}")
    print_table(["area", "mutants", "tried", "killed", "share"], [row])
    return 0 if kills >= GOAL * len(mutants) else 1


if __name__ == "__main__":
    sys.exit(main())
