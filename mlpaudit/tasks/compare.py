"""The task `compare`: pair the models' rows, and compare them."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from mlpaudit.measures.registry import registry
from mlpaudit.tasks.settings import read_options_of, remeasured, settings_of
from mlpaudit.tasks.task import Caller, Given, Measured

if TYPE_CHECKING:
    from mlpaudit.comparison.document import Comparison


def compare(
    sources: Sequence[object], names: Sequence[str], given: Given, caller: Caller
) -> "Measured[Comparison]":
    """Each source is one model's predictions: a path, a frame or `Columns`."""
    from mlpaudit.comparison.compare import check_names
    from mlpaudit.comparison.compare import compare as compare_paired
    from mlpaudit.readers.paired import read_paired
    from mlpaudit.readers.read import input_files

    settings, read_options = settings_of(given), read_options_of(given)
    check_names(names)
    caller.will_read(input_files([x for x in sources if isinstance(x, str)], read_options))
    with caller.progress("Reading") as report:
        paired = read_paired(sources, read_options, report, names=names)
    # A document leaves out a class's measure that shares its name with an overall one.
    unlisted = [m for m in registry().values() if m.reads_matrix and m.name != m.id]
    return Measured(
        compare_paired(paired, names, settings, recorded=[read_options], command=caller.command),
        settings.options,
        partial(remeasured, partial(compare_paired, paired, names, also=unlisted), settings),
    )
