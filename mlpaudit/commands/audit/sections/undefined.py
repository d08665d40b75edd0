"""The sections on values that are 0/0: the classes behind them, and what others print."""

from collections.abc import Mapping

from mlpaudit.commands.audit.result import Audit
from mlpaudit.commands.audit.undefined import Cause, UndefinedClasses
from mlpaudit.measures.registry import registry
from mlpaudit.measures.titles import title_of
from mlpaudit.report.blocks import Column, Paragraph, Section, Table
from mlpaudit.report.text import Detail, Text, code, small, strong
from mlpaudit.words import decimal, decimal_range, listed

MOST_CLASSES_NAMED = 500

_CAUSES: dict[Cause, tuple[str, str]] = {
    "never-predicted": ("Has test rows, but gets no predictions", "precision"),
    "no-rows": ("Is predicted, but has no test rows", "recall"),
    "never-seen": ("Has no test rows, and gets no predictions", "precision, recall and F"),
    "every-row": ("Has all the test rows", "specificity"),
}
"""Each cause of a 0/0 in words, with the leading measures that it leaves undefined."""


def undefined_classes_section(audit: Audit) -> Section:
    columns: list[Column | str] = ["Cause", Column("0/0 in", "text"), Column("Classes", "prose")]
    rows = [(*_CAUSES[x.cause], _classes(x, len(audit.runs))) for x in audit.undefined_classes]
    why = "One class with 0/0 is enough to leave a mean over the classes undefined."
    blocks = Paragraph(why), Table("The classes with 0/0, by cause", columns, rows, "wide stack")
    title = "Classes with 0/0"
    return Section(title, blocks if rows else [], "undefined-classes", detail=Detail.SUMMARY)


def _classes(found: UndefinedClasses, runs: int) -> str:
    """With several runs, a sentence for each number of runs."""
    if runs < 2:
        return listed(list(found.classes), MOST_CLASSES_NAMED)
    sentences = []
    for count in sorted(set(found.classes.values()), reverse=True):
        labels = [label for label, times in found.classes.items() if times == count]
        when = "every run" if count == runs else f"{count} of {runs} runs"
        sentences.append(f"In {when}: {listed(labels, MOST_CLASSES_NAMED)}.")
    return "\n".join(sentences)


def undefined_values_section(audit: Audit) -> Section:
    rule = audit.settings["undefined"]
    is_settled = rule != "strict"
    intro: Text = [
        "These rest on a 0/0",
        [", which ", code(f"--undefined {rule}"), " settles"] if is_settled else "",
        ". Libraries fill that gap in different ways, so the same predictions get different "
        "scores. “Could be” puts each 0/0 at either end of its range; it is not a sampling "
        "interval.",
    ]
    columns = [
        Column("Measure"),
        *([Column("Value")] if is_settled else []),
        Column("Cause", "prose"),
        Column("Could be"),
        Column("Other libraries print", "text"),
    ]
    rows: list[tuple[Text, ...]] = [
        (
            [title_of(measure), small(measure)],
            *([decimal(score.value)] if is_settled else []),
            f"{score.cause}: {listed(score.undefined_for, 6)}"
            if score.undefined_for
            else score.cause,
            decimal_range(score.bounds),
            _printed(audit.printed_elsewhere.get(measure, {})),
        )
        for measure, score in audit.measures.items()
        if score.cause and not registry()[measure].secondary
    ]
    blocks = Paragraph(intro), Table("Undefined values", columns, rows, "wide stack")
    return Section("Undefined values", blocks if rows else [], "undefined", detail=Detail.PAGE)


def _printed(by_library: Mapping[str, float | None]) -> Text:
    return [
        [
            ", " if place else "",
            f"{library}\N{NO-BREAK SPACE}",
            strong("no number" if value is None else decimal(value, 3)),
        ]
        for place, (library, value) in enumerate(by_library.items())
    ]
