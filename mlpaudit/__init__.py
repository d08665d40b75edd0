"""Can I believe this classifier's score?

The names in `__all__` are the whole public API, and docs/python.md describes them. Every other
module is internal. Names load on first use, so that the command line starts fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from mlpaudit.errors import InputError
from mlpaudit.version import __version__

if TYPE_CHECKING:
    from mlpaudit import testing
    from mlpaudit.api.auditing import audit
    from mlpaudit.api.measuring import score, scores
    from mlpaudit.api.result import AuditResult
    from mlpaudit.api.scikit_learn import scorer
    from mlpaudit.counts.confusion import Confusion
    from mlpaudit.measures.evaluate import Score

__all__ = [
    "AuditResult",
    "Confusion",
    "InputError",
    "Score",
    "__version__",
    "audit",
    "score",
    "scorer",
    "scores",
    "testing",
]

_HOMES = {
    "AuditResult": "api.result",
    "Confusion": "counts.confusion",
    "Score": "measures.evaluate",
    "audit": "api.auditing",
    "score": "api.measuring",
    "scorer": "api.scikit_learn",
    "scores": "api.measuring",
}


def __getattr__(name: str) -> object:
    if name == "testing":
        return import_module("mlpaudit.testing")
    if name in _HOMES:
        return getattr(import_module(f"mlpaudit.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'mlpaudit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
