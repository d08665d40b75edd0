"""The child process that calls a Python function, so that a hang or crash cannot stop `verify`.

Run as `python -m mlpaudit.conformance.targets.worker TARGET`. Its first line of output says what
was loaded, and each later line answers one line of input. Anything that the function prints goes to
the same stream, where the parent sees it and reports it.
"""

import json
import os
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import reduce
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from msgspec import convert

from mlpaudit.conformance.cases.case import Case
from mlpaudit.conformance.settings import VerifySettings
from mlpaudit.conformance.targets.calling import call, describe_exception, parameters_of
from mlpaudit.words import did_you_mean, quoted

MEMORY_LIMIT = 4 << 30
_LIMIT_MEMORY_ABOVE = 10_000
"""With more classes or scored rows than this, a table of all pairs could exhaust memory."""


class NotFoundError(Exception):
    """The target names no function. That is a usage error, not a fault in the code under test."""


def load(target: str) -> tuple[Callable[..., object], ModuleType]:
    place, _, name = target.rpartition(":")
    module = _from_file(Path(place)) if place.endswith(".py") else _imported(place)
    try:
        function: Any = reduce(getattr, name.split("."), module)
    except AttributeError as error:
        advice = did_you_mean(name, dir(module)) or " Name a function in it."
        raise NotFoundError(f"{place} has no {quoted(name)}.{advice}") from error
    if not callable(function):
        raise NotFoundError(f"{target} is a {type(function).__name__}. Name a function.")
    return function, module


def _from_file(path: Path) -> ModuleType:
    spec = spec_from_file_location(path.stem, path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise NotFoundError(f"there is no file {path}. Check the path.")
    sys.path.insert(0, str(path.resolve().parent))
    module = module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)
    spec.loader.exec_module(module)
    return module


def _imported(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise NotFoundError(
            f"there is no module {quoted(name)}. Install it beside mlpaudit, run from its "
            "folder, or give its file as path/to/file.py:function."
        ) from error


@contextmanager
def _limited_memory() -> Iterator[None]:
    """Cap memory, so that a huge allocation raises MemoryError and does not stall the machine."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_DATA)
    with suppress(ValueError):  # the limit is lower already
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def _send(reply: dict[str, object], stream: Any) -> None:
    sys.stdout.flush()
    print(json.dumps(reply), file=stream, flush=True)


def serve(target: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # printing during import is allowed, so send it to standard error
    warnings.simplefilter("ignore")
    random.seed(0)
    np.random.seed(0)
    try:
        function, module = load(target)
    except NotFoundError as error:
        return _send({"missing": str(error)}, replies)
    except (Exception, SystemExit) as error:
        return _send({"failed": describe_exception(error)}, replies)
    file = getattr(module, "__file__", None)
    _send({"file": file, "parameters": parameters_of(function)}, replies)
    os.dup2(replies.fileno(), 1)
    for line in requests:
        case, settings = convert(json.loads(line), tuple[Case, VerifySettings])
        is_large = (case.size if case.has_scores else case.classes) > _LIMIT_MEMORY_ABOVE
        with _limited_memory() if is_large and sys.platform == "linux" else nullcontext():
            answer = call(function, case, settings)
        _send({"answer": answer}, replies)
    return None


if __name__ == "__main__":
    serve(sys.argv[1])
