"""Read --cost: either the costs themselves, or a file with a matrix of them."""

from pathlib import Path

from mlpaudit.errors import InputError
from mlpaudit.measures.costs import MatrixCosts, OutcomeCosts, checked_cost, parse_costs
from mlpaudit.readers.options import ReadOptions
from mlpaudit.words import listed, quoted


def cost_file(text: str | None) -> list[Path]:
    """The file that --cost names, if it names one."""
    is_file = text and (
        Path(text).is_file() or ("=" not in text and Path(text).suffix[1:2].isalpha())
    )
    return [Path(str(text))] if is_file else []


def read_costs(text: str, options: ReadOptions) -> OutcomeCosts | MatrixCosts:
    """A matrix is laid out as a confusion matrix is: by default, its rows are the truth."""
    labelling = options.labelling
    if not cost_file(text):
        return parse_costs(text, labelling.text(options.positive))

    from mlpaudit.readers.files.context import read_context
    from mlpaudit.readers.matrix.cells import read_lines, split_off_titles
    from mlpaudit.readers.matrix.read import oriented

    plain = ReadOptions(labels=options.labels)
    with read_context(options.encoding) as context:
        try:
            grid = split_off_titles(*read_lines(text, plain, context), notes=[])
        except InputError as error:
            raise InputError(f"--cost: {error}") from error
    try:
        matrix = oriented(grid, plain, notes=[])
    except InputError as error:
        raise InputError(f"{grid.name}: {error}") from error
    true, pred = ([labelling.text(x) or "" for x in side] for side in (matrix.rows, matrix.columns))
    if len(set(true)) < len(true) or len(set(pred)) < len(pred) or set(true) - set(pred):
        raise InputError(
            f"{grid.name} has rows for {listed(true)} and columns for {listed(pred)}. "
            "Give each class one row and one column of costs."
        )
    costs = {
        actual: {
            answer: checked_cost(cost, f"{grid.name}: a cost of {quoted(actual)}")
            for answer, cost in zip(pred, row, strict=True)
        }
        for actual, row in zip(true, matrix.counts.tolist(), strict=True)
    }
    return MatrixCosts(grid.name, costs)
