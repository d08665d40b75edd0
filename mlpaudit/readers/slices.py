"""The rows, or the cells of a group-by, that share each value of a --by column."""

from collections.abc import Iterator, Mapping

import numpy as np

from mlpaudit.counts.arrays import encode
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.labels import label_text, sort_labels
from mlpaudit.errors import InputError
from mlpaudit.readers.options import MOST_SLICES
from mlpaudit.words import counted, quoted

EMPTY_SLICE = "(empty)"


def slice_rows(by: object, size: int) -> Iterator[tuple[str, str, Array]]:
    """Each slice's column, value and indexes. `by` is one column, or a mapping of them by name."""
    if by is None:
        return
    columns = by if isinstance(by, Mapping) else {getattr(by, "name", None) or "group": by}
    for name, column in columns.items():
        subject = f"by {quoted(str(name))}"
        codes, values = encode(column, subject)
        if len(codes) != size:
            raise InputError(
                f"{subject} has {counted(len(codes), 'value')}. "
                f"Give one for each of the {size:,} rows."
            )
        texts = {
            code: label_text(values[code]) or EMPTY_SLICE for code in np.unique(codes).tolist()
        }
        ordered = sort_labels(set(texts.values()))
        if len(ordered) > MOST_SLICES:
            raise InputError(
                f"{subject} has {len(ordered):,} different values, and the limit is "
                f"{MOST_SLICES:,} slices. Put them in at most {MOST_SLICES:,} groups."
            )
        place = {text: index for index, text in enumerate(ordered)}
        places = [place.get(texts.get(code, ""), 0) for code in range(len(values))]
        group = np.array(places, dtype=np.intp)[codes]
        rows = np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1])
        yield from ((str(name), text, taken) for text, taken in zip(ordered, rows, strict=False))
