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
