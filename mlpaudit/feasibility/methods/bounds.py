"""Short proofs that no matrix gives the figures, each with a sentence that a reviewer can paste.

Each rule yields the arguments that it finds against a scenario, in exact arithmetic. A rule that
is true of one run but not of a mean over runs yields nothing for such means.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import ceil, floor
from operator import mul
from typing import NamedTuple

from mlpaudit.claims.reported import Stated
from mlpaudit.feasibility.methods import identities
from mlpaudit.feasibility.methods.identities import Span, identity_of, span_of
from mlpaudit.feasibility.scenarios import Scenario, Term, has_every_class
from mlpaudit.measures.options import Options
from mlpaudit.measures.traits import are_complements, is_always_defined, linear_form
from mlpaudit.words import counted, joined


class Argument(NamedTuple):
    """Figures that cannot all be true, and why."""

    figures: tuple[Stated, ...]
    sentence: str


def _argument(terms: Sequence[Term], sentence: str) -> Argument:
    return Argument(tuple(term.stated for term in terms), sentence)


def argument_against(scenario: Scenario) -> Argument | None:
    """The first argument that any rule finds, trying the plainest rules first."""
    rules = (
        _range_rule,
        _accuracy_rule,
        _stray_predictions_rule,
        _whole_rows_rule,
        _f_score_rule,
        _average_rule,
        _macro_recall_rule,
        _kappa_rule,
        _complement_rule,
        _unpredicted_class_rule,
    )
    return next((argument for rule in rules for argument in rule(scenario)), None)


def number(value: Fraction, places: int = 4) -> str:
    return f"{float(value):z.{places}f}"


def between(span: Span, places: int = 4) -> str:
    """`between 0.8450 and 0.8550`, rounded outwards so that the sentence stays true.

    The ends are first rounded to one more place, to drop the allowance for floating-point error.
    """
    scale = 10**places
    low, high = (round(end * scale, 1) for end in span)
    ends = number(Fraction(floor(low), scale), places), number(Fraction(ceil(high), scale), places)
    return ends[0] if ends[0] == ends[1] else f"between {ends[0]} and {ends[1]}"


def _places(*terms: Term) -> int:
    """The decimal places for a sentence: one more than the figures were printed with."""
    return min(max(len(str(term.figure.step.denominator)) for term in terms), 16)


def out_of_range(stated: Stated, low: Fraction, high: Fraction) -> Argument | None:
    worst, best = stated.reference.measure.spec.range
    if high >= worst and low <= best:
        return None
    side = f"below {worst:g}" if high < worst else f"above {best:g}"
    return Argument((stated,), f"{stated} is out of range: this measure is never {side}.")


def _range_rule(scenario: Scenario) -> Iterator[Argument]:
    return filter(None, (out_of_range(term.stated, term.low, term.high) for term in scenario.terms))


def _accuracy_rule(scenario: Scenario) -> Iterator[Argument]:
    """Figures that each fix the share of correct rows must agree on a whole number of them."""
    if identities.allowed_errors(scenario):
        return
    count, spans = next(identities.error_spans(scenario))
    most = max(spans, key=lambda term: spans[term].low)
    least = min(spans, key=lambda term: spans[term].high)
    terms = [term for term in spans if term in (most, least)]
    errors = identities.common(spans)
    if spans[most].low > 1:
        yield _argument([most], f"{_accuracy_needed(most, spans[most], count)}, which is below 0.")
    elif spans[least].high < 0:
        yield _argument(
            [least], f"{_accuracy_needed(least, spans[least], count)}, which is above 1."
        )
    elif errors.empty:
        needs = [_accuracy_needed(term, spans[term], count) for term in terms]
        yield class_count_argument(scenario) or _argument(terms, f"{needs[0]}, but {needs[1]}.")
    else:
        needs = [_accuracy_needed(t, spans[t], count) for t in terms if not _is_accuracy(t)]
        others = [t.measure.id for t in terms if _is_accuracy(t) and t.measure.id != "accuracy"]
        needs += [f"With one label a row, {name} is accuracy" for name in others]
        right = Span(1 - errors.high, 1 - errors.low)
        subject = joined([str(term.stated) for term in terms])
        gap = _no_whole_number(subject, right, scenario.rows, scenario.claim.runs, "correct rows")
        yield _argument(terms, "".join(f"{need}. " for need in needs) + gap)


def _is_accuracy(term: Term) -> bool:
    return identity_of(term).words == "accuracy"


def _accuracy_needed(term: Term, errors: Span, count: int) -> str:
    words = identity_of(term).words
    right = between(Span(1 - errors.high, 1 - errors.low), _places(term))
    if term.measure.id == "accuracy":
        return f"{term.stated} is {right}"
    where = f" with m = {count} classes" if identity_of(term).depends_on_class_count else ""
    return f"{term.stated} equals {words}{where}, so it needs an accuracy {right}"


def _no_whole_number(subject: str, share: Span, rows: int, runs: int, what: str) -> str:
    """Say that a share of rows falls between two whole counts, and what each of those gives."""
    total = rows * runs
    below = floor(share.low * total)
    places = len(str(total)) + 2
    near = [f"{n:,} gives {number(Fraction(n, total), places)}" for n in (below, below + 1)]
    out_of = f"{total:,}" if runs == 1 else f"{runs:,} runs × {rows:,}"
    return f"No whole number of {what} out of {out_of} gives {subject}: {joined(near)}."


def class_count_argument(scenario: Scenario) -> Argument | None:
    """An argument, where two figures imply a number of classes that the test set cannot have."""
    claim, implied = (
        scenario.claim,
        identities.implied_classes(identities.bound_by_errors(scenario)),
    )
    if implied is None:
        return None
    classes, plain, scaled = implied
    fewest = max(sum(map(bool, claim.support or ())), 2)
    allowed = classes.meet(Span(Fraction(fewest), Fraction(claim.size)))
    if classes.low > claim.size:
        but = f"but there are {'' if claim.support else 'at most '}{counted(claim.size, 'class')}"
    elif allowed.empty:
        but = f"but there are {'' if fewest == claim.size else 'at least '}{fewest} classes"
    elif claim.runs == 1 and not allowed.counts(1):
        but = "which is not a whole number"
    else:
        return None
    return _argument(
        [plain, scaled],
        f"With m classes, {scaled.measure.id} is {identity_of(scaled).words}. So "
        f"{plain.stated} and {scaled.stated} need m {about(classes)}, {but}.",
    )


def about(classes: Span) -> str:
    """`= 5.00` for a narrow span of class counts, and otherwise `between 4.20 and 6.10`."""
    if classes.high - classes.low < Fraction(1, 20):
        return f"= {number((classes.low + classes.high) / 2, 2)}"
    return between(classes, 2)


def _stray_predictions_rule(scenario: Scenario) -> Iterator[Argument]:
    """Bound average accuracy where the averages run over the true classes only.

    A stray prediction is one of a class that has no true rows, and so is not averaged. Strays break
    the identities, but leave an inequality. Let k of the m classes be averaged, let a share e of
    the rows be wrong, and let a share x ≤ e be strays, which needs k < m. Then

        u = 1 − average accuracy  = (2e − x)/k
        v = 1 − micro specificity = (e − x)/(k − 1)

    and u − v·(m − 2)/m ≥ e/(m − 1). That holds at x = 0 and at x = e, and so between them, as it is
    linear in x. It is also linear in u, v and e, so it holds for means over runs.
    """
    by_id = {term.measure.id: term for term in scenario.terms}
    plain = identities.bound_by_errors(scenario)
    if scenario.convention.classes != "truth" or not plain or "average_accuracy" not in by_id:
        return
    m, terms = scenario.size, [max(plain, key=lambda t: identities.error_span(t, 2).low)]
    errors, shortfall = identities.error_span(terms[0], 2).low, 1 - by_id["average_accuracy"].low
    terms.append(by_id["average_accuracy"])
    may_be_filled = scenario.claim.runs == 1 and "specificity_micro" in by_id
    if (specificity := by_id.get("specificity_micro")) and not (
        may_be_filled and specificity.low <= 0
    ):
        shortfall -= (1 - span_of(specificity).high) * (m - 2) / m
        terms.append(specificity)
    if shortfall < errors / (m - 1):
        yield _argument(
            terms,
            f"{joined([str(term.stated) for term in terms])} need more than {m} classes, even if "
            "classes with no true rows were predicted and left out of the averages.",
        )


def _whole_rows_rule(scenario: Scenario) -> Iterator[Argument]:
    """With known class sizes, a class's recall or the like is whole rows over a known total."""
    for term in scenario.terms:
        if term.index is None or scenario.support is None:
            continue
        form = linear_form(term.measure, term.options.beta)
        if not (form and form.is_proportion and form.has_fixed_bottom):
            continue
        own, runs = scenario.support[term.index], scenario.claim.runs
        size = form.bottom.tp * own + form.bottom.tn * (scenario.rows - own)
        if size and not span_of(term).counts(size * runs):
            sentence = _no_whole_number(str(term.stated), span_of(term), size, runs, "rows")
            yield _argument([term], sentence)


def harmonic(precision: Fraction, recall: Fraction, beta: float) -> Fraction:
    """The F-score of a precision and a recall, or 0 where both are 0."""
    weight = Fraction(str(beta)) ** 2
    return (1 + weight) * precision * recall / ((weight * precision + recall) or 1)


def _f_score_rule(scenario: Scenario) -> Iterator[Argument]:
    """An F-score must fit the precision and recall that are printed with it.

    One class's F equals the F of its precision and recall. A mean of F-scores, over classes or
    runs, is at most the F of the mean precision and mean recall, by Jensen's inequality. That fails
    where the mean of F leaves out a class whose 0 the other means count.
    """
    if scenario.claim.runs > 1 and scenario.convention.undefined == "skip":
        return  # the three means may be over different runs
    found = {(t.measure.id, t.index, t.options.classes): t for t in scenario.terms}
    if accuracy := found.get(("accuracy", None, scenario.convention.classes)):
        found.setdefault(("recall_weighted", None, scenario.convention.classes), accuracy)
    for term in scenario.terms:
        scope = {"class": "", "overall": "_macro"}.get(term.measure.scope, f"_{term.measure.scope}")
        precision, recall = (
            found.get((family + scope, term.index, term.options.classes))
            for family in ("precision", "recall")
        )
        is_f_score = term.measure.family in ("fscore", "fscore_of_macro")
        drops_classes = term.options.f_needs and term.measure.scope in ("macro", "weighted")
        if is_f_score and scope != "_micro" and precision and recall and not drops_classes:
            yield from _against_f_score(term, precision, recall, scenario.claim.runs)


def _against_f_score(term: Term, precision: Term, recall: Term, runs: int) -> Iterator[Argument]:
    pairs = zip(span_of(precision), span_of(recall), strict=True)
    span = Span(*(harmonic(p, r, term.options.beta) for p, r in pairs))
    terms, places = [precision, recall, term], _places(term)
    parts = f"the F-score of {precision.stated} and {recall.stated}"
    if term.measure.scope in ("class", "overall") and runs == 1:
        if span.meet(span_of(term)).empty:
            yield _argument(terms, f"{term.stated} is not {parts}, {between(span, places)}.")
    elif term.low > span.high:
        middle = harmonic(precision.figure.value, recall.figure.value, term.options.beta)
        yield _argument(
            terms,
            f"{term.stated} exceeds {parts}, which is {number(middle, max(places - 1, 4))}. "
            "A mean of F-scores never does, and rounding cannot close the gap.",
        )


def _average_rule(scenario: Scenario) -> Iterator[Argument]:
    """An average must be that of the classes' own figures, where all are printed."""
    if not scenario.averages_all or (
        scenario.claim.runs > 1 and scenario.convention.undefined == "skip"
    ):
        return
    own: dict[tuple[str, Options], dict[int, Term]] = defaultdict(dict)
    for term in scenario.terms:
        if term.index is not None:
            own[term.measure.family, term.options][term.index] = term
            if scenario.size == 2 and term.measure.id == "specificity":  # the other class's recall
                own["recall", term.options].setdefault(1 - term.index, term)
    for term in scenario.terms:
        measure = term.measure
        family, scope = measure.family, measure.scope
        if measure.id == "accuracy":
            family, scope = "recall", "weighted"
        weights = {"macro": (1,) * scenario.size, "weighted": scenario.support}.get(scope)
        parts = own.get((family, term.options), {})
        if weights and len(parts) == scenario.size:
            ends = zip(*(span_of(parts[index]) for index in range(scenario.size)), strict=True)
            span = Span(*(Fraction(sum(map(mul, end, weights)), sum(weights)) for end in ends))
            if span.meet(span_of(term)).empty:
                printed = joined([str(part.stated) for part in parts.values()])
                if scenario.size > 3:
                    printed = f"the classes' own figures for {family}"
                yield _argument(
                    [*parts.values(), term],
                    f"{term.stated} is not the {scope} average of {printed}, "
                    f"which is {between(span, _places(term))}.",
                )


def _macro_recall_rule(scenario: Scenario) -> Iterator[Argument]:
    """With known class sizes, accuracy bounds macro recall."""
    errors, plain = identities.allowed_errors(scenario), identities.bound_by_errors(scenario)
    if not (scenario.support and has_every_class(scenario.claim) and errors and plain):
        return
    for term in (term for term in scenario.terms if term.measure.id == "recall_macro"):
        span = identities.macro_recall_span(scenario.support, errors)
        if span.meet(span_of(term)).empty:
            yield _argument(
                [*plain, term],
                f"With these class sizes and {joined([str(t.stated) for t in plain])}, macro "
                f"recall is {between(span, _places(term))} wherever the errors fall, so "
                f"{term.stated} is out of reach.",
            )


def _unpredicted_class_rule(scenario: Scenario) -> Iterator[Argument]:
    """Conventions differ only if a class is never predicted, and its recall of 0 caps the mean."""
    if scenario.degenerate and has_every_class(scenario.claim) and scenario.claim.runs == 1:
        for term in scenario.terms:
            if term.measure.id == "recall_macro" and term.low > 1 - Fraction(1, scenario.size):
                yield _argument([term], f"{term.stated} is too high if a class is never predicted.")


def _kappa_rule(scenario: Scenario) -> Iterator[Argument]:
    """Kappa is at most accuracy and, where it is positive, at most MCC."""
    for kappa in (term for term in scenario.terms if term.measure.id == "kappa"):
        may_be_filled = kappa.fill == 1 and not has_every_class(scenario.claim)
        ceilings = (
            ("accuracy",) if scenario.claim.runs > 1 or may_be_filled else ("accuracy", "mcc")
        )
        for term in scenario.terms:
            if term.measure.id in ceilings and kappa.low > max(term.high, Fraction(0)):
                yield _argument(
                    [kappa, term],
                    f"{kappa.stated} exceeds {term.stated}, which a positive kappa never does.",
                )


def _complement_rule(scenario: Scenario) -> Iterator[Argument]:
    """Complements, such as recall and FNR, sum to 1 unless a number stands in for a 0/0."""
    groups: dict[tuple[str, int | None, Options], list[Term]] = defaultdict(list)
    for term in scenario.terms:
        groups[term.measure.scope, term.index, term.options].append(term)
    for one, other in (pair for group in groups.values() for pair in combinations(group, 2)):
        beta = one.options.beta
        if one.low + other.low <= 1 <= one.high + other.high:
            continue
        if scenario.claim.runs == 1 and one.measure.scope in ("class", "micro"):
            may_be_filled = identities.is_filled(one) and identities.is_filled(other)
        else:
            may_be_filled = one.fill is not None and not (
                has_every_class(scenario.claim) and is_always_defined(one.measure, beta)
            )
        if not may_be_filled and are_complements(one.measure, other.measure, beta):
            yield _argument([one, other], f"{one.stated} and {other.stated} must sum to 1.")
