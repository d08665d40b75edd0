"""Which of a sheet's columns play which role, from the options and the usual names."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from os.path import commonprefix

from mlpaudit.counts import column_names
from mlpaudit.counts.column_names import Role, column_named, matching, name_key, usual_column
from mlpaudit.errors import InputError
from mlpaudit.readers.choose_scores import chosen_scores
from mlpaudit.readers.files.table import FileTable
from mlpaudit.readers.options import ReadOptions
from mlpaudit.readers.rows import BY, ID, INDEX, LIKELY_ID, PRED, TRUE, WEIGHT
from mlpaudit.words import quoted

_ID_ENDING = re.compile(r"(?:[ _.-](?i:id)|[a-z]I[Dd])$")
_WEIGHTS = {"count", "counts", "n", "freq", "frequency", "weight", "weights", "sampleweight"}
_INDEX = re.compile(r"column1|index|unnamed0|indexlevel0|row|rownames")
_SCORE_NAME = re.compile(r"(?i)^\W?(?:p|pr|pred)[\W_]|prob|score|conf|logit")


@dataclass
class Choice:
    """Columns by their place in the sheet."""

    columns: dict[str, int] = field(default_factory=dict)
    scores: list[int] = field(default_factory=list)
    score_names: tuple[str, ...] | None = None
    """None for one column of lists."""

    @property
    def taken(self) -> set[int]:
        """The columns that cannot be the truth or the prediction unless the user says so."""
        return {*self.scores, *(i for role, i in self.columns.items() if not role.startswith(BY))}

    def names(self, sheet: FileTable) -> dict[str, str]:
        """For the report: the name of each column that was used."""
        order = (TRUE, PRED, ID, WEIGHT)
        return {role: sheet.columns[self.columns[role]] for role in order if role in self.columns}


def wanted_names(read_options: ReadOptions) -> list[str]:
    """Every column name that the user typed."""
    scores = (read_options.scores or "").split(",") if names_columns(read_options.scores) else []
    names = [
        read_options.true,
        read_options.pred,
        read_options.id,
        read_options.weight,
        *read_options.by,
        *scores,
    ]
    return [name for name in names if name and "*" not in name]


def names_columns(scores: str | None) -> bool:
    return scores is not None and not scores.lower().endswith((".npy", ".npy.gz"))


def extras(read_options: ReadOptions) -> dict[str, str]:
    """The columns that may stand in either the predictions' file or the truth's, by role."""
    weight = {WEIGHT: read_options.weight} if read_options.weight else {}
    return weight | {BY + name: name for name in read_options.by}


def choose_truth(sheet: FileTable, read_options: ReadOptions) -> Choice:
    """The columns of a --truth-file."""
    named = {
        role: name for role, name in extras(read_options).items() if matching(name, sheet.columns)
    }
    choice = _named(sheet, named | {TRUE: read_options.true, ID: read_options.id})
    if TRUE not in choice.columns:
        found = usual_column("true", sheet.columns, sheet.name, choice.taken)
        _settle(
            "true",
            _only_column(sheet, choice, column_names.PRED) if found is None else found,
            sheet,
            choice,
        )
    return choice


def choose_predictions(
    sheet: FileTable, read_options: ReadOptions, elsewhere: Collection[str]
) -> Choice:
    """The columns of a file of predictions. `elsewhere` are the roles that the truth file fills."""
    named = extras(read_options) | {TRUE: read_options.true, PRED: read_options.pred}
    choice = _named(
        sheet, {r: x for r, x in named.items() if r not in elsewhere} | {ID: read_options.id}
    )
    if read_options.scores is not None and names_columns(read_options.scores):
        _choose_scores(sheet, read_options.scores, choice)
    if TRUE not in elsewhere and TRUE not in choice.columns:
        found = usual_column("true", sheet.columns, sheet.name, choice.taken)
        _settle("true", found, sheet, choice)
    if PRED not in choice.columns:
        found = usual_column("pred", sheet.columns, sheet.name, choice.taken)
        if found is None and TRUE in elsewhere:
            found = _unnamed_prediction(sheet, choice, only=read_options.scores is None)
        if found is not None or read_options.scores is None:
            _settle("pred", found, sheet, choice)
    if choice.columns.get(TRUE, -1) == choice.columns.get(PRED):
        raise InputError(f"{sheet.name}: --true and --pred name the same column. Name two.")
    return choice


def add_likely_id(sheet: FileTable, choice: Choice) -> None:
    """A column that can show a pairing by position to be wrong."""
    if ID in choice.columns:
        return
    if found := likely_ids(sheet, choice):
        choice.columns[LIKELY_ID] = found[0]
    elif 0 not in choice.taken and _is_index(sheet, 0):
        choice.columns[INDEX] = 0


def likely_ids(sheet: FileTable, choice: Choice) -> list[int]:
    """Columns that are named like an id, the plainest name first."""
    found = [i for i, name in enumerate(sheet.columns) if _is_id(name) and i not in choice.taken]
    return sorted(found, key=lambda i: (len(sheet.columns[i]), sheet.columns[i]))


def evident_weight(sheet: FileTable, choice: Choice) -> str | None:
    """An unused column that may say how many rows each row stands for."""
    used = set(choice.columns.values())
    found = (x for i, x in enumerate(sheet.columns) if name_key(x) in _WEIGHTS and i not in used)
    return next(found, None)


def evident_scores(sheet: FileTable, choice: Choice, labels: Collection[str] = ()) -> str | None:
    """What to give --scores, where the unused columns plainly hold scores."""
    taken = choice.taken
    names = [
        name
        for column, name in enumerate(sheet.columns)
        if column not in taken
        and (name in labels or _SCORE_NAME.search(name))
        and (sheet.holds_fractions(column) or sheet.holds_lists(column))
    ]
    prefix = re.sub(r"[^\W_]*$", "", commonprefix(names))  # noqa: RUF071 (not paths)
    if len(names) > 1 and prefix and sum(x.startswith(prefix) for x in sheet.columns) == len(names):
        return quoted(prefix + "*")
    if len(names) == 1 or (1 < len(names) <= 12 and all(name in labels for name in names)):
        return f"'{','.join(names)}'"
    return None


def _named(sheet: FileTable, names: dict[str, str | None]) -> Choice:
    return Choice({r: column_named(x, sheet.columns, sheet.name) for r, x in names.items() if x})


def _settle(role: Role, found: int | None, sheet: FileTable, choice: Choice) -> None:
    if found is not None:
        choice.columns[role] = found
        return
    if role == "true":
        remedy = ", or give the truth in a file of its own with --truth-file"
    else:
        labels = {row[choice.columns[TRUE]] for row in sheet.sample if TRUE in choice.columns}
        scores = evident_scores(sheet, choice, labels) or "COLUMNS"
        remedy = f", or predict from scores with --scores {scores}"
    if sheet.sample and all(map(_recurs, sheet.columns, zip(*sheet.sample, strict=True))):
        remedy = ". If the file has no header, use --true column1 --pred column2"
    if len(sheet.sample) > 1 and {row[0] for row in sheet.sample} <= set(sheet.columns[1:]):
        remedy = ". If this is a confusion matrix, give it as --matrix"
    raise column_names.no_column(role, sheet.columns, sheet.name, remedy)


def _recurs(name: str, cells: Collection[str]) -> bool:
    """Whether a column's name is more likely its first value."""
    return name in cells or name.isdigit()


def _unnamed_prediction(sheet: FileTable, choice: Choice, *, only: bool) -> int | None:
    """Beside a truth file, `label` is the prediction, and so is the one column that is left."""
    found = [
        column
        for column, name in enumerate(sheet.columns)
        if name_key(name) in column_names.EITHER and column not in choice.taken
    ]
    if len(found) == 1 and not any(name_key(name) in column_names.TRUE for name in sheet.columns):
        others = _left_over(sheet, choice)
        if others == found or all(sheet.holds_fractions(i) for i in others if i not in found):
            return found[0]
    return _only_column(sheet, choice, column_names.TRUE) if only else None


def _only_column(sheet: FileTable, choice: Choice, but_not: Collection[str]) -> int | None:
    left = _left_over(sheet, choice)
    if len(left) != 1 or name_key(name := sheet.columns[left[0]]) in but_not:
        return None
    return None if _recurs(name, [row[left[0]] for row in sheet.sample]) else left[0]


def _left_over(sheet: FileTable, choice: Choice) -> list[int]:
    used = {*choice.scores, *choice.columns.values()}
    return [
        column
        for column, name in enumerate(sheet.columns)
        if column not in used and not _is_id(name) and not _is_index(sheet, column)
    ]


def _is_index(sheet: FileTable, column: int) -> bool:
    name = sheet.columns[column]
    return bool(_INDEX.fullmatch(name_key(name))) or name == f"column{column + 1}"


def _is_id(name: str) -> bool:
    return name_key(name) in column_names.IDS or bool(_ID_ENDING.search(name))


def _choose_scores(sheet: FileTable, scores: str, choice: Choice) -> None:
    labels = chosen_scores(scores, sheet.columns, sheet.name, choice.columns.values())
    choice.scores = list(labels)
    if len(labels) > 1 or not sheet.holds_lists(choice.scores[0]):
        choice.score_names = tuple(labels.values())
