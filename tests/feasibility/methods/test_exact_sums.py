import pytest

from tests.feasibility import oracle

MATRIX = [[52, 3, 4, 1], [6, 71, 2, 4], [0, 5, 33, 3], [2, 1, 7, 17]]


@pytest.mark.parametrize("scope", ["macro", "weighted"])
def test_long_averages_give_away_each_class_s_counts(scope):
    counts = oracle.counts_of(MATRIX)
    names = ["accuracy", *(f"{family}_{scope}" for family in ("precision", "recall", "fscore"))]
    scores = {name: repr(oracle.value(name, counts)) for name in names}
    result = oracle.decide(oracle.claim(scores, support=list(map(sum, MATRIX))))
    assert oracle.counts_of(result.witness) == counts
