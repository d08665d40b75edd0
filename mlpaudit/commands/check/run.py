"""`check`: read the claims from files or from options, and decide each."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import structs

from mlpaudit.commands.caller import Caller, Finished, Saver, fields_of
from mlpaudit.commands.check.against.outcome import NOTHING_HELD, Held, with_predictions
from mlpaudit.commands.check.against.patch import patch_of
from mlpaudit.commands.check.all_claims import check_read
from mlpaudit.commands.check.annotations import annotations_of
from mlpaudit.commands.check.decide import DEFAULT_TIME_LIMIT
from mlpaudit.commands.check.report import VIEW
from mlpaudit.commands.check.result import Check, CheckSettings
from mlpaudit.commands.sources import refuse_unusable
from mlpaudit.documents.claims_file import (
    Entry,
    described_by,
    entry_of,
    sizes_by_table,
    tolerance_of,
    typed_claim,
)
from mlpaudit.documents.drafts import ClaimsRead, Draft, Excerpt
from mlpaudit.documents.saving import claims_file_text
from mlpaudit.errors import InputError
from mlpaudit.files import sealed
from mlpaudit.measures.options import validated
from mlpaudit.options.option import SourceKind
from mlpaudit.options.values import Given, comma_list
from mlpaudit.read.files.inputs import expand

_MAY_BE_ROWS = re.compile(r"(?i)\.(csv|tsv|jsonl?|ndjson|parquet|np[yz]|xlsx)(\.gz)?$")


def run(given: Given, caller: Caller) -> Finished[Check]:
    """An option that is a field of `Entry` describes the test set, as in a claims file."""
    settings = validated(CheckSettings, {"time_limit": given.get("time_limit", DEFAULT_TIME_LIMIT)})
    if given.get("file") and given.get("claim"):
        raise InputError("a file has its own figures. Give either the file, or --claim.")
    if folds := given.get("fold_support"):
        given = {
            **given,
            "fold_support": [comma_list(x) if isinstance(x, str) else x for x in folds],
        }
    read = claims_in_files(given, caller) if given.get("file") else _from_options(given, caller)
    refuse_unusable(_kinds(given), given, caller)
    claims_file = claims_file_text(read.excerpts)
    savers: dict[str, Saver] = {"save_claims": partial(sealed, claims_file)}
    with caller.progress("Checking") as advance:
        held = _held(read, given, caller)
        result = check_read(
            read,
            time_limit=settings.time_limit,
            command=caller.command_line,
            progress=advance,
            held=held,
        )
    if given.get("against"):
        patch = patch_of(read, result.claims)
        result = with_predictions(result, held.predictions, patch.left if "patch" in given else ())
        savers["save_patch"] = partial(bytes, patch.diff)
    return Finished(
        result,
        VIEW,
        savers,
        annotations=list(annotations_of(result, expand(given.get("file") or ()))),
    )


def _kinds(given: Given) -> list[SourceKind]:
    own: SourceKind = "document" if given.get("file") else "figures"
    return [own, "rows"] if given.get("against") else [own]


def _test_set_options(given: Given) -> dict[str, Any]:
    """A claim's `scores` are its figures, which --scores is not."""
    return fields_of(Entry, {**given, "scores": None})


def _held(read: ClaimsRead, given: Given, caller: Caller) -> Held:
    if not given.get("against"):
        return NOTHING_HELD
    from mlpaudit.commands.check.against.run import hold

    return hold(read, expand(given.get("file") or ()), given, caller)


def claims_in_files(given: Given, caller: Caller) -> ClaimsRead:
    from mlpaudit.documents.formats.pdf import PdfReader
    from mlpaudit.documents.read import read_claims

    names = expand(given["file"])
    caller.will_read(list(map(Path, names)))
    for name in (x for x in names if _MAY_BE_ROWS.search(x)):
        from mlpaudit.commands.check.against.layouts import refuse_as_document

        refuse_as_document(name, given.get("encoding"))
    entry, folder = entry_of(**_test_set_options(given)), given.get("table_models")
    with caller.progress("Reading") as advance:
        return read_claims(
            names,
            described_by(entry),
            tolerance=tolerance_of(entry),
            table=given.get("table"),
            table_sizes=sizes_by_table(given.get("table_sizes") or (), entry),
            encoding=given.get("encoding"),
            has_predictions=bool(given.get("against")),
            pdfs=PdfReader(Path(folder) if folder else None, advance),
        )


def _from_options(given: Given, caller: Caller) -> ClaimsRead:
    caller.will_read([])
    if not given.get("claim"):
        example = caller.example(
            command="--support 50,30,20 --claim accuracy=0.87",
            python="support=[50, 30, 20], claims={'accuracy': '0.87'}",
        )
        raise InputError(f"give a claims file, a document, or figures: {example}")
    (claim,), source = typed_claim(given["claim"], **_test_set_options(given))
    name = caller.example(command=source.name, python="the arguments")
    return ClaimsRead([Excerpt(drafts=[Draft(claim, "")])], structs.replace(source, name=name))
