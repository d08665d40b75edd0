import pytest

from mlpaudit import Confusion, audit
from mlpaudit.claims.candidates import Candidate
from mlpaudit.claims.coincidence import chance_of_a_match
from mlpaudit.claims.figures import parse_figure
from mlpaudit.measures.names import resolve
from mlpaudit.measures.options import Convention
from tests.support.wrong_figures import judged_wrong_figures


def candidates(*values):
    rules = Convention("strict", "seen")
    return [Candidate(resolve("accuracy"), rules, value, "other-measure") for value in values]


def test_the_chance_counts_the_likelier_candidates_that_are_as_near():
    # 600 figures lie within 0.03 of 0.8. Of the candidates, 0.9 is too far and 0.82 less likely.
    listed = candidates(0.8, 0.79, 0.9, 0.79001, 0.83, 0.82)
    assert chance_of_a_match(parse_figure("0.8300"), listed, listed[4], 0.8) == pytest.approx(
        2 / 600
    )


def test_a_well_known_mix_up_is_no_coincidence_unless_its_figure_is_short():
    confusion = Confusion.from_matrix([[90, 0, 0], [2, 5, 0], [3, 0, 0]])
    flagged = [
        audit(confusion, claims={"accuracy": figure}).claims[0].coincidence_likely
        for figure in ("96.7%", "97%")
    ]
    assert flagged == [False, True]


def test_few_wrong_figures_get_a_confident_explanation():
    results = list(judged_wrong_figures(inputs=24, figures=25, within=0.02))
    matched = [result for result in results if result.matches]
    assert len(matched) > len(results) * 0.02  # so that the marking is what keeps the rate low
    assert sum(not result.coincidence_likely for result in matched) <= len(results) * 0.02
