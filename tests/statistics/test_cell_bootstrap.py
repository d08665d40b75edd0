from mlpaudit import Confusion, audit


def test_a_gate_gets_the_interval_that_a_large_report_does_not_pay_for():
    matrix = [[50 if i == j else 1 for j in range(40)] for i in range(40)]
    result = audit(Confusion.from_matrix(matrix), require="lower(qwk)>=0.4")
    assert result.measures["kappa_quadratic"].interval is None
    low, high = result.gates[0].interval
    assert 0.4 < low < 49 / 89 < high < 0.7  # with even errors, every weighting gives plain kappa
