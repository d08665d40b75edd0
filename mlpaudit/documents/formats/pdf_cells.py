"""Put a table's words into the rows, columns and spanning cells that the model saw.

The model sees a small picture, and the words' places are exact. So where the two disagree, the
words decide: two figures are never one cell, and one phrase is never two.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse, pairwise, product
from math import inf

from mlpaudit.documents.formats.pdf_models import Sighting
from mlpaudit.documents.formats.pdf_words import Box, PdfWord, lines_of, text_of, whole_words
from mlpaudit.documents.layout import CellRow, GridCell
from mlpaudit.documents.tables.headings import heading_of
from mlpaudit.documents.tables.values import is_blank, looks_like_a_score, values_in

_SPANNING = ("table spanning cell", "table projected row header")
_WORD_SPACE = 0.4
"""In font sizes."""

_Words = list[PdfWord]
_Row = list[_Words]
"""The words in each column. Columns that are one cell have the same list."""
_Shared = Callable[[Box, Box], float]


def cells_of(words: Sequence[PdfWord], parts: Sequence[Sighting], place: str) -> list[CellRow]:
    """`parts` has the best first, and its boxes are in the words' units."""
    columns = _bands(parts, "table column", Box.shared_width)
    bands = _bands(parts, "table row", Box.shared_height)
    if not columns or not bands:
        return []
    lines = list(map(whole_words, lines_of(words)))
    columns = _around_figures(columns, lines)
    rows = _rows(lines, bands, columns)
    extents = [Box.around(word.box for cell in row for word in cell) for row in rows]
    for row in rows:
        _join_phrases(row)
    for part in parts:
        if part.label in _SPANNING:
            spanned = [rows[at] for at in _covered(extents, part.box, Box.shared_height)]
            _span(spanned, _covered(columns, part.box, Box.shared_width))
    cells = {id(own): GridCell(text_of(own), place) for row in rows for own in row}
    filled = [at for at in range(len(columns)) if any(row[at] for row in rows)]
    return [[cells[id(row[at])] for at in filled] for row in rows]


def _bands(parts: Iterable[Sighting], label: str, shared: _Shared) -> list[Box]:
    """The rows or the columns, in order. Of two that are mostly the same, the better one stays."""
    kept: list[Box] = []
    for box in (part.box for part in parts if part.label == label):
        if all(2 * shared(box, x) < min(shared(box, box), shared(x, x)) for x in kept):
            kept.append(box)
    return sorted(kept, key=lambda box: box.left if shared is Box.shared_width else box.top)


def _covered(bands: Sequence[Box], box: Box, shared: _Shared) -> list[int]:
    return [at for at, band in enumerate(bands) if 2 * shared(band, box) > shared(band, band)]


def _nearest(bands: Sequence[Box], box: Box, shared: _Shared) -> int:
    return max(range(len(bands)), key=lambda at: shared(bands[at], box))


def _in_columns(line: _Words, columns: Sequence[Box]) -> _Row:
    row: _Row = [[] for _ in columns]
    for word in line:
        row[_nearest(columns, word.box, Box.shared_width)].append(word)
    return row


def _around_figures(columns: Sequence[Box], lines: Sequence[_Words]) -> list[Box]:
    """The columns, split and shifted so that each stack of figures is in one of its own."""
    stacks: list[list[Box]] = []
    for box in sorted(box for line in lines for box in _figures_in(line)):
        if stacks and box.left < max(other.right for other in stacks[-1]):
            stacks[-1].append(box)
        else:
            stacks.append([box])
    # A figure that spans two columns joins their stacks, which then say nothing.
    sure = [Box.around(x) for x in stacks if len(x) > 1 and _is_one_above_another(x)]
    fitted: list[tuple[Box, Box | None]] = []
    for at, column in enumerate(columns):
        own = [stack for stack in sure if _nearest(columns, stack, Box.shared_width) == at]
        if any(one.shared_height(other) <= 0 for one, other in pairwise(own)):
            own = [Box.around(own)]
        fitted += [(column if len(own) == 1 else x, x) for x in own] or [(column, None)]
    edges = [fitted[0][0].left]
    for (left, before), (right, after) in pairwise(fitted):
        edge = min((left.right + right.left) / 2, after.left if after else inf)
        edges.append(max(edge, before.right if before else -inf, edges[-1]))
    edges.append(max(fitted[-1][0].right, edges[-1]))
    return [columns[0]._replace(left=left, right=right) for left, right in pairwise(edges)]


def _figures_in(line: _Words) -> Iterator[Box]:
    """Each phrase that is a figure. One after a ± or in brackets belongs to its neighbour."""
    starts = [at for at in range(1, len(line)) if not _is_one_space(line[at - 1], line[at])]
    for start, stop in pairwise([0, *starts, len(line)]):
        is_second = start and line[start - 1].text[-1] in "±([,;-–/"
        if not is_second and values_in(text_of(line[start:stop])) and line[start].text[0] != "+":
            yield Box.around(word.box for word in line[start:stop])


def _is_one_above_another(boxes: Sequence[Box]) -> bool:
    in_order = sorted(boxes, key=lambda box: box.top)
    return all(2 * a.shared_height(b) < a.height for a, b in pairwise(in_order))


def _is_one_space(before: PdfWord, after: PdfWord) -> bool:
    gap = after.box.left - before.box.right
    return 0 < gap < _WORD_SPACE * before.size and before.box.shared_height(after.box) > 0


def _rows(lines: Sequence[_Words], bands: Sequence[Box], columns: Sequence[Box]) -> list[_Row]:
    """Lines join where the model has them in one row, unless each has its own figures."""
    rows: list[_Row] = []
    last = None
    split = [_in_columns(line, columns) for line in lines]
    boxes = [Box.around(word.box for word in line) for line in lines]
    nearest = [_nearest(bands, box, Box.shared_height) for box in boxes]
    scored = {band for band, row in zip(nearest, split, strict=True) if _has_scores(row)}
    for at, (row, band) in enumerate(zip(split, nearest, strict=True)):
        below = split[at + 1] if at + 1 < len(split) else row
        is_a_name = not any(row[1:]) and not below[0] and _has_scores(below)
        if is_a_name and band == last and band not in scored:
            band = nearest[at + 1]  # a name starts above its figures, and is no part of the header
        if band == last and not any(map(_are_two_cells, rows[-1], row)):
            rows[-1] = [above + below for above, below in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
        last = band
    return rows


def _are_two_cells(above: _Words, below: _Words) -> bool:
    """Two figures are, and so are a heading and a score. `0.91` over `(0.88, 0.93)` is one."""
    first, second = text_of(above), text_of(below)
    if not first or not second or values_in(f"{first} {second}"):
        return False
    is_open = first.count("(") + first.count("[") > first.count(")") + first.count("]")
    return not (is_open or first.endswith(":")) and bool(
        looks_like_a_score(second) or (values_in(first) and values_in(second))
    )


def _join_phrases(row: _Row) -> None:
    """Make one cell of words that run on into the next column, as a group's heading does."""
    for start, stop in pairwise([at for at, cell in enumerate(row) if cell]):
        left, right = row[start], row[stop]
        if any(_is_one_space(*pair) for pair in product(left[-50:], right[:50])):
            texts = text_of(left), text_of(right)
            if not any(map(values_in, texts)) and not all(map(heading_of, texts)):
                for at in range(start + 1, stop + 1):
                    _merge([row], left, row[at])


def _merge(rows: Sequence[_Row], kept: _Words, other: _Words) -> None:
    if other is not kept:
        kept += other
        for row in rows:
            row[:] = [kept if cell is other else cell for cell in row]


def _span(rows: Sequence[_Row], columns: Sequence[int]) -> None:
    """Sideways, a cell spreads only over empty ones. Downwards, it also takes in further lines."""
    for row, (left, right) in product(rows, pairwise(columns)):
        if not row[left] or not row[right]:
            _merge([row], row[left], row[right])
    if not columns or not any(map(_has_scores, rows)):
        return
    first = columns[0]
    rows = [row for row in rows if row[first] or _has_scores(row)]
    shapes = {tuple(cell is row[first] for cell in row) for row in rows}
    figures = sum(bool(values_in(text_of(row[first]))) for row in rows)
    # Rows with figures straight after the cell would have nothing else to tell them apart.
    rests = [[text_of(x) for x in row[first + 1 :] if x is not row[first]] for row in rows]
    nexts = [next(filterfalse(is_blank, rest), "") for rest in rests]
    is_each_named = all(row[first] for row in rows)
    results = sum(bool(values_in(x)) if is_each_named else looks_like_a_score(x) for x in nexts)
    is_one = len(shapes) == 1 and (figures == 0 or sum(bool(row[first]) for row in rows) == 1)
    if is_one and (figures or results < 2):
        for row in rows[1:]:
            _merge(rows, rows[0][first], row[first])


def _has_scores(row: _Row) -> bool:
    return any(looks_like_a_score(text_of(cell)) for cell in row)
