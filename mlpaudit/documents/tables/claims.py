"""A grid's claims. Figures go together if their rows and columns name one model and split."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from mlpaudit.counts.numerals import count_in
from mlpaudit.documents.drafts import Draft, Excerpt
from mlpaudit.documents.layout import CellGrid
from mlpaudit.documents.tables.by_class import class_draft
from mlpaudit.documents.tables.cell_figures import SectionReader, draft_of, why_no_claim
from mlpaudit.documents.tables.columns import GridSection, sections_of
from mlpaudit.documents.tables.doubts import are_ticks, doubt_about
from mlpaudit.documents.tables.groups import ColumnGroup, column_groups
from mlpaudit.documents.tables.headings import (
    is_derived,
    says_mean,
    says_nothing,
    size_heading,
    split_in_caption,
    split_of,
)
from mlpaudit.documents.tables.labelled import with_a_column_for_each_figure
from mlpaudit.documents.tables.matrix import matrix_in
from mlpaudit.documents.tables.other_rows import (
    has_several_test_sets,
    is_cited,
    is_of_training,
    names_of_test_set,
)
from mlpaudit.documents.tables.rows import RowSubject, role_of, subjects_of
from mlpaudit.documents.tables.skipped import Skipped
from mlpaudit.documents.tables.values import values_in
from mlpaudit.errors import InputError
from mlpaudit.figures.reported import TestSet
from mlpaudit.figures.unread import Unread
from mlpaudit.measures.names import is_measure, resolve

_OVER_RUNS = re.compile(
    r"(?i)\b(averag\w+|means?) (over|of|across) [\w -]{0,25}(runs|seeds|folds|trials|splits)\b"
)
_NO_CELLS = "no table was found at this caption, so it may be a picture or have an unusual layout"


def read_grid(grid: CellGrid, labels: Sequence[str] = ()) -> Excerpt:
    """`labels` are the classes' names, where the user gave them."""
    if grid.caption and not any(cell.text for row in grid.rows for cell in row):
        unread = Unread(text=grid.caption[:100], place=grid.place, reason=_NO_CELLS)
        return Excerpt(grid, unread=[unread])
    if matrix := grid.is_table and matrix_in(grid):
        return Excerpt(grid, matrix=matrix)
    skipped, found = Skipped(), list[Draft]()
    sections = list(map(with_a_column_for_each_figure, sections_of(grid)))
    for section in sections:
        found += _drafts(SectionReader(grid, section, skipped), labels)
    if not sections:
        skipped.add_unnamed(grid)
    drafts = [draft for draft in found if not why_no_claim(draft)]
    spare = [draft for draft in found if why_no_claim(draft)]
    if grid.matrix and len(drafts) == 1:
        drafts[0].add_matrix(grid.matrix)
    return Excerpt(grid, drafts, skipped.unread(), spare_drafts=spare)


def _drafts(reader: SectionReader, labels: Sequence[str]) -> Iterator[Draft]:
    grid, section, skipped = reader
    groups = column_groups(section, labels)
    subjects = list(subjects_of(section, grid.caption, labels))
    skipped.add_other_columns(section, subjects)
    for rows in _by_claim(subjects):
        for group in groups:
            try:
                draft = _draft(reader, rows, group)
                reason = draft and why_no_claim(draft)
            except InputError as error:
                draft, reason = None, error.problem
            if reason:
                for row, at in product(rows, group.names):
                    skipped.add(section.columns[at].title, row.cells[at], reason)
            if draft:
                yield _in_context(draft, reader, rows[0], group)


def _by_claim(subjects: Sequence[RowSubject]) -> Iterator[list[RowSubject]]:
    """Each row alone, or the rows of one table by class. That ends when a class comes again."""
    rows: list[RowSubject] = []
    seen: set[str | None] = set()
    for subject in subjects:
        is_again = subject.label in seen and subject.label != "accuracy"
        if rows and (subject.label is None or subject.names != rows[0].names or is_again):
            yield rows
            rows, seen = [], set()
        rows.append(subject)
        seen.add(subject.label)
    yield from [rows] if rows else []


def _draft(reader: SectionReader, rows: Sequence[RowSubject], group: ColumnGroup) -> Draft | None:
    if rows[0].label is not None:
        return class_draft(reader, rows, group)
    (row,) = rows
    if (row.names and is_derived(row.names[-1])) or _holds_differences(reader, row, group):
        raise InputError("it is a spread, a difference or an extreme, and not one result")
    if are_ticks(row.cells, from_zero=bool(row.names) and not row.lacks_name):
        raise InputError("they are evenly spaced, like the ticks of an axis")
    if not (figures := reader.figures(row.cells, group)):
        return None
    return _with_rows(draft_of(figures, TestSet(labels=group.labels)), reader.section, row, group)


def _holds_differences(reader: SectionReader, row: RowSubject, group: ColumnGroup) -> bool:
    """A row with a sign in it, or with only tiny figures in a table where others have signs."""
    columns = [at for at, names in group.names.items() if not _may_be_negative(names[0])]
    values = [value for at in columns for value in values_in(row.cells[at].text)]
    if any(value.figure[0] in "+-−–" for value in values):
        return True
    others = (cells[at].text for cells in reader.section.body[:50] for at in columns)
    is_tiny = bool(values) and all(value.number < 0.1 for value in values)
    return is_tiny and any(re.match(r"[+−-][0-9.]", text) for text in others)


def _may_be_negative(name: str) -> bool:
    return is_measure(name) and resolve(name).measure.spec.range[0] < 0


def _with_rows(draft: Draft, section: GridSection, row: RowSubject, group: ColumnGroup) -> Draft:
    """Take the rows from a column such as `eval_samples`.

    Trainers count sentences there even when they score tokens, which shows as an accuracy that is
    no whole number of those rows. A bare `n` may be the size of the whole data set.
    """
    sizes = [
        (column.title, rows)
        for column, cell in zip(section.columns, row.cells, strict=True)
        if size_heading(column.title) == group.split and column.context in ((), group.context)
        if (rows := count_in(cell.text))
    ]
    if len(sizes) == 1:
        title, rows = sizes[0]
        accuracies = [s.figure for s in draft.cells if s.reference.measure.id == "accuracy"]
        is_confirmed = any(figure.is_share_of(rows) for figure in accuracies)
        is_unsure = not (is_confirmed and group.split)
        draft.claim = replace(draft.claim.with_sizes(rows=rows), method_unknown=is_unsure)
        draft.sizes_from = f"'{title}' in the document"
    return draft


def _in_context(draft: Draft, reader: SectionReader, row: RowSubject, group: ColumnGroup) -> Draft:
    """Name the claim, and take its split and any sign of averaging from the words around it."""
    grid, names = reader.grid, row.names
    around = [*names, *group.context, group.qualifier]
    splits = [group.split, *map(split_of, reversed(around)), split_in_caption(grid.caption)]
    if not any(splits):
        splits = [next(filter(None, map(split_in_caption, grid.under)), "")]
    draft.split = "fold" if "fold" in splits else next(filter(None, splits), "")
    draft.is_qualified = bool(group.qualifier)
    draft.may_be_means |= any(map(says_mean, around)) or "cross-validation" in splits
    draft.may_be_means |= bool(_OVER_RUNS.search(grid.caption))
    draft.row_names = names
    draft.column_names = tuple(filter(None, (*group.context, group.qualifier, group.shown)))
    draft.role, draft.is_cited = role_of(names), is_cited(row)
    is_apart = draft.is_cited or (
        not draft.split and is_of_training(around if names else [*around, grid.caption])
    )
    has_several = row.is_repeated or has_several_test_sets(reader.section, row, group)
    draft.may_be_other_rows = is_apart or has_several
    if names and not is_apart:
        draft.test_set_key = (*names_of_test_set(reader.section, row), *draft.column_names)
    title = re.split(r"(?<=[0-9IVX])[:.] ", grid.caption)[0].strip(" :")[:60]
    own = names if any(not name.isdigit() for name in names) else [title, *names]
    own = [name for name in own if not says_nothing(name)]
    words = [*own, *group.context, group.qualifier, group.shown]
    name = ", ".join(dict.fromkeys(filter(None, words)))[:150]
    draft.claim = replace(
        draft.claim,
        name=grid.name or name or f"The figures at {draft.place}",
        doubt=draft.claim.doubt or grid.doubt or doubt_about(draft, reader.section, row, group),
    )
    return draft
