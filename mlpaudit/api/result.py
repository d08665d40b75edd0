"""What `audit` returns."""

import html
import io
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from mlpaudit.claims.explain import ClaimResult
from mlpaudit.claims.gates import GateResult
from mlpaudit.counts.evidence import Reading
from mlpaudit.documents import Outcome
from mlpaudit.files import check_outputs, write_whole
from mlpaudit.findings.finding import Finding
from mlpaudit.findings.slices import SliceResult
from mlpaudit.measures.evaluate import Score
from mlpaudit.pipeline.audit import Audit
from mlpaudit.pipeline.classes import ClassResult
from mlpaudit.render.audit import VIEW
from mlpaudit.render.terminal import Terminal


class AuditResult:
    """An audit. Its attributes mirror the JSON document, and a notebook shows its report."""

    def __init__(self, audit: Audit, reading: Reading, inputs: Sequence[Path] = ()) -> None:
        self._audit, self._reading, self._inputs = audit, reading, inputs
        self.verdict: str = audit.verdict
        self.outcome: Outcome = audit.outcome
        self.rows: int = audit.rows
        self.measures: Mapping[str, Score] = audit.measures
        self.classes: Sequence[ClassResult] = audit.classes
        self.findings: Sequence[Finding] = audit.findings
        self.claims: Sequence[ClaimResult] = audit.claims
        self.gates: Sequence[GateResult] = audit.gates
        self.slices: Sequence[SliceResult] = audit.slices

    def to_json(self) -> str:
        """The document that `--json` writes."""
        return VIEW.json(self._audit)

    def save_html(self, path: str | PathLike[str]) -> None:
        """Write the report, as one self-contained page."""
        self._save(Path(path), VIEW.html(self._audit))

    def save_counts(self, path: str | PathLike[str]) -> None:
        """Write the counts, which `audit` reads back, alone or merged with others."""
        from mlpaudit.readers.saved_counts import counts_json

        self._save(Path(path), counts_json(self._reading))

    def __str__(self) -> str:
        terminal, text = Terminal(), io.StringIO()
        terminal.file, terminal.no_color = text, True
        VIEW.terminal(self._audit, terminal)
        return text.getvalue()

    def __repr__(self) -> str:
        return f"<AuditResult, {self.outcome}: {self.verdict!r}>"

    def _repr_html_(self) -> str:
        """In a frame of its own, so that the page's styles stay out of the notebook."""
        page = html.escape(VIEW.html(self._audit))
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:720px;border:0"></iframe>'

    def _save(self, path: Path, text: str) -> None:
        check_outputs([path], self._inputs)
        write_whole(path, text)
