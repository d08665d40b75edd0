"""A copy of the tree in which one area holds mutmut's mutants, each behind a switch."""

import ast
import hashlib
import shutil
from collections import Counter, defaultdict
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parent.parent


class Area(NamedTuple):
    sources: tuple[str, ...]
    """Globs under mlpaudit/."""
    tests: tuple[str, ...]


_COUNTING_TESTS = (
    "tests/counts",
    "tests/measures",
    "tests/commands/verify/oracle/test_examples.py",
)
_VERDICTS = """
    all_claims claim coverage decide judgement run against/holding against/outcome
    folds/attempts folds/exhaustive folds/foldings folds/hull folds/linear folds/strategy
    methods/cp_sat* methods/enumeration proofs/* search/*
    verdicts/impossible verdicts/keras verdicts/possible verdicts/printed_matrix verdicts/undecided
"""
"""What decides a verdict. Left out are the searches whose matrix search/witness.py checks."""

AREAS = {
    "counts": Area(("counts/**/*.py",), _COUNTING_TESTS),
    "measures": Area(("measures/**/*.py",), _COUNTING_TESTS),
    "statistics": Area(("statistics/*.py",), ("tests/statistics",)),
    "verdicts": Area(
        tuple(f"commands/check/{name}.py" for name in _VERDICTS.split()), ("tests/commands/check",)
    ),
}

_LEFT_DECORATED = ("classmethod", "staticmethod", "cache", "compiled", "inlined")
"""mutmut handles the first two. A cached loader has run before any mutant is switched on, and
numba cannot compile the switch."""

_REWRITTEN = {
    # The registry reads a formula's parameters, and must look through mutmut's wrapper.
    "getfullargspec(formula)": "getfullargspec(inspect.unwrap(formula))",
    # A search that ran out of time on a busy machine would seem to kill its mutant.
    "=time.monotonic": "=time.process_time",
}


class Mutant(NamedTuple):
    name: str
    key: str
    """The same for as long as the function and its mutation are."""
    change: str

    @property
    def module(self) -> str:
        return self.name.rpartition(".")[0]


class _Undecorate(ast.NodeTransformer):
    """mutmut passes over decorated functions, which would spare every formula and property."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> list[ast.stmt]:
        decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
        if any(name in _LEFT_DECORATED for name in decorators):
            return [node]
        node.decorator_list = []
        calls = [f"{node.name} = {name}({node.name})" for name in reversed(decorators)]
        return [node, *ast.parse("\n".join(calls)).body]


class _Probe(ast.NodeTransformer):
    """Before each statement that has mutants, add their keys to `reached.KEYS`."""

    def __init__(self, keys: dict[ast.AST, list[str]]) -> None:
        self.keys = keys

    def visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:
        self.generic_visit(node)
        if node not in self.keys:
            return node
        return [*ast.parse(f"__import__('reached').KEYS.update({self.keys[node]})").body, node]


def prepare(folder: Path, area: Area, sample: int | None, seed: int) -> tuple[list[Mutant], int]:
    """A random sample of the area's mutants, or all of them, and how many it has."""
    for part in ("mlpaudit", "spec", "datasets", "examples", "tests"):
        shutil.rmtree(folder / part, ignore_errors=True)
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    (folder / "reached.py").write_text("KEYS = set()\n", "utf-8")
    with chdir(folder):  # where mutmut finds its settings
        paths = sorted(path for glob in area.sources for path in Path("mlpaudit").glob(glob))
        found = {path: _mutations(path) for path in paths}
        keys = [key for _, mutations in found.values() for key in mutations]
        # Drawn by key, so that an edit leaves the other functions' part of the sample as it was.
        drawn = set(sorted(keys, key=lambda key: _digest(str(seed), key))[:sample])
        mutants = []
        for path, (tree, mutations) in found.items():
            mutants += _write(path, tree, {k: m for k, m in mutations.items() if k in drawn})
    return mutants, len(keys)


def _mutations(path: Path) -> tuple[Any, dict[str, Any]]:
    """A module's libcst tree, and mutmut's mutations of its functions by their keys."""
    from libcst import FunctionDef
    from mutmut.mutation.file_mutation import create_mutations

    source = ast.unparse(_Undecorate().visit(ast.parse(path.read_text("utf-8"))))
    for old, new in _REWRITTEN.items():
        source = source.replace(old, new)
    tree, mutations, *_ = create_mutations(path.name, source)
    by_function = defaultdict(list)
    for mutation in mutations:
        function = mutation.contained_by_top_level_function
        if isinstance(function, FunctionDef) and not _is_sentence(mutation.original_node):
            by_function[function].append(mutation)
    keyed, seen = {}, Counter[str]()
    for function, its_mutations in by_function.items():
        code = tree.code_for_node(function).strip()
        for mutation in its_mutations:
            seen[code] += 1
            keyed[_digest(path.as_posix(), code, str(seen[code]))] = mutation
    return tree, keyed


def _is_sentence(node: object) -> bool:
    text = getattr(node, "evaluated_value", None)
    return isinstance(text, str) and text.strip().count(" ") >= 2


def _write(path: Path, tree: Any, mutations: dict[str, Any]) -> list[Mutant]:
    from mutmut.mutation.file_mutation import combine_mutations_to_source

    mutated = combine_mutations_to_source(tree, list(mutations.values()))
    code = ast.parse(mutated.code)
    functions = {node.name: node for node in ast.walk(code) if isinstance(node, ast.FunctionDef)}
    module = ".".join(path.with_suffix("").parts)
    mutants, probes = [], defaultdict(list)
    for key, name in zip(mutations, mutated.mutant_names, strict=True):
        pair = functions[f"{name.rpartition('_')[0]}_orig"], functions[name]
        before, after = (ast.unparse(node).replace(node.name, "f").splitlines() for node in pair)
        change = [f"- {line.strip()}" for line in before if line not in after]
        change += [f"+ {line.strip()}" for line in after if line not in before]
        mutants.append(Mutant(f"{module}.{name}", key, "\n".join(change)))
        probes[_changed_statement(*pair)].append(key)
    path.write_text(ast.unparse(_Probe(probes).visit(code)), "utf-8")
    return mutants


def _changed_statement(original: ast.AST, mutant: ast.AST) -> ast.AST:
    """The innermost statement that differs, or the function's first if its defaults do."""

    def within(old: ast.AST, new: ast.AST) -> ast.AST | None:
        for field in ("body", "orelse"):
            for pair in zip(getattr(old, field, ()), getattr(new, field, ()), strict=False):
                if ast.dump(pair[0]) != ast.dump(pair[1]):
                    return within(*pair) or pair[0]
        return None

    return within(original, mutant) or original.body[0]


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]
