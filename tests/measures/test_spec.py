import pytest

from mlpaudit.measures.registry import registry
from mlpaudit.measures.spec import entries


def test_spec_and_registry_name_the_same_measures():
    assert entries().keys() == registry().keys()


@pytest.mark.parametrize("name", entries())
def test_each_measure_has_the_four_kinds_of_worked_example(name):
    kinds = {example.name for example in entries()[name].examples}
    assert kinds >= {"balanced", "skewed", "binary", "degenerate"}
