"""OR-Tools' CP-SAT solver, for problems too large to enumerate. It needs the `solver` extra.

The model is a relaxation: every quotient is rounded outwards. So "no solution" is a proof, and
a solution is only a candidate, which is ruled out and replaced if it fails its exact scoring.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from importlib.util import find_spec
from itertools import chain
from math import ceil, floor
from typing import Any

from mlpaudit.commands.check.methods.cp_sat_integers import Whole, total
from mlpaudit.commands.check.proofs.linear_measures import rate_form
from mlpaudit.commands.check.search.budget import Deadline, GaveUpError
from mlpaudit.commands.check.search.scenarios import Scenario, Term
from mlpaudit.commands.check.search.witness import Margins
from mlpaudit.measures.averaging import is_f_by_class
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.measures.traits import linear_form, pooled_form

MOST_CLASSES_SOLVED = 200
_DENOMINATOR = 10**7
"""A figure's ends are rounded outwards to multiples of one over this to make them integers."""
_MOST_CANDIDATES = 20

Counts = tuple[Whole, Whole, Whole, Whole]
"""One class's tp, fp, fn and tn."""

_SQUARES: dict[str, Callable[[Whole, Whole, Whole, Whole], tuple[Whole, Whole]]] = {
    "gmean": lambda tp, fp, fn, tn: (tp * tn, (tp + fn) * (tn + fp)),
}
"""For each family that is a square root from 0 to 1, the top and bottom of its square."""


def has_encoding(measure: Measure, beta: float) -> bool:
    """Whether the model constrains this measure. Linear formulas need no code of their own."""
    if measure.id in _BY_HAND or measure.family in _SQUARES:
        return True
    if measure.scope == "overall":
        return pooled_form(measure, beta) is not None
    form = linear_form(measure, beta)
    # A mean divides class by class, and the solver's division rounds a negative quotient upwards.
    return form is not None and (measure.scope in ("class", "micro") or min(form.top) >= 0)


def installed() -> bool:
    return find_spec("ortools") is not None


def candidates(scenario: Scenario, effort: float, deadline: Deadline) -> Iterator[Margins]:
    """The model's solutions, one by one. If it ends without GaveUpError, there are no others.

    `effort` is in the solver's own units of work, so results do not depend on the machine.
    """
    if scenario.size > MOST_CLASSES_SOLVED or not installed():
        raise GaveUpError
    from ortools.sat.python import cp_model

    model = _Model(scenario, cp_model.CpModel())
    for _ in range(_MOST_CANDIDATES):
        deadline.check()
        solver = cp_model.CpSolver()
        solver.parameters.num_workers = 1
        solver.parameters.max_deterministic_time = effort
        solver.parameters.max_time_in_seconds = deadline.remaining()
        solver.parameters.catch_sigint_signal = False
        status = solver.solve(model.zero.model)
        if status == cp_model.INFEASIBLE:
            return
        effort -= solver.deterministic_time
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            break
        found = Margins(*(tuple(solver.value(x.expression) for x in xs) for xs in model.margins))
        yield found
        model.rule_out(found)
        if effort <= 0:
            break
    raise GaveUpError


class _Model:
    """Integer variables for each class's counts, with a constraint for each figure."""

    def __init__(self, scenario: Scenario, model: Any) -> None:
        self.scenario, self.zero = scenario, Whole(model, 0, 0, 0)
        terms = chain(*scenario.figures)
        finest = min((term.high - term.low for term in terms), default=Fraction(1))
        # Quotients are held as multiples of 1/scale: about a hundredth of the narrowest figure.
        self.scale = 10 ** min(len(str(round(100 / max(finest, Fraction(1, _DENOMINATOR))))), 6)
        self.class_values: dict[tuple[str, float, int], tuple[Whole, Whole]] = {}
        self.only_if: Any = True  # what switches on the term that is being added
        self._add_matrix()
        for term in scenario.terms:
            self._add_term(term)
        for alternatives in scenario.alternatives:
            switches = [model.new_bool_var("") for _ in alternatives]
            model.add_exactly_one(switches)
            for term, switch in zip(alternatives, switches, strict=True):
                self.only_if = switch
                self._add_term(term)

    def _add_matrix(self) -> None:
        """The counts, and the conditions under which some confusion matrix has them."""
        scenario, unknown, rows = self.scenario, self.zero.unknown, self.scenario.rows
        errors = unknown(*scenario.errors)
        support = [unknown(n, n) for n in scenario.support or ()]
        support = support or [unknown(0, rows) for _ in range(scenario.size)]
        self.counts: list[Counts] = []
        for size in support:
            fn, fp = (unknown(0, min(most, errors.high)) for most in (size.high, rows - size.low))
            errors.at_least(fp + fn)
            tp, tn = (
                (size - fn).as_variable(low=0),
                (self.zero + rows - size - fp).as_variable(low=0),
            )
            tp.at_least(0)
            self.counts.append((tp, fp, fn, tn))
        hits, alarms, misses, _ = map(list, zip(*self.counts, strict=True))
        predicted = [(tp + fp).as_variable(high=rows) for tp, fp in zip(hits, alarms, strict=True)]
        total(support).equals(rows)
        total(alarms).equals(errors)
        total(misses).equals(errors)
        self.errors, self.margins = errors, (support, hits, predicted)
        if scenario.degenerate:
            may_be_zero = hits if scenario.may_lack_only_hits else support + predicted
            flags = [size.positive() for size in may_be_zero]
            (self.zero + len(flags) - 1).at_least(total(flags))

    def rule_out(self, found: Margins) -> None:
        """Forbid one solution, so that the next solve finds another."""
        pairs = zip(chain(*self.margins), chain(*found), strict=True)
        if free := [(x.expression, value) for x, value in pairs if not x.fixed]:
            variables, values = zip(*free, strict=True)
            self.zero.model.add_forbidden_assignments(variables, [values])
        else:
            self.zero.at_least(1)

    def _add_term(self, term: Term) -> None:
        """Constrain the counts to give the figure.

        A term with no encoding adds nothing. That is sound, as every candidate is scored exactly.
        """
        measure, beta = term.measure, term.options.beta
        if not has_encoding(measure, beta):
            self._add_rates(term)
        elif add := _BY_HAND.get(measure.id):
            add(self, term)
        elif measure.scope == "overall" and (form := pooled_form(measure, beta)):
            right = self.zero + self.scenario.rows - self.errors
            top, bottom = (right * side.tp + self.errors * side.fn for side in form)
            self._bound(term, top, bottom)
        elif measure.scope in ("macro", "weighted"):
            top, weight = self._mean(term, measure)
            (top + weight).at_least(weight * floor(term.low * self.scale), self.only_if)
            (weight * ceil(term.high * self.scale)).at_least(top, self.only_if)
        else:
            counts = self._pooled(term) if term.index is None else self.counts[term.index]
            power = 2 if measure.family in _SQUARES else 1
            self._bound(term, *self._ratio(term, measure, counts), power)

    def _add_rates(self, term: Term) -> None:
        """A measure that is linear in the error rates, such as Youden's J, with known sizes."""
        scenario, rows = self.scenario, self.scenario.rows
        form = rate_form(term, scenario.size) if scenario.claim.has_every_class else None
        if not (form and scenario.support):
            return
        slopes = [(self.errors, form.errors / rows)]
        for place, (size, (_, fp, fn, _)) in enumerate(
            zip(scenario.support, self.counts, strict=True)
        ):
            slopes += [(fn, form.misses[place] / size), (fp, form.alarms[place] / (rows - size))]
        scale = _DENOMINATOR * rows
        for sign, end in ((1, term.low), (-1, term.high)):
            most = total([count * ceil(sign * slope * scale) for count, slope in slopes])
            most.at_least(floor(sign * (end - form.constant) * scale), self.only_if)

    def _bound(self, term: Term, top: Whole, bottom: Whole, power: int = 1) -> None:
        """Require low ≤ top/bottom ≤ high, with the ends raised to `power`.

        Multiplied out, that also holds for 0/0. So the bottom must be positive, unless the figure
        could be what the convention puts in place of 0/0.
        """
        low = term.low if power == 1 else max(term.low, Fraction(0)) ** power
        (top * _DENOMINATOR).at_least(bottom * floor(low * _DENOMINATOR), self.only_if)
        (bottom * ceil(term.high**power * _DENOMINATOR)).at_least(top * _DENOMINATOR, self.only_if)
        if not term.may_be_fill:
            bottom.at_least(1, self.only_if)

    def _ratio(self, term: Term, measure: Measure, counts: Counts) -> tuple[Whole, Whole]:
        """The top and bottom of a per-class formula, or of its square."""
        if (form := linear_form(measure, term.options.beta)) is None:
            return _SQUARES[measure.family](*counts)
        top, bottom = (total([x * k for x, k in zip(counts, side, strict=True)]) for side in form)
        return top, bottom

    def _averaged(self, term: Term) -> list[Whole]:
        """For each class, 1 if the average includes it and 0 if not."""
        support, _, predicted = self.margins
        if term.options.classes == "declared":
            return [self.zero + 1] * self.scenario.size
        if term.options.classes == "truth":
            return [size.positive() for size in support]
        return [(size + n).positive() for size, n in zip(support, predicted, strict=True)]

    def _pooled(self, term: Term) -> Counts:
        """The counts summed over the averaged classes, for a micro average."""
        flags = self._averaged(term)
        tp, fp, fn, tn = (
            total([count * flag for count, flag in zip(kind, flags, strict=True)])
            for kind in zip(*self.counts, strict=True)
        )
        return tp, fp, fn, tn

    def _class_value(self, term: Term, measure: Measure, index: int) -> tuple[Whole, Whole]:
        """A class's value in units of 1/scale, rounded down, and whether it is defined."""
        key = measure.family, term.options.beta if measure.parameters else 1, index
        if key not in self.class_values:
            top, bottom = self._ratio(term, measure, self.counts[index])
            form, most = linear_form(measure, term.options.beta), self.scale
            if form and form.has_fixed_bottom:  # the same number, with a tighter range
                on_own, on_others = form.bottom.tp, form.bottom.tn
                own = self.margins[0][index]
                bottom = own * (on_own - on_others) + self.scenario.rows * on_others
            if form:
                most = max(self.scale * t // b for t, b in zip(*form, strict=True) if b)
            value = (top * self.scale).over(bottom, most)
            if measure.family in _SQUARES:
                value = (value * self.scale).root(slack=self.scale)
            self.class_values[key] = value, bottom.positive()
        value, defined = self.class_values[key]
        if term.options.f_needs and is_f_by_class(measure):  # F is 0 wherever these drop a class
            support, hits, predicted = (margin[index] for margin in self.margins)
            needs_hits = term.options.f_needs == "hits"
            defined = hits.positive() if needs_hits else support.positive() * predicted.positive()
        return value, defined

    def _mean(self, term: Term, measure: Measure) -> tuple[Whole, Whole]:
        """An average's top, Σ weight·value in units of 1/scale, and its bottom, Σ weight.

        Each value is rounded down by less than a unit, so the top is short by less than the bottom.
        """
        weights = self.margins[0] if measure.scope == "weighted" else self._averaged(term)
        tops, kept = [], []
        for index, weight in enumerate(weights):
            value, defined = self._class_value(term, measure, index)
            if term.fill is None:
                weight = weight * defined
            elif term.fill:
                value = value + (self.zero + 1 - defined) * self.scale
            tops.append(value * weight)
            kept.append(weight)
        weight = total(kept)
        if measure.scope == "weighted" and term.fill is not None:
            weight = self.zero + self.scenario.rows
        weight.at_least(1, self.only_if)
        return total(tops), weight

    def add_f_of_means(self, term: Term) -> None:
        """Require low ≤ (1 + β²)PR/(β²P + R) ≤ high, for macro precision P and macro recall R."""
        means = (self._mean(term, registry()[name]) for name in term.measure.of)
        precision, recall = (top.over(weight, self.scale) for top, weight in means)
        on_precision, on_recall = (Fraction(str(term.options.beta)) ** 2).as_integer_ratio()
        product, both = precision * recall, on_precision + on_recall
        bottom = precision * on_precision + recall * on_recall
        (bottom * ceil(term.high * self.scale)).at_least(product * both, self.only_if)
        raised = product + (precision + recall) * 2 + 4  # each mean is short by less than 2
        (raised * both).at_least((bottom + 2 * both) * floor(term.low * self.scale), self.only_if)

    def add_kappa_or_mcc(self, term: Term) -> None:
        """Both are the covariance of truth and prediction, each over its own denominator."""
        rows, (support, _, predicted) = self.scenario.rows, self.margins
        square = self.zero + rows**2

        def disagreement(left: list[Whole], right: list[Whole]) -> Whole:
            """n² times the chance that rows drawn from the two margins differ in class."""
            pairs = zip(left, right, strict=True)
            return (square - total([a * b for a, b in pairs])).as_variable(low=0)

        by_chance = disagreement(support, predicted)
        covariance = by_chance - self.errors * rows
        if term.measure.id == "kappa":
            self._bound(term, covariance, by_chance)
            return
        # With few rows the root is scaled up, so that rounding it down loses little.
        zoom = max(self.scale // rows**2, 1)
        root = (
            disagreement(support, support) * disagreement(predicted, predicted) * zoom**2
        ).root()
        low, high = floor(term.low * _DENOMINATOR), ceil(term.high * _DENOMINATOR)
        (covariance * (zoom * _DENOMINATOR)).at_least(root * low + min(low, 0), self.only_if)
        (root * high + max(high, 0)).at_least(covariance * (zoom * _DENOMINATOR), self.only_if)
        if not term.may_be_fill:
            root.at_least(1, self.only_if)


_BY_HAND: dict[str, Callable[[_Model, Term], None]] = {
    "kappa": _Model.add_kappa_or_mcc,
    "mcc": _Model.add_kappa_or_mcc,
    "fscore_of_macro": _Model.add_f_of_means,
}
"""The encodings of the overall measures that are not linear, by id."""
