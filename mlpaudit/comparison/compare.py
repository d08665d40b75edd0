"""Compare models that answered the same rows, each with every other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Literal

from msgspec import Struct, structs

from mlpaudit.claims.gates import Gate, GateResult
from mlpaudit.comparison.differences import (
    class_changes,
    difference,
    reversals,
    subtract,
)
from mlpaudit.comparison.document import (
    AccuracyTest,
    ClassChange,
    Comparison,
    Difference,
    Model,
    Pair,
)
from mlpaudit.comparison.short_names import short_names
from mlpaudit.comparison.uncertainty import (
    Uncertainty,
    accuracy_tests,
    dependence_in,
    disagreements,
    every_pair,
    method,
)
from mlpaudit.comparison.verdict import overall_verdict, pair_verdict
from mlpaudit.counts.evidence import Evidence
from mlpaudit.documents import overall
from mlpaudit.errors import InputError
from mlpaudit.findings.finding import Finding
from mlpaudit.findings.independence import not_independent, overlaps
from mlpaudit.measures.evaluate import all_scores, class_index, score_of
from mlpaudit.measures.names import Reference
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.measures.traits import accuracy_sign
from mlpaudit.pipeline.sampling import fold_summary, group_summary
from mlpaudit.pipeline.settings import AuditSettings
from mlpaudit.readers.paired import Paired
from mlpaudit.words import quoted

MOST_MODELS = 20
MOST_WORK = 30_000_000
"""The limit on pairs · (distinct rows + 10 · classes). It does not apply to a single pair."""
HEADLINE = ("accuracy", "precision_macro", "recall_macro", "fscore_macro", "mcc", "roc_auc_macro")
OF_THE_POSITIVE_CLASS = ("precision", "recall", "fscore")
BONFERRONI_FACTOR = 20
"""Accuracy is tested at the level α, other measures at α / (20 × pairs)."""


def check_names(names: Sequence[str]) -> None:
    """Refuse, before anything is read, a list of models that cannot be compared."""
    if not 2 <= len(names) <= MOST_MODELS:
        raise InputError(
            f"compare takes from 2 to {MOST_MODELS} models, not {len(names)}. "
            "Give each model's predictions, such as a.csv and b.csv."
        )


def compare(
    paired: Paired,
    names: Sequence[str],
    settings: AuditSettings,
    *,
    recorded: Sequence[Struct] = (),
    command: str | None = None,
    also: Sequence[Measure] = (),
) -> Comparison:
    """Compare every model with every other. Gates hold each later model against the first.

    `also` are measures of counts to add to the usual ones, such as the positive class's accuracy.
    """
    _check(paired, settings)
    names = [f"{x} ({i + 1})" if names.count(x) > 1 else x for i, x in enumerate(names)]
    uncertainties = every_pair(paired, settings.confidence)
    pairings = [_Pairing(chance, names, settings, also) for chance in uncertainties]
    models = [pairings[0].models[0], *(pairing.models[1] for pairing in pairings[: len(names) - 1])]
    chosen = (*HEADLINE, *OF_THE_POSITIVE_CLASS)
    headline = tuple(name for name in chosen if all(name in model.measures for model in models))
    pairs = tuple(
        pairing.pair(
            test, headline, len(pairings), settings.gates if pairing.chance.places[0] == 0 else ()
        )
        for pairing, test in zip(pairings, accuracy_tests(uncertainties), strict=True)
    )
    first = paired.readings[0]
    winners = [pair.winner for pair in pairs]
    opening = overall_verdict(models, pairs, headline)
    return Comparison(
        outcome=overall(gate.outcome for pair in pairs for gate in pair.gates),
        settings=settings.as_record(*recorded),
        inputs=tuple(reading.source for reading in paired.readings),
        command=command,
        rows=int(paired.rows.sum()),
        winner=next((name for name in names if winners.count(name) == len(names) - 1), None),
        verdict_headline=opening.headline,
        verdict=opening.verdict,
        method=method(uncertainties),
        headline=headline,
        models=tuple(models),
        pairs=pairs,
        findings=_findings(paired),
        groups=group_summary(first.evidence),
        folds=fold_summary(first.folds, models[0].measures, settings.options),
    )


def _findings(paired: Paired) -> tuple[Finding, ...]:
    dependence = dependence_in(paired)
    shared = overlaps(paired.readings[0], with_accuracy=False)
    return (*shared, *([not_independent(dependence)] if dependence else []))


def _check(paired: Paired, settings: AuditSettings) -> None:
    if not paired.amounts.any():
        raise InputError("no rows are left to compare. Check --ignore, --missing and --weight.")
    if settings.options.positive is not None:
        class_index(Reference(registry()["recall"]), paired.labels, settings.options)
    pairs = comb(len(paired.preds), 2)
    if pairs > 1 and pairs * (len(paired.true) + 10 * len(paired.labels)) > MOST_WORK:
        raise InputError(
            f"{pairs} pairs of models are too many for {len(paired.labels):,} classes with "
            f"{len(paired.true):,} combinations of answers. Compare fewer files at a time."
        )


@dataclass(frozen=True)
class _Pairing:
    """Two of the models, and all that is worked out about them."""

    chance: Uncertainty
    names: Sequence[str]
    settings: AuditSettings
    also: Sequence[Measure]

    @cached_property
    def models(self) -> list[Model]:
        def model(place: int, own: Evidence, shared: Evidence) -> Model:
            scores = {} if own.probabilities is None else all_scores(own, self.settings.options)
            measures = scores | all_scores(shared, self.settings.options)
            for m in self.also if self.settings.options.positive is not None else ():
                measures[m.id] = score_of(Reference(m), shared, self.settings.options)
            short = short_names(self.names)[place]
            folds = self.chance.paired.readings[place].folds
            over_folds = fold_summary(folds, measures, self.settings.options)
            return Model(
                name=self.names[place],
                short_name=short,
                measures=measures,
                folds=over_folds.summary if over_folds else {},
            )

        return list(map(model, self.chance.places, self.chance.own, self.chance.shared))

    def pair(
        self, test: AccuracyTest, headline: Sequence[str], pairs: int, gates: Sequence[Gate]
    ) -> Pair:
        a, b = self.models
        differences = self._differences(test, pairs)
        leading = {name: differences[name] for name in headline}
        counted = [registry()[name] for name in headline if registry()[name].reads == "counts"]
        conventions = reversals(
            counted, self.chance.shared[0], self.chance.shared[1], self.settings.options
        )
        causes: dict[Literal["measure", "convention"], bool] = {
            "measure": {"a", "b"} <= {gap.ahead for gap in leading.values()},
            "convention": bool(conventions),
        }
        accuracy = differences["accuracy"]
        classes = class_changes(
            self.chance.joint, self.settings.options, self.chance.class_p_values()
        )
        counts = disagreements(self.chance, test)
        worse = _worse_classes(classes, 1 - self.settings.confidence)
        opening = pair_verdict({"a": a, "b": b}, counts, test, leading, conventions, worse)
        return Pair(
            a=a.name,
            b=b.name,
            winner=(a.name if accuracy.ahead == "a" else b.name) if accuracy.clear else None,
            verdict_headline=opening.headline,
            verdict=opening.verdict,
            worse_classes=worse,
            depends_on=tuple(cause for cause, holds in causes.items() if holds),
            mcnemar=counts,
            test=test,
            differences=differences,
            conventions=conventions,
            classes=classes,
            gates=tuple(map(self._gate, gates)),
        )

    def _differences(self, test: AccuracyTest, pairs: int) -> dict[str, Difference]:
        a, b = (model.measures for model in self.models)
        measures = [measure for measure in registry().values() if measure.id in a.keys() & b]
        level = 1 - self.settings.confidence
        widening = self.chance.widening(level / BONFERRONI_FACTOR / pairs)
        intervals = self.chance.intervals(measures, self.settings.options, self.settings.seed)
        found = {
            m.id: difference(m, subtract(a[m.id], b[m.id]), intervals.get(m.id), widening)
            for m in measures
        }
        won = test.p_holm is not None and test.p_holm <= level
        for name in (m.id for m in measures if accuracy_sign(m, self.settings.options.beta)):
            found[name] = structs.replace(found[name], clear=won)
        return found

    def _gate(self, gate: Gate) -> GateResult:
        gate.refuse_for_a_difference()
        reference, options = gate.reference, gate.reference.options(self.settings.options)
        sides = self.chance.sides(reference.measure)
        a, b = (score_of(reference, side, self.settings.options) for side in sides)
        first, second = (quoted(model.short_name) for model in self.models)
        change = subtract(a, b)
        if reference.measure.scope == "class":
            label = sides[0].labels[class_index(reference, sides[0].labels, options)]
            options = structs.replace(options, positive=label)
        if change.value is not None:
            found = self.chance.intervals([reference.measure], options, self.settings.seed)
            change = structs.replace(change, interval=found.get(reference.measure.id))
        subject = f"The change in {reference} from {first} to {second}"
        return gate.decide(change, subject, self.settings.confidence)


def _worse_classes(changes: Sequence[ClassChange], level: float) -> tuple[str, ...]:
    """Those whose loss passes the corrected test, with the largest loss of recall first."""
    worse = [x for x in changes if x.lost > x.gained and x.p_holm is not None and x.p_holm <= level]
    return tuple(x.label for x in sorted(worse, key=lambda x: (x.gained - x.lost) / x.support))
