"""Slips that need the rows in their order: batches, entities of several tokens, and own scores."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec import structs

from mlpaudit.claims.slips.common import MOST_ROWS_REPLAYED, Slipped, value_of, values_of
from mlpaudit.counts.class_counts import Array, ClassCounts
from mlpaudit.counts.evidence import Evidence, RowOrder
from mlpaudit.counts.tags import are_tags, entity_counts
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import AVERAGES
from mlpaudit.words import amount, counted, quoted

BATCH_SIZES = (32, 64, 16, 128, 256, 8, 512, 100, 1024, 50, 1000, 10, 4)
"""The most usual first."""
MOST_BATCH_CELLS = 500_000
"""Batches times classes."""
MOST_BATCHES_RANKED = 32

_MEANS_OVER_ROWS = ("log_loss", "brier", "mse", "top_k_accuracy")


def last_batch_dropped(
    reference: Reference, evidence: Evidence, options: Options
) -> Iterator[Slipped]:
    """As with PyTorch's `drop_last=True`, or `steps = rows // batch_size` in Keras."""
    order = _order_for(reference, evidence)
    rows = len(order.true) if order else 0
    kept = {rows - rows % size: size for size in reversed(_sizes(rows)) if rows % size}
    for first, size in sorted(kept.items(), key=lambda pair: BATCH_SIZES.index(pair[1])):
        value = _of_rows(reference, evidence, options, 0, first)
        yield Slipped(value, f"{size}, on the first {first:,} of {rows:,} rows")


def mean_over_batches(
    reference: Reference, evidence: Evidence, options: Options
) -> Iterator[Slipped]:
    """Each batch counts alike, however short, and averages run over the classes that it has."""
    if not (order := _order_for(reference, evidence)):
        return
    rows, classes = len(order.true), len(evidence.labels)
    of_seen = structs.replace(options, classes="seen")
    for size in _sizes(rows):
        batches, full = -(-rows // size), rows - rows % size
        if reference.measure.reads == "counts" and batches * classes <= MOST_BATCH_CELLS:
            counts = _counts_by_batch(order, size, classes)
            values = values_of(reference, counts, evidence.labels, of_seen)
        elif reference.measure.id in _MEANS_OVER_ROWS and full < rows:
            parts = [_of_rows(reference, evidence, of_seen, *x) for x in ((0, full), (full, rows))]
            values = np.repeat(np.array(parts, float), [batches - 1, 1])
        elif reference.measure.reads == "probabilities" and batches <= MOST_BATCHES_RANKED:
            starts = range(0, rows, size)
            parts = [_of_rows(reference, evidence, of_seen, at, at + size) for at in starts]
            values = np.array(parts, float)
        else:
            continue
        yield Slipped(None if np.isnan(values).any() else float(values.mean()), str(size))


def by_entity(reference: Reference, evidence: Evidence, options: Options) -> Iterator[Slipped]:
    measure, order = reference.measure, evidence.order
    is_usual = measure.family in ("precision", "recall", "fscore") and measure.scope in AVERAGES
    if order and is_usual and are_tags(evidence.labels):
        kinds, counts = entity_counts(evidence.labels, order.true, order.pred)
        if counts.support.any():
            value = values_of(reference, counts, kinds, structs.replace(options, classes="seen"))
            found = counted(counts.support.sum(), "entity", "entities")
            yield Slipped(float(value), f"{amount(counts.tp.sum())} of {found} found")


def mean_of_a_column(reference: Reference, evidence: Evidence, _: Options) -> Iterator[Slipped]:
    """The input marks each row right or wrong by a rule of its own, as `acc_norm` does."""
    if evidence.order and reference.measure.id in ("accuracy", "subset_accuracy"):
        yield from (Slipped(mean, quoted(name)) for name, mean in evidence.order.own_marks)


def _order_for(reference: Reference, evidence: Evidence) -> RowOrder | None:
    order = evidence.order
    is_short = order is not None and len(order.true) <= MOST_ROWS_REPLAYED
    return order if is_short and not evidence.tally.weighted else None


def _sizes(rows: int) -> list[int]:
    return [size for size in BATCH_SIZES if size < rows]


def _of_rows(
    reference: Reference, evidence: Evidence, options: Options, start: int, stop: int
) -> float | None:
    order, scores = evidence.order, evidence.probabilities
    assert order is not None
    part = Evidence.of_rows(evidence.labels, order.true[start:stop], order.pred[start:stop])
    part = replace(part, tally=replace(part.tally, declared=evidence.tally.declared))
    if scores is not None and reference.measure.reads == "probabilities":
        part = replace(part, probabilities=scores.take(np.arange(start, start + part.tally.rows)))
    return value_of(reference, part, options)


def _counts_by_batch(order: RowOrder, size: int, classes: int) -> ClassCounts:
    batch = np.arange(len(order.true)) // size

    def counted_in(column: Array, rows: Array | slice) -> Array:
        keys = batch[rows] * classes + column[rows]
        return np.bincount(keys, minlength=(batch[-1] + 1) * classes).reshape(-1, classes)

    return ClassCounts.from_margins(
        counted_in(order.true, order.true == order.pred),
        counted_in(order.true, slice(None)),
        counted_in(order.pred, order.pred >= 0),
    )
