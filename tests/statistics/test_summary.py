import pytest

from mlpaudit.measures.evaluate import Score
from mlpaudit.statistics.summary import Summary, summarise, summarise_each


def test_mean_and_sample_standard_deviation():
    summary = summarise([Score(value=value) for value in (0.25, 0.5, 0.75)])
    assert summary == Summary(mean=0.5, sd=0.25, undefined_runs=0)


def test_one_run_has_no_spread():
    assert summarise([Score(value=0.5)]) == Summary(mean=0.5, sd=None, undefined_runs=0)


def test_one_undefined_run_leaves_no_mean():
    summary = summarise(
        [
            Score(value=0.5),
            Score(value=0.7),
            Score(value=None, undefined_for=("10", "9"), cause="why", bounds=(0.2, 0.6)),
            Score(value=None, undefined_for=("9",), cause="why", bounds=(0.2, 0.4)),
        ]
    )
    assert (summary.mean, summary.sd, summary.undefined_runs) == (None, None, 2)
    assert (summary.undefined_for, summary.cause) == (("9", "10"), "in at least one run why")
    assert summary.mean_of_defined == pytest.approx(0.6)
    assert summary.bounds == pytest.approx((1.6 / 4, 2.2 / 4))


def test_an_unbounded_run_leaves_the_mean_unbounded():
    assert summarise([Score(value=None), Score(value=None, bounds=(0, 1))]).bounds is None


def test_a_measure_that_a_run_lacks_is_not_averaged():
    runs = [{"a": Score(value=1), "b": Score(value=1)}, {"a": Score(value=0)}]
    assert {name: s.mean for name, s in summarise_each(runs).items()} == {"a": 0.5}
