"""CP-SAT, for cases too large to enumerate. It needs the `solver` extra.

The model is a relaxation: every quotient is rounded outwards. So "no solution" is a proof, and
a solution is only a candidate, which is ruled out and replaced if it fails its exact scoring.
"""

from collections.abc import Iterator
from fractions import Fraction
from importlib.util import find_spec
from itertools import chain
from math import ceil, floor
from typing import Any

from mlpaudit.feasibility.deadline import Deadline, GaveUpError
from mlpaudit.feasibility.methods import identities
from mlpaudit.feasibility.methods.cp_sat_integers import Whole, total
from mlpaudit.feasibility.scenarios import Margins, Scenario, Term, linear_form
from mlpaudit.measures.registry import Measure, registry

MOST_CLASSES_SOLVED = 200
_FINE = 10**7
"""The denominator of a figure's ends, where they multiply counts."""
_MOST_CANDIDATES = 20

Counts = tuple[Whole, Whole, Whole, Whole]


def installed() -> bool:
    return find_spec("ortools") is not None


def candidates(scenario: Scenario, effort: float, deadline: Deadline) -> Iterator[Margins]:
    """`effort` is in the solver's own units of work, so results do not depend on the machine."""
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
    def __init__(self, scenario: Scenario, model: Any) -> None:
        self.scenario, self.zero = scenario, Whole(model, 0, 0, 0)
        finest = min((term.high - term.low for term in scenario.terms), default=Fraction(1))
        self.scale = 10 ** min(len(str(round(100 / max(finest, Fraction(1, _FINE))))), 6)
        self.shares: dict[tuple[str, float, int], tuple[Whole, Whole]] = {}
        self._add_matrix()
        for term in scenario.terms:
            self._add_term(term)

    def _add_matrix(self) -> None:
        scenario, unknown, rows = self.scenario, self.zero.unknown, self.scenario.rows
        errors = unknown(*scenario.errors)
        support = [unknown(n, n) for n in scenario.support or ()]
        support = support or [unknown(0, rows) for _ in range(scenario.size)]
        self.counts: list[Counts] = []
        for size in support:
            fn, fp = (unknown(0, min(most, errors.high)) for most in (size.high, rows - size.low))
            errors.at_least(fp + fn)
            tp, tn = (size - fn).named(low=0), (self.zero + rows - size - fp).named(low=0)
            tp.at_least(0)
            self.counts.append((tp, fp, fn, tn))
        hits, alarms, misses, _ = map(list, zip(*self.counts, strict=True))
        predicted = [(tp + fp).named(high=rows) for tp, fp in zip(hits, alarms, strict=True)]
        total(support).equals(rows)
        total(alarms).equals(errors)
        total(misses).equals(errors)
        self.errors, self.margins = errors, (support, hits, predicted)
        if scenario.degenerate:
            flags = [size.positive() for size in support + predicted]
            (self.zero + len(flags) - 1).at_least(total(flags))

    def rule_out(self, found: Margins) -> None:
        pairs = zip(chain(*self.margins), chain(*found), strict=True)
        if free := [(x.expression, value) for x, value in pairs if not x.fixed]:
            variables, values = zip(*free, strict=True)
            self.zero.model.add_forbidden_assignments(variables, [values])
        else:
            self.zero.at_least(1)

    def _add_term(self, term: Term) -> None:
        """A measure that is not known here is left free, which loses nothing but time."""
        measure, rows = term.measure, self.zero + self.scenario.rows
        if measure.id in ("accuracy", "error_rate"):
            self._bound(
                term, self.errors if measure.id == "error_rate" else rows - self.errors, rows
            )
        elif measure.id in ("kappa", "mcc"):
            self._add_agreement(term)
        elif measure.id == "fscore_of_macro":
            self._add_f_of_means(term)
        elif measure.family != "gmean" and not linear_form(measure, term.options.beta):
            return
        elif measure.scope in ("macro", "weighted"):
            top, weight = self._mean(term, measure)
            (top + weight).at_least(weight * floor(term.low * self.scale))
            (weight * ceil(term.high * self.scale)).at_least(top)
        else:
            counts = self._pooled(term) if term.index is None else self.counts[term.index]
            power = 2 if measure.family == "gmean" else 1
            self._bound(term, *self._ratio(term, measure, counts), power)

    def _bound(self, term: Term, top: Whole, bottom: Whole, power: int = 1) -> None:
        """low ≤ top/bottom ≤ high. It holds for 0/0, so that is ruled out unless its fill fits."""
        low = term.low if power == 1 else max(term.low, Fraction(0)) ** power
        (top * _FINE).at_least(bottom * floor(low * _FINE))
        (bottom * ceil(term.high**power * _FINE)).at_least(top * _FINE)
        if not identities.is_filled(term):
            bottom.at_least(1)

    def _ratio(self, term: Term, measure: Measure, counts: Counts) -> tuple[Whole, Whole]:
        tp, fp, fn, tn = counts
        if (form := linear_form(measure, term.options.beta)) is None:  # the square of G-mean
            return tp * tn, (tp + fn) * (tn + fp)
        top, bottom = (total([x * k for x, k in zip(counts, side, strict=True)]) for side in form)
        return top, bottom

    def _averaged(self, term: Term) -> list[Whole]:
        support, _, predicted = self.margins
        if term.options.classes == "declared":
            return [self.zero + 1] * self.scenario.size
        if term.options.classes == "truth":
            return [size.positive() for size in support]
        return [(size + n).positive() for size, n in zip(support, predicted, strict=True)]

    def _pooled(self, term: Term) -> Counts:
        flags = self._averaged(term)
        tp, fp, fn, tn = (
            total([count * flag for count, flag in zip(kind, flags, strict=True)])
            for kind in zip(*self.counts, strict=True)
        )
        return tp, fp, fn, tn

    def _share(self, term: Term, measure: Measure, index: int) -> tuple[Whole, Whole]:
        """A class's value in units of 1/scale, rounded down, and whether it is defined."""
        key = measure.family, term.options.beta if measure.parameters else 1, index
        if key not in self.shares:
            top, bottom = self._ratio(term, measure, self.counts[index])
            own, size = self.margins[0][index], self.scenario.rows
            known = {"recall": own, "fnr": own, "class_accuracy": self.zero + size}
            known |= dict.fromkeys(["specificity", "fpr"], self.zero + size - own)
            bottom = known.get(measure.family, bottom)  # the same number, with a tighter range
            value = (top * self.scale).over(bottom, self.scale)
            if measure.family == "gmean":
                value = (value * self.scale).root(slack=self.scale)
            self.shares[key] = value, bottom.positive()
        return self.shares[key]

    def _mean(self, term: Term, measure: Measure) -> tuple[Whole, Whole]:
        """A weighted sum, short by less than its weight, and that weight."""
        weights = self.margins[0] if measure.scope == "weighted" else self._averaged(term)
        tops, kept = [], []
        for index, weight in enumerate(weights):
            value, defined = self._share(term, measure, index)
            if term.fill is None:
                weight = weight * defined
            elif term.fill:
                value = value + (self.zero + 1 - defined) * self.scale
            tops.append(value * weight)
            kept.append(weight)
        weight = total(kept)
        if measure.scope == "weighted" and term.fill is not None:
            weight = self.zero + self.scenario.rows
        weight.at_least(1)
        return total(tops), weight

    def _add_f_of_means(self, term: Term) -> None:
        means = (self._mean(term, registry()[name]) for name in term.measure.of)
        precision, recall = (top.over(weight, self.scale) for top, weight in means)
        on_precision, on_recall = (Fraction(str(term.options.beta)) ** 2).as_integer_ratio()
        product, both = precision * recall, on_precision + on_recall
        bottom = precision * on_precision + recall * on_recall
        (bottom * ceil(term.high * self.scale)).at_least(product * both)
        raised = product + (precision + recall) * 2 + 4  # each mean is short by less than 2
        (raised * both).at_least((bottom + 2 * both) * floor(term.low * self.scale))

    def _add_agreement(self, term: Term) -> None:
        rows, (support, _, predicted) = self.scenario.rows, self.margins
        square = self.zero + rows**2

        def unlike(left: list[Whole], right: list[Whole]) -> Whole:
            pairs = zip(left, right, strict=True)
            return (square - total([a * b for a, b in pairs])).named(low=0)

        by_chance = unlike(support, predicted)
        covariance = by_chance - self.errors * rows
        if term.measure.id == "kappa":
            self._bound(term, covariance, by_chance)
            return
        zoom = max(self.scale // rows**2, 1)
        root = (unlike(support, support) * unlike(predicted, predicted) * zoom**2).root()
        low, high = floor(term.low * _FINE), ceil(term.high * _FINE)
        (covariance * (zoom * _FINE)).at_least(root * low + min(low, 0))
        (root * high + max(high, 0)).at_least(covariance * (zoom * _FINE))
        if not identities.is_filled(term):
            root.at_least(1)
