"""Which of a table's columns play which role, from the options and the usual names."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from os.path import commonprefix
from typing import Protocol

from mlpaudit.counts import column_names
from mlpaudit.counts.column_names import Role, column_named, matching, name_key, usual_column
from mlpaudit.errors import InputError
from mlpaudit.readers.options import ReadOptions
from mlpaudit.readers.rows import BY, FOLD, GROUP, ID, INDEX, LIKELY_ID, PRED, TRUE, WEIGHT
from mlpaudit.readers.suspects import FIRST_ROWS, is_id, kind_of, names_a_split
from mlpaudit.words import listed, quoted

_MOST_SUSPECTS = 8
_WEIGHTS = {"count", "counts", "n", "freq", "frequency", "weight", "weights", "sampleweight"}
_INDEX = re.compile(r"column1|index|unnamed0|indexlevel0|row|rownames")
_SCORE_NAME = re.compile(r"(?i)^\W?(?:p|pr|pred)[\W_]|prob|score|conf|logit")


class Table(Protocol):
    """What choosing needs to know of a file or a data frame."""

    name: str
    columns: list[str]
    sample: Sequence[Sequence[str]]
    """The first rows as text, in formats whose columns have no types."""

    def holds_lists(self, column: int) -> bool: ...

    def holds_fractions(self, column: int) -> bool: ...


@dataclass
class Choice:
    """Columns by their place in the table."""

    columns: dict[str, int] = field(default_factory=dict)
    scores: list[int] = field(default_factory=list)
    score_names: tuple[str, ...] | None = None
    """The class that each column of scores is named for. None for one column of lists."""

    @property
    def taken(self) -> set[int]:
        """The columns that cannot be the truth or the prediction unless the user says so."""
        return {*self.scores, *(i for role, i in self.columns.items() if not role.startswith(BY))}

    def names(self, table: Table) -> dict[str, str]:
        """For the report: the name of each column that was used."""
        order = (TRUE, PRED, ID, WEIGHT)
        return {role: table.columns[self.columns[role]] for role in order if role in self.columns}


def wanted_names(options: ReadOptions) -> list[str]:
    """Every column name that the user typed."""
    scores = (options.scores or "").split(",") if names_columns(options.scores) else []
    names = [
        options.true,
        options.pred,
        options.id,
        options.weight,
        options.group,
        *options.by,
        *options.fold,
        *scores,
    ]
    return [name for name in names if name and "*" not in name]


def names_columns(scores: str | None) -> bool:
    """Whether --scores names columns, rather than an .npy file."""
    return scores is not None and not scores.lower().endswith((".npy", ".npy.gz"))


def extra_columns(options: ReadOptions) -> dict[str, str]:
    """The columns that may stand in either the predictions' file or the truth's, by role."""
    weight = {WEIGHT: options.weight} if options.weight else {}
    group = {GROUP + options.group: options.group} if options.group else {}
    folds = {FOLD + name: name for name in options.fold}
    return weight | group | folds | {BY + name: name for name in options.by}


def choose_truth(table: Table, options: ReadOptions) -> Choice:
    """The columns of a --truth-file."""
    named = {
        role: name for role, name in extra_columns(options).items() if matching(name, table.columns)
    }
    choice = _named(table, named | {TRUE: options.true, ID: options.id})
    if TRUE not in choice.columns:
        found = usual_column("true", table.columns, table.name, choice.taken)
        _assign_or_refuse(
            "true",
            _only_column(table, choice, column_names.PRED) if found is None else found,
            table,
            choice,
        )
    return choice


def choose_predictions(table: Table, options: ReadOptions, elsewhere: Collection[str]) -> Choice:
    """The columns of a file of predictions. `elsewhere` are the roles that the truth file fills."""
    named = extra_columns(options) | {TRUE: options.true, PRED: options.pred}
    # Folds tell apart the rows of one id, so they are read from every file that has them.
    folds = {FOLD + name for name in options.fold if matching(name, table.columns)}
    own = {role: name for role, name in named.items() if role not in elsewhere or role in folds}
    choice = _named(table, own | {ID: options.id})
    if options.scores is not None and names_columns(options.scores):
        _choose_scores(table, options.scores, choice)
    if TRUE not in elsewhere and TRUE not in choice.columns:
        found = usual_column("true", table.columns, table.name, choice.taken)
        _assign_or_refuse("true", found, table, choice)
    if PRED not in choice.columns:
        found = usual_column("pred", table.columns, table.name, choice.taken)
        if found is None and TRUE in elsewhere:
            found = _unnamed_prediction(table, choice, only=options.scores is None)
        if found is not None or options.scores is None:
            _assign_or_refuse("pred", found, table, choice)
    if choice.columns.get(TRUE, -1) == choice.columns.get(PRED):
        raise InputError(f"{table.name}: --true and --pred name the same column. Name two.")
    return choice


def add_likely_id(table: Table, choice: Choice) -> None:
    """Without --id, also read a column that could show a pairing by position to be wrong."""
    if ID in choice.columns:
        return
    if found := _likely_ids(table, choice):
        choice.columns[LIKELY_ID] = found[0]
    elif 0 not in choice.taken and _is_index(table, 0):
        choice.columns[INDEX] = 0


def suspect_columns(table: Table, choice: Choice, rows: int = 0) -> dict[str, int]:
    """The places of unused columns that are named like an id, a group or a fold, by name.

    A --by column is among them only as a fold. Plain ids alone, which seldom recur, are not worth a
    second look at many `rows`, and --group leaves nothing to suspect but ids under --fold.
    """
    used = {place: role for role, place in choice.columns.items() if role not in (LIKELY_ID, INDEX)}
    kinds = {
        place: kind
        for place, name in enumerate(table.columns)
        if (kind := kind_of(name))
        and place not in choice.scores
        and (place not in used or (used[place].startswith(BY) and kind in ("fold", "repeat")))
        and not table.holds_lists(place)
    }
    has_group, has_fold = (any(x.startswith(y) for x in choice.columns) for y in (GROUP, FOLD))
    if (has_group and not has_fold) or (rows > FIRST_ROWS and set(kinds.values()) == {"id"}):
        return {}
    return {table.columns[place]: place for place in list(kinds)[:_MOST_SUSPECTS]}


def unused_column_hints(
    table: Table, choice: Choice, options: ReadOptions, labels: Sequence[str]
) -> Iterator[str]:
    """Notes on columns that were not used, and that look like scores, weights or ids."""
    unscored = options.scores is None and options.multilabel is None
    if unscored and (scores := _likely_scores(table, choice, set(labels))):
        yield f"Add --scores {scores} to measure ranking and calibration too."
    if not options.weight and (weight := _likely_weight(table, choice)):
        yield f"Each row counts once. To weight the rows, add --weight {quoted(weight)}."
    # Where folds explain the repeats, --id alone would be refused.
    in_folds = options.fold or any(map(names_a_split, table.columns))
    for column in [] if options.id or in_folds else _likely_ids(table, choice)[:1]:
        ids = Counter(filter(None, (row[column].strip() for row in table.sample)))
        if ids.total() > len(ids) > ids.total() / 2:
            name = quoted(table.columns[column])
            yield f"Values repeat in {name}, and every row counts. Add --id to count each once."


def _likely_ids(table: Table, choice: Choice) -> list[int]:
    """Columns that are named like an id, the plainest name first."""
    found = [i for i, name in enumerate(table.columns) if is_id(name) and i not in choice.taken]
    return sorted(found, key=lambda i: (len(table.columns[i]), table.columns[i]))


def _likely_weight(table: Table, choice: Choice) -> str | None:
    """An unused column that may say how many rows each row stands for."""
    used = set(choice.columns.values())
    found = (x for i, x in enumerate(table.columns) if name_key(x) in _WEIGHTS and i not in used)
    return next(found, None)


def _likely_scores(table: Table, choice: Choice, labels: Collection[str] = ()) -> str | None:
    """What to give --scores, where the unused columns plainly hold scores."""
    taken = choice.taken
    names = [
        name
        for column, name in enumerate(table.columns)
        if column not in taken
        and (name in labels or _SCORE_NAME.search(name))
        and (table.holds_fractions(column) or table.holds_lists(column))
    ]
    prefix = re.sub(r"[^\W_]*$", "", commonprefix(names))  # noqa: RUF071 (not paths)
    if len(names) > 1 and prefix and sum(x.startswith(prefix) for x in table.columns) == len(names):
        return quoted(prefix + "*")
    if len(names) == 1 or (1 < len(names) <= 12 and all(name in labels for name in names)):
        return f"'{','.join(names)}'"
    return None


def _named(table: Table, names: dict[str, str | None]) -> Choice:
    return Choice({r: column_named(x, table.columns, table.name) for r, x in names.items() if x})


def _assign_or_refuse(role: Role, found: int | None, table: Table, choice: Choice) -> None:
    """Give the role its column or, if none was found, suggest what the user may have meant."""
    if found is not None:
        choice.columns[role] = found
        return
    if role == "true":
        remedy = ", or give the truth in a file of its own with --truth-file"
    else:
        labels = {row[choice.columns[TRUE]] for row in table.sample if TRUE in choice.columns}
        scores = _likely_scores(table, choice, labels) or "COLUMNS"
        remedy = f", or predict from scores with --scores {scores}"
    if table.sample and all(
        map(_looks_like_a_value, table.columns, zip(*table.sample, strict=True))
    ):
        remedy = ". If the file has no header, use --true column1 --pred column2"
    if len(table.sample) > 1 and {row[0] for row in table.sample} <= set(table.columns[1:]):
        remedy = ". If this is a confusion matrix, give it as --matrix"
    raise column_names.no_column(role, table.columns, table.name, remedy)


def _looks_like_a_value(name: str, cells: Collection[str]) -> bool:
    """Whether a column's name is more likely its first value, in a file with no header."""
    return name in cells or name.isdigit()


def _unnamed_prediction(table: Table, choice: Choice, *, only: bool) -> int | None:
    """Beside a truth file, `label` is the prediction, and so is the one column that is left."""
    found = [
        column
        for column, name in enumerate(table.columns)
        if name_key(name) in column_names.EITHER and column not in choice.taken
    ]
    if len(found) == 1 and not any(name_key(name) in column_names.TRUE for name in table.columns):
        others = _unused_columns(table, choice)
        if others == found or all(table.holds_fractions(i) for i in others if i not in found):
            return found[0]
    return _only_column(table, choice, column_names.TRUE) if only else None


def _only_column(table: Table, choice: Choice, but_not: Collection[str]) -> int | None:
    """The one column that is left, unless it has one of these names or has no heading at all."""
    left = _unused_columns(table, choice)
    if len(left) != 1 or name_key(name := table.columns[left[0]]) in but_not:
        return None
    return None if _looks_like_a_value(name, [row[left[0]] for row in table.sample]) else left[0]


def _unused_columns(table: Table, choice: Choice) -> list[int]:
    used = {*choice.scores, *choice.columns.values()}
    return [
        column
        for column, name in enumerate(table.columns)
        if column not in used and not is_id(name) and not _is_index(table, column)
    ]


def _is_index(table: Table, column: int) -> bool:
    name = table.columns[column]
    return bool(_INDEX.fullmatch(name_key(name))) or name == f"column{column + 1}"


def _choose_scores(table: Table, scores: str, choice: Choice) -> None:
    labels = chosen_scores(scores, table.columns, table.name, choice.columns.values())
    choice.scores = list(labels)
    if len(labels) > 1 or not table.holds_lists(choice.scores[0]):
        choice.score_names = tuple(labels.values())


def chosen_scores(
    given: str, columns: Sequence[str], where: str, taken: Collection[int] = ()
) -> dict[int, str]:
    """The columns of a comma list or a glob, each with the text that names its class."""
    if given in columns or "*" not in given:
        names = [given] if given in columns else given.split(",")
        places = [column_named(name, columns, where) for name in names]
        if len(set(places)) < len(places):
            raise InputError(f"{where}: {quoted(given)} names a column twice. Name each once.")
        return {place: columns[place] for place in places}
    before, _, after = given.strip().partition("*")
    pattern = re.compile(f"{re.escape(before)}(.+){re.escape(after)}", re.IGNORECASE)
    # 'pred_*' is not meant to catch 'pred_label'.
    usual = column_names.TRUE | column_names.PRED
    labels = {
        place: found[1]
        for place, name in enumerate(columns)
        if (found := pattern.fullmatch(name)) and place not in taken and name_key(name) not in usual
    }
    if not labels:
        raise InputError(
            f"{where}: no column matches {quoted(given)}. The columns are "
            f"{listed(columns, 12)}. Give a pattern whose * stands for the class."
        )
    return labels
