import pytest

from tests.support.findings import table, warnings

CODE = "text-disagrees"
SCORES = table("Model|Accuracy;Alder|93.46;Birch|55.02")
REPORT = """```
              precision    recall  f1-score   support

           0       0.82      0.90      0.86        50
           1       0.89      0.80      0.84        50

    accuracy                           0.85       100
   macro avg       0.85      0.85      0.85       100
weighted avg       0.85      0.85      0.85       100

{}
```"""


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("We reach 97.5% accuracy.", 1),
        ("Alder has an accuracy of 95.1%.", 1),
        ("Birch has an accuracy of 93.46%.", 1),
        ("We reach 93.5% accuracy.", 0),
        ("Alder has an accuracy of 0.93.", 0),
        ("We reach an AUC of 0.99.", 0),
        ("We reach over 90% accuracy.", 0),
        ("For women (N = 82), Alder has 80.2% accuracy.", 0),
        ("We reach 99.1% accuracy in training.", 0),
        ("Li et al. found that Alder has 80.2% accuracy.", 0),
        ("Li [3] sorted fruit. It took a week. Alder has 80.2% accuracy.", 0),
        ("Li [3] sorted fruit. We did so too. Alder has 80.2% accuracy.", 1),
        ("A net has 80.2% accuracy in telling Birch from others.", 0),
        ("Our model reaches 97.5% accuracy, and so it does far better than any doctor did.", 1),
        ("Of all our tries, only the\nblend of the two\nwith Birch has 97.5% accuracy.", 0),
        ("The blend of\nAlder and\nBirch has 97.5% accuracy,\nwhich is high.", 0),
        ("Alder gives +14.5% accuracy against a forest.", 0),
        ("Doctors have 80.2% accuracy.", 0),
        ("A net has 80.2% accuracy on the Birch dataset.", 0),
    ],
)
def test_a_sentence_is_held_to_the_tables(tmp_path, text, count):
    assert len(warnings(tmp_path, text + SCORES, CODE)) == count


@pytest.mark.parametrize(
    ("line", "count"),
    [("Accuracy of Alder: 0.93", 1), ("Accuracy of Alder: 0.85", 0), ("Train accuracy: 0.93", 0)],
)
def test_lines_are_held_to_the_report_beside_them(tmp_path, line, count):
    assert len(warnings(tmp_path, REPORT.format(line), CODE)) == count


def test_a_report_that_has_its_own_lines_is_not_held_to_the_next_model(tmp_path):
    text = "```\nAccuracy of Birch: 0.8500\n```\n\n" + REPORT.format("Accuracy of Alder: 0.93")
    assert not warnings(tmp_path, text, CODE)
    assert warnings(tmp_path, text.replace("0.8500", "0.8100"), CODE)
