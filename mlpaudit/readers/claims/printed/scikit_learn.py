"""scikit-learn's classification_report."""

from collections.abc import Sequence

from mlpaudit.claims.reported import Reported, Stated
from mlpaudit.readers.claims.printed.lines import LineError, TextLine, is_value

_FAMILIES = ("precision", "recall", "fscore")
_AVERAGES = {
    "micro avg": "micro",
    "macro avg": "macro",
    "weighted avg": "weighted",
    "avg / total": "weighted",
    "samples avg": None,
}
_PARTIAL = (
    "But the report has no accuracy row, which is how scikit-learn prints multilabel rows or "
    "only some of the classes, and such figures need not come from one matrix."
)
_WEIGHTED = (
    "But the supports have decimals, which is how scikit-learn prints weighted rows, and those "
    "need not make a matrix of whole numbers."
)


def starts_report(line: TextLine) -> bool:
    return line.text.endswith("precision recall f1-score support")


def parse_report(lines: Sequence[TextLine], _before: Sequence[TextLine]) -> Reported:
    labels, support, totals = [], [], []
    figures: list[Stated] = []
    doubt = None
    for line in _table(lines[1:]):
        *name, precision, recall, fscore, size = ("", *line.words)
        title = " ".join(name[1:]).lower()
        if _is_accuracy(line):
            figures += line.figure("accuracy", fscore)
            totals.append(line.row_count(size))
            continue
        if title in _AVERAGES:
            suffix = _AVERAGES[title] and f"_{_AVERAGES[title]}"
            totals.append(line.row_count(size))
        else:
            labels.append(line.label(tuple(name)))
            support.append(line.row_count(size))
            suffix = f"[{labels[-1]}]"
            doubt = doubt if size.isdigit() else _WEIGHTED
        for family, word in zip(_FAMILIES, (precision, recall, fscore), strict=True):
            figures += line.figure(family + suffix, word) if suffix else []
    if len(labels) < 2:
        raise LineError(lines[0], "the report has fewer than two classes. Paste all its rows.")
    return Reported(
        name=f"scikit-learn report at line {lines[0].number}",
        figures=tuple(figures),
        support=tuple(support),
        labels=tuple(labels),
        rows=next((total for total in totals if total != sum(support)), None),
        doubt=doubt if any(figure.name == "accuracy" for figure in figures) else _PARTIAL,
    )


def _is_accuracy(line: TextLine) -> bool:
    return len(line.words) == 3 and line.text.startswith("accuracy ")


def _is_row(line: TextLine) -> bool:
    return _is_accuracy(line) or (len(line.words) > 4 and all(map(is_value, line.words[-4:])))


def _table(lines: Sequence[TextLine]) -> Sequence[TextLine]:
    """The rows under the header. A broken row is refused, since skipping it would lose a class."""
    closing = [i for i, line in enumerate(lines) if " ".join(line.text.split()[:-4]) in _AVERAGES]
    end = next((i for i, line in enumerate(lines) if not _is_row(line)), len(lines))
    if end < len(lines) and (
        (closing and end < closing[-1]) or lines[end].text.startswith(tuple(_AVERAGES))
    ):
        raise LineError(
            lines[end], "expected a name, then precision, recall, F1 and support. Paste it again."
        )
    return lines[: closing[-1] + 1 if closing else end]
