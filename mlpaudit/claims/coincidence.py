"""Would a wrong figure have matched as easily?

Every explanation that is tried is another chance for a wrong figure to match by luck. So a match
gets a p-value. Take all the figures, of as many digits, that lie as near to the true value as the
claimed one does. The p-value is the share of them that match something at least as likely as this
match. A match that is far from the true value and high on the list has a small one.
"""

from collections.abc import Sequence

import numpy as np

from mlpaudit.claims.candidates import Candidate
from mlpaudit.claims.figures import Figure
from mlpaudit.words import percent

LIKELY_FROM = 0.01
"""A match with a p-value above this may be a coincidence."""
LEAST_REACH = {True: 250, False: 100}
"""How many figures on either side count as near, at the least, by whether the match is honest."""


def coincidence_warning(
    figure: Figure, candidates: Sequence[Candidate], match: Candidate, true_value: float | None
) -> str:
    """A sentence where the match says little, or else nothing. `candidates` are likeliest first."""
    if figure.step * 100 >= 1:
        return "With so few digits the match may be a coincidence."
    chance = chance_of_a_match(figure, candidates, match, true_value)
    if chance <= LIKELY_FROM:
        return ""
    return (
        f"The match may be a coincidence: {percent(chance)} of the wrong figures this near would "
        "match something as likely."
    )


def chance_of_a_match(
    figure: Figure, candidates: Sequence[Candidate], match: Candidate, true_value: float | None
) -> float:
    place = next(place for place, candidate in enumerate(candidates) if candidate is match)
    rivals = [c.value for c in candidates[: place + 1] if c.accepted or not match.accepted]
    centre = candidates[0].value if true_value is None else true_value
    steps = np.round((np.array(rivals) - centre) / float(figure.step))
    reach = max(abs(steps[-1]), LEAST_REACH[match.accepted])
    return np.count_nonzero(np.unique(steps[np.abs(steps) <= reach])) / (2 * reach)
