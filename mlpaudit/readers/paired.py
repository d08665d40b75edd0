"""Several models' predictions for the same rows, paired by id or by position."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from mlpaudit.counts.arrays import Coded
from mlpaudit.counts.cells import NO_CLASS
from mlpaudit.counts.class_counts import Array, Mask
from mlpaudit.counts.evidence import Reading
from mlpaudit.counts.labels import sort_labels
from mlpaudit.errors import InputError
from mlpaudit.readers.count import Tally, reading_of, tally_of
from mlpaudit.readers.files.context import ReadContext, read_context
from mlpaudit.readers.files.inputs import expand
from mlpaudit.readers.from_files import Gathered, check_options, gather
from mlpaudit.readers.join import NOWHERE, check_positions, partners, unmatched
from mlpaudit.readers.options import ReadOptions
from mlpaudit.readers.rows import ID, PRED, SCORES, TRUE, WEIGHT, chained
from mlpaudit.readers.saved_counts import is_saved
from mlpaudit.words import quoted


@dataclass(frozen=True, eq=False)
class Paired:
    """How often each true class met each combination of the files' predictions."""

    labels: tuple[str, ...]
    true: Array
    """Each cell's true class, as an index into `labels`."""
    preds: Array
    """(files, cells): each file's predicted class, or NO_CLASS."""
    rows: Array
    amounts: Array
    """Each cell's rows (integers), or its sum of weights (floats)."""
    readings: tuple[Reading, ...]
    """Each file by itself, over the same rows in the same order."""


def read_paired(
    sources: Sequence[object],
    read_options: ReadOptions,
    progress: Callable[[float], None] | None = None,
    *,
    names: Sequence[str] = (),
) -> Paired:
    paths = [source for source in sources if isinstance(source, str)]
    if len(paths) < len(sources):
        raise InputError("only files can be compared. Name one for each model.")
    check_options(read_options)
    if read_options.multilabel is not None:
        raise InputError("rows with several labels cannot be compared. Audit each file instead.")
    names = expand(paths)
    if len(names) < 2:
        raise InputError("a comparison needs two files or more. Name one for each model.")
    with read_context(read_options.encoding, progress) as space:
        space.files = len(names) * (1 + bool(read_options.truth_file))
        for file in map(space.open, names):
            if is_saved(file.path):
                raise InputError(
                    f"{file.name} holds counts, which cannot be paired. Give its rows."
                )
        first, *others = (gather([name], read_options, space, paired=True) for name in names)
        files = [first, *(_aligned(first, other, space) for other in others)]
        if read_options.missing == "drop":
            files = _answered_by_all(files)
        tallies = [tally_of(file, read_options, space) for file in files]
        readings = tuple(reading_of(*both, []) for both in zip(files, tallies, strict=True))
    labels = sort_labels({label for tally in tallies for label in tally.evidence.labels})
    index: dict[object, int] = {label: place for place, label in enumerate(labels)}
    true = _classes(tallies[0].rows.text[TRUE], index)
    kept = true != NO_CLASS
    table = np.array([true[kept], *(_answers(tally, kept, index) for tally in tallies)])
    weights = files[0].rows.numbers.get(WEIGHT)
    cells, rows, amounts = _joint(table, len(labels), None if weights is None else weights[kept])
    return Paired(labels, cells[0], cells[1:], rows, amounts, readings)


def _aligned(first: Gathered, other: Gathered, space: ReadContext) -> Gathered:
    """The other file's rows in the first's order. They must have the same truth and weights."""
    a, b, names = first.rows, other.rows, (first.source.name, other.source.name)
    if ID in a.numbers:
        for own, theirs, name in ((a, b, names[1]), (b, a, names[0])):
            if ((found := partners(own, theirs)) == NOWHERE).any():
                raise InputError(
                    f"{name} lacks {unmatched(own, found, space)} of the other file. "
                    "Compare the models on the same rows."
                )
        b = b.take(partners(a, b))
    else:
        check_positions(a, b, names, space)
    ours, others = np.split(chained([a.text[TRUE], b.text[TRUE]]).codes, 2)
    if len(odd := np.flatnonzero(ours != others)):
        this, that = (quoted(str(x.value(TRUE, odd[0]) or "")) for x in (b, a))
        raise InputError(
            f"{space.place(b.marks(TRUE)[odd[:1]])}: the true class is {this}, and {that} in "
            f"{space.place(a.marks(TRUE)[odd[:1]])}. The truth differs in {len(odd):,} of "
            f"{len(a):,} rows. Compare the models on the same test set"
            f"{'' if ID in a.numbers else ', or pair its rows with --id COLUMN'}."
        )
    if WEIGHT in a.numbers:
        unequal = ~np.isclose(a.numbers[WEIGHT], b.numbers[WEIGHT], rtol=1e-6, atol=0)
        if unequal.any():
            raise InputError(
                f"{space.place(b.marks(TRUE)[unequal])}: the weight is not that of {names[0]}. "
                "Give each row the same weight in every file."
            )
        b = replace(b, numbers=b.numbers | {WEIGHT: a.numbers[WEIGHT]})
    return replace(other, rows=b)


def _answered_by_all(files: list[Gathered]) -> list[Gathered]:
    """A row that one model did not answer leaves every file, so that the rest stay paired."""
    gone = np.zeros(len(files[0].rows), dtype=bool)
    for file in files:
        if PRED in file.rows.text:
            gone |= file.rows.holding(PRED, {None})
        if SCORES in file.rows.numbers:
            gone |= np.isnan(file.rows.numbers[SCORES]).any(axis=1)
    if gone.all():
        raise InputError("no row has a prediction in every file. Use --missing wrong.")
    reason = Counter({"prediction missing in some file": int(gone.sum())})
    return [
        replace(
            file,
            rows=file.rows.take(~gone),
            source=msgspec.structs.replace(
                file.source, left_out=dict(Counter(file.source.left_out) + reason)
            ),
        )
        for file in files
    ]


def _classes(column: Coded, index: dict[object, int]) -> Array:
    found = [index.get(label, NO_CLASS) for label in column.values]
    return np.asarray(np.array(found, dtype=np.intp)[column.codes])


def _answers(tally: Tally, kept: Mask, index: dict[object, int]) -> Array:
    """A file's predicted class for each row that counts, which its scores may have decided."""
    if (scores := tally.evidence.probabilities) is None:
        return np.asarray(_classes(tally.rows.text[PRED], index)[kept])
    return _classes(Coded(scores.pred, [*scores.labels, None]), index)


def _joint(table: Array, classes: int, weights: Array | None) -> tuple[Array, Array, Array]:
    """The distinct columns of a table, numbered one row at a time so that no key overflows."""
    cell = first = np.zeros(table.shape[1], dtype=np.int64)
    for row in table:
        keys = cell * (classes + 1) + row + 1
        _, first, cell = np.unique(keys, return_index=True, return_inverse=True)
    rows = np.bincount(cell)
    return table[:, first], rows, rows if weights is None else np.bincount(cell, weights)
