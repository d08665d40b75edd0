"""Everything that a claimed figure might really be, likeliest first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from statistics import fmean

import numpy as np

from mlpaudit.claims.mixups import lookalikes, mixups
from mlpaudit.claims.slips import values_with
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.conventions import CLASS_RULES, UNDEFINED_RULES, conventions
from mlpaudit.measures.evaluate import applicable, evaluate_on, mean_score
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Convention, Options
from mlpaudit.measures.registry import AVERAGES, registry


@dataclass(frozen=True)
class Candidate:
    """One thing that a figure might be: a measure under a convention, perhaps with a slip."""

    reference: Reference
    convention: Convention
    value: float
    code: str
    """Why it is a candidate: `as-named`, `convention`, `other-measure` or a mix-up's code."""
    meaning: str = ""
    accepted: bool = False
    """It is an honest meaning of the claim's name, so a match passes."""


@dataclass(frozen=True)
class Subject:
    """What claims are about: one input, or the mean over several runs with the same labels."""

    runs: Sequence[Evidence]
    options: Options
    folds: Mapping[str, Sequence[Evidence]]
    """The slices of each --by column, whose mean is often what gets reported."""

    @property
    def convention(self) -> Convention:
        """The one that the user chose."""
        return self.options.convention(any_declared=bool(self.runs[0].tally.declared))

    def is_bare_family(self, reference: Reference) -> bool:
        """Whether it is a name such as `recall`, with no class or average to say which."""
        no_class = reference.label is None and self.options.positive is None
        return reference.measure.scope == "class" and no_class

    def candidates(self, named: Reference) -> Iterator[Candidate]:
        """Everything that a figure under this name might be, without repeats.

        A measure's value is listed again only where another mix-up leads to it.
        """
        named = replace(named, fixed=tuple(f for f in named.fixed if f[0] != "classes"))
        listed: defaultdict[tuple[str, float], list[Candidate]] = defaultdict(list)
        for candidate in self._with_repeats(named):
            earlier = listed[str(candidate.reference), round(candidate.value, 13)]
            is_new_mixup = candidate.meaning and not any(
                other.accepted or other.code == candidate.code for other in earlier
            )
            if is_new_mixup or not earlier:
                earlier.append(candidate)
                yield candidate

    def _with_repeats(self, named: Reference) -> Iterator[Candidate]:
        bare = self.is_bare_family(named)
        if bare:
            for average in _averages(named):
                yield from self._honest(average, "unnamed-average")
            yield from self._classes(named, "unnamed-class", "", accepted=True)
        else:
            yield from self._honest(named, "convention")
        yield from self._lookalikes(named, bare=bare)
        if not bare:
            if named.measure.scope == "class":
                yield from self._classes(named, "other-class", "another class taken as positive")
            yield from self._fold_means(named)
        yield from self._slips(named, bare=bare)
        yield from self._other_measures(named)

    def _lookalikes(self, named: Reference, *, bare: bool) -> Iterator[Candidate]:
        for row in lookalikes(named.measure):
            accepted, measure = row.is_honest(named, bare=bare), registry()[row.actual]
            label = named.label if measure.scope == "class" else None
            other, meaning = Reference(measure, label, named.fixed), row.in_words()
            is_bare = self.is_bare_family(other)
            for one in _averages(other) if is_bare else [other]:
                yield from self._conventions(one, row.code, meaning, accepted=accepted)
            if is_bare:
                yield from self._classes(other, row.code, meaning, accepted=accepted)

    def _honest(self, reference: Reference, code: str) -> Iterator[Candidate]:
        return self._conventions(reference, code, "", accepted=True)

    def _conventions(
        self, reference: Reference, code: str, meaning: str, *, accepted: bool = False
    ) -> Iterator[Candidate]:
        """The user's convention, and then each that can give another value."""
        if not reference.measure.applies_to(self.runs[0]):
            return
        own = self.convention
        classes_can_differ = self.runs[0].tally.declared or not all(
            run.tally.class_counts().support.all() for run in self.runs
        )
        without_gaps = set()  # where nothing is 0/0, the other rules for 0/0 give the same value
        for convention in conventions(
            [reference.measure] if accepted else [],
            undefined=[own.undefined, *UNDEFINED_RULES],
            classes=[own.classes, *(CLASS_RULES if classes_can_differ else [])],
        ):
            if (rest := (convention.classes, convention.f_needs)) in without_gaps:
                continue
            score = mean_score(reference, self.runs, self.options.under(convention))
            if score.cause is None:
                without_gaps.add(rest)
            if score.value is not None:
                is_f_rule = code == "convention" and convention.f_needs != own.f_needs
                reason = f"f-needs-{convention.f_needs}" if is_f_rule else code
                yield Candidate(reference, convention, score.value, reason, meaning, accepted)

    def _classes(
        self, named: Reference, code: str, meaning: str, *, accepted: bool = False
    ) -> Iterator[Candidate]:
        options = named.options(self.options)
        evaluations = [evaluate_on(named.measure, run, options) for run in self.runs]
        defined = np.all([evaluation.defined for evaluation in evaluations], axis=0)
        values = np.mean([evaluation.value for evaluation in evaluations], axis=0)
        convention, labels = self.convention, self.runs[0].labels
        for index in np.flatnonzero(defined).tolist():
            reference = Reference(named.measure, labels[index], named.fixed)
            yield Candidate(reference, convention, float(values[index]), code, meaning, accepted)

    def _slips(self, named: Reference, *, bare: bool) -> Iterator[Candidate]:
        """A bare name is tried as either of two classes, or as the averages of more."""
        labels, meant = self.runs[0].labels, [named]
        if bare:
            two = len(labels) == 2
            meant = [replace(named, label=x) for x in labels[::-1]] if two else _averages(named)
        options = named.options(self.options).under(self.convention)
        for slip, reference in product(mixups().slip, meant):
            first, *others = (values_with(slip, reference, run, options) for run in self.runs)
            accepted = slip.is_honest(reference, bare=bare)
            for way in (way for way in first if all(way in values for values in others)):
                value, meaning = fmean(run[way] for run in (first, *others)), slip.in_words(way)
                yield Candidate(reference, self.convention, value, slip.code, meaning, accepted)

    def _fold_means(self, named: Reference) -> Iterator[Candidate]:
        label = named.label or self.options.positive
        for column, folds in self.folds.items():
            if named.measure.scope != "class" or all(label in fold.labels for fold in folds):
                meaning = f"as a mean over the slices of '{column}', not over pooled rows"
                over_folds = Subject(folds, self.options, {})
                yield from over_folds._conventions(named, "mean-over-slices", meaning)

    def _other_measures(self, named: Reference) -> Iterator[Candidate]:
        for measure in applicable(self.runs[0]):
            reference = Reference(measure, named.label if measure.scope == "class" else None)
            if not (measure.secondary or self.is_bare_family(reference)):
                yield from self._conventions(reference, "other-measure", "")


def _averages(bare: Reference) -> list[Reference]:
    names = (f"{bare.measure.family}_{scope}" for scope in AVERAGES)
    return [replace(bare, measure=registry()[name]) for name in names if name in registry()]
