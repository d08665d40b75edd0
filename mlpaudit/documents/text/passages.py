"""Read a passage: tools' reports, then records, tables and pairs in the lines that are left."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from mlpaudit.documents.captions import TAKEN, caption_near
from mlpaudit.documents.drafts import Draft, Excerpt
from mlpaudit.documents.formats.records import parsed_records, record_parts, square_matrix
from mlpaudit.documents.layout import CellGrid, GridCell, Part, PlacedLine, transposed
from mlpaudit.documents.printed import caret, scikit_learn, weka
from mlpaudit.documents.printed.lines import LineError, split_lines
from mlpaudit.documents.tables.claims import read_grid
from mlpaudit.documents.tables.doubts import are_ticks
from mlpaudit.documents.tables.labelled import with_a_column_for_each_label
from mlpaudit.documents.tables.skipped import leftovers
from mlpaudit.documents.tables.tidy import tidied
from mlpaudit.documents.tables.values import looks_like_a_score
from mlpaudit.documents.tables.wrapped import unwrapped_grid, unwrapped_line
from mlpaudit.documents.text.aligned import aligned_tables
from mlpaudit.documents.text.neighbours import Found, join_neighbours
from mlpaudit.documents.text.pairs import figures_in_sentence, pair_grids
from mlpaudit.documents.text.prefixes import without_prefixes
from mlpaudit.documents.typography import plain_characters
from mlpaudit.errors import InputError
from mlpaudit.figures.reported import CountMatrix, Reported
from mlpaudit.figures.unread import Unread

_BAR = re.compile(r"[|│┃║]|(?<!\t)\t(?!\t)")
_RULE = re.compile(r"[\s|+:=─-╿-]+")
_NAME_AND_VALUE = re.compile(r"\w(?:\s?[:=]\s*+|[ \t])[0-9]*\.[0-9]")
_NAMELESS = re.compile(r"[^\w.]*+(?:value: *+)?[0-9.%]++\W*+")
"""A figure on a line of its own, whose name may be on the line above."""
_MOST_LINES_IN_BRACKETS = 2_000


def read_part(part: Part, labels: Sequence[str], *, is_strict: bool = False) -> list[Excerpt]:
    """With `is_strict`, a damaged report is an error. Otherwise it is read as any other text."""
    if isinstance(part, Unread):
        return [Excerpt(unread=[part])]
    if isinstance(part, CellGrid):
        grid = with_a_column_for_each_label(tidied(unwrapped_grid(part)))
        return [_with_leftovers(read_grid(grid, labels))]
    if not any(re.search("[0-9]", line.text) for line in part.lines):
        return []
    printed = without_prefixes(part.lines)
    lines = list(map(_plain, printed))
    found: list[Found] = []
    matrices: list[tuple[range, CountMatrix]] = []

    def take(taken: Sequence[int], excerpts: Sequence[Excerpt]) -> None:
        found.extend(Found(taken[0], taken[-1], excerpt) for excerpt in excerpts)
        for at in taken:
            lines[at] = PlacedLine(TAKEN, lines[at].place)

    for span, excerpt in list(_reports(lines, labels, is_strict, part.is_prose)):
        take(span, [excerpt])
    for span, value in list(_bracketed(lines)):
        if matrix := square_matrix(value):
            matrices.append((span, matrix))
        parts = record_parts(value, lines[span[0]].place) if isinstance(value, dict) else ()
        take(span, [excerpt for inner in parts for excerpt in read_part(inner, labels)])
    for find in (_barred_tables, aligned_tables, partial(pair_grids, is_prose=part.is_prose)):
        for grid, taken in list(find(lines)):
            excerpt = read_grid(tidied(replace(grid, under=part.under)), labels)
            if _is_kept(excerpt, grid):
                take(taken, [_with_leftovers(excerpt)])
    found += _sentences(lines)
    found.sort(key=lambda each: each.first)
    join_neighbours(found, matrices, printed)
    return [each.excerpt for each in found]


def _with_leftovers(excerpt: Excerpt) -> Excerpt:
    if excerpt.grid and not (excerpt.drafts or excerpt.unread or excerpt.matrix):
        excerpt.unread = leftovers(excerpt.grid)
    return excerpt


def _plain(line: PlacedLine) -> PlacedLine:
    words = [word._replace(text=plain_characters(word.text)) for word in line.words]
    return line._replace(text=unwrapped_line(plain_characters(line.text)), words=words)


def _is_kept(excerpt: Excerpt, grid: CellGrid) -> bool:
    """With no measure's name or caption, a few rows or scattered numbers are more often a plot."""
    if not grid.is_table:
        return bool(excerpt.drafts or excerpt.unread)
    if excerpt.drafts or excerpt.matrix or grid.caption:
        return True
    filled = [row for row in grid.rows if 2 * sum(bool(cell.text) for cell in row) > len(row)]
    is_a_plot = 2 * len(filled) <= len(grid.rows) or all(
        are_ticks(column, fewest=3) or not any(looks_like_a_score(cell.text) for cell in column)
        for column in transposed(grid.rows)
    )
    return bool(excerpt.unread and len(grid.rows) > 2 and (excerpt.spare_drafts or not is_a_plot))


def _reports(
    passage: Sequence[PlacedLine], labels: Sequence[str], is_strict: bool, is_prose: bool
) -> Iterator[tuple[range, Excerpt]]:
    lines = split_lines(passage)
    starts = [
        (at, tool)
        for at, line in enumerate(lines)
        for tool in (scikit_learn, caret, weka)
        if tool.starts_report(line)
        and not (is_prose and tool is scikit_learn and line.text != scikit_learn.HEADER)
    ]
    ends = [*(at for at, _ in starts[1:]), len(lines)]
    for (start, tool), end in zip(starts, ends, strict=False):
        try:
            read, last = tool.parse_report(lines[start:end], lines[max(start - 3, 0) : start])
        except InputError as error:
            if is_strict:
                line = error.line if isinstance(error, LineError) else lines[start]
                raise LineError(line, f"{line.place}: {error}") from error
            continue
        if isinstance(read, Reported):
            draft = Draft(read, lines[start].place, sizes_from="the report")
            draft.reread([replace(s.figure, zeros_are_digits=True) for s in read.figures])
            excerpt = Excerpt(drafts=[draft])
        else:
            above = lines[start - 1] if start else None
            is_title = above and len(above.words) < 8 and not re.search(r"\.[0-9]", above.text)
            caption = " ".join(above.words) if above and is_title else ""
            excerpt = read_grid(replace(read, caption=caption), labels)
        yield range(lines[start].at, last.at + 1), excerpt


def _bracketed(lines: Sequence[PlacedLine]) -> Iterator[tuple[range, object]]:
    """Dictionaries and matrices as Python and NumPy print them, over one line or several."""
    start, opening, depth = -1, 0, 0
    for at, line in enumerate(lines):
        if start < 0 or at - start > _MOST_LINES_IN_BRACKETS:
            found = re.search(r"\{\s*(?:['\"]|$)|\[\[ *[0-9]", line.text)
            start, opening, depth = (at, found.start(), 0) if found else (-1, 0, 0)
        if start < 0:
            continue
        own = line.text[opening if at == start else 0 :]
        depth += sum(map(own.count, "{[")) - sum(map(own.count, "}]"))
        if depth <= 0:
            text = "\n".join(line.text for line in lines[start : at + 1])[opening:]
            text = text[: max(text.rfind("}"), text.rfind("]")) + 1]
            if text.startswith("["):
                text = re.sub(r"(?<=[0-9\]])\s+(?=[0-9\[])", ",", text)
            if (value := parsed_records(text)) is not None:
                yield range(start, at + 1), value
            start = -1


def _barred_tables(lines: Sequence[PlacedLine]) -> Iterator[tuple[CellGrid, list[int]]]:
    """Cells between bars, as tabulate and rich draw them, or between single tabs."""
    shown = [at for at, line in enumerate(lines) if not _RULE.fullmatch(line.text)]
    done = 0
    for bars, run in groupby(shown, key=lambda at: len(_BAR.findall(lines[at].text.rstrip()))):
        taken = list(run)
        if bars and len(taken) > 1 and not _NAME_AND_VALUE.search(lines[taken[0]].text):
            rows = [_barred_cells(lines[at]) for at in taken]
            edge = 0 if any(row[0].text for row in rows) else 1
            caption, done = caption_near(lines, done, taken[0], taken[-1] + 1)
            yield CellGrid([row[edge:] for row in rows], lines[taken[0]].place, caption), taken


def _barred_cells(line: PlacedLine) -> list[GridCell]:
    return [GridCell(" ".join(text.split()), line.place) for text in _BAR.split(line.text.rstrip())]


def _sentences(lines: Sequence[PlacedLine]) -> Iterator[Found]:
    reason = "it is in running text, which can only be compared with the tables"
    for at, line in enumerate(lines):
        above = lines[at - 1].text if at and _NAMELESS.fullmatch(line.text) else ""
        if text := figures_in_sentence(f"{above} {line.text}"):
            unread = Unread(text=text, place=line.place, reason=reason)
            yield Found(at, at, Excerpt(unread=[unread]))
