"""Findings about the rows themselves."""

from collections.abc import Iterator

from mlpaudit.findings.facts import Facts
from mlpaudit.findings.finding import Finding
from mlpaudit.words import counted, listed, percent


def duplicate_ids(facts: Facts) -> Iterator[Finding]:
    if repeats := facts.reading.repeated_ids:
        yield Finding(
            code="duplicate-ids",
            severity="warning",
            classes=(),
            headline="Some rows appear more than once.",
            message=f"An earlier id comes again in {counted(repeats.extra_rows, 'row')}, such as "
            f"{listed(repeats.examples[:3], word='or')}. Each id is counted once.",
            advice="Look for a join, or a sampler that pads batches, that doubles rows.",
        )


def unanswered_rows(facts: Facts) -> Iterator[Finding]:
    if facts.accuracy is not None and (unanswered := float(facts.counts.unanswered)):
        share = percent(unanswered / facts.counts.support.sum())
        yield Finding(
            code="unanswered-rows",
            severity="note",
            classes=(),
            headline=f"{share} of rows have no usable answer.",
            message=f"In {counted(unanswered, facts.row)} ({share}) the prediction is missing or "
            "an ignored class. These count as wrong.",
            advice="A figure over answered rows alone needs this share beside it.",
        )
