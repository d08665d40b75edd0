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
    from mlpaudit.api.auditing import AuditResult, audit
    from mlpaudit.api.checking import CheckResult, check
    from mlpaudit.api.comparing import CompareResult, compare
    from mlpaudit.api.measuring import score, scores
    from mlpaudit.api.result import Result
    from mlpaudit.api.scikit_learn import scorer
    from mlpaudit.claims.explain import ClaimResult
    from mlpaudit.claims.gates import GateResult
    from mlpaudit.comparison.document import Difference, Model, Pair
    from mlpaudit.counts.confusion import Confusion
    from mlpaudit.documents import Source
    from mlpaudit.feasibility.document import ClaimVerdict
    from mlpaudit.findings.finding import Finding
    from mlpaudit.findings.slices import SliceResult
    from mlpaudit.measures.evaluate import Score
    from mlpaudit.pipeline.classes import ClassResult

__all__ = [
    "AuditResult",
    "CheckResult",
    "ClaimResult",
    "ClaimVerdict",
    "ClassResult",
    "CompareResult",
    "Confusion",
    "Difference",
    "Finding",
    "GateResult",
    "InputError",
    "Model",
    "Pair",
    "Result",
    "Score",
    "SliceResult",
    "Source",
    "__version__",
    "audit",
    "check",
    "compare",
    "score",
    "scorer",
    "scores",
    "testing",
]

_HOMES = {
    "AuditResult": "api.auditing",
    "CheckResult": "api.checking",
    "ClaimResult": "claims.explain",
    "ClaimVerdict": "feasibility.document",
    "ClassResult": "pipeline.classes",
    "CompareResult": "api.comparing",
    "Confusion": "counts.confusion",
    "Difference": "comparison.document",
    "Finding": "findings.finding",
    "GateResult": "claims.gates",
    "Model": "comparison.document",
    "Pair": "comparison.document",
    "Result": "api.result",
    "Score": "measures.evaluate",
    "SliceResult": "findings.slices",
    "Source": "documents",
    "audit": "api.auditing",
    "check": "api.checking",
    "compare": "api.comparing",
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
