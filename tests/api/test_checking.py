import json

import numpy as np
import pandas as pd
import pytest

from mlpaudit import InputError, check


def test_figures_in_python_are_the_commands_claim(run):
    ran = run("check", "--support", "50,30,20", "--claim", "accuracy=0.87", "--json", "-")
    result = check(claims={"accuracy": "0.87"}, support=np.array([50, 30, 20]))
    assert (result.verdict, result.passed) == ("possible", True)
    assert np.trace(result.claims[0].witness) == 87
    assert json.loads(result.to_json())["claims"] == ran.json["claims"]
    assert (result.input.name, result.input.sha256) == (
        "the arguments",
        ran.json["input"]["sha256"],
    )


@pytest.mark.parametrize(
    "sizes",
    [
        {"support": {"cat": 3, "dog": 7}},
        {"support": pd.Series(["cat"] * 3 + ["dog"] * 7).value_counts()},
        {"support": (3, np.int64(7)), "labels": ["cat", "dog"]},
    ],
)
def test_each_class_keeps_its_size(sizes):
    assert check(claims={"recall[cat]": "0.33"}, **sizes).passed
    with pytest.raises(AssertionError, match=r"(?s)failed: impossible.*0\.33"):
        check(claims={"recall[dog]": "0.33"}, **sizes).raise_for_failure()


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ({"claims": {"accuracy": 0.9}, "rows": 10}, "lost its printed digits"),
        ({"file": {"accuracy": "0.9"}}, "Give figures as claims="),
        ({"file": "claims.toml", "claims": {"acc": "0.9"}}, "either the file, or claims="),
        ({"claims": {"acc": "0.9"}, "support": [5, 5], "labels": ["a", None]}, "label is empty"),
        ({"claims": {"acc": "0.9"}, "support": {"a": 5}, "labels": ["a"]}, "already names"),
        ({"claims": {"acc": "0.9"}, "support": [0.5, 0.5]}, "whole numbers"),
    ],
)
def test_bad_arguments(arguments, remedy):
    with pytest.raises(InputError, match=remedy):
        check(**arguments)
