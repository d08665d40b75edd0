"""Parse the reports that scikit-learn, caret and Weka print, ignoring the text around them.

Each tool's module has `starts_report(line)`, which recognises a report's first line, and
`parse_report(lines, before)`, which gets the lines up to the next report and the three before.
"""

from mlpaudit.claims.reported import Reported
from mlpaudit.errors import InputError
from mlpaudit.readers.claims.printed import caret, scikit_learn, weka
from mlpaudit.readers.claims.printed.lines import LineError, split_lines


def printed_claims(text: str, name: str) -> list[Reported]:
    """One claim for each report in the text, in their order."""
    lines = split_lines(text)
    found = [
        (place, tool)
        for place, line in enumerate(lines)
        for tool in (scikit_learn, caret, weka)
        if tool.starts_report(line)
    ]
    if not found:
        raise InputError(
            f"{name} holds no [[claim]], and no report of scikit-learn's classification_report, "
            "caret's confusionMatrix or Weka. Paste a report whole, with its header line."
        )
    claims = []
    ends = [*(place for place, _ in found[1:]), len(lines)]
    for (start, tool), end in zip(found, ends, strict=True):
        try:
            claims.append(tool.parse_report(lines[start:end], lines[max(start - 3, 0) : start]))
        except InputError as error:
            line = error.line if isinstance(error, LineError) else lines[start]
            raise InputError(f"{name}, line {line.number:,}: {error}") from error
    return claims
