"""Rows are paired by position only where no column shows that they are in different orders."""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations, product, takewhile
from string import digits
from typing import Any

import numpy as np

from mlpaudit.counts.arrays import count_distinct, encode_values
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.column_names import USUAL, USUAL_NAMES, name_key
from mlpaudit.counts.numerals import is_number
from mlpaudit.counts.spellings import loose_keys
from mlpaudit.errors import InputError
from mlpaudit.read.columns.choice import are_marks, names_an_index
from mlpaudit.read.columns.side_columns import (
    PANDAS_INDEX,
    SIDE,
    SideColumns,
    name_of,
    pandas_index,
)
from mlpaudit.read.columns.suspects import is_id, names_a_split
from mlpaudit.read.rows.rows import TRUE, Rows, SourceRows
from mlpaudit.read.rows.selection import INPUT_FILE
from mlpaudit.words import counted, quoted, typed

_MOST_SHARED, _MOST_UNSHARED = 8, 2
_OF_A_MODEL = re.compile(r"(?i)rank|pred|prob|score|conf|logit|loss|correct|batch")
"""Such a column's order is the model's own, whatever the order of the rows."""


def refuse_other_order(a: SourceRows, b: SourceRows) -> None:
    """Rows may be paired by position where there are as many, and no keys say otherwise."""
    names = a.source.name, b.source.name
    if len(a.rows) != len(b.rows):
        off_by_one = abs(len(a.rows) - len(b.rows)) == 1
        heading = " If a first line is a heading, name it with --true or --pred."
        raise InputError(
            f"{names[0]} has {counted(len(a.rows), 'row')} and {names[1]} has {len(b.rows):,}. "
            "Give the same rows in the same order or, if both have ids, pair them with --id COLUMN."
            f"{heading if off_by_one else ''}"
        )
    ours, theirs = a.side_columns, b.side_columns
    if ours is None or theirs is None or not (pairs := list(dict.fromkeys(_pairs(ours, theirs)))):
        return
    are_alike = all(_affixes(ours.head, x) == _affixes(theirs.head, y) for x, y in pairs)
    as_numbers = ours.is_in_large_files and theirs.is_in_large_files and are_alike
    read = [
        side.read(side.selecting, roles) if as_numbers else side.read([*side.selecting, *roles])
        for side, roles in zip(
            (ours, theirs), map(_distinct, zip(*pairs, strict=True)), strict=True
        )
    ]
    masks = [side.selected(rows) for side, rows in zip((ours, theirs), read, strict=True)]
    if masks[0].sum() == masks[1].sum():
        read = [rows.take(mask) for rows, mask in zip(read, masks, strict=True)]
    ids_agree = False
    for pair in pairs:
        x, y = _comparable(read, pair)
        if len(x) != len(y) or (ids_agree and _is_index(pair[0])):
            continue
        moved, are_ids = x != y, all(is_id(name_of(role)) for role in pair)
        if not moved.any():
            ids_agree |= are_ids
        elif pair[1] == TRUE and moved.mean() < 0.1:  # a few labels were corrected
            continue
        elif np.array_equal(np.sort(x), np.sort(y)) or (are_ids and np.isin(x[moved], y).any()):
            are_unique = all(count_distinct(keys) == len(keys) for keys in (x, y))
            forms = [str(rows.value(role, 0)) for rows, role in _written_apart(read, pair)]
            row = int(moved.argmax())
            raise InputError(_question(names, pair, row, forms, are_unique=are_unique))


def refuse_other_index(columns: Mapping[str, Any]) -> None:
    """Refuse pandas objects whose indexes have the same keys in different orders.

    Either pairing may be meant: predictions that were put in a new Series have a new index.
    """
    indexes = {
        name: x for name, column in columns.items() if (x := pandas_index(column)) is not None
    }
    for (a, ours), (b, theirs) in combinations(indexes.items(), 2):
        if (
            len(ours) == len(theirs)
            and not ours.equals(theirs)
            and ours.isin(theirs).all()
            and theirs.isin(ours).all()
        ):
            raise InputError(
                f"{a} and {b} have the same pandas index in different orders. To pair them by "
                f"index, give {b}.loc[{a}.index]. To pair them by position, give {b}.to_numpy()."
            )


def _pairs(ours: SideColumns, theirs: SideColumns) -> Iterator[tuple[str, str]]:
    """The columns of two inputs that may hold the same keys, the most telling first."""
    a, b = _keys(ours), _keys(theirs)
    by_name = {name_key(name_of(role)): role for role in b if not _is_index(role)}
    shared = [(x, by_name[key]) for x in a if (key := name_key(name_of(x))) in by_name]
    yield from shared[:_MOST_SHARED]
    unshared = [
        [role for role, values in keys.items() if role not in taken and _is_a_key(role, values)]
        for keys, taken in ((a, [x for x, _ in shared]), (b, [y for _, y in shared]))
    ]
    yield from product(*(roles[:_MOST_UNSHARED] for roles in unshared))
    yield from product(filter(_is_index, a), filter(_is_index, b))
    if TRUE in theirs.roles and TRUE not in ours.roles:
        yield from ((x, TRUE) for x in ours.roles if name_key(name_of(x)) in USUAL["true"])


def _keys(side: SideColumns) -> dict[str, list[str]]:
    """The columns that describe the rows and not the model, with their first distinct values."""
    found = {}
    for role in side.roles:
        name = name_of(role)
        values = [str(x) for x in side.head.text[role].values if x is not None]
        if role == PANDAS_INDEX or is_id(name):
            found[role] = values
        elif role.startswith(SIDE) and name != INPUT_FILE and name_key(name) not in USUAL_NAMES:
            is_a_result = _OF_A_MODEL.search(name) or names_a_split(name)
            if not (
                is_a_result or (len(values) == 2 and are_marks(values) and not _is_index(role))
            ):
                found[role] = values
    return dict(sorted(found.items(), key=lambda x: (not is_id(name_of(x[0])), -len(x[1]))))


def _is_a_key(role: str, values: list[str]) -> bool:
    """Whether a column is worth comparing with those of other names."""
    if role == PANDAS_INDEX:
        return values != list(map(str, range(len(values))))
    return is_id(name_of(role)) or (len(values) > 2 and not any(map(is_number, values[:20])))


def _is_index(role: str) -> bool:
    return role == PANDAS_INDEX or names_an_index(name_of(role))


def _distinct(roles: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys(roles))


def _comparable(read: list[Rows], pair: tuple[str, str]) -> list[Array]:
    """Two columns as numbers that are equal where the keys are, without any empty cells."""
    if pair[0] in read[0].numbers and pair[1] in read[1].numbers:
        columns = [rows.numbers[role] for rows, role in zip(read, pair, strict=True)]
        return [column[column >= 0] for column in columns]
    a, b = (
        rows.take(~rows.holding(role, {None, name_of(role)})).text[role]
        for rows, role in zip(read, pair, strict=True)
    )
    texts = [list(map(str, column.values)) for column in (a, b)]
    for (rows, role), own in zip(_written_apart(read, pair), texts, strict=False):
        start, end = _affixes(rows, role)
        own[:] = [text.removeprefix(start).removesuffix(end) for text in own]
    keys = encode_values(loose_keys([*texts[0], *texts[1]])).codes
    return [keys[a.codes], keys[len(a.values) + b.codes]]


def _written_apart(read: list[Rows], pair: tuple[str, str]) -> list[tuple[Rows, str]]:
    """Both columns, if they wrap their keys differently, as `img/5.jpg` and `5` do. Else none."""
    columns = list(zip(read, pair, strict=True))
    if any(role not in rows.text for rows, role in columns):
        return []
    if _affixes(*columns[0]) == _affixes(*columns[1]):
        return []
    a, b = (loose_keys(list(map(str, rows.text[role].values))) for rows, role in columns)
    return columns if set(a).isdisjoint(b) else []


def _affixes(rows: Rows, role: str) -> tuple[str, str]:
    """The start and the end that all of a column's values share, without their inner digits."""
    texts = [str(x) for x in rows.text[role].values if x not in (None, name_of(role))]
    if len(texts) < 2:
        return "", ""
    start, end = _shared_start(texts), _shared_start([text[::-1] for text in texts])[::-1]
    return start.rstrip(digits), end.lstrip(digits)


def _shared_start(texts: list[str]) -> str:
    letters = zip(min(texts), max(texts), strict=False)
    return "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], letters))


def _question(
    names: tuple[str, str], pair: tuple[str, str], row: int, forms: list[str], *, are_unique: bool
) -> str:
    """`forms` has a key of each input, if the two write their keys differently."""
    a, b = (
        "the index" if x == PANDAS_INDEX else "the truth" if x == TRUE else quoted(name_of(x))
        for x in pair
    )
    if pair[0] == pair[1]:
        cause = f"{a} has the same values in {names[0]} and {names[1]}, in another order"
    else:
        cause = f"{a} in {names[0]} has the values of {b} in {names[1]}, in another order"
    by_position = "or delete the column to pair them by position"
    if PANDAS_INDEX in pair:
        advice = (
            "Give the index a name with rename_axis('id'), and pair the rows with --id 'id'. To "
            "pair them by position, use reset_index(drop=True)"
        )
    elif not are_unique:
        advice = f"Put the rows in one order, or give each an id for --id COLUMN, {by_position}"
    elif forms:
        advice = (
            f"One is written as {quoted(forms[0])} and the other as {quoted(forms[1])}. Write "
            f"both alike, under one name, for --id COLUMN, {by_position}"
        )
    elif name_key(name_of(pair[0])) == name_key(name_of(pair[1])):
        advice = f"Pair the rows with --id {typed(name_of(pair[0]))}, {by_position}"
    else:
        advice = f"Give both columns one name, for --id COLUMN, {by_position}"
    return f"{cause} from row {row + 1:,} on. {advice}."
