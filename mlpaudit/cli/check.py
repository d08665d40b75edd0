"""`mlpaudit check`."""

import csv
from pathlib import Path
from typing import Annotated, Any

import typer

from mlpaudit.cli.options import Encoding, Positive
from mlpaudit.cli.outputs import Html, Json, Junit, Markdown, Outputs, command_line
from mlpaudit.errors import InputError
from mlpaudit.feasibility.check import DEFAULT_TIME_LIMIT, check
from mlpaudit.readers.claims.claims_file import read_claims, typed_claim
from mlpaudit.render.check import VIEW
from mlpaudit.render.terminal import progress


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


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
        _option("MEASURE=FIGURE", "A printed score, in place of FILE. Repeatable."),
    ] = None,
    support: Annotated[str | None, _option("N,N,…", "The true rows of each class.")] = None,
    classes: Annotated[int | None, _option("N", "Without --support: at most N classes.")] = None,
    rows: Annotated[int | None, _option("N", "Without --support: the test rows.")] = None,
    runs: Annotated[int | None, _option("N", "The scores are means over N runs or folds.")] = None,
    labels: Annotated[str | None, _option("A,B", "The classes' names. Default: 0, 1, …")] = None,
    positive: Positive = None,
    time_limit: Annotated[float, _option("SECONDS", "For each claim.")] = DEFAULT_TIME_LIMIT,
    encoding: Encoding = None,
    html: Html = None,
    json: Json = None,
    markdown: Markdown = None,
    junit: Junit = None,
) -> None:
    """Can these printed scores be true? Searches for a confusion matrix that gives them."""
    outputs = Outputs(html, json, markdown, junit)
    outputs.check([Path(file)] if file else [])
    shape = {"support": _split(support), "classes": classes, "rows": rows, "runs": runs}
    shape |= {"labels": _split(labels)}
    if file and (claim or positive or any(value is not None for value in shape.values())):
        raise InputError("a file describes its own claims. Give either FILE or --claim's options.")
    if not file and not claim:
        raise InputError("give a claims file, or figures: --support 50,30,20 --claim accuracy=0.87")
    claims, source = (
        read_claims(file, encoding)
        if file
        else typed_claim(claim or [], positive=positive, **shape)
    )
    with progress("Checking") as advance:
        document = check(
            claims, source, time_limit=time_limit, command=command_line(context), progress=advance
        )
    outputs.deliver(document, VIEW)


def _split(text: str | None) -> list[str] | None:
    if text is None:
        return None
    return [
        cell.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for cell in row
    ]
