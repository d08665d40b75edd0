"""`audit`: choose the one source of rows, read it, and audit it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mlpaudit.commands.audit.auditing import run_audit
from mlpaudit.commands.audit.report import VIEW
from mlpaudit.commands.audit.settings import deployment_of, read_options_of, remeasured, settings_of
from mlpaudit.commands.caller import Caller, Measured
from mlpaudit.commands.sources import (
    SOURCE_NAMES,
    refuse_for_other_formats,
    refuse_unusable,
    refuse_without_scores,
)
from mlpaudit.counts.evidence import Reading
from mlpaudit.errors import InputError
from mlpaudit.options.option import SourceKind
from mlpaudit.options.values import Given
from mlpaudit.read.options import ReadOptions
from mlpaudit.words import joined

_SOURCES: tuple[SourceKind, ...] = ("rows", "matrix", "dataset", "train")
"""All but the first are the options of the same name."""


def run(
    given: Given,
    caller: Caller,
    in_memory: Callable[[ReadOptions], Reading] | None = None,
    kind_in_memory: SourceKind = "rows",
) -> Measured[Any]:
    """`in_memory` reads what Python holds, and takes the place of the option `files`."""
    source = _chosen_source(given, caller, has_rows=bool(in_memory or given.get("files")))
    deployment, settings = deployment_of(given), settings_of(given)
    kinds = (
        _kinds_of(given["files"])
        if given.get("files")
        else [kind_in_memory if in_memory else source]
    )
    refuse_unusable(kinds, given, caller)
    if source in ("dataset", "train"):
        from mlpaudit.commands.train.run import train_and_audit

        return train_and_audit(given, settings, deployment, caller)
    read_options = read_options_of(given)
    if in_memory:
        files = filter(None, [read_options.truth_file, read_options.trained_on])
        caller.will_read(list(map(Path, files)))
    reading = in_memory(read_options) if in_memory else _read(given, read_options, caller)
    refuse_for_other_formats(given, caller)
    refuse_without_scores([reading], caller)
    with caller.progress("Measuring"):
        audit = run_audit(
            reading,
            settings,
            deployment=deployment,
            recorded=[read_options],
            command=caller.command_line,
        )
    return Measured(
        audit,
        VIEW,
        {"save_counts": partial(_counts_json, reading)},
        options=settings.options,
        remeasure=partial(remeasured, partial(run_audit, reading), settings),
        confusion=partial(getattr, reading.evidence, "confusion"),  # a lambda cannot be pickled
    )


def _kinds_of(files: Sequence[str]) -> list[SourceKind]:
    from mlpaudit.read.files.inputs import expand
    from mlpaudit.read.samples import holds_counts

    return ["counts" if holds_counts(name) else "rows" for name in expand(files)]


def _read(given: Given, read_options: ReadOptions, caller: Caller) -> Reading:
    from mlpaudit.read.matrix.read import read_matrix
    from mlpaudit.read.read import input_files, read_predictions

    if (matrix := given.get("matrix")) is not None:
        caller.will_read([Path(matrix)] if isinstance(matrix, str) else [])
        return read_matrix(matrix, read_options)
    caller.will_read(input_files(given["files"], read_options))
    with caller.progress("Reading") as report:
        return read_predictions(given["files"], read_options, report)


def _counts_json(reading: Reading) -> str:
    from mlpaudit.read.saved_counts import counts_json

    return counts_json(reading)


def _chosen_source(given: Given, caller: Caller, *, has_rows: bool) -> SourceKind:
    chosen = [x for x in _SOURCES if (has_rows if x == "rows" else given.get(x) is not None)]
    if len(chosen) == 1:
        return chosen[0]
    if not chosen and given.get("truth_file"):
        place = caller.example(command="FILE", python="the first argument")
        raise InputError(
            f"--truth-file needs predictions. Give their file, or that of the scores, as {place}."
        )
    found = f"{joined([SOURCE_NAMES[x] for x in chosen])} were given" if chosen else "no input"
    choices = joined([SOURCE_NAMES[x] for x in _SOURCES], "or")
    example = caller.example(
        command="mlpaudit audit predictions.csv", python="mlpaudit.audit(y_true, y_pred)"
    )
    raise InputError(f"{found}. Give one of {choices}, as in `{example}`.")
