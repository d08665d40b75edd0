"""Measures that depend only on the share of wrong rows and the number of classes averaged."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from mlpaudit.feasibility.scenarios import Scenario, Term

ZERO, ONE = Fraction(0), Fraction(1)


class Span(NamedTuple):
    low: Fraction
    high: Fraction

    def meet(self, other: "Span") -> "Span":
        return Span(max(self.low, other.low), min(self.high, other.high))

    @property
    def empty(self) -> bool:
        return self.low > self.high

    def counts(self, total: int) -> range:
        """The whole numbers whose share of `total` lies in the span."""
        return range(ceil(self.low * total), floor(self.high * total) + 1)


UNIT = Span(ZERO, ONE)


class Identity(NamedTuple):
    error: Callable[[Fraction, int], Fraction]
    """The share of wrong rows, from the measure's value and the number of classes."""
    words: str
    """What the measure equals, with m for the number of classes."""
    always: bool = False
    """It holds even if some predictions are of a class that is not averaged."""
    linear: bool = True


_RIGHT = Identity(lambda value, _: 1 - value, "accuracy")
_WRONG = Identity(lambda value, _: value, "1 − accuracy", always=True)
_REJECTING = Identity(lambda value, m: (1 - value) * (m - 1), "1 − (1 − accuracy)/(m − 1)")

IDENTITIES = {
    **dict.fromkeys(["accuracy", "recall_micro", "recall_weighted"], _RIGHT._replace(always=True)),
    **dict.fromkeys(["precision_micro", "fscore_micro"], _RIGHT),
    **dict.fromkeys(["error_rate", "fnr_micro", "fnr_weighted"], _WRONG),
    **dict.fromkeys(["specificity_micro", "npv_micro"], _REJECTING),
    "fpr_micro": Identity(lambda value, m: value * (m - 1), "(1 − accuracy)/(m − 1)"),
    "average_accuracy": Identity(lambda value, m: (1 - value) * m / 2, "1 − 2(1 − accuracy)/m"),
    "jaccard_micro": Identity(
        lambda value, _: (1 - value) / (1 + value), "accuracy/(2 − accuracy)", linear=False
    ),
}


def span_of(term: Term) -> Span:
    """The values that print as the figure, for a measure from 0 to 1."""
    return Span(term.low, term.high).meet(UNIT)


def bound_by_errors(scenario: Scenario) -> list[Term]:
    """The terms whose identity holds in this case."""
    strays = scenario.convention.classes == "truth"
    return [
        term
        for term in scenario.terms
        if (identity := IDENTITIES.get(term.measure.id))
        and (identity.always or not strays)
        and (identity.linear or scenario.claim.runs == 1)
    ]


def class_counts(scenario: Scenario) -> range:
    """How many classes the averages may run over, where that is two or more."""
    if scenario.convention.classes != "seen":
        return range(scenario.size, scenario.size + 1)
    return range(max(sum(map(bool, scenario.support or ())), 2), scenario.size + 1)


def error_span(term: Term, *class_counts: int) -> Span:
    """The shares of wrong rows that print as the figure, with any of these numbers of classes."""
    error = IDENTITIES[term.measure.id].error
    ends = [error(value, count) for value in span_of(term) for count in class_counts]
    return Span(min(ends), max(ends))


def error_spans(scenario: Scenario) -> Iterator[tuple[int, dict[Term, Span]]]:
    """For each number of classes, what each term implies. Over runs the number may vary."""
    terms, counts = bound_by_errors(scenario), class_counts(scenario)
    if scenario.claim.runs > 1:
        yield counts[-1], {term: error_span(term, counts[0], counts[-1]) for term in terms}
        return
    for count in reversed(counts):
        yield count, {term: error_span(term, count) for term in terms}


def common(spans: dict[Term, Span]) -> Span:
    return Span(
        max([ZERO, *(span.low for span in spans.values())]),
        min([ONE, *(span.high for span in spans.values())]),
    )


def may_be_one_class(scenario: Scenario) -> bool:
    """Whether a faultless run on a single class fits. Its true-negative rates are 0/0."""
    if (
        scenario.averages_all
        or scenario.claim.runs > 1
        or sum(map(bool, scenario.support or ())) > 1
    ):
        return False
    return all(
        error_span(term, 2).low == 0
        or ("m − 1" in IDENTITIES[term.measure.id].words and is_filled(term))
        for term in bound_by_errors(scenario)
    )


def is_filled(term: Term) -> bool:
    return term.fill is not None and term.low <= term.fill <= term.high


def allowed_errors(scenario: Scenario) -> Span | None:
    """The shares of wrong rows that all the identities allow, in whole rows where known."""
    total = scenario.rows * scenario.claim.runs
    spans = [Span(ZERO, ZERO)] if may_be_one_class(scenario) else []
    for _, implied in error_spans(scenario):
        span = common(implied)
        if total:
            whole = span.counts(total)
            span = Span(Fraction(whole.start, total), Fraction(whole.stop - 1, total))
        if not span.empty:
            spans.append(span)
    return Span(min(s.low for s in spans), max(s.high for s in spans)) if spans else None


def implied_classes(terms: list[Term]) -> tuple[Span, Term, Term] | None:
    """The number of classes at which an accuracy and a true-negative measure agree."""
    known = [term for term in terms if term.measure.id in IDENTITIES and not span_of(term).empty]
    plain = [term for term in known if error_span(term, 2) == error_span(term, 3)]
    scaled = [term for term in known if term not in plain and error_span(term, 2).low > 0]
    if not plain or not scaled:
        return None
    scaled.sort(key=lambda term: (term.figure.step, term.measure.id))
    plain.sort(key=lambda term: term.figure.step)
    errors, two, three = error_span(plain[0], 2), *(error_span(scaled[0], m) for m in (2, 3))
    fewest = 2 + (errors.low - two.high) / (three.high - two.high)
    most = 2 + (errors.high - two.low) / (three.low - two.low)
    return Span(fewest, most), plain[0], scaled[0]


def macro_recall_span(support: tuple[int, ...], errors: Span) -> Span:
    """Macro recall is least with the errors in the smallest classes, and most in the largest."""

    def recall(share: Fraction, sizes: list[int]) -> Fraction:
        left, lost = share * sum(sizes), ZERO
        for size in sizes:
            lost += min(left, Fraction(size)) / size
            left = max(left - size, ZERO)
        return 1 - lost / len(sizes)

    rising = sorted(support)
    return Span(recall(errors.high, rising), recall(errors.low, rising[::-1]))
