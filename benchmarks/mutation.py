"""Mutation testing of counts/ and measures/ with mutmut: `make mutation`.

    python -m benchmarks.mutation [FOLDER] [MUTANT_PATTERN ...]

It works on a copy in FOLDER, and a second run there repeats only what has changed. It writes each
survivor's diff to FOLDER/survivors.txt, and exits 1 if fewer than 95% of the mutants are killed.
"""

import ast
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from benchmarks.harness import print_table

ROOT = Path(__file__).parent.parent
PACKAGES = ("mlpaudit/counts", "mlpaudit/measures")
GOAL = 0.95

_PASSED = (0, 5, 33)
"""The exit codes of a mutant that no test objects to, or that no test reaches."""
_LEFT_DECORATED = ("classmethod", "staticmethod", "cache")
"""mutmut handles the first two. A cached loader has run before any mutant is switched on."""
_WITHOUT_SHRINKING = """
settings.register_profile("quick", settings(), phases=["explicit", "generate"])
settings.load_profile("quick")
"""


class Undecorate(ast.NodeTransformer):
    """mutmut passes over decorated functions, which would spare every formula and property."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> list[ast.stmt]:
        decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
        if any(name in _LEFT_DECORATED for name in decorators):
            return [node]
        node.decorator_list = []
        calls = [f"{node.name} = {name}({node.name})" for name in reversed(decorators)]
        return [node, *ast.parse("\n".join(calls)).body]


def prepare(folder: Path) -> None:
    for part in ("mlpaudit", "spec", "tests"):
        shutil.rmtree(folder / part, ignore_errors=True)
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    with (folder / "tests/conftest.py").open("a", encoding="utf-8") as conftest:
        conftest.write(_WITHOUT_SHRINKING)
    for path in (path for package in PACKAGES for path in (folder / package).glob("*.py")):
        source = ast.unparse(Undecorate().visit(ast.parse(path.read_text("utf-8"))))
        # The registry reads a formula's parameters, and must look through mutmut's wrapper.
        source = source.replace(
            "getfullargspec(formula)", "getfullargspec(inspect.unwrap(formula))"
        )
        path.write_text(source + "\n", "utf-8")


def outcomes(folder: Path) -> dict[str, int | None]:
    """Each mutant's exit code, or None where it has not been run."""
    records = sorted((folder / "mutants/mlpaudit").rglob("*.py.meta"))
    return {
        name: code
        for path in records
        for name, code in json.loads(path.read_text("utf-8"))["exit_code_by_key"].items()
    }


def write_survivors(folder: Path, names: list[str]) -> None:
    """Each survivor as the lines in which it differs from its function."""
    bodies: dict[str, list[str]] = {}
    for module in {name.rpartition(".")[0] for name in names}:
        path = folder / "mutants" / f"{module.replace('.', '/')}.py"
        lines = path.read_text("utf-8").splitlines()
        for node in ast.walk(ast.parse("\n".join(lines))):
            if isinstance(node, ast.FunctionDef):
                text = "\n".join(lines[node.lineno - 1 : node.end_lineno]).replace(node.name, "f")
                bodies[f"{module}.{node.name}"] = [line.strip() for line in text.splitlines()]
    with (folder / "survivors.txt").open("w", encoding="utf-8") as file:
        for name in names:
            before, after = bodies[f"{name.rpartition('_')[0]}_orig"], bodies[name]
            changes = [f"- {line}" for line in before if line not in after]
            changes += [f"+ {line}" for line in after if line not in before]
            print(name, *changes, sep="\n", file=file)


def report(folder: Path) -> bool:
    codes = outcomes(folder)
    survivors = [name for name, code in codes.items() if code in _PASSED]
    write_survivors(folder, survivors)
    run, alive = (
        Counter(part for name in names for part in (name.split(".")[1], "both"))
        for names in ([name for name, code in codes.items() if code is not None], survivors)
    )
    rows = [
        (part, run[part], run[part] - alive[part], f"{1 - alive[part] / run[part]:.1%}")
        for part in ("counts", "measures", "both")
        if run[part]
    ]
    print_table(["package", "mutants", "killed", "share"], rows)
    print(f"{len(codes) - run['both']} were not run. Survivors: {folder / 'survivors.txt'}")
    return 0 < run["both"] == len(codes) and alive["both"] <= (1 - GOAL) * run["both"]


def main(place: str = "build/mutation", *patterns: str) -> int:
    folder = Path(place).resolve()
    prepare(folder)
    one_thread = dict.fromkeys(
        ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], "1"
    )
    subprocess.run(
        [
            sys.executable,
            "-m",
            "mutmut",
            "run",
            "--max-children",
            os.getenv("JOBS", "1"),
            *patterns,
        ],
        cwd=folder,
        env=os.environ | one_thread | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        check=True,
    )
    return 0 if report(folder) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
