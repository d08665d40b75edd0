"""Remake the pages that come from the spec and the code: `make docs`."""

import inspect
import json
from pathlib import Path

import msgspec

from mlpaudit.comparison.document import Comparison
from mlpaudit.conformance.document import Verification
from mlpaudit.feasibility.document import Check
from mlpaudit.pipeline.audit import Audit
from mlpaudit.readers.saved_counts import SavedCounts
from mlpaudit.render.spec import manual_page
from mlpaudit.render.views import json_text
from mlpaudit.reproduction.document import Reproduction
from mlpaudit.training.document import TrainingAudit

DOCS = Path(__file__).parent
DOCUMENTS = (Audit, TrainingAudit, Check, Verification, Comparison, Reproduction, SavedCounts)

RELEASED_NAMES = {
    "Challenge": "mlpaudit.conformance.results.Check",
    "Check": "mlpaudit.feasibility.results.Check",
    "CheckSettings": "mlpaudit.feasibility.results.Settings",
    "ClaimMatch": "mlpaudit.claims.explain.Match",
    "ClaimVerdict": "mlpaudit.feasibility.results.Result",
    "Curve": "Line",
    "MeasureMatch": "mlpaudit.conformance.results.Match",
    "MeasureVerdict": "mlpaudit.conformance.results.Result",
    "VerifySettings": "mlpaudit.conformance.settings.Settings",
}
"""The classes whose name in the schema is not their own. Other schemas may refer to these names."""


def schema() -> dict:
    """One JSON Schema for every document that mlpaudit writes."""
    kinds, parts = msgspec.json.schema_components(DOCUMENTS)
    for part in parts.values():
        part.pop("additionalProperties", None)  # a later release may add fields
    whole = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "mlpaudit document",
        "required": ["schema", "kind", "version"],
        "anyOf": kinds,
        "$defs": {RELEASED_NAMES.get(name, name): part for name, part in parts.items()},
    }
    text = msgspec.json.encode(whole).decode()
    for name, released in RELEASED_NAMES.items():
        text = text.replace(f'"#/$defs/{name}"', f'"#/$defs/{released}"')
        text = text.replace(f'"title":"{name}"', f'"title":"{released.rpartition(".")[2]}"')
    return json.loads(text, object_hook=_normalised)


def _normalised(part: dict) -> dict:
    """Versions of msgspec differ in how they indent a docstring, and where they put `null`."""
    if isinstance(part.get("description"), str):
        part["description"] = inspect.cleandoc(part["description"])
    if "anyOf" in part:
        part["anyOf"].sort(key=lambda choice: choice == {"type": "null"})
    return part


def pages() -> dict[Path, str]:
    return {DOCS / "measures.md": manual_page(), DOCS / "schema.json": json_text(schema())}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
