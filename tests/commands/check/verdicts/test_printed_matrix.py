from mlpaudit.commands.check.verdicts.printed_matrix import from_printed_matrix
from tests.commands.check.oracle import claim


def test_a_wrong_count_is_no_slip_in_a_last_digit():
    matrix = (54, 6), (5, 35)
    result = from_printed_matrix(claim({"tp[1]": "36"}, support=[60, 40], matrix=matrix), matrix)
    assert (result.verdict, result.escapes, result.miss) == ("impossible", (), None)


def test_kerass_figures_beside_their_matrix_are_not_accused():
    # Of 300 rows 216 are right. 200 have an output over 0.5, and 169 of those are right.
    scores = {"accuracy": "0.7200", "precision": "0.8450", "recall": "0.5633"}
    matrix = (72, 14, 14), (14, 72, 14), (14, 14, 72)
    result = from_printed_matrix(claim(scores, support=[100] * 3, matrix=matrix), matrix)
    assert (result.verdict, result.cause) == ("undecided", "convention")
    assert result.reason.startswith("The printed matrix gives 0.720000 for precision = 0.8450")
