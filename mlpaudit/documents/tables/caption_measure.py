"""The one measure that a caption names, as in `Table 2: Test accuracy on MNIST`."""

import re

from mlpaudit.documents.tables.headings import (
    BY_CLASS,
    NOT_RESULTS,
    NOT_SCORES,
    Heading,
    heading_of,
    longest_name,
    mentions_a_measure,
    words_of,
)
from mlpaudit.documents.tables.spelling import DETECTION_RATE
from mlpaudit.measures.registry import AVERAGES

_SAYS_NO_MORE = re.compile(
    r"(?i)\((sd|std|standard deviation)\W*\)|\btrain(ing)? (and|&) (?=test|val)"
    r"|(?<=accuracy)( rates?|\W+(averaged?|avg)\b)"
)
_JOINS = re.compile(r"\b(and|vs|versus|class|classes|correlations?)\b")
_OF_THE_CELLS = re.compile(
    r"(?i)report|\bshow|denote|terms of|metric|measured|\b(value|number|result)s\b"
)
_WORDS_AFTER = 2
"""Further on, a word such as `size` says what was varied, and not what the cells hold."""


def measure_in_caption(text: str) -> Heading | None:
    """After a title such as `Results`, a later sentence may name it."""
    title, *notes = _sentences(text)
    if mentions_a_measure(title) or not re.search("(?i)result|performance|compar", title):
        return _measure_in(title)
    named = [x for x in (title, *notes) if mentions_a_measure(x) or _measure_in(x)]
    headings = set(map(_measure_in, named))
    is_of_the_cells = any(x is title or _OF_THE_CELLS.search(x) for x in named)
    return headings.pop() if len(headings) == 1 and is_of_the_cells else None


def is_plain(caption: str) -> bool:
    """Whether its first sentence names the measure, and nothing else that a column may hold."""
    title = _sentences(caption)[0]
    others = NOT_SCORES.search(" ".join(words_of(title))) or BY_CLASS.search(title)
    return bool(_measure_in(title)) and not others


def _sentences(caption: str) -> list[str]:
    return re.sub(r"(?i)^\W*table ?[0-9IVX.]*\W*", "", caption).split(". ")


def _measure_in(sentence: str) -> Heading | None:
    plain = _SAYS_NO_MORE.sub("", sentence.replace("ccuracies", "ccuracy"))
    words = [word for word in words_of(plain) if word != "("]
    if not (span := longest_name(words)):
        return None
    start, stop = span
    name, after = words[start:stop], words[stop:]
    if after[: len(name) + 1] == ["and", *name]:  # total accuracy and accuracy of each class
        after = after[len(name) + 1 :]
    near = " ".join((*words[:start], *after[:_WORDS_AFTER]))
    others = " ".join(word for word in words if word not in name)
    if mentions_a_measure(others) or NOT_RESULTS.search(others):
        return None
    if _JOINS.search(near) or NOT_SCORES.search(near):
        return None
    heading = heading_of(" ".join((*(word for word in words if word in AVERAGES), *name)))
    is_clear = heading and not heading.qualifier and heading.abbreviation in ("", DETECTION_RATE)
    return heading if is_clear else None
