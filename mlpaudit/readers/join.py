"""Rows that belong together: repeats of one id, and the rows of two files."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlpaudit.counts.arrays import Coded
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.evidence import RepeatedIds
from mlpaudit.counts.labels import Missing
from mlpaudit.errors import InputError
from mlpaudit.readers.files.context import ReadContext
from mlpaudit.readers.files.query import id_texts
from mlpaudit.readers.rows import BY, ID, INDEX, LIKELY_ID, MARK, SCORES, TRUTH_MARK, WEIGHT, Rows
from mlpaudit.words import counted, listed, quoted

NOWHERE = -1

_EXAMPLES = 5
_DIFFERENCE = {"true": "true class", "pred": "prediction"}


def without_repeats(rows: Rows, space: ReadContext) -> tuple[Rows, RepeatedIds | None]:
    """Each id's first row. Rows that share an id must agree."""
    if ID not in rows.numbers:
        return rows, None
    ids, order = rows.numbers[ID], np.arange(len(rows))
    first = np.full(ids.max() + 1, len(rows))
    np.minimum.at(first, ids, order)
    repeats = np.flatnonzero(first[ids] != order)
    if not len(repeats):
        return rows, None
    originals = first[ids[repeats]]
    for role, differs in _differences(rows, repeats, originals):
        if len(odd := repeats[differs][:1]):
            raise InputError(
                f"{space.place(rows.numbers[MARK][odd])}: the id "
                f"{listed(id_texts(space.engine, ids[odd]))} has another "
                f"{_DIFFERENCE.get(role, role.removeprefix(BY))} than in "
                f"{space.place(rows.numbers[MARK][first[ids[odd]]])}. Keep one row for each id, "
                "or leave out --id to count every row."
            )
    repeated = np.unique(originals)
    examples = tuple(id_texts(space.engine, ids[repeated[:_EXAMPLES]]))
    return rows.take(first[ids] == order), RepeatedIds(len(repeated), len(repeats), examples)


def _differences(rows: Rows, these: Array, those: Array) -> Iterator[tuple[str, Array]]:
    """Scores may differ a little, as another batch or device rounds differently."""
    for role, (codes, _) in rows.text.items():
        yield role, codes[these] != codes[those]
    if (weights := rows.numbers.get(WEIGHT)) is not None:
        yield WEIGHT, weights[these] != weights[those]
    if (scores := rows.numbers.get(SCORES)) is not None:
        alike = np.isclose(scores[these], scores[those], rtol=0.01, atol=0.01, equal_nan=True)
        yield "score", np.asarray(~alike.all(axis=1))


def partners(rows: Rows, others: Rows) -> Array:
    """For each row, the place among the others of the row with its id, or NOWHERE."""
    ids, other_ids = rows.numbers[ID], others.numbers[ID]
    places = np.full(max(ids.max(), other_ids.max()) + 1, NOWHERE)
    places[other_ids] = np.arange(len(other_ids))
    return np.asarray(places[ids])


def unmatched(rows: Rows, found: Array, space: ReadContext) -> str:
    """`3 ids ('a', 'b' and 'c')`."""
    lost = rows.numbers[ID][found == NOWHERE]
    examples = ", ".join(map(quoted, id_texts(space.engine, lost[:_EXAMPLES])))
    return f"{counted(len(lost), 'id')} ({examples}{', …' * (len(lost) > _EXAMPLES)})"


def check_positions(a: Rows, b: Rows, names: tuple[str, str], space: ReadContext) -> None:
    """Rows are paired by position only where the files are as long, and no ids say otherwise."""
    if len(a) != len(b):
        heading = " If a first line is a heading, name it with --true or --pred."
        raise InputError(
            f"{names[0]} has {counted(len(a), 'row')} and {names[1]} has {len(b):,}. "
            "Give the same rows in the same order, or pair them with --id COLUMN."
            + heading
            * (abs(len(a) - len(b)) == 1)
        )
    if LIKELY_ID in a.numbers and LIKELY_ID in b.numbers:
        ours, theirs = a.numbers[LIKELY_ID], b.numbers[LIKELY_ID]
        moved = ours != theirs
        if moved.any() and (moved := moved & np.isin(ours, theirs)).any():
            raise InputError(
                f"{space.place(a.numbers[MARK][moved])}: the id "
                f"{listed(id_texts(space.engine, ours[moved][:1]))} stands in another row of "
                f"{names[1]}. Pair the rows with --id COLUMN, or delete that column to pair them "
                "by position."
            )
    if INDEX in a.numbers and INDEX in b.numbers:
        ours, theirs = a.numbers[INDEX], b.numbers[INDEX]
        moved = ours != theirs
        if moved.any() and np.array_equal(np.unique(ours), np.sort(theirs)):
            raise InputError(
                f"{space.place(a.numbers[MARK][moved])}: the first column is an index, and "
                f"{names[1]} has the same one in another order. Pair the rows by it with --id "
                "(it is column1 if it has no name), or delete it to pair them by position."
            )


def with_truth(
    answers: Rows, truth: Rows, names: tuple[str, str], missing: Missing | None, space: ReadContext
) -> Rows:
    """The truth's rows, each with its prediction."""
    if ID in truth.numbers:
        answers = _in_order_of(truth, answers, names, missing, space)
    else:
        check_positions(answers, truth, names, space)
    numbers = truth.numbers | {MARK: answers.numbers[MARK], TRUTH_MARK: truth.numbers[MARK]}
    return replace(answers, text=answers.text | truth.text, numbers=answers.numbers | numbers)


def _in_order_of(
    truth: Rows, answers: Rows, names: tuple[str, str], missing: Missing | None, space: ReadContext
) -> Rows:
    """An id without a prediction has an empty one. A prediction without truth cannot be scored."""
    found, scored = partners(truth, answers), partners(answers, truth)
    absent = found == NOWHERE
    if absent.all():
        raise InputError(
            f"{names[0]} and {names[1]} share no id: one has {unmatched(answers, scored, space)}, "
            f"and the other {unmatched(truth, found, space)}. Write the ids alike."
        )
    if extra := int((scored == NOWHERE).sum()):
        space.left_out["id not in the truth file"] += extra
        space.notes.append(f"{names[1]} has no truth for {unmatched(answers, scored, space)}.")
    answers = answers.take(found)
    if not absent.any():
        return answers
    lack = f"{names[0]} has no prediction for {unmatched(truth, found, space)} of {names[1]}."
    if missing is None:
        raise InputError(
            f"{lack} Use --missing wrong to count them as errors, or --missing drop to leave "
            "them out."
        )
    if WEIGHT in answers.numbers and missing == "wrong":
        raise InputError(f"{lack} To count them as errors, put the weights in the truth file.")
    space.notes.append(lack)
    text = {
        role: Coded(np.where(absent, len(values), codes), [*values, None])
        for role, (codes, values) in answers.text.items()
    }
    for numbers in answers.numbers.values():
        if numbers.dtype.kind == "f":
            numbers[absent] = np.nan if numbers.ndim == 2 else 0
    answers.numbers[MARK][absent] = truth.numbers[MARK][absent]
    return replace(answers, text=text)
