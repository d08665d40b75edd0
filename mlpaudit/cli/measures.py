"""`mlpaudit measures`."""

from typing import Annotated

import typer

from mlpaudit.cli.spec import Spec
from mlpaudit.measures.names import resolve
from mlpaudit.render.spec import print_index, print_measure
from mlpaudit.render.terminal import Terminal
from mlpaudit.tasks.specs import takes_spec


@takes_spec
def command(
    name: Annotated[str | None, typer.Argument(help="A measure's id or alias.")] = None,
    spec: Spec = None,
) -> None:
    """List the measures, or show one with its formula and worked examples."""
    if name is None:
        print_index(Terminal())
    else:
        print_measure(resolve(name).measure, Terminal())
