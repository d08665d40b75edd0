"""Read a confusion matrix from a file: orient it, drop its totals and check its labels."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence, Reading
from mlpaudit.counts.labels import Labelling, label_text
from mlpaudit.documents import Source
from mlpaudit.errors import InputError
from mlpaudit.readers.class_names import ClassNames
from mlpaudit.readers.files.context import read_context
from mlpaudit.readers.matrix.cells import Grid, GridRow, read_lines, split_off_titles
from mlpaudit.readers.matrix.headings import (
    MEASURE_LABEL,
    TOTALS_OR_CLASSES,
    classes_and_axis,
    is_totals_label,
    row_axis_from_titles,
)
from mlpaudit.readers.matrix.surroundings import matrix_among_notes
from mlpaudit.readers.options import ReadOptions
from mlpaudit.words import listed, quoted

_ROW_OPTIONS = ("true", "pred", "truth_file", "id", "weight", "by", "scores", "multilabel")


@dataclass(frozen=True)
class LabelledMatrix:
    rows: list[str]
    columns: list[str]
    counts: Array

    @property
    def transposed(self) -> "LabelledMatrix":
        return LabelledMatrix(self.columns, self.rows, self.counts.T)


def read_matrix(path: str, read_options: ReadOptions) -> Reading:
    if given := [name for name in _ROW_OPTIONS if getattr(read_options, name)]:
        raise InputError(
            f"--{given[0].replace('_', '-')} needs rows of predictions, and a matrix has none. "
            "Leave it out."
        )
    with read_context(read_options.encoding) as context:
        name, lines = read_lines(path, read_options, context)
        try:
            confusion, notes = _counted(name, lines, read_options)
        except InputError:
            if (block := matrix_among_notes(lines)) is None:
                raise
            confusion, notes = _counted(name, block.lines, read_options)
            notes.insert(0, block.note)
        source = Source(
            name=name,
            sha256=context.sha256([path]),
            rows_read=confusion.rows + sum(confusion.left_out.values()),
            left_out=confusion.left_out,
            notes=(*context.take_notes(), *notes),
        )
    return Reading(Evidence(confusion), source, is_matrix=True)


def _counted(name: str, lines: list[GridRow], options: ReadOptions) -> tuple[Confusion, list[str]]:
    notes: list[str] = []
    grid = split_off_titles(name, lines, notes)
    try:
        matrix, labelling = oriented(grid, options, notes), options.labelling
        if options.names:
            names = ClassNames(options.names, labelling)
            rows, columns = (names.of_labels(axis) for axis in (matrix.rows, matrix.columns))
            matrix, labelling = LabelledMatrix(rows, columns, matrix.counts), names.labelling
        return _confusion(matrix, labelling, notes), notes
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def oriented(grid: Grid, read_options: ReadOptions, notes: list[str]) -> LabelledMatrix:
    """The matrix with the true classes as rows and no totals. `notes` gains what was done."""
    height, width = grid.counts.shape
    if (grid.rows is None or grid.columns is None) and height != width:
        raise InputError(
            f"the matrix has {height} rows and {width} columns of counts. Make it square, or put "
            "the labels in the first row and column."
        )
    names = grid.rows or grid.columns or list(read_options.labels) or list(map(str, range(height)))
    if len(names) != height:
        raise InputError(f"--labels names {len(names)} of {height} classes. Name each, in order.")
    rows, columns, from_labels = classes_and_axis(names, grid.columns or names)
    if height == 1 and width > 2 and rows[0] not in columns:
        raise InputError("there is one row of figures. A matrix has a row for each true class.")
    rows_are = read_options.rows_are or from_labels or row_axis_from_titles(grid)
    matrix = _without_totals(LabelledMatrix(rows, columns, grid.counts), "row", read_options, notes)
    matrix = _without_totals(matrix.transposed, "column", read_options, notes).transposed
    if not read_options.rows_are:
        notes.append(
            f"The rows are read as the {rows_are or 'true'} classes"
            + (", as the headings say." if rows_are else ". If not, use --rows-are predicted.")
        )
    return matrix.transposed if rows_are == "predicted" else matrix


def _without_totals(
    matrix: LabelledMatrix, axis: str, read_options: ReadOptions, notes: list[str]
) -> LabelledMatrix:
    """Drop a row that is labelled as a total, or not labelled, and is the sum of the others.

    If it is not their sum, it is kept where it could be a class of that name, and otherwise
    refused. Columns are handled by passing the transpose, and `axis` is the word for messages.
    """
    for place, name in enumerate(matrix.rows):
        if (
            len(matrix.rows) == 1
            or name in read_options.labels
            or not (is_totals_label(name) or not name)
        ):
            continue
        own, others = matrix.counts[place], np.delete(matrix.counts, place, axis=0)
        could_be_class = name.casefold() in TOTALS_OR_CLASSES
        summed = [
            i
            for i, x in enumerate(matrix.columns)
            if could_be_class or (x and not is_totals_label(x))
        ]
        if all(abs(others[:, i].sum() - own[i]) < 1e-6 for i in summed):
            notes.append(f"The {axis} {quoted(name)} holds totals, and is left out.")
            return LabelledMatrix(
                matrix.rows[:place] + matrix.rows[place + 1 :], matrix.columns, others
            )
        on_both_axes = bool(name) and name in matrix.columns
        too_small = (others > own)[:, summed].any()
        if name.casefold() != "all" and not (on_both_axes and (could_be_class or too_small)):
            raise InputError(
                f"the {axis} {quoted(name)} looks like totals, but is not the sum of the others. "
                "Delete it or, if it is a class, name it and declare the classes with --labels."
            )
    return matrix


def _confusion(matrix: LabelledMatrix, labelling: Labelling, notes: list[str]) -> Confusion:
    true, pred = ([label_text(name) for name in names] for names in (matrix.rows, matrix.columns))
    _check_labels(true, pred, labelling, notes)
    _check_counts(matrix.counts, labelling)
    row, column = np.nonzero(matrix.counts)
    amounts, weights = matrix.counts[row, column], None
    if any(amount % 1 for amount in amounts):
        notes.append("The matrix holds fractions, which are read as sums of weights.")
        amounts, weights = np.array(list(map(round, amounts))), amounts.astype(float)
    with_all_labels = replace(labelling, labels=[*labelling.labels, *true, *pred])
    confusion = Confusion.from_cells(
        [true[i] for i in row], [pred[i] for i in column], amounts, weights, with_all_labels
    )
    if not len(confusion.amounts):
        raise InputError("the matrix counts no rows. Check its cells, and --ignore.")
    rows = confusion.rows if weights is None else max(round(confusion.amounts.sum()), 1)
    declared = labelling.declared.with_matrix(confusion.declared.order)
    return replace(confusion, declared=declared, rows=rows)


def _check_labels(
    true: list[str | None], pred: list[str | None], labelling: Labelling, notes: list[str]
) -> None:
    """Refuse repeated labels, axes that spell the classes differently, and measures as labels."""
    for names in (true, pred):
        if twice := [name or "" for name, times in Counter(names).items() if times > 1]:
            raise InputError(f"the matrix repeats {listed(twice)}. Name each class once.")
    rows, columns = (set(filter(None, map(labelling.text, names))) for names in (true, pred))
    only_true, only_pred = (
        sorted(own - other - labelling.declared - labelling.ignored)
        for own, other in ((rows, columns), (columns, rows))
    )
    if rows.isdisjoint(columns) and min(len(rows), len(columns)) > 1:
        numbered = any(all(map(str.isdigit, axis)) for axis in (rows, columns))
        raise InputError(
            f"the rows are {listed(sorted(rows))} and the columns {listed(sorted(columns))}. A "
            "matrix has the same classes on both, so spell their labels alike"
            + ", or name the numbers' classes with --names" * numbered
            + "."
        )
    if only_true and only_pred:
        raise InputError(
            f"{listed(only_true)} can only be true and {listed(only_pred)} only predicted. Spell "
            "the rows' and the columns' labels alike, or declare the classes with --labels."
        )
    for one_sided, role in ((only_true, "predicted"), (only_pred, "true")):
        if measures := [name for name in one_sided if MEASURE_LABEL.search(name)]:
            raise InputError(
                f"{listed(measures)} looks like a measure beside the matrix, and not a class. "
                "Delete it, or declare the classes with --labels."
            )
        if one_sided:
            notes.append(f"The matrix has no counts with {listed(one_sided)} as the {role} class.")


def _check_counts(counts: Array, labelling: Labelling) -> None:
    """Refuse a normalised matrix, and one whose last row and column look like totals."""
    table = counts.astype(float)
    sums = table.sum(axis=1), table.sum(axis=0), table.sum(keepdims=True)
    shares = any(
        np.allclose(totals[totals > 0], whole, rtol=0.03) for totals in sums for whole in (1, 100)
    )
    if (table % 1).any() and shares:
        raise InputError(
            "the matrix holds shares, not counts, and the sizes of the classes are lost. "
            "Give the matrix before it was normalised."
        )
    inner = table[:-1, :-1]
    if len(inner) > 1 and inner.any() and not labelling.labels:
        rows_add_up = np.array_equal(inner.sum(axis=1), table[:-1, -1])
        if rows_add_up and np.array_equal(inner.sum(axis=0), table[-1, :-1]):
            raise InputError(
                "the last row and column are the sums of the others, so they look like totals. "
                "Delete them or, if they are a class, declare the classes with --labels."
            )
