"""Whatever form the cells have, they become one label a row, or one set of labels."""

from typing import NamedTuple

from mlpaudit.counts.labels import Labelling
from mlpaudit.readers.class_names import ClassNames
from mlpaudit.readers.label_checks import in_the_same_terms
from mlpaudit.readers.label_lists import as_label_sets
from mlpaudit.readers.list_cells import with_label_lists
from mlpaudit.readers.options import ReadOptions
from mlpaudit.readers.rows import Rows
from mlpaudit.readers.sequences import are_sequences, as_tokens, order_notes, with_one_label_a_row
from mlpaudit.readers.stray_rows import refuse_stray_rows


class LabelledRows(NamedTuple):
    rows: Rows
    labelling: Labelling
    multilabel: bool
    notes: list[str]


def with_final_labels(rows: Rows, options: ReadOptions) -> LabelledRows:
    """The rows with their labels as they will be counted, and notes on how those were read."""
    labelling, multilabel = options.labelling, options.multilabel is not None
    is_text = rows.indicator_labels is None
    if options.multilabel is None:
        rows, notes = with_one_label_a_row(rows, labelling)
    else:
        rows = with_label_lists(rows, options.multilabel) if is_text else rows
        if is_text and not rows.marked_labels and are_sequences(rows):
            (rows, notes), multilabel = as_tokens(rows, labelling), False
        else:
            on_order = order_notes(rows) if is_text and not rows.marked_labels else []
            rows, labelling, notes = as_label_sets(rows, labelling)
            notes += on_order
    if options.names and is_text:
        names = ClassNames(options.names, labelling)
        rows, labelling = names.of_rows(rows), names.labelling
        notes += names.notes(rows)
    if not multilabel:
        refuse_stray_rows(rows, labelling)
        rows, on_spelling = in_the_same_terms(rows, labelling, options.positive)
        notes += on_spelling
    return LabelledRows(rows, labelling, multilabel, notes)
