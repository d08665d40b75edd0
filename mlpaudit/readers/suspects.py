"""Column names that suggest an id, a group or a fold. A name alone only raises a suspicion."""

import re
from typing import Literal

from mlpaudit.counts.column_names import IDS, USUAL_NAMES, name_key

Kind = Literal["id", "group", "fold", "repeat"]

FIRST_ROWS = 100_000
"""How many rows are searched for signs that they are not independent."""

_KEY_ENDING = re.compile(r"[ _.-](?i:uid|uuid|guid|barcode|pseudonym)$")
_QUALIFIER = "(?:source|src|orig|original|parent|anon|hashed|unique|meta|metadata)?"
_ID_ENDING = re.compile(r"(?:[ _.-](?i:id)|[a-z]I[Dd])$")
_NUMBERING = r"(?:id|ids|idx|index|no|nr|nbr|num|number|name|code|key|uid|uuid|hash|ref)?"
_WORDS: dict[Kind, str] = {
    "fold": "(?:cv|k|test|outer)?fold (?:cv)?split resample",
    "repeat": "(?:random)?seed randomstate run rep repeat repetition replicate iteration",
    "group": "group groups cluster patient pat pid mrn subject subj sub participant person "
    "individual user customer client account member household family student school speaker "
    "author writer annotator rater animal mouse donor specimen slide scan study series lesion "
    "encounter admission stay session recording record video clip scene document doc article "
    "conversation dialogue thread prompt question problem task query item device machine "
    "sensor site hospital clinic centre center "
    "grp case pt usubj child mother player driver worker employee trial visit exam volume product "
    "utterance sentence paragraph passage district village "
    "wsi litter herd farm team game company firm store merchant seller "
    "vehicle respondent interview book song artist",
}
_KINDS = {
    kind: re.compile(f"{_QUALIFIER}(?:{words.replace(' ', '|')}){_NUMBERING}")
    for kind, words in _WORDS.items()
}


def is_id(name: str) -> bool:
    return name_key(name) in IDS or bool(_ID_ENDING.search(name))


def kind_of(name: str) -> Kind | None:
    """`id` is for a plain name such as `id` or `row`, which should differ from row to row."""
    key = name_key(name)
    if found := next((kind for kind, words in _KINDS.items() if words.fullmatch(key)), None):
        return found
    if key in IDS or key in ("row", "rowindex"):
        return "id"
    if _KEY_ENDING.search(name):
        return "group"
    return "group" if is_id(name) and key.removesuffix("id") not in USUAL_NAMES else None


def names_a_split(name: str) -> bool:
    return kind_of(name) in ("fold", "repeat")
