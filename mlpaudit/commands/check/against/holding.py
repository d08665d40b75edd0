"""Hold each paired row's cells to its predictions, with one reading of a name down its column."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from msgspec.structs import replace as amended

from mlpaudit.commands.check.against.pairing import PairedRow
from mlpaudit.commands.check.against.patch import NUMERAL
from mlpaudit.commands.check.against.predictions import Loaded, Predictions
from mlpaudit.commands.check.against.result import PairedWith
from mlpaudit.commands.check.against.rows import ClaimRow
from mlpaudit.commands.check.result import Checked, ClaimVerdict
from mlpaudit.commands.check.verdicts.common import with_reason
from mlpaudit.figures.candidates import ACCURACY_AGAIN, Candidate, Subject
from mlpaudit.figures.explain import ClaimResult
from mlpaudit.figures.judge_claims import judge_claims
from mlpaudit.figures.matching import ROUNDED, Hit
from mlpaudit.figures.printed_figure import Figure, parse_with_spread
from mlpaudit.figures.reported import Stated
from mlpaudit.measures.evaluate import score_of
from mlpaudit.words import counted, joined, listed, quoted

_VOTE = 10
_ROUNDED_SCORES = 0.001

_Cell = tuple[Stated, Loaded]


def held(pairs: Mapping[ClaimRow, PairedRow]) -> dict[ClaimRow, ClaimVerdict]:
    """A row is left out if nothing of it was settled, or if it fails and may not be refuted."""
    measured = {row: x for row, pair in pairs.items() if (x := row.measured_on(pair.model))}
    figures = {row: row.figures_on(measured[row]) for row in measured}
    tables = defaultdict[object, dict[object, list[_Cell]]](lambda: defaultdict(list))
    for row, on in measured.items():
        for stated in figures[row]:
            if _is_bare(stated, on):
                table = tables[id(row.excerpt), row.draft.column_names]
                table[stated.reference].append((stated, on))
    readings = {
        x: y for table in tables.values() for x, y in _readings(list(table.values())).items()
    }
    supported: set[Stated] = set()
    for table in tables.values():
        cells = [cell for column in table.values() for cell in column]
        if any(on.hits(stated) for stated, on in cells):
            supported.update(stated for stated, _ in cells)
    verdicts = {}
    for row, on in measured.items():
        checked = _checked(row, figures[row], on, readings, pairs[row].model)
        names = [x.name for x in figures[row] if x in readings and x not in supported]
        assumed = (
            f"No figure shows which class or average is meant by {listed(names)}, so the likeliest "
            "was taken. --positive names the class."
        )
        verdict = _verdict(row, pairs[row], on, checked, assumed if names else "")
        is_settled = any(figure.holds is not None for figure in checked)
        if is_settled and (pairs[row].may_refute or verdict.verdict == "reproduced"):
            verdicts[row] = verdict
    return verdicts


def _is_bare(stated: Stated, measured: Loaded) -> bool:
    is_bare = measured.pooled.is_bare_family(stated.reference)
    return is_bare and stated.is_from_matrix and not stated.is_count


def _readings(columns: Sequence[Sequence[_Cell]]) -> dict[Stated, str]:
    """For each figure with a bare name such as `recall`: the class or average that it is of.

    A table takes the reading under which most figures hold, and of those the nearest that
    the class sizes allow. If none holds, one of two classes goes before an average. A column takes
    another reading only if more of its figures hold under that, and at least two.
    """
    votes, gaps = [Counter[str]() for _ in columns], Counter[str]()
    offered: dict[Stated, set[str]] = {}
    honest: dict[str, None] = {}
    for column, own in zip(columns, votes, strict=True):
        for stated, on in column:
            hits = [hit.candidate for hit in on.hits(stated)]
            own.update(_votes(on.hits(stated)))
            meanings = [x for x in (*on.meanings(stated, on.pooled), *hits) if x.reading]
            gap = {str(x.reading): abs(x.value - stated.figure.value) for x in meanings[::-1]}
            gaps.update({reading: size - 1 for reading, size in gap.items()})
            offered[stated] = set(gap)
            honest |= {str(x.reading): None for x in meanings if x.code != ACCURACY_AGAIN}
    total = sum(votes, Counter[str]())
    unfit = {x for column in columns for cell in column for x in _unfit_classes(*cell)}
    positives = {f"class {quoted(x)}" for _, on in columns[0] for x in on.pooled.positives}
    ranked = sorted(
        honest,
        key=lambda x: (
            -total[x],
            x in unfit,
            not total[x] and x not in positives,
            round(gaps[x], 9),
        ),
    )
    found = {}
    for column, own in zip(columns if ranked else (), votes, strict=False):
        best = max(ranked, key=own.__getitem__)
        reading = best if own[best] > _VOTE else ranked[0]
        for stated, on in column:
            # Another model's file may spell the classes otherwise.
            classes = (f"class {quoted(x)}" for x in on.reading.evidence.labels)
            if reading in offered[stated] or reading in classes:
                found[stated] = reading
    return found


def _votes(hits: Sequence[Hit]) -> dict[str, int]:
    """A figure's vote for each reading that gives it. One that needs truncation gets less."""
    return {
        hit.candidate.reading: _VOTE - (hit.printing != ROUNDED)
        for hit in reversed(hits)
        if hit.candidate.reading
    }


def _unfit_classes(stated: Stated, measured: Loaded) -> Iterator[str]:
    """The readings as a class that cannot have this recall, whatever was predicted."""
    if stated.reference.measure.id == "recall" and not measured.mean:
        for label, size in zip(measured.classes, measured.support, strict=True):
            if not stated.figure.is_share_of(size):
                yield f"class {quoted(label)}"


def _checked(
    row: ClaimRow,
    figures: Sequence[Stated],
    measured: Loaded,
    readings: Mapping[Stated, str],
    model: Predictions,
) -> list[Checked]:
    scores = [x for x in figures if not x.is_count and measured.subjects(x)]
    results: dict[Stated, ClaimResult] = {}
    alike = defaultdict[object, list[Stated]](list)
    for stated in scores:
        alike[tuple(map(id, measured.subjects(stated)))].append(stated)
    for own in alike.values():
        subjects = measured.subjects(own[0])
        folds = measured.reading.folds if len(subjects) > 1 else None
        results |= zip(own, judge_claims(own, subjects[0], folds, readings), strict=True)
    checked = []
    for stated in figures:
        figure = Checked(name=stated.name, stated=stated.figure.text)
        if stated.is_count:
            figure = _count(figure, stated, measured)
        elif stated in results:
            figure = _score(
                figure, row, stated, results[stated], measured, readings.get(stated), model
            )
        checked.append(figure)
    return checked


def _score(
    figure: Checked,
    row: ClaimRow,
    stated: Stated,
    result: ClaimResult,
    measured: Loaded,
    reading: str | None,
    model: Predictions,
) -> Checked:
    figure = amended(figure, message=result.message)
    if result.passed:
        match = result.matches[0]
        return amended(figure, holds=True, measure=match.measure, value=match.value)
    subjects = measured.subjects(stated)
    subject = subjects[-1] if row.may_be_mean else subjects[0]
    meanings = measured.meanings(stated, subject, 2 if reading else 1)
    meant = next((x for x in meanings if not reading or x.reading == reading), None)
    if meant is None:
        return figure
    figure = amended(figure, measure=str(meant.reference), value=meant.value)
    if result.verdict == "undecided" or _may_be_of_other_scores(stated, meant, measured, model):
        return figure
    correction = _corrected(stated, meant, subject, reading)
    is_explained = result.matches and not result.coincidence_likely
    cause = f"{result.summary}." if is_explained or result.spread_mismatch else ""
    return amended(figure, holds=False, conflicts=True, correction=correction, cause=cause)


def _may_be_of_other_scores(
    stated: Stated, meant: Candidate, measured: Loaded, model: Predictions
) -> bool:
    """Scores that the user did not name refute only a measure of their order, such as an AUC.

    Others depend on their scale. Even the order changes a little when scores are saved rounded.
    """
    measure = stated.reference.measure
    if measure.reads != "probabilities" or not model.scores:
        return False
    is_likeliest = measured.reading.source.columns.get("scores") == model.scores[0]
    is_far = abs(meant.value - stated.figure.value) > _ROUNDED_SCORES
    return not (is_likeliest and is_far and measure.family in ("roc_auc", "average_precision"))


def _corrected(stated: Stated, meant: Candidate, subject: Subject, reading: str | None) -> str:
    """The figure's text with the true value. A ± that is no usual spread becomes the deviation."""
    figure = stated.figure
    text = _with_number(figure, figure.text, 0, meant.value)
    if not figure.spread or len(subject.runs) < 2:
        return text
    parsed = parse_with_spread(text)
    again = replace(stated, figure=parsed.as_percentage() if figure.percent else parsed)
    (result,) = judge_claims([again], subject, None, {again: reading} if reading else None)
    if not result.spread_mismatch:
        return text
    options = subject.options.under(meant.convention)
    values = [score_of(meant.reference, run, options).value for run in subject.runs]
    return _with_number(figure, text, 1, float(np.std(np.array(values, float), ddof=1)))


def _with_number(figure: Figure, text: str, position: int, value: float) -> str:
    """The text with one of its numbers replaced by the value, to the same digits and scale."""
    found = list(NUMERAL.finditer(text))[position]
    old, number = found[0], value * 100 if figure.percent else value
    places = len(decimals[1]) if (decimals := re.search("[.,]([0-9]+)", old)) else 0
    new = f"{number:z.{places}{'e' if 'e' in old.lower() else 'f'}}"
    if old.lstrip("−–-").startswith("."):
        new = re.sub(r"^(-?)0\.", r"\1.", new)
    new = new.replace(".", ",") if "," in old else new
    return text[: found.start()] + new + text[found.end() :]


def _count(figure: Checked, stated: Stated, measured: Loaded) -> Checked:
    """A count such as `TP` of no named class may be any one's, so only a named one can fail."""
    if measured.mean or not measured.subjects(stated):
        return figure
    evidence = measured.reading.evidence
    counts = getattr(evidence.tally.class_counts(), stated.reference.measure.id).tolist()
    by_class = dict(zip(evidence.labels, counts, strict=True))
    label = stated.reference.label or measured.options.positive
    if stated.figure.value in ([by_class[label]] if label else counts):
        return amended(figure, holds=True, value=float(stated.figure.value))
    if not label and len(measured.pooled.positives) != 1:
        return figure
    count = by_class[label or measured.pooled.positives[0]]
    message = f"Here {stated.name} is {count:,.0f}."
    wrong = amended(figure, holds=False, conflicts=True, value=float(count), message=message)
    return amended(wrong, correction=f"{count:.0f}")


def _verdict(
    row: ClaimRow, pair: PairedRow, measured: Loaded, checked: list[Checked], assumed: str
) -> ClaimVerdict:
    model, reading = pair.model, measured.reading
    wrong = [x for x in checked if x.holds is False]
    runs = f" in {counted(len(reading.folds.parts), 'run')}" if reading.folds else ""
    verdict = ClaimVerdict(
        name=row.draft.claim.name,
        verdict="mismatch" if wrong else "reproduced",
        reason="",
        witness=None,
        conflict=tuple(f"{x.name} = {x.stated}" for x in wrong),
        unchecked=tuple(f"{x.name} = {x.stated}" for x in checked if x.holds is None),
        test_set=f"{counted(measured.rows, 'row')}{runs}",
        figures=tuple(checked),
        evidence=PairedWith(
            path=model.runs[0].path if model.has_file_for_each_run else model.path,
            column=reading.source.columns.get("pred"),
            paired_by=pair.by,
            name=model.name,
            runs=tuple(run.path for run in model.runs if model.has_file_for_each_run),
        ),
    )
    if not wrong:
        figures = counted(sum(bool(x.holds) for x in checked), "figure")
        return with_reason(verdict, f"{model.name} gives {figures} of this row.")
    gist = joined([f"{x.name} {x.correction}, not {x.stated}" for x in wrong[:3]])
    more = f", and {len(wrong) - 3:,} more differ" if len(wrong) > 3 else ""
    return with_reason(verdict, f"{model.name} gives {gist}{more}.", pair.note, assumed)
