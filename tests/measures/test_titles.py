import pytest

from mlpaudit.measures.titles import in_words, title_of


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("recall_macro", "macro recall"),
        ("recall[a]]", "recall of 'a]'"),
        ("roc_auc", "ROC AUC"),
        ("kappa", "Cohen's kappa"),
        ("average_accuracy", "accuracy averaged over classes"),
        ("unknown_name", "unknown_name"),
    ],
)
def test_a_measure_in_words(name, words):
    assert in_words(name) == words


def test_a_title_keeps_its_other_capitals():
    assert title_of("roc_auc_macro") == "Macro ROC AUC"
