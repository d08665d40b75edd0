"""`mlpaudit audit`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from mlpaudit.cli import options as flags
from mlpaudit.cli import outputs as out
from mlpaudit.cli import training
from mlpaudit.cli.config import NoConfig
from mlpaudit.errors import InputError
from mlpaudit.measures.options import validated
from mlpaudit.mlp.settings import TrainingSettings
from mlpaudit.pipeline.audit import run_audit
from mlpaudit.pipeline.settings import AuditSettings
from mlpaudit.readers.options import ReadOptions
from mlpaudit.render.audit import VIEW
from mlpaudit.render.terminal import progress
from mlpaudit.words import joined

_SOURCES = {
    "files": "a predictions file",
    "matrix": "--matrix",
    "dataset": "--dataset",
    "train": "--train",
}
_TRAINING = {*TrainingSettings.__struct_fields__, "jobs", "save_predictions"} - {"seed"}
_ROWS = {*ReadOptions.__struct_fields__, "save_counts"} - {"positive", "rows_are"}
_ON_ANY_TABLE = {"encoding", "sheet"}
_OWN_OPTIONS = {
    "files": _ROWS,
    "matrix": _ON_ANY_TABLE | {"rows_are", "labels", "ignore", "ignore_case", "save_counts"},
    "dataset": _TRAINING | {"drop"},
    "train": _TRAINING | _ON_ANY_TABLE | {"target", "drop", "missing"},
}
_HEADINGS = {
    "files": "Input",
    "claim": "Claims and gates",
    "true": "Reading",
    "undefined": "Measuring",
    "dataset": "Training",
    "save_counts": "Output",
    "no_config": "Other",
}
"""The parameter with which each section of --help starts."""

Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="FILE", help="Predictions or saved counts; - is standard input."),
]
Matrix = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="A confusion matrix, labelled in its first row and column."),
]
Claim = Annotated[
    list[str] | None,
    typer.Option(metavar="MEASURE=FIGURE", help="A figure to check: accuracy=94%. Repeatable."),
]
SaveCounts = Annotated[
    Path | None, typer.Option(metavar="PATH", help="Save the counts, to merge or audit later.")
]


class Help(TyperCommand):
    """Lists the many options under headings."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if parameter.name in _HEADINGS:
                rows = sections[_HEADINGS[parameter.name]] = []
            if record := parameter.get_help_record(ctx):
                rows.append((record[0].removesuffix(" <list[str]>"), record[1]))
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


def command(
    context: typer.Context,
    files: Files = None,
    matrix: Matrix = None,
    claim: Claim = None,
    require: flags.Require = None,
    fail_on: flags.FailOn = None,
    true: flags.TrueColumn = None,
    pred: flags.PredColumn = None,
    truth_file: flags.TruthFile = None,
    id: flags.IdColumn = None,
    weight: flags.Weight = None,
    by: flags.By = None,
    scores: flags.Scores = None,
    logits: flags.Logits = False,
    threshold: flags.Threshold = None,
    labels: flags.Labels = None,
    positive: flags.Positive = None,
    ignore: flags.Ignore = None,
    ignore_case: flags.IgnoreCase = False,
    missing: flags.Missing = None,
    encoding: flags.Encoding = None,
    sheet: flags.Sheet = None,
    rows_are: flags.RowsAre = None,
    multilabel: flags.Multilabel = None,
    undefined: flags.Undefined = None,
    classes: flags.Classes = None,
    beta: flags.Beta = None,
    top_k: flags.TopK = None,
    bins: flags.Bins = None,
    confidence: flags.Confidence = None,
    seed: flags.Seed = None,
    dataset: training.Dataset = None,
    train: training.Train = None,
    target: training.Target = None,
    drop: training.Drop = None,
    hidden: training.Hidden = None,
    epochs: training.Epochs = None,
    runs: training.Runs = None,
    learning_rate: training.LearningRate = None,
    momentum: training.Momentum = None,
    steepness: training.Steepness = None,
    test_size: training.TestSize = None,
    split: training.SplitRule = None,
    jobs: training.Jobs = None,
    save_predictions: training.SavePredictions = None,
    save_counts: SaveCounts = None,
    html: out.Html = None,
    no_html: out.NoHtml = False,
    json: out.Json = None,
    markdown: out.Markdown = None,
    junit: out.Junit = None,
    no_config: NoConfig = False,
) -> None:
    """Audit predictions, a confusion matrix, or the paper's network trained on a data set.

    \b
    mlpaudit audit predictions.csv --claim accuracy=94%
    mlpaudit audit --matrix confusion.csv --require 'recall_macro>=0.8'
    mlpaudit audit --dataset glass

    Exit codes: 0 passed, 1 a claim or gate failed, 2 bad input, 3 undecided.
    """
    source = _chosen_source(context)
    settings = validated(
        AuditSettings,
        flags.fields_of(AuditSettings, context.params)
        | {"options": flags.options_of(context.params)},
    )
    outputs = out.outputs_of(context)
    if source in ("dataset", "train"):
        training.audit_training(context, settings, outputs)
    else:
        _audit_rows(context, settings, outputs, files or [], matrix, save_counts)


def _audit_rows(
    context: typer.Context,
    settings: AuditSettings,
    outputs: out.Outputs,
    files: list[str],
    matrix: str | None,
    save_counts: Path | None,
) -> None:
    from mlpaudit.readers.matrix.read import read_matrix
    from mlpaudit.readers.read import input_files, read_predictions
    from mlpaudit.readers.saved_counts import counts_json

    read_options = flags.read_options_of(context.params)
    inputs = input_files(files, read_options) if matrix is None else [Path(matrix)]
    outputs.check(inputs, [save_counts] if save_counts else [])
    with progress("Reading") as report:
        reading = (
            read_predictions(files, read_options, report)
            if matrix is None
            else read_matrix(matrix, read_options)
        )
    audit = run_audit(reading, settings, recorded=[read_options], command=out.command_line(context))
    outputs.deliver(audit, VIEW, {save_counts: counts_json(reading)} if save_counts else {})


def _chosen_source(context: typer.Context) -> str:
    """The one source of rows. Options that it would ignore are refused, not ignored."""
    given = [name for name in _SOURCES if context.params[name] not in (None, (), [])]
    if not given and context.params["truth_file"]:
        raise InputError(
            "--truth-file needs predictions. Give their file, or that of the scores, as FILE."
        )
    if len(given) != 1:
        found = f"{joined([_SOURCES[name] for name in given])} were given" if given else "no input"
        raise InputError(
            f"{found}. Give one of {joined(list(_SOURCES.values()), 'or')}, "
            "as in `mlpaudit audit --dataset glass`."
        )
    (source,) = given
    others = set().union(*_OWN_OPTIONS.values()) - _OWN_OPTIONS[source]
    if stray := _flags(name for name in sorted(others) if out.was_typed(context, name)):
        raise InputError(f"{stray} cannot be used with {_SOURCES[source]}. Leave that out.")
    return source


def _flags(names: Iterable[str]) -> str:
    return joined([f"--{name.replace('_', '-')}" for name in names])
