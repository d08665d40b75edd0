import numpy as np
import pytest

from mlpaudit.counts.tags import are_tags, entity_counts


@pytest.mark.parametrize(
    ("truth", "found", "expected"),
    [
        ("B-X I-X O", "I-X I-X O", (1, 1, 1)),  # I- opens an entity after nothing
        ("B-X B-X", "B-X I-X", (0, 2, 1)),
        ("B-X I-Y", "B-X B-Y", (2, 2, 2)),
        ("B-X E-X S-X", "B-X I-X E-X", (0, 2, 1)),
        ("U-X B-X L-X", "U-X O O", (1, 2, 1)),
        ("B I O B", "B I O O", (1, 2, 1)),
    ],
)
def test_hits_true_and_predicted_entities(truth, found, expected):
    labels = sorted({*truth.split(), *found.split()})
    codes = (np.array([labels.index(tag) for tag in tags.split()]) for tags in (truth, found))
    _, counts = entity_counts(labels, *codes)
    assert (counts.tp.sum(), counts.support.sum(), counts.predicted.sum()) == expected


def test_classes_that_only_start_like_tags_are_none():
    assert not are_tags(["B-ALL", "B-CLL"])
    assert are_tags(["B-PER", "I-PER"])
    assert are_tags(["B-PER", "O"])
