"""PDF: lines of words with their positions, and the tables that the extra `papers` finds.

Without that extra, tables are found among the lines, as in any aligned text.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from typing import Any

from msgspec import structs

from mlpaudit.documents.captions import is_caption
from mlpaudit.documents.drafts import BY_OCR, Draft, Excerpt
from mlpaudit.documents.formats import pdf_models
from mlpaudit.documents.formats.pdf_tables import FoundTable, PageView, tables_on
from mlpaudit.documents.formats.pdf_words import (
    Box,
    PdfWord,
    box_of,
    columns_of,
    lines_of,
    placed_line,
    words_by_turn,
)
from mlpaudit.documents.layout import CellGrid, CellRow, Part, Passage
from mlpaudit.documents.tables.headings import heading_of
from mlpaudit.documents.tables.values import looks_like_a_score
from mlpaudit.documents.text.aligned import aligned_tables
from mlpaudit.errors import InputError
from mlpaudit.figures.unread import Unread

MOST_PAGES = 300
MOST_PAGES_WITH_TABLES = 100
"""The models take a second or two for each."""
_LONGEST_SIDE = 2400
"""Of a page's picture, in pixels: about 200 to the inch, which OCR needs."""

_BY_LAYOUT = "But the table was read from its layout alone, so a figure may be in another column."
_CONTINUED = "But its headings were taken from the table on the page before."
_NO_TABLE = "it has no caption and the models saw no table there, so it may be running text"
_ADVICE = "; the extra `papers` reads typeset tables better"


@dataclass
class PdfReader:
    """Reads the PDFs of one command."""

    folder: Path | None = None
    """Where the models are, if not on the Hugging Face hub."""
    progress: Callable[[float], None] = lambda _share: None
    """Is told the share of a PDF's pages that the models have seen."""
    _failure: Unread | None = None
    """Why the models could not be had, until that has been said."""

    def __post_init__(self) -> None:
        lacking = [x for x in pdf_models.NAMES if self.folder and not (self.folder / x).is_dir()]
        if lacking:
            raise InputError(
                f"--table-models: {self.folder} has no folder {lacking[0]}. Copy it there from "
                f"huggingface.co/microsoft/{lacking[0]}."
            )
        if self.folder and not self._has_extra:
            raise _needs_extra("--table-models", "papers")

    @cached_property
    def _has_extra(self) -> bool:
        return all(map(find_spec, pdf_models.LIBRARIES))

    @cached_property
    def models(self) -> pdf_models.TableModels | None:
        try:
            return pdf_models.table_models(self.folder) if self._has_extra else None
        except Exception as error:  # a download, a damaged file or a library that fails to load
            cause = f"{error}".partition("\n")[0].partition(". ")[0][:200].rstrip(". ")
            reason = (
                f"those could not be loaded ({cause}). Connect to huggingface.co once, or give "
                "their folder with --table-models"
            )
            text = "tables that only the trained models find"
            self._failure = Unread(text=text, place="any page", reason=reason)
            return None

    def parts(self, path: Path) -> list[Part]:
        with _opened(path) as document:
            with _as_damage():
                if len(document.pages) > MOST_PAGES:
                    raise _too_long(f"{len(document.pages):,} pages", MOST_PAGES)
                pages = list(map(_Page, document.pages))
            if self._has_extra:
                self._find_tables(pages)
        has_text = sum(len(words) for page in pages for words in page.words.values()) > len(pages)
        if not has_text and not any(own for page in pages for own in page.tables.values()):
            remedy = "Run OCR on it" if self._has_extra else "Install the extra `papers`"
            raise InputError(
                f"it has no text, so it is probably scanned. {remedy}, or give its figures with "
                "--claim."
            )
        failure, self._failure = [self._failure] if self._failure else [], None
        return [*failure, *(part for page in pages for part in page.parts())]

    def _find_tables(self, pages: Sequence["_Page"]) -> None:
        chosen: list[tuple[_Page, int]] = []
        for before, page in zip([None, *pages], pages, strict=False):
            follows = bool(chosen) and chosen[-1][0] is before
            chosen += [(page, turn) for turn in page.words if page.may_have_table(turn, follows)]
        if len(chosen) > MOST_PAGES_WITH_TABLES:
            raise _too_long(f"{len(chosen)} pages that may have tables", MOST_PAGES_WITH_TABLES)
        if not chosen or not (models := self.models):
            return
        last: tuple[int, CellGrid] | None = None
        for done, (page, turn) in enumerate(chosen, start=1):
            tables = page.tables[turn] = list(tables_on(page.view(turn), models))
            if tables and last and last[0] == page.number - 1:
                tables[0] = tables[0]._replace(grid=_continuing(last[1], tables[0].grid))
            last = (page.number, tables[-1].grid) if tables else last
            self.progress(done / len(chosen))

    def mark_unsure(self, excerpts: Sequence[Excerpt]) -> None:
        """Keep what may have been misread in a PDF from being called impossible."""
        has_models = any(excerpt.grid and excerpt.grid.picture for excerpt in excerpts)
        for excerpt in excerpts:
            if not excerpt.grid or not excerpt.grid.is_table or excerpt.is_report:
                continue
            drafts = [*excerpt.drafts, *excerpt.rows_of_matrix]
            is_one_figure = len(excerpt.drafts) == 1 and len(drafts[0].cells) == 1
            if excerpt.grid.by_ocr:
                _doubt(drafts, BY_OCR)
            elif (
                has_models and not (excerpt.grid.picture or excerpt.grid.caption) and is_one_figure
            ):
                text = ", ".join(cell.text for cell in drafts[0].cells.values())
                excerpt.unread = [Unread(text=text, place=excerpt.grid.place, reason=_NO_TABLE)]
                excerpt.drafts = []
            elif not excerpt.grid.picture and (has_models or excerpt.unread):
                _doubt(drafts, _BY_LAYOUT)
                if not self._has_extra and excerpt.unread:
                    first = excerpt.unread[0]
                    excerpt.unread[0] = structs.replace(first, reason=first.reason + _ADVICE)


def _doubt(drafts: Sequence[Draft], doubt: str) -> None:
    for draft in drafts:
        draft.claim = replace(draft.claim, doubt=draft.claim.doubt or doubt)


def _continuing(earlier: CellGrid, grid: CellGrid) -> CellGrid:
    """Repeat the last page's header over a table that starts with its scores."""

    def header_of(own: CellGrid) -> list[CellRow]:
        return list(
            takewhile(lambda row: not any(looks_like_a_score(x.text) for x in row), own.rows)
        )

    header = header_of(earlier)
    is_rest = not header_of(grid) and len(grid.rows[0]) == len(earlier.rows[0])
    if not is_rest or len(header) in (0, len(earlier.rows)):
        return grid
    if grid.caption and "contin" not in grid.caption.lower():
        return grid
    return replace(grid, rows=[*header, *grid.rows], caption=earlier.caption, doubt=_CONTINUED)


class _Page:
    def __init__(self, page: Any) -> None:
        self._page, self.number = page, page.page_number
        self._place, self._frame = f"page {self.number}", Box(*page.cropbox)
        self._is_scan = any(self._frame.share_in(box_of(image)) > 0.8 for image in page.images)
        self.words = words_by_turn(page)
        self.tables: dict[int, list[FoundTable]] = {}
        page.close()

    def may_have_table(self, turn: int, follows_one: bool) -> bool:
        """Whether it has a table's caption, or columns of figures under a measure's name."""
        passages = list(map(self._passage, columns_of(self.words[turn])))
        if any(is_caption(line.text) for passage in passages for line in passage.lines):
            return True
        grids = [grid for passage in passages for grid, _ in aligned_tables(passage.lines)]
        if follows_one and any(all(row[0].text for row in grid.rows) for grid in grids):
            return True
        is_named = any(heading_of(cell.text) for x in grids for row in x.rows for cell in row)
        return is_named or (self._is_scan and not any(self.words.values()))

    def view(self, turn: int) -> PageView:
        with _as_damage():
            resolution = 72 * _LONGEST_SIDE / max(self._frame.width, self._frame.height)
            picture = self._page.to_image(resolution, antialias=True).original
        picture, frame = picture.rotate(-90 * turn, expand=True), self._frame.turned(turn)
        return PageView(self.words[turn], picture, frame, self._place, self._is_scan)

    def parts(self) -> Iterator[Part]:
        """Sideways text, such as an axis's name, is left out unless it has a table's caption."""
        for turn, words in self.words.items():
            tables = self.tables.get(turn, [])
            taken = {word for table in tables for word in table.words}
            yield from (table.grid for table in tables)
            for column in columns_of(words):
                passage = self._passage([word for word in column if word not in taken])
                if not turn or any(is_caption(line.text) for line in passage.lines):
                    yield passage

    def _passage(self, words: Sequence[PdfWord]) -> Passage:
        return Passage([placed_line(line, self._place) for line in lines_of(words)], is_prose=True)


def _opened(path: Path) -> Any:
    try:
        import pdfplumber
    except ImportError as error:
        raise _needs_extra("reading a PDF", "pdf") from error
    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    with _as_damage():
        return pdfplumber.open(path)


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # pdfminer raises all kinds of error on a damaged file
        raise InputError(
            f"it is a damaged or locked PDF ({error!r}). Save it again, without a password."
        ) from error


def _too_long(pages: str, limit: int) -> InputError:
    return InputError(
        f"it has {pages}, and the limit is {limit}. Save the pages with the results as a PDF of "
        "their own."
    )


def _needs_extra(what: str, extra: str) -> InputError:
    return InputError(f'{what} needs the extra `{extra}`. Run pip install "mlpaudit[{extra}]".')
