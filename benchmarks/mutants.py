"""A copy of the tree in which counts/ and measures/ hold mutmut's mutants, each behind a switch."""

import ast
import copy
import hashlib
import json
import shutil
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
PACKAGES = ("counts", "measures")

_LEFT_DECORATED = ("classmethod", "staticmethod", "cache")
"""mutmut handles the first two. A cached loader has run before any mutant is switched on."""


class Mutant(NamedTuple):
    name: str
    key: str
    """The same for as long as the function and its mutation are."""
    change: str
    is_wording: bool
    """It changes nothing but the letters of a sentence."""


class _Undecorate(ast.NodeTransformer):
    """mutmut passes over decorated functions, which would spare every formula and property."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> list[ast.stmt]:
        decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
        if any(name in _LEFT_DECORATED for name in decorators):
            return [node]
        node.decorator_list = []
        calls = [f"{node.name} = {name}({node.name})" for name in reversed(decorators)]
        return [node, *ast.parse("\n".join(calls)).body]


def prepare(folder: Path) -> list[Mutant]:
    for part in ("mlpaudit", "spec", "tests"):
        shutil.rmtree(folder / part, ignore_errors=True)
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    paths = sorted(path for name in PACKAGES for path in (folder / "mlpaudit" / name).rglob("*.py"))
    return [mutant for path in paths for mutant in _mutate(path, folder)]


def _mutate(path: Path, folder: Path) -> list[Mutant]:
    source = ast.unparse(_Undecorate().visit(ast.parse(path.read_text("utf-8"))))
    # The registry reads a formula's parameters, and must look through mutmut's wrapper.
    source = source.replace("getfullargspec(formula)", "getfullargspec(inspect.unwrap(formula))")
    module = ".".join(path.relative_to(folder).with_suffix("").parts)
    kept = folder / "generated" / f"{module}.{_digest(source)}.json"
    if not kept.exists():
        kept.parent.mkdir(exist_ok=True)
        with chdir(folder):  # where mutmut finds its settings
            from mutmut.mutation.file_mutation import mutate_file_contents

            mutated = mutate_file_contents(path.name, source)
        functions = {
            node.name: node
            for node in ast.walk(ast.parse(mutated.code))
            if isinstance(node, ast.FunctionDef)
        }
        mutants = [_described(module, name, functions) for name in mutated.mutant_names]
        kept.write_text(json.dumps([mutated.code, mutants]), "utf-8")
    code, mutants = json.loads(kept.read_text("utf-8"))
    path.write_text(code, "utf-8")
    return [Mutant(*mutant) for mutant in mutants]


def _described(module: str, name: str, functions: dict[str, ast.FunctionDef]) -> Mutant:
    pair = functions[f"{name.rpartition('_')[0]}_orig"], functions[name]
    before, after = (ast.unparse(node).replace(node.name, "f").splitlines() for node in pair)
    change = [f"- {line.strip()}" for line in before if line not in after]
    change += [f"+ {line.strip()}" for line in after if line not in before]
    is_wording = _without_prose(pair[0]) == _without_prose(pair[1])
    key = _digest(module, *before, *after)
    return Mutant(f"{module}.{name}", key, "\n".join(change), is_wording)


def _without_prose(function: ast.FunctionDef) -> str:
    blank = copy.deepcopy(function)
    blank.name = "f"
    for node in ast.walk(blank):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = "" if node.value.strip().count(" ") >= 2 else node.value
    return ast.dump(blank)


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]
