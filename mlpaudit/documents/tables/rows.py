"""What each row of a table is about: a model, a class or an average, and of which split."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlpaudit.documents.drafts import RowRole
from mlpaudit.documents.layout import CellRow
from mlpaudit.documents.tables.columns import GridSection, is_title
from mlpaudit.documents.tables.headings import BY_CLASS, is_not_a_score, size_heading, split_of
from mlpaudit.documents.tables.values import is_blank, value_in, values_in
from mlpaudit.read.rows.summary_words import names_average, names_total

_CLASS_COLUMN = re.compile(
    r"(?i)(class|label|category|categories|disease|diagnosis|emotion|sentiment|activity|species"
    r"|stage|attack|entity|tag)(es|s)?([ _](name|label|id|type))?"
)
_MODEL_COLUMN = re.compile(r"(?i)model|method|classifier|algorithm|network|system")
_SUPPORT_COLUMN = re.compile(r"(?i)sup(port)?")
_AVERAGE = re.compile(r"(micro|macro|weighted|samples)[ _-]*(avg|average|mean)?\.?")
_NAMES_A_ROW = re.compile(r"(?i)epoch|step|fold|run|seed|threshold|^k$")
_TICKS = ("✓", "✔", "√", "✅")
_MEASURED = re.compile(r"\.0*[1-9][0-9]{4}")
"""A setting that names a row, such as a learning rate, has few digits."""
_ONE_RUN = re.compile(
    r"(?i)(fold|run|seed|trial|split|repeat)s?[ _#.:=-]*(no\.? ?|id )?[0-9]+"
    r"|[0-9]+(st|nd|rd|th)[ -](fold|run)|.*\bfolds? (fold ?)?[0-9]+"
)
_SUMMARY = re.compile(
    r"(?i)\W*((avg|ave|average|mean|overall|total|pooled|all folds)\W*)+"
    r"((of|over|across) .*folds?|(sd|std|standard deviation|scores?|results?|performance)\W*)?"
)


class RowSubject(NamedTuple):
    cells: CellRow
    names: tuple[str, ...]
    """What tells its claim from the others, such as a model and a data set."""
    label: str | None = None
    """Its class, or its average such as `macro avg`, in a table by class."""
    lacks_name: bool = False
    """Its table names its other rows."""
    is_repeated: bool = False
    """Its names come again under another title, which may be that of another test set."""


def support_column(section: GridSection) -> int | None:
    """The column of each class's rows. In a table by class, `n` or `samples` is one too."""
    titles = [column.title for column in section.columns]
    by_class = any(map(_CLASS_COLUMN.fullmatch, titles))
    found = [
        place
        for place, title in enumerate(titles)
        if _SUPPORT_COLUMN.fullmatch(title) or (by_class and size_heading(title) == "")
    ]
    return found[0] if len(found) == 1 else None


def average_named(label: str) -> str | None:
    """`macro` for `Macro avg`, "" for an average of no stated kind, and None for a class."""
    plain = label.lower()
    if plain == "avg / total":
        return "weighted"
    if found := _AVERAGE.fullmatch(plain):
        return found[1]
    return "" if names_average(plain) or names_total(plain) or plain == "all" else None


def role_of(names: Sequence[str]) -> RowRole:
    """A fold's name may stand before its model's, while an average's comes last."""
    if names and _SUMMARY.fullmatch(names[-1]):
        return "average"
    return "fold" if any(map(_ONE_RUN.fullmatch, names)) else "result"


def subjects_of(
    section: GridSection, caption: str, known_labels: Sequence[str]
) -> Iterator[RowSubject]:
    """Each row of figures. A title row, or a name left blank, carries on from the rows above."""
    stubs = name_columns(section)
    by_class = _class_column(section, stubs, caption, known_labels)
    rows = [row for row in section.body if not is_title(row)]
    times = Counter(_stub(row, stubs) for row in rows)
    titled = list(_under_titles(section, stubs, times))
    has_sections = len({titles for titles, _ in titled}) > 1
    above: dict[int, str] = {}
    for (split, title), row in titled:
        for column in stubs:
            carries_on = column != stubs[-1] and rows[0][column].text
            above[column] = row[column].text or (above.get(column, "") if carries_on else "")
        names = [_name(section, c, above[c]) for c in stubs if c != by_class and above[c]]
        names += filter(None, [_ticked(section, row)])
        label = None if by_class is None else above[by_class]
        own = _stub(row, stubs)
        lacks_name = not any(own) and 2 * times[own] < len(rows)
        is_repeated = bool(has_sections and title and times[own] > 1 and role_of(names) == "result")
        named = tuple(dict.fromkeys(filter(None, (split, title, *names))))
        yield RowSubject(row, named, label, lacks_name, is_repeated and label is None)


def _under_titles(
    section: GridSection, stubs: Sequence[int], times: Counter[tuple[str, ...]]
) -> Iterator[tuple[tuple[str, str], CellRow]]:
    """Each row with the last title that names a split, and the last other title after that."""
    split = title = ""
    scored = [at for at, column in enumerate(section.columns) if column.heading]
    for row, below in zip(section.body, [*section.body[1:], None], strict=False):
        text = row[0].text if is_title(row) else " ".join(filter(None, _stub(row, stubs)))
        if split_of(text) and (is_title(row) or not any(row[at].text for at in scored)):
            split, title = text, ""
        elif is_title(row):
            # A lone name may also be the end of a wrapped one, or a model that has no figures.
            stub = _stub(below, stubs) if below else ()
            heads_rows = times[stub] > 1 or role_of(stub) == "fold" or "".join(stub)[:1] in "("
            title = text if row[0] is row[1] or heads_rows else ""
        else:
            yield (split, title), row


def _ticked(section: GridSection, row: CellRow) -> str:
    """In an ablation, the parts that a row has are what names it."""
    columns = (x for x, cell in zip(section.columns, row, strict=True) if cell.text in _TICKS)
    return " + ".join(x.title.removeprefix(" ".join(x.context)).strip() for x in columns)


def _stub(row: CellRow, columns: Sequence[int]) -> tuple[str, ...]:
    return tuple(row[at].text for at in columns)


def _name(section: GridSection, column: int, text: str) -> str:
    """A number alone says little: `Epoch 3`."""
    return f"{section.columns[column].title} {text}".strip() if value_in(text) else text


def name_columns(section: GridSection) -> list[int]:
    """The columns that hold text or number the rows, or else the numbers before the first score."""
    first = next(at for at, column in enumerate(section.columns) if column.heading)
    others = {at: column.title for at, column in enumerate(section.columns) if not column.heading}
    plain = [at for at, title in others.items() if not is_not_a_score(title)]
    texts = [at for at in others if _holds_text(section, at, or_digits=at in plain)]
    numbering = [
        at
        for at, title in others.items()
        if (_NAMES_A_ROW.match(title) and "time" not in title.lower())
        or _CLASS_COLUMN.fullmatch(title)
    ]
    settings = [
        at
        for at in plain
        if at < first and size_heading(others[at]) is None
        if not any(_MEASURED.search(row[at].text) for row in section.body)
    ]
    before = [at for at in texts if at < first][:4] or settings[:3]
    names = sorted({*before, *numbering[:2]}) or texts[:1] or _varied_setting(section)
    for at in [at for at in others if at < first and at not in names][:4]:
        if names and _repeats(section, names) and _is_a_setting(section, at):
            names.append(at)
    return sorted(names)


def _varied_setting(section: GridSection) -> list[int]:
    """A first column of whole numbers, such as `Batch size`, if nothing else names the rows."""
    first, rows = section.columns[0], [row for row in section.body if not is_title(row)]
    is_whole = len(rows) > 1 and all(row[0].text.isdigit() for row in rows)
    return [0] if is_whole and not first.heading and size_heading(first.title) is None else []


def _repeats(section: GridSection, columns: Sequence[int]) -> bool:
    stubs = [_stub(row, columns) for row in section.body if not is_title(row)]
    return len(set(stubs)) < len(stubs)


def _is_a_setting(section: GridSection, column: int) -> bool:
    """A few numbers that recur, as learning rates do."""
    texts = [row[column].text for row in section.body if not is_title(row)]
    return all(map(value_in, texts)) and 1 < len(set(texts)) <= len(texts) / 2


def _holds_text(section: GridSection, column: int, *, or_digits: bool) -> bool:
    """Under `Size`, `small` names a row and `1.2M` does not."""
    texts = [row[column].text for row in section.body if not is_blank(row[column].text)]
    if not or_digits and any(re.search("[0-9]", text) for text in texts):
        return False
    return 2 * sum(bool(values_in(text)) for text in texts) <= len(texts) > 0


def _class_column(
    section: GridSection, stubs: Sequence[int], caption: str, known: Sequence[str]
) -> int | None:
    """The column that names classes: by its title, its averages, the caption or the supports."""
    for at in reversed(stubs):
        names = {row[at].text for row in section.body if not is_title(row)}
        classes = {name for name in names if average_named(name) is None}
        is_list = any(name.count(",") > 1 or re.search(r"(?i) vs\b", name) for name in classes)
        if (len(classes) > 1 and not is_list) and (
            _CLASS_COLUMN.fullmatch(section.columns[at].title)
            or any(map(average_named, names))
            or classes == set(known)
        ):
            return at
    if not stubs or _MODEL_COLUMN.search(section.columns[stubs[0]].title):
        return None
    has_accuracy = any(c.heading and "accuracy" in c.heading.measures for c in section.columns)
    has_support = support_column(section) is not None and not has_accuracy
    has_groups = any(column.context for column in section.columns)
    return stubs[0] if has_support or (BY_CLASS.search(caption) and not has_groups) else None
