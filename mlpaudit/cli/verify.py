"""`mlpaudit verify`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from mlpaudit.cli import options
from mlpaudit.cli.outputs import Html, Json, Junit, Markdown, Outputs
from mlpaudit.counts.class_counts import Classes as ClassesRule
from mlpaudit.errors import InputError
from mlpaudit.measures.names import resolve
from mlpaudit.measures.options import Undefined as UndefinedRule
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.render.terminal import Terminal
from mlpaudit.tasks.task import fields_of
from mlpaudit.words import counted

Target = Annotated[
    str | None,
    Argument(
        metavar="[MODULE:FUNCTION]",
        help="package.module:function or path/to/file.py:function. "
        "With none, and no --command, mlpaudit checks itself.",
    ),
]
Measures = Annotated[
    list[str] | None,
    Option(
        "--measure", metavar="ID", help="What it should compute. Without this, it is found out."
    ),
]
Command = Annotated[
    str | None,
    Option("--command", metavar="PROGRAM", help="Verify a program that answers in JSON lines."),
]
Takes = Annotated[
    Literal["arrays", "lists", "matrix"] | None,
    Option(help="NumPy arrays (the default), lists, or a confusion matrix with the truth in rows."),
]
Accepts = Annotated[
    Literal["any", "integers", "indices"] | None,
    Option(help="The labels it is meant for: any (the default), integers, or only 0, 1, 2, …"),
]
Labels = Annotated[str | None, Option(metavar="A,B", help="The only classes it knows, in order.")]
Kwargs = Annotated[
    list[str] | None,
    Option(
        metavar="NAME=VALUE",
        help="A keyword argument. {labels}, {classes} and {weights} are filled in. Repeatable.",
    ),
]
Multilabel = Annotated[bool, Option("--multilabel", help="It takes two tables of 0 and 1.")]
Undefined = Annotated[
    UndefinedRule | None,
    Option(help="Accept only this convention for 0/0."),
]
Classes = Annotated[
    ClassesRule | None,
    Option(help="Accept only an average over these classes."),
]
Thorough = Annotated[
    bool, Option("--thorough", help="More cases, 20 million rows, and 50,000 classes.")
]
Timeout = Annotated[
    float | None, Option(metavar="SECONDS", help="The limit for one call. Default: 10.")
]
Export = Annotated[
    Path | None, Option(metavar="DIR", help="Only write the worked examples there, as JSON.")
]


def command(
    context: typer.Context,
    target: Target = None,
    measure: Measures = None,
    program: Command = None,
    takes: Takes = None,
    accepts: Accepts = None,
    labels: Labels = None,
    multilabel: Multilabel = False,
    kwargs: Kwargs = None,
    undefined: Undefined = None,
    classes: Classes = None,
    positive: options.Positive = None,
    beta: options.Beta = None,
    top_k: options.TopK = None,
    bins: options.Bins = None,
    thorough: Thorough = False,
    seed: options.Seed = None,
    timeout: Timeout = None,
    export: Export = None,
    html: Html = None,
    json: Json = None,
    markdown: Markdown = None,
    junit: Junit = None,
) -> None:
    """Hold metric code to the spec's examples and laws."""
    from mlpaudit.conformance.installed import verify_installed
    from mlpaudit.conformance.settings import VerifySettings, keywords_of, settings_of
    from mlpaudit.conformance.targets.adapters import Program, Worker
    from mlpaudit.conformance.verify import verify
    from mlpaudit.render.verify import VIEW

    references = [resolve(name) for name in measure or ()]
    measures = [reference.measure for reference in references]
    outputs = Outputs(html, json, markdown, junit)
    if sum(job is not None for job in (target, program, export)) > 1:
        raise InputError("a function, --command and --export are three jobs. Give one of them.")
    if export is not None:
        if outputs != Outputs():
            raise InputError("--export writes only the examples. Leave out the other outputs.")
        _export(export, measures or list(registry().values()))
        return
    given = fields_of(VerifySettings, options.given(context))
    settings = settings_of(given | {"kwargs": keywords_of(kwargs or [])})
    outputs.check()
    if target is not None:
        code: Program | Worker = Worker(target, settings.timeout)
    elif program is not None:
        code = Program(program)
    elif settings != VerifySettings(thorough=thorough, seed=settings.seed):
        raise InputError("these options describe a function. Name one, as module:function.")
    else:
        outputs.deliver(verify_installed(measures, settings), VIEW)
    with code:
        outputs.check(inputs=code.files)
        document = verify(code, references, settings)
    outputs.deliver(document, VIEW)


def _export(folder: Path, measures: list[Measure]) -> None:
    from mlpaudit.conformance.oracle.examples import vectors
    from mlpaudit.files import write_together
    from mlpaudit.render.views import json_text

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make {folder}: {error.strerror}. Name a folder.") from error
    files = {folder / f"{measure.id}.json": json_text(vectors(measure)) for measure in measures}
    write_together(files)
    Terminal().print(f"Wrote {counted(len(files), 'file')} to {folder}", soft_wrap=True)
