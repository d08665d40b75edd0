"""Tag sequences such as B-PER, I-PER, O, and the entities that they mark."""

import re
from collections.abc import Sequence

import numpy as np

from mlpaudit.counts.class_counts import Array, ClassCounts

_TAG = re.compile(r"([BIESLU])(?:[-_](.+))?|O", re.IGNORECASE)


def are_tags(labels: Sequence[str]) -> bool:
    """Whether the labels are those of IOB, IOBES or BILOU tagging."""
    if not all(map(_TAG.fullmatch, labels)):
        return False
    letters = {label[0].upper() for label in labels}
    has_kinds = all(len(label) > 1 for label in labels if label.upper() != "O")
    # Classes such as B-ALL and B-CLL have neither an O nor two tags of one kind.
    has_parts = "O" in letters or len({label[2:] for label in labels}) < len(labels)
    return (has_kinds and has_parts and bool(letters & {"B", "I"})) or letters == {"B", "I", "O"}


def entity_counts(
    labels: Sequence[str], true: Array, pred: Array
) -> tuple[tuple[str, ...], ClassCounts]:
    """The kinds of entity, and the counts of each. A hit has the same kind, start and end.

    Entities are found as conlleval and seqeval's default mode find them: an I- tag also starts one
    after O or another kind. The rows are one sequence, as the ends of sentences are not known.
    """
    kinds = tuple(sorted({label[2:] for label in labels if label.upper() != "O"}))
    wanted, found = (_entities(labels, kinds, column) for column in (true, pred))
    _, here, there = np.intersect1d(wanted[:, 0], found[:, 0], return_indices=True)
    hits = wanted[here][(wanted[here] == found[there]).all(axis=1)]
    tp, support, predicted = (
        np.bincount(entities[:, 2], minlength=len(kinds)) for entities in (hits, wanted, found)
    )
    return kinds, ClassCounts(tp * 1.0, predicted - tp * 1.0, support - tp * 1.0, tp * 0.0)


def _entities(labels: Sequence[str], kinds: Sequence[str], tags: Array) -> Array:
    """A row (first token, last token, kind) for each entity. A missing tag counts as O."""
    letters = [*(label[0].upper() for label in labels), "O"]
    kind_of = [-1 if label.upper() == "O" else kinds.index(label[2:]) for label in labels]
    kind = np.array([*kind_of, -1])[tags]
    opens, closes = (np.isin(letters, list(these))[tags] for these in ("BSU", "ESLU"))
    breaks = opens[1:] | closes[:-1] | (kind[1:] != kind[:-1])  # between two tokens
    first = np.flatnonzero(np.append(True, breaks) & (kind >= 0))
    last = np.flatnonzero(np.append(breaks, True) & (kind >= 0))
    return np.column_stack([first, last, kind[first]])
