"""Fuzz users' specs, project files, matrices and options' values. Needs atheris; no part of CI.

python tests/fuzz/fuzz_settings.py -max_total_time=60
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[2]))

PARSERS = ["mlpaudit.measures.stated_formula", "mlpaudit.measures.user_spec", "mlpaudit.project"]
with atheris.instrument_imports(include=[*PARSERS, "mlpaudit.read.matrix", "mlpaudit.options"]):
    import mlpaudit.measures.user_spec
    import mlpaudit.project
    import mlpaudit.read.matrix.read
    from tests.fuzz.edits import edited

TRUE, SCORES = [0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.8, 0.9]
MATRIX = "true/predicted,a,b,Total\na,8,2,10\nb,1,9,10\nTotal,9,11,20\n"
SPEC = """version = 1
[own]
title = "Own"
formula = "(5*fn + fp**2) / sqrt(tp + fp + fn + tn - 4)"
range = [0, 50]
better = "lower"
[[own.examples]]
matrix = [[8, 2], [1, 9]]
label = 1
working = "(5*1 + 4) / 4"
value = "9/4"
"""
PROJECT = """version = 1
positive = "a"
[[tests]]
name = "one"
audit = []
matrix = "matrix.csv"
require = ["lower(recall[a])>=0.4"]
claim = {accuracy = 0.850}
[[tests]]
check = []
claim = ["f1=0.84"]
support = [10, 10]
time-limit = 0.01
"""


def saved(name, text):
    Path(name).write_bytes(text.encode())
    return name


def with_option(name):
    return lambda text: mlpaudit.audit(TRUE, scores=SCORES, **{name: text})


READERS = [
    (SPEC, lambda text: mlpaudit.audit(matrix="matrix.csv", spec=saved("own.toml", text))),
    (PROJECT, lambda text: mlpaudit.test(saved("mlpaudit.toml", text))),
    (MATRIX, lambda text: mlpaudit.audit(matrix=saved("edited.csv", text))),
    ("recall[1]>=0.9", with_option("at")),
    ("fn=50,fp=1.5", with_option("cost")),
    ("0=0.9,1=10%", with_option("prevalence")),
]


def check(data):
    """Any text gives a result, or is refused with an InputError."""
    seed, read = READERS[sum(data[:1]) % len(READERS)]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        saved("matrix.csv", MATRIX)
        with contextlib.suppress(mlpaudit.InputError):
            read(edited(seed, data[1:10])).to_markdown()


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
