import pytest

from tests.support.documents import claims_in, unread_in

SCORES = "\n\n- Accuracy: 0.70\n"
UPRIGHT = (
    "| | Predicted no | Predicted yes |\n|-|-|-|\n| Actual no | 5 | 1 |\n| Actual yes | 2 | 2 |"
)
TURNED = "| | True no | True yes | Total |\n|-|-|-|-|\n|Pred. no|TN = 5|2|7|\n|Pred. yes|1|2|3|"


@pytest.mark.parametrize("table", [UPRIGHT, TURNED])
def test_the_only_matrix_goes_with_the_only_claim(table):
    (claim,) = claims_in(table + SCORES, ".md")
    assert (claim.matrix, claim.support) == (((5, 1), (2, 2)), (6, 4))


def test_among_several_claims_it_is_not_read():
    text = UPRIGHT + SCORES + SCORES
    assert [claim.matrix for claim in claims_in(text, ".md")] == [None, None]
    assert unread_in(text, ".md") == [("a confusion matrix", "line 1")]
