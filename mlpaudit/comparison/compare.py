"""Compare models, each with every other: on the same rows, or as independent samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Literal

from msgspec import Struct, structs

from mlpaudit.claims.gates import Gate, GateResult
from mlpaudit.comparison import unpaired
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
    McNemar,
    Model,
    Pair,
    RecallChange,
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
from mlpaudit.comparison.unpaired import Unpaired
from mlpaudit.comparison.verdict import overall_verdict, pair_verdict
from mlpaudit.counts.evidence import Evidence, Reading
from mlpaudit.deployment.deploy import NOT_DEPLOYED, DeploymentSettings, deploy
from mlpaudit.documents import overall
from mlpaudit.errors import InputError
from mlpaudit.findings.answers import stray_answers, without_dragged_averages
from mlpaudit.findings.doubts import doubts
from mlpaudit.findings.finding import Finding
from mlpaudit.findings.independence import not_independent, overlaps
from mlpaudit.measures.costs import EXPECTED_COST
from mlpaudit.measures.evaluate import all_scores, class_index, score_of
from mlpaudit.measures.names import Reference
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.measures.titles import in_words
from mlpaudit.measures.traits import accuracy_sign
from mlpaudit.pipeline.sampling import fold_summary, group_summary
from mlpaudit.pipeline.settings import AuditSettings
from mlpaudit.readers.paired import Paired
from mlpaudit.statistics.estimates import Estimator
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
    inputs: Paired | Sequence[Reading],
    names: Sequence[str],
    settings: AuditSettings,
    *,
    deployment: DeploymentSettings = NOT_DEPLOYED,
    recorded: Sequence[Struct] = (),
    command: str | None = None,
    also: Sequence[Measure] = (),
) -> Comparison:
    """Compare every model with every other. Gates hold each later model against the first.

    `also` are measures of counts to add to the usual ones, such as the positive class's accuracy.
    """
    names = [f"{x} ({i + 1})" if names.count(x) > 1 else x for i, x in enumerate(names)]
    chances: Sequence[Uncertainty | Unpaired]
    if isinstance(inputs, Paired):
        _check(inputs, settings)
        chances = of_pairs = every_pair(inputs, settings.confidence)
        readings, rows, findings = inputs.readings, int(inputs.rows.sum()), _findings(inputs)
        tests, how, caveat = accuracy_tests(of_pairs), method(of_pairs), ""
    else:
        chances = apart = unpaired.every_pair(inputs, settings)
        readings, rows = tuple(inputs), sum(reading.evidence.tally.rows for reading in inputs)
        findings = tuple(not_independent(x.dependence) for x in readings if x.dependence)
        tests, how = unpaired.accuracy_tests(apart), unpaired.method(settings.confidence)
        caveat = unpaired.caveat(apart)
    pairings = [_Pairing(chance, readings, names, settings, also) for chance in chances]
    models = [pairings[0].models[0], *(pairing.models[1] for pairing in pairings[: len(names) - 1])]
    estimator = Estimator(settings.options, settings.confidence, settings.seed)
    models = [
        structs.replace(model, operating_points=points, at_prevalence=at_prevalence)
        for model, reading in zip(models, readings, strict=True)
        for points, at_prevalence in [deploy(reading.evidence, deployment, estimator)]
    ]
    strays = [
        finding
        for model, reading in zip(models, readings, strict=True)
        for finding in stray_answers(reading.evidence, settings.options, model.short_name)
    ]
    chosen = without_dragged_averages((*HEADLINE, *OF_THE_POSITIVE_CLASS, EXPECTED_COST), strays)
    headline = tuple(name for name in chosen if all(name in model.measures for model in models))
    pairs = tuple(
        pairing.pair(
            test, headline, len(pairings), settings.gates if pairing.chance.places[0] == 0 else ()
        )
        for pairing, test in zip(pairings, tests, strict=True)
    )
    doubted = dict.fromkeys(finding for reading in readings for finding in doubts(reading))
    first = readings[0]
    winners = [pair.winner for pair in pairs]
    opening = overall_verdict(models, pairs, headline)
    return Comparison(
        outcome=overall(gate.outcome for pair in pairs for gate in pair.gates),
        settings=settings.as_record(deployment, *recorded),
        inputs=tuple(reading.source for reading in readings),
        command=command,
        rows=rows,
        independent=not isinstance(inputs, Paired),
        winner=next((name for name in names if winners.count(name) == len(names) - 1), None),
        verdict_headline=opening.headline,
        verdict=f"{opening.verdict} {caveat}".strip(),
        method=how,
        headline=headline,
        models=tuple(models),
        pairs=pairs,
        findings=(*doubted, *strays, *findings),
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

    chance: Uncertainty | Unpaired
    readings: Sequence[Reading]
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
            folds = self.readings[place].folds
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
        counts, classes, recalls = self._by_class(test)
        worse, better = _clear_changes([*classes, *recalls], 1 - self.settings.confidence)
        opening = pair_verdict({"a": a, "b": b}, counts, test, leading, conventions, worse)
        return Pair(
            a=a.name,
            b=b.name,
            winner=(a.name if accuracy.ahead == "a" else b.name) if accuracy.clear else None,
            verdict_headline=opening.headline,
            verdict=opening.verdict,
            worse_classes=worse,
            better_classes=better,
            depends_on=tuple(cause for cause, holds in causes.items() if holds),
            mcnemar=counts,
            test=test,
            differences=differences,
            conventions=conventions,
            classes=classes,
            recalls=recalls,
            gates=tuple(map(self._gate, gates)),
        )

    def _by_class(
        self, test: AccuracyTest
    ) -> tuple[McNemar | None, tuple[ClassChange, ...], tuple[RecallChange, ...]]:
        chance = self.chance
        if isinstance(chance, Unpaired):
            return None, (), chance.recalls()
        changes = class_changes(chance.joint, self.settings.options, chance.class_p_values())
        return disagreements(chance, test), changes, ()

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
        subject = f"The change in {in_words(str(reference))} from {first} to {second}"
        return gate.decide(change, subject, self.settings.confidence)


def _clear_changes(
    changes: Sequence[ClassChange | RecallChange], level: float
) -> list[tuple[str, ...]]:
    """The classes with a loss beyond chance, and those with such a gain, largest first."""
    clear = [x for x in changes if x.p_holm is not None and x.p_holm <= level]
    losses = {x.label: round((x.recall[0] or 0) - (x.recall[1] or 0), 12) for x in clear}
    largest = sorted(losses, key=lambda label: -abs(losses[label]))
    return [tuple(x for x in largest if sign * losses[x] > 0) for sign in (1, -1)]
