"""Compare models, and name the best: on the same rows, or as independent samples."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct, structs

from mlpaudit.commands.audit.deployment.deploy import NOT_DEPLOYED, DeploymentSettings, deploy
from mlpaudit.commands.audit.findings.labels import without_dragged_averages
from mlpaudit.commands.audit.sampling import fold_summary, group_summary
from mlpaudit.commands.audit.settings import AuditSettings
from mlpaudit.commands.compare import unpaired
from mlpaudit.commands.compare.best import METHOD, best_of
from mlpaudit.commands.compare.differences import Inference, subtract
from mlpaudit.commands.compare.findings import findings_of
from mlpaudit.commands.compare.judgement import judge
from mlpaudit.commands.compare.matchup import matchups
from mlpaudit.commands.compare.paired import PairedModels, method
from mlpaudit.commands.compare.pairs import MOST_IN_EVERY_PAIR, Pairing
from mlpaudit.commands.compare.result import Comparison, Model
from mlpaudit.counts.evidence import Evidence, Reading
from mlpaudit.counts.stray_answers import as_given
from mlpaudit.errors import InputError
from mlpaudit.measures.costs import EXPECTED_COST
from mlpaudit.measures.evaluate import (
    Score,
    all_scores,
    applicable,
    class_index,
    reported,
    score_of,
)
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.read.files.git import is_in_git
from mlpaudit.read.options import MOST_MODELS
from mlpaudit.read.paired import Paired
from mlpaudit.results import overall
from mlpaudit.statistics.estimates import Estimator
from mlpaudit.words import typed

MOST_WORK = 30_000_000
"""The limit on pairs · (distinct rows + 10 · classes). It does not apply to a single pair."""
HEADLINE = ("accuracy", "precision_macro", "recall_macro", "fscore_macro", "mcc", "roc_auc_macro")
OF_THE_POSITIVE_CLASS = ("precision", "recall", "fscore")


def check_names(names: Sequence[str], run: str | None = None) -> None:
    """Refuse, before anything is read, a list of models that cannot be compared."""
    if len(names) == 1 and run:
        raise InputError(
            "--run compares models by their means over runs, and this is one model. Name the "
            f"models with --models, or rank its runs with --models {typed(run)}."
        )
    if not 2 <= len(names) <= MOST_MODELS:
        raise InputError(
            f"compare takes from 2 to {MOST_MODELS} models, not {len(names)}. "
            "Give each model's predictions, such as a.csv and b.csv, or name those in one file "
            "with --models."
        )


def short_names(names: Sequence[str]) -> list[str]:
    """Each file's own name, or else as few of its folders as tell the models apart.

    `runs/v1/test.csv` and `runs/v2/test.csv` become `v1` and `v2`.
    """
    if any(map(is_in_git, names)):  # the revision is what tells them apart
        return list(names)
    paths = [re.split(r"[/\\]", name) for name in names]
    while all(len(path) > 1 and path[-1] == paths[0][-1] for path in paths):
        paths = [path[:-1] for path in paths]
    for depth in range(1, max(map(len, paths)) + 1):
        short = ["/".join(path[-depth:]) for path in paths]
        if len(set(short)) == len(names) and all(name.strip("./") for name in short):
            return short
    return list(names)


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
    """Compare the models. Gates hold each later model against the first.

    `also` are measures of counts to add to the usual ones, such as the positive class's accuracy.
    `recorded` are further settings to write into the result.
    """
    names = [f"{x} ({i + 1})" if names.count(x) > 1 else x for i, x in enumerate(names)]
    readings = tuple(map(as_given, inputs.readings if isinstance(inputs, Paired) else inputs))
    shorts, options = short_names(names), settings.options
    paired, apart = None, []
    if isinstance(inputs, Paired):
        _check(inputs := replace(inputs, readings=readings), settings)
        paired = PairedModels(inputs, settings.confidence, names)
        own, shared, rows = paired.own, paired.shared, int(inputs.rows.sum())
    else:
        inputs, apart = readings, unpaired.every_pair(readings, settings.confidence)
        own = shared = [apart[0].shared[0], *(x.shared[1] for x in apart[: len(names) - 1])]
        rows = sum(reading.evidence.tally.rows for reading in readings)
    findings, has_runs = (
        findings_of(inputs, shorts, options),
        bool(paired and paired.paired.has_runs),
    )
    estimator, models = Estimator(options, settings.confidence, settings.seed), []
    for place, reading in enumerate(readings):
        measures = _measures(own[place], shared[place], options, also)
        over_folds = fold_summary(reading.folds, measures, options)
        if paired and has_runs:
            references = {name: Reference(registry()[name]) for name in measures}
            measures = {
                x: paired.value(y, place, options, pooled=False) for x, y in references.items()
            }
        elif not (paired.withheld if paired else apart[0].withheld):
            measures |= _with_intervals(measures, own[place], estimator, len(readings))
        points, at_prevalence = deploy(reading.evidence, deployment, estimator)
        counts = shared[place].tally.class_counts()
        unpredicted = np.flatnonzero((counts.support > 0) & (counts.predicted == 0))
        model = Model(
            name=names[place],
            short_name=shorts[place],
            measures=measures,
            never_predicted=tuple(shared[place].labels[index] for index in unpredicted),
            folds=over_folds.summary if over_folds else {},
            operating_points=points,
            at_prevalence=at_prevalence,
        )
        models.append(model)
    chosen = without_dragged_averages((*HEADLINE, *OF_THE_POSITIVE_CLASS, EXPECTED_COST), findings)
    headline = tuple(name for name in chosen if all(name in model.measures for model in models))
    pairing = Pairing(models, shared, headline, settings)
    inferences: Sequence[Inference]
    if paired:
        _check_work(paired.paired, len(places := pairing.places()))
        inferences = of_rows = [paired.pair(two) for two in places]
        how, caveat = method(of_rows[0]), ""
    else:
        wanted = set(pairing.places())
        inferences = apart = [pair for pair in apart if pair.places in wanted]
        how, caveat = unpaired.method(settings.confidence), unpaired.caveat(apart)
    pairs = pairing.pairs(inferences)
    of_best = matchups(models, pairs, (1 - settings.confidence) / (len(models) - 1))
    best = best_of(of_best, names, paired, settings.seed) if len(models) > 2 else None
    if best and not pairs[0].test.withheld:
        how += f" {pairing.correction} {METHOD}" if paired else f" {pairing.correction}"
    standing, judgement = judge(of_best, best, pairs, headline, findings, caveat)
    one_input = paired and paired.paired.source
    folds = fold_summary(readings[0].folds, models[0].measures, options)
    return Comparison(
        outcome=overall(gate.outcome for pair in pairs for gate in pair.gates),
        settings=settings.as_record(deployment, *recorded),
        inputs=(one_input,) if one_input else tuple(reading.source for reading in readings),
        command=command,
        rows=rows,
        independent=not isinstance(inputs, Paired),
        winner=of_best[0].model.name if all(matchup.wins for matchup in of_best) else None,
        best=best,
        rows_needed=of_best[0].pair.rows_needed,
        verdict_headline=judgement.headline,
        verdict=f"{judgement.headline} {judgement.lead}",
        judgement=judgement,
        standing=standing,
        advice=judgement.next_steps,
        method=how,
        headline=headline,
        models=tuple(models),
        pairs=pairs,
        findings=findings,
        groups=group_summary(readings[0].evidence),
        folds=folds and structs.replace(folds, are_runs=has_runs),
    )


def _measures(
    own: Evidence, shared: Evidence, options: Options, also: Sequence[Measure]
) -> dict[str, Score]:
    """Measures of counts come from `shared`, which has the labels of all the models.

    Measures of scores and of single rows come from `own`, the model's input as it was read.
    """
    of_shared = all_scores(shared, options)
    measures = {
        x.id: of_shared.get(x.id) or score_of(Reference(x), own, options)
        for x in (reported(own, options) if own.probabilities else ())
    } | of_shared
    for measure in (measure for measure in applicable(own) if measure.reads == "rows"):
        measures[measure.id] = score_of(Reference(measure), own, options)
    for measure in also if options.positive is not None else ():
        measures[measure.id] = score_of(Reference(measure), shared, options)
    return measures


def _with_intervals(
    measures: dict[str, Score], own: Evidence, estimator: Estimator, models: int
) -> dict[str, Score]:
    """The headline measures with the intervals of the model's own audit, if it has their values."""
    names = (*HEADLINE, *OF_THE_POSITIVE_CLASS) if models <= MOST_IN_EVERY_PAIR else ("accuracy",)
    held = {x: measures[x] for x in names if x in measures and measures[x].value is not None}
    found = estimator.intervals(own, estimator.options, set(held)).overall
    return {
        name: structs.replace(score, interval=found.get(name))
        for name, score in held.items()
        if subtract(score, estimator.value(Reference(registry()[name]), own)).value == 0
    }


def _check(paired: Paired, settings: AuditSettings) -> None:
    if not paired.amounts.any():
        raise InputError("no rows are left to compare. Check --ignore, --missing and --weight.")
    if settings.options.positive is not None:
        class_index(Reference(registry()["recall"]), paired.labels, settings.options)


def _check_work(paired: Paired, pairs: int) -> None:
    if pairs > 1 and pairs * (len(paired.true) + 10 * len(paired.labels)) > MOST_WORK:
        raise InputError(
            f"{pairs} pairs of models are too many for {len(paired.labels):,} classes with "
            f"{len(paired.true):,} combinations of answers. Compare fewer files at a time."
        )
