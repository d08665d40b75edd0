"""The option --spec. A command that has it is decorated with `tasks.specs.takes_spec`."""

from typing import Annotated

from mlpaudit.cli.options import option

Spec = Annotated[
    list[str] | None, option("FILE", "Add the measures that this TOML file states. Repeatable.")
]
