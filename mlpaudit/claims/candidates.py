"""Everything that a claimed figure might really be, likeliest first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from mlpaudit.claims.mixups import ONE_AGAINST_ONE, OTHER_MACRO_F, SLIPS, lookalikes
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.evaluate import applicable, evaluate_on, mean_score
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import CLASS_RULES, UNDEFINED_RULES, Convention, Options
from mlpaudit.measures.registry import AVERAGES, registry


@dataclass(frozen=True)
class Candidate:
    reference: Reference
    convention: Convention
    value: float
    code: str
    """Why it is a candidate: `as-named`, `convention`, `other-measure` or a mix-up's code."""
    meaning: str = ""
    accepted: bool = False
    """It is a fair reading of the claim's name, so a match passes."""


@dataclass(frozen=True)
class Subject:
    """What claims are about: one input, or the mean over several runs with the same labels."""

    runs: Sequence[Evidence]
    options: Options
    folds: Mapping[str, Sequence[Evidence]]
    """The slices of each --by column, whose mean is often what gets reported."""

    @property
    def convention(self) -> Convention:
        declared = self.runs[0].tally.declared
        default = Convention(classes="declared" if declared else "seen")
        return Convention(self.options.undefined, self.options.classes or default.classes)

    def is_bare_family(self, reference: Reference) -> bool:
        """A per-class measure with no class to say which."""
        no_class = reference.label is None and self.options.positive is None
        return reference.measure.scope == "class" and no_class

    def candidates(self, named: Reference) -> Iterator[Candidate]:
        """Each distinct value of each measure once, or once for each mix-up that gives it."""
        named = replace(named, fixed=tuple(f for f in named.fixed if f[0] != "classes"))
        accounts: defaultdict[tuple[str, float], list[Candidate]] = defaultdict(list)
        for candidate in self._accounts(named):
            earlier = accounts[str(candidate.reference), round(candidate.value, 13)]
            is_news = candidate.meaning and not any(
                other.accepted or other.code == candidate.code for other in earlier
            )
            if is_news or not earlier:
                earlier.append(candidate)
                yield candidate

    def _accounts(self, named: Reference) -> Iterator[Candidate]:
        measure = named.measure
        if self.is_bare_family(named):
            for scope in AVERAGES:
                if average := registry().get(f"{measure.family}_{scope}"):
                    yield from self._fair(replace(named, measure=average), "unnamed-average")
            yield from self._classes(named, "unnamed-class", "", accepted=True)
        else:
            yield from self._fair(named, "convention")
        for name, code, meaning in lookalikes(measure):
            accepted = (code == OTHER_MACRO_F and named.ambiguous) or (
                code == ONE_AGAINST_ONE and self.is_bare_family(named)
            )
            other = Reference(registry()[name], None, named.fixed)
            yield from self._conventions(other, code, meaning, accepted=accepted)
        if not self.is_bare_family(named):
            if measure.scope == "class":
                yield from self._classes(named, "other-class", "another class taken as positive")
            yield from self._slips(named)
            yield from self._fold_means(named)
        yield from self._other_measures(named)

    def _fair(self, reference: Reference, code: str) -> Iterator[Candidate]:
        return self._conventions(reference, code, "", accepted=True)

    def _conventions(
        self, reference: Reference, code: str, meaning: str, *, accepted: bool = False
    ) -> Iterator[Candidate]:
        """The user's convention, and then each that can give another value."""
        if not reference.measure.applies_to(self.runs[0]):
            return
        own = self.convention
        class_rules = [own.classes]
        if any(not run.tally.class_counts().support.all() for run in self.runs) or (
            self.runs[0].tally.declared
        ):
            class_rules += [rule for rule in CLASS_RULES if rule != own.classes]
        for classes in class_rules:
            for undefined in dict.fromkeys([own.undefined, *UNDEFINED_RULES]):
                convention = Convention(undefined, classes)
                score = mean_score(reference, self.runs, self.options.under(convention))
                if score.value is not None:
                    yield Candidate(reference, convention, score.value, code, meaning, accepted)
                if score.cause is None:
                    break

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

    def _slips(self, named: Reference) -> Iterator[Candidate]:
        if named.measure.reads != "counts":
            return
        options = named.options(self.options).under(self.convention)
        for code, meaning, value, legitimate in SLIPS:
            values = [v for run in self.runs if (v := value(named, run, options)) is not None]
            if len(values) == len(self.runs):
                convention = Convention("skip", options.classes or "seen")
                convention = convention if legitimate else self.convention
                yield Candidate(named, convention, fmean(values), code, meaning, legitimate)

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
            if not self.is_bare_family(reference):
                yield from self._conventions(reference, "other-measure", "")
