"""Whether our figures agree with the printed ones, cell by cell and in a sentence."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Literal

from mlpaudit.reproduction.document import Agreement, Cell, Experiment, PrintedCheck
from mlpaudit.reproduction.paper import Column, Printed
from mlpaudit.training.summary import PAPER_ROWS, Summary
from mlpaudit.words import counted, joined

DEVIATIONS = 2
SMALLEST_TOLERANCE = 0.001
REPRODUCES_FROM = 0.8
"""The training errors, or the test figures, "reproduce" if at least this share of cells agree."""

_COMPARED_WITH = {"mse_train": "mse_train_online"}
"""The paper's training errors fit the error summed during the last epoch, so we compare that."""


def agrees(printed: Printed | None, ours: float | None) -> bool:
    """Whether ours is within two printed standard deviations, or 0.001, of the printed mean.

    An undefined value, which the paper prints as a dash, agrees only with another.
    """
    if printed is None or ours is None:
        return printed is None and ours is None
    tolerance = max(DEVIATIONS * float(printed.sd), SMALLEST_TOLERANCE)
    return abs(ours - float(printed.mean)) <= tolerance


def cells_of(column: Column, summary: Mapping[str, Summary]) -> dict[str, Cell]:
    cells = {}
    for row in PAPER_ROWS:
        printed, measure = column.printed(row), _COMPARED_WITH.get(row, row)
        cells[row] = Cell(
            measure=measure,
            mean=printed.mean if printed else None,
            sd=printed.sd if printed else None,
            agrees=None if row == "time_train" else agrees(printed, summary[measure].mean),
        )
    return cells


def tally(experiments: Sequence[Experiment]) -> dict[Literal["training", "test"], Agreement]:
    def of(*, training: bool) -> Agreement:
        marks = [
            cell.agrees
            for experiment in experiments
            for row, cell in experiment.printed.items()
            if cell.agrees is not None and (row == "mse_train") == training
        ]
        return Agreement(agreeing=sum(marks), cells=len(marks))

    return {"training": of(training=True), "test": of(training=False)}


def verdict(experiments: Sequence[Experiment], *, by_protocol: bool = True) -> str:
    """Say whether the paper reproduces. With a non-standard number of epochs, only count cells."""
    training, test = tally(experiments).values()
    if not training.cells:
        return "The paper has no table for this number of hidden units, so nothing is compared."
    if not by_protocol:
        return (
            "This number of epochs does not test the paper. "
            f"For the training error {_share(training)}, and for the test figures {_share(test)}."
        )
    ahead = sum(
        (experiment.summary["accuracy"].mean or 0) > float(cell.mean or 1)
        for experiment in experiments
        if (cell := experiment.printed.get("precision_micro"))
    )
    first = "reproduces" if _reproduces(training) else "does not reproduce"
    second = "agree" if _reproduces(test) else "do not reproduce"
    return (
        f"The training error {first}: {_share(training)}. "
        f"The test figures {second}: {_share(test)}, and this network gets more rows right than "
        f"the paper's in {ahead} of {counted(training.cells, 'column')}."
    )


def in_print(experiments: Sequence[Experiment], checks: Sequence[PrintedCheck]) -> str:
    """A sentence naming the printed columns that `check` finds impossible, or "" if none is."""
    impossible = {(c.table, c.title) for c in checks if c.verdict == "impossible"}
    if not impossible:
        return ""
    places = joined(
        [
            f"{joined([title for _, title in columns])} in Table {table}"
            for table, columns in groupby(sorted(impossible), itemgetter(0))
        ]
    )
    sentence = f"The printed figures of {places} cannot be means over ten 30% test sets."
    differing = {
        (e.table, e.title) for e in experiments if e.printed and not e.printed["mse_train"].agrees
    }
    if differing == impossible and len(checks) > len(impossible):
        sentence += " Only there does the training error differ."
    return sentence


def _reproduces(group: Agreement) -> bool:
    return group.agreeing >= REPRODUCES_FROM * group.cells


def _share(group: Agreement) -> str:
    verb = "agrees" if 1 in (group.agreeing, group.cells) else "agree"
    return f"{group.agreeing} of {counted(group.cells, 'cell')} {verb}"
