"""Decide a claim by trying the methods on each of its scenarios, cheapest first.

Short arguments rule out what they can. The scenarios that are left go through enumeration, local
search and CP-SAT in rounds, each with a larger budget, so that a hard one does not hold up an easy
one. Budgets count work and not seconds, so the time limit never changes a verdict that is reached.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice

import numpy as np

from mlpaudit.commands.check.claim import Claim
from mlpaudit.commands.check.methods import cp_sat, enumeration, local_search
from mlpaudit.commands.check.methods.long_figures.search import long_figure_round
from mlpaudit.commands.check.proofs.accuracy import allowed_errors, long_averages
from mlpaudit.commands.check.proofs.argument import Argument
from mlpaudit.commands.check.proofs.rules import argument_against
from mlpaudit.commands.check.result import Verdict
from mlpaudit.commands.check.search.budget import (
    FREE_SCENARIOS,
    MOST_ROUNDS,
    Allowance,
    Deadline,
    GaveUpError,
    OutOfTimeError,
    nodes_at,
)
from mlpaudit.commands.check.search.mixed_conventions import mixed_scenarios
from mlpaudit.commands.check.search.scenarios import Scenario, Term, scenarios_of
from mlpaudit.commands.check.search.witness import (
    Margins,
    Witness,
    are_real,
    exact_values,
    matrix_of,
    nearly_prints_as,
    prints_as,
    witness_of,
)

_MOST_SCENARIOS = 50_000


@dataclass
class Decision:
    """What the search found."""

    witness: Witness | None = None
    near_miss: bool = False
    """Some matrix gives the figures only with floating-point error."""
    arguments: list[tuple[Scenario, Argument]] = field(default_factory=list)
    methods: set[str] = field(default_factory=set)
    """The searches that ruled out the scenarios which no argument did."""
    exhausted: bool = False
    """No scenario is left to search."""
    unshuffled_left: bool = False
    """Folds of unshuffled rows that are sorted by class were not ruled out.

    Where no size is stated, this stands for any folds that hold a single class.
    """
    unshuffled_witness: Witness | None = None
    """Unshuffled folds that give the figures. Those are too unusual to make a claim possible."""
    lenient: "Decision | None" = None
    """The lenient search, if this one ruled the figures out. See `runs.settle_leniently`."""

    @property
    def verdict(self) -> Verdict:
        if self.witness:
            return "possible"
        if self.lenient and self.lenient.verdict != "impossible":
            return "undecided"
        has_way_out = self.near_miss or self.unshuffled_left
        return "impossible" if self.exhausted and not has_way_out else "undecided"


def settle(claim: Claim, deadline: Deadline, rounds: int = MOST_ROUNDS) -> Decision:
    """Look for a matrix of one run.

    Only arguments are tried with 0 rounds, for means, or where the rows or classes are unknown.
    """
    is_searchable = claim.total and claim.runs == 1 and claim.knows_classes
    decision = Decision()
    every = mixed_scenarios(claim, deadline) if claim.lenient else scenarios_of(claim)
    scenarios: Iterator[Scenario] = unrefuted(islice(every, _MOST_SCENARIOS), decision, deadline)
    with suppress(OutOfTimeError):
        for level in range(rounds if is_searchable else 0):
            left: list[Scenario] = []
            for scenario in scenarios:
                if not _search_round(scenario, level, decision, deadline, is_first=not left):
                    left.append(scenario)
                if decision.witness:
                    return decision
            scenarios = iter(left)
        decision.exhausted = next(scenarios, None) is None and next(every, None) is None
    return decision


def unrefuted(
    scenarios: Iterator[Scenario], decision: Decision, deadline: Deadline
) -> Iterator[Scenario]:
    """The scenarios that no argument rules out, each with the number of errors that it allows."""
    for place, scenario in enumerate(scenarios):
        if place >= FREE_SCENARIOS:
            deadline.check()
        if argument := argument_against(scenario):
            decision.arguments.append((scenario, argument))
        elif errors := allowed_errors(scenario):
            wrong = errors.counts(scenario.rows)
            yield replace(scenario, errors=(wrong.start, wrong.stop - 1))


def _search_round(
    scenario: Scenario, level: int, decision: Decision, deadline: Deadline, *, is_first: bool
) -> bool:
    """Give one scenario one round. True if it now has a witness or is ruled out."""
    deadline.check()
    for name, candidates in _methods(scenario, level, deadline, is_first=is_first).items():
        with suppress(GaveUpError):
            for margins in candidates:
                if _examine(scenario, margins, decision):
                    return True
                deadline.check()
            decision.methods.add(name)
            return True
    return False


def _methods(
    scenario: Scenario, level: int, deadline: Deadline, *, is_first: bool
) -> dict[str, Iterator[Margins]]:
    """The searches of one round, in order."""
    allowance, methods = Allowance(nodes_at(level), deadline), {}
    if not level:
        methods["enumeration"] = enumeration.candidates(scenario, allowance)
    if long := long_figure_round(scenario, level, deadline, is_first=is_first):
        methods["sums"] = long.candidates
    tries_proofs = level > 0 and not (long and long.holds_up_proofs)
    if tries_proofs:
        methods["enumeration"] = enumeration.candidates(scenario, allowance)
    if _suits_local_search(scenario, level):
        methods["search"] = local_search.candidates(scenario, level, deadline)
    if tries_proofs:
        methods["CP-SAT"] = cp_sat.candidates(scenario, 0.03 * 3**level, deadline)
    return methods


def _suits_local_search(scenario: Scenario, level: int) -> bool:
    """Local search seldom meets long figures, unless they are float32 or of single classes."""
    terms = long_averages(scenario)
    are_coarse = all(term.figure.rounding > 1e-9 for term in terms)
    are_by_class = not level and any(term.index is not None for term in terms)
    return not terms or (scenario.size > 2 and (are_coarse or are_by_class))


def _examine(scenario: Scenario, margins: Margins, decision: Decision) -> bool:
    """Score a candidate exactly, and say whether it is a witness."""
    if not are_real(np.array(margins)):
        return False
    figures = scenario.figures
    terms = [term for figure in figures for term in figure]
    values = dict(zip(terms, exact_values(terms, margins), strict=True))

    def chosen(fits: Callable[[Term, Fraction | None], bool]) -> list[Term]:
        """For each figure its first term that fits, or nothing if some figure has none."""
        each = [[term for term in figure if fits(term, values[term])] for figure in figures]
        return [fitting[0] for fitting in each] if all(each) else []

    if exact := chosen(prints_as):
        decision.witness = witness_of(exact, matrix_of(margins))
    decision.near_miss |= bool(chosen(nearly_prints_as))
    return decision.witness is not None
