"""Figures that were printed together, with what is known about the test set behind them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from mlpaudit.claims.figures import Figure, parse_figure
from mlpaudit.errors import InputError
from mlpaudit.measures.names import Reference, resolve
from mlpaudit.words import listed, quoted

MOST_CLASSES_CLAIMED = 2_000
MOST_ROWS = 10**10
MOST_RUNS = 10_000
MOST_FIGURES = 20_000

Matrix = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, eq=False)
class Stated:
    """One printed figure, under the name that it was printed with."""

    name: str
    reference: Reference
    figure: Figure

    def __str__(self) -> str:
        return f"{self.name} = {self.figure.text}"

    @property
    def counted(self) -> bool:
        """Whether a confusion matrix determines it."""
        return self.reference.measure.reads == "counts"


def stated(name: str, text: str) -> Stated:
    """From a measure's id or alias, and the figure as printed."""
    reference = resolve(name)
    return Stated(name.strip(), reference, parse_figure(text).for_measure(reference.measure.spec))


@dataclass(frozen=True, kw_only=True)
class Reported:
    """Figures that are claimed of one test set. For means, sizes are those of a single run."""

    name: str
    figures: tuple[Stated, ...]
    support: tuple[int, ...] | None = None
    classes: int | None = None
    """At most this many, where neither `support` nor `labels` lists them."""
    rows: int | None = None
    runs: int = 1
    labels: tuple[str, ...] | None = None
    positive: str | None = None
    """The class that a bare name such as `recall` is about."""
    matrix: Matrix | None = None
    """A confusion matrix that was printed beside the figures. Rows are the truth."""
    unread: tuple[str, ...] = ()
    """Printed statistics that are none of our measures."""
    doubt: str | None = None
    """A sentence on why the figures may not be of one matrix. They are then never impossible."""
    beside: tuple[Stated, ...] = ()
    """Figures that were printed with these, but are not under test."""
    lenient: bool = False
    """Each figure may be truncated, and may follow a convention of its own."""

    def __post_init__(self) -> None:
        self._check_sizes()
        self._check_labels()
        if not 1 <= len(self.figures) <= MOST_FIGURES:
            raise InputError(
                f'give from 1 to {MOST_FIGURES:,} scores, such as accuracy = "0.87", '
                f"not {len(self.figures):,}."
            )

    @property
    def size(self) -> int:
        """The number of classes, or the most that there can be."""
        return len(self.support or self.labels or ()) or self.classes or 0

    @property
    def total(self) -> int | None:
        """The rows of one run, where they are known."""
        return sum(self.support) if self.support else self.rows

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.labels or tuple(map(str, range(self.size)))

    @cached_property
    def places(self) -> dict[str, int]:
        return {label: place for place, label in enumerate(self.names)}

    @cached_property
    def has_unsigned_percentages(self) -> bool:
        printed = (stated.figure for stated in self.figures + self.beside)
        return any(figure.percent and figure.text[-1].isdigit() for figure in printed)

    def only(self, figures: Iterable[Stated]) -> "Reported":
        """The same test set, with some of the figures."""
        return replace(self, figures=tuple(figures), beside=self.beside or self.figures)

    def _check_sizes(self) -> None:
        if not 2 <= self.size <= MOST_CLASSES_CLAIMED:
            raise InputError(
                f"give the test set's shape, with 2 to {MOST_CLASSES_CLAIMED:,} "
                "classes: support (the "
                "true rows of each class), or else classes and, if it is known, rows."
            )
        if self.classes not in (None, self.size):
            raise InputError(
                f"classes is {self.classes}, but {self.size} are listed. List every class, with a "
                "support of 0 for one that has no true rows."
            )
        if self.support and min(self.support) < 0:
            raise InputError("a support is negative. Give the true rows of each class.")
        if self.total is not None and not 1 <= self.total <= MOST_ROWS:
            raise InputError(f"the test set must have from 1 to {MOST_ROWS:,} rows.")
        if not 1 <= self.runs <= MOST_RUNS:
            raise InputError(f"runs must be from 1 to {MOST_RUNS:,}.")

    def _check_labels(self) -> None:
        if len(self.names) != self.size:
            raise InputError(
                f"there are {len(self.names)} labels for {self.size} classes. Name each class once."
            )
        if repeated := [name for name, times in Counter(self.names).items() if times > 1]:
            raise InputError(f"the labels repeat {listed(repeated)}. Name each class once.")
        for label in (self.positive, *(figure.reference.label for figure in self.figures)):
            if label is not None and label not in self.places:
                raise InputError(
                    f"there is no class {quoted(label)}. Use one of "
                    f"{listed(self.names, 10, 'or')}, or name the classes with labels."
                )
