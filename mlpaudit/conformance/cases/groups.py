"""The cases that `verify` asks about, in named groups that reach where real code breaks."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations_with_replacement, product
from random import Random
from typing import NamedTuple, get_args

from msgspec.structs import replace

from mlpaudit.conformance.cases.case import Case, Label, Row
from mlpaudit.conformance.cases.forms import Form
from mlpaudit.conformance.cases.random_cases import (
    draw_classes,
    draw_full,
    draw_sparse,
    with_weights,
)
from mlpaudit.conformance.oracle.examples import case_of
from mlpaudit.conformance.oracle.expected import Variant
from mlpaudit.conformance.settings import WEIGHTS
from mlpaudit.counts.evidence import Reads

MOST_ROWS = 200_000
ROWS_PAST_FLOAT32 = 20_000_000
"""A float32 counter stops at 2^24, which is 16.8 million."""
VERY_MANY_CLASSES = 50_000

_MOST_SCORED_ROWS = 5000
"""An AUC that compares all pairs of rows is right, and must not exhaust the machine."""
_MORE_IF_THOROUGH = 5
_TEXTS: tuple[tuple[Label, ...], ...] = (
    ("a b", "cat", "catfish", "dog", "émeu"),
    ("007", "07", "12", "7", "70"),
)
_GAPS: tuple[tuple[Label, ...], ...] = ((1, 2, 3, 4, 5), (3, 10, 42, 100, 255), (-1, 1, 2, 7, 9))


class Draws(NamedTuple):
    """What a group's cases are made from."""

    form: Form
    variant: Variant
    random: Random

    def full(self, count: int, classes: int = 0) -> Iterator[Case]:
        return self._drawn(draw_full, count, classes)

    def sparse(self, count: int) -> Iterator[Case]:
        return self._drawn(draw_sparse, count, 0)

    def classes(self, usual: int) -> int:
        return len(self.form.labels) or usual

    def _drawn(self, draw: Callable[..., Case], count: int, classes: int) -> Iterator[Case]:
        kind = self.form.kind
        for _ in range(count * (_MORE_IF_THOROUGH if self.form.settings.thorough else 1)):
            yield draw(self.random, kind, self.classes(classes or draw_classes(self.random, kind)))


class Group(NamedTuple):
    name: str
    cases: Callable[[Draws], Iterable[Case]]
    reads: tuple[Reads, ...]
    large: bool = False
    """Being slow on these is no fault."""
    may_refuse: bool = False
    thorough: bool = False


GROUPS: dict[str, Group] = {}


def group(*reads: Reads, **traits: bool) -> Callable[[Callable[[Draws], Iterable[Case]]], Group]:
    """Register a group for these kinds of input, or for all."""

    def register(cases: Callable[[Draws], Iterable[Case]]) -> Group:
        made = Group(cases.__name__, cases, reads or get_args(Reads), **traits)
        return GROUPS.setdefault(made.name, made)

    return register


def cases_of(one: Group, form: Form, variant: Variant) -> list[Case]:
    """A group's distinct cases, as far as they suit the function. The seed decides them."""
    if form.reads not in one.reads or (one.thorough and not form.settings.thorough):
        return []
    draws = Draws(form, variant, Random(f"{form.settings.seed} {one.name}"))
    return list(dict.fromkeys(filter(None, map(form.fit, one.cases(draws)))))


@group()
def worked_examples(d: Draws) -> Iterator[Case]:
    cases = map(case_of, d.variant.measure.spec.examples)
    return (case for case in cases if not is_contested(d.variant, case))


@group("counts")
def smallest_inputs(d: Draws) -> Iterator[Case]:
    """Every input of up to four rows in two classes, and of two rows in three."""
    for classes, rows in ((2, 2), (2, 3), (2, 4), (3, 2)):
        cells = [Row(*pair) for pair in product(range(classes), repeat=2)]
        for chosen in combinations_with_replacement(cells, rows):
            case = Case.of("labels", classes, chosen)
            if len(case.used()) == classes:
                yield case


@group()
def generated(d: Draws) -> Iterator[Case]:
    yield from d.full(25)
    for case in d.full(3):  # a few hundred rows, which no usual batch size divides
        yield case.with_rows(replace(r, times=d.random.randint(1, 150)) for r in case.rows)


@group()
def absent_classes(d: Draws) -> Iterator[Case]:
    yield from d.sparse(25)
    for case, side in product(d.full(4), ("true", "pred")):
        for gone in (0, case.classes - 1):  # a class that is never true, or never predicted
            if case.kind == "labels" or (side == "true" and case.has_scores):
                yield case.with_rows(row for row in case.rows if getattr(row, side) != gone)


@group("counts", "label_sets")
def one_class(d: Draws) -> Iterator[Case]:
    for label, rows in product((0, 1), (1, 3)):
        yield Case.of("labels", 2, [Row(label, label, rows)])
    if d.form.kind == "label_sets":
        nothing = (0,) * d.classes(3)
        yield Case.of("label_sets", len(nothing), [Row(nothing, nothing, 3)])


@group("probabilities")
def tied_scores(d: Draws) -> Iterator[Case]:
    """Each class is true once, so that any rule for ties that is blind to the truth will do."""
    classes = d.classes(4)
    rows = (Row(label, (1 / classes,) * classes) for label in range(classes))
    yield Case.of(d.form.kind, classes, rows)


@group("probabilities")
def certain_scores(d: Draws) -> Iterator[Case]:
    """Scores of exactly 0 and 1, which fall out of half-open bins."""
    classes = d.classes(3)
    certain = [tuple(float(x == label) for x in range(classes)) for label in range(classes)]
    rows = [*map(Row, range(classes), certain), Row(0, certain[1]), Row(1, certain[0], 2)]
    if not is_contested(d.variant, case := Case.of(d.form.kind, classes, rows)):
        yield case


@group("counts")
def text_labels(d: Draws) -> Iterator[Case]:
    if d.form.settings.accepts == "any":
        yield from _renamed(d, _TEXTS)


@group("counts")
def non_contiguous_labels(d: Draws) -> Iterator[Case]:
    return _renamed(d, _GAPS)


@group("counts", may_refuse=True)
def mixed_number_types(d: Draws) -> Iterator[Case]:
    """Integer truth against predictions such as 1.0, or True."""
    if _has_integer_labels(d.form):
        yield from (replace(case, dtypes=("int64", "float64")) for case in d.full(2))
        if d.form.labels in ((), (0, 1)):
            yield from (replace(case, dtypes=("int64", "bool")) for case in d.full(1, 2))


@group("counts")
def narrow_integers(d: Draws) -> Iterator[Case]:
    """Types in which a cell's index, or a count of rows, wraps round."""
    if _has_integer_labels(d.form) and d.form.settings.takes == "arrays":
        for dtype, classes, times in (("uint8", 20, 1), ("int8", 20, 1), ("uint8", 2, 300)):
            case = _ring(d.classes(classes), times)
            if all(0 <= int(label) < 128 for label in d.form.labels or case.labels):
                yield replace(case, dtypes=(dtype, dtype))


@group()
def sample_weights(d: Draws) -> Iterator[Case]:
    if d.form.settings.stands_for(WEIGHTS):
        yield from (with_weights(d.random, case) for case in (*d.full(8), *d.sparse(4)))


@group(large=True)
def many_classes(d: Draws) -> Iterator[Case]:
    if not d.form.labels:
        yield _ring(300, 1) if d.form.kind == "labels" else next(d.full(1, 12))


@group(large=True)
def large_counts(d: Draws) -> Iterator[Case]:
    """Products of counts pass 2^31 and 2^63. In a matrix, the counts pass 2^24 and 2^32."""
    few = d.form.reads == "probabilities" and not d.form.settings.thorough
    sizes = [_MOST_SCORED_ROWS if few else MOST_ROWS]
    if d.form.settings.takes == "matrix":
        sizes += [2 * ROWS_PAST_FLOAT32, 10**10]
    return (_skewed(d, rows) for rows in sizes)


@group("counts", large=True, thorough=True)
def huge_counts(d: Draws) -> Iterator[Case]:
    if d.form.settings.takes != "matrix":
        rows = [(0, 0, 0.9), (0, 1, 0.02), (1, 0, 0.03), (1, 1, 0.05)]
        yield Case.of("labels", 2, (Row(t, p, round(ROWS_PAST_FLOAT32 * x)) for t, p, x in rows))


@group("counts", large=True, thorough=True)
def very_many_classes(d: Draws) -> Iterator[Case]:
    """A dense confusion matrix of these takes 18.6 GiB."""
    if d.form.settings.takes != "matrix" and not d.form.labels:
        rows = (Row(label, label + (label % 4 == 0)) for label in range(VERY_MANY_CLASSES))
        yield Case.of("labels", VERY_MANY_CLASSES, rows)


def is_contested(variant: Variant, case: Case) -> bool:
    """Whether sound libraries differ on it: in clipping 0, in ties, or at the edge of a bin."""
    if variant.id == "log_loss":
        return any(min(row.pred) < 1e-4 for row in case.rows)
    if variant.id == "top_k_accuracy":
        return any(row.pred.count(row.pred[row.true]) > 1 for row in case.rows)
    if variant.id == "ece":
        tops = [max(row.pred) * variant.options.bins for row in case.rows if max(row.pred) < 1]
        tied = any(row.pred.count(max(row.pred)) > 1 for row in case.rows)
        return tied or any(abs(top - round(top)) < 1e-6 for top in tops)
    return False


def _renamed(d: Draws, namings: Iterable[tuple[Label, ...]]) -> Iterator[Case]:
    if d.form.takes_any_integers:
        for names in namings:
            for case in (_ring(5, 1), *d.full(2), *d.sparse(1)):
                yield replace(case, labels=names[: case.classes])


def _has_integer_labels(form: Form) -> bool:
    numbers = all(isinstance(label, int) for label in form.labels)
    return numbers and form.settings.takes != "matrix"


def _ring(classes: int, times: int) -> Case:
    """Each class is found once, and one in three is also taken for the next."""
    right = [Row(label, label, times) for label in range(classes)]
    wrong = [Row(label, (label + 1) % classes, times) for label in range(0, classes, 3)]
    return Case.of("labels", classes, right + wrong)


def _skewed(d: Draws, size: int) -> Case:
    """Exactly `size` rows. With labels, most of them are right, and in two classes."""
    if d.form.kind == "labels":
        rows = [Row(0, 0, 560), Row(1, 1, 310), Row(0, 1, 47), Row(1, 0, 63)]
        rows += [Row(2, 2, 13), Row(2, 0, 7)] if d.classes(3) > 2 else []
        case = Case.of("labels", min(d.classes(3), 3), rows)
    else:
        case = next(d.full(1, 3))
    rest = [replace(row, times=row.times * size // case.size) for row in case.rows[1:]]
    first = replace(case.rows[0], times=size - sum(row.times for row in rest))
    return case.with_rows([first, *rest])
