"""Read the files that `check` is given: claims files, and documents of any format."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from pathlib import Path

from msgspec import structs

from mlpaudit.documents.captions import lone_captions, with_captions
from mlpaudit.documents.claims_file import toml_claims
from mlpaudit.documents.drafts import FROM_OPTIONS, ClaimsRead, Draft, Excerpt, settle_padding
from mlpaudit.documents.formats.binary import binary_parts, is_binary, is_pdf
from mlpaudit.documents.formats.html import html_parts
from mlpaudit.documents.formats.model_card import card_parts, has_index
from mlpaudit.documents.formats.pdf import PdfReader
from mlpaudit.documents.formats.records import parsed_records, record_parts
from mlpaudit.documents.formats.spreadsheet import csv_grids
from mlpaudit.documents.layout import MOST_CHARACTERS, Part, Passage, placed_lines
from mlpaudit.documents.printed.lines import LineError
from mlpaudit.documents.sizes import apply_sizes
from mlpaudit.documents.stated.sentences import sentences_in
from mlpaudit.documents.stated.statements import statements_of
from mlpaudit.documents.tables.headings import split_of
from mlpaudit.documents.text.passages import read_part
from mlpaudit.errors import InputError
from mlpaudit.figures.reported import TestSet
from mlpaudit.figures.unread import Unread
from mlpaudit.read.files.inputs import InputFile, refuse_repeats
from mlpaudit.read.files.shared_state import read_context
from mlpaudit.results import Source
from mlpaudit.words import counted, joined, quoted

MOST_BYTES = 100_000_000
"""For a PDF, a workbook, a notebook or a web page, which are mostly pictures."""
MOST_CLAIMS = 5_000

_NOT_DESCRIBED = TestSet()
_CLAIM_HEADER = re.compile(r"^[ \t]*\[+[ \t]*claim", re.MULTILINE | re.IGNORECASE)
_FORMATS = {
    **dict.fromkeys((".md", ".markdown", ".rmd", ".qmd"), "markdown"),
    **dict.fromkeys((".yaml", ".yml"), "yaml"),
    **dict.fromkeys((".html", ".htm", ".xhtml", ".xml", ".nxml"), "html"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    ".tex": "latex",
    ".ipynb": "notebook",
}
_SIGNS = {
    "notebook": r'\A\s*\{.*"nbformat"',
    "html": r"\A\s*<.*<table",
    "latex": r"\\begin\{tabular|^\\documentclass",
    "markdown": r"\A---\n|^ *+\|? *+:?-++:? *+\|[-:| ]*+$",
}
"""For standard input, and other files whose name does not give the format."""


def read_claims(
    names: Sequence[str],
    options: TestSet = _NOT_DESCRIBED,
    *,
    tolerance: Fraction = Fraction(0),
    table: int | None = None,
    table_sizes: Mapping[int, TestSet] | None = None,
    encoding: str | None = None,
    has_predictions: bool = False,
    pdfs: PdfReader | None = None,
) -> ClaimsRead:
    """`options` describes the test set, if the user did. The name `-` reads standard input.

    `table_sizes` takes its place for the tables of those numbers.
    """
    refuse_repeats(names)
    if table_sizes and len(names) > 1:
        raise InputError("--table-sizes goes by one document's numbers. Check each file alone.")
    excerpts: list[Excerpt] = []
    pdfs = pdfs or PdfReader()
    with read_context(encoding) as context:
        files = [context.open(name) for name in names]
        splits = {split_of(Path(file.name).stem) for file in files}
        for file in files:
            is_meant = len(splits) == 1 or split_of(Path(file.name).stem) in ("", "test")
            own = _read_file(file, options, table, table_sizes, [x.path for x in files], pdfs)
            for draft in (draft for excerpt in own for draft in excerpt.drafts):
                if tolerance and not draft.claim.tolerance:
                    draft.claim = replace(draft.claim, tolerance=tolerance)
                if not is_meant and draft.sizes_from == FROM_OPTIONS and draft.split != "test":
                    draft.claim = replace(
                        draft.claim, method_unknown=draft.claim.test_set.is_single
                    )
            if len(files) > 1:
                _name_the_file(own, file.name)
            excerpts += own
        name = files[0].name if len(files) == 1 else counted(len(files), "file")
        read = ClaimsRead(excerpts, Source(name=name, sha256=context.sha256(names)))
    has_spare_rows = has_predictions and any(excerpt.spare_drafts for excerpt in excerpts)
    if not has_spare_rows and not read.drafts:
        tables_first = sorted(
            excerpts, key=lambda x: (not x.status, not (x.grid and x.grid.caption))
        )
        raise _no_scores(name, [unread for excerpt in tables_first for unread in excerpt.unread])
    return read


def _read_file(
    file: InputFile,
    options: TestSet,
    table: int | None,
    table_sizes: Mapping[int, TestSet] | None,
    given: Sequence[Path],
    pdfs: PdfReader,
) -> list[Excerpt]:
    """`given` has all the files that the user named."""
    name = Path(file.name).name
    if file.path.stat().st_size > MOST_BYTES:
        raise InputError(f"{file.name} is over {MOST_BYTES // 10**6} MB, the limit. Split it up.")
    with file.path.open("rb") as stream:
        start = stream.read(1024)
    if re.match(rb"\x89PNG|\xff\xd8\xff|GIF8", start):
        raise InputError(f"{file.name} is a picture. Run OCR on it, or give --claim.")
    text = "" if is_binary(start) else _text_of(file)
    if file.suffix == ".toml" or (file.suffix not in _FORMATS and _CLAIM_HEADER.search(text)):
        if table is not None or table_sizes or options != _NOT_DESCRIBED:
            raise InputError(
                "a claims file describes its own claims. Give either the file, or --claim and the "
                "options that describe the test set."
            )
        return [Excerpt(drafts=[Draft(claim, "") for claim in toml_claims(text, name)])]
    try:
        if is_pdf(start):
            excerpts = read_document("", "", options, table, pdfs.parts(file.path), table_sizes)
            pdfs.mark_unsure(excerpts)
            return excerpts
        parts = binary_parts(file, start) if is_binary(start) else None
        if text and _kind_of(text, file.suffix) == "latex":
            from mlpaudit.documents.formats.tex_project import folder_parts

            parts = folder_parts(text, file, given)
        return read_document(text, file.suffix, options, table, parts, table_sizes)
    except LineError as error:
        raise InputError(f"{name}, {error}") from error
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _text_of(file: InputFile) -> str:
    with file.text() as stream:
        text = stream.read()
    if "\0" in text:
        raise file.wrong_encoding()
    if _FORMATS.get(file.suffix) not in ("notebook", "html") and len(text) > MOST_CHARACTERS:
        raise InputError(f"{file.name} has over {MOST_CHARACTERS:,} characters. Split it up.")
    return text


def read_document(
    text: str,
    suffix: str = "",
    options: TestSet = _NOT_DESCRIBED,
    table: int | None = None,
    parts: Iterable[Part] | None = None,
    table_sizes: Mapping[int, TestSet] | None = None,
) -> list[Excerpt]:
    """The excerpts of one document, with their claims complete. `parts` stands in for a text."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    kind = _kind_of(text, suffix)
    labels = options.labels or ()
    is_strict = kind == "text" and parts is None
    excerpts, passages, claims, size = list[Excerpt](), list[Passage](), 0, 0
    for part in with_captions(_text_parts(text, kind) if parts is None else parts):
        if (size := size + _characters_in(part)) > MOST_CHARACTERS:
            raise InputError(f"its text has over {MOST_CHARACTERS:,} characters. Split it up.")
        excerpts += (read := read_part(part, labels, is_strict=is_strict))
        if (claims := claims + sum(len(excerpt.drafts) for excerpt in read)) > MOST_CLAIMS:
            raise InputError(f"it makes over {MOST_CLAIMS:,} claims, the limit. Split it up.")
        passages += [part] if isinstance(part, Passage) else []
    for grid in lone_captions(passages, [x.grid for x in excerpts if x.grid]):
        excerpts += read_part(grid, labels)
    sentences = [sentence for passage in passages for sentence in sentences_in(passage)]
    statements = statements_of(sentences, [excerpt.grid for excerpt in excerpts if excerpt.grid])
    for excerpt in excerpts:
        settle_padding(excerpt.drafts)
        excerpt.statements = statements
    _number_tables(excerpts)
    chosen = excerpts if table is None else _chosen(excerpts, table, f"--table {table}")
    for number in table_sizes or ():
        _chosen(excerpts, number, f"--table-sizes {number}=…")
    apply_sizes(excerpts, chosen, options, table_sizes or {})
    has_options = options != _NOT_DESCRIBED
    is_text = bool(text) and kind != "notebook"
    if is_text and not has_options and any(x.is_report for x in chosen):
        for draft in (draft for x in chosen if not x.is_report for draft in x.drafts):
            draft.is_aside = not draft.claim.test_set.total
    return chosen


def _kind_of(text: str, suffix: str) -> str:
    signs = (
        name for name, sign in _SIGNS.items() if re.search(sign, text, re.DOTALL | re.MULTILINE)
    )
    return _FORMATS.get(suffix) or next(signs, "text")


def _characters_in(part: Part) -> int:
    if isinstance(part, Unread):
        return len(part.text)
    rows = [part.lines] if isinstance(part, Passage) else part.rows
    return sum(len(piece.text) or 1 for row in rows for piece in row)


def _text_parts(text: str, kind: str) -> Iterable[Part]:
    """Each format's library is imported only for a document of that format."""
    line = "line {}".format
    match kind:
        case "yaml" if has_index(text) and "\n---" not in text:
            return card_parts(text, line)
        case "markdown" | "yaml":
            from mlpaudit.documents.formats.markdown import markdown_parts

            return markdown_parts(text, line)
        case "latex":
            from mlpaudit.documents.formats.latex import latex_parts

            return latex_parts(text, line)
        case "notebook":
            from mlpaudit.documents.formats.notebook import notebook_parts

            return notebook_parts(text)
        case "html":
            return html_parts(text, line)
        case "csv":
            return csv_grids(text)
    if text.lstrip()[:1] in ("{", "[") and (records := parsed_records(text)):
        return record_parts(records)
    return [Passage(placed_lines(text.split("\n"), line))]


def _number_tables(excerpts: Sequence[Excerpt]) -> None:
    """A table keeps the number in its caption. The others get the unused numbers, in order."""
    tables = [x for x in excerpts if (x.grid.is_table if x.grid else x.drafts)]
    for excerpt in tables:
        excerpt.number = _number_in(excerpt.grid.caption if excerpt.grid else "")
    taken = {excerpt.number for excerpt in tables}
    unused = (number for number in count(1) if number not in taken)
    for excerpt in tables:
        excerpt.number = excerpt.number or next(unused)


def _number_in(caption: str) -> int | None:
    found = re.match(r"(?i)\W*table ?(?:([0-9]{1,3})(?![0-9]|\.[0-9])|([IVX]{1,6})\b)", caption)
    if not found or found[1]:
        return found and int(found[1])
    digits = [{"I": 1, "V": 5, "X": 10}[letter] for letter in found[2].upper()]
    return sum(-d if d < after else d for d, after in zip(digits, [*digits[1:], 0], strict=True))


def _chosen(excerpts: Sequence[Excerpt], table: int, option: str) -> list[Excerpt]:
    chosen = [excerpt for excerpt in excerpts if excerpt.number == table]
    if not any(excerpt.drafts for excerpt in chosen):
        numbers = sorted({x.number for x in excerpts if x.number and x.drafts})
        advice = f"Choose from {joined(list(map(str, numbers)))}" if numbers else "Leave it out"
        raise InputError(f"{option} names no table with scores. {advice}.")
    return chosen


def _name_the_file(excerpts: list[Excerpt], name: str) -> None:
    if not any(excerpt.drafts or excerpt.unread for excerpt in excerpts):
        unread = Unread(text="the whole file", place="", reason="no scores were found in it")
        excerpts.append(Excerpt(unread=[unread]))
    for excerpt in excerpts:
        excerpt.file = name
        excerpt.unread = [
            structs.replace(x, place=excerpt.located(x.place)) for x in excerpt.unread
        ]


def _no_scores(name: str, unread: Sequence[Unread]) -> InputError:
    found = [f"{quoted(x.text)} at {x.place} was not read, as {x.reason}. " for x in unread[:2]]
    return InputError(
        f"{name} holds no scores that can be checked: no [[claim]], and no table, report or "
        f"'name: value' line with a measure such as accuracy. {''.join(found)}Give figures with "
        "--claim, or predictions to `mlpaudit audit`."
    )
