"""Read files of predictions, in any of the formats, as one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from msgspec import structs

from mlpaudit.counts.evidence import Reading
from mlpaudit.errors import InputError
from mlpaudit.readers import saved_counts
from mlpaudit.readers.choose_columns import (
    evident_scores,
    evident_weight,
    likely_ids,
    names_columns,
)
from mlpaudit.readers.count import reading_of, tally_of
from mlpaudit.readers.files.clean import FileRows
from mlpaudit.readers.files.context import ReadContext, read_context
from mlpaudit.readers.files.inputs import STANDARD_INPUT, expand, refuse_repeats
from mlpaudit.readers.files.table import FileTable
from mlpaudit.readers.from_files import check_options, gather, joint_name
from mlpaudit.readers.from_frames import read_frame as read_frame
from mlpaudit.readers.from_memory import read_columns as read_columns
from mlpaudit.readers.merge_counts import as_asked, merged
from mlpaudit.readers.options import ReadOptions
from mlpaudit.words import quoted


def read_predictions(
    paths: Sequence[str], read_options: ReadOptions, progress: Callable[[float], None] | None = None
) -> Reading:
    """The evidence in some files or globs; `-` is standard input. `progress` runs from 0 to 1."""
    check_options(read_options)
    names = expand(paths)
    if not names:
        raise InputError("there is no file to read. Name one, or - for standard input.")
    refuse_repeats([*names, *filter(None, [read_options.truth_file])])
    with read_context(read_options.encoding, progress) as space:
        files = {name: space.open(name) for name in names}
        counted = {name: file for name, file in files.items() if saved_counts.is_saved(file.path)}
        readings = [
            as_asked(saved_counts.load(x.path, x.name), read_options) for x in counted.values()
        ]
        if of_rows := [name for name in names if name not in counted]:
            readings.insert(0, _read_rows(of_rows, read_options, space))
        digests = {file.name: space.sha256([name]) for name, file in files.items()}
        whole = merged(readings, joint_name(list(digests)), space.sha256(names))
    notes = (*whole.source.notes, *islice(_counted_twice(digests, whole.source.notes), 3))
    return replace(whole, source=structs.replace(whole.source, notes=notes))


def input_files(paths: Sequence[str], read_options: ReadOptions) -> list[Path]:
    """Every file that reading these would open."""
    array = None if names_columns(read_options.scores) else read_options.scores
    names = [*expand(paths), read_options.truth_file, array]
    return [Path(name) for name in names if name and name != STANDARD_INPUT]


def _read_rows(names: Sequence[str], read_options: ReadOptions, space: ReadContext) -> Reading:
    space.files = len(names) + bool(read_options.truth_file)
    gathered = gather(names, read_options, space)
    tally = tally_of(gathered, read_options, space)
    hints = list(_hints(gathered.files[0], tally.evidence.labels, read_options))
    return reading_of(gathered, tally, hints)


def _counted_twice(digests: dict[str, str], notes: Sequence[str]) -> Iterator[str]:
    """Copies of a file, and files whose saved counts are here too, as their notes show."""
    first: dict[str, str] = {}
    origins = " ".join(notes)
    for name, digest in digests.items():
        if first.setdefault(digest, name) != name:
            yield f"{name} is a copy of {first[digest]}, so their rows count twice."
        elif f"SHA-256 {digest[:16]}" in origins:
            yield f"The saved counts hold the rows of {name} already, so those count twice."


def _hints(file: FileRows, labels: Sequence[str], read_options: ReadOptions) -> Iterator[str]:
    """Columns that were not used, and that the user may want to be."""
    sheet = file.opened
    if not isinstance(sheet, FileTable):
        return
    unscored = read_options.scores is None and read_options.multilabel is None
    if unscored and (scores := evident_scores(sheet, file.choice, set(labels))):
        yield f"Add --scores {scores} to measure ranking and calibration too."
    if not read_options.weight and (weight := evident_weight(sheet, file.choice)):
        yield f"Each row counts once. To weight the rows, add --weight {quoted(weight)}."
    for column in [] if read_options.id else likely_ids(sheet, file.choice)[:1]:
        ids = Counter(filter(None, (row[column].strip() for row in sheet.sample)))
        if ids.total() > len(ids) > ids.total() / 2:
            name = quoted(sheet.columns[column])
            yield f"Values repeat in {name}, and every row counts. Add --id to count each once."
