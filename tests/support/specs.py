"""Files for --spec."""

import math
import re

TRIAGE = """version = 1

[triage_cost]
title = "Cost of errors, per row"
formula = "(50*fn + fp) / (tp + fp + fn + tn)"
range = [0, 50]
better = "lower"
laws = ["fixing_an_error"]

[[triage_cost.examples]]
matrix = [[8, 2], [1, 9]]
label = 1
working = "(50*1 + 2) / 20"
value = "13/5"
"""


def spec_of(formula, span=(0, 1), better="higher", laws=(), name="own"):
    """A file whose worked example is worked out by Python."""
    counts = {"tp": "9", "fp": "2", "fn": "1", "tn": "8"}
    working = re.sub("tp|fp|fn|tn", lambda found: counts[found[0]], formula.lower())
    value = eval(working.replace("^", "**"), {"sqrt": math.sqrt})
    return f"""version = 1
        [{name}]
        title = "Own"
        formula = "{formula}"
        range = [{span[0]}, {span[1]}]
        better = "{better}"
        laws = {list(laws)}
        [[{name}.examples]]
        matrix = [[8, 2], [1, 9]]
        label = 1
        working = "{working}"
        value = "{value:.12f}"
        """


FALSE_ALARMS = spec_of("fp / (fp + tp)", better="lower", name="false_alarms")
