"""`mlpaudit datasets`."""

from mlpaudit.render.terminal import Terminal


def command() -> None:
    """List the built-in data sets, with their credit."""
    from mlpaudit.render.datasets import print_datasets

    print_datasets(Terminal())
