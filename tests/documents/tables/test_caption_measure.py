import pytest

from mlpaudit.documents.tables.caption_measure import measure_in_caption
from tests.support.documents import claims_in


@pytest.mark.parametrize(
    ("caption", "measure"),
    [
        ("Table 1: Accuracy of deep learning models", "accuracy"),
        ("Table 1: Average (SD) accuracy", "accuracy"),
        ("Table 1: Accuracy for different window sizes and times", "accuracy"),
        ("Table 1: Training and testing accuracy", "accuracy"),
        ("Table 1: Results on tweets. We report macro F1.", "f1_macro"),
        ("Table 1: Accuracy, averaged over five seeds", "accuracy"),
        ("Table 1: Detection rates", "recall"),
        ("Table 1: Accuracy and loss", None),
        ("Table 1: Accuracy, with recall in brackets", None),
        ("Table 1: Accuracy of each model, as a gain over the baseline", None),
        ("Table 1: Performance in milliseconds. All models use half precision.", None),
        ("Table 1: Drop in accuracy", None),
        ("Table 1: Accuracy gain", None),
        ("Table 1: Data sets. Accuracy is in the next table.", None),
        ("Table 1: Results. Left: accuracy. Right: recall.", None),
    ],
)
def test_the_one_measure_of_a_caption(caption, measure):
    heading = measure_in_caption(caption)
    assert (heading and heading.measures) == (measure and (measure,))


def test_the_accuracy_of_each_class_is_read_with_a_doubt():
    caption = "Table 1: Total accuracy and accuracy of each category"
    claims = claims_in(f"{caption}\n\n|Model|Cats|Total|\n|-|-|-|\n|Oak|91.5|90.0|", ".md")
    assert [claim.name for claim in claims] == ["Oak, Cats", "Oak, Total"]
    assert all("only the caption" in claim.doubt for claim in claims)


def test_a_measure_from_a_later_sentence_is_read_with_a_doubt():
    table = "\n\n|Model|Speedup|\n|-|-|\n|Oak|2.35|"
    assert claims_in("Table 1: Comparison. We report accuracy." + table, ".md")[0].doubt
    assert not claims_in("Table 1: Accuracy. Ours is last." + table, ".md")[0].doubt
