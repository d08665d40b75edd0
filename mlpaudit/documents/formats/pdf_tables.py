"""The tables on one page of a PDF, as the models find them, with their captions and pictures."""

import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import groupby, pairwise
from math import inf
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from mlpaudit.documents.captions import STARTS_WITH_TABLE, is_caption
from mlpaudit.documents.formats.pdf_cells import cells_of
from mlpaudit.documents.formats.pdf_models import TableModels
from mlpaudit.documents.formats.pdf_words import (
    Box,
    PdfWord,
    columns_of,
    lines_of,
    placed_line,
    text_of,
)
from mlpaudit.documents.layout import CellGrid, Passage
from mlpaudit.documents.tables.headings import heading_of
from mlpaudit.documents.tables.values import values_in
from mlpaudit.documents.text.passages import read_part

if TYPE_CHECKING:
    from PIL.Image import Image

_UNCLEAR = "But some of the table's cells ran together, so it may have been misread."
_RUN_TOGETHER = re.compile(r"[0-9]*\.[0-9]+%? [0-9][^A-Za-z]*")
_OF_A_FIGURE = re.compile(r"(?i)fig(ure|\.)? ?[0-9]+[.:]")

_SURE_WITHOUT_CAPTION = 0.9
_FEWEST_WORDS = 4
"""A table with fewer is a picture."""
_MARGIN = 6
"""Around a table's picture, in points."""
_FARTHEST_CAPTION, _FARTHEST_COLUMN = 45, 100
_MOST_CAPTION_LINES = 10
_WIDEST_PICTURE = 1000


class PageView(NamedTuple):
    """A page, turned so that these words are upright."""

    words: Sequence[PdfWord]
    picture: "Image"
    frame: Box
    """What the picture shows, in the words' units."""
    place: str
    is_scan: bool
    """One picture fills it, so any words are from someone else's OCR."""

    def pixels(self, box: Box) -> tuple[int, int, int, int]:
        """Where the box is in the picture."""
        scale, origin = self.picture.width / self.frame.width, self.frame[:2] * 2
        edges = [round((edge - start) * scale) for edge, start in zip(box, origin, strict=True)]
        width, height = self.picture.size
        left, top = min(max(edges[0], 0), width - 1), min(max(edges[1], 0), height - 1)
        return left, top, min(max(edges[2], left + 1), width), min(max(edges[3], top + 1), height)

    def crop(self, box: Box) -> "Image":
        return self.picture.crop(self.pixels(box))


class FoundTable(NamedTuple):
    grid: CellGrid
    words: Sequence[PdfWord]
    """Its own and its caption's, which are then no part of the running text."""


def tables_on(page: PageView, models: TableModels) -> Iterator[FoundTable]:
    """From top to bottom."""
    areas = _areas(page, models, {})
    captions = _captions(list(areas), page.words)
    if areas and sum(is_caption(text_of(caption)) for caption in captions) > len(areas):
        areas = _areas(page, models, areas)
        captions = _captions(list(areas), page.words)
    paired = _paired(list(areas), captions)
    taken = {word for caption in paired.values() for word in caption}
    taken |= {word for area in areas for word in _words_in(area, page.words)}
    for area in sorted(areas, key=lambda box: box.top):
        if area in paired or areas[area] >= _SURE_WITHOUT_CAPTION:
            others = [word for word in page.words if word not in taken]
            box = _with_rows_beside(_with_columns_beside(area, page.words, others), others)
            if table := _table(page, box, paired.get(area, []), models):
                taken.update(table.words)
                yield table


def _areas(page: PageView, models: TableModels, known: dict[Box, float]) -> dict[Box, float]:
    """With their scores. The known ones are painted out, so that the model looks for others."""
    areas, picture = dict(known), page.picture.copy()
    for box in known:
        picture.paste("white", page.pixels(box.padded(_MARGIN)))
    for label, score, shares in models.tables(picture):
        for box in _between_captions(shares.within(page.frame), page.words):
            if label == "table" and all(max(box.share_in(x), x.share_in(box)) < 0.3 for x in areas):
                areas[box] = score
    return areas


def _words_in(box: Box, words: Iterable[PdfWord]) -> list[PdfWord]:
    return [word for word in words if word.box.share_in(box) > 0.5]


def _between_captions(box: Box, words: Sequence[PdfWord]) -> Iterator[Box]:
    """The model's box often cuts through words, and may take in a caption or two tables."""
    touched = [word for word in words if word.box.share_in(box) > 0.1]
    if len(touched) < _FEWEST_WORDS:
        yield box
        return
    for is_a_caption, run in groupby(lines_of(touched), lambda line: _is_any_caption(line, words)):
        if not is_a_caption and len(lines := list(run)) > 1:
            yield Box.around(word.box for line in lines for word in line)


def _is_any_caption(line: Sequence[PdfWord], words: Sequence[PdfWord]) -> bool:
    """A table's or a figure's, though its first words may be left of the box."""
    start = line[0].box._replace(left=line[0].box.left - 8 * line[0].size)
    texts = text_of(line), text_of({*_words_in(start, words), *line})
    return any(is_caption(text) or _OF_A_FIGURE.match(text) for text in texts)


def _with_columns_beside(box: Box, words: Sequence[PdfWord], others: Sequence[PdfWord]) -> Box:
    """Take in the last columns, if the model's box stops short of figures in most of its rows."""
    own = lines_of(_words_in(box, words))
    rows = [line[0].box for line in own if values_in(line[-1].text)]
    band = box._replace(left=box.right, right=box.right + _FARTHEST_COLUMN)
    lines = lines_of(_words_in(band, others))
    in_rows = [x for x in lines if any(abs(x[0].box.middle - y.middle) < 1 for y in rows)]
    figures = [line[0].box for line in in_rows if all(values_in(word.text) for word in line)]
    if len(figures) < max(2, 0.7 * len(rows)):
        return box
    right = max(figure.right for figure in figures)
    reached = [word.box for line in lines for word in line if word.box.left < right]
    return _with_columns_beside(Box.around([box, *reached]), words, others)


def _with_rows_beside(box: Box, others: Sequence[PdfWord]) -> Box:
    """Take in a header or a last row that the model's box just misses."""
    band = box.padded(_MARGIN)._replace(top=-inf, bottom=inf)
    lines = lines_of(_words_in(band, others))
    above = [line for line in reversed(lines) if line[0].box.middle < box.top]
    for side in (above, [line for line in lines if line[0].box.middle > box.bottom]):
        for line in side:
            own = Box.around(word.box for word in line)
            cells = placed_line(line, "").text.split("  ")
            fitting = sum(bool(heading_of(x) if side is above else values_in(x)) for x in cells)
            if -own.shared_height(box) > 1.2 * line[0].size or not 2 * fitting >= len(cells) > 1:
                break
            box = Box.around([box, own])
    return box


def _table(
    page: PageView, box: Box, caption: Sequence[PdfWord], models: TableModels
) -> FoundTable | None:
    own = _words_in(box, page.words)
    is_picture = len(own) < _FEWEST_WORDS
    if (is_picture and not caption and page.words) or _is_a_tools_report(own):
        return None
    frame = box.padded(_MARGIN)
    picture = page.crop(frame)
    words = list(_read_by_ocr(picture, frame, models)) if is_picture else own
    if is_picture and own and len(words) <= 2 * len(own) + _FEWEST_WORDS:
        return None  # a corner of a table that has its text
    parts = [part._replace(box=part.box.within(frame)) for part in models.parts(picture)]
    rows = cells_of(words, parts, page.place)
    if len(rows) < 2 or len(rows[0]) < 2:
        return None
    is_unclear = any(_RUN_TOGETHER.fullmatch(cell.text) for row in rows for cell in row)
    shown = page.crop(Box.around([box, *(word.box for word in caption)]).padded(_MARGIN))
    grid = CellGrid(
        rows,
        page.place,
        text_of(caption),
        doubt=_UNCLEAR if is_unclear else None,
        picture=_as_png(shown),
        by_ocr=is_picture or page.is_scan,
    )
    return FoundTable(grid, [*own, *caption])


def _is_a_tools_report(words: Sequence[PdfWord]) -> bool:
    """Such a report has a reader of its own, which knows what its rows mean."""
    passage = Passage([placed_line(line, "") for line in lines_of(words)], is_prose=True)
    return any(x.drafts and (not x.grid or x.grid.name) for x in read_part(passage, ()))


def _read_by_ocr(picture: "Image", frame: Box, models: TableModels) -> Iterator[PdfWord]:
    """OCR's boxes are loose, and would touch their neighbours. One size keeps words apart."""
    found = [(text, shares.within(frame)) for text, _, shares in models.texts(picture)]
    size = 0.7 * median([box.height for _, box in found] or [0])
    for (text, box), (after, next_box) in pairwise([*found, ("", frame)]):
        inset = min(0.1 * size, box.width / 4)
        top, right = box.middle - size / 2, box.right - inset
        is_near = box.shared_height(next_box) > 0 and 0 < next_box.left - right < 0.8 * size
        if is_near and not values_in(text) and not values_in(after):
            right = max(right, next_box.left - 0.2 * size)
        yield PdfWord(text, Box(box.left + inset, top, right, top + size), size)


def _paired(tables: Sequence[Box], captions: Sequence[list[PdfWord]]) -> dict[Box, list[PdfWord]]:
    """Between two tables, a caption heads the lower one, unless that leaves a table with none."""
    return max((_nearest(tables, captions, x) for x in (False, True)), key=len)


def _nearest(
    tables: Sequence[Box], captions: Sequence[list[PdfWord]], prefers_below: bool
) -> dict[Box, list[PdfWord]]:
    pairs = []
    for caption in captions:
        own = Box.around(word.box for word in caption)
        for table in tables:
            gap = max(-own.shared_width(table), 0) + max(-own.shared_height(table), 0)
            if gap <= _FARTHEST_CAPTION:
                is_astray = (own.top > table.middle) != prefers_below
                pairs.append((not is_caption(text_of(caption)), is_astray, gap, table, caption))
    paired: dict[Box, list[PdfWord]] = {}
    for *_, table, caption in sorted(pairs):
        if caption not in paired.values():
            paired.setdefault(table, caption)
    return paired


def _captions(tables: Sequence[Box], words: Sequence[PdfWord]) -> list[list[PdfWord]]:
    """Each paragraph outside the tables that starts as `Table 2` does."""
    captions = []
    for column in columns_of(words):
        lines = lines_of(x for x in column if all(x.box.share_in(t) <= 0.5 for t in tables))
        for at, line in enumerate(lines):
            if STARTS_WITH_TABLE.match(text_of(line)):
                caption = list(line)
                for below in lines[at + 1 : at + _MOST_CAPTION_LINES]:
                    gap = -Box.around(x.box for x in caption).shared_height(below[0].box)
                    if gap > 0.8 * below[0].size or is_caption(text_of(below)):
                        break
                    caption += below
                captions.append(caption)
    return captions


def _as_png(picture: "Image") -> bytes:
    """In 16 greys, which keeps a table to some tens of kilobytes."""
    grey, stream = picture.convert("L"), BytesIO()
    grey.thumbnail((_WIDEST_PICTURE, 2 * _WIDEST_PICTURE))
    grey.quantize(16).save(stream, "PNG", bits=4)
    return stream.getvalue()
