"""Claims from a TOML file, from pasted reports, or from the command line."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec

from mlpaudit.claims.reported import Reported, stated
from mlpaudit.counts.labels import label_text
from mlpaudit.documents import Source, sha256_hex
from mlpaudit.errors import InputError
from mlpaudit.readers.claims.printed import printed_claims
from mlpaudit.readers.files.context import read_context
from mlpaudit.words import quoted

FORMAT_VERSION = 1
MOST_CHARACTERS = 5_000_000

_CLAIM_HEADER = re.compile(r"^[ \t]*\[+[ \t]*claim", re.MULTILINE | re.IGNORECASE)
_KEYS = "A claim has name, support, classes, rows, runs, labels, positive and [claim.scores]."


class _Digits(str):
    """A TOML float as it was typed. 0.870 claims more precision than 0.87, which a float loses."""


_Whole = Annotated[int, msgspec.Meta(ge=-(10**18), le=10**18)]


class Entry(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """One [[claim]] table. The command line's options have the same names.

    Its repr is hashed to identify a claim from the command line, so a rename changes that hash.
    """

    name: str | _Whole | None = None
    support: tuple[_Whole, ...] | None = None
    classes: _Whole | None = None
    rows: _Whole | None = None
    runs: _Whole = 1
    labels: tuple[str | _Whole, ...] | None = None
    positive: str | _Whole | None = None
    scores: dict[str, object]


def read_claims(name: str, encoding: str | None = None) -> tuple[list[Reported], Source]:
    """The claims in a TOML file or in pasted reports. The name `-` reads standard input."""
    with read_context(encoding) as context:
        file = context.open(name)
        with file.text() as stream:
            text = stream.read(MOST_CHARACTERS + 1)
        source = Source(name=file.name, sha256=context.sha256([name]))
    if "\0" in text:
        raise file.wrong_encoding()
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{file.name} has over {MOST_CHARACTERS:,} characters. Split it up.")
    is_toml = file.suffix == ".toml" or _CLAIM_HEADER.search(text)
    return (toml_claims if is_toml else printed_claims)(text, Path(file.name).name), source


def toml_claims(text: str, name: str) -> list[Reported]:
    try:
        document = tomllib.loads(text.removeprefix("\ufeff"), parse_float=_Digits)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{name} is not valid TOML: {error}. Put figures, and names with brackets, in "
            'straight quotes, as in "recall[2]" = "75%".'
        ) from error
    if document.pop("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(
            f"{name}: this mlpaudit reads only version = {FORMAT_VERSION}. Upgrade it."
        )
    tables = document.pop("claim", None)
    if document or not tables or not isinstance(tables, list):
        problem = (
            f"the key {quoted(next(iter(document)))} outside a claim" if document else "no claim"
        )
        raise InputError(f"{name} has {problem}. Start each claim with a line [[claim]].")
    claims = []
    for place, table in enumerate(tables, start=1):
        with _errors_located_at(f"{name}, claim {place}"):
            claims.append(_reported(_validated_entry(table), f"Claim {place}"))
    return claims


def typed_claim(figures: Sequence[str], **options: object) -> tuple[list[Reported], Source]:
    """One claim from `--claim MEASURE=FIGURE` and the options that describe the test set."""
    scores: dict[str, object] = {}
    for text in figures:
        measure, equals, figure = text.rpartition("=")
        if not equals or measure in scores:
            raise InputError(f"--claim {quoted(text)}: give each measure once, like accuracy=94%.")
        scores[measure] = figure
    given = {key: value for key, value in options.items() if value is not None}
    entry = _validated_entry(given | {"scores": scores}, strict=False)
    digest = sha256_hex(ascii(entry).encode())
    return [_reported(entry, "Claim")], Source(name="the command line", sha256=digest)


def _validated_entry(table: object, *, strict: bool = True) -> Entry:
    try:
        return msgspec.convert(table, Entry, strict=strict)
    except (msgspec.ValidationError, UnicodeError) as error:
        problem, _, key = str(error).replace("_Digits", "float").partition(" - at `$.")
        where = f"{key.rstrip('`')}: " if key else ""
        advice = "Sizes are whole numbers, and support and labels are lists." if key else _KEYS
        raise InputError(f"{where}{problem.replace('`', chr(39))}. {advice}") from error


def _reported(entry: Entry, default_name: str) -> Reported:
    figures = []
    for measure, figure in entry.scores.items():
        with _errors_located_at(f"score {quoted(measure)}"):
            if not isinstance(figure, str) and not (type(figure) is int and abs(figure) < 10**18):
                raise InputError('write it as text, with both sides quoted: "f0.5_macro" = "0.87".')
            figures.append(stated(measure, str(figure)))
    labels = tuple(filter(None, map(label_text, entry.labels or ())))
    if len(labels) < len(entry.labels or ()):
        raise InputError("a label is empty. Name each class.")
    claim = Reported(
        name=default_name if entry.name is None else str(entry.name),
        figures=tuple(figures),
        support=entry.support or None,
        classes=entry.classes,
        rows=entry.rows,
        runs=entry.runs,
        labels=labels or None,
        positive=label_text(entry.positive),
    )
    if claim.rows not in (None, claim.total):
        raise InputError(
            f"rows is {claim.rows:,}, but support adds up to {claim.total:,}. Give one."
        )
    return claim


@contextmanager
def _errors_located_at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
