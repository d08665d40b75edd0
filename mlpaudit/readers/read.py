"""Where reading starts: files, a data frame or columns in, and a `Reading` out.

All three take the same steps. A from_* module makes `Rows`, `gather` joins them with any truth
file and drops repeated ids, and `count_rows` checks, counts and slices them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from msgspec import structs

from mlpaudit.counts.evidence import Reading
from mlpaudit.errors import InputError
from mlpaudit.readers import saved_counts
from mlpaudit.readers.choose_columns import names_columns
from mlpaudit.readers.count import count_rows
from mlpaudit.readers.files.context import ReadContext, read_context
from mlpaudit.readers.files.inputs import STANDARD_INPUT, expand, refuse_repeats
from mlpaudit.readers.from_files import joint_name
from mlpaudit.readers.from_frames import has_label_lists
from mlpaudit.readers.from_memory import Columns
from mlpaudit.readers.gather import Files, check_options, gather
from mlpaudit.readers.merge_counts import as_asked, merged
from mlpaudit.readers.options import ReadOptions
from mlpaudit.words import joined


def read_predictions(
    paths: Sequence[str], options: ReadOptions, progress: Callable[[float], None] | None = None
) -> Reading:
    """The evidence in some files or globs; `-` is standard input. `progress` runs from 0 to 1."""
    check_options(options)
    names = expand(paths)
    if not names:
        raise InputError("there is no file to read. Name one, or - for standard input.")
    refuse_repeats([*names, *filter(None, [options.truth_file])])
    with read_context(options.encoding, progress) as context:
        files = {name: context.open(name) for name in names}
        counted = {name: file for name, file in files.items() if saved_counts.is_saved(file.path)}
        readings = [as_asked(saved_counts.load(x.path, x.name), options) for x in counted.values()]
        if of_rows := [name for name in names if name not in counted]:
            context.files = len(of_rows) + bool(options.truth_file)
            readings.insert(0, _read_rows(Files(tuple(of_rows)), options, context))
        digests = {file.name: context.sha256([name]) for name, file in files.items()}
        whole = merged(readings, joint_name(list(digests)), context.sha256(names))
    notes = (*whole.source.notes, *islice(_counted_twice(digests, whole.source.notes), 3))
    return replace(whole, source=structs.replace(whole.source, notes=notes))


def read_frame(frame: object, options: ReadOptions) -> Reading:
    """The evidence in a data frame. One whose truth is a column of lists is multilabel."""
    if options.multilabel is None and has_label_lists(frame, options):
        options = structs.replace(options, multilabel="|")
    return _read_from_memory(frame, options)


def read_columns(
    y_true: object,
    y_pred: object,
    options: ReadOptions,
    *,
    scores: object = None,
    weights: object = None,
    by: object = None,
    id: object = None,
    group: object = None,
    fold: object = None,
) -> Reading:
    """The evidence in columns of values. See `Columns` for what each may be."""
    return _read_from_memory(Columns(y_true, y_pred, scores, weights, by, id, group, fold), options)


def input_files(paths: Sequence[str], options: ReadOptions) -> list[Path]:
    """Every file that reading these would open."""
    array = None if names_columns(options.scores) else options.scores
    names = [*expand(paths), options.truth_file, options.trained_on, array]
    return [Path(name) for name in names if name and name != STANDARD_INPUT]


def _read_from_memory(source: object, options: ReadOptions) -> Reading:
    check_options(options)
    for_files = ["rows_are"] if options.truth_file else ["encoding", "sheet", "rows_are"]
    if stray := [name for name in for_files if getattr(options, name) is not None]:
        raise InputError(f"{joined(stray)} can only be used with files. Leave that out.")
    with read_context(options.encoding) as context:
        return _read_rows(source, options, context)


def _read_rows(source: object, options: ReadOptions, context: ReadContext) -> Reading:
    reading, _ = count_rows(gather(source, options, context), options)
    return reading


def _counted_twice(digests: dict[str, str], notes: Sequence[str]) -> Iterator[str]:
    """Notes on rows that count twice: a copied file, or a file beside its own saved counts."""
    first: dict[str, str] = {}
    origins = " ".join(notes)
    for name, digest in digests.items():
        if first.setdefault(digest, name) != name:
            yield f"{name} is a copy of {first[digest]}, so their rows count twice."
        elif f"SHA-256 {digest[:16]}" in origins:
            yield f"The saved counts hold the rows of {name} already, so those count twice."
