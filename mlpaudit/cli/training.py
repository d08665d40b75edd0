"""The options of `mlpaudit audit` that train a network, and the audit that they ask for."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mlpaudit.cli.options import fields_of
from mlpaudit.cli.outputs import Outputs, command_line
from mlpaudit.errors import InputError
from mlpaudit.mlp.settings import Split, TrainingSettings
from mlpaudit.render.terminal import Terminal, progress

if TYPE_CHECKING:
    from mlpaudit.mlp.examples import Examples
    from mlpaudit.pipeline.settings import AuditSettings


def _setting(name: str, metavar: str, text: str) -> Any:
    """An option that is None unless given, whose help shows the default all the same."""
    default = getattr(TrainingSettings(), name)
    return typer.Option(metavar=metavar, help=f"{text}  [default: {default}]")


Dataset = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Train on a built-in set; see `mlpaudit datasets`."),
]
Train = Annotated[Path | None, typer.Option(metavar="FILE", help="Train on your own table.")]
Target = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The column of --train that holds the class.")
]
Drop = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="Do not train on it; repeatable.")
]
Hidden = Annotated[int | None, _setting("hidden", "N", "Hidden units; 0 is logistic regression.")]
Epochs = Annotated[int | None, _setting("epochs", "N", "Passes over the training rows.")]
Runs = Annotated[int | None, _setting("runs", "N", "Runs, each with its own split and weights.")]
LearningRate = Annotated[float | None, _setting("learning_rate", "X", "η in Eq. 12.")]
Momentum = Annotated[float | None, _setting("momentum", "X", "μ in Eq. 13.")]
Steepness = Annotated[float | None, _setting("steepness", "X", "The sigmoid's c in Eq. 7.")]
TestSize = Annotated[float | None, _setting("test_size", "X", "The share of rows held out.")]
SplitRule = Annotated[
    Split | None, _setting("split", "stratified|shuffled", "How test rows are drawn.")
]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Runs at a time.  [default: one for each core]")
]
SavePredictions = Annotated[
    Path | None, typer.Option(metavar="PATH", help="Write the test predictions as CSV.")
]


def audit_training(context: typer.Context, settings: "AuditSettings", outputs: Outputs) -> None:
    """`mlpaudit audit` with --dataset or --train."""
    given = context.params
    training = TrainingSettings(**fields_of(TrainingSettings, given))
    saved = [Path(given["save_predictions"])] if given["save_predictions"] else []
    outputs.check(_inputs(given), saved)
    examples = _examples(given)

    from mlpaudit.mlp.runs import train_runs
    from mlpaudit.render.training import VIEW
    from mlpaudit.training.audit import audit_runs, rehearse
    from mlpaudit.training.predictions import ROWS_RECUR, predictions_csv

    rehearse(examples, settings)
    if saved and training.runs > 1:
        Terminal(stderr=True).print(ROWS_RECUR, style="dim")
    with progress(f"Training on {examples.source.name}") as advance:
        runs = train_runs(examples, training, given["jobs"], advance)
    audit = audit_runs(examples, runs, training, settings, command_line(context))
    outputs.deliver(audit, VIEW, {path: predictions_csv(examples, runs) for path in saved})


def _inputs(given: Mapping[str, Any]) -> list[Path]:
    from mlpaudit.mlp.datasets import find_dataset, local_file

    if given["dataset"] is None:
        return [Path(given["train"])]
    path = local_file(find_dataset(given["dataset"]))
    return [path] if path else []


def _examples(given: Mapping[str, Any]) -> "Examples":
    drop = tuple(given["drop"] or ())
    if given["dataset"] is not None:
        from mlpaudit.mlp.datasets import find_dataset, load_dataset

        return load_dataset(find_dataset(given["dataset"]), drop)
    if given["target"] is None:
        raise InputError("--train needs to know what to predict. Add --target COLUMN.")

    from mlpaudit.mlp.examples import examples_from
    from mlpaudit.readers.training_table import read_table

    table = read_table(str(given["train"]), [given["target"]], given["encoding"], given["sheet"])
    return examples_from(
        table.columns,
        table.source,
        given["target"],
        drop=drop,
        drop_unlabelled=given["missing"] == "drop",
        where=table.place,
    )
