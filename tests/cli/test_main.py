import subprocess
import sys

import pytest

from mlpaudit.measures.registry import registry

HEAVY = {"numba", "duckdb", "scipy", "hypothesis", "ortools", "pandas", "narwhals"}


@pytest.mark.parametrize(
    "code",
    ["import mlpaudit", "from mlpaudit.cli.main import run_command; run_command(['--help'])"],
)
def test_nothing_heavy_is_loaded_to_start(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert not HEAVY & set(loaded.splitlines()[-1].split())


def test_an_unknown_command_is_bad_usage(run):
    assert run("audti").code == 2


def test_measures_lists_and_shows_every_measure(run):
    listing = run("measures").out
    for measure in registry().values():
        assert measure.name in listing
        assert measure.spec.examples[0].value in run("measures", measure.id).out
    assert run("measures", "nonsense").code == 2
