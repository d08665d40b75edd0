"""From cheap to dear: arguments, enumeration, local search and CP-SAT, in rounds of rising effort.

Effort is counted in work done, not in seconds, so the time limit only ever cuts a search short.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from mlpaudit.claims.reported import Reported
from mlpaudit.feasibility.deadline import Deadline, GaveUpError, OutOfTimeError
from mlpaudit.feasibility.document import Verdict
from mlpaudit.feasibility.margins_to_matrix import are_real, matrix_of
from mlpaudit.feasibility.methods import cp_sat, enumeration, identities, local_search
from mlpaudit.feasibility.methods.bounds import Argument, argument_against
from mlpaudit.feasibility.scenarios import Margins, Scenario, scenarios_of
from mlpaudit.feasibility.witness import (
    Witness,
    exact_values,
    nearly_prints_as,
    prints_as,
    witness_of,
)

MOST_ROUNDS = 60
_MOST_CASES = 50_000


@dataclass
class Decision:
    witness: Witness | None = None
    near_miss: bool = False
    """Some matrix gives the figures only with floating-point error."""
    arguments: list[tuple[Scenario, Argument]] = field(default_factory=list)
    methods: set[str] = field(default_factory=set)
    """The searches that ruled out the cases which no argument did."""
    exhausted: bool = False

    @property
    def verdict(self) -> Verdict:
        if self.witness:
            return "possible"
        return "impossible" if self.exhausted and not self.near_miss else "undecided"


def settle(claim: Reported, deadline: Deadline, rounds: int = MOST_ROUNDS) -> Decision:
    """Look for a matrix of one run. With 0 rounds, or for means, only arguments are tried."""
    outcome, every = Decision(), scenarios_of(claim)
    scenarios: Iterator[Scenario] = unrefuted(islice(every, _MOST_CASES), outcome, deadline)
    with suppress(OutOfTimeError):
        for level in range(rounds if claim.total and claim.runs == 1 else 0):
            left = []
            for scenario in scenarios:
                if not _work_on(scenario, level, outcome, deadline):
                    left.append(scenario)
                if outcome.witness:
                    return outcome
            scenarios = iter(left)
        outcome.exhausted = next(scenarios, None) is None and next(every, None) is None
    return outcome


def unrefuted(
    scenarios: Iterator[Scenario], outcome: Decision, deadline: Deadline
) -> Iterator[Scenario]:
    """The cases that no argument rules out, each with the number of errors that it allows."""
    for place, scenario in enumerate(scenarios):
        if place >= 12:  # a plain argument needs no time, so it is given even without any
            deadline.check()
        if argument := argument_against(scenario):
            outcome.arguments.append((scenario, argument))
        elif errors := identities.allowed_errors(scenario):
            wrong = errors.counts(scenario.rows)
            yield replace(scenario, errors=(wrong.start, wrong.stop - 1))


def _work_on(scenario: Scenario, level: int, outcome: Decision, deadline: Deadline) -> bool:
    """One round on one case. Says whether the case is closed."""
    deadline.check()
    nodes = 40_000 * 8 ** min(level, 2) * 3 ** max(level - 2, 0)
    methods = {
        "enumeration": enumeration.candidates(scenario, enumeration.Allowance(nodes, deadline)),
        "search": local_search.candidates(scenario, level, deadline),
    }
    if level:
        methods["CP-SAT"] = cp_sat.candidates(scenario, 0.03 * 3**level, deadline)
    for name, candidates in methods.items():
        with suppress(GaveUpError):
            for margins in candidates:
                if _examine(scenario, margins, outcome):
                    return True
                deadline.check()
            outcome.methods.add(name)
            return True
    return False


def _examine(scenario: Scenario, margins: Margins, outcome: Decision) -> bool:
    """Score a candidate exactly, and say whether it is a witness."""
    if not are_real(np.array(margins)):
        return False
    values = exact_values(scenario.terms, margins)
    if all(map(prints_as, scenario.terms, values)):
        outcome.witness = witness_of(scenario, matrix_of(margins))
    outcome.near_miss |= all(map(nearly_prints_as, scenario.terms, values))
    return outcome.witness is not None
