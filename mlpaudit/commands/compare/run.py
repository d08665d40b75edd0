"""`compare`: pair the models' rows, and compare them."""

from collections.abc import Sequence
from functools import partial

from mlpaudit.commands.audit.settings import (
    deployment_of,
    read_options_of,
    remeasured,
    settings_of,
)
from mlpaudit.commands.caller import Caller, Measured
from mlpaudit.commands.compare.compare import check_names
from mlpaudit.commands.compare.compare import compare as compare_models
from mlpaudit.commands.compare.report import VIEW
from mlpaudit.commands.compare.result import Comparison
from mlpaudit.commands.sources import (
    refuse_for_other_formats,
    refuse_unusable,
    refuse_without_scores,
)
from mlpaudit.counts.evidence import Reading
from mlpaudit.errors import InputError
from mlpaudit.measures.registry import registry
from mlpaudit.options.option import SourceKind
from mlpaudit.options.values import Given
from mlpaudit.read.files.inputs import expand
from mlpaudit.read.paired import Paired, read_paired
from mlpaudit.read.read import input_files
from mlpaudit.read.samples import holds_counts, read_samples


def run(given: Given, caller: Caller) -> Measured[Comparison]:
    paths = expand(given.get("files", []))
    return compare(paths, paths, given, caller)


def compare(
    sources: Sequence[object], names: Sequence[str], given: Given, caller: Caller
) -> Measured[Comparison]:
    """Each source is one model's predictions: a path, a frame or `Columns`.

    With the option `models`, they hold all the models.
    If any holds only counts, or with the option `matrix`, they are independent samples.
    """
    deployment = deployment_of(given)
    settings, read_options = settings_of(given), read_options_of(given)
    if not (read_options.models and sources):
        check_names(names, read_options.run)
    kinds: list[SourceKind] = ["counts" if holds_counts(x) else "rows" for x in sources]
    if (read_options.models or read_options.run) and (given.get("matrix") or "counts" in kinds):
        raise InputError(
            "--models and --run cannot be used with counts or --matrix. Give the rows."
        )
    if not given.get("matrix"):
        refuse_unusable(kinds, given, caller)
    caller.will_read(input_files([x for x in sources if isinstance(x, str)], read_options))
    paired: Paired | list[Reading]
    with caller.progress("Reading") as report:
        if given.get("matrix") or "counts" in kinds:
            paired = read_samples(sources, names, read_options, matrices=bool(given.get("matrix")))
        else:
            paired = read_paired(sources, read_options, report, names=names)
    readings = paired if isinstance(paired, list) else paired.readings
    if read_options.models:
        names = [reading.source.name for reading in readings]
    if given.get("matrix"):  # only reading tells which of the files are matrices
        kinds = ["matrix" if x.is_matrix else kind for x, kind in zip(readings, kinds, strict=True)]
        refuse_unusable(kinds, given, caller)
    refuse_for_other_formats(given, caller)
    refuse_without_scores(readings, caller)
    # The result omits a class's measure that shares its name with an overall one, as accuracy does.
    # Python can still look these up, through `remeasure`.
    unlisted = [m for m in registry().values() if m.reads_matrix and m.name != m.id]
    with caller.progress("Comparing"):
        comparison = compare_models(
            paired,
            names,
            settings,
            deployment=deployment,
            recorded=[read_options],
            command=caller.command_line,
        )
    return Measured(
        comparison,
        VIEW,
        options=settings.options,
        remeasure=partial(
            remeasured, partial(compare_models, paired, names, also=unlisted), settings
        ),
    )
