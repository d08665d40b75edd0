"""Compare models that answered the same rows, each with every other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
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
    ClassChange,
    Comparison,
    Difference,
    McNemar,
    Model,
    Pair,
)
from mlpaudit.comparison.short_names import short_names
from mlpaudit.comparison.verdict import overall_verdict, pair_verdict
from mlpaudit.counts.evidence import Evidence
from mlpaudit.documents import overall
from mlpaudit.errors import InputError
from mlpaudit.measures.evaluate import all_scores, class_index, score_of
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.measures.traits import accuracy_sign
from mlpaudit.pipeline.settings import AuditSettings
from mlpaudit.readers.paired import Paired
from mlpaudit.statistics import paired_scores
from mlpaudit.statistics.intervals import WEIGHTED
from mlpaudit.statistics.paired import Joint, is_drawn, paired_intervals
from mlpaudit.statistics.proportions import normal_quantile
from mlpaudit.statistics.replicates import BLOCKS
from mlpaudit.statistics.significance import holm, mcnemar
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
    pairings = [
        _Pairing(paired, names, places, settings, also)
        for places in combinations(range(len(names)), 2)
    ]
    models = [pairings[0].models[0], *(pairing.models[1] for pairing in pairings[: len(names) - 1])]
    chosen = (*HEADLINE, *OF_THE_POSITIVE_CLASS)
    headline = tuple(name for name in chosen if all(name in model.measures for model in models))
    pairs = tuple(
        pairing.pair(
            test, headline, len(pairings), settings.gates if pairing.places[0] == 0 else ()
        )
        for pairing, test in zip(pairings, _mcnemar_tests(pairings), strict=True)
    )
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
        method=_method(pairings, settings),
        headline=headline,
        models=tuple(models),
        pairs=pairs,
    )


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
    """Two of the models, at these places among `names`, and all that is worked out about them."""

    paired: Paired
    names: Sequence[str]
    places: tuple[int, int]
    settings: AuditSettings
    also: Sequence[Measure]

    @cached_property
    def joint(self) -> Joint:
        paired, declared = self.paired, self.paired.readings[0].evidence.tally.declared
        answers = paired.preds[list(self.places)]
        return Joint(paired.labels, paired.true, answers, paired.amounts, declared).merged()

    @cached_property
    def own(self) -> list[Evidence]:
        """Each model as an audit of these rows would see it."""
        return [self.paired.readings[place].evidence for place in self.places]

    @cached_property
    def shared(self) -> list[Evidence]:
        """The counts over the labels of all models, so that any of those classes can be named."""
        return [Evidence(confusion) for confusion in self.joint.confusions]

    @cached_property
    def models(self) -> list[Model]:
        def model(place: int, own: Evidence, shared: Evidence) -> Model:
            scores = {} if own.probabilities is None else all_scores(own, self.settings.options)
            measures = scores | all_scores(shared, self.settings.options)
            for m in self.also if self.settings.options.positive is not None else ():
                measures[m.id] = score_of(Reference(m), shared, self.settings.options)
            short = short_names(self.names)[place]
            return Model(name=self.names[place], short_name=short, measures=measures)

        return list(map(model, self.places, self.own, self.shared))

    def pair(
        self, test: McNemar, headline: Sequence[str], pairs: int, gates: Sequence[Gate]
    ) -> Pair:
        a, b = self.models
        differences = self._differences(test, pairs)
        leading = {name: differences[name] for name in headline}
        counted = [registry()[name] for name in headline if registry()[name].reads == "counts"]
        conventions = reversals(counted, self.shared[0], self.shared[1], self.settings.options)
        causes: dict[Literal["measure", "convention"], bool] = {
            "measure": {"a", "b"} <= {gap.ahead for gap in leading.values()},
            "convention": bool(conventions),
        }
        accuracy = differences["accuracy"]
        classes = class_changes(self.joint, self.settings.options)
        worse = _worse_classes(classes, 1 - self.settings.confidence)
        opening = pair_verdict({"a": a, "b": b}, test, leading, conventions, worse)
        return Pair(
            a=a.name,
            b=b.name,
            winner=(a.name if accuracy.ahead == "a" else b.name) if accuracy.clear else None,
            verdict_headline=opening.headline,
            verdict=opening.verdict,
            worse_classes=worse,
            depends_on=tuple(cause for cause, holds in causes.items() if holds),
            mcnemar=test,
            differences=differences,
            conventions=conventions,
            classes=classes,
            gates=tuple(map(self._gate, gates)),
        )

    def _differences(self, test: McNemar, pairs: int) -> dict[str, Difference]:
        a, b = (model.measures for model in self.models)
        measures = [measure for measure in registry().values() if measure.id in a.keys() & b]
        level = 1 - self.settings.confidence
        corrected_level = level / BONFERRONI_FACTOR / pairs
        widening = normal_quantile(1 - corrected_level) / normal_quantile(1 - level)
        intervals = {} if test.p_value is None else self._intervals(measures, self.settings.options)
        found = {
            m.id: difference(m, subtract(a[m.id], b[m.id]), intervals.get(m.id), widening)
            for m in measures
        }
        won = test.p_holm is not None and test.p_holm <= level
        for name in (m.id for m in measures if accuracy_sign(m, self.settings.options.beta)):
            found[name] = structs.replace(found[name], clear=won)
        return found

    def _intervals(
        self, measures: Sequence[Measure], options: Options
    ) -> dict[str, tuple[float, float]]:
        how = options, self.settings.confidence, self.settings.seed
        of_counts = [measure for measure in measures if measure.reads_matrix]
        of_scores = [measure for measure in measures if not measure.reads_matrix]
        found = paired_intervals(of_counts, self.joint, *how)
        return found | paired_scores.paired_score_intervals(
            of_scores, self.own[0], self.own[1], *how
        )

    def _gate(self, gate: Gate) -> GateResult:
        gate.refuse_for_a_difference()
        reference, options = gate.reference, gate.reference.options(self.settings.options)
        sides = self.shared if reference.measure.reads_matrix else self.own
        a, b = (score_of(reference, side, self.settings.options) for side in sides)
        first, second = (quoted(model.short_name) for model in self.models)
        change = subtract(a, b)
        if reference.measure.scope == "class":
            label = sides[0].labels[class_index(reference, sides[0].labels, options)]
            options = structs.replace(options, positive=label)
        if change.value is not None and not self.joint.confusions[0].weighted:
            found = self._intervals([reference.measure], options)
            change = structs.replace(change, interval=found.get(reference.measure.id))
        subject = f"The change in {reference} from {first} to {second}"
        return gate.decide(change, subject, self.settings.confidence)


def _worse_classes(changes: Sequence[ClassChange], level: float) -> tuple[str, ...]:
    """Those whose loss passes the corrected test, with the largest loss of recall first."""
    worse = [x for x in changes if x.lost > x.gained and x.p_holm is not None and x.p_holm <= level]
    return tuple(x.label for x in sorted(worse, key=lambda x: (x.gained - x.lost) / x.support))


def _mcnemar_tests(pairings: Sequence[_Pairing]) -> list[McNemar]:
    counts = [[x.sum().item() for x in pairing.joint.gains_and_losses] for pairing in pairings]
    if pairings[0].joint.confusions[0].weighted:
        return [McNemar(only_a=a, only_b=b, p_value=None, p_holm=None) for b, a in counts]
    p_values = [mcnemar(a, b) for b, a in counts]
    return [
        McNemar(only_a=a, only_b=b, p_value=p_value, p_holm=corrected)
        for (b, a), p_value, corrected in zip(counts, p_values, holm(p_values), strict=True)
    ]


def _method(pairings: Sequence[_Pairing], settings: AuditSettings) -> str:
    if pairings[0].joint.confusions[0].weighted:
        return f"{WEIGHTED} So is McNemar's test."
    ways = {is_drawn(pairing.joint, settings.confidence) for pairing in pairings}
    how = " or ".join(["the jackknife", "Dirichlet draws"][way] for way in sorted(ways))
    text = (
        f"{100 * settings.confidence:g}% intervals take the paired rows as an independent sample, "
        f"and each holds for one measure of one pair. That of accuracy agrees with McNemar's test; "
        f"the others come from {how}."
    )
    if len(pairings) > 1:
        text += f" P-values have Holm's correction for {len(pairings)} pairs."
    if pairings[0].own[0].probabilities is not None:
        text += (
            f" Measures of scores use the spread between {BLOCKS} random blocks of "
            "rows, and have no interval where a class is too small for that."
        )
    return text
