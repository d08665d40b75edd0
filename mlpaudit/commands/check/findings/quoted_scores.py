"""`text-disagrees`: a score in a sentence, or in lines beside a report, that its table lacks."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice

from mlpaudit.commands.check.findings.common import (
    Document,
    documents_in,
    is_last_digit,
    reach,
    row_name,
    rows_of,
)
from mlpaudit.commands.check.result import CheckFinding
from mlpaudit.commands.check.rule import Examined, Flag
from mlpaudit.documents.drafts import Draft
from mlpaudit.documents.stated.sentences import Sentence, mentions, names_in, scores_in
from mlpaudit.figures.printed_figure import Figure
from mlpaudit.figures.reported import Stated
from mlpaudit.words import joined

_MOST_FINDINGS = 3
_MOST_QUOTED_SCORES = 200
_SENTENCES_OF_A_SUMMARY = 15
_OWN_RESULT = re.compile(
    r"(?i)\b(we|our|proposed|best|highest|final|results|th(is|e) (model|work|paper|study))\b"
)
_SUMMARY = re.compile(r"(?i)\b(abstract|conclusions?)\b")
_AUTHORS = re.compile(r"(?i)\b(we|our|this (work|paper|study))\b")
_CITATION = re.compile(r"(?i)et al\b|\\cite|\[[0-9, –-]+\]|\((19|20)[0-9]{2}\)")
_SENTENCES_ON_A_CITED_WORK = 6
_OTHER_WORK = re.compile(
    r"(?i)\b(they|their|prior|previous\w*|earlier"
    r"|existing|reported|literature|if|would|could|should|always|majority|chance|target|goal)\b"
)
_OTHER_FIGURE = re.compile(
    r"(?i)[<>≥≤≈]|~[0-9]|\(n ?="
    r"|\b(over|above|below|under|exceed\w*|than|least|up to|about|around|near\w*"
    r"|almost|approx\w*|roughly|thresholds?|improve\w*|increase\w*|gains?|drops?|train(ing)?|val"
    r"|validat\w*|epochs?|folds?|class|without|when|at (a |an |[0-9]))\b"
)
"""Near a figure, these make it a bound, a difference, or of other rows or settings."""
_NEAR = 40
_MAY_HOLD_SCORES = re.compile(r"(?i)perform|result|compar|accura|score|metric|evaluat|report")
_OF_A_PART = re.compile(r"(?i)best|class\b|baseline|majority|random guess|dummy")
_NUMBER = re.compile(r"[0-9]{0,3}\.?[0-9]{1,17}")

_Row = tuple[Draft, Stated]


def text_disagrees(examined: Examined) -> Iterator[Flag]:
    for document in documents_in(examined):
        yield from islice(_beside_reports(document), _MOST_FINDINGS)
        tables = [x for x in document.excerpts if x.grid and x.grid.is_table]
        if len(tables) == sum(grid.is_table for grid in document.statements.grids):
            yield from islice(_in_sentences(document), _MOST_FINDINGS)


def _in_sentences(document: Document) -> Iterator[Flag]:
    """A sentence about one model is held to its rows, and a headline result to all the tables."""
    by_family = defaultdict[str, list[_Row]](list)
    for excerpt in document.excerpts:
        for draft in rows_of(excerpt) if excerpt.status else ():
            for stated in draft.claim.figures:
                by_family[stated.reference.measure.family].append((draft, stated))
    printed = cache(partial(_Printed, document))
    grids = document.statements.grids
    is_all_read = not any(not grid.rows and _MAY_HOLD_SCORES.search(grid.caption) for grid in grids)
    seen = set[object]()
    quoted = islice(_quoted(document.statements.sentences), _MOST_QUOTED_SCORES)
    for sentence, said, is_headline in quoted:
        rows = by_family[said.reference.measure.family]
        if not rows or said.figure.value in seen:
            continue
        models = {draft.model for draft, _ in rows}
        if any(_names_data(sentence.text, name) for name in names_in(sentence.text, models)):
            continue
        subject = sentence.text.partition(said.figure.text)[0]
        named = names_in(subject, models)
        if is_named := len(named) == 1:
            rows = [row for row in rows if row[0].model == named[0]]
            is_missing = not printed(named[0]).has(said.figure)
            is_missing &= is_all_read or printed().has(said.figure)
        else:
            rows = [row for row in rows if not row[0].is_cited] or rows
            is_own = named or (is_headline and _OWN_RESULT.search(subject))
            is_missing = bool(is_own and is_all_read and not printed().has(said.figure))
        if is_missing and not any(_agree(said, own) for _, own in rows):
            seen.add(said.figure.value)
            yield _about_sentence(document, sentence, said, rows, is_named=is_named)


def _quoted(sentences: Iterable[Sentence]) -> Iterator[tuple[Sentence, Stated, bool]]:
    """Plain statements of a result, and whether each opens the document or one of its summaries.

    The sentences after a citation are about that work, until the authors speak of their own.
    """
    since_heading, still_cited = 0, 0
    for sentence in (x for x in sentences if x.is_prose):
        is_whole = sentence.text.endswith(".")
        is_heading = _SUMMARY.search(sentence.text[:30]) and "\\end" not in sentence.text
        since_heading = 0 if is_heading else since_heading + is_whole
        is_headline = since_heading <= _SENTENCES_OF_A_SUMMARY
        if _CITATION.search(sentence.text):
            still_cited = _SENTENCES_ON_A_CITED_WORK
        elif is_heading or _AUTHORS.search(sentence.text):
            still_cited = 0
        elif still_cited:
            still_cited -= is_whole
        # A narrow column cuts sentences up, and so parts a figure from its subject.
        is_fragment = sentence.text[:1].islower() or sentence.text.endswith((",", "-"))
        scores = [] if is_fragment or still_cited else scores_in(sentence)
        names = [stated.name for stated in scores]
        for stated in scores if scores and not _OTHER_WORK.search(sentence.text) else ():
            at = sentence.text.find(stated.figure.text)
            near = _OTHER_FIGURE.search(sentence.text, max(at - _NEAR, 0), at + _NEAR)
            if names.count(stated.name) == 1 and not near:
                yield sentence, stated, is_headline


def _names_data(text: str, name: str) -> bool:
    """A row may be a data set's, which several models are scored on."""
    return any(mentions(text, x.format(name)) for x in ("on {}", "on the {}", "{} dataset"))


def _agree(one: Stated, other: Stated) -> bool:
    (low, high), (least, most) = reach(one.figure), reach(other.figure)
    return low <= most and least <= high


class _Printed:
    """The numbers in a document's tables, read or not: in all of them, or in one model's lines."""

    def __init__(self, document: Document, name: str = "") -> None:
        numbers = set[float]()
        for grid in document.statements.grids:
            texts = [[cell.text for cell in row] for row in grid.rows]
            titles = (text for text in grid.under if not text.endswith("."))
            heads = (grid.caption, *titles, *(text for row in texts[:2] for text in row[1:]))
            is_all = not name or any(mentions(text, name) for text in heads)
            for line in map(" ".join, texts):
                if is_all or name.casefold() in line.casefold():
                    numbers.update(map(float, _NUMBER.findall(line)))
        for text in (
            x.text for x in document.statements.sentences if name.lower() in x.text.lower()
        ):
            if not text.endswith(".") and re.search(r"\.[0-9]+%? [0-9]", text):
                numbers.update(map(float, _NUMBER.findall(text)))  # a row of a table that we missed
        self._shares = sorted(number / 100 if number > 1 else number for number in numbers)

    def has(self, figure: Figure) -> bool:
        low, high = reach(figure)
        at = bisect_left(self._shares, float(low))
        return at < len(self._shares) and self._shares[at] <= high


def _about_sentence(
    document: Document, sentence: Sentence, said: Stated, rows: Sequence[_Row], *, is_named: bool
) -> Flag:
    draft, own = min(rows, key=lambda row: abs(row[1].figure.value - said.figure.value))
    lacking = (
        f"{row_name(draft)} has"
        if is_named
        else f"no table has it. The nearest, for {row_name(draft)}, is"
    )
    finding = CheckFinding(
        code="text-disagrees",
        severity="warning",
        headline=(
            f"The text gives {row_name(draft)} {said}, and its table {own.figure.text}."
            if is_named
            else f"The text's {said} is in no table."
        ),
        message=(
            f'The text says "{sentence.text}" ({sentence.place}), but {lacking} {own} '
            f"({draft.place})."
        ),
        places=tuple(map(document.located, dict.fromkeys((sentence.place, draft.place)))),
        question="Which figure is right, or are they of different experiments?",
        last_digit=is_last_digit(said.figure, own.figure.value),
    )
    return Flag(finding, [own] if is_named else [])


def _beside_reports(document: Document) -> Iterator[Flag]:
    """Lines that name a model give an accuracy that neither their report nor any other has.

    If other lines give the report's accuracy, these are taken to be another model's.
    """
    accuracies = {id(x): _accuracy(x.drafts[0]) for x in document.excerpts if x.is_report}
    loose = [_accuracy(draft) for x in document.excerpts if not x.status for draft in x.drafts]
    for excerpt in document.excerpts:
        report, lines = excerpt.report_beside, [x for x in excerpt.drafts if _accuracy(x)]
        if not report or excerpt.status or len(lines) != 1:
            continue
        (draft,), own, said = lines, accuracies.get(id(report)), _accuracy(lines[0])
        is_other = (
            draft.may_be_means or draft.may_be_other_rows or _OF_A_PART.search(draft.claim.name)
        )
        if not (own and said) or is_other or draft.split != report.drafts[0].split:
            continue
        is_known = any(other and _agree(said, other) for other in accuracies.values())
        if not (is_known or any(other and _agree(own, other) for other in loose)):
            places = [*dict.fromkeys((draft.place, report.drafts[0].place))]
            finding = CheckFinding(
                code="text-disagrees",
                severity="warning",
                headline=f"Lines beside a report give {said}, and the report {own.figure.text}.",
                message=(
                    f"At {joined(places)}, {said} is printed directly beside a report with {own}. "
                    "If both are of the same predictions, they should be equal."
                ),
                places=tuple(map(document.located, places)),
                question="Are both of the same model and rows?",
            )
            yield Flag(finding, [said])


def _accuracy(draft: Draft) -> Stated | None:
    return next((x for x in draft.claim.figures if x.reference.measure.id == "accuracy"), None)
