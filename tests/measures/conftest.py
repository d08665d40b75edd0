import pytest

from tests.measures.added import with_added_measures


@pytest.fixture
def added():
    with with_added_measures():
        yield
