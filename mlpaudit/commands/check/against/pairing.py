"""Which predictions each row is of: by the user's word, by name, as the only ones, or by value.

A row is refuted only by predictions that are surely its own. Any others can only confirm it.
"""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mlpaudit.commands.check.against.leads import Leads, of_its_split
from mlpaudit.commands.check.against.names import (
    NOT_THE_TEST,
    naming_a_model,
    unmatched,
    without_run,
)
from mlpaudit.commands.check.against.predictions import ONLY_SCORES, Loaded, Predictions, distinct
from mlpaudit.commands.check.against.result import PairedBy
from mlpaudit.commands.check.against.rows import ClaimRow, agreement, fits_when_turned
from mlpaudit.words import counted, listed

CONFIRMS, CONFIRMS_A_NAMESAKE, IDENTIFIES = 0.05, 0.3, 0.01
"""The most chance in an agreement: of all figures, of all with predictions of a similar name, and
of some figures, where the others are then called wrong."""
_NOT_TEST = {"train", "validation"}


class PairedRow(NamedTuple):
    model: Predictions
    by: PairedBy
    may_refute: bool = False
    note: str = ""


class UnpairedRow(NamedTuple):
    model: Predictions
    """The likeliest."""
    why: str
    """A sentence."""
    is_suspect: bool
    """Its figures are not those of predictions that may well be its own."""
    needs_pairing: bool = True
    """Whether `NAME=PATH` would settle it."""


class RowPairing(Leads):
    def of_each_row(self) -> dict[ClaimRow, PairedRow | UnpairedRow]:
        found = {row: pair for row in self.rows if (pair := self._paired(row))}
        for row, pair in list(found.items()):
            if isinstance(pair, PairedRow) and pair.by == "value" and self._is_taken(row, found):
                del found[row]
        used = {pair.model for pair in found.values() if isinstance(pair, PairedRow)}
        spare = [model for model in self.models if model not in used]
        for row in (row for row in self.rows if row not in found):
            for model in of_its_split(row, spare):
                agreed = agreement(row, model)
                if agreed.failing and agreed.chance <= IDENTIFIES and not self._bar(row, model):
                    why = f"{model.name} gives most of its figures, but not all."
                    found[row] = UnpairedRow(model, why, is_suspect=True)
        return found

    def _paired(self, row: ClaimRow) -> PairedRow | UnpairedRow | None:
        lead = self._leads.get(row)
        if not lead:
            return self._by_value(row)
        model, *others = lead.models
        if others:
            which = listed([x.name for x in lead.models], 3, "or")
            why = f"Its predictions may be {which}."
            is_suspect = not all(self._bar(row, x) for x in lead.models)
            return self._by_value(row) or UnpairedRow(model, why, is_suspect)
        if agreement(row, model, whole_only=True).failing and not self._bar(row, model):
            model.scrutinise()
        if not row.measured_on(model):
            why = f"Its predictions may be {model.name}, which could not be read."
            return self._by_value(row) or UnpairedRow(
                model, why, is_suspect=True, needs_pairing=False
            )
        agreed, bar = agreement(row, model), self._bar(row, model)
        if not (agreed.holding or agreed.failing):
            why = f"{model.name} cannot give these measures, or lacks these classes."
            return UnpairedRow(model, why, is_suspect=False)
        if agreed.failing and not bar and fits_when_turned(row, model):
            why = (
                f"{model.name} gives these figures only if its rows are the predictions. Say what "
                "they are, with --rows-are true or --rows-are predicted."
            )
            return UnpairedRow(model, why, is_suspect=True, needs_pairing=False)
        doubt = lead.doubt or self._doubt(row, model, lead.by)
        needs_threshold = model.doubt == ONLY_SCORES and any(
            stated.is_from_matrix for stated in row.draft.claim.figures
        )
        doubt = ONLY_SCORES if needs_threshold else doubt
        if agreed.is_whole and not bar:
            return PairedRow(model, lead.by, may_refute=not doubt)
        twin = None if lead.by == "option" else self._by_value(row)
        is_sure = not (bar or needs_threshold) and (not doubt or agreed.chance <= IDENTIFIES)
        claimants = self._claimants.get(twin.model, ()) if twin else ()
        is_anothers = any(other is not row for other in claimants) and not row.is_a_run
        if twin and (self._is_namesake(row, twin.model) or ((bar or doubt) and not is_anothers)):
            return twin
        if is_sure:
            note = f"All its figures are those of {twin.model.name}." if twin else ""
            return PairedRow(model, lead.by, may_refute=True, note=note)
        if bar:
            return UnpairedRow(
                model, f"It was not held to {model.name}, as {bar}.", is_suspect=False
            )
        why = f"{model.name} gives other figures, but {doubt}."
        return UnpairedRow(model, why, is_suspect=True, needs_pairing=doubt != model.doubt)

    def _bar(self, row: ClaimRow, model: Predictions) -> str:
        """Why these predictions cannot refute the row, however well they agree with it."""
        split, runs = row.draft.split, _runs_of(model)
        if row.is_mean and runs == 1 and not (row in self.chosen and _is_only_labelled(row)):
            return "it is a mean over runs, which one run cannot refute"
        if row.is_mean and _lacks_runs(row, runs):
            return f"it is a mean over more runs than the {runs} that were found"
        if row.excerpt.grid and row.excerpt.grid.by_ocr:
            return "it was read by OCR, which may have misread a digit"
        if row in self.chosen:
            return ""
        if row.draft.is_cited:
            return "it is cited from other work"
        has_test = any(x.draft.split in ("", "test") for x in self.rows)
        if split != model.split and (split == "train" or (split == "validation" and has_test)):
            return f"it is of the {split.replace('train', 'training')} rows"
        return ""

    def _doubt(self, row: ClaimRow, model: Predictions, by: PairedBy) -> str:
        """Why a difference need not be an error, unless the row's other figures identify it."""
        is_vouched_for = any(
            other is not row and self._leads[other].models[0].doubt == model.doubt
            for other in self._confirmed[id(row.excerpt), row.draft.column_names]
        )
        for rival in self._rivals(row, model):
            if rival.excerpt is row.excerpt or not is_vouched_for:
                return f"the figures at {rival.draft.place} may be its own"
        was_found = by != "option" and not model.is_named
        known = (*row.loose_words, *row.context)
        if was_found and (words := unmatched(model.words, known) & NOT_THE_TEST):
            return f"{listed(sorted(words))} in its name suggests other rows than the test's"
        if is_vouched_for:
            return ""
        if by == "option" or model.doubt:
            return model.doubt
        if (
            was_found
            and by == "name"
            and (extra := naming_a_model(self._unexplained(model, known)))
        ):
            return f"its name has {listed(sorted(extra))}, and the row's has not"
        measured, runs, split = row.measured_on(model), _runs_of(model), row.likely_split
        stated_rows = row.draft.claim.test_set.total
        if measured and stated_rows not in (None, measured.rows) and runs == 1:
            return f"it has {counted(measured.rows, 'row')}, and the document {stated_rows:,}"
        if was_found and by == "only-file" and measured and _needs_other_rows(row, measured):
            return f"no predictions of {counted(measured.rows, 'row')} have that accuracy"
        if model.split != split and {model.split, split} & _NOT_TEST and not row.is_mean:
            return "the two may be of different splits"
        if runs > 1:
            return "" if row.may_be_mean else "the row may be one run's, or an ensemble's"
        if row.may_be_mean:
            return "the document speaks of means over runs"
        path = os.path.relpath(model.name, Path(row.document).parent)
        return "the row may be another run's" if without_run(path) != path else ""

    @cached_property
    def _confirmed(self) -> Mapping[object, list[ClaimRow]]:
        """By table and columns, the rows that their own predictions clearly give.

        Such a row shows that its table was made from these files, and in the way that was assumed.
        """
        confirmed = defaultdict[object, list[ClaimRow]](list)
        for row, lead in self._leads.items():
            agreed = agreement(row, lead.models[0], whole_only=True)
            if len(lead.models) == 1 and agreed.is_whole and agreed.chance <= CONFIRMS_A_NAMESAKE:
                confirmed[id(row.excerpt), row.draft.column_names].append(row)
        return confirmed

    def _rivals(self, row: ClaimRow, model: Predictions) -> Iterator[ClaimRow]:
        """Other rows that seem to be of these predictions too, and that state other figures."""
        own = {stated.reference: stated.figure.widest() for stated in row.draft.claim.figures}
        for other in self._claimants[model]:
            is_named_alike = other.draft.claim.name == row.draft.claim.name
            if other is row or self._bar(other, model):
                continue
            if row in self.chosen and (is_named_alike or other not in self.chosen):
                continue
            pairs = ((own.get(x.reference), x.figure.widest()) for x in other.draft.claim.figures)
            if any(a and (a.high < b.low or b.high < a.low) for a, b in pairs):
                yield other

    @cached_property
    def _claimants(self) -> dict[Predictions, list[ClaimRow]]:
        claimants: dict[Predictions, list[ClaimRow]] = {}
        for row, lead in self._leads.items():
            for model in lead.models:
                claimants.setdefault(model, []).append(row)
        return claimants

    def _by_value(self, row: ClaimRow) -> PairedRow | None:
        """The one model that gives all its figures, where chance hardly would."""
        lead = self._leads.get(row)
        every = self._candidates
        if row.is_mean:
            every = [x for x in self.models if _may_be_pooled(row) or _runs_of(x) > 1]
        near = [x for x in every if self._is_namesake(row, x) or (lead and x in lead.models)]
        for models, most in ((near, CONFIRMS_A_NAMESAKE), (every, CONFIRMS)):
            agreed = {model: agreement(row, model, whole_only=True) for model in models}
            found = distinct([model for model in models if agreed[model].is_whole])
            if len(found) == 1 and agreed[found[0]].chance * len(models) <= most:
                return PairedRow(found[0], "value")
        return None

    def _is_taken(self, row: ClaimRow, found: Mapping[ClaimRow, PairedRow | UnpairedRow]) -> bool:
        """Whether a row of another name, in the same table, is paired with its predictions."""
        model = found[row].model
        return not self._is_namesake(row, model) and any(
            isinstance(pair, PairedRow)
            and pair.model is model
            and other.excerpt is row.excerpt
            and other.draft.row_names != row.draft.row_names
            for other, pair in found.items()
        )


def _runs_of(model: Predictions) -> int:
    reading = model.was_read and model.reading
    return len(reading.folds.parts) if reading and reading.folds else len(model.runs) or 1


def _lacks_runs(row: ClaimRow, runs: int) -> bool:
    """Whether the document speaks of more runs than these, and never of just so many."""
    return bool(row.runs_stated) and runs not in row.runs_stated and runs < max(row.runs_stated)


def _needs_other_rows(row: ClaimRow, measured: Loaded) -> bool:
    """Whether its accuracy is no whole number of these rows, as 91.3% is not of 20."""
    figures = (x.figure for x in row.draft.claim.figures if x.reference.measure.id == "accuracy")
    return not measured.mean and not all(x.widest().is_share_of(measured.rows) for x in figures)


def _may_be_pooled(row: ClaimRow) -> bool:
    """Cross-validated figures without a ± may be of one file, which holds the rows of all folds."""
    return row.draft.split == "cross-validation" and _is_only_labelled(row)


def _is_only_labelled(row: ClaimRow) -> bool:
    """A mean without a ± may be of pooled rows, so the user's word settles it."""
    return not any(stated.figure.spread for stated in row.draft.claim.figures)
