import pytest
from msgspec.structs import replace

from mlpaudit.commands.check.judgement import judge
from mlpaudit.commands.check.result import CheckCoverage
from mlpaudit.commands.check.verdicts.common import result_of
from tests.commands.check.oracle import claim


@pytest.mark.parametrize(
    ("escapes", "ending"),
    [
        ((), "true."),
        (("means",), "true of one test set."),
        (("another-size",), "true of data of the stated size."),
        (("means", "another-size"), "true of one test set of the stated size."),
    ],
)
def test_an_accusation_names_what_it_rests_on(escapes, ending):
    verdict = replace(result_of(claim({"accuracy": "0.875"}), "impossible", ""), escapes=escapes)
    coverage = CheckCoverage(tables=0, tables_read=0, figures=1, figures_tested=1)
    assert judge([verdict], [], coverage).headline == f"These figures cannot all be {ending}"


def of_a_document(*verdicts, figures_tested=2):
    """Each verdict is `NAME VERDICT`, and then its escapes."""
    one = result_of(claim({"accuracy": "0.875"}), "possible", "")
    claims = [
        replace(one, name=name, verdict=verdict, escapes=tuple(escapes), place="results.md:3")
        for name, verdict, *escapes in map(str.split, verdicts)
    ]
    coverage = CheckCoverage(tables=1, tables_read=1, figures=2, figures_tested=figures_tested)
    return judge(claims, [], coverage)


def test_a_slip_is_counted_apart_and_only_the_worst_claims_are_named():
    found = of_a_document("A impossible", "B possible", "C impossible last-digit", "D impossible")
    assert found.headline.endswith("Found 2 impossible claims and 1 slip in a last digit.")
    assert found.why_not_passed == "'A', 'C' and 'D' are impossible"


def test_an_undecided_claim_keeps_a_document_from_having_no_conflict():
    assert of_a_document("A possible", "B undecided").headline.endswith("1 claim is undecided.")


@pytest.mark.parametrize(
    ("tested", "answer", "why"),
    [
        (2, "Nothing speaks against them", ""),
        (1, "Nothing speaks against what was tested", ""),
        (0, "Nothing could be tested", "no figure could have failed"),
    ],
)
def test_a_pass_claims_only_as_much_as_was_tested(tested, answer, why):
    found = of_a_document("A possible", figures_tested=tested)
    assert (found.answer, found.why_not_passed) == (answer, why)


def test_a_failure_has_its_own_tone_and_speaks_of_a_lone_claim_without_its_name():
    found = of_a_document("A impossible")
    assert (found.tone, found.why_not_passed) == ("failed", "the claim is impossible")
