from pathlib import Path
from typing import NamedTuple

import msgspec
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """The folder of reference material beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the reference material in ../shared is absent")
    return folder


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return msgspec.json.decode(self.out)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run `mlpaudit ARGUMENTS` in this process, in an empty folder."""
    from mlpaudit.cli.main import run_command

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        code = run_command([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return run
