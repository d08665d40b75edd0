"""What --group, --fold and --trained-on say about the rows that were counted."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from mlpaudit.counts.arrays import Coded, count_distinct, equal_rows, rows_by_code
from mlpaudit.counts.cells import NO_CLASS
from mlpaudit.counts.class_counts import Array, ClassCounts, Mask
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Dependence, Evidence, Folds, Overlap, RowOrder
from mlpaudit.counts.groups import Grouping
from mlpaudit.counts.labels import Labelling
from mlpaudit.errors import InputError
from mlpaudit.read.columns.suspects import FIRST_ROWS, kind_of
from mlpaudit.read.options import MOST_SLICES
from mlpaudit.read.rows.dependence import dependence_of, recurring
from mlpaudit.read.rows.rows import (
    BY,
    COUNT,
    FOLD,
    GROUP,
    ID,
    PRED,
    SEEN,
    SUSPECT,
    TRUE,
    Rows,
    chained,
    recoded,
)
from mlpaudit.words import counted, joined, listed, quoted

_MULTILABEL_BLOCKS = 30
_REPEAT_IN_A_VALUE = re.compile(r"(?i)rep(?:eat)?\D?(\d+)")
"""As in caret's `Fold03.Rep2`."""


@dataclass(frozen=True, eq=False)
class CountedRows:
    """The rows behind some evidence, with the means to count a part of them."""

    rows: Rows
    whole: Evidence
    of_some: Callable[[Array], Evidence]
    """The evidence in the rows at some indexes, without its groups."""
    kept: Mask
    """The rows that are counted, and not left out."""
    labelling: Labelling
    id_column: str

    def with_groups(self, members: Array | None = None) -> Evidence:
        """The evidence in all the rows, or in those at some indexes."""
        evidence = self.whole if members is None else self.of_some(members)
        if self._groups is None or not evidence.tally.rows:
            return evidence
        groups = self._groups
        if members is not None:
            places = self._places[members[self.kept[members]]]
            groups = replace(groups.take(places), repeats=self._repeats_among(places))
        if evidence.confusion is None:
            counted_here = self._counted if members is None else members[self.kept[members]]
            by_block = self._labels_by_block(groups, counted_here, evidence.labels)
            groups = replace(groups, labels_by_block=by_block)
        elif evidence.labels != self.whole.labels:
            groups = groups.relabelled(self.whole.labels, evidence.labels)
        return replace(evidence, groups=groups)

    def order(self) -> RowOrder | None:
        """Only for rows of one label each, which were read one by one."""
        if COUNT in self.rows.numbers or self.whole.confusion is None:
            return None
        if len(self.rows) > FIRST_ROWS:
            return RowOrder(*self._classes)
        groups = {x: y.codes for x, y in self.rows.named(self.rows.text, GROUP).items()}
        others = groups | self.rows.named(self.rows.numbers, SUSPECT)
        return RowOrder(*self._classes, columns=tuple((x, y[self.kept]) for x, y in others.items()))

    def folds(self) -> Folds | None:
        if self._split is None:
            return None
        members = rows_by_code(self._split)
        first = [rows[0] for rows in members]
        return Folds(
            tuple(self._fold_columns),
            tuple(column.codes[first] for column in self._fold_columns.values()),
            tuple(self._with_every_label(self.of_some(self._counted[rows])) for rows in members),
            self._repeats,
        )

    def notes(self) -> Iterator[str]:
        """What was concluded about rows that recur, where no --id said so."""
        if self._split is None or ID in self.rows.numbers:
            return
        if self._ids is not None:
            yield f"Rows with the same {quoted(self._ids[0])} are one row, tested in several folds."
        elif self._repeats > 1:
            yield (
                f"Each row is taken to be tested {self._repeats:g} times, and counts once in the "
                "intervals. Add --id to say which rows recur."
            )
        else:
            yield "Each row is taken to be tested once. If rows recur in other folds, add --id."

    def overlaps(self) -> Iterator[Overlap]:
        """For each column that --trained-on has too, the rows whose value it holds."""
        for name, seen in self.rows.named(self.rows.numbers, SEEN).items():
            (true, pred), rows = self._classes, self.rows.counts[self.kept]
            seen = seen[self.kept]
            yield Overlap(
                name, *(int(rows @ y) for x in (seen, ~seen) for y in (x, x & (true == pred)))
            )

    def dependence(self) -> Dependence | None:
        """Only for rows that are in order. Rows that --fold lets recur are looked at once."""
        suspects = self._suspects
        if not suspects or self.whole.tally.weighted or self.rows.named(self.rows.text, GROUP):
            return None
        first: Array | slice = slice(FIRST_ROWS)
        if self._repeats > 1:
            if self._ids is None:
                return None
            first = np.unique(self._ids[1], return_index=True)[1][:FIRST_ROWS]
        true, pred = (classes[first] for classes in self._classes)
        return dependence_of({x: y[first] for x, y in suspects.items()}, true, true != pred)

    @cached_property
    def _counted(self) -> Array:
        return np.flatnonzero(self.kept)

    @cached_property
    def _places(self) -> Array:
        """Each row's index among the counted ones."""
        return np.cumsum(self.kept) - 1

    @cached_property
    def _suspects(self) -> dict[str, Array]:
        unused = self.rows.named(self.rows.numbers, SUSPECT)
        return {name: column[self.kept] for name, column in unused.items() if kind_of(name)}

    @cached_property
    def _classes(self) -> tuple[Array, Array]:
        """The true and the predicted class of each counted row, as a `Grouping` has them."""
        if (p := self.whole.probabilities) is not None:
            return p.true, p.pred
        true, pred = self.rows.text[TRUE], self.rows.text[PRED]
        if self.whole.confusion is not None:
            true_class, pred_class = (indexes_in(self.whole.labels, x) for x in (true, pred))
            return true_class[self.kept], pred_class[self.kept]
        sets = chained([recoded(column, self._as_a_set) for column in (true, pred)]).codes
        right = (sets[: len(self.rows)] == sets[len(self.rows) :])[self.kept]
        return np.zeros(len(right), np.intp), np.where(right, 0, NO_CLASS)

    def _as_a_set(self, cell: object) -> object:
        """A multilabel cell in a form that is equal where the counted labels are."""
        if not isinstance(cell, tuple):
            return cell
        return frozenset(map(self.labelling.text, cell)) - self.labelling.ignored

    @cached_property
    def _fold_columns(self) -> dict[str, Coded]:
        return {x: self._filled(FOLD, x) for x in self.rows.named(self.rows.text, FOLD)}

    @cached_property
    def _split(self) -> Array | None:
        """Each counted row's fold, numbered in the order of the columns' values."""
        if not self._fold_columns:
            return None
        split = equal_rows([column.codes for column in self._fold_columns.values()])
        if not 2 <= (folds := split.max() + 1) <= MOST_SLICES:
            raise InputError(
                f"there {'is' if folds == 1 else 'are'} {counted(folds, 'fold')} in "
                f"{listed(list(self._fold_columns))}. Give --fold from 2 to {MOST_SLICES:,}."
            )
        return split

    @cached_property
    def _ids(self) -> tuple[str, Array] | None:
        """Under --fold, the column that says which rows are the same, and a number for each."""
        if self._split is None:
            return None
        if ID in self.rows.numbers:
            name, ids = self.id_column, self.rows.numbers[ID][self.kept]
        else:
            groups = {
                x: y.codes[self.kept] for x, y in self.rows.named(self.rows.text, GROUP).items()
            }
            candidates = self._suspects | groups
            if (found := recurring(candidates, self._split, self._classes[0])) is None:
                return None
            name, ids = found, candidates[found]
        _, first, codes = np.unique(ids, return_index=True, return_inverse=True)
        return name, np.argsort(np.argsort(first))[codes]  # the same numbers from any source

    @cached_property
    def _repeats(self) -> float:
        """How many times a row is tested, on average."""
        return self._repeats_among(slice(None))

    def _repeats_among(self, places: Array | slice) -> float:
        """The same within some of the counted rows. In a slice that is one fold, it is 1."""
        if self._split is None:
            return 1
        if self._ids is not None:
            ids = self._ids[1][places]
            return len(ids) / count_distinct(ids)
        columns = {
            name: Coded(column.codes[places], column.values).compacted()
            for name, column in self._fold_columns.items()
        }
        return _repeats_by_name(columns, count_distinct(self._split[places]))

    @cached_property
    def _groups(self) -> Grouping | None:
        """Rows that recur in several folds are a group, unless --group names wider ones."""
        name = next(iter(self.rows.named(self.rows.text, GROUP)), None)
        if name is None and self._repeats == 1:
            return None
        (true, pred), rows = self._classes, self.rows.counts[self.kept]
        if name is not None:
            return Grouping(
                name, self._filled(GROUP, name).codes, true, pred, rows, "given", self._repeats
            )
        if self._ids is not None:
            return Grouping(*self._ids, true, pred, rows, "ids", self._repeats)
        scores = [] if (p := self.whole.probabilities) is None else [p.forecasts[0]]
        slices = [x.codes[self.kept] for x in self.rows.named(self.rows.text, BY).values()]
        group = most_alike([*slices, true, pred, *scores], self._repeats)
        return Grouping(
            joined(list(self._fold_columns)), group, true, pred, rows, "guessed", self._repeats
        )

    def _with_every_label(self, part: Evidence) -> Evidence:
        if part.confusion is None:
            return reduce(Evidence.with_label, self.whole.labels, part)
        none = part.confusion.true[:0]
        no_rows = Confusion(self.whole.labels, none, none, part.confusion.amounts[:0], 0)
        return part if part.labels == no_rows.labels else Evidence(part.confusion + no_rows)

    def _filled(self, prefix: str, name: str) -> Coded:
        """A column's counted rows, with its values in order. An empty cell is refused."""
        role = prefix + name
        if (empty := self.rows.holding(role, {None}) & self.kept).any():
            raise InputError(
                f"{self.rows.where(empty)}: {quoted(name)} is empty in "
                f"{counted(self.rows.counts[empty].sum(), 'row')}. "
                f"Give every row a {prefix.strip()}."
            )
        codes, values = Coded(
            self.rows.text[role].codes[self.kept], self.rows.text[role].values
        ).compacted()
        ordered = sorted(map(str, values))
        return Coded(indexes_in(ordered, Coded(codes, values)), ordered)

    def _labels_by_block(self, groups: Grouping, rows: Array, labels: Sequence[str]) -> ClassCounts:
        """A label that a block never meets is a true negative in all of its rows."""
        block, blocks = groups.blocks(_MULTILABEL_BLOCKS)
        four = np.zeros((4, blocks, len(labels)))
        for number in range(blocks):
            part = self.of_some(rows[block == number]).tally
            own = part.class_counts()
            places = indexes_in(labels, Coded(np.arange(len(part.labels)), part.labels))
            four[3, number] = part.rows
            four[:, number, places] = own.tp, own.fp, own.fn, own.tn
        return ClassCounts(*four)


def indexes_in(labels: Sequence[str], column: Coded) -> Array:
    """Each row's index in `labels`, or NO_CLASS where its value is not among them."""
    index: dict[object, int] = {label: place for place, label in enumerate(labels)}
    found = [index.get(value, NO_CLASS) for value in column.values]
    return np.asarray(np.array(found, dtype=np.intp)[column.codes])


def most_alike(columns: Sequence[Array], repeats: float) -> Array:
    """Groups of `repeats` rows, where no id says which rows are repeats of one.

    The most alike rows are put together. That is the case in which repeats add the least.
    """
    rank = np.argsort(np.lexsort(columns[::-1]))
    return np.asarray(rank // repeats).astype(np.intp)


def _repeats_by_name(columns: dict[str, Coded], folds: int) -> float:
    """How many times a cross-validation was repeated, from its columns' names and values alone.

    One column divides the rows, and any others repeat that. Where the names do not say which, it
    is the one with the fewest values, which gives the most repeats.
    """
    dividing = [name for name in columns if kind_of(name) == "fold"]
    dividing = dividing or [name for name in columns if kind_of(name) != "repeat"]
    if not dividing:
        return folds
    values = min((columns[name].values for name in dividing), key=len)
    repeats = {found[1] for value in values if (found := _REPEAT_IN_A_VALUE.search(str(value)))}
    return folds / len(values) * max(len(repeats), 1)
