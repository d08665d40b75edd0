import tracemalloc

import msgspec
import numpy as np
import pytest

from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.evaluate import all_scores
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry
from mlpaudit.read.scores.from_columns import from_scores
from mlpaudit.statistics import batches
from mlpaudit.statistics.batches import Batch, in_batches
from mlpaudit.statistics.estimates import Estimator

pytestmark = pytest.mark.filterwarnings("error")


def assert_as_if_alone(parts, options):
    for part, found in zip(parts, in_batches(parts, options, Batch.all_scores), strict=True):
        positive = options.positive if options.positive in part.labels else None
        alone = all_scores(part, msgspec.structs.replace(options, positive=positive))
        assert list(found) == list(alone)
        for name, score in alone.items():
            ours = found[name]
            assert (ours.undefined_for, ours.cause) == (score.undefined_for, score.cause), name
            assert ours.value == pytest.approx(score.value, abs=1e-12), name
            assert ours.bounds == pytest.approx(score.bounds, abs=1e-12), name


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("classes", "undefined"), [(2, "strict"), (4, "strict"), (4, "zero")])
def test_parts_with_tied_scores_are_measured_as_if_alone(classes, undefined, weighted, monkeypatch):
    monkeypatch.setattr(batches, "CACHED_VALUES", 200)
    generator = np.random.default_rng(classes)
    true, amounts = generator.integers(classes, size=90), generator.integers(1, 4, (90, classes))
    scores = amounts / amounts.sum(1, keepdims=True)
    weights = generator.integers(3, size=90) / 3 if weighted else None
    scored = from_scores(true, None, scores[:, 1] if classes == 2 else scores, weights=weights)
    parts = list(map(scored.subset, np.split(np.arange(90), [50, 51, 53, 57, 70])))
    assert_as_if_alone(parts, Options(positive="1", undefined=undefined))


def test_parts_may_differ_in_their_labels_and_in_their_missing_answers():
    answers = [("aab", "abb"), ("bcc", "bcb"), ("acc", "aac"), ("bbc", "bbb"), ("a", "a")]
    answers += [("ab", ["a", None]), ("abb", ["a", None, "b"]), ("abb", "aab")]
    parts = [Confusion.from_labels(list(x), list(y), missing="wrong") for x, y in answers]
    assert_as_if_alone(list(map(Evidence, parts)), Options(positive="b"))


def test_a_proportion_has_wilsons_interval_unless_it_is_undefined():
    matrices = [[1, 1], [0, 4]], [[2, 0], [3, 0]], [[1, 1], [0, 0]]
    parts = [Evidence(Confusion.from_matrix(matrix)) for matrix in matrices]
    every, none, undefined = in_batches(
        parts, Options(positive="1"), lambda x: x.proportions(registry()["recall"], Estimator())
    )
    assert (every.value, every.interval) == (1, pytest.approx((4 / (4 + 1.959964**2), 1)))
    assert (none.value, none.interval) == (0, pytest.approx((0, 1 - 3 / (3 + 1.959964**2))))
    assert (undefined.value, undefined.interval, undefined.undefined_for) == (None, None, ("1",))


def test_parts_that_share_few_cells_are_not_stacked_in_one_large_table():
    generator, labels = np.random.default_rng(0), list(map(str, range(200)))
    pairs = generator.integers(200, size=(200, 2, 100))
    parts = [Evidence(Confusion.from_labels(*pair, labels=labels)) for pair in pairs]
    batch, kappa = Batch(parts, Options()), Reference(registry()["kappa_linear"])
    tracemalloc.start()
    batch.scores(kappa)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000  # 200 parts × some 15,000 cells of 8 bytes would be 24 MB
