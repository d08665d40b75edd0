"""A PDF's words with their boxes, and the columns and lines that they make."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

from mlpaudit.documents.layout import PlacedLine, Word

SPACE = 0.55
"""The widest gap between two words of one phrase, in font sizes."""


class Box(NamedTuple):
    """From the top left."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> Self:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def shared_width(self, other: "Box") -> float:
        """Negative where there is a gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Box") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def share_in(self, other: "Box") -> float:
        """How much of this box's area is in the other."""
        shared = max(self.shared_width(other), 0) * max(self.shared_height(other), 0)
        return shared and shared / (self.width * self.height)

    def padded(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def within(self, frame: "Box") -> "Box":
        """This box's place on the page, if it is in shares of the frame's width and height."""
        left, right = (frame.left + x * frame.width for x in (self.left, self.right))
        top, bottom = (frame.top + y * frame.height for y in (self.top, self.bottom))
        return Box(left, top, right, bottom)

    def turned(self, quarters: int) -> "Box":
        """After so many quarter turns of the page, clockwise about its origin."""
        once = Box(-self.bottom, self.left, -self.top, self.right)
        return once.turned(quarters - 1) if quarters else self


class PdfWord(NamedTuple):
    text: str
    box: Box
    size: float


def words_by_turn(page: Any) -> dict[int, list[PdfWord]]:
    """The words of pdfplumber's page, by the quarter turns that set them upright.

    They are in the order of drawing, and split where the size changes, as at a footnote mark.
    """
    from pdfplumber.utils.text import extract_words

    turned: dict[int, list[dict[str, Any]]] = {0: []}
    frame = Box(*page.cropbox)
    for character in page.chars:
        drawn = box_of(character)
        if frame.shared_width(drawn) < 0:  # some journals draw the facing page there
            continue
        _, slope, _, _, x, y = character["matrix"]
        quarters = 0 if character["upright"] else 1 if slope > 0 else 3
        box = drawn.turned(quarters)
        # A symbol's font may put its box far below the line, so the baseline is used.
        x, y = x + page.mediabox[0], character["bottom"] + character["y0"] - y
        bottom = Box(x, y, x, y).turned(quarters).bottom + 0.2 * box.height
        placed = {"x0": box.left, "x1": box.right, "top": bottom - box.height, "bottom": bottom}
        own = {**character, **placed, "upright": True, "size": round(box.height, 2)}
        turned.setdefault(quarters, []).append(own)
    return {
        quarters: [
            PdfWord(word["text"].replace("(cid:6)", "±"), box_of(word), word["size"])
            for word in extract_words(
                own, use_text_flow=True, x_tolerance_ratio=0.15, extra_attrs=["size"]
            )
        ]
        for quarters, own in turned.items()
    }


def box_of(found: dict[str, Any]) -> Box:
    """Of a character, a word or an image, as pdfplumber gives it."""
    return Box(found["x0"], found["top"], found["x1"], found["bottom"])


def columns_of(words: Sequence[PdfWord]) -> Iterator[list[PdfWord]]:
    """A page draws one column of text after another, so a long jump upwards starts the next.

    The jump is measured from the last two lines, as a label that spans rows is drawn too low.
    """
    column: list[PdfWord] = []
    earlier = latest = words[0].box.top if words else 0.0
    for word in words:
        if abs(word.box.top - latest) > word.size / 2:
            if word.box.top < min(earlier, latest) - 5 * word.size:
                yield column
                column, latest = [], word.box.top
            earlier, latest = latest, word.box.top
        column.append(word)
    yield column


def lines_of(words: Iterable[PdfWord]) -> list[list[PdfWord]]:
    """From top to bottom, and each from left to right."""
    lines: list[list[PdfWord]] = []
    for word in sorted(words, key=lambda word: word.box.middle):
        first = lines[-1][0] if lines else None
        if first and word.box.middle - first.box.middle < 0.55 * max(word.size, first.size):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.box.left) for line in lines]


def placed_line(line: Sequence[PdfWord], place: str) -> PlacedLine:
    words = [Word(word.text, word.box.left, word.box.right) for word in whole_words(line)]
    space = SPACE * max(word.size for word in line)
    gaps = (b.left - a.right for a, b in pairwise(words))
    text = "".join(
        word.text + ("  " if gap > 2 * space else " ")
        for word, gap in zip(words, [*gaps, 0], strict=True)
    )
    return PlacedLine(text.strip(), place, words, space)


def whole_words(line: Sequence[PdfWord]) -> list[PdfWord]:
    """A subscript joins its word, as in F₁.

    Small text after a figure is dropped as a footnote mark, unless it is a ± or `(0.02)`.
    """
    words: list[PdfWord] = []
    for before, word in zip([None, *line], line, strict=False):
        if not before or word.box.left - before.box.right > 0.15 * before.size:
            words.append(word)
            continue
        is_mark = word.size < 0.9 * before.size and re.search("[0-9%]$", before.text)
        text = "" if is_mark and not re.match(r"±|[(\[{][0-9]*\.", word.text) else word.text
        last = words[-1]
        words[-1] = PdfWord(last.text + text, last.box._replace(right=word.box.right), last.size)
    return words


def text_of(words: Iterable[PdfWord]) -> str:
    """`Accu-` over `racy` is `Accuracy`, and `F-` over `score` is `F-score`."""
    text = "\n".join(" ".join(word.text for word in whole_words(x)) for x in lines_of(words))
    text = re.sub(r"(?<=[A-Za-z][a-z])[-\u2010\u2011\xad]\n(?=[a-z])", "", text)
    return re.sub(r"(?<=[^\W\d][-\u2010\u2011])\n", "", text).replace("\n", " ")
