from mlpaudit.commands.check.verdicts.printed_matrix import from_printed_matrix
from tests.commands.check.oracle import claim


def test_a_wrong_count_is_no_slip_in_a_last_digit():
    matrix = (54, 6), (5, 35)
    result = from_printed_matrix(claim({"tp[1]": "36"}, support=[60, 40], matrix=matrix), matrix)
    assert (result.verdict, result.escapes, result.miss) == ("impossible", (), None)
