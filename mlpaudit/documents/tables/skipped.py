"""The cells that look like scores and give no figure, which are listed as not read."""

import re
from collections.abc import Iterator, Sequence

from mlpaudit.documents.captions import is_caption
from mlpaudit.documents.layout import CellGrid, GridCell
from mlpaudit.documents.tables.columns import GridSection
from mlpaudit.documents.tables.headings import is_not_a_score, mentions_a_measure, size_heading
from mlpaudit.documents.tables.rows import RowSubject, name_columns
from mlpaudit.documents.tables.values import SCORE_IN_TEXT, looks_like_a_score, values_in
from mlpaudit.figures.unread import Unread

_MOST_QUOTED = 6
_NO_NAME = "no heading names it as a known measure"
_IN_PROSE = "its figures are in sentences"
_FORMULA = re.compile(r"(?!.*[0-9](?:[.,][0-9]| ?%))(?=.*[A-Za-z]).*(?:[*×+=]|\b1 ?[-−] ).*")
_NO_MATRIX = "it is not laid out as a confusion matrix that says which side is the truth"
_NO_SCORES = "its caption names a measure, but none of its columns was known as one"
_OF_OTHER_THINGS = re.compile(
    r"(?i)parameter|distribution|number (of|and)|characteristic|demographic|statistics of"
    r"|descriptive|\bsizes?\b|\bsettings\b|correlation|coefficients|feature importance"
)
_OF_RESULTS = re.compile(
    r"(?i)result|performance|compar|evaluat|score|metric|ablation|error|effect|impact|influence"
    r"|varying|different|tuning|search"
)


class Skipped(dict[tuple[str, str], list[GridCell]]):
    """The cells, by their heading and the reason."""

    def add(self, title: str, cell: GridCell, reason: str = _NO_NAME) -> None:
        if re.search(r"(?<![A-Za-z])[0-9]", cell.text) and not _FORMULA.fullmatch(cell.text):
            self.setdefault((title, reason), []).append(cell)

    def add_other_columns(self, section: GridSection, rows: Sequence[RowSubject]) -> None:
        """The scores in a section's columns that have no measure's name."""
        names = name_columns(section)
        for at, (title, heading, _) in enumerate(section.columns):
            if heading or is_not_a_score(title) or size_heading(title) is not None:
                continue
            is_named = mentions_a_measure(title)
            may_hold_scores = at not in names and title.lower() not in ("support", "sup")
            for cell in (row.cells[at] for row in rows):
                is_a_score = may_hold_scores and looks_like_a_score(cell.text)
                if is_named or is_a_score:
                    self.add(title, cell)
                elif _states_a_score(cell.text):
                    self.add(title, cell, _IN_PROSE)

    def add_unnamed(self, grid: CellGrid) -> None:
        """A grid with no measure in its headings may hold scores, as one data set to a column."""
        if grid.is_table:
            self._add_unnamed_table(grid)
            return
        for row in grid.rows:
            for name, cell in [row] if len(row) == 2 else zip(grid.rows[0], row, strict=False):
                is_a_score = mentions_a_measure(name.text) and not is_not_a_score(name.text)
                if is_a_score and cell is not name:
                    self.add(name.text, cell)

    def _add_unnamed_table(self, grid: CellGrid) -> None:
        numbers = sum(bool(values_in(cell.text)) for row in grid.rows for cell in row)
        names = [grid.caption, *(cell.text for row in grid.rows[:3] for cell in row)]
        is_of_results = any(map(mentions_a_measure, names)) or _OF_RESULTS.search(grid.caption)
        if _OF_OTHER_THINGS.search(grid.caption) and not is_of_results:
            return
        scores = [cell for cell, _ in _possible_scores(grid) if looks_like_a_score(cell.text)]
        likely = [cell for cell in scores if grid.caption or re.match(r"0?[.,]|.*%", cell.text)]
        if mentions_a_measure(grid.caption) or 2 * len(likely) > max(numbers, 2):
            for cell in scores:
                self.add(grid.caption, cell)

    def unread(self) -> list[Unread]:
        found = []
        for (title, reason), cells in self.items():
            texts = [cell.text[:80] for cell in cells[:_MOST_QUOTED]]
            more = f" and {len(cells) - len(texts):,} more" if len(cells) > len(texts) else ""
            text = f"{title[:80]}{': ' if title else ''}{', '.join(texts)}{more}"
            found.append(Unread(text=text, place=cells[0].place, reason=reason))
        return found


def leftovers(grid: CellGrid) -> list[Unread]:
    """Of a grid that gave nothing, the scores whose row, column or caption has a measure."""
    skipped = Skipped()
    for cell, names in _possible_scores(grid):
        is_a_score = looks_like_a_score(cell.text) or SCORE_IN_TEXT.search(cell.text)
        if _states_a_score(cell.text):
            skipped.add(names[-1], cell, _IN_PROSE)
        elif is_a_score and (named := [*filter(mentions_a_measure, (*names, grid.caption))]):
            skipped.add(named[0], cell, "its name is not that of one known measure")
    numbers = sum(bool(values_in(cell.text)) for row in grid.rows for cell in row)
    if not skipped and grid.is_table and numbers > 1:
        if re.search("(?i)confusion matri", grid.caption):
            skipped["", _NO_MATRIX] = [GridCell(grid.caption, grid.place)]
        elif is_caption(grid.caption) and mentions_a_measure(grid.caption):
            skipped["", _NO_SCORES] = [GridCell(grid.caption, grid.place)]
    return skipped.unread()


def _states_a_score(text: str) -> bool:
    """As a survey's table does, in a sentence about each work."""
    return bool(SCORE_IN_TEXT.search(text)) and mentions_a_measure(text)


def _possible_scores(grid: CellGrid) -> Iterator[tuple[GridCell, list[str]]]:
    """Each cell with its row's and its column's names, unless one of them is a loss or a time."""
    for row in grid.rows:
        for at, cell in enumerate(row):
            names = [other.text for other in (row[0], *grid.rows[0][at : at + 1])]
            if re.search("[0-9]", cell.text) and not any(map(is_not_a_score, names)):
                yield cell, names
