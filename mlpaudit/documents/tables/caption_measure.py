"""The one measure that a caption names, as in `Table 2: Test accuracy on MNIST`."""

import re

from mlpaudit.documents.tables.headings import (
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
    r"|(?<=accuracy) rates?"
)
_JOINS = re.compile(r"\b(and|vs|versus|class|classes|correlations?)\b")
_WORDS_AFTER = 2
"""Further on, a word such as `size` says what was varied, and not what the cells hold."""


def measure_in_caption(text: str) -> Heading | None:
    """After a title such as `Results`, a later sentence may name it."""
    title, *notes = re.sub(r"(?i)^\W*table ?[0-9IVX.]*\W*", "", text).split(". ")
    if mentions_a_measure(title) or not re.search("(?i)result|performance|compar", title):
        return _measure_in(title)
    named = [x for x in (title, *notes) if mentions_a_measure(x) or _measure_in(x)]
    headings = set(map(_measure_in, named))
    return headings.pop() if len(headings) == 1 else None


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
    if mentions_a_measure(others) or any(x.search(near) for x in (_JOINS, NOT_SCORES, NOT_RESULTS)):
        return None
    heading = heading_of(" ".join((*(word for word in words if word in AVERAGES), *name)))
    is_plain = heading and not heading.qualifier and heading.abbreviation in ("", DETECTION_RATE)
    return heading if is_plain else None
