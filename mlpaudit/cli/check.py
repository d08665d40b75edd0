"""`mlpaudit check`."""

from typing import Annotated

import typer

from mlpaudit.cli.options import Encoding, Positive, given, option
from mlpaudit.cli.outputs import CommandCaller, Html, Json, Junit, Markdown, Outputs
from mlpaudit.feasibility.check import DEFAULT_TIME_LIMIT
from mlpaudit.render.check import VIEW
from mlpaudit.tasks.check import check


def command(
    context: typer.Context,
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]",
            help="A claims file, or a scikit-learn, caret or Weka report; - is standard input.",
        ),
    ] = None,
    claim: Annotated[
        list[str] | None,
        option("MEASURE=FIGURE", "A printed score, in place of FILE. Repeatable."),
    ] = None,
    support: Annotated[str | None, option("N,N,…", "The true rows of each class.")] = None,
    classes: Annotated[int | None, option("N", "Without --support: at most N classes.")] = None,
    rows: Annotated[int | None, option("N", "Without --support: the test rows.")] = None,
    runs: Annotated[int | None, option("N", "The scores are means over N runs or folds.")] = None,
    labels: Annotated[str | None, option("A,B", "The classes' names. Default: 0, 1, …")] = None,
    positive: Positive = None,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="For each claim.")
    ] = DEFAULT_TIME_LIMIT,
    encoding: Encoding = None,
    html: Html = None,
    json: Json = None,
    markdown: Markdown = None,
    junit: Junit = None,
) -> None:
    """Can these printed scores be true? Searches for a confusion matrix that gives them."""
    outputs = Outputs(html, json, markdown, junit)
    outputs.deliver(check(given(context), CommandCaller(context, outputs)), VIEW)
