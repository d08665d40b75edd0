"""Reports as tools print them, pasted with whatever surrounds them."""

from mlpaudit.claims.reported import Reported
from mlpaudit.errors import InputError
from mlpaudit.readers.claims.printed import caret, scikit_learn, weka
from mlpaudit.readers.claims.printed.lines import LineError, lines_of


def printed_claims(text: str, name: str) -> list[Reported]:
    """One claim for each report in the text, in their order."""
    lines = lines_of(text)
    starts = [
        (place, tool)
        for place, line in enumerate(lines)
        for tool in (scikit_learn, caret, weka)
        if tool.starts(line)
    ]
    if not starts:
        raise InputError(
            f"{name} holds no [[claim]], and no report of scikit-learn's classification_report, "
            "caret's confusionMatrix or Weka. Paste a report whole, with its header line."
        )
    claims = []
    ends = [*(place for place, _ in starts[1:]), len(lines)]
    for (start, tool), end in zip(starts, ends, strict=True):
        try:
            claims.append(tool.claim_of(lines[start:end], lines[max(start - 3, 0) : start]))
        except InputError as error:
            line = error.line if isinstance(error, LineError) else lines[start]
            raise InputError(f"{name}, line {line.number:,}: {error}") from error
    return claims
