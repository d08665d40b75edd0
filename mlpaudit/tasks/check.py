"""The task `check`: read the claims from a file or from options, and decide each."""

from pathlib import Path

from msgspec import structs

from mlpaudit.errors import InputError
from mlpaudit.feasibility.check import check as check_claims
from mlpaudit.feasibility.document import Check, CheckSettings
from mlpaudit.measures.options import validated
from mlpaudit.readers.claims.claims_file import Entry, read_claims, typed_claim
from mlpaudit.tasks.task import Caller, Given, fields_of


def check(given: Given, caller: Caller) -> Check:
    """An option that is a field of `Entry` describes the test set, as in a claims file."""
    file, figures, test_set = given.get("file"), given.get("claim"), fields_of(Entry, given)
    settings = validated(CheckSettings, fields_of(CheckSettings, given))
    caller.will_read([Path(file)] if file else [])
    if file and (figures or test_set):
        raise InputError(
            "a file describes its own claims. Give either the file, or --claim and the options "
            "that describe the test set."
        )
    if file:
        claims, source = read_claims(file, given.get("encoding"))
    elif figures:
        claims, source = typed_claim(figures, **test_set)
        name = caller.example(command=source.name, python="the arguments")
        source = structs.replace(source, name=name)
    else:
        example = caller.example(
            command="--support 50,30,20 --claim accuracy=0.87",
            python="support=[50, 30, 20], claims={'accuracy': '0.87'}",
        )
        raise InputError(f"give a claims file, or figures: {example}")
    with caller.progress("Checking") as advance:
        return check_claims(
            claims, source, time_limit=settings.time_limit, command=caller.command, progress=advance
        )
