import csv
from collections import Counter

import pytest

from mlpaudit import InputError, check
from mlpaudit.claims.catalogue import catalogue, find_test_set
from mlpaudit.resources import DATASETS

PUBLISHED_ROWS = {"CIFAR-10": 10_000, "mnist:test": 10_000, "imagenet-1k:val": 50_000}
PUBLISHED_ROWS |= {"glue/mrpc:validation": 408, "SST-2:dev": 872, "qqp": 40_430, "mnli": 9_815}
PUBLISHED_ROWS |= {"AG News": 7_600, "nsl-kdd": 22_544, "nsl-kdd:test-21": 11_850, "pima": 768}


@pytest.mark.parametrize(("name", "rows"), PUBLISHED_ROWS.items())
def test_class_sizes_add_up_to_the_published_rows(name, rows):
    assert sum(find_test_set(name).class_sizes) == rows


def test_every_entry_is_found_by_its_own_name_and_has_a_source():
    assert len(catalogue()) >= 25
    for known in catalogue():
        assert find_test_set(str(known)) is known
        assert known.source
        assert len(known.labels) in (0, len(known.class_sizes))


@pytest.mark.parametrize("name", ["iris", "wine", "glass", "ecoli"])
def test_the_bundled_data_sets_are_counted_rightly(name):
    _, *rows = csv.reader((DATASETS / f"{name}.csv").read_text().splitlines())
    counted = Counter(row[-1] for row in rows)
    assert find_test_set(name).class_sizes == tuple(counted[key] for key in sorted(counted))


@pytest.mark.parametrize("positive", [1, "equivalent"])
def test_a_class_goes_by_its_number_or_its_name(positive):
    result = check(claims={"recall": "0.9391"}, test_set="mrpc", positive=positive)
    assert result.claims[0].witness[1] == (17, 262)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test_set": "cifar1"}, "Did you mean 'cifar10'"),
        ({"test_set": "mrpc:test"}, "it has glue/mrpc:validation"),
        ({"test_set": "mrpc", "support": [1, 2]}, "has classes of 129, 279"),
        ({"fold_support": [[1, 2], [3]]}, "a size for every class"),
        ({"fold_support": [[1, 2], [0, 0]]}, "an empty fold"),
        ({"fold_support": [[1, 2], [3, 4]], "folds": 3}, "lists 2"),
        ({"fold_support": [[1, 2], [3, 4]], "folding": "any"}, "Leave out folding"),
        ({"folds": 5, "folding": "grouped"}, "stratified or any"),
        ({"tolerance": -1}, "from 0 to 1"),
    ],
)
def test_sizes_that_contradict_each_other_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        check(claims={"accuracy": "0.5"}, **options)
