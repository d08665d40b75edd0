"""Find a matrix for long averages. This never proves that there is none.

Nearness is no guide at sixteen digits. But an average is a sum over the classes, so this is a
subset-sum problem, and the tools for those apply: lattices, and meeting in the middle. Their work
still doubles with every few bits that the counts hold, so many large classes are out of reach.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np

from mlpaudit.commands.check.methods.local_search_start import rough_margins
from mlpaudit.commands.check.methods.long_figures.effort import LAST_LEVEL, LAST_QUICK_LEVEL, Effort
from mlpaudit.commands.check.methods.long_figures.sums import WrongRows, class_sums
from mlpaudit.commands.check.methods.long_figures.supports import fitting_recall
from mlpaudit.commands.check.proofs.accuracy import long_averages
from mlpaudit.commands.check.search.budget import MOST_CLASSES_SUMMED, Deadline, GaveUpError
from mlpaudit.commands.check.search.scenarios import Scenario
from mlpaudit.commands.check.search.witness import Margins, as_margins, sifted
from mlpaudit.counts.class_counts import Array

_MOST_ROWS = 10**7
_ROUGHLY = Fraction(1, 2_000)
_FEW_TOTALS = 200
"""Where an accuracy leaves up to this many totals of wrong rows, they are tried in turn."""


class LongRound(NamedTuple):
    candidates: Iterator[Margins]
    """Margins that meet the terms in floats. They always end in GaveUpError."""
    holds_up_proofs: bool
    """Whether the searches that can rule the scenario out should sit this round out."""


def long_figure_round(
    scenario: Scenario, level: int, deadline: Deadline, *, is_first: bool
) -> LongRound | None:
    """One round of this search, or None where it does not apply.

    It needs nearly all the time, so that goes to the first scenario that is still open. That one is
    the likeliest, and ruling out the others settles nothing while it stands.
    """
    fewest_classes = 3 if scenario.support else 2  # enumeration does two classes of known sizes
    fits = fewest_classes <= scenario.size <= MOST_CLASSES_SUMMED and scenario.rows <= _MOST_ROWS
    if not (fits and any(term.index is None for term in long_averages(scenario))):
        return None
    must_wait = not is_first and level > LAST_QUICK_LEVEL
    rounds_behind = 2 if scenario.degenerate else int(must_wait)
    found = _candidates(scenario, max(level - rounds_behind, 0), deadline)
    return LongRound(found, holds_up_proofs=not is_first and level <= LAST_LEVEL)


def _candidates(scenario: Scenario, level: int, deadline: Deadline) -> Iterator[Margins]:
    if level > LAST_LEVEL:
        raise GaveUpError
    from mlpaudit.commands.check.methods.long_figures.guesses import likely_counts  # imports numba

    likeliest = islice(_totals(scenario, level, deadline), 3 * 4**level)
    for place, (support, wrong) in enumerate(likeliest, start=1):
        if not (sums := class_sums(scenario, support, wrong.total)):
            break
        for counts in likely_counts(sums, wrong, Effort.at(level, place), deadline):
            hits = support - counts[..., 0]
            margins = np.stack(np.broadcast_arrays(support, hits, hits + counts[..., 1]), axis=1)
            yield from map(as_margins, sifted(scenario, margins.astype(float)))
    raise GaveUpError


def _totals(
    scenario: Scenario, level: int, deadline: Deadline
) -> Iterator[tuple[Array, WrongRows]]:
    """The supports and the numbers of wrong rows to try, the likeliest first.

    Beside long figures, an accuracy of 0.925 is most likely exact. What the figures do not point
    to is taken from a rough fit, in the hope that many matrices give them.
    """
    fewest, most = scenario.errors
    errors = range(fewest, most + 1) if most - fewest < _FEW_TOTALS else ()
    wrong = list(map(WrongRows, sorted(errors, key=lambda count: abs(2 * count - fewest - most))))
    recalls = [t.figure for t in long_averages(scenario) if t.measure.id == "recall_macro"]
    supports = [np.array(scenario.support)] if scenario.support else []
    if recalls and not supports:
        supports = list(fitting_recall(recalls[0], scenario.rows, scenario.size))
    if not (wrong and supports):
        # With guessed supports, the counts need the freedom to give the figures by chance.
        has_hope = scenario.support or len(long_averages(scenario)) < scenario.size - 1
        if scenario.degenerate or not has_hope:
            return
        fit, is_near = rough_margins(scenario, _ROUGHLY, np.random.default_rng(level), deadline)
        if not (is_near or scenario.support) or max(fit.support) == scenario.rows:
            return
        supports = supports or [np.array(fit.support)]
        guess = min(max(scenario.rows - sum(fit.hits), fewest), most)
        wrong = wrong[:1] or [WrongRows(guess, leeway=min(most - fewest, guess + 1) / 2)]
    yield from ((support, own) for own in wrong for support in supports)
