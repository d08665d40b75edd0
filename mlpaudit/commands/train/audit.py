"""Audit each training run like any other predictions, and judge claims on the runs' means."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean

import numpy as np
from msgspec.structs import asdict, replace

from mlpaudit.commands.audit.auditing import NO_INTERVALS, Runs, run_audit
from mlpaudit.commands.audit.caveats import judge_gate
from mlpaudit.commands.audit.deployment.deploy import NOT_DEPLOYED, DeploymentSettings, deploy
from mlpaudit.commands.audit.findings.facts import AuditFacts
from mlpaudit.commands.audit.findings.finding import Finding
from mlpaudit.commands.audit.findings.rows import left_out
from mlpaudit.commands.audit.result import Audit
from mlpaudit.commands.audit.sampling import GroupSummary
from mlpaudit.commands.audit.settings import AuditSettings
from mlpaudit.commands.train import findings as rules
from mlpaudit.commands.train.mlp.examples import Examples
from mlpaudit.commands.train.mlp.runs import Run
from mlpaudit.commands.train.mlp.settings import TrainingSettings
from mlpaudit.commands.train.result import Epoch, TrainingAudit
from mlpaudit.counts.arrays import Coded, count_distinct, encode_values
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.coverage import MISSING_TARGET, Coverage
from mlpaudit.counts.evidence import Evidence, Reading, Slice
from mlpaudit.counts.groups import Grouping
from mlpaudit.counts.labels import Declared, label_text
from mlpaudit.counts.scores.confident_errors import confident_errors
from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.errors import InputError
from mlpaudit.figures.candidates import Subject
from mlpaudit.measures.evaluate import Score, class_index, score_of
from mlpaudit.measures.names import resolve
from mlpaudit.read.count import slice_members
from mlpaudit.statistics.estimates import Estimator
from mlpaudit.statistics.summary import summarise, summarise_each


def rehearse(
    examples: Examples, settings: AuditSettings, deployment: DeploymentSettings = NOT_DEPLOYED
) -> None:
    """Try the claims, gates and rules on dummy predictions, so a bad one fails before training."""
    one_each = np.arange(len(examples.classes))
    evidence = _evidence(_outputs(examples, one_each, one_each, np.eye(len(one_each))))
    asked = [x.reference for x in settings.claims] + [x.reference for x in settings.gates]
    for measure in (reference.measure for reference in asked):
        if not measure.applies_to(evidence):
            raise InputError(
                f"{measure.id} does not apply to this network, which gives each row one of "
                f"{len(one_each):,} classes, from outputs that need not add up to 1. "
                "Use another measure, such as mse or accuracy."
            )
    subject = Subject([evidence], settings.options, {})
    if settings.options.positive is not None:
        class_index(resolve("recall"), evidence.labels, settings.options)
    for claim in settings.claims:
        if not subject.is_bare_family(claim.reference):
            score_of(claim.reference, evidence, settings.options)
    estimator = Estimator(settings.options, withheld=NO_INTERVALS)
    for name, cells in examples.by.items():
        slice_members(name, encode_values(cells))
    _, at_prevalence = deploy(evidence, deployment, estimator)
    slices = [Slice(name, "", evidence) for name in examples.by]
    for gate in settings.gates:
        judge_gate(gate, [evidence], estimator, slices, None, at_prevalence)


def audit_runs(
    examples: Examples,
    runs: Sequence[Run],
    training: TrainingSettings,
    settings: AuditSettings,
    deployment: DeploymentSettings = NOT_DEPLOYED,
    command: str | None = None,
) -> TrainingAudit:
    """Audit each run and combine the results. `Audit.runs` says which are means or pooled."""
    coverage = Coverage(examples.rows, examples.source.left_out.get(MISSING_TARGET, 0))
    evidence = [
        dataclasses.replace(_evidence(*_predictions(examples, [run])), drawn_from=coverage)
        for run in runs
    ]
    plain = AuditSettings(options=settings.options, confidence=settings.confidence)
    audits = [
        run_audit(Reading(part, examples.source), replace(plain, seed=run.seed))
        for part, run in zip(evidence, runs, strict=True)
    ]
    rows = np.concatenate([run.test_rows for run in runs])
    outputs, groups = _predictions(examples, runs)
    pooled = _evidence(outputs, groups)
    reading = Reading(
        Evidence(pooled.tally),
        examples.source,
        tuple(_slices(examples, rows, outputs, groups)),
        dependence=examples.dependence,
        confident_errors=confident_errors(
            outputs, lambda i: {"place": f"data row {examples.positions[rows[i]] + 1:,}"}, rows
        ),
    )
    test_rows, curve = round(len(rows) / len(runs)), _learning_curve(runs)
    audit = run_audit(
        reading,
        replace(settings, seed=runs[0].seed),
        deployment=deployment,
        recorded=[training],
        command=command,
        runs=Runs(evidence, audits, pooled, partial(_findings, examples, runs, audits, curve)),
    )
    summary = examples.groups and GroupSummary(
        column=examples.groups.name, count=int(examples.groups.codes.max()) + 1, effective_rows=None
    )
    recorded = audit.settings | {"seed": training.seed} | _rules_for_rows(examples, runs[0])
    return TrainingAudit(
        **asdict(replace(audit, settings=recorded, groups=summary)),
        train_rows=examples.rows - test_rows,
        test_rows=test_rows,
        summary=summarise_each([_scores(*pair) for pair in zip(runs, audits, strict=True)]),
        learning_curve=curve,
    )


def _findings(
    examples: Examples,
    runs: Sequence[Run],
    audits: Sequence[Audit],
    curve: Sequence[Epoch],
    facts: AuditFacts,
) -> list[Finding]:
    """`facts` holds the mean of each measure over the runs, and the sum of their counts."""
    on_training = fmean(run.accuracy_train for run in runs)
    unlabelled = examples.source.left_out.get(MISSING_TARGET, 0)
    # The network's classes are the table's own, so they cannot be numbered differently. Groups on
    # both sides of the split explain a perfect score, and --drop would not mend that.
    ruled_out = {"labels-renumbered", *(["suspiciously-perfect"] if examples.dependence else [])}
    of_runs = rules.in_most_runs([audit.findings for audit in audits], facts)
    return [
        *(x for x in of_runs if x.code not in ruled_out),
        *rules.on_means(facts),
        *left_out(examples.rows, {MISSING_TARGET: unlabelled}),
        *rules.overfitting(on_training, facts.accuracy or 0, _effective_rows(audits), curve),
        *rules.train_test_overlap(examples, runs),
        *rules.groups_are_split(examples),
        *rules.one_column_gives_the_class(examples),
        *rules.conflicting_rows(examples),
    ]


def _rules_for_rows(examples: Examples, run: Run) -> dict[str, object]:
    """--by and --threshold, for the record."""
    by: dict[str, object] = {"by": tuple(examples.by)} if examples.by else {}
    return by | ({"threshold": run.cut.threshold} if run.cut else {})


def _predictions(examples: Examples, runs: Sequence[Run]) -> tuple[Probabilities, Grouping | None]:
    """The runs' test predictions, end to end, and their groups.

    A row that several runs test is one group, so that it counts once in every test and interval.
    """
    rows = np.concatenate([run.test_rows for run in runs])
    true, pred = examples.labels[rows], np.concatenate([run.predicted for run in runs])
    outputs = _outputs(examples, true, pred, np.concatenate([run.outputs for run in runs]))
    if given := examples.groups:
        return outputs, Grouping.of_rows(given.name, given.codes[rows], true, pred)
    rows_recur = count_distinct(rows) < len(rows)
    return outputs, Grouping.of_rows("row", rows, true, pred) if rows_recur else None


def _outputs(examples: Examples, true: Array, pred: Array, outputs: Array) -> Probabilities:
    """Sigmoid outputs are not treated as probabilities, even if they happen to sum to 1."""
    return Probabilities(examples.classes, true, pred, outputs.astype(float), whole_scale="outputs")


def pooled_confusion(examples: Examples, runs: Sequence[Run]) -> Confusion | None:
    return _evidence(*_predictions(examples, runs)).confusion


def _evidence(outputs: Probabilities, groups: Grouping | None = None) -> Evidence:
    """All of the table's classes are declared, so averages include one that a split lacks."""
    return Evidence.of_scores(outputs, Declared(outputs.labels), groups)


def _slices(
    examples: Examples, rows: Array, outputs: Probabilities, groups: Grouping | None
) -> Iterator[Slice]:
    """The predictions for each value of each --by column. Prediction i is of example `rows[i]`."""
    for name, cells in examples.by.items():
        codes, values = encode_values(list(map(label_text, cells)))
        for value, members in slice_members(name, Coded(codes[rows], values)).items():
            own_groups = groups and groups.take(members)
            yield Slice(name, value, Evidence.of_scores(outputs.take(members), groups=own_groups))


def _effective_rows(audits: Sequence[Audit]) -> int:
    """How many independent test rows a run has, on average."""
    rows = (x.groups.effective_rows or x.groups.count if x.groups else x.rows for x in audits)
    return round(fmean(rows))


def _scores(run: Run, audit: Audit) -> dict[str, Score]:
    figures = {name: Score(value=value) for name, value in run.figures.items()}
    return figures | audit.measures | {"balanced_accuracy": audit.balanced_accuracy}


def _learning_curve(runs: Sequence[Run]) -> tuple[Epoch, ...]:
    return tuple(
        Epoch(
            epoch=points[0].epoch,
            mse_train=summarise([Score(value=point.mse_train) for point in points]),
            mse_test=summarise([Score(value=point.mse_test) for point in points]),
        )
        for points in zip(*(run.curve for run in runs), strict=True)
    )
