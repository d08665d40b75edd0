"""Which columns --scores names."""

import re
from collections.abc import Collection, Sequence

from mlpaudit.counts.column_names import PRED, TRUE, column_named, name_key
from mlpaudit.errors import InputError
from mlpaudit.words import listed, quoted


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
    usual = TRUE | PRED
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
